"""Plays ranges of game indices in short chunks, on a pool of threads or any other crew."""

import itertools
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from dicesim.engine.backend.compiling.compiler import wait_for
from dicesim.engine.play.faults import Fault
from dicesim.errors import InputError

_FASTEST_GROWTH = 64  # from one chunk to the next, since a tiny chunk's timing says little
_CAUTION = 2  # the next job's games may be this much slower
_QUEUED_PER_THREAD = 3


class Played(NamedTuple):
    tally: Any
    kept: Any  # the games one by one; none unless they were asked for


class Playable(Protocol):
    """A cell of any kind. It can be pickled, so that another machine can play it."""

    def prepare(self) -> None:
        """Compile what `play` needs."""

    def play(self, indices: range, *, keep: bool = False) -> Played:
        """Releases the GIL, and gives the same games however they are cut."""

    def largest_chunk(self, *, keep: bool) -> int | None:
        """Games that one call may play without its memory growing."""

    def code(self) -> str:
        """A hash of the code that plays, as this process has it."""

    def explain(self, fault: Fault) -> InputError:
        """What to tell the designer of a game that broke down in `play`."""

    def play_plainly(self, indices: range, *, keep: bool = False) -> Played:
        """The same games through the same code, as plain Python."""


@dataclass(frozen=True, eq=False)
class Job:
    cell: Playable
    indices: range
    keep: bool = False
    tag: Any = None  # for the caller


Timed = tuple[Played, float]  # with its seconds


class Crew(Protocol):
    @property
    def threads(self) -> int: ...

    @property
    def chunk_seconds(self) -> float: ...

    def prepare(self, cell: Playable) -> None:
        """Do what is slow or may fail, before the progress bar starts its clock."""

    def start(self, job: Job, chunk: range) -> Callable[[], Timed]:
        """Begin a chunk, and give the function that waits for it."""

    def close(self) -> None: ...


class Threads:
    """The usual chunk is short enough for Ctrl-C, and long enough to hide its overhead."""

    def __init__(self, threads: int, chunk_seconds: float = 0.05) -> None:
        self.threads, self.chunk_seconds = threads, chunk_seconds
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="dicesim")

    def prepare(self, cell: Playable) -> None:
        cell.prepare()

    def start(self, job: Job, chunk: range) -> Callable[[], Timed]:
        job.cell.prepare()
        future = self._pool.submit(play_timed, job.cell.play, chunk, job.keep)
        return lambda: wait_for(future)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


class Plainly:
    """Plays as plain Python on the caller's thread, where `print` and a debugger work."""

    threads, chunk_seconds = 1, 0.05

    def prepare(self, cell: Playable) -> None:
        """Nothing is compiled."""

    def start(self, job: Job, chunk: range) -> Callable[[], Timed]:
        return lambda: play_timed(job.cell.play_plainly, chunk, job.keep)

    def close(self) -> None:
        """Nothing was opened."""


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def play_timed(play: Callable[..., Played], chunk: range, keep: bool) -> Timed:
    started = time.perf_counter()
    return play(chunk, keep=keep), time.perf_counter() - started


def play_all(jobs: Iterable[Job], crew: Crew) -> Iterator[tuple[Job, range, Played]]:
    """Yield each chunk with its job and its result, in order. Memory stays flat.

    A chunk's size follows from the speed of the ones before.
    """
    queued: deque[tuple[Job, range, Callable[[], Timed]]] = deque()
    size = trusted = 1

    def oldest() -> tuple[Job, range, Played]:
        nonlocal size, trusted
        job, chunk, finish = queued.popleft()
        try:
            played, seconds = finish()
        except Fault as fault:
            raise job.cell.explain(fault) from fault.__cause__
        growth = crew.chunk_seconds / max(seconds, 1e-9)
        fitting = max(1, int(len(chunk) * min(growth, _FASTEST_GROWTH)))
        trusted = fitting if growth < _FASTEST_GROWTH else max(fitting, trusted)
        size = trusted if job is current else max(1, trusted // _CAUTION)
        return job, chunk, played

    for current, following in itertools.pairwise(itertools.chain(jobs, [None])):
        assert current is not None
        rest, size = current.indices, max(1, trusted // _CAUTION)
        # The last job is shared out, so that no thread ends up alone with it.
        even = len(rest) if following else -(-len(rest) // (2 * crew.threads))
        largest = min(even, current.cell.largest_chunk(keep=current.keep) or even)
        while rest:
            chunk = rest[: min(size, largest)]
            rest = rest[len(chunk) :]
            queued.append((current, chunk, crew.start(current, chunk)))
            while len(queued) >= crew.threads * _QUEUED_PER_THREAD:
                yield oldest()
    while queued:
        yield oldest()
