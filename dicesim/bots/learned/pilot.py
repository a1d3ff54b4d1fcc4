"""What a few hundred random games tell of each field: whose it is, and what kind of thing it holds.

A field goes by seat if it changes in step with the mover. So does a field that names a seat.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.bots.learned.fields import Field, Numbers
from dicesim.engine.kernel.records import bytes_of

_CLEARLY = 30  # a chi-square that chance does not reach
_MOSTLY = 0.8
_FEWEST_CHANGES = 20


class Seen(NamedTuple):
    """A field's values in the samples. What is past the top of a pile is 0."""

    before: Numbers
    dealt: Numbers
    afterstate: Numbers
    following: Numbers
    live: Numbers  # all the others of `before` and `afterstate`, in one row


class Pilot:
    def __init__(self, samples: np.ndarray[Any, Any], seats: int) -> None:
        self.seats, self.movers, self.openers = seats, samples["mover"], samples["opener"]
        whole = bytes_of(samples).reshape(len(samples), samples.dtype.itemsize)
        places = [(samples.dtype.fields or {})[name] for name in Seen._fields[:-1]]
        self._views = [whole[:, offset : offset + kind.itemsize] for kind, offset, *_ in places]

    def seen(self, field: Field) -> Seen:
        lives = [field.is_live(view) for view in self._views]
        values = [field.read(view) * live for view, live in zip(self._views, lives, strict=True)]
        return Seen._make([*values, np.concatenate([values[k][lives[k]] for k in (0, 2)])])

    def rows_by_seat(self, fields: Sequence[Field], most_seats: int) -> dict[str, tuple[int, bool]]:
        """For each such row: the seats that it has room for, and whether that is beyond doubt."""
        changes: dict[str, Any] = defaultdict(int)  # by sample and place
        used: dict[str, Any] = defaultdict(bool)  # by place
        for field in fields:
            seen = self.seen(field)
            for number, axis in enumerate(field.axes):
                if not axis.is_a_pile and axis.length >= self.seats > 1:
                    others = tuple(k + 1 for k in range(len(field.axes)) if k != number)
                    changes[axis.row] += (seen.before != seen.following).sum(others)
                    used[axis.row] |= (seen.before != seen.before[:1]).any((0, *others))
        found = {}
        for row, counts in changes.items():
            length = counts.shape[1]
            for room in (length, most_seats) if length % most_seats == 0 else (length,):
                if used[row].reshape(room, -1)[self.seats :].any():
                    continue
                by_place = counts.reshape(len(counts), room, -1).sum(2)[:, : self.seats]
                if self._follows_the_mover(by_place):
                    found[row] = room, True
                    break
                if room == length == most_seats:
                    found[row] = room, room > self.seats or not counts.any()
        return found

    def first_seats_in(self, seen: Seen) -> list[int | None]:
        """The ways to read a field: as naming the first seat by this number, or as no seat."""
        if self.seats == 1 or not len(seen.live) or seen.live.min() < -1:
            return [None]
        before, after = (each.reshape(len(each), -1) for each in (seen.before, seen.following))
        doubtful: list[int | None] = [None]
        for first in (0, 1) if seen.live.min() < 0 or seen.live.max() != self.seats else (1, 0):
            names = np.arange(first, first + self.seats)
            if len(np.setdiff1d(seen.live, names)) > 1 or not np.isin(names, seen.live).all():
                continue
            as_seen, as_written = self._likeness_of_changes(before - first, after - first)
            is_the_opener = (before == self.openers[:, None] + first).all()
            if is_the_opener or 2 * as_seen > 3 * as_written:
                return [first]
            if 2 * as_written <= 3 * as_seen:
                doubtful.append(first)
        return doubtful[:2]

    def _likeness_of_changes(self, before: Numbers, after: Numbers) -> tuple[int, int]:
        """How often two changes are the same: with seats counted from the mover, and as written."""
        samples, places = np.nonzero(before != after)
        changes = np.stack([before[samples, places], after[samples, places]], axis=1)
        if len(changes) < _FEWEST_CHANGES:
            return 0, 0
        is_a_seat = (changes >= 0) & (changes < self.seats)
        turned = np.where(is_a_seat, (changes - self.movers[samples, None]) % self.seats, changes)
        counts = (np.unique(each, axis=0, return_counts=True)[1] for each in (turned, changes))
        as_seen, as_written = (int((each * (each - 1)).sum()) for each in counts)
        return as_seen, as_written

    def _follows_the_mover(self, counts: Numbers) -> bool:
        """Whether counts by sample and seat go more by the distance from the mover than by seat."""
        table = np.array([counts[self.movers == seat].sum(0) for seat in range(self.seats)])
        turned = np.array([np.roll(row, -mover) for mover, row in enumerate(table)])
        by_distance, by_seat = (_unevenness(each.sum(0).tolist()) for each in (turned, table))
        return by_distance > max(_CLEARLY, 4 * by_seat)


def _unevenness(counts: Sequence[int]) -> int:
    """Chi-square against equal counts, in whole numbers."""
    total = sum(counts)
    return len(counts) * sum(count * count for count in counts) // total - total if total else 0


def is_a_bit_set(seen: Seen) -> bool:
    """Such a number gains bits or loses them, where a count carries."""
    if not len(seen.live) or 0 <= seen.live.min() <= seen.live.max() < 7:
        return False
    changed = (seen.before != seen.following) & (seen.before != 0) & (seen.following != 0)
    old, new = seen.before[changed], seen.following[changed]
    if len(old) < _FEWEST_CHANGES or len(np.unique(seen.live)) < 6:
        return bool(seen.live.max() > 2**24)
    is_pure = ((old & new) == old) | ((old & new) == new)
    return bool(is_pure.sum() > _MOSTLY * len(old) or seen.live.max() > 2**40)


def is_rerolled(field: Field, seen: Seen) -> bool:
    """Whether it is a row of dice, some of which are kept while the others are blank."""
    if not field.is_a_row:
        return False
    before, blanked, following = (
        (v == field.blank).sum(-1) for v in (seen.before, seen.afterstate, seen.following)
    )
    is_partly = (blanked > np.maximum(before, following)) & (seen.afterstate != field.blank).any(-1)
    return bool(is_partly.sum() >= _FEWEST_CHANGES)
