"""Who wins, at one point or all over a grid of rules? The answer is the tallies themselves."""

import dataclasses
from typing import Any, ClassVar

from dicesim.studies.kinds import COMBAT, MATCHUPS, SIMULATE, Kind
from dicesim.studies.plan.grid import grid_from
from dicesim.studies.run import game_log
from dicesim.studies.run.layout import Layout
from dicesim.studies.run.ledger import Chunk, Ledger
from dicesim.studies.run.question import Question
from dicesim.studies.run.stages import Goals


class Sweep(Question[Any]):
    name, can_add_games = "sweep", True
    kind: ClassVar[Kind | None] = None  # Default: as the options say.

    def __init__(self, options: Any, file: str | None = None) -> None:
        super().__init__(options, file)
        vary = getattr(options, "vary", None)
        grid = None if vary is None else grid_from(vary)
        if hasattr(options, "attacker"):
            sides = [str(options.attacker), str(options.defender)]
            self.setup = dataclasses.replace(self.setup, entrants=sides)
        self.layout = Layout(self.setup, self.kind, grid, file)
        self.answer = self.layout.answer

    def play(self, ledger: Ledger) -> None:
        request, points = self.layout.requests[0], self.answer.points
        keys = game_log.as_columns([point.keys for point in points])
        labels = [each for point in points for each in point.labels]
        with game_log.keeping(self.keep_games, request, labels) as log:

            def listen(chunk: Chunk) -> None:
                if log:
                    log.add(chunk.indices, (chunk.task.cell, keys[chunk.task.tag[0]], chunk.kept))

            playing = self.layout.playing(ledger, listen, keep=bool(log))
            playing.finish(request, self.layout.widest_margin)
        self._games = log.table if log else None
        self.layout.finish()

    def add_games(self, ledger: Ledger, goals: Goals) -> None:
        self.layout.playing(ledger).play_to(goals)


class Simulate(Sweep):
    name, kind = "simulate", SIMULATE


class Matchups(Sweep):
    name, kind = "matchups", MATCHUPS


class Combat(Sweep):
    name, kind = "combat", COMBAT
