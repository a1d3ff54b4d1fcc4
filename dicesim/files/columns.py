"""A column that is asked for, and how its cells are read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from dicesim.errors import InputError, quoted
from dicesim.files.numbers import could_be, readings
from dicesim.files.sheet_cells import DASHES, Percentage, Value, text_of

# What a spreadsheet's arithmetic may be off by: a share of the number, or else this much.
_RELATIVE_NOISE, _NOISE = Decimal("1e-14"), Decimal("1e-9")


@dataclass(frozen=True)
class Column:
    name: str
    required: bool = True
    bounds: tuple[float, float] | None = None  # a column with bounds holds numbers
    whole: bool = False
    may_be_empty: bool = False  # of a required column; the cells of the others always may
    aliases: tuple[str, ...] = ()
    header: str = ""  # if it is not the name
    is_list: bool = False  # of numbers
    is_label: bool = False  # A row with nothing but labels is a note. Default: the first column.

    @property
    def title(self) -> str:
        return self.header or self.name


def decimal_mark(cells: Iterable[Value], delimiter: str | None) -> str | None:
    """The mark that a file's unmistakable numbers use, if they agree."""
    meanings = (_meanings(text_of(cell)) for cell in cells if isinstance(cell, str))
    marks = {mark for meaning in meanings if len(meaning) == 1 for mark in meaning}
    if not marks and delimiter == ",":
        return "."
    return marks.pop() if len(marks) == 1 else None


def items_in(text: str) -> list[str]:
    """Of a list. Beside another separator, a comma may be a decimal mark.

    >>> items_in("1,1,3"), items_in("[0,5; 2]")
    (['1', '1', '3'], ['0,5', '2'])
    """
    text = text.strip("[]() ")
    separator = next((mark for mark in (";", "|", "/", ", ", " ,", " ") if mark in text), ",")
    return [item.strip() for item in text.split(separator)] if text else []


def numbers_in(cell: Value, column: Column, mark: str | None) -> list[float]:
    text = text_of(cell)
    if not isinstance(cell, str):
        return [number_in(cell, column, mark)]
    if not column.whole and mark != "." and re.fullmatch(r"\d+,\d+", text):
        raise InputError(f"{column.title} {quoted(text)} could be one number or two. Write 0.5; 2.")
    items = re.split("[;|/, ]+", text.strip("[](), ")) if column.whole else items_in(text)
    return [number_in(item, column, mark) for item in items if item]


def number_in(cell: Value, column: Column, mark: str | None) -> float:
    """`mark` is the file's decimal mark."""
    assert column.bounds is not None
    text, mark = text_of(cell), mark if isinstance(cell, str) else "."
    meanings = {mark: Decimal(repr(cell))} if isinstance(cell, Percentage) else _meanings(text)
    numbers = {own: _without_noise(number, column) for own, number in meanings.items()}
    if mark in numbers and not (column.whole and isinstance(cell, str)):
        numbers = {mark: numbers[mark]}
    elif mark in numbers:  # Nobody gives a whole number three decimals, whatever the file's mark.
        numbers = {own: n for own, n in numbers.items() if own == mark or n > numbers[mark] > 0}
        numbers = {mark: numbers[mark]} if _problem(numbers[mark], column) else numbers
    candidates = sorted(set(numbers.values()))
    valid = [number for number in candidates if not _problem(number, column)]
    if not candidates:
        problem = "is not a number"
    elif column.whole and text.endswith("%"):
        problem = "is a percentage, but the column holds whole numbers. Take off the %"
    elif len(valid) == 1:
        return float(valid[0])
    else:
        problem = could_be(float(valid[0]), valid[1]) if valid else _problem(candidates[0], column)
    raise InputError(f"{column.title} {quoted(text)} {problem}.")


def is_blank(cell: Value) -> bool:
    return text_of(cell) in DASHES or not text_of(cell)


def _meanings(text: str) -> dict[str | None, Decimal]:
    """A roll of 4+ is 4, and 25% is 0.25."""
    scale = 100 if text.endswith("%") else 1
    bare = text[:-1] if text.endswith(("%", "+")) else text
    return {
        mark: number / scale if scale > 1 else number for mark, number in readings(bare).items()
    }


def _without_noise(number: Decimal, column: Column) -> Decimal:
    """A formula's 7.000000000000001 is 7."""
    nearest = number.to_integral_value()
    is_near = abs(number - nearest) <= max(_NOISE, _RELATIVE_NOISE * abs(nearest))
    return nearest if is_near and _problem(number, column) else number


def _problem(number: Decimal, column: Column) -> str:
    assert column.bounds is not None
    low, high = column.bounds
    if number < 0 <= low:
        return "is negative"
    if not low <= float(number) <= high:
        return f"is outside the range {low:,} to {high:,}"
    is_fraction = column.whole and number != number.to_integral_value()
    return "is not a whole number" if is_fraction else ""
