"""Two threads in one process, against two processes that share nothing."""

import multiprocessing
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import dicesim
from benchmarks.report import Figure, ratio
from benchmarks.speed import best_of, duels, timed

GAMES = 400_000  # for each thread or process


def play_alone(games: int) -> None:
    warnings.simplefilter("ignore", dicesim.ResultWarning)
    duels("random")(games)


def figures() -> Iterator[Figure]:
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as first, ProcessPoolExecutor(1, spawn) as second:

        def in_two_processes(games: int) -> None:
            for half in [pool.submit(play_alone, max(1, games // 2)) for pool in (first, second)]:
                half.result()

        threads, processes = best_of(
            timed(duels("random", threads=2), 2 * GAMES), timed(in_two_processes, 2 * GAMES)
        )
    yield ratio("Two threads, against two processes", threads, processes, 0.9)
