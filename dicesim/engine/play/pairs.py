"""Two variants of a cell, played on the same streams so that each game has a twin."""

import functools
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.fights.fight_loop import FightCell
from dicesim.engine.game.outcome import DREW, STILL_IN
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.faults import Fault
from dicesim.engine.play.runner import Played
from dicesim.errors import InputError

# What a figure is the mean of: a name, and for some a place, a value or both.
Address = tuple[Any, ...]
Rows = np.ndarray[Any, Any]  # by game
Measures = tuple[dict[Address, Rows], dict[Address, Rows]]


class PairedTally(NamedTuple):
    before: Any
    after: Any
    gaps: Counter[Address]  # the sum of the squared differences between twins

    @property
    def games(self) -> int:
        return int(self.before.games)

    def plus(self, other: "PairedTally") -> "PairedTally":
        sides = (self.before.plus(other.before), self.after.plus(other.after))
        return PairedTally(*sides, self.gaps + other.gaps)


@dataclass(frozen=True)
class PairedCell:
    before: Cell | FightCell
    after: Cell | FightCell

    @property
    def rotation(self) -> int:
        return int(np.lcm(self.before.rotation, self.after.rotation))

    def empty_tally(self) -> PairedTally:
        return PairedTally(self.before.empty_tally(), self.after.empty_tally(), Counter())

    def largest_chunk(self, *, keep: bool) -> int | None:
        return self.before.largest_chunk(keep=True)

    def prepare(self) -> None:
        self.before.prepare()
        self.after.prepare()

    def code(self) -> str:
        return self.before.code() + self.after.code()

    def play(self, indices: range, *, keep: bool = False) -> Played:
        return self._paired(indices, keep, [self.before.play, self.after.play])

    def play_plainly(self, indices: range, *, keep: bool = False) -> Played:
        return self._paired(indices, keep, [self.before.play_plainly, self.after.play_plainly])

    def explain(self, fault: Fault) -> InputError:
        return (self.before, self.after)[fault.variant].explain(fault)

    @functools.cached_property
    def _is_untouched(self) -> bool:
        """By the change, as a pair of heroes is by the cards of a third."""
        return self.before.identity() == self.after.identity()

    def _paired(self, indices: range, keep: bool, ways: list[Callable[..., Played]]) -> Played:
        played: list[Played] = []
        try:
            for play in ways[:1] if self._is_untouched else ways:
                played.append(play(indices, keep=True))
        except Fault as fault:
            fault.variant = len(played)
            raise
        before, after = played[0], played[-1]
        old = measures_of(self.before, indices, before.kept)
        new = measures_of(self.after, indices, after.kept)
        tally = PairedTally(before.tally, after.tally, gaps_between(old, new))
        return Played(tally, (before.kept, after.kept) if keep else None)


def gaps_between(before: Measures, after: Measures) -> Counter[Address]:
    (old_numbers, old_kinds), (new_numbers, new_kinds), gaps = before, after, Counter[Address]()
    for name in old_numbers.keys() & new_numbers.keys():
        for place, total in np.ndenumerate(_squares(new_numbers[name], old_numbers[name])):
            gaps[(*name, *place)] = int(total)
    for name in old_kinds.keys() & new_kinds.keys():
        moved = old_kinds[name] != new_kinds[name]
        left_or_joined = np.concatenate([old_kinds[name][moved], new_kinds[name][moved]])
        for value, games in zip(*np.unique(left_or_joined, return_counts=True), strict=True):
            gaps[(*name, int(value))] = int(games)
    return gaps


def _squares(after: Rows, before: Rows) -> Rows:
    gaps = np.subtract(after, before, dtype=np.int64)
    if max(int(gaps.max(initial=0)), -int(gaps.min(initial=0))) ** 2 * len(gaps) >= 2**63:
        return np.asarray((gaps.astype(object) ** 2).sum(axis=0))
    return np.asarray(np.einsum("i...,i...->...", gaps, gaps))


def measures_of(cell: Cell | FightCell, indices: range, kept: Any) -> Measures:
    """Each game's numbers, whose means are figures, and its kinds, whose shares are."""
    if isinstance(cell, FightCell):
        outcomes, *amounts = cell.fight.outcomes_of(kept)
        named = dict(zip(cell.measures, amounts, strict=True))
        by_amount: dict[Address, Rows] = {("amounts", name): named[name] for name in named}
        return {("mean", name): named[name] for name in named}, by_amount | {("endings",): outcomes}
    numbers: dict[Address, Rows] = {
        ("share",): kept.share,
        ("drawn",): (kept.standing == DREW).any(axis=1),
        ("unfinished",): (kept.standing == STILL_IN).any(axis=1),
        ("length",): kept.length,
        ("score",): kept.score,
    }
    for row, name in enumerate(cell.game.rows_at(cell.lineup)):
        numbers["counter", name] = kept.counters[:, row]
    for group, members in cell.lineup.groups.items():
        numbers["group", group] = kept.share[:, list(members)].sum(axis=1)
    if cell.is_seated:
        seats = numbers["seat",] = cell.seatings.by_seat(indices, kept.share)
        numbers["edge",] = seats.shape[1] * seats[:, 0].astype(np.int64) - seats.sum(axis=1)
    kinds: dict[Address, Rows] = {("lengths",): kept.length, ("endings",): kept.ending}
    return numbers, kinds | {("scores", place): row for place, row in enumerate(kept.score.T)}
