"""All the games of a question are played through one ledger, which counts and remembers them."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from dicesim.bots.learned.school import training_on
from dicesim.engine.play.pairs import PairedCell, PairedTally
from dicesim.engine.play.progress import progress_bar
from dicesim.engine.play.runner import Crew, Job, Plainly, Played, Threads, play_all
from dicesim.errors import InputError
from dicesim.studies.plan.option_values import threads_from
from dicesim.verbs.shared import Running


class Sums(NamedTuple):
    """A study's own sums over games. It holds the cell's `tally`, and has `games` and `plus`."""

    name: Callable[[], str]  # tells it from other sums of the same cell
    blank: Any
    of: Callable[[range, Played], Any]


class Task(NamedTuple):
    cell: Any
    indices: range
    tag: Any = None  # for the caller
    keep: bool = False  # whether the caller needs the games one by one
    sums: Sums | None = None


class Chunk(NamedTuple):
    task: Task
    indices: range
    tally: Any
    kept: Any = None


class Memory(Protocol):
    """Tallies from an earlier run, each under a hash of all that went into its games."""

    def recall(self, name: str, indices: range, blank: Any) -> Any:
        """Of as many of the first of these games as are known."""

    def note(self, name: str, indices: range, tally: Any) -> None:
        """Of the first of these games."""


@dataclass
class _Progress:
    task: Task
    name: str = ""
    tally: Any = None


class Ledger:
    def __init__(self, crew: Crew, progress: bool | None = False, memory: Memory | None = None):
        self.crew, self._progress, self._memory = crew, progress, memory
        self.games = self.recalled = self.digest = 0
        self._advance: Callable[[int], object] = lambda _: None

    def play(self, tasks: Iterable[Task]) -> Iterator[Chunk]:
        """The chunks of each task come in order."""
        recalled: deque[Chunk] = deque()
        jobs = (self._job(task, recalled) for task in tasks)
        for job, indices, played in play_all(jobs, self.crew):
            while recalled:
                yield self.counted(recalled.popleft())
            progress: _Progress = job.tag
            task = progress.task
            tally = task.sums.of(indices, played) if task.sums else played.tally
            if self._memory:
                progress.tally = progress.tally.plus(tally)
                self._memory.note(progress.name, task.indices, progress.tally)
            yield self.counted(Chunk(task, indices, tally, played.kept))
        yield from map(self.counted, recalled)

    def _job(self, task: Task, recalled: deque[Chunk]) -> Job:
        """For the games that the memory lacks."""
        progress, known = _Progress(task), 0
        if self._memory:
            progress.name = identity_of(task.cell) + (task.sums.name() if task.sums else "")
            progress.tally = task.sums.blank if task.sums else task.cell.empty_tally()
            if not task.keep:
                progress.tally = self._memory.recall(progress.name, task.indices, progress.tally)
            if known := int(progress.tally.games):
                self.recalled += known
                recalled.append(Chunk(task, task.indices[:known], progress.tally))
        return Job(task.cell, task.indices[known:], task.keep or bool(task.sums), progress)

    def counted(self, chunk: Chunk) -> Chunk:
        self.games += len(chunk.indices)
        self.digest = (
            self.digest + digest_of(chunk.tally.tally if chunk.task.sums else chunk.tally)
        ) % 2**64
        self._advance(len(chunk.indices))
        return chunk

    @contextlib.contextmanager
    def progress_bar(self, games: int) -> Iterator[None]:
        with progress_bar(games, self._progress) as self._advance:
            yield
        self._advance = lambda _: None


def digest_of(tally: Any) -> int:
    if isinstance(tally, PairedTally):
        return int(3 * tally.before.digest + 5 * tally.after.digest)
    return int(tally.digest)


def identity_of(cell: Any) -> str:
    if isinstance(cell, PairedCell):
        return cell.before.identity() + cell.after.identity()
    return str(cell.identity())


@contextlib.contextmanager
def open_ledger(
    running: Running, memory: Memory | None = None, *, debug: bool = False
) -> Iterator[Ledger]:
    """On threads, on a cluster, or as plain Python."""
    crew: Crew
    threads = threads_from(running.threads)
    if debug and running.scheduler is not None:
        raise InputError("debug plays in this process, so it takes no scheduler.")
    if debug:
        crew = Plainly()
    elif running.scheduler is None:
        crew = Threads(threads)
    else:
        from dicesim.engine.play.cluster import Cluster  # slow to import

        crew = Cluster(str(running.scheduler).strip())
    with contextlib.closing(crew), training_on(threads, running.progress):
        yield Ledger(crew, False if debug else running.progress, memory)
