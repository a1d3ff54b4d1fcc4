"""Brawl: monsters fight over a hill, with six dice, two rerolls and a market of powers.

It is a designer's game of a usual size, which the benchmarks compile, edit and study.
"""

from typing import Literal

from dicesim import kit

FACES = ("one", "two", "three", "claw", "heart", "spark")
Face = Literal[FACES]
DICE, MOST_DICE, MOST_SEATS, PLACES, DECK = 6, 8, 5, 3, 40
EMPTY = -1  # the hill, with nobody on it

Reroll = kit.move("reroll", dice=kit.some_of("dice"))
Settle = kit.move("settle")
Stay, Flee = kit.move("stay"), kit.move("flee")
Buy, Sweep, Rest = kit.move("buy", "place"), kit.move("sweep"), kit.move("rest")


class Power(kit.Rules):
    cost: int = kit.rule(4, "In sparks", 0, 12)
    glory: int = kit.rule(0, "Scored when it is bought", 0, 6)
    heals: int = kit.rule(0, "When it is bought", 0, 6)
    blast: int = kit.rule(0, "Damage to every rival when it is bought", 0, 4)
    gift: Literal["none", "die", "reroll", "armour", "venom", "thrift", "hoard"] = kit.rule(
        "none", "What its owner keeps"
    )


class Rules(kit.Rules):
    goal: int = kit.rule(20, "Glory that wins", 5, 40)
    health: int = kit.rule(10, "At the start, and at most", 3, 20)
    rerolls: int = kit.rule(2, "In each turn", 0, 4)
    climbing: int = kit.rule(1, "Glory for taking the hill", 0, 4)
    holding: int = kit.rule(2, "Glory for starting a turn on the hill", 0, 4)
    sweeping: int = kit.rule(2, "Sparks for a new market", 1, 6)
    heals_on_hill: bool = kit.rule(False, "Whether hearts count on the hill")
    max_turns: int = kit.rule(200, "After which a game is unfinished", 10, 500)
    powers: dict[str, Power] = kit.table("powers.csv", "The powers")


class Monster(kit.Record):
    health: int
    glory: int
    sparks: int
    poison: int
    dice: int
    rerolls: int
    armour: int
    venom: int
    thrift: int
    hoard: int
    bought: int
    dealt: int

    @property
    def is_alive(self):
        return self.health > 0

    def price_of(self, power):
        return max(0, power.cost - self.thrift)


class State(kit.Record):
    seats: int
    active: int
    turn: int
    hill: int
    step: Literal["rolling", "yielding", "buying", "over"]
    rerolls_left: int
    dice: kit.Pile[Face] = kit.pile(MOST_DICE)
    monsters: kit.Array[Monster] = kit.array(MOST_SEATS)
    market: kit.Pile[int] = kit.pile(PLACES)
    deck: kit.Pile[int] = kit.pile(DECK, seen_by="nobody")


def setup(state, rules, seating, chance):
    state.seats, state.hill = len(seating), EMPTY
    for monster in state.monsters[: state.seats]:
        monster.health, monster.dice, monster.rerolls = rules.health, DICE, rules.rerolls
    for _ in range(DECK):
        state.deck.append(kit.below(chance, len(rules.powers)))
    restock(state)
    begin_turn(state, rules, chance)


def restock(state):
    while len(state.market) < PLACES and state.deck:
        state.market.append(state.deck.pop())


def begin_turn(state, rules, chance):
    me = state.monsters[state.active]
    state.turn += 1
    kit.next_turn(chance)
    if state.hill == state.active:
        me.glory += rules.holding
    state.step, state.rerolls_left = "rolling", me.rerolls
    kit.roll_many(chance, state.dice, me.dice, FACES)


def to_move(state, rules):
    if state.step == "over":
        return kit.NOBODY
    return state.hill if state.step == "yielding" else state.active


def legal(state, rules, moves):
    me = state.monsters[state.active]
    if state.step == "rolling":
        kit.offer(moves, Settle())
        if state.rerolls_left:
            kit.offer_rerolls(moves, Reroll, state.dice, at_least=1)
    elif state.step == "yielding":
        kit.offer(moves, Stay())
        kit.offer(moves, Flee())
    else:
        kit.offer(moves, Rest())
        for place, power in enumerate(state.market):
            if me.price_of(rules.powers[power]) <= me.sparks:
                kit.offer(moves, Buy(place))
        if state.deck and me.sparks >= rules.sweeping:
            kit.offer(moves, Sweep())


def apply(state, rules, move, chance):
    me = state.monsters[state.active]
    match move:
        case Reroll(which):
            state.rerolls_left -= 1
            kit.reroll(chance, state.dice, which, FACES)
        case Settle():
            settle(state, rules, me)
        case Stay():
            state.step = "buying"
        case Flee():
            climb(state, rules)
            state.step = "buying"
        case Buy(place):
            buy(state, rules, me, rules.powers[state.market.pop(place)])
        case Sweep():
            me.sparks -= rules.sweeping
            state.market.clear()
            restock(state)
        case Rest():
            end_turn(state, rules, chance)
    if is_decided(state, rules):
        state.step = "over"


def settle(state, rules, me):
    for number, face in ((1, "one"), (2, "two"), (3, "three")):
        if state.dice.count(face) >= 3:
            me.glory += number + state.dice.count(face) - 3
    me.sparks += state.dice.count("spark")
    if state.hill != state.active or rules.heals_on_hill:
        mend(rules, me, state.dice.count("heart"))
    claws = state.dice.count("claw")
    state.dice.clear()
    state.step = "buying"
    if claws:
        attack(state, rules, me, claws)


def mend(rules, me, hearts):
    """Hearts cure poison first."""
    cured = min(hearts, me.poison)
    me.poison -= cured
    me.health = min(rules.health, me.health + hearts - cured)


def attack(state, rules, me, claws):
    if state.hill == state.active:
        for seat in range(state.seats):
            if seat != state.active:
                strike(state, me, seat, claws)
    elif state.hill != EMPTY:
        holder = state.hill
        if strike(state, me, holder, claws) and state.monsters[holder].is_alive:
            state.step = "yielding"
    if state.hill == EMPTY:
        climb(state, rules)


def strike(state, me, seat, claws):
    """It gives the damage that gets through."""
    target = state.monsters[seat]
    damage = max(0, claws - target.armour) if target.is_alive else 0
    if damage:
        target.poison += me.venom
        me.dealt += damage
        hurt(state, seat, damage)
    return damage


def hurt(state, seat, damage):
    monster = state.monsters[seat]
    monster.health = max(0, monster.health - damage)
    if not monster.is_alive:
        kit.tell(f"seat {seat + 1} falls")
        if state.hill == seat:
            state.hill = EMPTY


def climb(state, rules):
    state.hill = state.active
    state.monsters[state.active].glory += rules.climbing
    kit.tell("takes the hill")


def buy(state, rules, me, power):
    kit.tell(f"buys {power.name}")
    me.sparks -= me.price_of(power)
    me.bought += 1
    me.glory += power.glory
    mend(rules, me, power.heals)
    for seat in range(state.seats):
        if power.blast and seat != state.active and state.monsters[seat].is_alive:
            hurt(state, seat, power.blast)
    keep(me, power.gift)
    restock(state)


def keep(me, gift):
    match gift:
        case "die":
            me.dice = min(me.dice + 1, MOST_DICE)
        case "reroll":
            me.rerolls += 1
        case "armour":
            me.armour = 1
        case "venom":
            me.venom = 1
        case "thrift":
            me.thrift += 1
        case "hoard":
            me.hoard += 1


def end_turn(state, rules, chance):
    me = state.monsters[state.active]
    me.glory += me.hoard * (me.sparks // 6)
    if me.poison:
        hurt(state, state.active, me.poison)
    if not is_decided(state, rules):
        pass_turn(state, rules, chance)


def pass_turn(state, rules, chance):
    if state.turn == rules.max_turns:
        state.step = "over"
        return
    state.active = (state.active + 1) % state.seats
    while not state.monsters[state.active].is_alive:
        state.active = (state.active + 1) % state.seats
    begin_turn(state, rules, chance)


def is_decided(state, rules):
    living = sum(monster.is_alive for monster in state.monsters)
    return living < 2 or any(is_champion(monster, rules) for monster in state.monsters)


def is_champion(monster, rules):
    return monster.is_alive and monster.glory >= rules.goal


def result(state, rules, outcome):
    has_a_champion = any(is_champion(monster, rules) for monster in state.monsters)
    for seat, monster in enumerate(state.monsters[: state.seats]):
        outcome.score[seat] = monster.glory
        outcome.counters[0][seat], outcome.counters[1][seat] = monster.bought, monster.dealt
        if not is_decided(state, rules):
            outcome.standing[seat] = kit.STILL_IN if monster.is_alive else kit.LOST
        elif is_champion(monster, rules) or (monster.is_alive and not has_a_champion):
            outcome.standing[seat] = kit.WON


GAME = kit.Game(
    name="brawl",
    rules=Rules,
    state=State,
    seats=range(2, MOST_SEATS + 1),
    setup=setup,
    to_move=to_move,
    legal=legal,
    apply=apply,
    result=result,
    scores=range(100),
    counters=("powers_bought", "damage_dealt"),
)
