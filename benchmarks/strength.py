"""How often `search` wins, with seats rotated."""

from collections.abc import Iterator

import dicesim
from benchmarks.pig import PIG
from benchmarks.report import Figure
from dicesim.games import dice_forge, dice_throne, dice_wars


def rate(work: str, game: object, bots: str, games: int, goal: float, **more: object) -> Figure:
    row = dicesim.simulate(game, bots=bots, games=games, **more).table.iloc[0]
    span = f"{row.low:.1%}-{row.high:.1%}"
    return Figure(work, 100 * row.win_rate, "%", goal, ours=span, theirs=f"{games:,} games")


def figures() -> Iterator[Figure]:
    yield rate(
        "Pig, search:1000 against hold:20", PIG, "search:1000:playouts=random,hold:20", 4_000, 43
    )
    yield rate(
        "Pig, search:5000 against hold:20", PIG, "search:5000:playouts=random,hold:20", 2_400, 51
    )
    games = [
        (dice_wars.GAME, 1000, 400, 55, {"entrants": "control,control"}),
        (dice_forge.GAME, 1000, 120, 0, {}),
        (dice_throne.GAME, 300, 150, 0, {"entrants": "pyromancer,pyromancer"}),
    ]
    for game, depth, count, goal, more in games:
        for playouts in ("greedy", "random"):
            work = f"{game.title}, search:{depth}, {playouts} playouts"
            bots = f"search:{depth}:playouts={playouts},greedy"
            yield rate(work, game, bots, count, goal if playouts == "greedy" else 0, **more)
