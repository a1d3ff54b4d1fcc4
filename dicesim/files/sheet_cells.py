"""What a cell of a sheet can hold."""

import re

from dicesim.files.writing import unguarded

Value = str | int | float
Line = tuple[int, list[Value]]  # a row's number, from 1, and its cells

MAX_COLUMNS = 200
DASHES = frozenset("-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}")  # One alone says "nothing here".

_INVISIBLE = re.compile("[\u200b\u2060\ufeff]")
# Excel translates its errors, but nearly all keep their shape.
_ERROR = re.compile(r"#(?:[^\W\d_a-z]|[¡¿/0])+[!?]|#N/[AV]|#NV|#N/D|#Н/Д|Err:\d{3}")  # noqa: RUF001


class Percentage(float):
    """A fraction that its sheet shows with a % sign."""


class Continued(list[Value]):
    """The cells of a row into which merged cells reach down from above."""

    def __init__(self, cells: list[Value], carried: set[int]) -> None:
        super().__init__(cells)
        self.own = {at for at, cell in enumerate(cells) if cell != ""} - carried


class Unreadable(str):
    """A cell that has something in it, but no value."""

    @property
    def problem(self) -> str:
        if self == NO_STORED_VALUE:
            return "has a formula with no stored value. Open the file in a spreadsheet, and save it"
        return f"shows the error {self}"


NO_STORED_VALUE = Unreadable("=")


def of_text(text: str) -> Value:
    return Unreadable(text.strip()) if _ERROR.fullmatch(text.strip()) else text


def text_of(value: Value) -> str:
    if isinstance(value, Percentage):
        return f"{100 * value:.12g}%"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return unguarded(" ".join(_INVISIBLE.sub("", str(value)).split()))


def plain_words(text: str) -> str:
    """A heading or a sheet's name, without its case, spaces and punctuation.

    >>> plain_words("Avg. Cost") == plain_words("avg_cost")
    True
    """
    return re.sub(r"[\W_]", "", text.casefold())


def cell_name(row: int, column: int) -> str:
    """As a spreadsheet calls it. The columns count from 0.

    >>> cell_name(3, 27)
    'AB3'
    """
    first, last = divmod(column, 26)
    return f"{chr(ord('A') + first - 1) if first else ''}{chr(ord('A') + last)}{row}"
