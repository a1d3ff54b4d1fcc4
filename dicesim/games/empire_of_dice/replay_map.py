"""A game on a replay's page: the hex map, and its flags and pieces after each move."""

import math
from collections.abc import Sequence

from dicesim.games.empire_of_dice import chart
from dicesim.games.empire_of_dice.lineup import Details
from dicesim.games.empire_of_dice.rules import RESOURCES
from dicesim.games.empire_of_dice.state import NONE, State, Tile
from dicesim.kit.custom import Frame, Place, Scene, Spot

_RADIUS = 30
_WIDTH = _RADIUS * math.sqrt(3)
_GROUNDS = {
    "food": ("#E4EFC4", "light green"),
    "gold": ("#FBEFB4", "yellow"),
    "wood": ("#B9D8BE", "dark green"),
    "iron": ("#D3D7DE", "grey"),
    "stone": ("#EBCDBD", "clay"),
    "oil": ("#F6EBDC", "sand"),
}


def scene_of(details: Details, terrains: Sequence[int]) -> Scene:
    """`terrains` are by tile. A gap in the map has a place without an outline."""
    shape, table, shapes = details.shape, details.rules.terrain, []
    grounds = [_GROUNDS.get(row.resource, ("#FFFFFF", "white")) for row in table.values()]
    for number, terrain in enumerate(terrains):
        row, column = divmod(number, shape.columns)
        x, y = _WIDTH * (column + row % 2 / 2), 1.5 * _RADIUS * row
        outline, ring = (_hexagon(x, y, _RADIUS * scale) for scale in (1, 0.88))
        place = Place(outline, x, y, _RADIUS, grounds[terrain][0], ring)
        shapes.append(Place("", x, y, _RADIUS) if terrain == NONE else place)
    colours = ", ".join(f"{name} {word}" for name, (_, word) in zip(table, grounds, strict=True))
    key = (
        "A coloured rim is a flag, and a coloured label a unit with its divisions. ★ is a Capital, "
        f"= a road, ! a shelled tile, and W a worker with its level. Terrain: {colours}."
    )
    size = _WIDTH * (shape.columns + 0.5), _RADIUS * (1.5 * shape.rows + 0.5)
    box = [-_WIDTH / 2 - 2, -_RADIUS - 2, size[0] + 4, size[1] + 4]
    if shape.wrap:
        key += " The edges wrap around."
    return Scene(box, shapes, key, ("map", "standing"))


def _hexagon(x: float, y: float, radius: float) -> str:
    angles = (math.pi * corner / 3 for corner in range(6))
    corners = (f"{x + radius * math.sin(a):.1f} {y + radius * math.cos(a):.1f}" for a in angles)
    return f"M{' '.join(corners)}Z"


def frame_of(state: State, details: Details, names: Sequence[str], tiles: Sequence[int]) -> Frame:
    """With the spots of these tiles."""
    capitals = {state.players[seat].capital for seat in range(state.seats)}
    spots = {k: _spot(state.tiles[k], k, k in capitals, details, names) for k in tiles}
    columns = ["flags", "units", *RESOURCES]
    players = enumerate(chart.player_rows(state, names))
    rows = [[seat, *(row[column] for column in columns)] for seat, row in players]
    return Frame(0, spots, tiles if len(tiles) <= 2 else (), boards=[(["", *columns], rows)])


def _spot(
    tile: Tile, number: int, is_capital: bool, details: Details, names: Sequence[str]
) -> Spot:
    if tile.terrain == NONE:
        return Spot(None, "")
    kinds, place = list(details.rules.units), details.shape.name_of(number)
    unit, level, holder = tile.fighter, tile.worker.strength, tile.flag
    facts = [f"{place}: {list(details.rules.terrain)[tile.terrain]}"]
    facts += [f"flag of {names[holder]}"] if holder != NONE else []
    piece = ""
    if unit.strength:
        piece = f"{chart.short_names(kinds)[unit.kind]} {unit.strength}"
        facts.append(f"{kinds[unit.kind]} {unit.strength} of {names[unit.owner]}")
    signs = {f"W{level}": level > 0, "=": tile.has_road, "!": tile.is_shelled}
    below = " ".join(sign for sign, applies in signs.items() if applies)
    above = f"★{place}" if is_capital else place
    owner = unit.owner if piece else 0
    return Spot(None if holder == NONE else holder, ", ".join(facts), above, piece, owner, below)
