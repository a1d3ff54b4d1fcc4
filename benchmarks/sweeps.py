"""A sweep of 100 points, against as many games in one call."""

from collections.abc import Iterator

import dicesim
from benchmarks.report import Figure
from benchmarks.speed import best_of, timed

POINTS = 100
# Each point is a rule of its own, but all play games of the same cost as the default's.
SWEEPS = {
    "dice-wars": ({"max_turns": range(350, 450)}, dicesim.matchups, 2_000),
    "dice-world-war": ({"power_unit": range(10**7, 10**7 + POINTS)}, dicesim.simulate, 10_000),
}


def _cost(game: str) -> Figure:
    vary, study, each = SWEEPS[game]
    swept, whole = best_of(
        timed(
            lambda n: dicesim.sweep(game, vary=vary, games=max(1, n // POINTS)).table, POINTS * each
        ),
        timed(lambda n: study(game, games=n).table, POINTS * each),
        rounds=4,
    )
    seconds = (f"{POINTS * each / speed:.1f} s" for speed in (swept, whole))
    return Figure(f"Sweep of {game}, 100 x {each:,}", whole / swept, "x", None, 1.1, *seconds)


def figures() -> Iterator[Figure]:
    return map(_cost, SWEEPS)
