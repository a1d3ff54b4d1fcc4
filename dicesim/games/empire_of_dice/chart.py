"""The map of a game, as lines of text and as a table."""

from collections.abc import Sequence

from dicesim.games.empire_of_dice.lineup import Details
from dicesim.games.empire_of_dice.rules import RESOURCES
from dicesim.games.empire_of_dice.state import NONE, State, Unit, wealth
from dicesim.kit.custom import Rows

KEY = (
    "A tile shows its terrain, then * for a Capital, the seat of its flag, = for a road and ! if "
    "shelled. Below are seat:unit with its divisions, and +level of a worker."
)
_WIDTH = 12  # of a tile, in letters


def short_names(names: Sequence[str]) -> list[str]:
    """Their first letters, with a letter for its row where those are the same."""
    starts = [name[:3] for name in names]
    return [s if starts.count(s) == 1 else f"{s[:2]}{chr(65 + k)}" for k, s in enumerate(starts)]


def drawn(state: State, details: Details) -> list[str]:
    shape, half = details.shape, _WIDTH // 2
    terrains, kinds = (short_names(list(t)) for t in (details.rules.terrain, details.rules.units))
    capitals = {state.players[seat].capital for seat in range(state.seats)}
    edges = [[" "] * (_WIDTH * shape.columns + half + 1) for _ in range(shape.rows + 1)]
    lines = ["   " + "".join(f"{shape.name_of(c)[:-1]:^{_WIDTH}}" for c in range(shape.columns))]
    bodies = []
    for row in range(shape.rows):
        upper, lower = list(edges[-1]), list(edges[-1])
        for column in range(shape.columns):
            number, left = row * shape.columns + column, column * _WIDTH + half * (row % 2)
            tile = state.tiles[number]
            if tile.terrain == NONE:
                continue
            signs = {
                "*": number in capitals,
                str(tile.flag + 1): tile.flag != NONE,
                "=": tile.has_road,
                "!": tile.is_shelled,
            }
            marks = "".join(sign for sign, applies in signs.items() if applies)
            unit, level = tile.fighter, tile.worker.strength
            pieces = f"{unit.owner + 1}:{kinds[unit.kind]}{unit.strength}" if unit.strength else ""
            if level:
                pieces += f"+{level}"
            for line, text in ((upper, f"{terrains[tile.terrain]} {marks}"), (lower, pieces)):
                line[left : left + _WIDTH + 1] = f"|{text.strip():^{_WIDTH - 1}}|"
            for edge, rising, falling in ((edges[row], "/", "\\"), (edges[row + 1], "\\", "/")):
                edge[left + half // 2], edge[left + half + half // 2] = rising, falling
        bodies.append((f"{row + 1:<3}{''.join(upper)}", f"   {''.join(lower)}"))
    for edge, body in zip(edges, [*bodies, ()], strict=True):
        lines += [f"   {''.join(edge)}", *body]
    return [line.rstrip() for line in lines]


def tile_rows(state: State, details: Details, names: Sequence[str]) -> Rows:
    shape, terrains, kinds = details.shape, list(details.rules.terrain), list(details.rules.units)
    capitals = {state.players[seat].capital: names[seat] for seat in range(state.seats)}

    def of(unit: Unit, values: Sequence[str], index: int) -> str:
        return values[index] if unit.strength else ""

    return [
        {
            "tile": shape.name_of(number),
            "row": number // shape.columns + 1,
            "column": number % shape.columns + 1,
            "terrain": terrains[tile.terrain],
            "capital": capitals.get(number, ""),
            "flag": "" if tile.flag == NONE else names[tile.flag],
            "road": tile.has_road,
            "shelled": tile.is_shelled,
            "unit": of(tile.fighter, kinds, tile.fighter.kind),
            "owner": of(tile.fighter, names, tile.fighter.owner),
            "divisions": tile.fighter.strength,
            "worker": tile.worker.strength,
        }
        for number, tile in zip(range(shape.columns * shape.rows), state.tiles, strict=False)
        if tile.terrain != NONE
    ]


def player_rows(state: State, names: Sequence[str]) -> Rows:
    return [
        {"player": name, "flags": me.flag_count, "units": sum(me.owned), "resources": wealth(me)}
        | dict(zip(RESOURCES, me.goods, strict=True))
        for name, me in zip(names, state.players, strict=False)
    ]
