"""How each seat stands in the middle of a game, by the game's own score."""

from typing import Any

from dicesim.engine.backend.memory import copy
from dicesim.engine.game import loading
from dicesim.engine.game.contract import Machine
from dicesim.engine.game.outcome import reset
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import allocate
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.steps import outcome_of


class RunningScores:
    """Without a `running_score`, a position's score is what `result` would make of it."""

    def __init__(self, game: Machine, cell: Cell) -> None:
        self._running, self._game = game.running_score, cell.game
        self._seats = range(len(cell.names))
        self.exist = bool(self._running or cell.lineup.scores)
        self.name = (self._running.__name__ if self._running else "score").strip("_<>")
        self._outcome = plain(allocate(outcome_of(cell.game)))
        self._twin = plain(allocate(cell.game.state))

    def at(self, state: Any, rules: Any) -> list[float]:
        """By seat. Empty if `result` cannot judge this position."""
        if self._running:
            with loading.explained():
                return [float(self._running(state, rules, seat)) for seat in self._seats]
        copy(self._twin, state)
        reset(self._outcome, len(self._seats), 0)
        try:
            self._game.result(self._twin, rules, self._outcome)
        except Exception:  # It need only work at the end.
            return []
        return [self._outcome.score[seat] for seat in self._seats]
