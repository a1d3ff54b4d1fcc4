"""A study: a request, or a grid of them, checked from end to end and ready to play."""

import dataclasses
import functools
import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from dicesim.engine.fights.exact_odds import exact_odds
from dicesim.engine.fights.fight_loop import FightCell
from dicesim.engine.game.contract import Machine
from dicesim.engine.game.names import is_file
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.runner import Crew
from dicesim.engine.rules.resolve import Changes
from dicesim.errors import InputError, quoted
from dicesim.files.text import Snapshot
from dicesim.games import GameOption, find_game
from dicesim.studies.plan import options
from dicesim.studies.plan.cells import AnyCell, Labels, cells_of, labels_of, notes_on, table_of
from dicesim.studies.plan.grid import Grid, points_of
from dicesim.studies.plan.request import Request, can_pair, make_request, rules_of
from dicesim.studies.results.fight_tables import ExactOdds
from dicesim.studies.results.rows import Level
from dicesim.studies.results.tallied import (
    About,
    Point,
    Tallied,
    are_alike,
    idle_note,
    unfinished_notes,
)
from dicesim.studies.run.playing import Listener, Playing

KINDS = ("simulate", "matchups", "combat")
# Beside the rules, these options can be varied. A rule of the same name comes first.
VARIED_OPTIONS = ("players", "bots", "entrants", "attacker", "defender", "repeat")
_SIDES = ("attacker", "defender")
MAX_CELLS = 25_000
MAX_ROWS = 250_000
_LARGEST_KEPT_RULES = 100_000  # bytes; cells with more are made again when they are played


class Study:
    """`given` has the options of `make_request`. Without a `kind`, the entrants settle it."""

    def __init__(
        self,
        kind: str | None,
        game: GameOption | Machine,
        given: Mapping[str, Any],
        grid: Grid | None = None,
        grid_file: str | None = None,
        files: Snapshot | None = None,  # to see them as another study did
    ) -> None:
        self.game, self.files = find_game(game), files or Snapshot()
        self._given = dict(given)
        changes = options.changes_from(self._given.pop("rules", None), self._given.pop("set", None))
        self._layers = [*self._given.pop("layers", ()), *changes]
        self._grid, self._grid_file = grid or {}, grid_file
        self._kept: dict[int, list[AnyCell]] = {}
        self.requests: list[Request] = []
        with self.files.in_use():
            self.kind = self._usual_kind() if kind is None else kind_named(kind)
            self._grid = self._every_side() | self._grid
            self.tallied = self._lay_out()

    def cells(self, point: int) -> list[AnyCell]:
        if point not in self._kept:
            with self.files.in_use():
                return cells_of(self.requests[point])
        return self._kept[point]

    def top_up(self, games: int, crew: Crew, listener: Listener | None = None) -> None:
        """Bring each cell of the first point up to so many games, with no progress bar."""
        tallies = self.tallied.points[0].tallies
        playing = Playing(self.cells, [tallies], crew, progress=False, listener=listener)
        playing.play_to({(0, cell): games for cell in range(len(tallies))})

    def refuse_many_fights(self, what: str) -> None:
        """For a study without a grid, which a side given as "all" would make one."""
        if len(self.requests) > 1:
            raise InputError(f'{what} is of one fight: name a side in place of "all".')

    def widest_margin(self, point: int) -> float:
        """Of the main table."""
        level = Level(self.requests[point].confidence)
        rows = self.tallied.rows("table", self.tallied.points[point], level)
        return max(row.main[1].estimate.margin for row in rows)

    def finished(self) -> Tallied:
        """The tallies once they are played, with what they give cause to warn of."""
        found = self.tallied
        if found.request["precision"] is not None:
            found.request["games"] = max(tally.games for tally in found.tallies)
        found.notes += unfinished_notes(found.tallies)
        for key in self._grid:
            found.notes += idle_note(key, found.notes) if _is_idle(key, found.points) else []
        return found

    def _request(self, kind: str, values: Mapping[str, Any]) -> Request:
        rules = {key: value for key, value in values.items() if not self._is_option(key)}
        given = self._given | {key: values[key] for key in values if key not in rules}
        if given.keys() & _SIDES:
            given["entrants"] = _sides(kind, given)
        layers = [*self._layers, Changes(rules, self._grid_file)]
        return make_request(kind, self.game, layers=layers, **given)

    def _every_side(self) -> Grid:
        """A side of a fight that is given as "all" is varied over all that the game has."""
        combat = self.game.combat
        if self.kind != "combat" or combat is None or combat.sides is None:
            return {}
        names = options.names_from(self._given.get("entrants"), "entrants") or []
        fixed = [side for side in _SIDES if side not in self._grid or len(names) == 2]
        everyone = list(combat.sides(rules_of(self.game, None, None, self._layers)))
        listed = zip(fixed, names, strict=False)
        return {side: everyone for side, name in listed if name.casefold() == "all"}

    def _is_option(self, key: str) -> bool:
        return key in VARIED_OPTIONS and key not in self.game.rules.model_fields

    def _usual_kind(self) -> str:
        """`matchups` where the entrants differ and can be paired."""
        of_a_fight = {*_SIDES, "repeat"} - self.game.rules.model_fields.keys()
        if self._given.get("exact") or self._given.get("repeat") is not None:
            return "combat"
        if self.game.play is None or self._grid.keys() & of_a_fight:
            return "combat"
        has_players = self._given.get("players") is not None or "players" in self._grid
        if has_players or self.game.all_alike or not can_pair(self.game):
            return "simulate"
        for values in points_of(self._grid):
            request = self._request("matchups", values)
            if len(request.entrants) in self.game.seats:
                lineup = table_of(request, range(len(request.entrants))).lineup
                if lineup.teams or len(set(lineup.entrants)) < len(lineup.entrants):
                    return "simulate"
        return "matchups"

    def _lay_out(self) -> Tallied:
        points: list[Point] = []
        notes: list[str] = []
        sketch = None
        for number, values in enumerate(points_of(self._grid)):
            request = self._request(self.kind, values)
            _check_size(request, self._grid)
            cells = cells_of(request)
            self.requests.append(request)
            if cells[0].packed.itemsize <= _LARGEST_KEPT_RULES or not self._grid:
                self._kept[number] = cells
            labels = [labels_of(cell, self.game) for cell in cells]
            tallies = [
                exact_tally(cell, self.game) if request.exact else cell.empty_tally()
                for cell in cells
            ]
            points.append(Point(self._resolved(values, request), labels, tallies))
            notes += notes_on(request, cells)
            if isinstance(cells[0], Cell) and not self._grid:
                sketch = cells[0].lineup.sketch
        if len({request.games for request in self.requests}) > 1:  # by default, with their bots
            fewest = min(request.games or 0 for request in self.requests)
            self.requests = [dataclasses.replace(r, games=fewest) for r in self.requests]
        described = self._described(points)
        changes = self.requests[0].changed_rules()
        varied = {key.casefold() for key in self._grid}
        unvaried = [c for c in changes if c.partition("=")[0].casefold() not in varied]
        placeholders = list(dict.fromkeys(n for r in self.requests for n in r.placeholders))
        about = About(self.game.title, self.game.length_unit[1], unvaried, placeholders)
        return Tallied(described, about, points, list(dict.fromkeys(notes)), sketch)

    def _resolved(self, values: Mapping[str, Any], request: Request) -> dict[str, Any]:
        """The values as the game took them: "Classic" is "classic"."""
        taken = {
            "players": len(request.entrants),
            "bots": request.bots_as_typed,
            "repeat": request.repeat,
            "entrants": ",".join(request.entrants),
            **{side: values.get(side) for side in _SIDES},
            **request.rules.model_dump(mode="json"),
        }
        try:
            return {k: functools.reduce(_entry, k.split("."), taken) for k in values}
        except (AttributeError, InputError):
            raise InputError(
                f"vary: write each key as in: dicesim rules {self.game.name}"
            ) from None

    def _described(self, points: Sequence[Point]) -> dict[str, Any]:
        """The request. A varied key stands at its first value, and in `vary` with them all."""
        described = self.requests[0].described()
        if self.kind != "combat":
            described["entrants"] = _spelled(self.requests[0].entrants, points[0].labels)
        vary = {}
        for key, given in self._grid.items():
            texts = dict.fromkeys(json.dumps(point.values[key]) for point in points)
            if len(texts) < len(given):
                raise InputError(f"vary: {key} has the same value twice in {quoted(given)}.")
            vary[key] = list(map(json.loads, texts))
        return described | ({"vary": vary} if vary else {})


def _sides(kind: str, given: dict[str, Any]) -> list[str]:
    """The attacker and the defender, where a sweep varies one or both."""
    if kind != "combat":
        raise InputError("attacker and defender can be varied only with --kind combat.")
    varied = {side: str(given.pop(side)) for side in _SIDES if side in given}
    listed = options.names_from(given.get("entrants"), "entrants") or []
    fixed = [side for side in _SIDES if side not in varied]
    if len(listed) not in (2, len(fixed)):
        raise InputError("name the side that is not varied in --entrants.")
    sides = dict(zip(_SIDES if len(listed) == 2 else fixed, listed, strict=True)) | varied
    return [sides[side] for side in _SIDES]


def kind_named(kind: str) -> str:
    return options.one_of("kind", kind, KINDS)


def _check_size(request: Request, grid: Grid) -> None:
    points, entrants = math.prod(map(len, grid.values())), len(request.entrants)
    is_paired = request.kind == "matchups"
    cells = points * (entrants * (entrants + 1) // 2 if is_paired else 1)
    rows = points * (entrants**2 if is_paired else entrants)
    for count, what, limit in ((cells, "cells", MAX_CELLS), (rows, "rows", MAX_ROWS)):
        if count > limit:
            raise InputError(f"the grid has {count:,} {what}, but the limit is {limit:,}.")


def _entry(table: Any, key: str) -> Any:
    """A table's rows may be typed in any case."""
    return table[options.one_of("key", key, table.keys())]


def exact_tally(cell: AnyCell, game: Machine) -> ExactOdds:
    assert isinstance(cell, FightCell)
    assert game.combat is not None
    own, packed = game.combat.exact, cell.bout.packed
    chances = own(packed) if own else exact_odds(cell.fight, packed, cell.title)
    # Rounded, so that the last digits of one machine's matrix product are not stored.
    return ExactOdds([float(f"{chance:.13g}") for chance in cell.fight.by_outcome(chances)])


def _spelled(typed: Sequence[str], labels: Sequence[Labels]) -> list[str]:
    """The entrants as the game spells them, except that a file stays a path."""
    names = labels[0].entrants if len(labels) == 1 else [c.entrants[1] for c in labels]
    return [given if is_file(given) else name for given, name in zip(typed, names, strict=False)]


def _is_idle(key: str, points: Sequence[Point]) -> bool:
    """Whether the points that differ in this key alone all played the same games."""
    firsts: dict[str, Point] = {}
    for point in points:
        first = firsts.setdefault(json.dumps({**point.values, key: None}), point)
        if not are_alike(first.tallies, point.tallies):
            return False
    return len(firsts) < len(points)
