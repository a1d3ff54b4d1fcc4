"""Plays the latest rules aside from the notebook, a few games at first and then ever more."""

import contextlib
import threading
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from dicesim.engine.play.pairs import PairedCell, PairedTally
from dicesim.engine.play.runner import Threads
from dicesim.errors import InputError
from dicesim.stats.stopping import in_whole_rotations
from dicesim.studies.plan.cells import rotation_of
from dicesim.studies.results.differences import Differences
from dicesim.studies.run.layout import Layout
from dicesim.studies.run.ledger import Ledger
from dicesim.studies.run.stages import Listener, Playing

_FIRST_SHARE, _FEWEST_GAMES = 400, 12  # The first estimate has this part of the usual games.
_GROWTH = 3
_CHUNK_SECONDS = 0.02  # how long stale work can hold a thread


class Update(NamedTuple):
    usual: Layout
    study: Layout | None  # None if the rules are refused
    is_final: bool
    error: str = ""
    differences: Differences | None = None  # between twins, if the change leaves the same players


class _Stale(Exception):  # noqa: N818
    """The rules have changed again."""


class _Twins(NamedTuple):
    """The usual rules and the changed ones, on the same dice."""

    usual: Layout
    study: Layout
    cells: list[PairedCell]
    tallies: list[PairedTally]

    @classmethod
    def of(cls, usual: Layout, study: Layout) -> "_Twins | None":
        olds, news = ([own.entrants for own in s.answer.points[0].labels] for s in (usual, study))
        if study is usual or olds != news or usual.requests[0].exact:
            return None
        cells = [PairedCell(*both) for both in zip(usual.cells(0), study.cells(0), strict=True)]
        return cls(usual, study, cells, [cell.empty_tally() for cell in cells])

    def playing(self, ledger: Ledger, listener: Listener) -> Playing:
        return Playing(lambda _: self.cells, [self.tallies], ledger, listener)

    def differences(self) -> Differences:
        """It gives the study its games too."""
        before, after = (each.answer.points[0] for each in (self.usual, self.study))
        after.tallies[:] = [tally.after for tally in self.tallies]
        labels, request = (before.labels, after.labels), self.study.requests[0]
        return Differences(request.kind, labels, self.tallies, request.confidence)


class Worker:
    """`show` is called on its thread, and never for rules that have been replaced."""

    show: Callable[[Update], None]

    def __init__(
        self, usual: Layout, study_of: Callable[[Mapping[str, Any]], Layout], threads: int
    ) -> None:
        self.usual, self.study_of, self._threads = usual, study_of, threads
        self._lock = threading.Condition()
        self._wanted: Mapping[str, Any] | None = None  # the changes; None once they are played
        self._is_busy = False

    def want(self, changes: Mapping[str, Any]) -> None:
        with self._lock:
            self._wanted = dict(changes)
            if not self._is_busy:
                self._is_busy = True
                threading.Thread(target=self._work, name="dicesim-explore", daemon=True).start()

    def wait(self) -> None:
        with self._lock:
            while self._is_busy:
                self._lock.wait(0.1)  # in short spells, since Windows cannot interrupt a long one

    def _work(self) -> None:
        while True:
            with self._lock:
                changes = self._wanted
                if changes is None:
                    self._is_busy = False
                    self._lock.notify_all()
                    return
            with contextlib.suppress(_Stale):
                try:
                    self._narrow(changes)
                except _Stale:
                    raise
                except Exception as error:  # A thread's traceback would show nowhere.
                    cause = str(error) if isinstance(error, InputError) else repr(error)
                    self._tell(changes, Update(self.usual, None, True, cause))

    def _narrow(self, changes: Mapping[str, Any]) -> None:
        study = self.study_of(changes) if changes else self.usual
        request = study.requests[0]
        rotation = rotation_of(study.cells(0))
        last, cost = request.games or 0, max((bot.cost for bot in request.bots), default=1)
        usual = request.game.combat if study.kind.is_a_fight else request.game
        assert usual is not None
        games = max(usual.default_games // (_FIRST_SHARE * cost), _FEWEST_GAMES)
        twins = _Twins.of(self.usual, study)
        with contextlib.closing(Threads(self._threads, _CHUNK_SECONDS)) as crew:
            while True:
                goal = min(last, in_whole_rotations(games, rotation))
                for each in ([twins] if twins else [study, self.usual]) if goal else ():
                    playing = each.playing(Ledger(crew), lambda _: self._stop_if_stale(changes))
                    playing.play_all_to(goal)
                differences = twins.differences() if twins else None
                self._tell(changes, Update(self.usual, study, goal == last, "", differences))
                if goal == last:
                    return
                games *= _GROWTH

    def _stop_if_stale(self, changes: Mapping[str, Any]) -> None:
        if self._wanted is not changes:
            raise _Stale

    def _tell(self, changes: Mapping[str, Any], update: Update) -> None:
        with self._lock:
            self._stop_if_stale(changes)
            self.show(update)
            if update.is_final:
                self._wanted = None
