"""The map of a game: a designer's file, or the pack from which one is dealt."""

from typing import NamedTuple

from dicesim.games.empire_of_dice.hexes import Shape, shape_for, spaced
from dicesim.games.empire_of_dice.rules import MAX_SIDE, MAX_TILES, EmpireRules
from dicesim.games.empire_of_dice.state import NONE
from dicesim.kit.custom import InputError, Problems, look_up, read_cells

_NO_TILE = ("-", ".")


class Map(NamedTuple):
    shape: Shape
    terrains: list[int]  # by place; NONE where there is no tile
    sure_sites: tuple[int, ...]


def map_of(rules: EmpireRules, seats: int) -> Map:
    home = rules.number_of("capital_terrain", rules.terrain)
    shape, terrains = _read(rules, rules.map) if rules.map else _pack(rules, seats, home)
    source, name = rules.map or "the dealt map", list(rules.terrain)[home]
    if terrains.count(home) < seats:
        raise InputError(
            f"{source}: too few {name} for {seats} Capitals: it has {terrains.count(home)}."
        )
    sites = [k for k, t in enumerate(terrains) if t == home or (t != NONE and not rules.map)]
    sure = spaced(shape, tuple(sites), seats, rules.capital_distance)
    if sure is None:
        raise InputError(
            f"{source}: too few {name} lie far enough apart. No room was found for {seats} "
            f"Capitals with capital_distance = {rules.capital_distance}."
        )
    return Map(shape, terrains, sure)


def _pack(rules: EmpireRules, seats: int, home: int) -> tuple[Shape, list[int]]:
    tiles = seats * rules.tiles_per_player
    shape, places = shape_for(tiles, rules.wrap), []
    whole_rows = tiles - shape.rows * (shape.columns - 1)
    pack = [(home + k) % len(rules.terrain) for k in range(tiles)]
    for row in range(shape.rows):
        places += [pack.pop() for _ in range(shape.columns - 1)]
        places.append(pack.pop() if row < whole_rows else NONE)
    return shape, places


def _read(rules: EmpireRules, file: str) -> tuple[Shape, list[int]]:
    known = _spellings(list(rules.terrain))
    lines = read_cells(file, MAX_SIDE)
    if all(len(cells) == 1 for _, cells in lines):  # letters with nothing between them
        lines = [(n, cells if cells[0].casefold() in known else [*cells[0]]) for n, cells in lines]
    shape = Shape(len(lines[0][1]), len(lines), rules.wrap)
    for number, cells in lines:
        if not all(cells):
            raise InputError(
                f"{file}, row {number}: tile {cells.index('') + 1} is empty, which makes the rows "
                "ragged. Write - where there is no tile, and do not indent rows by a cell."
            )
        if len(cells) != shape.columns:
            raise InputError(
                f"{file}, row {number}: the rows are ragged. This one has {len(cells)} tiles, and "
                f"row {lines[0][0]} has {shape.columns}. Write - where there is no tile."
            )
    if not 2 <= shape.columns <= MAX_SIDE or shape.rows < 2 or shape[0] * shape[1] > MAX_TILES:
        raise InputError(
            f"{file}: it has {shape.columns} columns and {shape.rows} rows. The limit is 2 to "
            f"{MAX_SIDE} of each, and {MAX_TILES} tiles."
        )
    terrains, problems = [], Problems()
    for number, cells in lines:
        for cell in cells:
            with problems.at(f"{file}, row {number}"):
                terrains += look_up("terrain", [cell], known, suggestions=rules.terrain)
    problems.raise_any()
    if rules.wrap and shape.rows % 2:
        raise InputError(f"{file}: wrap needs an even number of rows, not {shape.rows}.")
    return shape, terrains


def _spellings(names: list[str]) -> dict[str, int]:
    """Each name, and each beginning of one that no other shares."""
    folded = [name.casefold() for name in names]
    starts = {name[:length]: k for k, name in enumerate(folded) for length in range(1, len(name))}
    own = {s: k for s, k in starts.items() if sum(name.startswith(s) for name in folded) == 1}
    return dict.fromkeys(_NO_TILE, NONE) | own | {name: k for k, name in enumerate(folded)}
