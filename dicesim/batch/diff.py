"""What moved between two stored results, and what was changed?"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from dicesim.batch.experiments.tolerances import LENGTH_OVER_RATE, every_figure
from dicesim.batch.gate.check_report import MOST_ROWS
from dicesim.batch.gate.drift import Place, Twins, named, twins_of
from dicesim.batch.gate.request_changes import ONLY_THE_CODE, Change, changes_between
from dicesim.batch.store import stored
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.files.outputs import RUN_FILE
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures.rows import Level, described
from dicesim.studies.results.result import Tables
from dicesim.verbs.storing import DiffOptions
from dicesim.views.formats import export
from dicesim.views.formats.sections import Section, as_markdown, as_text
from dicesim.views.tables.blocks import Block
from dicesim.views.text.caption import caveat_on
from dicesim.views.text.number_format import figure, places_for, span

_CONFIDENCE = 0.95  # that all of a result's intervals hold
_MAIN = ("win_rate", "probability")  # never crowded out by other figures
_COLUMNS = ("experiment", "table", "row", "column", "old", "new", "difference", "low", "high")


class Compared(NamedTuple):
    name: str
    changes: Sequence[Change] = ()
    twins: Sequence[Twins] = ()
    only_in: str = ""
    caveat: str = ""
    sides: Sequence[stored.Stored] = ()  # before and after


class Diff(Tables):
    """The outcome of `diff`. `str` gives what the command prints.

    `table` has a row for each figure. `moved` is whether it moved by more than chance.
    """

    __module__ = "dicesim"

    def __init__(self, compared: Sequence[Compared]) -> None:
        super().__init__({}, {"table": self._frame})
        self._compared = compared

    @property
    def changes(self) -> pd.DataFrame:
        """Each rule, data file, bot or option that differs."""
        rows = [(each.name, *change) for each in self._compared for change in each.changes]
        return pd.DataFrame(rows, columns=["experiment", "what", "old", "new"])

    def _frame(self) -> pd.DataFrame:
        rows = [
            (
                *(each.name, twins.place.table, described(twins.place.row), twins.place.column),
                *(side.estimate.value if side else math.nan for side in (twins.old, twins.new)),
                *(*_gap(twins), has_moved(twins)),
            )
            for each in self._compared
            for twins in each.twins
        ]
        return pd.DataFrame(rows, columns=[*_COLUMNS, "moved"])

    def to_text(self, show: str = "table") -> str:
        """As the command prints it."""
        return as_text(map(section_of, self._compared))

    def to_markdown(self) -> str:
        """For a pull request."""
        return as_markdown("dicesim diff", map(section_of, self._compared))

    def _about(self) -> dict[str, Any]:
        return {"changes": export.rows_of(self.changes)}


def diff_of(options: DiffOptions) -> Diff:
    old, new, markdown = options.old, options.new, options.markdown
    if markdown is not None:
        guard.claim(markdown, outputs.MARKDOWN)
    outcome = Diff(compared_in(stored.folder_of(old), stored.folder_of(new)))
    if markdown is not None:
        guard.write(markdown, outputs.MARKDOWN, outcome.to_markdown())
    return outcome


def compared_in(first: Path, second: Path) -> list[Compared]:
    olds, news = stored.results_in(first), stored.results_in(second)
    if not olds and not news:
        raise InputError(f"neither {first} nor {second} holds a result: {RUN_FILE} is missing.")
    if (first, second) == (*olds.values(), *news.values()):  # two single results, however named
        olds = dict.fromkeys(news, first)
    return [
        _compare(name, olds[name], news[name])
        if name in olds and name in news
        else Compared(name, only_in=str(first if name in olds else second))
        for name in sorted(olds | news)
    ]


def _compare(name: str, first: Path, second: Path) -> Compared:
    old, new = stored.read_whole(first), stored.read_whole(second)

    def twins(confidence: float) -> list[Twins]:
        if old.answer.view is not new.answer.view:
            return []
        level = Level(confidence, strict=True)
        return list(twins_of(old.answer, new.answer, every_figure(new.answer), level))

    each = intervals.jointly(_CONFIDENCE, max(1, len(twins(_CONFIDENCE))))
    caveat = caveat_on(new.answer.about.placeholders or old.answer.about.placeholders)
    return Compared(name, changes_between(old, new), twins(each), caveat=caveat, sides=(old, new))


def _gap(twins: Twins) -> Estimate:
    if twins.old is None or twins.new is None:
        return Estimate(math.nan, math.nan, math.nan)
    if twins.is_same:
        return Estimate(0.0, 0.0, 0.0)
    return intervals.independent(twins.old.estimate, twins.new.estimate)


def has_moved(twins: Twins) -> bool:
    gap = _gap(twins)
    return not gap.low <= 0 <= gap.high


def section_of(compared: Compared) -> Section:
    section = _differences(compared)
    return replace(section, lines=[*section.lines, *filter(None, [compared.caveat])])


def _differences(compared: Compared) -> Section:
    if compared.only_in:
        return Section(compared.name, [f"Only in {compared.only_in}."])
    lines = [f"Changed: {change}" for change in compared.changes]
    both = [twins for twins in compared.twins if twins.old and twins.new]
    for word, rows in (
        ("Added", [t for t in compared.twins if not t.old]),
        ("Removed", [t for t in compared.twins if not t.new]),
    ):
        more = f"; and {len(rows) - MOST_ROWS:,} more" if len(rows) > MOST_ROWS else ""
        names = "; ".join(named(twins.place) for twins in rows[:MOST_ROWS])
        if rows:
            lines.append(f"{word}: {names}{more}")
    if all(twins.is_same for twins in both):
        return Section(compared.name, [*lines, "The same games."] if both else lines)
    if not lines:
        lines.append(ONLY_THE_CODE)
    moved = list(filter(has_moved, both))
    lines.append(f"{len(moved):,} of {len(both):,} figures moved by more than chance.")
    if not moved:
        return Section(compared.name, lines)
    return Section(compared.name, lines, figures_block(compared, MOST_ROWS))


def figures_block(compared: Compared, most: int, name: Callable[[Place], str] = named) -> Block:
    """Of the figures that moved by more than chance."""
    both = (twins for twins in compared.twins if twins.old and twins.new)
    moved = sorted(filter(has_moved, both), key=_weight, reverse=True)
    header = ["figure", "old", "new", "difference", "interval"]
    more = f"And {len(moved) - most:,} more. " if len(moved) > most else ""
    remark = f"{more}The intervals hold all at once, at {_CONFIDENCE:.0%}." if moved else "None."
    rates = [t for t in moved if t.place.table == "table" and t.place.column in _MAIN][: most // 2]
    shown = [*rates, *(twins for twins in moved if twins not in rates)][:most]
    return Block("", header, [_row(twins, name) for twins in shown], [True, *[False] * 4], remark)


def _weight(twins: Twins) -> float:
    """A mean's move counts in proportion, at the exchange rate of the gate's tolerances."""
    gap = abs(_gap(twins).value)
    if twins.old is None or twins.old.unit.is_rate:
        return gap
    return gap / (LENGTH_OVER_RATE * abs(twins.old.estimate.value) or 1)


def _row(twins: Twins, name: Callable[[Place], str]) -> list[str]:
    gap, percent = _gap(twins), bool(twins.new and twins.new.unit.is_rate)
    places = places_for([gap.high - gap.low], percent=percent)
    values = (side.estimate.value for side in (twins.old, twins.new) if side)
    return [
        name(twins.place),
        *(figure(value, places, percent=percent) for value in values),
        figure(gap.value, places, percent=percent, signed=True),
        span(gap.low, gap.high, places, percent=percent, signed=True),
    ]
