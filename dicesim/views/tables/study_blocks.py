"""The tables of the studies of balance, as people read them."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import pandas as pd

from dicesim.views.tables.blocks import Block, Column, of_columns
from dicesim.views.text.caption import Caption
from dicesim.views.text.number_format import figure, is_rate, places_for, span
from dicesim.views.text.settings import as_typed

TableNamed = Callable[[str], pd.DataFrame]

_MOST_ROWS, _LONGEST_CELL = 30, 60
_SIGNED = (
    "win_effect",
    "seat_effect",
    "length_effect",
    "score_effect",
    "difference",
    "loss",
    "edge",
    "gap",
)
_AMOUNTS = (
    "length_effect",
    "score_effect",
    "uses",
    "yields",
    "size",
    "excess",
    "lead_changes",
    "length",
    "score",
)


class View(NamedTuple):
    question: str
    each: str  # what the games are played for each of
    keys: tuple[str, ...]  # of the main table: the columns that name a row
    main: str  # the figure whose interval is in `low` and `high`
    remark: str
    followers: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    # Where the main table shows only the largest of several figures, which may trade places:
    # the table that has them all, its keys and its main figure.
    whole: tuple[str, tuple[str, ...], str] | None = None
    # Where the dice choose the rows: the parts of the request that say what was asked instead.
    shape: tuple[str, ...] = ()


VIEWS = {
    "sensitivity": View(
        "which rules matter?",
        "change",
        ("rule", "changed_to"),
        "win_effect",
        "The win effect is that of the entrant that moves most. "
        "What it moves is corrected for multiple comparisons.",
        hidden=("flagged",),
        whole=("effects", ("rule", "changed_to", "figure", "entrant"), "difference"),
    ),
    "impact": View(
        "what is too strong, and what is dead?",
        "ban",
        ("entrant", "feature"),
        "loss",
        "Loss: the win rate that the entrant loses when it alone may not use the feature. "
        "Uses and yields are for each game.",
        hidden=("games",),
    ),
    "tune": View(
        "what is the smallest change that meets the target?",
        "edit",
        ("edit", "figure"),
        "value",
        "Each edit shows its worst figure, on a fresh seed. The intervals hold all at once.",
        whole=("targets", ("edit", "figure"), "value"),
        shape=("entrants", "vary", "target"),
    ),
    "metagame": View(
        "what will people pick?",
        "",
        ("entrant",),
        "share",
        "Share: of the mix that no pick beats. "
        "In the mix: how often it is in that of a resampled table.",
    ),
    "skill": View(
        "is it luck or skill?",
        "rung, or more",
        ("bot", "against"),
        "edge",
        "Edge: the win rate less the fair share.",
        followers=("drama",),
    ),
    "robustness": View(
        "does the verdict survive other bots and readings?",
        "trial",
        ("finding",),
        "gap",
        "Gap: from fair, with the bots and rules as given. Slow bots play fewer games.",
        whole=("gaps", ("entrant", "opponent"), "gap"),
        shape=("entrants", "trials"),
    ),
}


def blocks_of(
    study: str, show: str, tables: TableNamed, caption: Caption, most: int = _MOST_ROWS
) -> list[Block]:
    view = VIEWS[study]
    if show != "table":
        return [_block(show.capitalize(), tables(show), caption, "", most)]
    table = tables(show).drop(columns=list(view.hidden), errors="ignore")
    followers = [_block(n.capitalize(), tables(n), caption, "", most) for n in view.followers]
    if study == "tune":
        table, values = table.loc[:, :"verdict"], table.loc[:, "verdict":].iloc[:, 1:]
        if (names := edit_names(table)) != table["edit"].tolist():
            table = table.assign(edit=names)
            rows = [[str(key), *map(as_typed, values[key].tolist())] for key in values]
            followers = [Block("", ["rule", *names], rows, [True, *[False] * len(names)])]
    remark = view.remark if caption.confidence else ""
    return [_block("", table, caption, remark, most), *followers]


def edit_names(table: pd.DataFrame) -> list[str]:
    """Of the rows of `tune`. Long ones are numbered instead."""
    edits = table["edit"].tolist()
    if max(map(len, edits)) <= 2 * _LONGEST_CELL:
        return edits
    return [f"edit {k}" if "=" in edit else edit for k, edit in enumerate(edits, start=1)]


def _block(title: str, table: pd.DataFrame, caption: Caption, remark: str, most: int) -> Block:
    if table.empty:
        return Block(title, [], [], [], "None.")
    if len(table) > most:
        remark = f"The first {most:,} of {len(table):,}. CSV and JSON have all. {remark}".strip()
    rows, names = table.head(most).to_dict("records"), list(table.columns)
    columns: list[Column] = []
    for name, following in zip(names, [*names[1:], ""], strict=True):
        is_text = not pd.api.types.is_numeric_dtype(table[name])
        if name == "allowed_low":
            columns.append(("allowed", [_allowed(row) for row in rows], False))
        elif name.rpartition("_")[2] not in ("low", "high"):
            bounds = following.removesuffix("low") if following.endswith("low") else None
            columns += _cells(name, bounds, rows, caption, is_text)
    columns = [column for column in columns if any(cell.strip("0.+± ") for cell in column[1])]
    return of_columns(title, columns, remark)


def is_percent(name: str, row: Mapping[Any, Any]) -> bool:
    if name in ("value", "before", "difference") and "figure" in row:
        name = str(row["figure"]).split()[0]
    return is_rate(name) and name not in _AMOUNTS


def _cells(
    name: str, bounds: str | None, rows: list[Any], caption: Caption, is_text: bool
) -> list[Column]:
    """`bounds` begins the names of its interval's columns. The main figure's has a column."""
    heading, signed, values, spans = name.replace("_", " "), name in _SIGNED, [], []
    for row in rows:
        value, percent = row[name], is_percent(name, row)
        if pd.isna(value) or not isinstance(value, float):
            text = "" if pd.isna(value) else f"{value:,}" if type(value) is int else as_typed(value)
            values.append(_cut(text) if "_under" in name and len(rows) <= _MOST_ROWS else text)
            spans.append("")
        elif bounds is None:
            values.append(
                f"{value:g}" if name == "size" else figure(value, 2 - percent, percent=percent)
            )
        else:
            low, high = _ends(row, bounds)
            peers = (_ends(r, bounds) for r in rows[:_MOST_ROWS] if is_percent(name, r) == percent)
            places = min(2, places_for((b - a for a, b in peers), percent=percent) or 2)
            arm = figure(max(value - low, high - value), places, percent=percent).rstrip("%")
            values.append(
                figure(value, places, percent=percent, signed=signed) + f" ±{arm}" * bool(bounds)
            )
            spans.append(span(low, high, places, percent=percent, signed=signed))
    interval = [(caption.interval, spans, False)] if bounds == "" and caption.confidence else []
    return [(heading, values, is_text), *interval]


def _ends(row: Mapping[Any, Any], bounds: str) -> tuple[float, float]:
    """An end that too few games leave open is stored as missing."""
    low, high = row[f"{bounds}low"], row[f"{bounds}high"]
    return -math.inf if pd.isna(low) else low, math.inf if pd.isna(high) else high


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 3]}..."


def _allowed(row: Mapping[Any, Any]) -> str:
    percent = is_percent("value", row)
    low, high = (
        "" if pd.isna(row[end]) else f"{row[end] * 100**percent:.4g}{'%' * percent}"
        for end in ("allowed_low", "allowed_high")
    )
    return f"{low} to {high}" if low and high else f"from {low}" if low else f"up to {high}"
