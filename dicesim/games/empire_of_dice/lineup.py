"""Packs the rules of Empire of Dice for the kernels."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.games.empire_of_dice.hexes import Shape, distances
from dicesim.games.empire_of_dice.maps import Map, map_of
from dicesim.games.empire_of_dice.rules import RESOURCES, ROLES, EmpireRules, UnitRow
from dicesim.games.empire_of_dice.state import FEATURES, GOODS, NO_ROW, NONE, Packed, include
from dicesim.kit import put, put_blank
from dicesim.kit.custom import Lineup, idle_notes, pack, plain


class Details(NamedTuple):
    rules: EmpireRules
    shape: Shape


def line_up(rules: EmpireRules, names: Sequence[str]) -> Lineup:
    record, board = pack(Packed, rules), map_of(rules, len(names))
    packed = plain(record)
    packed.is_dealt, packed.has_limit = not rules.map, rules.round_limit is not None
    packed.last_round = rules.round_limit or rules.max_rounds
    packed.home_terrain = rules.number_of("capital_terrain", rules.terrain)
    packed.first_kind = rules.number_of("first_unit", rules.units)
    _fill(packed.road_price, rules.road_price.amounts)
    for row in rules.units.values():
        pack_kind(put_blank(packed.kinds), row)
    for terrain, ground in zip(packed.terrains, rules.terrain.values(), strict=False):
        terrain.is_open = ground.ground == "open"
        terrain.resource = (*RESOURCES, "nothing").index(ground.resource)
    _pack_map(packed, board)
    size = len(board.terrains)
    np.asarray(record.apart)[:size, :size] = distances(board.shape)
    return Lineup(
        entrants=tuple(names),
        packed=record,
        lengths=range(1, packed.last_round + 1),
        scores=range(_highest_score(rules, len(names), size) + 1),
        features=(*FEATURES, *(f"units.{name}" for name in rules.units)),
        details=Details(rules, board.shape),
        notes=_notes(rules, size - board.terrains.count(NONE)),
    )


def prices(rules: EmpireRules, entrant: str) -> dict[str, list[str]]:
    return {
        f"units.{name}.{resource}": [f"units.{name}"]
        for name, row in rules.units.items()
        for resource in RESOURCES
        if getattr(row, resource)
    }


def _notes(rules: EmpireRules, tiles: int) -> tuple[str, ...]:
    reasons = {
        "tiles_per_player": rules.map and "with a map",
        "max_rounds": rules.round_limit and "with a round_limit",
    }
    notes = idle_notes(rules, reasons)
    if rules.territory_goal > tiles:
        notes += (f"territory_goal is out of reach: the map has {tiles} tiles.",)
    return notes


def pack_kind(kind: Any, row: UnitRow) -> None:
    for name in ("divisions", "attack", "defence", "range", "steps", "step_cost"):
        setattr(kind, name, getattr(row, name))
    kind.role, kind.fuel = ROLES.index(row.role), RESOURCES.index(row.step_resource)
    kind.moves_on, kind.shells, kind.worth = row.moves_on, row.shells, sum(row.amounts)
    _fill(kind.price, row.amounts)


def _fill(row: Any, values: Sequence[int]) -> None:
    for index, value in enumerate(values):
        row[index] = value


def _pack_map(packed: Any, board: Map) -> None:
    shape, is_land = board.shape, np.array(board.terrains) != NONE
    packed.rows, packed.columns, rows = shape.rows, shape.columns, list(range(shape.rows))
    _fill(packed.above, [rows[-1] if shape.wrap else NO_ROW, *rows[:-1]])
    _fill(packed.below, [*rows[1:], rows[0] if shape.wrap else NO_ROW])
    _fill(packed.sure_sites, board.sure_sites)
    for tile, terrain in enumerate(board.terrains):
        place = put_blank(packed.places)
        place.row, place.bit = tile // shape.columns, 1 << tile % shape.columns
        place.terrain = terrain
        if terrain != NONE:
            include(packed.land, packed, tile)
            for other in np.flatnonzero((distances(shape)[tile] == 1) & is_land).tolist():
                put(place.beside, other)


def _highest_score(rules: EmpireRules, seats: int, tiles: int) -> int:
    """One player could be given all that the others hold."""
    levels = sum(row.divisions for row in rules.units.values() if row.role == "worker")
    income = rules.capital_yield + tiles + rules.max_each * levels
    held = max(rules.treasury_goal, rules.starting_resources) + income
    if rules.fallen_cannot_win:
        held = rules.starting_resources + income * (rules.round_limit or rules.max_rounds)
    return tiles + rules.max_each * len(rules.units) + seats * held // GOODS
