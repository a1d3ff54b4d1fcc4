"""Plays cells on threads or on a cluster, for a number of games or to a precision."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from dicesim.engine.play.cluster import Cluster
from dicesim.engine.play.runner import Crew, Job, Plainly, Threads, play_all
from dicesim.engine.play.tally import MAX_GAMES
from dicesim.errors import InputError
from dicesim.stats import stopping
from dicesim.studies.plan import options
from dicesim.studies.plan.cells import rotation_of
from dicesim.studies.plan.options import Count
from dicesim.studies.plan.request import Request

# Is told of each chunk once it is tallied: its job, whose tag is the numbers of the point and
# the cell, its indices, and its games one by one if they are kept.
Listener = Callable[[Job, range, Any], None]


@dataclass(frozen=True)
class Means:
    """How games are played, which is no part of their result."""

    threads: Count | None = None
    scheduler: str | None = None
    progress: bool | None = None
    debug: bool = False

    def __post_init__(self) -> None:
        options.threads_from(self.threads)
        if self.debug and self.scheduler is not None:
            raise InputError("debug plays in this process, so it takes no scheduler.")

    @contextlib.contextmanager
    def crew(self) -> Iterator[Crew]:
        crew: Crew
        if self.debug:
            crew = Plainly()
        elif self.scheduler is None:
            crew = Threads(options.threads_from(self.threads))
        else:
            crew = Cluster(str(self.scheduler).strip())
        with contextlib.closing(crew):
            yield crew


@dataclass
class Playing:
    """Tops tallies up. Each always holds its cell's first games, whenever play is interrupted."""

    cells: Callable[[int], Sequence[Any]]  # of a point
    tallies: Sequence[list[Any]]  # by point, then by cell
    crew: Crew
    progress: bool | None = None
    listener: Listener | None = None
    keep: bool = False

    def finish(self, request: Request, widest_margin: Callable[[int], float]) -> None:
        """Play what the request asks for. With a precision, each point stops on its own."""
        if request.exact:
            return
        if request.precision is None:
            everywhere = [(p, c) for p, row in enumerate(self.tallies) for c in range(len(row))]
            self.play_to(dict.fromkeys(everywhere, request.games or 0))
            return
        self._prepare(0)
        most = stopping.most_games_for(request.precision, request.confidence)
        with progress_bar(most * sum(map(len, self.tallies)), self.progress) as advance:
            for point in range(len(self.tallies)):
                self._to_precision(point, request, widest_margin, advance)

    def play_to(self, goals: dict[tuple[int, int], int]) -> None:
        """Bring cells, each named by its point and its number, up to these counts of games."""
        missing = {(p, c): max(0, n - self.tallies[p][c].games) for (p, c), n in goals.items()}
        goals = {place: goals[place] for place in sorted(goals) if missing[place]}
        if goals:
            self._prepare(next(iter(goals))[0])
            with progress_bar(sum(missing.values()), self.progress) as advance:
                self._play(self._jobs(goals, self.cells), advance)

    def _to_precision(
        self,
        point: int,
        request: Request,
        widest_margin: Callable[[int], float],
        advance: Callable[[int], object],
    ) -> None:
        assert request.precision is not None
        cells, begun = self.cells(point), max(tally.games for tally in self.tallies[point])
        rotation = rotation_of(cells)
        for games in stopping.looks(request.precision, request.confidence, rotation):
            if games >= begun:  # A resumed run has had its earlier looks.
                goals = {(point, cell): min(games, MAX_GAMES) for cell in range(len(cells))}
                self._play(self._jobs(goals, lambda _: cells), advance)
                if widest_margin(point) <= request.precision or games >= MAX_GAMES:
                    return

    def _prepare(self, point: int) -> None:
        for cell in self.cells(point):
            self.crew.prepare(cell)

    def _jobs(
        self, goals: dict[tuple[int, int], int], cells_of: Callable[[int], Sequence[Any]]
    ) -> Iterator[Job]:
        made: dict[int, Sequence[Any]] = {}
        for (point, cell), games in goals.items():
            if point not in made:
                made = {point: cells_of(point)}
            indices = range(self.tallies[point][cell].games, games)
            yield Job(made[point][cell], indices, self.keep, (point, cell))

    def _play(self, jobs: Iterable[Job], advance: Callable[[int], object]) -> None:
        for job, chunk, played in play_all(jobs, self.crew):
            point, cell = job.tag
            self.tallies[point][cell] = self.tallies[point][cell].plus(played.tally)
            if self.listener:
                self.listener(job, chunk, played.kept)
            advance(len(chunk))


@contextlib.contextmanager
def progress_bar(total: int, shown: bool | None) -> Iterator[Callable[[int], object]]:
    if shown is None:
        shown = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not shown:
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=" games", unit_scale=True, delay=0.5, leave=False) as bar:
        yield bar.update
