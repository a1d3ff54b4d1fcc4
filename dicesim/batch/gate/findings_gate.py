"""Picks the figures of a study of balance that `check` and `diff` look at."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dicesim.batch.gate.drift import Place, Twins
from dicesim.batch.gate.tolerances import LENGTH_OVER_RATE
from dicesim.errors import InputError, quoted, unknown
from dicesim.files.toml import dotted
from dicesim.stats.intervals import Estimate, jointly, z_score
from dicesim.studies.results.findings import Found
from dicesim.studies.results.rows import Figure, RowName
from dicesim.studies.results.targets import Target, each_target, range_from
from dicesim.views.tables.study_blocks import VIEWS, is_percent
from dicesim.views.text.settings import as_typed

USUAL_TOLERANCE = 0.02


def _figure(found: Found, row: Mapping[str, Any], column: str, confidence: float) -> Figure:
    """With its interval stretched to this confidence. A ban that took no move away cost nothing."""
    games, value = found.request["games"] or 0, row[column]
    if value is None:
        return Figure(Estimate(0.0, 0.0, 0.0), games, ())
    stretch = z_score(confidence) / z_score(_confidence_of(found))
    below, above = (math.inf if row[e] is None else abs(row[e] - value) for e in ("low", "high"))
    return Figure(Estimate(value, value - stretch * below, value + stretch * above), games, ())


def _confidence_of(found: Found) -> float:
    """Of each interval in its tables. Those of `tune` hold all at once."""
    claims = len(found.tables["targets"]) if found.study == "tune" else 1
    return jointly(found.request["confidence"], claims)


def _rows(found: Found, table: str, keys: Sequence[str]) -> dict[RowName, Any]:
    rows = found.tables[table]
    return {tuple((key, row[key]) for key in keys if row[key] != ""): row for row in rows}


def twins_between(old: Found, new: Found, tolerance: float, confidence: float) -> Iterator[Twins]:
    view = VIEWS[new.study]
    table, keys, column = view.whole or ("table", view.keys, view.main)
    before, after = (_rows(found, table, keys) for found in (old, new))
    for name, row in (after | before).items():
        if view.shape and not (name in before and name in after):
            continue
        was, now = (
            _figure(found, rows[name], column, confidence) if name in rows else None
            for found, rows in ((old, before), (new, after))
        )
        is_rate = is_percent(column, row)
        place = Place("table", name, column if is_rate else f"mean_{column}")
        if was is None or now is None:
            yield Twins(place, None, was, now)
            continue
        is_same = old.digest == new.digest and math.isclose(
            was.estimate.value, now.estimate.value, abs_tol=1e-7
        )
        scale = 1 if is_rate else LENGTH_OVER_RATE * abs(row.get("before", row[column] or 0))
        yield Twins(place, None, was, now, tolerance * scale, is_same, (was.games, now.games))


def reshaped(old: Found, new: Found) -> list[str]:
    """Of a study whose rows the dice choose: the options that ask for other rows."""
    return [key for key in VIEWS[new.study].shape if old.request.get(key) != new.request.get(key)]


def figures_under(target: Target, found: Found, confidence: float) -> dict[RowName, Figure]:
    """The main figure of each row that a target picks."""
    view = VIEWS[found.study]
    rows = {n: r for n, r in _rows(found, "table", view.keys).items() if r[view.main] is not None}
    for key, wanted in target.picks.items():
        if not any(target.picks_from({key: row[key]}) for row in rows.values()):
            known = [as_typed(row[key]) for row in rows.values()]
            raise InputError(f"it picks no row: {unknown(key, as_typed(wanted), known)}")
    picked = {name: row for name, row in rows.items() if target.picks_from(row)}
    if not picked:
        raise InputError(f"it picks no row with a {view.main}.")
    return {name: _figure(found, row, view.main, confidence) for name, row in picked.items()}


def targets_of(study: str, given: Any) -> Sequence[Target]:
    """`[[expect]]` binds the main figure of the main table."""
    view = VIEWS[study]

    def read(entry: Any) -> Target:
        if not isinstance(entry, Mapping) or view.main not in entry:
            raise InputError(f"it needs a range for {view.main}, unlike {quoted(entry)}.")
        picks = dict(dotted(entry))
        ranges = {view.main: range_from(view.main, picks.pop(view.main))}
        for key in (key for key in picks if key not in view.keys):
            raise InputError(unknown(f"column of {study}", key, [view.main, *view.keys]))
        return Target("table", picks, ranges)

    return each_target(given, read)
