"""Which figures the gate guards, and how far each may drift."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from dicesim.errors import InputError, quoted, unknown
from dicesim.files.toml import parse_value
from dicesim.studies.results.game_tables import table_names
from dicesim.studies.results.rows import Figure, Row
from dicesim.studies.results.tallied import Tallied
from dicesim.views.text.number_format import is_rate

_USUAL = 0.01
_OF_FAIR_SHARE = 0.1
# A length or a score is guarded in proportion. With this factor it takes no more games than a win
# rate, as long as it varies by less than its mean.
LENGTH_OVER_RATE = 2
_ENDS = ("draw_rate", "unfinished_rate", "mean_length")
_GUARDED = {
    "summary": ("first_seat_edge", *_ENDS),
    "table": ("win_rate", "probability", "mean_score", *_ENDS),
    "seats": ("win_rate",),
}
_ENDINGS = ("endings", "share")  # guarded too
_ALIASES = {"draws": "draw_rate", "unfinished": "unfinished_rate"}


class Tolerance(NamedTuple):
    amount: float
    is_relative: bool = False  # to the stored value
    may_be_near_zero: bool = False  # Then it is relative to the deviation, if that is larger.

    def around(self, stored: Figure) -> float:
        least = stored.tail.deviation if stored.tail and self.may_be_near_zero else 0
        size = max(abs(stored.estimate.value), least)
        return self.amount * (size if self.is_relative else 1)


class Tolerances:
    def __init__(self, given: Any, planned: Tallied | None = None) -> None:
        """`given` is an experiment's `tolerance`. Its keys are checked against `planned`."""
        if not isinstance(given, Mapping) or given.keys() & {"absolute", "relative"}:
            given = {"probability" if planned and planned.kind == "combat" else "win_rate": given}
        self._named = {_ALIASES.get(key, key): value for key, value in _entries(given, "")}
        valid = _keys_of(planned) if planned and self._named else []
        for key in self._named:
            if key not in valid:
                raise InputError(f"tolerance: {unknown('column', key, valid)}")

    def tables(self, kind: str) -> list[str]:
        wanted = [*_GUARDED, _ENDINGS[0], *(key.partition(".")[0] for key in self._named)]
        return [name for name in dict.fromkeys(wanted) if name in table_names(kind)]

    def of(self, table: str, row: Row, column: str, fair_share: float) -> Tolerance | None:
        """None for a figure that is not guarded."""
        for key in _keys_for(table, row, column):
            if key in self._named:
                return self._named[key]
        is_an_ending = (table, column) == _ENDINGS
        if column not in _GUARDED.get(table, ()) and not is_an_ending:
            return None
        chosen = self._named.get("win_rate") or self._named.get("probability")
        rate = _USUAL if is_an_ending else min(_USUAL, _OF_FAIR_SHARE * fair_share)
        if chosen:
            rate = chosen.amount * (fair_share if chosen.is_relative else 1)
        if column in ("mean_length", "mean_score"):
            return Tolerance(LENGTH_OVER_RATE * rate, True, column == "mean_score")
        return Tolerance(rate)


class EveryFigure(Tolerances):
    """For `diff`, which cannot know what an experiment guards. Distributions are left out."""

    def __init__(self) -> None:
        super().__init__({})

    def tables(self, kind: str) -> list[str]:
        return [
            name
            for name in ("summary", "table", "seats", "overall", "endings", "counters", "features")
            if name in table_names(kind)
        ]

    def of(self, table: str, row: Row, column: str, fair_share: float) -> Tolerance:
        return Tolerance(0.0)


def _keys_for(table: str, row: Row, column: str) -> list[str]:
    """The keys that reach a figure, the most particular first."""
    own = [row.keys[name] for name in ("counter", "feature", "ending") if name in row.keys]
    return [*(f"{table}.{name}" for name in (*own, column)), *[column] * (table in _GUARDED)]


def _keys_of(planned: Tallied) -> list[str]:
    keys = (
        key
        for table in table_names(planned.kind)
        for row in planned.outline(table, planned.points[0])
        for column in row.figures
        for key in reversed(_keys_for(table, row, column))
    )
    return list(dict.fromkeys(keys))


def _entries(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Tolerance | None]]:
    for key, value in table.items():
        if isinstance(value, Mapping) and not value.keys() & {"absolute", "relative"}:
            yield from _entries(value, f"{prefix}{key}.")
        else:
            yield prefix + key, _tolerance(prefix + key, value)


def _tolerance(key: str, given: Any) -> Tolerance | None:
    if given is False:
        return None
    amount, is_relative = given, False
    if isinstance(given, Mapping) and len(given) == 1:
        ((way, amount),) = given.items()
        is_relative = way == "relative"
    elif isinstance(given, str) and given.strip().endswith("%"):
        is_relative, text = True, given.strip()[:-1].strip()
        amount = float(text) / 100 if text.replace(".", "", 1).isdecimal() else None
    elif isinstance(given, str):
        amount = parse_value(given)
    if (
        isinstance(amount, bool)
        or not isinstance(amount, int | float)
        or not 0 <= amount < math.inf
    ):
        raise InputError(
            f"tolerance: {key} must be a number from 0 up, a share of the stored value such as "
            f'"5%", or false; not {quoted(given)}.'
        )
    if (
        amount >= 1
        and not is_relative
        and is_rate(key.rpartition(".")[2])
        and not key.startswith(("counters.", "features."))
    ):
        raise InputError(
            f"tolerance: {key} is a fraction, so one point is 0.01; not {quoted(given)}."
        )
    return Tolerance(float(amount), is_relative)
