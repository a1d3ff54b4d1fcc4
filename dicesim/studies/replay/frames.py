"""Takes the frames of a replay's page, as its game is played in plain Python."""

from typing import Any

from dicesim.engine.game.contract import Machine
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.faults import hushed
from dicesim.engine.play.running_scores import RunningScores
from dicesim.engine.replay.narration import Narrator, listening
from dicesim.engine.replay.scenes import Frame


class Camera:
    def __init__(self, game: Machine, cell: Cell, narrator: Narrator) -> None:
        self._scores, self._narrator = RunningScores(game, cell), narrator
        self._frames: dict[int, Frame] = {}  # by the events told
        self.score_name = self._scores.name.replace("_", " ").capitalize()

    def shoot(self, state: Any, rules: Any) -> None:
        told = len(self._narrator.events)
        with listening(None), hushed():
            frame = self._narrator.frame(state, rules)
            if frame is None and self._scores.exist:
                frame = Frame(told, scores=self._scores.at(state, rules))
        if frame is not None:
            earlier = self._frames.get(told, frame).spots
            self._frames[told] = frame._replace(told=told, spots={**earlier, **frame.spots})

    def frames(self) -> list[Frame]:
        """The last runs on to the last event."""
        frames = self._narrator.frames() or list(self._frames.values())
        return frames[:-1] + [f._replace(told=len(self._narrator.events)) for f in frames[-1:]]
