"""Judges a played experiment against its stored result and its targets."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dicesim.batch.experiments.experiment import Experiment
from dicesim.batch.gate.drift import Place, Twins, named, twins_of
from dicesim.batch.gate.findings_gate import figures_under, reshaped, twins_between
from dicesim.batch.gate.tolerances import Tolerances
from dicesim.errors import InputError
from dicesim.stats import verdicts
from dicesim.stats.intervals import Estimate
from dicesim.stats.verdicts import FAIL, PASS, UNDECIDED, Judged, Range
from dicesim.studies.results.findings import Found
from dicesim.studies.results.game_tables import fair_share, unmirrored
from dicesim.studies.results.rows import Figure, Level, by_name
from dicesim.studies.results.tallied import MANY_UNFINISHED, Tallied
from dicesim.studies.results.targets import OF_WINS, Target, needs_finished_games
from dicesim.studies.tune import WORDS

DRIFT, CELLS = "drift", "cells"
# For counting the claims, before the level is known. Only strict rows have every figure.
_ANY_LEVEL = Level(0.95, strict=True)
_WHOLE_TABLE = Place("table", (), "")

Goals = dict[tuple[int, int], int]  # games, by the numbers of a point and a cell


class Finding(NamedTuple):
    check: str  # DRIFT, CELLS or "target 2"
    place: Place
    judged: Judged  # of a drift, its estimate is the difference
    allowed: Range = (math.nan, math.nan)
    stored: float = math.nan
    now: float = math.nan
    is_same: bool = False
    fault: str = ""  # of a cell
    cells: tuple[tuple[int, int], ...] = ()  # that more games would have to go to


def cell_fault(fault: str, place: Place = _WHOLE_TABLE) -> Finding:
    return Finding(CELLS, place, Judged(FAIL, Estimate(*[math.nan] * 3)), fault=fault)


@dataclass(frozen=True)
class Gate:
    now: Tallied  # It is read again after more games are played.
    stored: Tallied | None
    tolerances: Tolerances
    targets: Sequence[Target]

    def level(self, looks: int = 1) -> Level:
        claims = sum(finding.check != CELLS for finding in self._findings(_ANY_LEVEL, None))
        return Level(verdicts.confidence_for(claims, looks), strict=True)

    def judge(self) -> tuple[list[Finding], Level]:
        level = self.level()
        return list(self._findings(level, None)), level

    def judge_until_sure(
        self, most_games: Callable[[int], int], play_to: Callable[[Goals], None]
    ) -> tuple[list[Finding], Level]:
        """Double the games of undecided cells, up to `most_games` of a point's first count.

        A figure keeps its first verdict, and is only judged when all its cells are level.
        """
        firsts = [max(tally.games for tally in point.tallies) for point in self.now.points]
        doublings = max(math.ceil(math.log2(max(1, most_games(n) / (n or 1)))) for n in firsts)
        level = self.level(1 + doublings)
        findings = {(f.check, f.place): f for f in self._findings(level, None)}
        for look in range(1, 1 + doublings):
            undecided = {
                key: finding
                for key, finding in findings.items()
                if finding.judged.verdict == UNDECIDED and not finding.judged.is_hopeless
            }
            goals = {
                (point, cell): min(firsts[point] << look, most_games(firsts[point]))
                for finding in undecided.values()
                for point, cell in finding.cells
            }
            play_to(goals)
            again = self._findings(level, {point for point, _ in goals})
            findings |= {(f.check, f.place): f for f in again if (f.check, f.place) in undecided}
        return list(findings.values()), level

    def _findings(self, level: Level, only: Collection[int] | None) -> Iterator[Finding]:
        if self.stored:
            yield from map(_drift, twins_of(self.stored, self.now, self.tolerances, level, only))
        for number, target in enumerate(self.targets, start=1):
            yield from self._of_target(f"target {number}", target, level, only)

    def _of_target(
        self, check: str, target: Target, level: Level, only: Collection[int] | None
    ) -> Iterator[Finding]:
        for number, point in enumerate(self.now.points):
            if not target.picks_from(point.keys) or (only is not None and number not in only):
                continue
            rows = by_name(self.now.rows(target.table, point, level, whole=True))
            start = fair_share(point.tallies, target.table) if target.from_fair else 0
            of_wins: set[int] = set()  # the cells
            for name, row in rows.items():
                for column, (low, high) in target.ranges.items() if target.binds(row) else ():
                    if column not in row.figures or start == 1:
                        raise InputError(
                            f"{check} needs a fair share, but here all win or lose together. "
                            "Give win_rate a range of its own."
                        )
                    figure, allowed = row.figures[column], (start + low, start + high)
                    of_wins |= {cell for cell, _ in figure.parts if column in OF_WINS}
                    yield self._judged(
                        check, Place(target.table, name, column), number, figure, allowed
                    )
            if of_wins and needs_finished_games(self.targets):
                yield from self._of_unfinished(check, number, sorted(of_wins), level)

    def _of_unfinished(
        self, check: str, number: int, cells: Sequence[int], level: Level
    ) -> Iterator[Finding]:
        """Of the cells behind a target's win rates, if any of their games is unfinished."""
        point = self.now.points[number]
        pooled = [cell for cell in cells if cell in unmirrored(point.labels)] or cells
        games = sum(point.tallies[cell].games for cell in pooled)
        if unfinished := sum(point.tallies[cell].unfinished for cell in pooled):
            parts = tuple((cell, ("unfinished",)) for cell in pooled)
            figure = Figure(level.rate(unfinished / games, games), games, parts)
            place = Place("summary", tuple(point.keys.items()), "unfinished_rate")
            yield self._judged(check, place, number, figure, (0, MANY_UNFINISHED))

    def _judged(
        self, check: str, place: Place, number: int, figure: Figure, allowed: Range
    ) -> Finding:
        games = self.now.points[number].games_behind(figure)
        return Finding(
            check,
            place,
            verdicts.judge_target(figure.estimate, games, allowed),
            allowed,
            now=figure.estimate.value,
            cells=tuple((number, cell) for cell, _ in figure.parts),
        )


def judge_findings(
    now: Found, stored: Found | None, experiment: Experiment
) -> tuple[list[Finding], Level]:
    """The same for a study of balance: the main figure of each row."""
    drifts = len(list(twins_between(stored, now, 0, 0.5))) if stored else 0
    level = verdicts.confidence_for(drifts + len(now.tables["table"]) * len(experiment.targets))
    findings = list(
        map(_drift, twins_between(stored, now, experiment.drift, level) if stored else ())
    )
    asked = reshaped(stored, now) if stored else []
    findings += [cell_fault(f"The study was stored with another {key}") for key in asked]
    findings += _of_tuning(now) if now.study == "tune" else []
    for number, target in enumerate(experiment.targets, start=1):
        ((column, allowed),) = target.ranges.items()
        try:
            bound = figures_under(target, now, level)
        except InputError as error:
            raise InputError(f"{experiment.file}: [[expect]] {number}: {error}") from None
        for name, figure in bound.items():
            judged = verdicts.judge_target(figure.estimate, figure.games, allowed)
            place = Place("table", name, column)
            findings.append(
                Finding(f"target {number}", place, judged, allowed, now=figure.estimate.value)
            )
    return findings, Level(level)


def _of_tuning(found: Found) -> list[Finding]:
    """The figures of the best edit. It fails only if every edit that was tried has missed."""
    best, meanings = found.tables["table"][0], {word: verdict for verdict, word in WORDS.items()}
    finalists = {row["edit"] for row in found.tables["table"]}
    others = (row for row in found.tables["tried"] if row["edit"] not in finalists)
    is_open = any(meanings[row["verdict"]] != FAIL for row in others)
    findings = []
    for row in (row for row in found.tables["targets"] if row["edit"] == best["edit"]):
        low, least, high, most = (
            sign * math.inf if row[end] is None else row[end]
            for sign, ends in ((-1, ("low", "allowed_low")), (1, ("high", "allowed_high")))
            for end in ends
        )
        estimate = Estimate(row["value"], low, high)
        judged = verdicts.judge_target(estimate, found.request["games"] or 0, (least, most))
        if judged.verdict == FAIL and is_open:
            judged = Judged(UNDECIDED, estimate, 2 * found.request["games"])
        column, _, subject = row["figure"].partition(" of ")
        name = (("entrant", subject),) if subject else ()
        place = Place("table", (*name, ("edit", row["edit"])), column)
        findings.append(Finding("target 1", place, judged, (least, most), now=row["value"]))
    return findings


def _drift(twins: Twins) -> Finding:
    old, new = twins.old, twins.new
    if old is None or new is None:
        fault = "is new, and not stored" if new else "is stored, but missing"
        return cell_fault(fault, twins.place)
    judged = Judged(PASS, Estimate(0.0, 0.0, 0.0))
    if not twins.is_same:
        judged = verdicts.judge_drift(
            old.estimate, twins.games[0], new.estimate, twins.games[1], twins.tolerance, old.tail
        )
    return Finding(
        DRIFT,
        twins.place,
        judged,
        (-twins.tolerance, twins.tolerance),
        old.estimate.value,
        new.estimate.value,
        twins.is_same,
        cells=tuple((twins.point or 0, cell) for cell, _ in new.parts),
    )


def missed_targets(findings: Sequence[Finding]) -> list[str]:
    return [
        f"{finding.check} is missed by {named(finding.place)}, so check will fail."
        for finding in {f.check: f for f in reversed(findings) if f.judged.verdict == FAIL}.values()
    ]


def forewarnings(experiment: Experiment) -> list[str]:
    """What `check` will say of a result that has just been played."""
    found = experiment.study.tallied
    findings, level = Gate(found, found, experiment.tolerances, experiment.targets).judge()
    notes = missed_targets(findings)
    needs = {
        twins.place: verdicts.games_to_store(
            twins.old.estimate, twins.games[0], twins.tolerance, twins.old.tail
        )
        for twins in twins_of(found, found, experiment.tolerances, level)
        if twins.old and verdicts.is_too_small(twins.old.estimate, twins.tolerance)
    }
    if needs:
        place = max(needs, key=lambda place: needs[place] or math.inf)
        more = f"Store more games, about {needs[place]:,}, or widen" if needs[place] else "Widen"
        notes.append(
            f"too few games to pass check once any game changes: {named(place)} is not known to "
            f"within its tolerance. {more} the tolerance."
        )
    return notes
