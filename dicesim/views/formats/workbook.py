"""A table as a spreadsheet's workbook, in which text is never a formula."""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from dicesim.errors import InputError
from dicesim.files import guard
from dicesim.files.outputs import ABOUT_HEADER, ABOUT_SHEET, WORKBOOK
from dicesim.views.formats.export import rows_of
from dicesim.views.formats.screen import printable
from dicesim.views.text.settings import as_typed

_MOST_ROWS, _LONGEST_CELL, _LARGEST_EXACT = 1_048_575, 32_767, 10**15  # Excel's limits
_WIDEST_COLUMN, _ROWS_FOR_WIDTHS = 60, 200


def save(
    path: str | os.PathLike[str], name: str, table: pd.DataFrame, about: Mapping[str, Any]
) -> None:
    """The first sheet has the table, and the second what it is about."""
    if len(table) > _MOST_ROWS:
        raise InputError(f"a sheet holds {_MOST_ROWS:,} rows, not {len(table):,}. Use CSV.")
    book, content = Workbook(write_only=True), io.BytesIO()
    rows = [list(row.values()) for row in rows_of(table)]
    with guard.attempting(path):  # openpyxl gathers each sheet in a temporary file.
        guard.check(path, WORKBOOK)
        _fill(book.create_sheet(name), list(map(str, table.columns)), rows)
        _fill(book.create_sheet(ABOUT_SHEET), list(ABOUT_HEADER), list(_entries(about, "")))
        book.save(content)
        guard.write(path, WORKBOOK, content.getvalue())


def _entries(about: Mapping[str, Any], prefix: str) -> Iterator[list[Any]]:
    for key, value in about.items():
        if isinstance(value, Mapping):
            yield from _entries(value, "" if key == "request" else f"{prefix}{key}.")
        elif key in ("notes", "findings", "changes") and not prefix:
            yield from ([key, item] for item in value)
        elif value not in (None, ""):
            yield [prefix + key, value]


def _fill(sheet: Any, header: list[str], rows: list[list[Any]]) -> None:
    for number, column in enumerate(zip(header, *rows[:_ROWS_FOR_WIDTHS], strict=True), start=1):
        longest = max(10 if isinstance(value, float) else len(str(value)) for value in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(longest + 4, _WIDEST_COLUMN)
    sheet.freeze_panes = "A2"
    if header:
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(rows) + 1}"
    headings = _cells(sheet, header)
    for cell in headings:
        cell.font = Font(bold=True)
    sheet.append(headings)
    for row in rows:
        sheet.append(_cells(sheet, row))


def _cells(sheet: Any, values: Iterable[Any]) -> list[Any]:
    cells = []
    for value in values:
        is_number = isinstance(value, float | bool) or (
            isinstance(value, int) and abs(value) < _LARGEST_EXACT
        )
        if value is None or is_number:
            cells.append(WriteOnlyCell(sheet, value))
        else:
            lines = as_typed(value)[:_LONGEST_CELL].split("\n")
            text = WriteOnlyCell(sheet, "\n".join(map(printable, lines)))
            text.data_type = "s"  # openpyxl takes "=..." for a formula, and "#N/A" for an error.
            cells.append(text)
    return cells
