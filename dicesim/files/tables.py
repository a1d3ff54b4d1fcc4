"""Reads a table with known columns from a file, each cell as text or as a number."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dicesim.errors import InputError, Problems, quoted
from dicesim.files.asides import Asides
from dicesim.files.columns import Column, decimal_mark, is_blank, number_in, numbers_in
from dicesim.files.headers import Header, as_key, find_header, note_slips
from dicesim.files.sheet_cells import Continued, Line, Unreadable, Value, cell_name, text_of
from dicesim.files.text import read_bytes

_MOST_ASIDES = 10_000


@dataclass(frozen=True)
class Row:
    place: str  # the file and the row, for messages
    text: Mapping[str, str]  # every text column; empty where nothing was written
    numbers: Mapping[str, float]  # the number columns that were filled in
    others: Mapping[str, str]  # the columns that were not asked for
    lists: Mapping[str, list[float]] = field(default_factory=dict)  # those that were filled in


def read_table(
    path: str | Path,
    columns: Sequence[Column],
    max_rows: int,
    what: str,
    content: bytes | None = None,
    *,
    sheet: str = "",
    problems: Problems | None = None,
) -> list[Row]:
    """The rows below the header. `what` names them, in the plural, for messages.

    A workbook's sheet named `sheet`, or else `what`, is read before any other. Given `problems`,
    it adds those of the rows and leaves the cells at fault empty, so that the caller can add more.

    >>> _ = Path("units.csv").write_text("Name;Cost\\nImp;1,5")
    >>> columns = [Column("name"), Column("cost", bounds=(0, 9))]
    >>> (row,) = read_table("units.csv", columns, 8, "units")
    >>> row.text["name"], row.numbers["cost"]
    ('Imp', 1.5)
    """
    content = read_bytes(path) if content is None else content
    header, found = find_header(path, content, columns, sheet or what), problems or Problems()
    note_slips(header, columns, found)
    too_many = InputError(f"{header.grid.place}: more than the limit of {max_rows:,} {what}.")
    lines = list(itertools.islice(_body(header, found), max_rows + _MOST_ASIDES + 1))
    if len(lines) > max_rows + _MOST_ASIDES:
        raise too_many
    numeric = [at for c in columns if c.bounds and not c.is_list for at in _places(header, c)]
    mark = decimal_mark((cells[at] for _, cells in lines for at in numeric), header.grid.delimiter)
    asides, rows = Asides(header, columns, mark, lines), []
    for line in lines:
        place = f"{header.grid.place}, row {line[0]}"
        with found.at(place):
            if asides.is_a_row(line):
                rows.append(_read_row(place, line, header, columns, mark, found))
        if len(rows) > max_rows:
            raise too_many
    if not rows and not found.found:
        raise InputError(f"{header.grid.place}: there are no {what} below the header.")
    if problems is None or not rows:
        found.raise_any()
    return rows


def _places(header: Header, column: Column) -> list[int]:
    return header.places.get(column.name, [])


def _body(header: Header, problems: Problems) -> Iterator[Line]:
    """The lines with something in them, each at least as wide as the header."""
    grid, width = header.grid, len(header.headings)
    asked = {at for places in header.places.values() for at in places}
    for number, cells in grid.lines:
        if isinstance(cells, Continued) and not cells.own & asked:
            continue  # the lower half of a row that is two high
        filled = [at for at, cell in enumerate(cells) if text_of(cell)]
        if grid.delimiter and filled[-1:] >= [width] and not text_of(cells[0]).startswith("#"):
            problems.add(
                f"{grid.place}, row {number}",
                "more cells than the header has. "
                f'Put quotes around a cell that holds "{grid.delimiter}".',
            )
        elif filled:
            yield number, cells + [""] * (width - len(cells))


def _read_row(
    place: str,
    line: Line,
    header: Header,
    columns: Sequence[Column],
    mark: str | None,
    problems: Problems,
) -> Row:
    number, cells = line
    text = {column.name: "" for column in columns if column.bounds is None}
    numbers: dict[str, float] = {}
    lists: dict[str, list[float]] = {}
    for column in (column for column in columns if column.name in header.places):
        places = _places(header, column)
        try:
            cell = _checked([cells[at] for at in places], column)
            if column.bounds is None:
                text[column.name] = text_of(cell)
            elif column.is_list and not is_blank(cell):
                lists[column.name] = numbers_in(cell, column, mark)
            elif not is_blank(cell):
                numbers[column.name] = number_in(cell, column, mark)
        except InputError as error:
            in_sheet = f" See the cell {cell_name(number, places[0])}." if header.grid.sheet else ""
            problems.add(place, f"{error}{in_sheet}")
    asked = {at for places in header.places.values() for at in places}
    others = {
        as_key(heading): text_of(cells[at])
        for at, heading in enumerate(header.headings)
        if heading and at not in asked
    }
    return Row(place, text, numbers, others, lists)


def _checked(cells: Sequence[Value], column: Column) -> Value:
    """A column's one cell. Under a heading that is merged or repeated, all must agree."""
    cell, text = cells[0], text_of(cells[0])
    if any(text_of(other) not in (text, "") for other in cells[1:]):
        raise InputError(f"two columns are {quoted(column.title)}, and they differ.")
    if isinstance(cell, Unreadable):
        raise InputError(f"{column.title} {cell.problem}.")
    is_empty = is_blank(cell) if column.bounds and not column.is_list else not text
    if column.required and not column.may_be_empty and is_empty:
        raise InputError(f"{column.title} is empty.")
    if re.search(r"[\x00-\x1f\x7f-\x9f]", text):
        raise InputError(f"{column.title} {quoted(text)} holds a control character.")
    return cell
