"""A cell: one table of entrants with their bots, seed and seating, ready to play any index."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numba
import numpy as np

from dicesim.engine import seating
from dicesim.engine.compiler import compile_kernel, entry_point, jit_is_off
from dicesim.engine.contract import Bot, Game, Lineup
from dicesim.engine.loop import CALLED, Kept, Plan, build_loop, workspace_dtype
from dicesim.engine.native import type_of
from dicesim.engine.plain import plain
from dicesim.engine.records import allocate
from dicesim.engine.runner import Work
from dicesim.engine.streams import key_for
from dicesim.engine.tally import Tally, empty_tally

_KEPT_VALUES_PER_CHUNK = 200_000


class Played(NamedTuple):
    tally: Tally
    kept: Kept


@dataclass(frozen=True)
class Cell:
    game: Game
    lineup: Lineup
    bots: Sequence[Bot]  # by entrant; none in a game without decisions
    inline: tuple[Bot, Bot]  # the two bots that are compiled into the loop
    seed: int
    rotate: bool

    @functools.cached_property
    def seatings(self) -> seating.Seatings:
        if self.rotate and self.game.decisions:
            return seating.rotating(self.lineup.entrants, self.lineup.teams)
        return seating.fixed(len(self.lineup.entrants))

    def empty_tally(self) -> Tally:
        return empty_tally(self.game, self.lineup)

    def work(self, indices: range, *, keep: bool = False) -> Work[Played]:
        """These games, for the runner. Compiles what they need."""
        largest = _KEPT_VALUES_PER_CHUNK // len(self.lineup.entrants) if keep else len(indices)
        if jit_is_off():
            return Work(functools.partial(self.play_plainly, keep=keep), indices, largest)
        loop, bots = self._compiled

        def play(chunk: range) -> Played:
            workspace, played = self._blank(len(chunk) if keep else 0)
            span = (chunk.start, chunk.stop)
            loop(workspace, self.lineup.packed, self._plan, bots, *played, span)
            return played

        return Work(play, indices, largest)

    def play_plainly(self, indices: range, *, keep: bool = False) -> Played:
        """The same games through the same code, as plain Python."""
        workspace, played = self._blank(len(indices) if keep else 0)
        build_loop(self.game, self.inline)(
            *map(plain, (workspace, self.lineup.packed, self._plan)),
            [bot.choose for bot in self.bots],
            *map(plain, played),
            (indices.start, indices.stop),
        )
        return played

    @functools.cached_property
    def _plan(self) -> Plan:
        names = list(self.lineup.entrants)
        if self.rotate or not self.game.decisions:
            names.sort()  # The order in which they were listed is no part of these games.
        routes = [self.inline.index(bot) if bot in self.inline else CALLED for bot in self.bots]
        return Plan(
            chance=key_for(self.seed, names, "chance"),
            luck=key_for(self.seed, names, "bots"),
            seatings=self.seatings.orders,
            routes=np.array(routes, np.int64),
            lowest_score=self.lineup.scores.start,
        )

    def _blank(self, rows: int) -> tuple[Any, Played]:
        seats = len(self.lineup.entrants)
        kept = Kept(
            ending=np.zeros(rows, np.int64),
            length=np.zeros(rows, np.int64),
            standing=np.zeros((rows, seats), np.int8),
            score=np.zeros((rows, seats if self.lineup.scores else 0), np.int64),
        )
        played = Played(self.empty_tally(), kept)
        return allocate(workspace_dtype(self.game)), played

    @functools.cached_property
    def _compiled(self) -> tuple[Callable[..., None], tuple[Any, ...]]:
        game = self.game
        workspace, played = self._blank(0)
        state, moves, luck = (type_of(workspace[part]) for part in ("state", "moves", "luck"))
        rules = type_of(self.lineup.packed)
        choosing = numba.int64(state, rules, moves, luck)
        room = game.seats[-1] if game.decisions else 1
        signature = numba.void(
            type_of(workspace),
            rules,
            type_of(self._plan),
            numba.types.UniTuple(numba.types.FunctionType(choosing), room),
            *map(type_of, played),
            numba.types.UniTuple(numba.int64, 2),
        )
        loop = compile_kernel(build_loop(game, self.inline), signature, game.name)
        called = {
            bot: compile_kernel(bot.choose, choosing, f"the {bot.name} bot of {game.name}")
            for bot in dict.fromkeys(self.bots)
            if bot not in self.inline
        }
        # Every place in the tuple needs a function, also those that the loop never calls.
        filler = next(iter(called.values()), None) or compile_kernel(
            self.inline[0].choose, choosing
        )
        bots = [called.get(bot, filler) for bot in self.bots]
        return entry_point(loop), (*bots, *[filler] * (room - len(bots)))
