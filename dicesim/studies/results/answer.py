"""All that a question has found, as plain data: enough for its result, with no game at hand."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from dicesim.engine.fights.fight_loop import FightTally
from dicesim.engine.game.names import numbered
from dicesim.stats.intervals import Estimate, jointly, z_score
from dicesim.studies.figures.fight_tables import ExactOdds
from dicesim.studies.figures.game_tables import EMPTY
from dicesim.studies.figures.rows import Figure, Level, Row, table_from
from dicesim.studies.kinds import SIMULATE, Kind, kind_named
from dicesim.studies.kinds.combat import SIDES
from dicesim.studies.plan.cells import Labels
from dicesim.studies.results.findings import Finding, Rows, estimate_in
from dicesim.studies.results.view import CLAIMS, IS_RATE, OF_TALLIES, View
from dicesim.views.tables.table import Table
from dicesim.views.text.caption import Caption, caption_for
from dicesim.views.text.settings import as_typed


@dataclass
class Point:
    """One set of rules with its cells. A study without a grid has one point, with no values."""

    values: Mapping[str, Any] = field(default_factory=dict)  # of the varied keys
    labels: Sequence[Labels] = ()  # by cell
    tallies: list[Any] = field(default_factory=list)

    @property
    def keys(self) -> dict[str, Any]:
        """The values as a table's cells."""
        return {key: as_cell(value) for key, value in self.values.items()}

    def games_behind(self, figure: Figure) -> int:
        """For each of the cells that it pools."""
        return min((int(self.tallies[c].games) for c, _ in figure.parts), default=figure.games)


@dataclass(frozen=True)
class About:
    """What a caption needs to know of the game."""

    title: str
    length_unit: str
    changes: Sequence[str]  # the rules that differ from the defaults, as KEY=VALUE
    placeholders: Sequence[str] = ()  # the tables whose figures are made up


@dataclass
class Answer:
    """It has either the tallies from which its kind makes the tables, or tables of its own."""

    request: dict[str, Any]
    about: About
    notes: list[str] = field(default_factory=list)
    points: list[Point] = field(default_factory=lambda: [Point()])
    sketch: Any = None  # for the game's own plot
    view: View = OF_TALLIES
    tables: dict[str, Rows] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    own_digest: int = 0  # of the games behind its own tables

    @property
    def kind(self) -> Kind:
        return kind_named(self.request["kind"])

    @property
    def is_tallied(self) -> bool:
        return not self.tables

    @property
    def table_names(self) -> Sequence[str]:
        return list(self.tables) or self.kind.tables

    @property
    def varied(self) -> list[str]:
        return list(self.points[0].values)

    @property
    def tallies(self) -> list[Any]:
        return [tally for point in self.points for tally in point.tallies]

    @property
    def has_copies(self) -> bool:
        """Whether two rows of a table would have the same entrant."""
        tables = (each.entrants for point in self.points for each in point.labels)
        is_a_table = self.kind is SIMULATE and self.is_tallied
        return is_a_table and any(len(set(names)) < len(names) for names in tables)

    @property
    def is_about_seats(self) -> bool:
        """Whether copies take every seat in turn, so that their own win rates say nothing."""
        subjects = {self.kind.subjects(point.labels[0]) for point in self._contested}
        return subjects == {"seats"} and self.request["seating"] == "rotate"

    @property
    def _contested(self) -> list[Point]:
        return [point for point in self.points if point.labels and point.labels[0].entrants[1:]]

    def with_copies_numbered(self) -> "Answer":
        def told_apart(labels: Labels) -> Labels:
            names = numbered(labels.entrants)
            bots = names if list(labels.bots) == list(labels.entrants) else labels.bots
            return dataclasses.replace(labels, entrants=names, bots=bots)

        points = [Point(p.values, list(map(told_apart, p.labels)), p.tallies) for p in self.points]
        return dataclasses.replace(self, points=points)

    @property
    def digest(self) -> str | None:
        total = self.own_digest + sum(tally.digest for tally in self.tallies)
        is_void = self.request.get("exact") and not self.findings
        return None if is_void else f"{total % 2**64:016x}"

    @property
    def sentences(self) -> list[str]:
        return [finding.sentence(self.view.sentences) for finding in self.findings]

    @property
    def caption(self) -> Caption:
        request, labels = self.request, self.points[0].labels
        request = {key: value for key, value in request.items() if key != "vary" or self.varied}
        sides = labels[0].entrants if labels else [request.get(side, "") for side in SIDES]
        words = (SIMULATE if self.view.pools_pairs else self.kind).words
        caption = caption_for(request, words, **vars(self.about), sides=sides, each=self.view.each)
        return dataclasses.replace(caption, question=self.view.question or caption.question)

    def table(self, name: str) -> Table:
        if not self.is_tallied:
            return self.view.tables[name].table(name, self.tables[name])
        level = Level(self.request["confidence"])
        rows = [row for point in self.points for row in self.rows(name, point, level)]
        if not rows:
            return Table(name, pd.DataFrame(columns=[*self.varied, *EMPTY[name]]))
        return table_from(name, rows, every_interval=name == "summary")

    def rows(self, name: str, point: Point, level: Level, *, whole: bool = False) -> list[Row]:
        if not self.is_tallied:
            return [self._own_row(name, cells, level) for cells in self.tables[name]]
        rows = self.kind.rows(name, point.labels, point.tallies, level, whole=whole)
        keys = point.keys
        return [Row(keys | row.keys, row.values, row.unlisted) for row in rows] if keys else rows

    def outline(self, name: str, point: Point) -> list[Row]:
        """Every row that a table could have, before a game is played. Its figures mean nothing.

        Of a table of its own, one row stands for all.
        """
        if not self.is_tallied:
            shape = self.view.tables[name]
            cells = dict.fromkeys((*shape.keys, shape.main))
            return [self._own_row(name, cells, Level(0.5))] if shape.main else []
        stand_in = Point(point.values, point.labels, list(map(_of_one_game, point.tallies)))
        return self.rows(name, stand_in, Level(0.5), whole=True)

    def _own_row(self, name: str, cells: Mapping[str, Any], level: Level) -> Row:
        """Its interval is stretched to the level. A figure that is missing is not listed."""
        shape, games = self.view.tables[name], self.request["games"] or 0
        keys = {key: cells[key] for key in shape.keys if cells.get(key, "") != ""}
        values = {key: value for key, value in cells.items() if key not in keys}
        measure = shape.measures[shape.main]
        unit = measure.unit._replace(is_rate=cells.get(IS_RATE, measure.unit.is_rate))
        if cells.get(shape.main) is None:
            return Row(keys, values, {shape.main: Figure(Estimate(0, 0, 0), games, (), unit=unit)})
        claims = cells.get(CLAIMS) or len(self.tables.get(self.view.holds_at_once, [0]))
        stretch = z_score(level.confidence) / z_score(jointly(self.request["confidence"], claims))
        value, low, high = estimate_in(cells, shape.main)
        estimate = Estimate(
            value, value - stretch * abs(value - low), value + stretch * abs(high - value)
        )
        figure = Figure(estimate, games, (), unit=unit, before=cells.get("before"))
        return Row(keys, values | {shape.main: figure})


def _of_one_game(tally: Any) -> Any:
    if isinstance(tally, ExactOdds):
        return tally
    if isinstance(tally, FightTally):
        return FightTally(np.eye(1, len(tally.counts), dtype=int)[0], np.array([0, 1]), Counter())
    blank = type(tally)._make(np.zeros_like(part) for part in tally)
    blank.totals[0] = blank.sides[-1] = 1
    return blank


def as_cell(value: Any) -> Any:
    return as_typed(value) if value is None or isinstance(value, list | dict) else value
