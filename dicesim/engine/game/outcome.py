"""The record in which a game says how it ended, and what it must keep to."""

from typing import Any, Protocol

import numpy as np

from dicesim.engine.backend.decorators import in_bulk, kernel
from dicesim.engine.game.breaches import BadOutcome
from dicesim.engine.kernel.records import Array

LOST, WON, DREW, STILL_IN = range(4)

MAX_COUNTER = 10**6  # so that the squares of a chunk of games fit in 64 bits

_TWO_WINNERS = (
    "result has more than one side that WON. Sides that tie have DREW. "
    "Partners, as in a co-operative game, have the same outcome.side."
)
_NO_WINNER = (
    "result has every side LOST. Set outcome.standing, or call highest_score_wins(outcome). "
    "Players who lose together, as in a co-operative game, all have outcome.side 0."
)


class Outcome(Protocol):
    """What `result` fills in. It finds every seat LOST, on a side of its own and with no score.

    A seat that WON has a whole win. The sides that DREW, or are STILL_IN an unfinished game,
    split one, unless an unfinished game has only one side. Partners have the same standing.
    """

    seats: int  # how many played
    ending: int  # a position in the game's `endings`
    length: int  # at first the calls to `next_turn` or, without any, the moves
    standing: Array[int]
    side: Array[int]  # the lowest seat on this seat's side
    score: Array[int]
    counters: Array[Array[int]]  # by counter, then by seat
    uses: Array[Array[int]]  # by feature, then by seat. Only for what no move chooses
    share: Array[int]  # of the win; the engine works it out


def outcome_dtype(seats: int, counters: int, features: int = 0) -> np.dtype[Any]:
    by_seat = [(name, np.int64, (seats,)) for name in ("standing", "side", "score", "share")]
    return np.dtype(
        [
            ("seats", np.int64),
            ("ending", np.int64),
            ("length", np.int64),
            *by_seat,
            ("counters", np.int64, (max(counters + features, 1), seats)),
            ("uses", np.int64, (max(features, 1), seats)),
        ],
        align=True,
    )


@in_bulk
def reset(outcome: Outcome, seats: int, length: int) -> None:
    outcome.seats, outcome.ending, outcome.length = seats, 0, length
    for seat in range(seats):
        outcome.standing[seat] = LOST
        outcome.side[seat] = seat
        outcome.score[seat] = 0


@kernel
def sharers(outcome: Outcome) -> int:
    """The sides that split the win, if none has WON. A lone side gets no unfinished game's."""
    sides = drew = still_in = 0
    for seat in range(outcome.seats):
        leads = outcome.side[seat] == seat
        sides += leads
        drew += leads & (outcome.standing[seat] == DREW)
        still_in += leads & (outcome.standing[seat] == STILL_IN)
    return drew + still_in if sides > 1 else drew


@kernel
def share_of(outcome: Outcome, seat: int) -> float:
    """A seat's part of the win."""
    if outcome.standing[seat] == WON:
        return 1.0
    sharing = sharers(outcome) if outcome.standing[seat] != LOST else 0
    return 1 / sharing if sharing else 0.0


@kernel
def highest_score_wins(outcome: Outcome) -> None:
    """Set every standing from the scores. Sides that share the highest score draw.

    >>> outcome.score[1] = 8
    >>> highest_score_wins(outcome)
    >>> list(outcome.standing) == [LOST, WON]
    True
    """
    best = 0
    for seat in range(outcome.seats):
        best = seat if outcome.score[seat] > outcome.score[best] else best
    standing = WON
    for seat in range(outcome.seats):
        if outcome.score[seat] == outcome.score[best] and outcome.side[seat] != outcome.side[best]:
            standing = DREW
    for seat in range(outcome.seats):
        outcome.standing[seat] = LOST
    for seat in range(outcome.seats):
        if outcome.score[seat] == outcome.score[best]:
            for partner in range(outcome.seats):
                if outcome.side[partner] == outcome.side[seat]:
                    outcome.standing[partner] = standing


@kernel
def check_outcome(outcome: Outcome, endings: int, counters: int) -> None:
    """Refuse one that would give win rates with no meaning."""
    if not 0 <= outcome.ending < endings:
        raise BadOutcome("result gives an ending that is not among the game's endings.")
    sides = won = drew = still_in = 0
    for seat in range(outcome.seats):
        side, standing = outcome.side[seat], outcome.standing[seat]
        if not 0 <= side <= seat or outcome.side[side] != side:
            raise BadOutcome("result gives a side that is not the lowest seat of the partners.")
        if not LOST <= standing <= STILL_IN:
            raise BadOutcome("result gives a standing other than LOST, WON, DREW or STILL_IN.")
        if standing != outcome.standing[side]:
            raise BadOutcome("result gives partners different standings.")
        if side == seat:
            sides += 1
            won += standing == WON
            drew += standing == DREW
            still_in += standing == STILL_IN
        for counter in range(counters):
            if not 0 <= outcome.counters[counter][seat] <= MAX_COUNTER:
                raise BadOutcome("result gives a counter outside 0 to a million.")
    if won > 1:
        raise BadOutcome(_TWO_WINNERS)
    if (won > 0) + (drew > 0) + (still_in > 0) > 1:
        raise BadOutcome("result mixes WON, DREW and STILL_IN. A game has only one of them.")
    if sides > 1 and won + drew + still_in == 0:
        raise BadOutcome(_NO_WINNER)
