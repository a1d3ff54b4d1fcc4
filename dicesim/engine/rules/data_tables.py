"""A rule that is a table of named rows, such as cards, read from a spreadsheet."""

import dataclasses
import functools
import os
import re
import sys
import typing
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import pydantic
from pydantic.fields import FieldInfo

from dicesim.engine.game.names import look_up
from dicesim.errors import InputError, Problems, quoted
from dicesim.files.columns import Column, items_in
from dicesim.files.sheet_cells import DASHES
from dicesim.files.tables import Row, read_table
from dicesim.files.text import file_and_sheet, read_bytes

MAX_ROWS = 256

_WIDEST = 10**15
_NAME = "row's name"  # No field can be called so.
_SWITCH = {
    **dict.fromkeys(("true", "yes", "y", "x", "1"), True),
    **dict.fromkeys(("false", "no", "n", "0"), False),
}

Rows = dict[str, dict[str, Any]]


class Cells(dict[str, Any]):
    """One row as its file has it."""

    checked: Any = None  # as a `Rules`, once it has passed as one


@dataclasses.dataclass(frozen=True)
class Heading:
    """Marks a field whose column has another name."""

    text: str


@dataclasses.dataclass(frozen=True)
class Table:
    file: str  # with its sheet, if one is named
    most: int
    placeholder: bool
    sheet: str
    key: str
    row: Any = None  # the model of one row, which `table_of` takes from the field's type


def table(
    file: str | os.PathLike[str],
    text: str = "",
    *,
    sheet: str = "",
    key: str = "",
    most: int = MAX_ROWS,
    placeholder: bool = False,
) -> Any:
    """A field of `Rules` that is read from a file: `cards: dict[str, Card] = table("cards.csv")`.

    The file lies beside the game's. It has a column for each field of the row's own `Rules`, and
    the column `name`, or `key`, names the rows. Of a workbook, `sheet` is read, or else the sheet
    of the field's name. `--set cards.dragon.cost=3` reaches a cell. A kernel reads
    `rules.cards[k].cost`.
    Every result says that a `placeholder` table is one, until another file is given for it.

    >>> _ = Path("cards.csv").write_text("name,cost\\nDragon,7")
    >>> class Card(kit.Rules):
    ...     cost: int
    >>> class Game(kit.Rules):
    ...     cards: dict[str, Card] = table(Path("cards.csv").resolve())
    >>> kit.custom.rules_with(Game, None).cards["Dragon"].cost
    7
    """
    folder = os.path.dirname(sys._getframe(1).f_globals.get("__file__", ""))
    field: Any = pydantic.Field(default_factory=dict, description=text or None)
    path, own = file_and_sheet(os.path.normpath(os.path.join(folder, file)))
    sheet = sheet or own
    if sheet and file_and_sheet(f"{path}#{sheet}")[1] != sheet:
        raise InputError(f"{file} has no sheet {quoted(sheet)}: only a workbook has sheets.")
    place = f"{path}#{sheet}" if sheet else path
    field.metadata.append(Table(place, most, placeholder, sheet, key))
    return field


def table_of(field: FieldInfo) -> Table | None:
    mark = next((mark for mark in field.metadata if isinstance(mark, Table)), None)
    row = (typing.get_args(field.annotation) or [None])[-1]
    return dataclasses.replace(mark, row=row) if mark else None


def bounds_of(field: FieldInfo) -> tuple[Any, Any]:
    low = next((m.ge for m in field.metadata if hasattr(m, "ge")), None)
    return low, next((m.le for m in field.metadata if hasattr(m, "le")), None)


def read_rows(table: Table, file: str, what: str) -> Rows:
    """The rows are shared with other readers: to change one, put a copy in its place."""
    return dict(_rows_in(table, file, what, read_bytes(file)))


@functools.lru_cache(maxsize=32)
def _rows_in(table: Table, file: str, what: str, content: bytes) -> Rows:
    fields, problems = table.row.model_fields, Problems()
    columns = [_name_column(table, what), *(_column(name, field) for name, field in fields.items())]
    found = read_table(
        file, columns, table.most, what, content, sheet=table.sheet, problems=problems
    )
    rows: Rows = {}
    for name, row in zip(_names_of(found, table.key, problems), found, strict=True):
        rows[name] = Cells()
        for key, field in fields.items():
            with problems.at(row.place):
                if (value := _cell(row, key, field)) is not None:
                    rows[name][key] = value
    problems.raise_any()
    return rows


def _name_column(table: Table, what: str) -> Column:
    """Of cards, it may also be headed "Card" or "Card name"."""
    if table.key:
        return Column(_NAME, header=table.key, is_label=True)
    nouns = (what, what.removesuffix("s"), what.removesuffix("es"), table.row.__name__)
    aliases = (*nouns, *(f"{noun} name" for noun in nouns), "title")
    is_all = not table.row.model_fields
    return Column(_NAME, required=is_all, aliases=aliases, header="name", is_label=True)


def _names_of(rows: Sequence[Row], key: str, problems: Problems) -> list[str]:
    """A row with no name has its number, and rows with one name are "Captain (1)" and so on."""
    # A dot would part a key.
    written = (" ".join(row.text[_NAME].replace(".", " ").split()) for row in rows)
    names = [name or str(number) for number, name in enumerate(written, start=1)]
    totals, seen = Counter(map(str.casefold, names)), Counter[str]()
    for k, name in enumerate(names):
        seen[name.casefold()] += 1
        if key and seen[name.casefold()] > 1:
            problems.add(rows[k].place, f"{key} {quoted(name)} is that of an earlier row too.")
        elif totals[name.casefold()] > 1:
            names[k] = f"{name} ({seen[name.casefold()]})"
            if names[k].casefold() in totals:
                problems.add(rows[k].place, f"{quoted(name)} needs a name of its own.")
    return names


def _item_of(field: FieldInfo) -> tuple[Any, bool]:
    """The type of a cell's value, or of its items; and whether it is a list."""
    is_list = typing.get_origin(field.annotation) is list
    return typing.get_args(field.annotation)[0] if is_list else field.annotation, is_list


def _column(name: str, field: FieldInfo) -> Column:
    header = next((mark.text for mark in field.metadata if isinstance(mark, Heading)), "")
    item, is_list = _item_of(field)
    column = Column(name, may_be_empty=not field.is_required(), header=header or name.strip("_"))
    if item not in (int, float):
        return dataclasses.replace(column, is_label=field.annotation is str)
    low, high = bounds_of(field)
    bounds = (-_WIDEST if low is None else low, _WIDEST if high is None else high)
    return dataclasses.replace(column, bounds=bounds, whole=item is int, is_list=is_list)


def _cell(row: Row, name: str, field: FieldInfo) -> Any:
    """None for one that takes the default."""
    item, is_list = _item_of(field)
    nothing: list[Any] | None = [] if is_list and field.is_required() else None
    if item in (int, float):
        if name in row.lists:
            return list(map(item, row.lists[name]))
        return item(row.numbers[name]) if name in row.numbers else nothing
    text, choices = row.text[name], {str(choice): choice for choice in typing.get_args(item)}
    known: Mapping[str, Any] = _SWITCH if item is bool else choices
    if text in DASHES and text not in known and not (field.is_required() and item is str):
        if nothing is None and field.is_required() and item is not bool:
            raise InputError(f"{name} is empty.")
        return False if item is bool and not is_list else nothing
    if not text:
        return nothing
    texts = _words_in(text, known) if is_list else [text]
    values = look_up(name, texts, known) if known else texts
    return values if is_list else values[0]


def _words_in(text: str, known: Mapping[str, Any]) -> list[str]:
    """Of a list of names, which may have spaces in them."""
    if re.search("[,;|/]", text):
        return [word.strip() for word in re.split("[,;|/]", text.strip("[]() "))]
    return [text] if text.casefold() in map(str.casefold, known) else items_in(text)


def row_named(name: str, rows: Mapping[str, Any], key: str) -> str:
    """As the table spells it."""
    if name in rows:
        return name
    return look_up(f"row of {key},", [name], {known: known for known in rows})[0]
