"""Brings tallies up to a number of games, or to a precision."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from dicesim.engine.play.tally import MAX_GAMES
from dicesim.stats import stopping
from dicesim.studies.plan.cells import rotation_of
from dicesim.studies.plan.request import Request
from dicesim.studies.run.ledger import Chunk, Ledger, Task, identity_of

Goals = dict[tuple[int, int], int]  # games, by the numbers of a point and a cell
# Is told of each chunk once it is tallied. The tag of its task is those two numbers.
Listener = Callable[[Chunk], None]


@dataclass
class Playing:
    """Each tally always holds its cell's first games, whenever play is interrupted."""

    cells: Callable[[int], Sequence[Any]]  # of a point
    tallies: Sequence[list[Any]]  # by point, then by cell
    ledger: Ledger
    listener: Listener | None = None
    keep: bool = False

    def finish(self, request: Request, widest_margin: Callable[[int], float]) -> None:
        """Play what the request asks for. With a precision, each point stops on its own."""
        if request.precision is None:
            self.play_all_to(request.games or 0)
            return
        self._prepare(0)
        aim = (request.precision, request.confidence)
        cells = sum(map(len, self.tallies))
        with self.ledger.progress_bar(stopping.most_games_for(*aim) * cells):
            for point in range(len(self.tallies)):
                own = self.cells(point)
                for games in stopping.looks(*aim, rotation_of(own)):
                    goals = {(point, cell): min(games, MAX_GAMES) for cell in range(len(own))}
                    self._play(goals, {point: own})
                    if widest_margin(point) <= request.precision or games >= MAX_GAMES:
                        break

    def play_all_to(self, games: int) -> None:
        self.play_to({(p, c): games for p, row in enumerate(self.tallies) for c in range(len(row))})

    def play_to(self, goals: Goals) -> None:
        missing = {(p, c): max(0, n - self.tallies[p][c].games) for (p, c), n in goals.items()}
        goals = {place: goals[place] for place in sorted(goals) if missing[place]}
        if goals:
            self._prepare(next(iter(goals))[0])
            with self.ledger.progress_bar(sum(missing.values())):
                self._play(goals, {})

    def _prepare(self, point: int) -> None:
        for cell in self.cells(point):
            self.ledger.crew.prepare(cell)

    def _play(self, goals: Goals, made: dict[int, Sequence[Any]]) -> None:
        """`made` has the cells of one point at a time. A cell that recurs is played once."""
        may_recur = len({point for point, _ in goals}) > 1 and not self.keep
        firsts: dict[tuple[str, int], Task] = {}
        repeats: list[tuple[Task, Task]] = []

        def tasks() -> Iterator[Task]:
            nonlocal made
            for (point, cell), games in goals.items():
                made = made if point in made else {point: self.cells(point)}
                indices = range(self.tallies[point][cell].games, games)
                task = Task(made[point][cell], indices, (point, cell), self.keep)
                if may_recur and not indices.start:
                    bare = task._replace(cell=None)  # so that memory stays flat
                    first = firsts.setdefault((identity_of(task.cell), games), bare)
                    if first is not bare:
                        repeats.append((bare, first))
                        continue
                yield task

        for chunk in self.ledger.play(tasks()):
            self._add(chunk)
        for task, first in repeats:
            point, cell = first.tag
            self._add(self.ledger.counted(Chunk(task, task.indices, self.tallies[point][cell])))

    def _add(self, chunk: Chunk) -> None:
        point, cell = chunk.task.tag
        self.tallies[point][cell] = self.tallies[point][cell].plus(chunk.tally)
        if self.listener:
            self.listener(chunk)
