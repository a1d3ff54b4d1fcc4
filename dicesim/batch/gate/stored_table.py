"""Holds a stored `table.csv`, which reviewers read, to what `run.json` says."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dicesim.batch.gate.drift import Place
from dicesim.batch.gate.judging import Ruling, cell_fault
from dicesim.batch.store.stored import MAX_STORED_BYTES
from dicesim.errors import InputError
from dicesim.files.columns import Column
from dicesim.files.outputs import RUN_FILE, TABLE_FILE
from dicesim.files.tables import read_table
from dicesim.files.text import read_bytes
from dicesim.studies.results.answer import Answer
from dicesim.studies.run.layout import MAX_ROWS
from dicesim.views.formats import export

_ANY = (-math.inf, math.inf)
_SPREADSHEET_ROUNDING = 1e-6


def faults_in_table(folder: Path, stored: Answer) -> Iterator[Ruling]:
    """It may have been saved again by a spreadsheet, but not changed."""
    file, table = folder / TABLE_FILE, stored.table("table")
    frame, keys = table.frame, table.keys
    if not file.exists():
        yield cell_fault(f"{TABLE_FILE} is missing")
        return
    content = read_bytes(file, MAX_STORED_BYTES)
    if content.replace(b"\r\n", b"\n") == export.csv_of(frame).encode():
        return
    numeric = [name for name in frame.columns if frame[name].dtype.kind in "if"]
    headings = {name: name.casefold().replace(" ", "_") for name in frame.columns}
    columns = [
        Column(h, bounds=_ANY if n in numeric else None, may_be_empty=True)
        for n, h in headings.items()
    ]
    try:
        rows = read_table(file, columns, 2 * MAX_ROWS, "rows", content)
    except InputError as error:
        yield cell_fault(f"{TABLE_FILE} does not agree with {RUN_FILE}: {str(error).rstrip('.')}")
        return
    cells = [{**row.text, **row.numbers} for row in rows]
    written = [{name: own.get(heading) for name, heading in headings.items()} for own in cells]

    def by_keys(rows: list[dict[Any, Any]]) -> dict[tuple[Any, ...], list[dict[str, Any]]]:
        grouped: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
        for row in rows:
            name = (row[key] if key in numeric else _as_text(row[key]) for key in keys)
            grouped.setdefault(tuple(name), []).append(row)
        return grouped

    expected, found = by_keys(export.rows_of(frame)), by_keys(written)
    for name in expected | found:
        ours, theirs = expected.get(name, []), found.get(name, [])
        place = Place("table", tuple((key, (ours or theirs)[0][key]) for key in keys), "")
        if len(ours) != len(theirs):
            extra = "is stored twice in" if ours else "has no tallies, but is in"
            fault = extra if len(theirs) > len(ours) else "is missing from"
            yield cell_fault(f"{fault} {TABLE_FILE}", place)
            continue
        edited = dict.fromkeys(
            column
            for mine, other in zip(ours, theirs, strict=True)
            for column in headings
            if not _is_same(mine[column], other[column], is_number=column in numeric)
        )
        if edited:
            fault = f"differs from its tallies in {TABLE_FILE}: {', '.join(edited)}"
            yield cell_fault(fault, place)


def _as_text(cell: Any) -> str:
    return " ".join(str("" if cell is None else cell).split()).casefold()


def _is_same(ours: Any, theirs: Any, *, is_number: bool) -> bool:
    if is_number and None not in (ours, theirs):
        return math.isclose(ours, theirs, rel_tol=_SPREADSHEET_ROUNDING, abs_tol=1e-8)
    return _as_text(ours) == _as_text(theirs)
