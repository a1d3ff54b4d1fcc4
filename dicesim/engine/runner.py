"""Plays ranges of game indices in short chunks on a pool of threads."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

_CHUNK_SECONDS = 0.05  # short enough for Ctrl-C, long enough to hide a chunk's overhead
_FASTEST_GROWTH = 64  # from one chunk to the next, since a tiny chunk's timing says little
_QUEUED_PER_THREAD = 3


@dataclass(frozen=True)
class Work(Generic[T]):
    """Games to play. `play` releases the GIL, and gives the same result however it is cut."""

    play: Callable[[range], T]
    indices: range
    largest_chunk: int


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def wait_for(future: Future[T]) -> T:
    """A future's result. Waits in short spells, since Windows cannot interrupt a long one."""
    while not wait([future], timeout=0.1).done:
        pass
    return future.result()


def play_all(works: Iterable[Work[T]], threads: int) -> Iterator[tuple[int, range, T]]:
    """Yield each chunk's work number, indices and result, in order. Memory stays flat."""
    queued: deque[tuple[int, range, Future[T]]] = deque()
    pool = ThreadPoolExecutor(threads, thread_name_prefix="dicesim")
    try:
        for number, work in enumerate(works):
            cutter = _Cutter(work, threads)
            for chunk in cutter.chunks():
                queued.append((number, chunk, pool.submit(cutter.play, chunk)))
                if len(queued) >= threads * _QUEUED_PER_THREAD:
                    yield _oldest(queued)
        while queued:
            yield _oldest(queued)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _oldest(queued: deque[tuple[int, range, Future[T]]]) -> tuple[int, range, T]:
    number, chunk, future = queued.popleft()
    return number, chunk, wait_for(future)


class _Cutter(Generic[T]):
    """Cuts one work into chunks, whose size follows from the speed of the ones before."""

    def __init__(self, work: Work[T], threads: int) -> None:
        self._work = work
        self._size = 1
        self._largest = max(1, min(work.largest_chunk, len(work.indices) // (2 * threads)))

    def chunks(self) -> Iterator[range]:
        rest = self._work.indices
        while rest:
            size = min(self._size, self._largest)
            yield rest[:size]
            rest = rest[size:]

    def play(self, chunk: range) -> T:
        started = time.perf_counter()
        result = self._work.play(chunk)
        growth = _CHUNK_SECONDS / max(time.perf_counter() - started, 1e-9)
        size = max(1, int(len(chunk) * min(growth, _FASTEST_GROWTH)))
        self._size = size if growth < 1 else max(size, self._size)
        return result
