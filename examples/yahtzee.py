"""Solo Yahtzee: thirteen turns, three rolls each, and thirteen boxes to fill.

An extra Yahtzee earns 100 if that box holds 50, and is a joker. Perfect play averages 254.59.
"""

import dicesim
from dicesim import kit

THREE_ALIKE, FOUR_ALIKE, FULL_HOUSE, SMALL_STRAIGHT, LARGE_STRAIGHT, YAHTZEE, CHANCE = range(6, 13)
BOXES = 13  # The first six are for the ones to the sixes. A move below this fills that box.
REROLL = 32  # Add a bit for each die to roll again.


class Rules(kit.Rules):
    rolls: int = kit.rule(3, "Rolls in a turn", 1, 5)
    bonus_at: int = kit.rule(63, "Points in the upper boxes that earn the bonus", 1, 105)
    bonus: int = kit.rule(35, "That bonus", 0, 100)


class State(kit.Record):
    dice: kit.Array[int] = kit.array(5)
    rolls_left: int
    filled: kit.Array[bool] = kit.array(BOXES)
    upper: int  # points towards the bonus
    has_yahtzee: bool
    score: int


def setup(state, rules, seating, chance):
    kit.next_turn(chance)
    state.rolls_left = rules.rolls - 1
    kit.reroll(chance, state.dice, 0b11111, 6)


def to_move(state, rules):
    return kit.NOBODY if all(state.filled) else 0


def legal(state, rules, moves):
    for box in range(BOXES):
        if not state.filled[box]:
            kit.offer(moves, box)
    for which in range(1, 32 if state.rolls_left else 0):
        kit.offer(moves, REROLL + which)


def points(state, box):
    most = second = run = longest = 0
    for face in range(1, 7):
        alike = kit.count(state.dice, face)
        most, second = max(most, alike), max(second, min(most, alike))
        run = run + 1 if alike else 0
        longest = max(longest, run)
    is_joker = most == 5 and state.filled[YAHTZEE] and state.filled[state.dice[0] - 1]
    if box < THREE_ALIKE:
        return (box + 1) * kit.count(state.dice, box + 1)
    if box == FULL_HOUSE:
        return 25 if (most == 3 and second == 2) or is_joker else 0
    if box == SMALL_STRAIGHT:
        return 30 if longest >= 4 or is_joker else 0
    if box == LARGE_STRAIGHT:
        return 40 if longest == 5 or is_joker else 0
    if box == YAHTZEE:
        return 50 if most == 5 else 0
    return sum(state.dice) if box == CHANCE or most >= 3 + box - THREE_ALIKE else 0


def apply(state, rules, move, chance):
    if move >= REROLL:
        state.rolls_left -= 1
        kit.reroll(chance, state.dice, move - REROLL, 6)
        return
    gain = points(state, move)
    state.score += gain + (100 if state.has_yahtzee and points(state, YAHTZEE) else 0)
    if move < THREE_ALIKE and state.upper < rules.bonus_at:
        state.upper = min(state.upper + gain, rules.bonus_at)
        state.score += rules.bonus if state.upper == rules.bonus_at else 0
    state.has_yahtzee |= move == YAHTZEE and gain > 0
    state.filled[move] = True
    if not all(state.filled):
        setup(state, rules, 0, chance)


def result(state, rules, outcome):
    outcome.standing[0], outcome.score[0] = kit.WON, state.score


GAME = kit.Game(
    name="yahtzee", rules=Rules, state=State, seats=1, scores=range(1700), secrets=False,
    setup=setup, to_move=to_move, legal=legal, apply=apply, result=result, plot="scores",
)  # fmt: skip

if __name__ == "__main__":
    print(dicesim.simulate(GAME))
