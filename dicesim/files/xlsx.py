"""Reads Excel's workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from dicesim.files.sheet_cells import (
    MAX_COLUMNS,
    NO_STORED_VALUE,
    Line,
    Percentage,
    Unreadable,
    Value,
    of_text,
)

Merges = dict[int, tuple[int, int]]  # by the column in which each begins: its height and width
Rows = Iterator[tuple[Line, Merges]]


def sheets_in(content: bytes, archive: zipfile.ZipFile) -> Iterator[tuple[str, bool, Rows]]:
    """Each one's name, whether it is hidden, and its rows."""
    import openpyxl  # slow to import

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not used
        values, formulas = (
            openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)
            for data_only in (True, False)
        )
    # A script that writes formulas stores a 0 for each, and asks Excel to work them out.
    books = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
    is_pending = any(re.search(rb'fullCalcOnLoad="(1|true)"', book) for book in books)
    for sheet in values.worksheets:
        rows = _rows(sheet, formulas[sheet.title], is_pending)
        yield sheet.title, sheet.sheet_state != "visible", rows


def _rows(values: Any, formulas: Any, is_pending: bool) -> Rows:
    merges = _merges(values)
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # often stored wrongly
    both = zip(values.iter_rows(), formulas.iter_rows(), strict=True)
    for number, (cells, typed) in enumerate(both, start=1):
        pairs = zip(cells[:MAX_COLUMNS], typed, strict=False)
        row = [_value_of(cell, own.data_type == "f", is_pending) for cell, own in pairs]
        yield (number, row), merges.get(number, {})


def _merges(sheet: Any) -> dict[int, Merges]:
    """By row. openpyxl lists them only after making an object for each cell that they cover."""
    from openpyxl.utils import range_boundaries

    merges: dict[int, Merges] = {}
    with sheet._get_source() as source:
        spans = re.findall(rb"<(?:\w+:)?mergeCell\s+ref=.([A-Z]+\d+:[A-Z]+\d+)", source.read())
    for span in spans:
        left, top, right, bottom = (int(end or 0) for end in range_boundaries(span.decode()))
        merges.setdefault(top, {})[left - 1] = (bottom - top + 1, right - left + 1)
    return merges


def _value_of(cell: Any, is_a_formula: bool, is_pending: bool) -> Value:
    value = cell.value
    is_missing = value is None and cell.data_type != "str"  # A formula may give empty text.
    if is_a_formula and (is_missing or (is_pending and value == 0)):
        return NO_STORED_VALUE
    if cell.data_type == "e":
        return Unreadable(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        is_a_percentage = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
        return Percentage(value) if is_a_percentage else value
    return "" if value is None else of_text(str(value))
