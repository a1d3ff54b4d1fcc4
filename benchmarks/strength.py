"""How often `search` wins, with seats rotated."""

from collections.abc import Iterator

import dicesim
from benchmarks.pig import PIG
from benchmarks.report import Figure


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
