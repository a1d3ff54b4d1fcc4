"""How a question's answer is read: its tables, sentences and plot, and what the gate guards."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from dicesim.stats.verdicts import Judged, Range
from dicesim.studies.figures.rows import RowName
from dicesim.studies.results.findings import Rows
from dicesim.views.tables import study_blocks
from dicesim.views.tables.blocks import Block
from dicesim.views.tables.table import Measure, Table

IS_RATE = "is_rate"  # the cell by which a row tells its unit, for a measure that goes by row
CLAIMS = "claims"  # and by which it tells among how many intervals its own holds at once


@dataclass(frozen=True)
class Shape:
    """Of a table that a study makes itself."""

    keys: Sequence[str] = ()
    measures: Mapping[str, Measure] = field(default_factory=dict)
    internal: Sequence[str] = ()  # cells that are stored for other code, and are no columns
    hidden: Sequence[str] = ()  # columns that a screen leaves out
    is_paired: bool = False
    title: str = ""  # Default: its name.

    @property
    def main(self) -> str:
        return next((name for name, each in self.measures.items() if each.bounds == ""), "")

    def table(self, name: str, rows: Rows) -> Table:
        header = [*self.keys, *((*self.measures, "low", "high") if self.main else self.measures)]
        frame = pd.DataFrame(rows or {column: [] for column in header})
        frame = frame.drop(columns=[*self.internal, IS_RATE, CLAIMS], errors="ignore")
        usually = bool(self.main) and self.measures[self.main].unit.is_rate
        keys, rates = (
            [k for k in self.keys if k in frame],
            [bool(r.get(IS_RATE, usually)) for r in rows],
        )
        measures = {column: each for column, each in self.measures.items() if column in frame}
        return Table(name, frame, keys, measures, rates, self.is_paired)


class OwnTarget(NamedTuple):
    """A figure that a study holds to a range of its own accord."""

    row: RowName
    column: str
    is_rate: bool
    judged: Judged
    allowed: Range


@dataclass(frozen=True, eq=False)
class View:
    question: str = ""  # Default: that of its kind.
    tables: Mapping[str, Shape] = field(default_factory=dict)  # Default: those of its kind.
    sentences: Mapping[str, str] = field(default_factory=dict)  # the templates of its findings
    plot: str = "study_plots:main_figures"  # a function in `views.plots`
    each: str = ""  # what the games are played for each of
    remark: str = ""  # below the main table
    followers: Sequence[str] = ()  # the tables that a screen shows after that
    main_blocks: Callable[..., list[Block]] = study_blocks.of
    pools_pairs: bool = False  # whether its games are counted over all pairs

    # For the gate:
    guarded: Sequence[str] = ("table",)  # the tables whose main figures must not drift
    # Where the dice choose the rows: the parts of the request that say what was asked instead.
    asked: Sequence[str] = ()
    holds_at_once: str = ""  # the table whose intervals hold all at once, and so all the others
    own_targets: Callable[[Any], list[OwnTarget]] = lambda answer: []


OF_TALLIES = View(followers=("overall", "summary", "distribution"))
