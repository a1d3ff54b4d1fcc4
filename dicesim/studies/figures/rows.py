"""A table's rows before they become a DataFrame, with each estimate and where it came from."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from dicesim.engine.play.pairs import Address
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.stats.panels import Vote
from dicesim.stats.verdicts import Tail
from dicesim.views.tables.table import AMOUNT, RATE, Measure, Table, Unit
from dicesim.views.text.settings import setting

# Their tables leave out the values that no game had.
_DISTRIBUTIONS = ("length", "score", "amount")


class Level(NamedTuple):
    """How sure the intervals are. Strict ones are for verdicts."""

    confidence: float
    strict: bool = False

    def rate(self, value: float, games: int, confidence: float | None = None) -> Estimate:
        method = intervals.strict_rate if self.strict else intervals.rate
        return method(value, games, confidence or self.confidence)


class Figure(NamedTuple):
    estimate: Estimate
    games: int  # 0 for exact odds
    parts: tuple[tuple[int, Address], ...]  # the cells that it pools, and what it counts in each
    scale: int = 1  # what is counted there for a 1
    tail: Tail | None = None  # of a mean
    unit: Unit = RATE
    fair: float | None = None  # the value that would be fair, if it has one of its own
    before: float | None = None  # of a change: the value that changed
    votes: tuple[Vote, ...] = ()  # of the members of a panel
    widening: float = 1  # of its interval, by their disagreement

    @property
    def reach(self) -> float:
        """How far one game's value may lie from the figure."""
        return self.tail.reach if self.tail else 1


def mean_figure(
    moments: tuple[int, int],  # the sum of the values, and of their squares
    games: int,
    parts: Sequence[tuple[int, Address]],
    bounds: tuple[float, float],
    level: Level,
) -> Figure:
    estimate = intervals.mean(*moments, games, level.confidence, bounds)
    reach = max(bounds[1] - estimate.value, estimate.value - bounds[0])
    deviation = math.sqrt(moments[1] * games - moments[0] ** 2) / games
    return Figure(estimate, games, tuple(parts), 1, Tail(deviation, reach), AMOUNT)


@dataclass
class Row:
    keys: dict[str, Any]  # the columns that say which row it is
    values: dict[str, Any]  # the others: figures and plain values
    unlisted: dict[str, Figure] = field(default_factory=dict)  # figures that have no column

    @property
    def figures(self) -> dict[str, Figure]:
        listed = {name: v for name, v in self.values.items() if isinstance(v, Figure)}
        return listed | self.unlisted

    @property
    def main(self) -> tuple[str, Figure]:
        """The figure whose interval is in the columns `low` and `high`."""
        return next(iter(self.figures.items()))


def table_from(name: str, rows: Sequence[Row], *, every_interval: bool = False) -> Table:
    """Only the first figure of a row shows its interval, unless `every_interval`."""
    records, measures = [], dict[str, Measure]()
    for row in rows:
        record = dict(row.keys)
        for column, value in row.values.items():
            if not isinstance(value, Figure):
                record[column] = value
                continue
            if column not in measures:
                bounds = f"{column}_" if every_interval else None if "low" in record else ""
                fair = "" if value.fair is None else f"{column}_fair"
                measures[column] = Measure(value.unit, bounds, fair=fair)
            measure, (record[column], low, high) = measures[column], value.estimate
            if measure.bounds is not None:
                record[measure.low], record[measure.high] = low, high
            if measure.fair:
                record[measure.fair] = value.fair
        records.append(record)
    return Table(name, pd.DataFrame(records), list(rows[0].keys), measures)


RowName = tuple[tuple[str, Any], ...]


def described(name: Iterable[tuple[str, Any]]) -> str:
    """A row's keys in words: "aggro against tempo at max_units=4"."""
    keys = dict(name)
    who = " against ".join(str(keys.pop(key)) for key in ("entrant", "opponent") if key in keys)
    where = ", ".join(setting(*pair) for pair in keys.items())
    return f"{who} at {where}" if who and where else who or where


def by_name(rows: Sequence[Row]) -> dict[RowName, Row]:
    """Rows under their keys. An entrant that is listed again is numbered: "aggro (2)"."""
    seen = Counter[RowName]()
    named = {}
    for row in rows:
        name = tuple(row.keys.items())
        seen[name] += 1
        if seen[name] > 1:
            name = tuple((k, f"{v} ({seen[name]})" if k == "entrant" else v) for k, v in name)
        named[name] = row
    return named


def side_by_side(
    before: Sequence[Row], after: Sequence[Row], level: Level
) -> Iterator[tuple[RowName, Row | None, Row | None]]:
    """Each row of two tables. A length or score that only one had is a share of 0 in the other."""
    old, new = by_name(before), by_name(after)
    names = list(old | new)
    if not names or names[0][-1:] == () or names[0][-1][0] not in _DISTRIBUTIONS:
        yield from ((name, old.get(name), new.get(name)) for name in names)
        return
    groups = {group: place for place, group in enumerate(dict.fromkeys(n[:-1] for n in names))}
    olds, news = ({name[:-1]: row for name, row in side.items()} for side in (old, new))
    for name in sorted(names, key=lambda name: (groups[name[:-1]], name[-1][1])):
        first = old.get(name) or _no_games(name, olds, level)
        yield name, first, new.get(name) or _no_games(name, news, level)


def _no_games(name: RowName, siblings: Mapping[RowName, Row], level: Level) -> Row | None:
    if name[:-1] not in siblings:
        return None
    column, like = siblings[name[:-1]].main
    parts = tuple((cell, (*address[:-1], name[-1][1])) for cell, address in like.parts)
    never = level.rate(0, like.games) if like.games else Estimate(0.0, 0.0, 0.0)
    return Row(dict(name), {column: Figure(never, like.games, parts)})
