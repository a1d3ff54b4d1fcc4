"""Bazaar: a race to fame for two to four traders, with five dice, two rerolls and a market.

A die shows a coin, a thief, a guard or a crate of silk, spice or jade. Three crates of a kind score
that ware's price, and each further one a point more. Thieves beyond the first each take a coin and
a point from the leader among your rivals, less that rival's guards. Then you may buy stalls from
the market, which improve every later roll. Once someone is famous, the round is played out.
"""

import dicesim
from dicesim import kit

COIN, THIEF, GUARD, SILK, SPICE, JADE = range(1, 7)
MOST_SEATS, DICE, SHOWN = 4, 5, 3
STOP, BUY = 0, 32  # Between them: a bit for each die to roll again. BUY + k buys the k-th stall.
ROLLING, BUYING = range(2)


class Stall(kit.Rules):
    cost: int = kit.rule(3, "In coins", 0, 12)
    face: int = kit.rule(0, "A face that it adds to each of your rolls, or 0", 0, 6)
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
    extra: kit.Array[int] = kit.array(7)  # by face


class State(kit.Record):
    seats: int
    active: int
    round: int
    step: int
    rerolls_left: int
    is_over: bool
    dice: kit.Array[int] = kit.array(DICE)
    traders: kit.Array[Trader] = kit.array(MOST_SEATS)
    market: kit.Pile[int] = kit.pile(SHOWN)
    deck: kit.Pile[int] = kit.pile(64)


def setup(state, rules, seating, chance):
    state.seats = len(seating)
    for stall in range(len(rules.stalls)):
        for _ in range(rules.copies):
            kit.put(state.deck, stall)
    kit.shuffle(chance, state.deck)
    begin_turn(state, rules, chance)


def begin_turn(state, rules, chance):
    me = state.traders[state.active]
    state.step, state.rerolls_left, me.guards = ROLLING, rules.rerolls + me.rerolls, 0
    kit.next_turn(chance)
    kit.reroll(chance, state.dice, 0b11111, 6)
    while len(state.market) < SHOWN and len(state.deck):
        kit.put(state.market, kit.draw(state.deck))


def to_move(state, rules):
    return kit.NOBODY if state.is_over else state.active


def legal(state, rules, moves):
    kit.offer(moves, STOP)
    if state.step == BUYING:
        for place in range(len(state.market)):
            if rules.stalls[state.market[place]].cost <= state.traders[state.active].coins:
                kit.offer(moves, BUY + place)
    elif state.rerolls_left:
        for which in range(1, 1 << DICE):
            kit.offer(moves, which)


def apply(state, rules, move, chance):
    me = state.traders[state.active]
    if move >= BUY:
        stall = rules.stalls[kit.take(state.market, move - BUY)]
        kit.tell(f"buys the {stall.name}")
        me.coins -= stall.cost
        me.fame += stall.fame
        me.rerolls += stall.rerolls
        if stall.face:
            me.extra[stall.face] += 1
    elif move != STOP:
        state.rerolls_left -= 1
        kit.reroll(chance, state.dice, move, 6)
    elif state.step == ROLLING:
        trade(state, me)
        state.step, state.rerolls_left = BUYING, 0
    else:
        end_turn(state, rules, chance)


def shown(state, me, face):
    return kit.count(state.dice, face) + me.extra[face]


def trade(state, me):
    me.coins += shown(state, me, COIN)
    me.guards = shown(state, me, GUARD)
    for ware in (SILK, SPICE, JADE):
        if shown(state, me, ware) >= 3:
            me.fame += ware - SILK + 2 + shown(state, me, ware) - 3  # Prices are 2, 3 and 4.
    leader = state.traders[(state.active + 1) % state.seats]
    for step in range(2, state.seats):
        rival = state.traders[(state.active + step) % state.seats]
        leader = rival if rival.fame > leader.fame else leader
    thefts = max(0, shown(state, me, THIEF) - 1 - leader.guards)
    coins, fame = min(thefts, leader.coins), min(thefts, leader.fame)
    me.coins, leader.coins = me.coins + coins, leader.coins - coins
    me.fame, leader.fame = me.fame + fame, leader.fame - fame
    kit.tell(f"keeps {state.dice}, and has {me.fame} fame and {me.coins} coins")
    kit.clear(state.dice)


def end_turn(state, rules, chance):
    state.active = (state.active + 1) % state.seats
    if state.active == 0:
        state.round += 1
        state.is_over = state.round == rules.max_rounds
        for seat in range(state.seats):
            state.is_over |= state.traders[seat].fame >= rules.goal
    if not state.is_over:
        begin_turn(state, rules, chance)


def result(state, rules, outcome):
    for seat in range(state.seats):
        outcome.score[seat] = state.traders[seat].fame
    kit.highest_score_wins(outcome)


def redeal(state, rules, seat, chance):
    kit.sort(state.deck)
    kit.shuffle(chance, state.deck)


def feature_of(state, rules, move):
    return state.market[move - BUY] if move >= BUY else kit.NO_FEATURE


GAME = kit.Game(
    name="bazaar",
    rules=Rules,
    state=State,
    seats=range(2, MOST_SEATS + 1),
    setup=setup,
    to_move=to_move,
    legal=legal,
    apply=apply,
    result=result,
    redeal=redeal,
    scores=range(200),
    features="stalls",
    feature_of=feature_of,
)

if __name__ == "__main__":
    print(dicesim.simulate(GAME, players=3))
