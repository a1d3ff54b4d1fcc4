"""Ten times the games, cells or countries: how many times as long does a run take?"""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import dicesim
from benchmarks.report import Figure
from benchmarks.speed import best_of, duels, timed

WARS = 20_000
COLUMNS, ISLAND_SHARE = 20, 0.3  # The real world has 31% islands.

Work = Callable[[int], object]


def _growth(name: str, work: Work, small: int, goal: float = 10) -> Figure:
    speeds = best_of(timed(work, small), timed(work, 10 * small), rounds=4)
    few, many = small / speeds[0], 10 * small / speeds[1]
    return Figure(name, many / few, "x", None, goal, f"{many:.2f} s", f"{few:.2f} s")


def _cells(points: int) -> object:
    vary = {"max_turns": range(350, 350 + points)}
    table = {"entrants": "control,aggro", "seating": "fixed", "games": 1_000, "threads": 1}
    return dicesim.sweep("dice-wars", vary=vary, **table).table


def _world(countries: int) -> str:
    """A grid of countries that border those beside them, but for the islands."""
    generator = np.random.default_rng(0)
    on_land = generator.random(countries) >= ISLAND_SHARE
    lines = ["name,population,lat,lon,neighbours"]
    for number in range(countries):
        row, column = divmod(number, COLUMNS)
        before = [number - 1] if column > 0 else []
        if row > 0:
            before.append(number - COLUMNS)
        borders = "|".join(f"c{other}" for other in before if on_land[number] and on_land[other])
        lines.append(f"c{number},{int(10 ** generator.uniform(4, 9))},{row / 2},{column},{borders}")
    return "\n".join(lines)


def _wars(folder: Path) -> Work:
    def play(countries: int) -> object:
        world = folder / f"{countries}.csv"
        if not world.exists():
            world.write_text(_world(max(2, countries)))
        rules = {"world": str(world)}
        return dicesim.simulate("dice-world-war", rules=rules, games=WARS, threads=1).table

    return play


def figures() -> Iterator[Figure]:
    yield _growth("Time: 10^6 games, against 10^5", duels("random"), 100_000)
    yield _growth("Time: 500 points of a sweep, against 50", _cells, 50)
    with tempfile.TemporaryDirectory() as folder:
        clashes = (2_000 - 1) / (200 - 1)
        name = "Time: 2,000 countries, against 200"
        yield _growth(name, _wars(Path(folder)), 200, round(clashes, 2))
