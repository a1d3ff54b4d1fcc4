"""Tells a table's rows from what designers write among them: remarks, notes, headings, totals."""

import math
import re
from collections.abc import Sequence

from dicesim.errors import InputError, quoted
from dicesim.files.columns import Column
from dicesim.files.headers import Header
from dicesim.files.numbers import readings
from dicesim.files.sheet_cells import DASHES, Line, Unreadable, Value, plain_words, text_of

_TOTAL = (
    "(grand |sub[ -]?)?(totals?|sums?)|averages?|avg|mean|median|"
    "summe|gesamt|somme|totaux|totale|totaal|suma|summa|razem|celkem|итого|всего|合计|合計|합계"
)
_FEWEST_ADDED = 3  # numbers; with fewer, a card too often happens to be their sum
_SKIP_IT = "To have it skipped, start it with #."


class Asides:
    """Is shown each line below the header, in order."""

    def __init__(
        self, header: Header, columns: Sequence[Column], mark: str | None, lines: Sequence[Line]
    ) -> None:
        there = [column for column in columns if column.name in header.places]
        labels = [c for c in there if c.is_label] or [c for c in there[:1] if c == columns[0]]
        self._header, self._mark = header, mark
        self._labels = [header.places[c.name][0] for c in labels if c.bounds is None]
        self._asked = [at for column in there for at in header.places[column.name]]
        self._values = [header.places[c.name][0] for c in there if c not in labels or c.bounds]
        self._numbers = [header.places[c.name][0] for c in there if c.bounds and not c.is_list]
        self._above: list[list[float]] = []
        self._last_total, self._last_row = 0, header.number
        self._last_line = lines[-1][0] if lines else 0
        self._fewest_values = len(self._values)  # that a row has had
        self._numbered = {  # the columns of codes such as #07
            at
            for _, cells in lines
            for at, cell in enumerate(cells)
            if isinstance(cell, str) and re.fullmatch(r"\s*#\d+\s*", cell)
        }

    def is_a_row(self, line: Line) -> bool:
        """False for what is surely none. What may be either is refused."""
        number, cells = line
        texts, is_last = list(map(text_of, cells)), number == self._last_line
        if self._is_a_remark(cells) or self._repeats_the_header(texts):
            return False
        first = next(filter(None, texts))
        name = texts[self._labels[0]] if self._labels else first
        if self._labels and not any(texts[at] for at in self._asked):
            return False  # a note in the margin
        if any(isinstance(cells[at], Unreadable) for at in self._asked):
            return True
        numbers = [self._number(cells[at]) for at in self._numbers]
        if self._is_a_total(name or first, bool(name), numbers, is_last):
            return False
        values = [texts[at] for at in self._values]
        is_spanned = len(values) > 1 and {*values} == {name} and not any(numbers)
        is_spanned = is_spanned and name not in DASHES and not self._number(name)
        if self._values and (is_spanned or not any(values)):
            raise InputError(
                f"{quoted(name or first)} has no values, like a note or a heading. {_SKIP_IT} "
                "If it is a row, fill in a cell, if only with a -."
            )
        is_unnamed = bool(self._labels) and name in ("", *DASHES)
        if is_unnamed and all(value.casefold() in ("", "0", "false", *DASHES) for value in values):
            raise InputError(f"it has no name, and nothing but 0, - or FALSE. {_SKIP_IT}")
        filled = sum(map(bool, values))
        is_bare = bool(self._above) and filled == 1 < self._fewest_values
        if is_bare and (number > self._last_row + 1 or _added_up(numbers, self._above) > 1):
            raise InputError(
                f"{quoted(name or first)} has a single value, like a note below the table. "
                f"{_SKIP_IT} If it is a row, fill in its other cells, if only with a -."
            )
        self._last_row, self._fewest_values = number, min(filled, self._fewest_values)
        self._above.append(numbers)
        return True

    def _is_a_remark(self, cells: Sequence[Value]) -> bool:
        """A row that starts with #Old is one. One that starts with #1 Fan or #ff0000 is not."""
        filled = [at for at, cell in enumerate(cells) if text_of(cell)]
        is_alone = len({cells[at] for at in filled}) == 1
        for at in {filled[0], *self._labels[:1]}:
            text = text_of(cells[at])
            is_a_colour = at not in self._labels and re.fullmatch(r"#([\da-fA-F]{3}){1,2}", text)
            is_a_code = at in self._numbered and re.fullmatch(r"#\w*\d\w*", text)
            is_a_value = re.match(r"#\d+\b", text) or is_a_colour or is_a_code
            is_marked = text.startswith("#") and not isinstance(cells[at], Unreadable)
            if is_marked and (is_alone or not is_a_value):
                return True
        return False

    def _repeats_the_header(self, texts: Sequence[str]) -> bool:
        headings = self._header.headings
        return all(plain_words(texts[at]) == plain_words(headings[at]) for at in self._asked)

    def _number(self, cell: Value) -> float:
        if not isinstance(cell, str):
            return cell
        meanings = readings(text_of(cell))
        return float(meanings.get(self._mark or ".") or next(iter(meanings.values()), 0))

    def _is_a_total(self, label: str, is_named: bool, numbers: list[float], is_last: bool) -> bool:
        is_called_so = bool(re.fullmatch(f"({_TOTAL})[ :.]*", label, re.IGNORECASE))
        begins_so = bool(re.match(f"({_TOTAL})\\b", label, re.IGNORECASE))
        if not (begins_so or is_last or not is_named):
            return False
        added = max(_added_up(numbers, self._above[start:]) for start in (0, self._last_total))
        if is_called_so and added:
            self._last_total = len(self._above)
            return True
        is_marked = begins_so or not is_named
        by_its_sums = added >= _FEWEST_ADDED and sum(map(bool, numbers)) > 1
        if is_called_so or (is_marked and added > 1) or by_its_sums:
            raise InputError(
                f"{quoted(label)} looks like a total of the rows above it. {_SKIP_IT} "
                "If it is a row, rename it or move it up."
            )
        return False


def _added_up(numbers: Sequence[float], rows: Sequence[Sequence[float]]) -> int:
    """If each number that is given is its column's sum: the fewest that went into one. Else 0."""
    columns = [(number, [row[k] for row in rows]) for k, number in enumerate(numbers) if number]
    if not all(math.isclose(number, sum(column), rel_tol=1e-6) for number, column in columns):
        return 0
    return min((sum(map(bool, column)) for _, column in columns), default=0)
