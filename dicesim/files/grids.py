"""Turns a CSV file or a workbook into rows of cells."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from dicesim.errors import InputError, quoted, unknown
from dicesim.files.sheet_cells import Line, Unreadable, cell_name, of_text, plain_words
from dicesim.files.text import MAX_FILE_BYTES, decode, file_and_sheet, read_bytes
from dicesim.files.workbooks import sheets_in

T = TypeVar("T")

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Grid(NamedTuple):
    """One way to read a file: with one delimiter, or one sheet of a workbook."""

    lines: Iterator[Line]  # numbered from 1
    place: str  # for messages
    delimiter: str | None = None
    sheet: str = ""
    is_hidden: bool = False


def grids_of(path: str | Path, content: bytes, own_name: str) -> list[Grid]:
    """Of a workbook: the sheet that the path names, else that of its `own_name`, else all."""
    file, asked = file_and_sheet(path)
    if content.startswith(_OLD_EXCEL):
        raise InputError(f"{file}: old or locked Excel files cannot be read. Save it as .xlsx.")
    if not content.startswith(_ZIP):
        text = decode(content, file)
        declared = re.match(r'"?sep=(.)"?\n', text)
        delimiters = declared[1] if declared else ",;\t|"
        return [Grid(_csv_lines(text, mark, file), file, mark) for mark in delimiters]
    sheets = sheets_in(content, file)
    grids = [
        Grid(s.lines, f"{file}#{s.name}" if sheets[1:] else file, None, s.name, s.is_hidden)
        for s in sheets
    ]
    for spelling in (str, plain_words, lambda name: plain_words(name).removesuffix("s")):
        if named := [g for g in grids if spelling(g.sheet) == spelling(asked or own_name)]:
            if asked or not all(grid.is_hidden for grid in named):
                return named
            # A hidden one may be the table's, or an old copy of it. So it is only one of them.
            return [g._replace(is_hidden=g.is_hidden and g not in named) for g in grids]
    if asked:
        raise InputError(f"{file}: {unknown('sheet', asked, (grid.sheet for grid in grids))}")
    return grids


def only_sheet(fitting: list[T], grid_of: Callable[[T], Grid], path: str | Path, what: str) -> T:
    """The one of a workbook's sheets that fits. A hidden one gives way."""
    shown = [each for each in fitting if not grid_of(each).is_hidden] or fitting
    if len(shown) > 1:
        grids = list(map(grid_of, shown))
        raise InputError(
            f"{path}: the sheets {', '.join(quoted(grid.sheet) for grid in grids)} could each "
            f"hold the {what}. Name one, as in {grids[0].place}, or call it {quoted(what)}."
        )
    return shown[0]


class _Words(NamedTuple):
    grid: Grid
    rows: list[tuple[int, list[str]]]
    blanks: set[int]  # the lines that are no rows
    unreadable: list[str]


def read_cells(path: str | Path, max_rows: int) -> list[tuple[int, list[str]]]:
    """A grid of words that has no header, such as a map: each row's number and its cells.

    Cells may also be parted by spaces. Margins, empty lines and remarks after # are left out.

    >>> _ = Path("map.txt").write_text("P F\\nV M")
    >>> read_cells("map.txt", 8)
    [(1, ['P', 'F']), (2, ['V', 'M'])]
    """
    ways = [_words_in(grid, max_rows) for grid in grids_of(path, read_bytes(path), "map")]
    sheets = [way for way in ways if way.grid.sheet and _is_a_rectangle(way.rows)]
    if sheets:
        _, best, blanks, unreadable = only_sheet(sheets, lambda way: way.grid, path, "map")
    else:
        _, best, blanks, unreadable = max(ways, key=lambda way: sum(len(r) for _, r in way.rows))
    if unreadable:
        raise InputError("\n".join(unreadable))
    if not 0 < len(best) <= max_rows:
        raise InputError(f"{path}: it must have from 1 to {max_rows:,} rows.")
    if gaps := {*range(best[0][0], best[-1][0])} - blanks - dict(best).keys():
        raise InputError(f"{path}, row {min(gaps)}: it is empty. Fill it in, or take it out.")
    if all(sum(map(bool, cells)) == 1 for _, cells in best):
        return [(number, "".join(cells).split()) for number, cells in best]
    filled_in = [[k for k, cell in enumerate(cells) if cell] for _, cells in best]
    margin = min(places[0] for places in filled_in)
    rows_and_ends = zip(best, filled_in, strict=True)
    return [(number, cells[margin : places[-1] + 1]) for (number, cells), places in rows_and_ends]


def _words_in(grid: Grid, max_rows: int) -> _Words:
    words = _Words(grid, [], set(), [])
    for number, values in itertools.takewhile(lambda _: len(words.rows) <= max_rows, grid.lines):
        words.unreadable.extend(
            f"{grid.place}: the cell {cell_name(number, at)} {value.problem}."
            for at, value in enumerate(values)
            if isinstance(value, Unreadable)
        )
        cells = _before_remark([str(value).strip() for value in values])
        if any(cells) and not re.fullmatch("sep=.?", "".join(cells)):
            words.rows.append((number, cells))
        elif len(values) < 2 or any(values):  # an empty line of text, or a remark
            words.blanks.add(number)
    return words


def _is_a_rectangle(rows: list[tuple[int, list[str]]]) -> bool:
    """Unlike a sheet of notes."""
    widths = {len(" ".join(cells).split()) for _, cells in rows}
    return len(rows) > 1 and len(widths) == 1


def _before_remark(cells: list[str]) -> list[str]:
    at = next((k for k, cell in enumerate(cells) if "#" in cell), None)
    return cells if at is None else [*cells[:at], cells[at].partition("#")[0].strip()]


def _csv_lines(text: str, delimiter: str, path: str | Path) -> Iterator[Line]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    # The reader takes a space after a closing quote for a broken file.
    text = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    first = 1
    try:
        for cells in reader:
            if (reader.line_num > first or "\n" in "".join(cells[-1:])) and _has_open_quote(
                text, first, reader.line_num
            ):
                raise InputError(f'{path}, row {first}: a quote (") is opened and never closed.')
            yield first, list(map(of_text, cells))
            first = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, row {first}: {error}.") from None


def _has_open_quote(text: str, first: int, last: int) -> bool:
    return sum(line.count('"') for line in text.split("\n", last)[first - 1 : last]) % 2 == 1
