"""Solo Yahtzee: thirteen turns, three rolls each, and thirteen boxes to fill.

An extra Yahtzee earns 100 if that box holds 50, and is a joker. Perfect play averages 254.59.
"""

import dicesim
from dicesim import kit

UPPER = ("ones", "twos", "threes", "fours", "fives", "sixes")
BOXES = (*UPPER, "3 alike", "4 alike", "full house", "run of 4", "run of 5", "yahtzee", "chance")
Fill = kit.move("fill", box=BOXES)
Reroll = kit.move("reroll", dice=kit.some_of("dice"))


class Rules(kit.Rules):
    rolls: int = kit.rule(3, "Rolls in a turn", 1, 5)
    bonus_at: int = kit.rule(63, "Points in the upper boxes that earn the bonus", 1, 105)
    bonus: int = kit.rule(35, "That bonus", 0, 100)


class State(kit.Record):
    dice: kit.Array[int] = kit.array(5)
    rolls_left: int
    filled: kit.Array[bool] = kit.array(len(BOXES))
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
    for box in range(len(BOXES)):
        if not state.filled[box]:
            kit.offer(moves, Fill(box))
    if state.rolls_left:
        kit.offer_rerolls(moves, Reroll, state.dice, at_least=1)


def points(state, box):
    dice, name = state.dice, BOXES[box]
    most = max(dice.count(face) for face in dice)
    is_joker = most == 5 and state.filled[BOXES.index("yahtzee")] and state.filled[dice[0] - 1]
    if name in UPPER:
        return (box + 1) * dice.count(box + 1)
    if name == "full house":
        return 25 if (most == 3 and len(set(dice)) == 2) or is_joker else 0
    if name in ("run of 4", "run of 5"):
        run = 4 if name == "run of 4" else 5
        has_run = any(all(low + k in dice for k in range(run)) for low in (1, 2, 3))
        return 10 * run - 10 if has_run or is_joker else 0
    if name == "yahtzee":
        return 50 if most == 5 else 0
    return sum(dice) if name == "chance" or most >= (3 if name == "3 alike" else 4) else 0


def apply(state, rules, move, chance):
    match move:
        case Reroll(which):
            state.rolls_left -= 1
            kit.reroll(chance, state.dice, which, 6)
        case Fill(box):
            gain = points(state, box)
            state.score += gain + (100 if state.has_yahtzee and len(set(state.dice)) == 1 else 0)
            if BOXES[box] in UPPER and state.upper < rules.bonus_at:
                state.upper = min(state.upper + gain, rules.bonus_at)
                state.score += rules.bonus if state.upper == rules.bonus_at else 0
            state.has_yahtzee |= BOXES[box] == "yahtzee" and gain > 0
            state.filled[box] = True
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
