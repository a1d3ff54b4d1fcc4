"""Holds a stored `table.csv`, which reviewers read, to what `run.json` says."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dicesim.batch.gate.drift import Place
from dicesim.batch.gate.judging import Finding, cell_fault
from dicesim.batch.store.stored import MAX_STORED_BYTES, StoredFindings, texts_of
from dicesim.files.columns import Column
from dicesim.files.outputs import RUN_FILE, TABLE_FILE
from dicesim.files.tables import read_table
from dicesim.files.text import decode, read_bytes
from dicesim.studies.plan.study import MAX_ROWS
from dicesim.studies.results.rows import Level
from dicesim.studies.results.tallied import Tallied
from dicesim.views.formats import export

_ANY = (-math.inf, math.inf)
_SPREADSHEET_ROUNDING = 1e-6


def faults_in_table(folder: Path, stored: Tallied) -> Iterator[Finding]:
    """It may have been saved again by a spreadsheet, but not changed."""
    file, frame = folder / TABLE_FILE, stored.frame("table")
    if not file.exists():
        yield cell_fault(f"{TABLE_FILE} is missing")
        return
    content = read_bytes(file, MAX_STORED_BYTES)
    if content.replace(b"\r\n", b"\n") == export.csv_of(frame).encode():
        return
    keys = list(stored.rows("table", stored.points[0], Level(0.95))[0].keys)
    numeric = [name for name in frame.columns if frame[name].dtype.kind in "if"]
    headings = {name: name.casefold().replace(" ", "_") for name in frame.columns}
    columns = [
        Column(h, bounds=_ANY if n in numeric else None, may_be_empty=n not in numeric)
        for n, h in headings.items()
    ]
    written = [
        {name: {**row.text, **row.numbers}[heading] for name, heading in headings.items()}
        for row in read_table(file, columns, 2 * MAX_ROWS, "rows", content)
    ]

    def by_keys(rows: list[dict[Any, Any]]) -> dict[tuple[Any, ...], list[dict[str, Any]]]:
        grouped: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
        for row in rows:
            name = (row[key] if key in numeric else _as_text(row[key]) for key in keys)
            grouped.setdefault(tuple(name), []).append(row)
        return grouped

    expected, found = by_keys(frame.to_dict("records")), by_keys(written)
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


def faults_in_findings(folder: Path, stored: StoredFindings) -> Iterator[Finding]:
    """That of a study of balance must be as it was written, but for its line endings."""
    file, lines = folder / TABLE_FILE, texts_of(stored)[TABLE_FILE].splitlines()
    if not file.is_file() or decode(read_bytes(file), file, compose=False).splitlines() != lines:
        yield cell_fault(f"{file} does not agree with {RUN_FILE}")


def _as_text(cell: Any) -> str:
    return " ".join(str(cell).split()).casefold()


def _is_same(ours: Any, theirs: Any, *, is_number: bool) -> bool:
    if is_number:
        return math.isclose(ours, theirs, rel_tol=_SPREADSHEET_ROUNDING, abs_tol=1e-8)
    return _as_text(ours) == _as_text(theirs)
