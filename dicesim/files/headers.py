"""Finds a table's header in a file, and the place of each column under it."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from dicesim.errors import InputError, Problems, quoted, unknown
from dicesim.files.columns import Column
from dicesim.files.grids import Grid, grids_of, only_sheet
from dicesim.files.sheet_cells import Line, plain_words, text_of

_LINES_ABOVE_HEADER = 50
_LISTED_HEADINGS = 30


class Header(NamedTuple):
    grid: Grid  # whose lines go on below it
    number: int
    headings: list[str]  # as they are written
    places: dict[str, list[int]]  # of each column that is there; a merged one has several

    def missing(self, columns: Sequence[Column]) -> list[Column]:
        return [column for column in columns if column.required and column.name not in self.places]


def find_header(path: str | Path, content: bytes, columns: Sequence[Column], name: str) -> Header:
    """`name` is the table's own, which picks its sheet."""
    best, broken = [], []
    for grid in grids_of(path, content, name):
        try:
            best += _best_in(grid, columns)
        except InputError as error:  # It may only look broken under this delimiter.
            broken.append(error)
    best.sort(key=lambda header: (len(header.missing(columns)), -len(header.places)))
    fitting = [header for header in best if header.places and not header.missing(columns)]
    if fitting and fitting[0].grid.sheet:
        return only_sheet(fitting, lambda header: header.grid, path, name)
    if fitting:
        return max(fitting, key=lambda header: (len(header.places), len(header.headings)))
    if broken and not (best and best[0].places):
        raise broken[0]
    raise _no_header(path, best, columns)


def _best_in(grid: Grid, columns: Sequence[Column]) -> list[Header]:
    """The first line that has every required column, or else the nearest to it; or none."""
    filled = (line for line in grid.lines if any(map(text_of, line[1])))
    seen = []
    for line in itertools.islice(filled, _LINES_ABOVE_HEADER):
        seen.append(_as_header(grid, line, columns))
        if seen[-1].places and not seen[-1].missing(columns):
            return [_or_the_next(seen[-1], filled, columns)]
    return sorted(seen, key=lambda header: (-len(header.places), -len(header.headings)))[:1]


def _or_the_next(header: Header, below: Iterator[Line], columns: Sequence[Column]) -> Header:
    """A title, or the upper half of a header of two rows, may name a column too."""
    ahead = list(itertools.islice(below, 1))
    if ahead:
        lower = _as_header(header.grid._replace(lines=below), ahead[0], columns)
        if lower.places.keys() > header.places.keys():
            return lower
    return header._replace(grid=header.grid._replace(lines=itertools.chain(ahead, below)))


def _as_header(grid: Grid, line: Line, columns: Sequence[Column]) -> Header:
    headings = list(map(text_of, line[1]))
    places: dict[str, list[int]] = {}
    # The closest spelling wins, so that "Cost" and "Cost %" can stand side by side.
    ways = ((as_key, False), (plain_words, False), (plain_words, True))
    for spelled, by_alias in ways:
        taken = {at for own in places.values() for at in own}
        free = [(at, spelled(text)) for at, text in enumerate(headings) if at not in taken]
        for column in (column for column in columns if column.name not in places):
            names = set(map(spelled, column.aliases if by_alias else [column.title])) - {""}
            if found := [at for at, heading in free if heading in names]:
                places[column.name] = found
    return Header(grid, line[0], headings, places)


def as_key(heading: str) -> str:
    return heading.casefold().replace(" ", "_").strip("#_") or heading


def _no_header(
    path: str | Path, nearest: Sequence[Header], columns: Sequence[Column]
) -> InputError:
    needed = ", ".join(column.title for column in columns if column.required)
    needs = f"The header needs the columns {needed or columns[0].title}."
    if not nearest:
        return InputError(f"{path}: no header row was found. {needs}")
    header = min(nearest, key=lambda each: (-len(each.places), -len(each.headings)))
    written = list(dict.fromkeys(filter(None, header.headings)))[:_LISTED_HEADINGS]
    has = f"Row {header.number} has {', '.join(map(quoted, written))}."
    if not header.places:
        return InputError(f"{header.grid.place}: no header row was found. {needs} {has}")
    missing = [quoted(column.title) for column in header.missing(columns)]
    absent = f"columns {', '.join(missing)} are" if missing[1:] else f"column {missing[0]} is"
    return InputError(f"{header.grid.place}: the {absent} missing. {needs} {has}")


def note_slips(header: Header, columns: Sequence[Column], problems: Problems) -> None:
    """Other columns are the designer's own business, but a slip would drop data in silence."""
    absent = [column.title for column in columns if column.name not in header.places]
    taken = {at for own in header.places.values() for at in own}
    for heading in (as_key(text) for at, text in enumerate(header.headings) if at not in taken):
        if any(_one_slip_apart(heading, name) for name in absent):
            place = f"{header.grid.place}, row {header.number}"
            problems.add(place, unknown("column", heading, absent))


def _one_slip_apart(typed: str, name: str) -> bool:
    if len(name) < 5 or abs(len(typed) - len(name)) > 1:  # short words resemble too many others
        return False

    def shortened(word: str) -> set[str]:
        return {word, *(word[:k] + word[k + 1 :] for k in range(len(word)))}

    return typed[:2] == name[:2] and bool(shortened(typed) & shortened(name))
