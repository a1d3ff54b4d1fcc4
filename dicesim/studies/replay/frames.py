"""Takes the frames of a replay's page, as its game is played in plain Python."""

from typing import Any

from dicesim.engine.backend.memory import copy
from dicesim.engine.game import loading
from dicesim.engine.game.contract import Machine
from dicesim.engine.game.outcome import reset
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import allocate
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.faults import hushed
from dicesim.engine.play.steps import outcome_of
from dicesim.engine.replay.narration import Narrator, listening
from dicesim.engine.replay.scenes import Frame


class Camera:
    """Without a `running_score`, a position's score is what `result` would make of it."""

    def __init__(self, game: Machine, cell: Cell, narrator: Narrator) -> None:
        self._running, self._cell, self._narrator = game.running_score, cell, narrator
        self._has_scores = bool(self._running or cell.lineup.scores)
        self._frames: dict[int, Frame] = {}  # by the events told
        name = self._running.__name__ if self._running else "score"
        self.score_name = name.strip("_<>").replace("_", " ").capitalize()

    def shoot(self, state: Any, rules: Any) -> None:
        told = len(self._narrator.events)
        with listening(None), hushed():
            frame = self._narrator.frame(state, rules)
            if frame is None and self._has_scores:
                frame = Frame(told, scores=self._scores(state, rules))
        if frame is not None:
            earlier = self._frames.get(told, frame).spots
            self._frames[told] = frame._replace(told=told, spots={**earlier, **frame.spots})

    def frames(self) -> list[Frame]:
        """The last runs on to the last event."""
        frames = self._narrator.frames() or list(self._frames.values())
        return frames[:-1] + [f._replace(told=len(self._narrator.events)) for f in frames[-1:]]

    def _scores(self, state: Any, rules: Any) -> list[float]:
        seats, game = range(len(self._cell.names)), self._cell.game
        if self._running:
            with loading.explained():
                return [float(self._running(state, rules, seat)) for seat in seats]
        outcome, twin = plain(allocate(outcome_of(game))), plain(allocate(game.state))
        copy(twin, state)
        reset(outcome, len(seats), 0)
        try:
            game.result(twin, rules, outcome)
        except Exception:  # It need only work at the end.
            return []
        return [outcome.score[seat] for seat in seats]
