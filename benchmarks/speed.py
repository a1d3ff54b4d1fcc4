"""Games a second on one thread, warm, through the public functions."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import dicesim
from benchmarks import yardstick
from benchmarks.report import Figure, ratio

ROUNDS = 7
MIRROR = "control,control"
Speed = Callable[[], float]


def timed(
    play: Callable[[int], object], games: int, clock: Callable[[], float] = time.process_time
) -> Speed:
    play(1)

    def speed() -> float:
        started = clock()
        play(games)
        return games / (clock() - started)

    return speed


def best_of(*speeds: Speed, rounds: int = ROUNDS) -> list[float]:
    """The contenders take turns of about a second, so that a busy spell slows them alike.

    Each keeps its best.
    """
    return np.max([[speed() for speed in speeds] for _ in range(rounds)], axis=0).tolist()


def numpy_clashes(count: int, block: int = 2**16) -> float:
    """The same clash, vectorised, in blocks that fit the processor's cache."""
    np.ones(2 * 10**6)  # Once it has freed a large array, malloc keeps smaller ones at hand.
    generator = np.random.default_rng(0)
    attack, defence = 1 + 0.1 * np.sqrt(np.array([10_000, 1_406_585_000]) / 1e7)
    wins = decided = 0
    while decided < count:
        dice = generator.integers(1, 7, (2, 3, min(block, count - decided)), dtype=np.int8)
        gaps = dice[0] - dice[1]
        points = [np.maximum(side * gaps, 0).sum(axis=0, dtype=np.int8) for side in (1, -1)]
        lead = points[0] * attack - points[1] * defence
        wins += np.count_nonzero(lead > 0)
        decided += np.count_nonzero(lead)
    return wins / count


def clashes(games: int) -> object:
    return dicesim.combat("dice-world-war", 10_000, 1_406_585_000, games=games, threads=1).table


def wars(games: int) -> object:
    return dicesim.simulate("dice-world-war", games=games, threads=1).table


def duels(bots: str, threads: int = 1, **more: object) -> Callable[[int], object]:
    table = {"entrants": "control,aggro", "bots": bots, "seating": "fixed", "threads": threads}
    return lambda games: dicesim.simulate("dice-wars", games=games, **table | more).table


def forge(bots: str) -> Callable[[int], object]:
    return lambda games: dicesim.simulate("dice-forge", bots=bots, games=games, threads=1).table


def thrones(games: int) -> object:
    """Every pair of heroes in turn, mirrors included."""
    return dicesim.matchups("dice-throne", games=max(1, games // 21), threads=1).table


def empires(games: int) -> object:
    return dicesim.simulate("empire-of-dice", games=games, threads=1).table


def exchanges(games: int) -> object:
    return dicesim.combat("empire-of-dice", "infantry", "armor", games=games, threads=1).table


def numpy_exchanges(count: int, block: int = 2**16) -> object:
    """The same eighteen dice, vectorised, and the same tally of the divisions left."""
    np.ones(2 * 10**6)  # as in numpy_clashes
    generator, counts = np.random.default_rng(0), np.zeros(11 * 9, np.int64)
    for start in range(0, count, block):
        dice = generator.integers(1, 7, (18, min(block, count - start)), dtype=np.int8)
        dealt = (dice[:10] <= 2).sum(axis=0, dtype=np.int8)
        taken = (dice[10:] <= 3).sum(axis=0, dtype=np.int8)
        counts += np.bincount(9 * (10 - taken) + np.maximum(8 - dealt, 0), minlength=len(counts))
    return counts


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        world_war, dice_wars = (
            yardstick.build(n, Path(folder)) for n in ("world_war", "dice_wars")
        )
        world = yardstick.real_world()

        def in_c(program: Path, *arguments: object, given: str = "") -> Speed:
            return lambda: yardstick.run(program, *arguments, given=given)["per_second"]

        ours, c, numpy = best_of(
            timed(clashes, 5 * 10**8),
            in_c(world_war, "clashes", 3 * 10**8),
            timed(numpy_clashes, 5 * 10**7),
        )
        yield ratio("Clashes, against C", ours, c, 2.5)
        yield ratio("Clashes, against NumPy", ours, numpy, 20)

        ours, c = best_of(timed(wars, 100_000), in_c(world_war, "wars", 100_000, given=world))
        yield ratio("Whole wars, against C", ours, c, 1.5)

        random, greedy, learned, c = best_of(
            timed(duels("random"), 300_000),
            timed(duels("greedy"), 150_000),
            timed(duels("learned,greedy", entrants=MIRROR, seating="rotate"), 15_000),
            in_c(dice_wars, 400_000, "control,aggro"),
        )
        yield ratio("Dice Wars, random, against C", random, c, 1)
        yield ratio("Dice Wars, greedy, against C's random", greedy, c, 0.25)
        yield ratio("The same, learned against greedy", learned, c, 2 / 43)

        random, greedy, c = best_of(
            timed(forge("random"), 120_000),
            timed(forge("greedy"), 30_000),
            in_c(dice_wars, 400_000, "control,aggro"),
        )
        yield ratio("Dice Forge, random, against C's Dice Wars", random, c, 0.5)
        yield ratio("Dice Forge, greedy, against the same", greedy, c, 2 / 30)

        greedy, c = best_of(timed(thrones, 21_000), in_c(dice_wars, 400_000, "control,aggro"))
        yield ratio("Dice Throne, greedy, against the same", greedy, c, 1 / 25)

        greedy, c = best_of(timed(empires, 4_000), in_c(dice_wars, 400_000, "control,aggro"))
        yield ratio("Empire of Dice, greedy, against the same", greedy, c, 2 / 150)

        ours, numpy = best_of(timed(exchanges, 10**8), timed(numpy_exchanges, 2 * 10**7))
        yield ratio("Its combats, against NumPy", ours, numpy, 5)
