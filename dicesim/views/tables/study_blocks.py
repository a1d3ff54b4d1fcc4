"""The tables of the studies of balance, as people read them."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from dicesim.views.tables.blocks import Block, Column, of_columns
from dicesim.views.tables.table import Measure, Table, label_of
from dicesim.views.text.caption import Caption
from dicesim.views.text.number_format import figure, places_for, span, with_margin
from dicesim.views.text.settings import as_typed
from dicesim.views.text.words import joined

MOST_ROWS = 30
_LONGEST_CELL = 60
_LISTS = ("flips_under", "unsure_under")  # of names, which a screen cuts short
_ALLOWED = ("allowed_low", "allowed_high")


def of(table: Table, caption: Caption, remark: str = "", most: int = MOST_ROWS) -> list[Block]:
    title, frame = "" if table.name == "table" else table.name.capitalize(), table.frame
    if frame.empty:
        return [Block(title, remark="None.")]
    if len(frame) > most:
        remark = joined(f"The first {most:,} of {len(frame):,}. CSV and JSON have all.", remark)
    table, columns = table.cut_to(frame.head(most)), list[Column]()
    for name in frame.columns:
        if name == _ALLOWED[0]:
            columns.append(("allowed", _allowed(table), False))
        elif name in table.measures:
            columns += _figures(table, name, caption)
        elif name not in (*table.ends, *_ALLOWED):
            is_text = not pd.api.types.is_numeric_dtype(frame[name])
            cells = [_cell(value) for value in table.frame[name].tolist()]
            if name in _LISTS and len(cells) <= MOST_ROWS:
                cells = list(map(_cut, cells))
            columns.append((label_of(name), cells, is_text))
    columns = [column for column in columns if any(cell.strip("0.+± ") for cell in column[1])]
    return [of_columns(title, columns, remark)]


def of_edits(
    table: Table, caption: Caption, remark: str = "", most: int = MOST_ROWS
) -> list[Block]:
    """The main table of `tune`. The rules' own values are shown only if the edits are numbered."""
    frame, names = table.frame, edit_names(table.frame)
    own = {*table.keys, *table.measures, *table.ends, *_ALLOWED, "size", "verdict"}
    rules = [name for name in frame.columns if name not in own]
    blocks = of(table.cut_to(frame.drop(columns=rules).assign(edit=names)), caption, remark, most)
    if names != frame["edit"].tolist():
        rows = [[key, *map(as_typed, frame[key].tolist())] for key in rules]
        blocks.append(Block("", ["rule", *names], rows, [True, *[False] * len(names)]))
    return blocks


def edit_names(frame: pd.DataFrame) -> list[str]:
    """Long ones are numbered instead."""
    edits = frame["edit"].tolist()
    if max(map(len, edits)) <= 2 * _LONGEST_CELL:
        return edits
    return [f"edit {k + 1}" if frame["size"][k] else edit for k, edit in enumerate(edits)]


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:g}"
    return f"{value:,}" if type(value) is int else as_typed(value)


def _figures(table: Table, name: str, caption: Caption) -> list[Column]:
    """The main figure's interval has a column. The others' follow their values."""
    measure, rows, values, spans = table.measures[name], table.frame.to_dict("index"), [], []
    for index, row in rows.items():
        value, unit = row[name], table.unit_of(name, index)
        shown = interval = ""
        if pd.notna(value) and measure.bounds is None:
            shown = figure(value, 1 if unit.is_rate else 2, percent=unit.is_rate)
        elif pd.notna(value):
            peers = (rows[k] for k in list(rows)[:MOST_ROWS] if table.unit_of(name, k) == unit)
            widths = (high - low for low, high in (_ends(peer, measure) for peer in peers))
            places = min(2, places_for(widths, percent=unit.is_rate) or 2)
            low, high = _ends(row, measure)
            shown = figure(value, places, **unit.style)
            interval = span(low, high, places, **unit.style)
            if name != table.main:
                margin = max(value - low, high - value)
                shown = with_margin(shown, margin, places, percent=unit.is_rate)
        values.append(shown)
        spans.append(interval)
    columns = [(label_of(name), values, False)]
    if name == table.main and caption.confidence:
        columns.append((caption.interval, spans, False))
    return columns


def _ends(row: Mapping[Any, Any], measure: Measure) -> tuple[float, float]:
    """An end that too few games leave open is stored as missing."""
    low, high = row[measure.low], row[measure.high]
    return -math.inf if pd.isna(low) else low, math.inf if pd.isna(high) else high


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 3]}..."


def _allowed(table: Table) -> list[str]:
    def text(index: Any, ends: Any) -> str:
        scale, sign = (100, "%") if table.unit_of(table.main, index).is_rate else (1, "")
        low, high = ("" if pd.isna(end) else f"{end * scale:.4g}{sign}" for end in ends)
        if low and high:
            return f"{low} to {high}"
        return f"from {low}" if low else f"up to {high}"

    return [text(index, ends) for index, ends in table.frame[list(_ALLOWED)].iterrows()]
