"""What `check` found, as a table, as text, as Markdown and as JUnit XML."""

import math
import xml.etree.ElementTree as ET
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dicesim.batch.gate.drift import named
from dicesim.batch.gate.judging import CELLS, DRIFT, Ruling
from dicesim.batch.gate.request_changes import ONLY_THE_CODE, Change
from dicesim.stats.verdicts import FAIL, PASS, UNDECIDED
from dicesim.studies.figures.rows import described
from dicesim.studies.results.result import Tables
from dicesim.views.formats import screen
from dicesim.views.formats.sections import Section, as_markdown, as_text
from dicesim.views.tables.blocks import Block
from dicesim.views.text.number_format import figure, places_for, span
from dicesim.views.text.words import counted

MOST_ROWS = 12
_SEVERITY = (PASS, UNDECIDED, FAIL)
_COLUMNS = (
    *("experiment", "check", "table", "row", "column", "verdict", "stored", "now"),
    *("low", "high", "allowed_low", "allowed_high", "games_to_decide", "remark"),
)


def _worst(rulings: Iterable[Ruling]) -> str:
    return max((ruling.judged.verdict for ruling in rulings), key=_SEVERITY.index, default=PASS)


@dataclass(frozen=True)
class Checked:
    """One experiment's rulings."""

    name: str
    title: str
    rulings: Sequence[Ruling]
    confidence: float
    changes: Sequence[Change] = ()
    notes: Sequence[str] = ()
    command: str = ""  # that stores it anew
    is_a_trial: bool = False
    was_until_sure: bool = False
    can_add_games: bool = True  # by --until-sure


class Report(Tables):
    """The outcome of `check`. It is true if all passed, and `str` gives what the command prints.

    `table` has a row for each figure judged. `low` and `high` bound a drift, or a target's figure.
    """

    __module__ = "dicesim"

    def __init__(self, checked: Sequence[Checked]) -> None:
        super().__init__({}, {"table": self._frame})
        self._checked = checked

    @property
    def status(self) -> str:
        """`"fail"` if anything failed, else `"undecided"` if anything is, else `"pass"`."""
        return _worst(ruling for checked in self._checked for ruling in checked.rulings)

    @property
    def passed(self) -> bool:
        return self.status == PASS

    def __bool__(self) -> bool:
        return self.passed

    def _frame(self) -> pd.DataFrame:
        rows = [
            (
                *(checked.name, f.check, f.place.table, described(f.place.row), f.place.column),
                *(f.judged.verdict, f.stored, f.now, *f.judged.estimate[1:], *f.allowed),
                *(f.judged.games, "store more games" if f.judged.store_more else f.fault),
            )
            for checked in self._checked
            for f in checked.rulings
        ]
        return pd.DataFrame(rows, columns=_COLUMNS).astype({"games_to_decide": "Float64"})

    def to_text(self, show: str = "table") -> str:
        """As the command prints it."""
        return as_text([*map(_section, self._checked), Section(self._totals())])

    def to_markdown(self) -> str:
        """For a pull request."""
        return as_markdown(f"dicesim check: {self._totals()}", map(_section, self._checked))

    def _about(self) -> dict[str, Any]:
        return {"status": self.status}

    def to_junit(self) -> str:
        """A suite for each experiment, with a case for its drift and one for each target.

        A case that is undecided is a failure of the type `undecided`.
        """
        suites = ET.Element("testsuites", name="dicesim check")
        suites.extend([_suite(checked) for checked in self._checked])
        for count in ("tests", "failures"):
            suites.set(count, str(sum(int(suite.attrib[count]) for suite in suites)))
        ET.indent(suites)
        return ET.tostring(suites, "unicode", xml_declaration=False) + "\n"

    def _totals(self) -> str:
        counts = Counter(_worst(checked.rulings) for checked in self._checked)
        words = {PASS: "passed", FAIL: "failed", UNDECIDED: "undecided"}
        totals = ", ".join(f"{counts[verdict]} {word}" for verdict, word in words.items())
        return f"{counted(len(self._checked), 'experiment')}: {totals}"


def _suite(checked: Checked) -> ET.Element:
    name = screen.printable(checked.name)
    cases: dict[str, list[Ruling]] = {}
    for ruling in checked.rulings:
        cases.setdefault(DRIFT if ruling.check == CELLS else ruling.check, []).append(ruling)
    verdicts = {case: _worst(rulings) for case, rulings in cases.items()}
    failures = sum(verdict != PASS for verdict in verdicts.values())
    suite = ET.Element("testsuite", name=name, tests=str(len(cases)), failures=str(failures))
    for case, rulings in cases.items():
        element = ET.SubElement(suite, "testcase", classname=name, name=case)
        if verdicts[case] != PASS:
            section = _section(checked, rulings)
            message = screen.printable(section.lines[0])
            failure = ET.SubElement(element, "failure", type=verdicts[case], message=message)
            failure.text = as_text([section])
    return suite


def _section(checked: Checked, only: Sequence[Ruling] | None = None) -> Section:
    rulings = checked.rulings if only is None else only
    verdict = _worst(rulings)
    faults = [f"{named(f.place)} {f.fault}.".strip() for f in rulings if f.check == CELLS]
    if len(faults) > MOST_ROWS:
        faults[MOST_ROWS:] = [f"And {len(faults) - MOST_ROWS:,} more cells."]
    lines = [_overview(rulings), *faults, *(f"Changed: {change}" for change in checked.changes)]
    if not checked.changes and any(f.check == DRIFT and not f.is_same for f in checked.rulings):
        lines.append(ONLY_THE_CODE)
    lines += [f"Note: {note}" for note in checked.notes]
    heading = f"{verdict.upper()} {checked.name}" + (f": {checked.title}" if checked.title else "")
    if verdict == PASS:
        return Section(heading, lines)
    advice, command = _advice(checked, rulings)
    return Section(heading, lines, _block(rulings, checked.confidence), advice, command)


def _overview(rulings: Sequence[Ruling]) -> str:
    parts = []
    drifts = [ruling for ruling in rulings if ruling.check == DRIFT]
    targets = [ruling for ruling in rulings if ruling.check not in (DRIFT, CELLS)]
    if any(ruling.check == CELLS for ruling in rulings):
        parts.append("The stored cells do not match.")
    if drifts and all(ruling.is_same for ruling in drifts):
        parts.append("The same games as stored.")
        drifts = []
    for noun, group in (("Drift", drifts), ("Targets", targets)):
        counts = Counter(ruling.judged.verdict for ruling in group)
        told = [f"{counts[v]:,} {v}" for v in reversed(_SEVERITY) if counts[v]]
        if group:
            parts.append(f"{noun}: {', '.join(told)}.")
    return " ".join(parts) or "Nothing is guarded."


def _excess(ruling: Ruling) -> float:
    """How far the value is outside its range, in widths of its interval."""
    value, low, high = ruling.judged.estimate
    beyond = max(ruling.allowed[0] - value, value - ruling.allowed[1])
    return beyond / (high - low) if high > low else math.inf


def _block(rulings: Sequence[Ruling], confidence: float) -> Block | None:
    moved = [f for f in rulings if f.check != CELLS and f.judged.verdict != PASS]
    if not moved:
        return None
    moved.sort(key=lambda f: (f.judged.verdict != FAIL, -_excess(f)))
    # A missed target is never crowded out by drifts.
    targets = [f for f in moved if f.check != DRIFT][: MOST_ROWS // 2]
    shown = [*targets, *(f for f in moved if f not in targets)][:MOST_ROWS]
    header = ["verdict", "figure", "stored", "now", "interval", "allowed", "games to decide"]
    rows = [_row(ruling) for ruling in shown]
    columns = len(header) if any(row[-1] for row in rows) else len(header) - 1
    more = f"And {len(moved) - len(shown):,} more. " if len(moved) > len(shown) else ""
    remark = f"{more}Intervals are at {100 * confidence:.6g}%, so that they all hold at once."
    is_text = [True, True, *[False] * (columns - 2)]
    return Block("", header[:columns], [row[:columns] for row in rows], is_text, remark)


def _row(ruling: Ruling) -> list[str]:
    judged, is_drift = ruling.judged, ruling.check == DRIFT
    percent = ruling.is_rate
    _, low, high = judged.estimate
    places = places_for([min(high - low, ruling.allowed[1] - ruling.allowed[0])], percent=percent)
    games = (
        "" if judged.verdict != UNDECIDED else f"{judged.games:,}" if judged.games else "no number"
    )
    return [
        judged.verdict,
        named(ruling.place) + ("" if is_drift else f" ({ruling.check})"),
        figure(ruling.stored, places, percent=percent) if is_drift else "",
        figure(ruling.now, places, percent=percent),
        span(low, high, places, percent=percent, signed=is_drift),
        f"±{figure(ruling.allowed[1], places, percent=percent)}"
        if is_drift
        else span(*ruling.allowed, places, percent=percent),
        f"{games}, stored too" if judged.store_more and judged.games else games,
    ]


def _advice(checked: Checked, rulings: Sequence[Ruling]) -> tuple[list[str], str]:
    """What to do next, and the command that the last sentence leads to."""
    failed = {f.check for f in rulings if f.judged.verdict == FAIL}
    undecided = [f.judged for f in rulings if f.judged.verdict == UNDECIDED]
    advice = []
    if failed - {DRIFT, CELLS}:
        advice.append(
            "Storing a new result does not relax a target. Change the game or [[expect]]."
        )
    if failed & {DRIFT, CELLS} and checked.command:
        first = "write it into the experiment and " if checked.is_a_trial else ""
        return [*advice, f"If the change is meant, {first}accept it with:"], checked.command
    if not failed and any(judged.games is None for judged in undecided):
        advice.append("No number of games decides a figure that is on its limit. Leave it room.")
    undecided = [judged for judged in undecided if judged.games]
    if not failed and any(not judged.store_more for judged in undecided):
        option = "Raise --max-games" if checked.was_until_sure else "Add --until-sure"
        step = f"{option}, or raise" if checked.can_add_games else "Raise"
        advice.append(f"More games can decide it. {step} games in the experiment.")
    if not failed and any(judged.store_more for judged in undecided):
        most = max(judged.games or 0 for judged in undecided if judged.store_more)
        advice += [
            "The stored result is too small to decide it. Widen the tolerance, or store more games"
            + (f" (about {most:,}) of the game as it was." if most else "."),
            "Or accept the game as it is now with:",
        ]
        return advice, checked.command
    return advice, ""
