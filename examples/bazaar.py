"""Bazaar: a race to fame for two to four traders, with five dice, two rerolls and a market.

A die shows a coin, a thief, a guard or a crate of silk, spice or jade. Three crates of a kind score
that ware's price, and each further one a point more. Thieves beyond the first each take a coin and
a point from the leader among your rivals, less that rival's guards. Then you may buy stalls from
the market, which improve every later roll. Once someone is famous, the round is played out.
"""

from typing import Literal

import dicesim
from dicesim import kit

FACES = ("coin", "thief", "guard", "silk", "spice", "jade")
Face = Literal[FACES]
Reroll = kit.move("reroll", dice=kit.some_of("dice"))
Trade, Buy, Stop = kit.move("trade"), kit.move("buy", "place"), kit.move("stop")


class Stall(kit.Rules):
    cost: int = kit.rule(3, "In coins", 0, 12)
    face: Literal["none", Face] = kit.rule("none", "A face that it adds to each of your rolls")
    rerolls: int = kit.rule(0, "More rerolls in each turn", 0, 2)
    fame: int = kit.rule(0, "Scored when it is bought", 0, 10)


class Rules(kit.Rules):
    goal: int = kit.rule(25, "Fame that ends the game", 5, 60)
    rerolls: int = kit.rule(2, "In each turn", 0, 4)
    copies: int = kit.rule(2, "Of each stall in the deck", 1, 4)
    max_rounds: int = kit.rule(60, "Rounds after which the game ends anyway", 1, 100)
    stalls: dict[str, Stall] = kit.table("bazaar.csv", "The stalls")


class Trader(kit.Record):
    fame: int
    coins: int
    guards: int  # until the trader's next turn
    rerolls: int
    extra: kit.Array[int] = kit.array(len(FACES))

    def shown(self, dice, face):
        return dice.count(face) + self.extra[FACES.index(face)]


class State(kit.Record):
    seats: int
    active: int
    round: int
    step: Literal["rolling", "buying", "over"]
    rerolls_left: int
    dice: kit.Pile[Face] = kit.pile(5)
    traders: kit.Array[Trader] = kit.array(4)
    market: kit.Pile[int] = kit.pile(3)
    deck: kit.Pile[int] = kit.pile(64, seen_by="nobody")


def setup(state, rules, seating, chance):
    state.seats = len(seating)
    for card in range(len(rules.stalls) * rules.copies):
        state.deck.append(card // rules.copies)
    kit.shuffle(chance, state.deck)
    begin_turn(state, rules, chance)


def begin_turn(state, rules, chance):
    me = state.traders[state.active]
    state.step, state.rerolls_left, me.guards = "rolling", rules.rerolls + me.rerolls, 0
    kit.next_turn(chance)
    kit.roll_many(chance, state.dice, 5, FACES)
    while len(state.market) < 3 and state.deck:
        state.market.append(state.deck.pop())


def to_move(state, rules):
    return kit.NOBODY if state.step == "over" else state.active


def legal(state, rules, moves):
    kit.offer(moves, Trade() if state.step == "rolling" else Stop())
    if state.step == "buying":
        for place, stall in enumerate(state.market):
            if rules.stalls[stall].cost <= state.traders[state.active].coins:
                kit.offer(moves, Buy(place))
    elif state.rerolls_left:
        kit.offer_rerolls(moves, Reroll, state.dice, at_least=1)


def apply(state, rules, move, chance):
    me = state.traders[state.active]
    match move:
        case Reroll(which):
            state.rerolls_left -= 1
            kit.reroll(chance, state.dice, which, FACES)
        case Trade():
            trade(state, me)
            state.step, state.rerolls_left = "buying", 0
        case Buy(place):
            stall = rules.stalls[state.market.pop(place)]
            kit.tell(f"buys the {stall.name}")
            me.coins -= stall.cost
            me.fame += stall.fame
            me.rerolls += stall.rerolls
            if stall.face != "none":
                me.extra[FACES.index(stall.face)] += 1
        case Stop():
            end_turn(state, rules, chance)


def trade(state, me):
    me.coins += me.shown(state.dice, "coin")
    me.guards = me.shown(state.dice, "guard")
    for ware, price in (("silk", 2), ("spice", 3), ("jade", 4)):
        if me.shown(state.dice, ware) >= 3:
            me.fame += price + me.shown(state.dice, ware) - 3
    leader = max(
        (state.traders[(state.active + step) % state.seats] for step in range(1, state.seats)),
        key=lambda rival: rival.fame,
    )
    thefts = max(0, me.shown(state.dice, "thief") - 1 - leader.guards)
    coins, fame = min(thefts, leader.coins), min(thefts, leader.fame)
    me.coins, leader.coins = me.coins + coins, leader.coins - coins
    me.fame, leader.fame = me.fame + fame, leader.fame - fame
    kit.tell(f"keeps {state.dice}, and has {me.fame} fame and {me.coins} coins")
    state.dice.clear()


def end_turn(state, rules, chance):
    state.active = (state.active + 1) % state.seats
    state.round += state.active == 0
    is_famous = any(trader.fame >= rules.goal for trader in state.traders)
    if state.active == 0 and (is_famous or state.round == rules.max_rounds):
        state.step = "over"
    else:
        begin_turn(state, rules, chance)


def result(state, rules, outcome):
    for seat in range(state.seats):
        outcome.score[seat] = state.traders[seat].fame
    kit.highest_score_wins(outcome)


def feature_of(state, rules, move):
    return state.market[move.place] if isinstance(move, Buy) else kit.NO_FEATURE


GAME = kit.Game(
    name="bazaar",
    rules=Rules,
    state=State,
    seats=range(2, 5),
    setup=setup,
    to_move=to_move,
    legal=legal,
    apply=apply,
    result=result,
    scores=range(200),
    features="stalls",
    feature_of=feature_of,
)

if __name__ == "__main__":
    print(dicesim.simulate(GAME, players=3))
