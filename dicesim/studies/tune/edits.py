"""The edits among which `tune` searches, and how large each is."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

from dicesim.views.text.settings import setting

Edit = tuple[int, ...]  # for each key, a position among its values


class Edits:
    """`olds` are the values of the grid's keys as the rules stand, which are always among them."""

    def __init__(self, grid: Mapping[str, Sequence[Any]], olds: Sequence[Any]) -> None:
        self._olds = dict(zip(grid, olds, strict=True))
        self._values = {key: _ordered([*grid[key], old]) for key, old in self._olds.items()}
        self._steps = {key: _step_of(values) for key, values in self._values.items()}
        self.start: Edit = tuple(self._values[key].index(old) for key, old in self._olds.items())
        self.counts = list(map(len, self._values.values()))
        self.count = math.prod(self.counts)

    def values(self, edit: Edit) -> dict[str, Any]:
        return {key: own[k] for (key, own), k in zip(self._values.items(), edit, strict=True)}

    def changes(self, edit: Edit) -> dict[str, Any]:
        return {key: new for key, new in self.values(edit).items() if new != self._olds[key]}

    def named(self, edit: Edit) -> str:
        return ", ".join(setting(*change) for change in self.changes(edit).items()) or "no change"

    def size(self, edit: Edit) -> float:
        """In steps. A change to anything but a number counts as one."""
        pairs = (
            (self._olds[key], new, self._steps[key]) for key, new in self.changes(edit).items()
        )
        sizes = (
            abs(b - a) / step if _is_number(a) and _is_number(b) else 1 for a, b, step in pairs
        )
        return round(float(sum(sizes)), 6)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _ordered(values: Sequence[Any]) -> list[Any]:
    once = [value for k, value in enumerate(values) if value not in values[:k]]
    return [*sorted(filter(_is_number, once)), *(value for value in once if not _is_number(value))]


def _step_of(values: Sequence[Any]) -> float:
    """What counts as one unit of change."""
    numbers = sorted({value for value in values if _is_number(value)})
    return float(min((b - a for a, b in itertools.pairwise(numbers)), default=1))
