"""Which figures the gate guards, and how far each may drift."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from dicesim.errors import InputError, quoted, unknown
from dicesim.files.toml import parse_value
from dicesim.studies.figures.rows import Figure, Row
from dicesim.studies.plan.option_values import fraction_from
from dicesim.studies.results.answer import Answer
from dicesim.views.tables.table import Unit

_USUAL, _USUAL_OF_A_STUDY = 0.01, 0.02
_WAYS = {"absolute", "relative"}
_COMPARED = ("summary", "table", "seats", "overall", "endings", "counters", "features")
_OF_FAIR_SHARE = 0.1
# A length or a score is guarded in proportion. With this factor it takes no more games than a win
# rate, as long as it varies by less than its mean.
LENGTH_OVER_RATE = 2
_ENDS = ("draw_rate", "unfinished_rate", "mean_length")
_GUARDED = {
    "summary": ("first_seat_edge", *_ENDS),
    "table": ("win_rate", "probability", "mean_score", "mean", *_ENDS),
    "seats": ("win_rate",),
}
_ENDINGS = ("endings", "share")  # guarded too
_ALIASES = {"draws": "draw_rate", "unfinished": "unfinished_rate"}


class Tolerance(NamedTuple):
    amount: float
    is_relative: bool = False  # to the stored value or, of a change, to the value that changed
    may_be_near_zero: bool = False  # Then it is relative to the deviation, if that is larger.

    def around(self, stored: Figure) -> float:
        least = stored.tail.deviation if stored.tail and self.may_be_near_zero else 0
        size = max(abs(stored.estimate.value if stored.before is None else stored.before), least)
        return self.amount * (size if self.is_relative else 1)


@dataclass(frozen=True)
class Tolerances:
    """Every figure of these tables has the one tolerance."""

    tables: Sequence[str]
    rate: float = 0

    def of(self, table: str, row: Row, column: str, fair_share: float) -> Tolerance | None:
        """None for a figure that is not guarded."""
        is_rate = row.figures[column].unit.is_rate
        return Tolerance(self.rate) if is_rate else Tolerance(LENGTH_OVER_RATE * self.rate, True)


@dataclass(frozen=True, kw_only=True)
class _ByColumn(Tolerances):
    named: Mapping[str, Tolerance | None]

    def of(self, table: str, row: Row, column: str, fair_share: float) -> Tolerance | None:
        for key in _keys_for(table, row, column):
            if key in self.named:
                return self.named[key]
        is_an_ending = (table, column) == _ENDINGS
        if column not in _GUARDED.get(table, ()) and not is_an_ending:
            return None
        chosen = self.named.get("win_rate") or self.named.get("probability")
        rate = _USUAL if is_an_ending else min(_USUAL, _OF_FAIR_SHARE * fair_share)
        if chosen:
            rate = chosen.amount * (fair_share if chosen.is_relative else 1)
        if not row.figures[column].unit.is_rate:
            return Tolerance(LENGTH_OVER_RATE * rate, True, column in ("mean_score", "mean"))
        return Tolerance(rate)


def tolerances_for(given: Any, planned: Answer) -> Tolerances:
    """`given` is an experiment's `tolerance`, or None."""
    if not planned.is_tallied:
        rate = _USUAL_OF_A_STUDY if given is None else fraction_from(given, "tolerance", 0, 1)
        return Tolerances(planned.view.guarded, rate)
    if given is not None and (not isinstance(given, Mapping) or given.keys() & _WAYS):
        given = {"probability" if planned.kind.is_a_fight else "win_rate": given}
    entries = {_ALIASES.get(key, key): value for key, value in _entries(given or {}, "")}
    units = _units_of(planned) if entries else {}
    if slips := [key for key in entries if key not in units]:
        raise InputError(f"tolerance: {unknown('column', slips[0], units)}")
    named = {key: _tolerance(key, value, units[key]) for key, value in entries.items()}
    wanted = dict.fromkeys([*_GUARDED, _ENDINGS[0], *(key.partition(".")[0] for key in named)])
    return _ByColumn([name for name in wanted if name in planned.table_names], named=named)


def every_figure(answer: Answer) -> Tolerances:
    """For `diff`, which cannot know what an experiment guards. Distributions are left out."""
    tables = _COMPARED if answer.is_tallied else answer.view.guarded
    return Tolerances([name for name in tables if name in answer.table_names])


def _keys_for(table: str, row: Row, column: str) -> list[str]:
    """The keys that reach a figure, the most particular first."""
    own = [row.keys[name] for name in ("counter", "feature", "ending") if name in row.keys]
    dotted = [f"{table}.{name}" for name in (*own, column)]
    return [*dotted, column] if table in _GUARDED else dotted


def _units_of(planned: Answer) -> dict[str, Unit]:
    """By each key that reaches a figure."""
    return {
        key: figure.unit
        for table in planned.table_names
        for row in planned.outline(table, planned.points[0])
        for column, figure in row.figures.items()
        for key in reversed(_keys_for(table, row, column))
    }


def _entries(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping) and not value.keys() & _WAYS:
            yield from _entries(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _tolerance(key: str, given: Any, unit: Unit) -> Tolerance | None:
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
    if amount >= 1 and unit.is_rate and not is_relative:
        raise InputError(
            f"tolerance: {key} is a fraction, so one point is 0.01; not {quoted(given)}."
        )
    return Tolerance(float(amount), is_relative)
