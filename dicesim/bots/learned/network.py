"""The networks of a panel: one hidden layer each, and an output for each seat."""

import math
from typing import Any

import numpy as np

from dicesim.bots.learned.inputs import Inputs, Lit
from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.lanes import (
    ROW,
    Lanes,
    all_of,
    dot,
    load,
    plus_scaled,
    times,
    where_above,
)
from dicesim.engine.game.contract import MAX_FEATURES
from dicesim.engine.game.moves import MAX_SEATS
from dicesim.engine.kernel.move_codes import FIRST_OF_A_KIND
from dicesim.engine.kernel.records import Array, Record, array, dtype_of
from dicesim.engine.kernel.streams import mix

MEMBERS = 4
MAX_ROWS = 24_576  # of one member
MOVE_ROWS = 1_024
LEAK, LINEAR_LANES = 0.15, 4  # The first hidden units pass on their sums as they are.

# The rows that every network begins with. Seats are counted from the mover, except in OWN_SEAT.
BIAS = 0
OUTPUTS = 1
OWN_SEAT = OUTPUTS + MAX_SEATS
NEXT_TO_MOVE = OWN_SEAT + MAX_SEATS
BANNED = NEXT_TO_MOVE + MAX_SEATS
FEATURES = BANNED + MAX_SEATS
MOVES = FEATURES + MAX_FEATURES
FIRST_INPUT = MOVES + MOVE_ROWS

# What a side plays for beside the win. Only one with no rival has more to play for.
WIN, SCORE, SPEED = range(3)
WIN_WORTH = 10.0  # for such a side, in units of the score or the speed
TO_COME = 1  # its second output: the score or the speed that is still to come


class Member(Record):
    unit: float  # of TO_COME
    win_worth: float  # in such units. It is 0 where the win is never in doubt.
    reveals: Array[bool] = array(MOVE_ROWS)  # whether what a move does depends on a secret


class Settings(Record):
    aim: int
    slowest: int  # the length that a lost race counts as
    patience: int  # moves, after which a game has stalled
    sees_secrets: bool  # whether any input is one
    knows_own_seat: bool  # Where any seat may begin, that could only teach it habits.


_HEAD = [
    ("members", np.int64),
    ("row_count", np.int64),  # of each
    ("settings", dtype_of(Settings)),
    ("each", dtype_of(Member), (MEMBERS,)),
    ("inputs", dtype_of(Inputs)),
]
_PADDING = 64 - np.dtype(_HEAD, align=True).itemsize % 64  # A row starts on a cache line.
PANEL = np.dtype(
    [
        *_HEAD,
        ("padding", np.int8, (_PADDING,)),
        ("leaks", ROW),
        ("weights", ROW, (MEMBERS * MAX_ROWS,)),
    ],
    align=True,
)
Panel = Any


@kernel
def move_row(move: int) -> int:
    """Counted from MOVES. Small moves have a row each, and others may share one."""
    if move >= FIRST_OF_A_KIND:  # Those of one kind lie side by side.
        return (mix(move // MOVE_ROWS) // 2 + move % MOVE_ROWS) & (MOVE_ROWS - 1)
    return move if 0 <= move < MOVE_ROWS else mix(move) & (MOVE_ROWS - 1)


@kernel
def summed(panel: Panel, first: int, start: Lanes, lit: Lit) -> Lanes:
    """`first` is the member's first row."""
    hidden = start
    for k in range(lit.count):
        hidden = plus_scaled(hidden, load(panel.weights[first + lit.rows[k]]), lit.amounts[k])
    return hidden


@kernel
def slopes(panel: Panel, hidden: Lanes) -> Lanes:
    return where_above(hidden, all_of(0.0), all_of(1.0), load(panel.leaks))


@kernel
def activated(panel: Panel, hidden: Lanes) -> Lanes:
    return times(hidden, slopes(panel, hidden))


@kernel
def output(panel: Panel, first: int, active: Lanes, number: int) -> float:
    return float(dot(active, load(panel.weights[first + OUTPUTS + number])))


@kernel
def as_chance(value: float) -> float:
    """An S-curve from a square root, which every machine rounds alike."""
    return 0.5 + 0.25 * value / math.sqrt(1 + 0.25 * value * value)
