"""Two threads against two processes that share nothing, and a cluster against two threads."""

import functools
import multiprocessing
import tempfile
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import dicesim
from benchmarks import speed
from benchmarks.local_cluster import LocalCluster
from benchmarks.report import Figure, ratio
from benchmarks.speed import best_of, duels

GAMES = 400_000  # for each thread or process
MINUTE = 60

timed = functools.partial(speed.timed, clock=time.perf_counter)  # Others do part of the work.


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


def cluster() -> Iterator[Figure]:
    """A job of about a minute, from the call to the table, on workers that have played before."""
    with tempfile.TemporaryDirectory() as folder, closing(LocalCluster(Path(folder))) as dask:
        dask.add_workers(2)
        local = duels("random", threads=2)
        games = round(MINUTE * timed(local, 2 * GAMES)(), -5)
        remote = duels("random", scheduler=dask.address)
        remote(2 * GAMES)
        workers, threads = best_of(timed(remote, games), timed(local, games), rounds=2)
    yield ratio("Two Dask workers, against two threads", workers, threads, 0.85)
