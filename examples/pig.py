"""Pig. Roll a die as often as you dare: a 1 loses the turn's points, and holding banks them.

The first to reach the goal, counting the turn's points, wins at once.
"""

import numba
import numpy as np

import dicesim
from dicesim import kit

Hold, Roll = kit.move("hold"), kit.move("roll")
MOST_SEATS = 6


class Rules(kit.Rules):
    goal: int = kit.rule(100, "Points that win", 1, 200)
    sides: int = kit.rule(6, "Sides of the die", 2, 20)
    head_start: int = kit.rule(0, "Points with which every seat but the first starts", 0, 50)
    max_turns: int = kit.rule(1000, "Turns after which a game is unfinished", 1, 1000)


class State(kit.Record):
    seats: int
    active: int
    turn: int
    points: int  # of this turn, not yet banked
    banked: kit.Array[int] = kit.array(MOST_SEATS)
    is_won: bool


def setup(state, rules, seating, chance):
    state.seats = len(seating)
    for seat in range(1, state.seats):
        state.banked[seat] = min(rules.head_start, rules.goal - 1)
    state.turn = 1
    kit.next_turn(chance)


def to_move(state, rules):
    return kit.NOBODY if state.is_won or state.turn > rules.max_turns else state.active


def legal(state, rules, moves):
    kit.offer(moves, Hold())
    kit.offer(moves, Roll())


def apply(state, rules, move, chance):
    if move == Roll():
        die = kit.roll(chance, rules.sides)
        if die > 1:
            state.points += die
            state.is_won = state.banked[state.active] + state.points >= rules.goal
            return
        state.points = 0
    state.banked[state.active] += state.points
    state.points = 0
    state.active = state.active + 1 if state.active + 1 < state.seats else 0
    state.turn += 1
    if state.turn <= rules.max_turns:
        kit.next_turn(chance)


def result(state, rules, outcome):
    for seat in range(state.seats):
        if not state.is_won:
            outcome.standing[seat] = kit.STILL_IN
        elif seat == state.active:
            outcome.standing[seat] = kit.WON


def points(state, rules, seat):
    """For the chart in a replay."""
    return state.banked[seat] + (state.points if seat == state.active else 0)


def hold(state, rules, moves, luck, at=20):
    """Roll until the turn is worth `at` or more."""
    return Hold() if state.points >= at else Roll()


def greedy(state, rules, moves, luck):
    return hold(state, rules, moves, luck, 20)


def optimal(state, rules, moves, luck, table, against=0):
    """Perfect play for two: against perfect play or, as optimal:20, against hold:20.

    At a larger table it plays against the best score of the others.
    """
    theirs = max(state.banked[seat] for seat in range(state.seats) if seat != state.active)
    return Roll() if table[state.banked[state.active]][theirs][state.points] else Hold()


def solve(rules, against):
    """Whether to roll, by my score, their score and the turn's points."""
    return value_iteration(rules.goal, rules.sides, against)[0]


@numba.njit
def value_iteration(goal, sides, against):
    moves = np.zeros((2, goal, goal, goal), np.int8)  # mine, and the other player's
    start = np.zeros((2, goal, goal))  # the chance of a player who begins a turn
    now = np.zeros(goal + sides)  # the same within a turn, by its points
    # Scores never fall, so two of them depend only on each other and on higher totals.
    for total in range(2 * goal - 2, -1, -1):
        for own in range(max(0, total - goal + 1), min(total, goal - 1) + 1):
            player, change = 0, 1.0
            while change > 1e-14 or player == 1:
                mine, theirs = (own, total - own) if player == 0 else (total - own, own)
                now[goal - mine :] = 1
                for points in range(goal - mine - 1, -1, -1):
                    bust = 1 - start[1 - player, theirs, mine]
                    rolling = (bust + now[points + 2 : points + sides + 1].sum()) / sides
                    holding = 1 - start[1 - player, theirs, mine + points] if points else 0
                    rolls = points < against if player == 1 and against > 0 else rolling >= holding
                    moves[player, mine, theirs, points] = rolls
                    now[points] = rolling if rolls else holding
                change = abs(now[0] - start[player, mine, theirs])
                start[player, mine, theirs], player = now[0], 1 - player
    return moves


GAME = kit.Game(
    name="pig",
    rules=Rules,
    state=State,
    seats=range(2, MOST_SEATS + 1),
    setup=setup,
    to_move=to_move,
    legal=legal,
    apply=apply,
    result=result,
    secrets=False,  # Nothing is hidden, so a bot may try its moves out.
    bots=[greedy, hold, kit.Bot("optimal", optimal, table=solve)],
    running_score=points,
    lengths=range(1, 1001),
    default_games=1_000_000,
)

if __name__ == "__main__":
    print(dicesim.matchups(GAME, bots=["hold:20", "hold:25", "optimal"]))
