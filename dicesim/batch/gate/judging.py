"""Judges a played experiment against its stored result and its targets."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dicesim.batch.experiments.experiment import Experiment
from dicesim.batch.experiments.tolerances import Tolerances
from dicesim.batch.gate.drift import Place, Twins, named, twins_of
from dicesim.errors import InputError
from dicesim.stats import verdicts
from dicesim.stats.intervals import Estimate
from dicesim.stats.verdicts import FAIL, PASS, UNDECIDED, Judged, Range
from dicesim.studies.figures.game_tables import fair_share, unmirrored
from dicesim.studies.figures.rows import Figure, Level, by_name
from dicesim.studies.results.answer import Answer
from dicesim.studies.results.notes import MANY_UNFINISHED
from dicesim.studies.results.targets import OF_WINS, Target, needs_finished_games, picks_nothing
from dicesim.studies.run.stages import Goals

DRIFT, CELLS = "drift", "cells"
# For counting the claims, before the level is known. Only strict rows have every figure.
_ANY_LEVEL = Level(0.95, strict=True)
_WHOLE_TABLE = Place("table", (), "")


class Ruling(NamedTuple):
    check: str  # DRIFT, CELLS or "target 2"
    place: Place
    judged: Judged  # of a drift, its estimate is the difference
    allowed: Range = (math.nan, math.nan)
    stored: float = math.nan
    now: float = math.nan
    is_same: bool = False
    fault: str = ""  # of a cell
    cells: tuple[tuple[int, int], ...] = ()  # that more games would have to go to
    is_rate: bool = True


def cell_fault(fault: str, place: Place = _WHOLE_TABLE) -> Ruling:
    return Ruling(CELLS, place, Judged(FAIL, Estimate(*[math.nan] * 3)), fault=fault)


@dataclass(frozen=True)
class Gate:
    now: Answer  # It is read again after more games are played.
    stored: Answer | None
    tolerances: Tolerances
    targets: Sequence[Target]

    def level(self, looks: int = 1) -> Level:
        claims = sum(ruling.check != CELLS for ruling in self._rulings(_ANY_LEVEL, None))
        return Level(verdicts.confidence_for(claims, looks), strict=True)

    def judge(self) -> tuple[list[Ruling], Level]:
        level = self.level()
        return list(self._rulings(level, None)), level

    def judge_until_sure(
        self, most_games: Callable[[int], int], play_to: Callable[[Goals], None]
    ) -> tuple[list[Ruling], Level]:
        """Double the games of undecided cells, up to `most_games` of a point's first count.

        A figure keeps its first verdict, and is only judged when all its cells are level.
        """
        firsts = [max(tally.games for tally in point.tallies) for point in self.now.points]
        doublings = max(math.ceil(math.log2(max(1, most_games(n) / (n or 1)))) for n in firsts)
        level = self.level(1 + doublings)
        rulings = {(f.check, f.place): f for f in self._rulings(level, None)}
        for look in range(1, 1 + doublings):
            undecided = {
                key: ruling
                for key, ruling in rulings.items()
                if ruling.judged.verdict == UNDECIDED and not ruling.judged.is_hopeless
            }
            goals = {
                (point, cell): min(firsts[point] << look, most_games(firsts[point]))
                for ruling in undecided.values()
                for point, cell in ruling.cells
            }
            play_to(goals)
            again = self._rulings(level, {point for point, _ in goals})
            rulings |= {(f.check, f.place): f for f in again if (f.check, f.place) in undecided}
        return list(rulings.values()), level

    def _rulings(self, level: Level, only: Collection[int] | None) -> Iterator[Ruling]:
        if self.stored:
            yield from map(_drift, twins_of(self.stored, self.now, self.tolerances, level, only))
            for key in self.now.view.asked:
                if self.stored.request.get(key) != self.now.request.get(key):
                    yield cell_fault(f"The study was stored with another {key}")
        for own in self.now.view.own_targets(self.now):
            place, value = Place("table", own.row, own.column), own.judged.estimate.value
            yield Ruling("target 1", place, own.judged, own.allowed, now=value, is_rate=own.is_rate)
        for number, target in enumerate(self.targets, start=1):
            yield from self._of_target(f"target {number}", target, level, only)

    def _of_target(
        self, check: str, target: Target, level: Level, only: Collection[int] | None
    ) -> Iterator[Ruling]:
        for number, point in enumerate(self.now.points):
            if not target.picks_from(point.keys) or (only is not None and number not in only):
                continue
            rows = by_name(self.now.rows(target.table, point, level, whole=True))
            start = fair_share(point.tallies, target.table) if target.from_fair else 0
            if not self.now.is_tallied and not any(map(target.binds, rows.values())):
                raise InputError(f"{check}: {picks_nothing(target, self.now, list(rows.values()))}")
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
    ) -> Iterator[Ruling]:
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
    ) -> Ruling:
        games = self.now.points[number].games_behind(figure)
        return Ruling(
            check,
            place,
            verdicts.judge_target(figure.estimate, games, allowed),
            allowed,
            now=figure.estimate.value,
            cells=tuple((number, cell) for cell, _ in figure.parts),
            is_rate=figure.unit.is_rate,
        )


def _drift(twins: Twins) -> Ruling:
    old, new = twins.old, twins.new
    if old is None or new is None:
        fault = "is new, and not stored" if new else "is stored, but missing"
        return cell_fault(fault, twins.place)
    judged = Judged(PASS, Estimate(0.0, 0.0, 0.0))
    if not twins.is_same:
        judged = verdicts.judge_drift(
            old.estimate, twins.games[0], new.estimate, twins.games[1], twins.tolerance, old.tail
        )
    return Ruling(
        DRIFT,
        twins.place,
        judged,
        (-twins.tolerance, twins.tolerance),
        old.estimate.value,
        new.estimate.value,
        twins.is_same,
        cells=tuple((twins.point or 0, cell) for cell, _ in new.parts),
        is_rate=new.unit.is_rate,
    )


def forewarnings(experiment: Experiment) -> list[str]:
    """What `check` will say of a result that has just been played."""
    found = experiment.question.answer
    try:
        rulings, level = Gate(found, found, experiment.tolerances, experiment.targets).judge()
    except InputError as error:
        raise InputError(f"{experiment.file}: {error}") from None
    failed = {f.check: f for f in reversed(rulings) if f.judged.verdict == FAIL}
    notes = [f"{c} is missed by {named(f.place)}, so check will fail." for c, f in failed.items()]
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
