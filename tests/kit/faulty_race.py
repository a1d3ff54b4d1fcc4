"""The game of `race.py` with many faults, of which a rule chooses one, so it is compiled once."""

import numpy as np

from dicesim import kit

WALK, RUN = range(2)
CARDS = 12  # Few, since plain Python sorts them slowly. They outlast the longest race.
SMALL = np.array([100], np.int8)

# These strike only after three 3s in a row, so that the first games are sound.
UNSET, PAST_THE_END, NEGATIVE_INDEX, PAST_THE_TOP, BY_ZERO, ENDLESS_LOOP = range(1, 7)
EMPTY_DECK, NO_MOVE, NO_SEAT, STUCK, ILLEGAL_MOVE, NO_ANSWER = range(7, 13)
# These are there from the start.
OVERFULL, NO_STEP, TOO_LARGE, NARROW, MISLEADING, OFFERED_TWICE = range(13, 19)
TWO_WINNERS, NO_WINNER, CARD_CHANGED, SAME_DICE, LEFT_OVER, PEEKS = range(19, 25)
UNSORTED, HANDS_OVER, FORGES, HIDES_NOTHING, FIRST_LISTED, SHORT_DECK = range(25, 31)
COUNTER_PICKS = 31  # which is no fault


class Rules(kit.Rules):
    goal: int = kit.rule(8, "Steps that win", 1, 12)
    gift: int = 0  # Nothing reads it.
    fault: int = 0  # It has no range, so `verify` does not vary it.


class State(kit.Record):
    active: int
    place: kit.Array[int] = kit.array(2)
    deck: kit.Pile[int] = kit.pile(CARDS)
    used: kit.Pile[int] = kit.pile(CARDS)
    tokens: kit.Pile[int] = kit.pile(4)


def rare_fault(state, rules):
    return rules.fault if len(state.used) == 3 and sum(state.used) == 9 else 0


def setup(state, rules, seating, chance):
    if rules.fault != LEFT_OVER:
        state.active = seating[0] if rules.fault == FIRST_LISTED else 0
    kit.clear(state.place)
    kit.clear(state.deck)
    kit.clear(state.used)
    kit.clear(state.tokens)
    for card in range(CARDS):
        kit.put(state.deck, 1 + card % 3)
    kit.shuffle(chance, state.deck)
    while rules.fault == SHORT_DECK and rules.goal >= 10 and len(state.deck) > 1:
        kit.draw(state.deck)
    if rules.fault == COUNTER_PICKS and (seating[0] - seating[1]) % 3 == 1:
        state.place[0] = 3


def to_move(state, rules):
    if rare_fault(state, rules) == NO_SEAT:
        return 2
    return kit.NOBODY if max(state.place) >= rules.goal else state.active


def legal(state, rules, moves):
    if rare_fault(state, rules) == NO_MOVE:
        return
    kit.offer(moves, WALK)
    kit.offer(moves, RUN)
    if rules.fault == OFFERED_TWICE:
        kit.offer(moves, WALK)


def apply(state, rules, move, chance):
    if rare_fault(state, rules) == STUCK:
        return
    steps = walking_steps(state, rules, chance)
    if move == RUN:
        steps = kit.draw(state.deck)
        kit.put(state.used, 1 if rules.fault == CARD_CHANGED else steps)
    state.place[state.active] += steps
    state.active = 1 - state.active
    break_down(state, rare_fault(state, rules), steps)


def walking_steps(state, rules, chance):
    if rules.fault == OVERFULL:
        kit.put(state.tokens, 1)
    elif rules.fault == NO_STEP:
        return 0
    elif rules.fault == TOO_LARGE:
        return 1 + (rules.goal << 62) % 3
    elif rules.fault == NARROW:
        return 1 + int(SMALL[0] << 2 > 0)
    elif rules.fault == MISLEADING:
        raise ValueError("result of the walk: it never ends")
    elif rules.fault == SAME_DICE:
        kit.bits.rekey(chance, state.active)
    return 1


def break_down(state, fault, steps):
    if fault != UNSET:
        bonus = 0
    state.active += bonus
    if fault == PAST_THE_END:
        state.place[2] = 0
    elif fault == NEGATIVE_INDEX:
        state.place[kit.NOBODY] = 0
    elif fault == PAST_THE_TOP:
        steps = state.used[3]
    elif fault == BY_ZERO:
        steps //= steps - 3
    elif fault == EMPTY_DECK:
        kit.clear(state.deck)
    elif fault == ENDLESS_LOOP:
        while steps: steps += 1  # noqa: E701  # fmt: skip


def result(state, rules, outcome):
    if rules.fault != NO_WINNER:
        outcome.standing[1 - state.active] = kit.WON
    if rules.fault == TWO_WINNERS:
        outcome.standing[0] = kit.WON


def redeal(state, rules, seat, chance):
    if rules.fault == HIDES_NOTHING:
        return
    if rules.fault == HANDS_OVER:
        state.active = 0
    if rules.fault == FORGES:
        state.deck[0] = 3
    if rules.fault != UNSORTED:
        kit.sort(state.deck)
    kit.shuffle(chance, state.deck)


def runner(state, rules, moves, luck):
    if rules.fault == PEEKS and state.deck[len(state.deck) - 1] == 1:
        return WALK
    if rare_fault(state, rules) == ILLEGAL_MOVE:
        return 7
    return None if rare_fault(state, rules) == NO_ANSWER else RUN


GAME = kit.Game(
    name="race",
    rules=Rules,
    state=State,
    setup=setup,
    to_move=to_move,
    legal=legal,
    apply=apply,
    result=result,
    redeal=redeal,
    bots=[runner],
    conserved=lambda state, rules: sorted([*state.deck, *state.used]),
    default_games=1000,
    max_moves=500,
    zeroed=False,
)
