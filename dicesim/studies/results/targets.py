"""An experiment's design targets, and the rows that each one binds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dicesim.errors import InputError, quoted, unknown
from dicesim.files.toml import dotted
from dicesim.stats.verdicts import Range
from dicesim.studies.figures.rows import Row
from dicesim.studies.plan.option_values import one_of
from dicesim.studies.results.answer import Answer, as_cell
from dicesim.views.tables.table import Unit
from dicesim.views.text.settings import as_typed

OF_WINS = {"win_rate", "spread", "first_seat_edge"}
_COUNTED = ("games", "wins", "draws", "unfinished", "fair_share")  # They pick no rows.


@dataclass(frozen=True)
class Target:
    table: str
    picks: Mapping[str, Any]  # by column
    ranges: Mapping[str, Range]
    from_fair: bool = False  # whether the ranges are counted from the fair share

    def picks_from(self, cells: Mapping[str, Any]) -> bool:
        """Whether these cells agree with it, as far as they go."""
        return all(_is_same(cells[key], value) for key, value in self.picks.items() if key in cells)

    def binds(self, row: Row) -> bool:
        is_missing = any(row.values.get(column, 0) is None for column in self.ranges)
        return not is_missing and self.picks_from(row.keys | row.values)


def needs_finished_games(targets: Sequence[Target]) -> bool:
    """Games that never end are split evenly, and would meet a target of balance.

    Targets with an `unfinished_rate` of their own have said how many they allow.
    """
    columns = {column for target in targets for column in target.ranges}
    return bool(columns & OF_WINS) and "unfinished_rate" not in columns


def targets_from(given: Any, planned: Answer) -> list[Target]:
    """Of one `[[expect]]` or a list of them. A message names the one at fault."""
    targets = []
    for number, entry in enumerate([given] if isinstance(given, Mapping) else given, start=1):
        try:
            targets.append(target_from(entry, planned))
        except InputError as error:
            raise InputError(f"[[expect]] {number}: {error}") from None
    return targets


def target_from(entry: Any, planned: Answer) -> Target:
    if not isinstance(entry, Mapping):
        raise InputError(f"it must be a table, not {quoted(entry)}.")
    given = dict(dotted(entry))
    table = one_of("table", given.pop("show", "table"), planned.table_names)
    if table == "distribution" and any(labels.numbers for labels in planned.points[0].labels):
        raise InputError(
            "a target for a fight's numbers goes on their means. For the chance of an event, "
            'return it too, as in {"is_routed": left < 3}.'
        )
    rows = planned.outline(table, planned.points[0])
    if not rows:
        raise InputError(f"this game has no {table}.")
    figures = rows[0].figures
    if not any(key in figures or isinstance(value, list | tuple) for key, value in given.items()):
        first = next(iter(figures))
        raise InputError(f"it sets no range. Write a range for {first} as: {first} = [0.45, 0.55]")
    columns = [*figures, *rows[0].keys, *(c for c in rows[0].values if c not in _COUNTED)]
    if slips := [key for key in given if key not in columns]:
        slip = unknown(f"column of {table}", slips[0], columns)
        raise InputError(f"{slip} A range goes on: {', '.join(figures)}.")
    ranges = {
        key: _range(key, given.pop(key), figures[key].unit) for key in figures if key in given
    }
    target = Target(table, {key: as_cell(value) for key, value in given.items()}, ranges)
    if planned.is_tallied:  # The rows of any other answer are known only once it is played.
        points = (point for point in planned.points if target.picks_from(point.keys))
        if not any(target.binds(row) for point in points for row in planned.outline(table, point)):
            raise InputError(picks_nothing(target, planned, rows))
    return target


def _range(column: str, given: Any, unit: Unit) -> Range:
    is_pair = isinstance(given, list | tuple) and len(given) == 2
    if not is_pair or not all(
        type(end) is not bool and isinstance(end, int | float) for end in given
    ):
        raise InputError(f"{column} must be a range such as [0.45, 0.55], not {quoted(given)}.")
    low, high = map(float, given)
    if not low <= high:
        raise InputError(f"{column}: the lower end comes first, unlike in {quoted(given)}.")
    if unit.is_rate and any(1 < abs(end) < math.inf for end in (low, high)):
        raise InputError(f"{column} is a fraction, so 45% is 0.45; not {quoted(given)}.")
    return low, high


def _is_same(cell: Any, wanted: Any) -> bool:
    if isinstance(cell, str) or isinstance(wanted, str):
        return as_typed(cell).casefold() == as_typed(wanted).strip().casefold()
    return bool(cell == wanted)


def picks_nothing(target: Target, planned: Answer, rows: Sequence[Row]) -> str:
    cells = [*(row.keys | row.values for row in rows), *(point.keys for point in planned.points)]
    for key, wanted in target.picks.items():
        values = [each[key] for each in cells if key in each]
        if not any(_is_same(value, wanted) for value in values):
            return f"it picks no row: {unknown(key, as_typed(wanted), map(as_typed, values))}"
    return "it picks no row."
