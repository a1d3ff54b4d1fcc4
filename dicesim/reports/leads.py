"""Picks the table that answers a result's title, and puts that answer into a sentence."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import pandas as pd

from dicesim.reports.concerns import begun
from dicesim.stats.intervals import Estimate
from dicesim.studies.results.answer import Answer
from dicesim.views.tables.sides import has_many_line_ups, pooled_sides
from dicesim.views.tables.table import Table
from dicesim.views.text.for_readers import at_point, figure_in_words
from dicesim.views.text.words import capitalised, in_words, listed

_MOST_LINES = 4


def lead_of(found: Answer, show: str = "table") -> str:
    """`show` is the table that its experiment shows."""
    if not found.is_tallied:
        return "table"
    if found.kind.is_a_fight:
        has_amounts = len(found.varied) > 1 and found.table("summary").measures
        return "summary" if has_amounts else "table"
    can_be_drawn = len(found.varied) == 1 or show == "seats"
    if show not in ("table", "summary") and can_be_drawn and not found.table(show).frame.empty:
        return show
    if found.is_about_seats:
        return "seats"
    return found.kind.by_entrant if found.varied else "table"


def table_of(found: Answer, lead: str) -> Table:
    table = (found.with_copies_numbered() if found.has_copies else found).table(lead)
    if found.kind.is_a_fight and not table.main:  # The figure that is drawn comes first.
        return dataclasses.replace(table, measures=dict(reversed([*table.measures.items()])))
    return pooled_sides(table) if has_many_line_ups(table) else table


def sentences_of(found: Answer, lead: str) -> list[str]:
    """Of a result that has no findings of its own."""
    table = table_of(found, lead)
    if not table.measures or (table.is_paired and table.frame.empty):
        return []
    if not table.main:
        (name, own), *_ = table.estimated.items()
        frame = table.frame.rename(columns={own.low: "low", own.high: "high"})
        measures = {name: dataclasses.replace(own, bounds="")}
        return [_of_the_extremes(dataclasses.replace(table, frame=frame, measures=measures))]
    varied = [key for key in table.keys if key in found.varied]
    if not varied:
        if found.is_tallied and lead == "table" and found.kind.is_paired:
            return [_of_the_extremes(found.table("overall")), *_of_the_pairs(table)]
        return [_of_the_extremes(table)]
    if table.main == "win_rate":
        return _of_the_evenness(table, varied)
    lines_by = [key for key in table.keys if key not in varied]
    groups = [
        rows for _, rows in table.frame.groupby(lines_by, sort=False) if rows[table.main].any()
    ]
    groups.sort(key=lambda rows: rows[table.main].min() - rows[table.main].max())
    return [_of_the_range(table.cut_to(rows), varied) for rows in groups[:_MOST_LINES]]


def _size(table: Table, row: Mapping[Any, Any]) -> str:
    unit = table.unit_of(table.main)
    words = "" if not unit.is_rate else "points" if unit.is_signed else "%"
    return in_words(
        Estimate(row[table.main], row["low"], row["high"]), words, signed=unit.is_signed
    )


def _ends(table: Table) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """The rows with the highest figure and the lowest."""
    rows = table.frame.sort_values(table.main, kind="stable", ascending=False).to_dict("records")
    return rows[0], rows[-1]


def _named(table: Table, row: Mapping[Any, Any], apart: list[str] | None = None) -> str:
    keys = {key: row[key] for key in table.keys if key not in (apart or ())}
    if {"attacker", "defender"} <= keys.keys():
        fight = f"when {keys.pop('attacker')} attacks {keys.pop('defender')}"
        return f"{figure_in_words(keys, table.main)} {fight}"
    return figure_in_words(keys, table.main)


def _of_the_extremes(table: Table) -> str:
    top, bottom = _ends(table)
    highest = f"{_named(table, top)}, {_size(table, top)}"
    if len(table.frame) == 1:
        return f"{capitalised(_named(table, top))} is {_size(table, top)}."
    if top["low"] <= bottom["high"] and top["high"] > top["low"]:
        return f"These games show no clear difference. The highest is {highest}."
    if table.main == "win_rate":
        most, least = (
            f"{_who(row)} wins {word}, {_size(table, row)}"
            for row, word in ((top, "most"), (bottom, "least"))
        )
        return begun(f"{most}, and {least}.")
    return (
        f"The highest is {highest}. The lowest is {_named(table, bottom)}, {_size(table, bottom)}."
    )


def _who(row: Mapping[Any, Any]) -> str:
    return f"seat {row['seat']}" if "seat" in row else str(row["entrant"])


def _of_the_pairs(table: Table) -> list[str]:
    top, _ = _ends(table)
    is_clear = (
        top["low"]
        > table.frame["win_rate"][table.frame["entrant"] == table.frame["opponent"]].mean()
    )
    won = f"{top['entrant']} wins {_size(table, top)} against {top['opponent']}"
    return [f"In the most one-sided pair of these games, {won}."] if is_clear else []


def _of_the_range(table: Table, varied: list[str]) -> str:
    top, bottom = _ends(table)
    rows = table.frame.to_dict("records") if len(table.frame) <= _MOST_LINES else [bottom, top]
    values = [f"{_size(table, r)} {at_point({key: r[key] for key in varied})}" for r in rows]
    told = (
        f"is {listed(values)}"
        if len(rows) == len(table.frame)
        else f"goes from {' to '.join(values)}"
    )
    return begun(f"{_named(table, top, varied)} {told}.")


def _of_the_evenness(table: Table, varied: list[str]) -> list[str]:
    """A point that is picked for being the most even looks more even than it is."""
    points = table.frame.groupby(varied, sort=False)["win_rate"]
    frame = table.frame.assign(fair=points.transform("mean"))[points.transform("size") > 1]
    if frame.empty:
        return [_of_the_range(table, varied)]
    frame = frame.assign(gap=(frame["win_rate"] - frame["fair"]).abs().round(9))
    ranked: pd.DataFrame = frame.sort_values(["gap", "win_rate"], ascending=False, kind="stable")
    worst = ranked.drop_duplicates(varied).to_dict("records")

    def told(word: str, row: Mapping[Any, Any]) -> str:
        return (
            f"In these games it is {word} even {at_point({key: row[key] for key in varied})}: "
            f"{_who(row)} is the farthest from fair, and wins {_size(table, row)}, "
            f"where {100 * row['fair']:.3g}% would be fair."
        )

    return [told("least", worst[0]), *(told("most", row) for row in worst[1:][-1:])]
