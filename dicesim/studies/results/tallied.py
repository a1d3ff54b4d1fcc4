"""All that a study has found, as plain data: enough for its tables, with no game at hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from dicesim.engine.play.tally import Tally
from dicesim.studies.plan.cells import Labels
from dicesim.studies.results import game_tables
from dicesim.studies.results.fight_tables import ExactOdds
from dicesim.studies.results.rows import Figure, Level, Row, frame_of
from dicesim.views.text.caption import Caption, caption_for
from dicesim.views.text.settings import as_typed

MANY_UNFINISHED = 0.05


@dataclass
class Point:
    """One set of rules with its cells. A study without a grid has one point, with no values."""

    values: Mapping[str, Any]  # of the varied keys
    labels: Sequence[Labels]  # by cell
    tallies: list[Any]

    @property
    def keys(self) -> dict[str, Any]:
        """The values as a table's cells."""
        return {key: as_cell(value) for key, value in self.values.items()}

    def games_behind(self, figure: Figure) -> int:
        """For each of the cells that it pools."""
        return min(int(self.tallies[cell].games) for cell, _ in figure.parts)


@dataclass(frozen=True)
class About:
    """What a caption needs to know of the game."""

    title: str
    length_unit: str
    changes: Sequence[str]  # the rules that differ from the defaults, as KEY=VALUE
    placeholders: Sequence[str] = ()  # the tables whose figures are made up

    def caption(self, request: Mapping[str, Any], sides: Sequence[str], each: str = "") -> Caption:
        return caption_for(request, **vars(self), sides=sides, each=each)


@dataclass
class Tallied:
    request: dict[str, Any]
    about: About
    points: list[Point]
    notes: list[str] = field(default_factory=list)
    sketch: Any = None  # for the game's own plot

    @property
    def kind(self) -> str:
        return str(self.request["kind"])

    @property
    def tallies(self) -> list[Any]:
        return [tally for point in self.points for tally in point.tallies]

    @property
    def digest(self) -> str | None:
        total = sum(tally.digest for tally in self.tallies) % 2**64
        return None if self.request.get("exact") else f"{total:016x}"

    def rows(self, name: str, point: Point, level: Level, *, whole: bool = False) -> list[Row]:
        rows = game_tables.rows_of(name, self.kind, point.labels, point.tallies, level, whole=whole)
        keys = point.keys
        return [Row(keys | row.keys, row.values, row.unlisted) for row in rows] if keys else rows

    def outline(self, name: str, point: Point) -> list[Row]:
        """Every row that a table could have, before a game is played. Its figures mean nothing."""
        stand_in = Point(point.values, point.labels, list(map(_of_one_game, point.tallies)))
        return self.rows(name, stand_in, Level(0.5), whole=True)

    def frame(self, name: str) -> pd.DataFrame:
        level = Level(self.request["confidence"])
        rows = (row for point in self.points for row in self.rows(name, point, level))
        frame = frame_of(rows, every_interval=name == "summary")
        if frame.empty:
            return pd.DataFrame(columns=[*self.points[0].values, *game_tables.EMPTY[name]])
        return frame


def _of_one_game(tally: Any) -> Any:
    if isinstance(tally, ExactOdds):
        return tally
    blank = type(tally)._make(np.zeros_like(part) for part in tally)
    if isinstance(blank, Tally):
        blank.totals[0] = blank.sides[-1] = 1
    else:
        blank.counts[0] = blank.totals[1] = 1
    return blank


def as_cell(value: Any) -> Any:
    return as_typed(value) if value is None or isinstance(value, list | dict) else value


def are_alike(first: Sequence[Any], second: Sequence[Any]) -> bool:
    """Whether two lists of tallies come from the same games, ending in the same ways."""

    def marks(tallies: Sequence[Any]) -> list[Any]:
        return [
            (t.games, t.digest, t.counter_sums.tolist() if isinstance(t, Tally) else list(t[0]))
            for t in tallies
        ]

    return marks(first) == marks(second)


def unfinished_notes(tallies: Sequence[Any]) -> list[str]:
    worst = max((t.unfinished / t.games for t in tallies if isinstance(t, Tally)), default=0)
    if worst <= MANY_UNFINISHED:
        return []
    share = f"{'up to ' * (len(tallies) > 1)}{worst:.0%}"
    if all(t.sides[1] == t.games for t in tallies if isinstance(t, Tally)):
        return [f"{share} of the games are unfinished, and count as lost."]
    return [f"{share} of the games are unfinished. Splitting their wins evens out the rates."]


def idle_note(key: str, notes: Sequence[str]) -> list[str]:
    """The warning for a changed key that altered no game, unless the game has given the reason."""
    return [] if any(n.startswith(f"{key} ") for n in notes) else [f"{key} altered no game."]
