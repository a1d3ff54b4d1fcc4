"""The record in which a game says how it ended."""

from typing import Any, Protocol

import numpy as np

from dicesim.engine.records import Array

LOST, WON, DREW, STILL_IN = range(4)


class Outcome(Protocol):
    """A game's `result` finds every seat lost, on a side of its own and with no score.

    A seat that WON has a whole win. The sides that DREW, or are STILL_IN an unfinished game,
    split one. Partners have the same standing.
    """

    ending: int  # a position in the game's `endings`
    length: int
    standing: Array[int]
    side: Array[int]  # the lowest seat on this seat's side
    score: Array[int]
    counters: Array[Array[int]]  # by counter, then by seat; the game sets every one
    share: Array[int]  # of the win; the engine works it out


def outcome_dtype(seats: int, counters: int) -> np.dtype[Any]:
    by_seat = [(name, np.int64, (seats,)) for name in ("standing", "side", "score", "share")]
    return np.dtype(
        [
            ("ending", np.int64),
            ("length", np.int64),
            *by_seat,
            ("counters", np.int64, (max(counters, 1), seats)),
        ],
        align=True,
    )
