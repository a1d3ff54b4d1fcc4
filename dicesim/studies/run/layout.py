"""A request, or a grid of them, checked from end to end and laid out in cells."""

import dataclasses
import functools
import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from dicesim.engine.fights.fight_loop import FightCell
from dicesim.engine.game.contract import Machine
from dicesim.engine.game.names import is_file
from dicesim.engine.play.cell import Cell
from dicesim.errors import InputError, quoted
from dicesim.files.text import Snapshot
from dicesim.studies.figures.fight_tables import ExactOdds
from dicesim.studies.figures.rows import Level
from dicesim.studies.kinds import COMBAT, MATCHUPS, SIMULATE, Kind, kind_named
from dicesim.studies.kinds.combat import SIDES
from dicesim.studies.plan import option_values
from dicesim.studies.plan.cells import AnyCell, Labels, labels_of, notes_on, table_of
from dicesim.studies.plan.grid import Grid, points_of
from dicesim.studies.plan.request import Request, Setup
from dicesim.studies.results.answer import About, Answer, Point
from dicesim.studies.results.notes import (
    are_alike,
    disputed_tables,
    idle_note,
    panel_notes,
    unfinished_notes,
)
from dicesim.studies.run.ledger import Ledger
from dicesim.studies.run.stages import Listener, Playing

# Beside the rules, these options can be varied. A rule of the same name comes first.
_VARIED_OPTIONS = ("players", "bots", "entrants", *SIDES, "repeat")
MAX_CELLS = 25_000
MAX_ROWS = 250_000
_LARGEST_KEPT_RULES = 100_000  # bytes; cells with more are made again when they are played


class Layout:
    """Without a `kind`, the setup names it, or else the entrants settle it."""

    def __init__(
        self,
        setup: Setup,
        kind: Kind | None = None,
        grid: Grid | None = None,
        grid_file: str | None = None,
        files: Snapshot | None = None,  # to see them as another layout did
    ) -> None:
        self.setup, self.game, self.files = setup, setup.game, files or Snapshot()
        self._grid, self._grid_file = grid or {}, grid_file
        if any(map(self._is_a_rule, self._grid)):
            self.setup = setup.taught_here(adapts=True)
        self._kept: dict[int, list[AnyCell]] = {}
        self.requests: list[Request] = []
        with self.files.in_use():
            self.kind = kind or (kind_named(setup.kind) if setup.kind else self._usual_kind())
            self._grid = self._every_side() | self._grid
            self.answer = self._lay_out()

    def cells(self, point: int) -> list[AnyCell]:
        if point not in self._kept:
            with self.files.in_use():
                return self.kind.cells(self.requests[point])
        return self._kept[point]

    def playing(
        self, ledger: Ledger, listener: Listener | None = None, *, keep: bool = False
    ) -> Playing:
        tallies = [point.tallies for point in self.answer.points]
        return Playing(self.cells, tallies, ledger, listener, keep)

    def refuse_many_fights(self, what: str) -> None:
        """For a study without a grid, which a side given as "all" would make one."""
        if len(self.requests) > 1:
            raise InputError(f'{what} is of one fight: name a side in place of "all".')

    def widest_margin(self, point: int) -> float:
        """Of the main table."""
        level = Level(self.requests[point].confidence)
        own = self.answer.points[point]
        rows = self.answer.rows(self.kind.of_rates(own.labels[0]), own, level)
        return max(row.main[1].estimate.margin for row in rows)

    def finish(self) -> None:
        """Once the games are played: note their number, and what they give cause to warn of."""
        answer = self.answer
        if answer.request["precision"] is not None:
            answer.request["games"] = max(tally.games for tally in answer.tallies)
        answer.notes += unfinished_notes(answer.tallies)
        disputed = (disputed_tables(self.kind, p.labels, p.tallies) for p in answer.points)
        answer.notes += panel_notes(*disputed)
        for key in self._grid:
            if _is_idle(key, answer.points):
                answer.notes += idle_note(key, answer.notes)

    def _is_a_rule(self, key: str) -> bool:
        return key not in _VARIED_OPTIONS or key in self.game.rules.model_fields

    def _request(self, kind: Kind, values: Mapping[str, Any]) -> Request:
        options = {key: values[key] for key in values if not self._is_a_rule(key)}
        rules = {key: value for key, value in values.items() if key not in options}
        sides = {side: str(options.pop(side)) for side in SIDES if side in options}
        setup = dataclasses.replace(self.setup.changed(rules, self._grid_file), **options)
        if sides and not kind.is_a_fight:
            raise InputError("attacker and defender can be varied only with --kind combat.")
        return kind.request(_with_sides(setup, sides) if sides else setup)

    def _every_side(self) -> Grid:
        """A side of a fight that is given as "all" is varied over all that the game has."""
        combat = self.game.combat
        if not self.kind.is_a_fight or combat is None or combat.sides is None:
            return {}
        names = option_values.names_from(self.setup.entrants, "entrants") or []
        fixed = [side for side in SIDES if side not in self._grid or len(names) == 2]
        everyone = list(combat.sides(self.setup.resolved_rules()))
        listed = zip(fixed, names, strict=False)
        return {side: everyone for side, name in listed if name.casefold() == "all"}

    def _usual_kind(self) -> Kind:
        """Matchups, where the entrants differ and can be paired."""
        setup, game = self.setup, self.game
        varies_a_fight = self._grid.keys() & {*SIDES, "repeat"} - game.rules.model_fields.keys()
        if setup.exact or setup.repeat is not None or game.play is None or varies_a_fight:
            return COMBAT
        has_players = setup.players is not None or "players" in self._grid
        if has_players or game.all_alike or not MATCHUPS.applies_to(game):
            return SIMULATE
        for values in points_of(self._grid):
            request = self._request(MATCHUPS, values)
            if len(request.entrants) in game.seats:
                lineup = table_of(request, range(len(request.entrants))).lineup
                if lineup.teams or len(set(lineup.entrants)) < len(lineup.entrants):
                    return SIMULATE
        return MATCHUPS

    def _lay_out(self) -> Answer:
        points: list[Point] = []
        notes: list[str] = []
        sketch = None
        for number, values in enumerate(points_of(self._grid)):
            request = self._request(self.kind, values)
            _check_size(request, self._grid)
            cells = self.kind.cells(request)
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
        return Answer(described, about, list(dict.fromkeys(notes)), points, sketch)

    def _resolved(self, values: Mapping[str, Any], request: Request) -> dict[str, Any]:
        """The values as the game took them: "Classic" is "classic"."""
        taken = {
            "players": request.players if self.kind.is_paired else len(request.entrants),
            "bots": request.bots_as_typed,
            "repeat": request.repeat,
            "entrants": ",".join(request.entrants),
            **{side: values.get(side) for side in SIDES},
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
        for request in self.requests:
            described |= request.training
        if not self.kind.is_a_fight:
            described["entrants"] = _spelled(self.requests[0].entrants, points[0].labels)
        vary = {}
        for key, given in self._grid.items():
            texts = dict.fromkeys(json.dumps(point.values[key]) for point in points)
            if len(texts) < len(given):
                raise InputError(f"vary: {key} has the same value twice in {quoted(given)}.")
            vary[key] = list(map(json.loads, texts))
        return described | ({"vary": vary} if vary else {})


def _with_sides(setup: Setup, varied: Mapping[str, str]) -> Setup:
    """Where a sweep varies the attacker, the defender or both."""
    listed = option_values.names_from(setup.entrants, "entrants") or []
    fixed = [side for side in SIDES if side not in varied]
    if len(listed) not in (2, len(fixed)):
        raise InputError("name the side that is not varied in --entrants.")
    sides = {**dict(zip(SIDES if len(listed) == 2 else fixed, listed, strict=True)), **varied}
    return dataclasses.replace(setup, entrants=[sides[side] for side in SIDES])


def _check_size(request: Request, grid: Grid) -> None:
    points = math.prod(map(len, grid.values()))
    size = request.kind.size(len(request.entrants), request.players)
    cells, rows = (points * count for count in size)
    for count, what, limit in ((cells, "cells", MAX_CELLS), (rows, "rows", MAX_ROWS)):
        if count > limit:
            raise InputError(f"the grid has {count:,} {what}, but the limit is {limit:,}.")


def _entry(table: Any, key: str) -> Any:
    """A table's rows may be typed in any case."""
    return table[option_values.one_of("key", key, table.keys())]


def exact_tally(cell: AnyCell, game: Machine) -> ExactOdds:
    from dicesim.engine.fights.exact.odds import exact_odds  # slow to import

    assert isinstance(cell, FightCell)
    assert game.combat is not None
    own = game.combat.exact
    chances, amounts = (own(cell.packed), {}) if own else exact_odds(cell)
    # Rounded, so that the last digits of one machine's matrix product are not stored.
    return ExactOdds(
        [float(f"{chance:.13g}") for chance in cell.fight.by_outcome(chances)],
        {amount: float(f"{chance:.13g}") for amount, chance in amounts.items()},
    )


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
