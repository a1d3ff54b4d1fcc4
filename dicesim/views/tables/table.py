"""A DataFrame that knows which columns name its rows, and what each of its figures is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd


class Unit(NamedTuple):
    is_rate: bool  # a fraction, which is shown as a percentage
    is_signed: bool = False  # shown with its plus sign

    @property
    def style(self) -> dict[str, bool]:
        return {"percent": self.is_rate, "signed": self.is_signed}


RATE, EDGE = Unit(True), Unit(True, is_signed=True)
AMOUNT, CHANGE = Unit(False), Unit(False, is_signed=True)


@dataclass(frozen=True)
class Measure:
    """A column of figures."""

    unit: Unit
    bounds: str | None = None  # begins the names of its interval's columns; "" for the main figure
    is_by_row: bool = False  # whether each row says for itself if it is a rate
    fair: str = ""  # the column of the value that would be fair

    @property
    def low(self) -> str:
        return f"{self.bounds}low"

    @property
    def high(self) -> str:
        return f"{self.bounds}high"


@dataclass(frozen=True)
class Table:
    name: str
    frame: pd.DataFrame
    keys: Sequence[str] = ()
    measures: Mapping[str, Measure] = field(default_factory=dict)
    rates: Sequence[bool] = ()  # by the frame's index, for the measures that go by row
    is_paired: bool = False  # whether it sets before against after

    @property
    def estimated(self) -> dict[str, Measure]:
        """The measures that have an interval."""
        return {name: each for name, each in self.measures.items() if each.bounds is not None}

    @property
    def main(self) -> str:
        """The column whose interval is in `low` and `high`."""
        return next((name for name, each in self.measures.items() if each.bounds == ""), "")

    @property
    def ends(self) -> set[str]:
        """The columns that hold the ends of intervals."""
        return {end for each in self.estimated.values() for end in (each.low, each.high)}

    def unit_of(self, column: str, row: Any = 0) -> Unit:
        measure = self.measures.get(column, Measure(AMOUNT))
        return measure.unit._replace(is_rate=self.rates[row]) if measure.is_by_row else measure.unit

    def cut_to(self, frame: pd.DataFrame) -> "Table":
        """With some of its rows or columns."""
        return replace(self, frame=frame)


TableNamed = Callable[[str], Table]


def label_of(column: str) -> str:
    return column.replace("_", " ")
