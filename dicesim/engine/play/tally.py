"""Integer sums over games, which merge exactly in any order."""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.backend.decorators import in_bulk, kernel
from dicesim.engine.backend.int64 import add
from dicesim.engine.game.breaches import BadOutcome
from dicesim.engine.game.contract import Play
from dicesim.engine.game.lineup import Lineup
from dicesim.engine.game.moves import MAX_SEATS
from dicesim.engine.game.outcome import DREW, LOST, STILL_IN, WON, Outcome, sharers
from dicesim.engine.kernel.records import Array
from dicesim.engine.kernel.streams import mix
from dicesim.errors import InputError

# A whole win, in units that up to 16 sides can split evenly.
WHOLE_WIN = 720_720
# Keeps a sum of wins inside 64 bits.
MAX_GAMES = 10**12

Counts = np.ndarray[Any, np.dtype[np.int64]]
_GAMES, _DRAWN, _UNFINISHED, _DIGEST = range(4)
_PADDING = 8  # a cache line, in words


class Tally(NamedTuple):
    totals: Counts
    standings: Counts  # games by standing, then by entrant
    shares: Counts  # of WHOLE_WIN, by entrant
    seat_shares: Counts
    sides: Counts  # games by their number of sides
    lengths: Counts
    endings: Counts
    scores: Counts  # games by entrant, then by score above the lowest
    counter_sums: Counts  # by counter, then by entrant
    counter_squares: Counts

    @property
    def games(self) -> int:
        return int(self.totals[_GAMES])

    @property
    def drawn(self) -> int:
        return int(self.totals[_DRAWN])

    @property
    def unfinished(self) -> int:
        return int(self.totals[_UNFINISHED])

    @property
    def digest(self) -> int:
        return int(self.totals[_DIGEST])

    def plus(self, other: "Tally") -> "Tally":
        total = Tally._make(map(np.add, self, other))  # The digest wraps.
        if (total.counter_squares < 0).any():
            raise InputError("a counter has outgrown its 64-bit tally: play fewer games.")
        return total


class PanelTally(Tally):
    """Of games that the members of a panel took in turn. It also has each member's own."""

    members: tuple[Tally, ...] = ()

    @classmethod
    def of(cls, members: Sequence[Tally]) -> "PanelTally":
        whole = cls._make(functools.reduce(Tally.plus, members))
        whole.members = tuple(members)
        return whole

    def plus(self, other: Tally) -> "PanelTally":
        return PanelTally.of(list(map(Tally.plus, self.members, members_of(other))))


def members_of(tally: Any) -> tuple[Tally, ...]:
    return tally.members if isinstance(tally, PanelTally) else ()


def empty_tally(game: Play, lineup: Lineup) -> Tally:
    seats, counters = len(lineup.entrants), len(game.rows_at(lineup))
    shapes = [
        (4,),
        (4, seats),
        (seats,),
        (seats,),
        (seats + 1,),
        (lineup.lengths.stop,),
        (len(game.endings),),
        (seats, len(lineup.scores)),
        (counters, seats),
        (counters, seats),
    ]
    # One padded block, so that two threads' tallies never share a cache line.
    ends = list(itertools.accumulate(map(math.prod, shapes), initial=_PADDING))
    block = np.zeros(ends[-1] + _PADDING, np.int64)
    parts = zip(ends, ends[1:], shapes, strict=False)
    return Tally._make(block[start:stop].reshape(shape) for start, stop, shape in parts)


@kernel
def count_game(
    tally: Tally, outcome: Outcome, seating: Array[int], index: int, lowest_score: int
) -> None:
    """Add one game. `seating` gives the entrant in each seat."""
    if not 0 <= outcome.length < len(tally.lengths):
        raise BadOutcome("result gives a length outside the game's lengths. Widen that range.")
    tally.totals[_GAMES] += 1
    tally.lengths[outcome.length] += 1
    tally.endings[outcome.ending] += 1
    mark = _count_standings(tally, outcome, seating)
    if len(tally.scores[0]):
        for seat in range(len(seating)):
            step = outcome.score[seat] - lowest_score
            if not 0 <= step < len(tally.scores[0]):
                raise BadOutcome(
                    "result gives a score outside the game's scores. Widen that range."
                )
            tally.scores[seating[seat]][step] += 1
            mark = mix(add(mark, step))
    _count_counters(tally, outcome, seating)
    mark = mix(add(mark, outcome.length * len(tally.endings) + outcome.ending))
    tally.totals[_DIGEST] = add(tally.totals[_DIGEST], mix(add(mark, index)))


@kernel
def _count_counters(tally: Tally, outcome: Outcome, seating: Array[int]) -> None:
    sums, squares = tally.counter_sums, tally.counter_squares
    if len(seating) > MAX_SEATS:  # So many never change seats.
        for counter in range(len(sums)):
            _add_in_order(sums[counter], squares[counter], outcome.counters[counter])
        return
    for seat in range(len(seating)):
        entrant = seating[seat]
        for counter in range(len(sums)):
            value = outcome.counters[counter][seat]
            sums[counter][entrant] += value
            squares[counter][entrant] += value * value


@in_bulk
def _add_in_order(sums: Counts, squares: Counts, values: Array[int]) -> None:
    for seat in range(len(sums)):
        sums[seat] += values[seat]
        squares[seat] += values[seat] * values[seat]


@kernel
def _count_standings(tally: Tally, outcome: Outcome, seating: Array[int]) -> int:
    """Share out the win, and return a hash of who stands where."""
    sides = drew = still_in = 0
    for seat in range(len(seating)):
        leads = outcome.side[seat] == seat
        sides += leads
        drew += leads & (outcome.standing[seat] == DREW)
        still_in += leads & (outcome.standing[seat] == STILL_IN)
    tally.sides[sides] += 1
    tally.totals[_DRAWN] += drew > 0
    tally.totals[_UNFINISHED] += still_in > 0
    part = 0
    if drew + still_in and sharers(outcome):
        part = WHOLE_WIN // sharers(outcome)
        if part * sharers(outcome) != WHOLE_WIN:
            raise BadOutcome("result has more than 16 sides split a win.")
    mark = 1
    for seat in range(len(seating)):
        standing = outcome.standing[seat]
        outcome.share[seat] = 0
        if standing != LOST:
            share = outcome.share[seat] = WHOLE_WIN if standing == WON else part
            tally.standings[standing][seating[seat]] += 1
            tally.shares[seating[seat]] += share
            tally.seat_shares[seat] += share
            mark = mix(add(mark, 4 * seat + standing))
    return mark
