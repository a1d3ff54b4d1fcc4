"""A cell: one table of entrants with their bots, seed and seating, ready to play any index."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np

from dicesim.engine import seating
from dicesim.engine.compiler import compile_kernel, entry_point, jit_is_off
from dicesim.engine.contract import Bot, Game, Lineup
from dicesim.engine.fingerprint import fingerprint, sources_of
from dicesim.engine.loop import Plan, build_loop, empty_rows, workspace_dtype
from dicesim.engine.native import type_of
from dicesim.engine.plain import plain
from dicesim.engine.records import Portable, allocate
from dicesim.engine.runner import Played
from dicesim.engine.streams import key_for
from dicesim.engine.tally import Tally, empty_tally

_KEPT_VALUES_PER_CHUNK = 200_000

_Compiled = tuple[Callable[..., None], tuple[Any, ...]]  # the loop, and the bots that it calls
_loops: dict[tuple[Any, ...], _Compiled] = {}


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

    @property
    def rotation(self) -> int:
        return self.seatings.rotation

    @property
    def packed(self) -> Any:
        return self.lineup.packed

    def empty_tally(self) -> Tally:
        return empty_tally(self.game, self.lineup)

    def largest_chunk(self, *, keep: bool) -> int | None:
        return _KEPT_VALUES_PER_CHUNK // len(self.lineup.entrants) if keep else None

    def prepare(self) -> None:
        if not jit_is_off():
            _ = self._compiled

    def play(self, indices: range, *, keep: bool = False) -> Played:
        if jit_is_off():
            return self.play_plainly(indices, keep=keep)
        loop, bots = self._compiled
        workspace, played = self._blank(len(indices) if keep else 0)
        loop(workspace, self.packed, self._plan, bots, *played, (indices.start, indices.stop))
        return played

    def play_plainly(self, indices: range, *, keep: bool = False) -> Played:
        """The same games through the same code, as plain Python."""
        workspace, played = self._blank(len(indices) if keep else 0)
        build_loop(self.game, self.inline)(
            *map(plain, (workspace, self.packed, self._plan)),
            [bot.choose for bot in self._called],
            *map(plain, played),
            (indices.start, indices.stop),
        )
        return played

    def code(self) -> str:
        return _code_of(self.game, self.inline, tuple(self.bots))

    def identity(self) -> str:
        """A hash of all that goes into these games and the shape of their tally."""
        shapes = [part.shape for part in self.empty_tally()]
        return fingerprint(self.code(), Portable(self.packed).digest(), self._plan, shapes)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the compiled code, and without what only tables and stories need."""
        lineup = dataclasses.replace(
            self.lineup, packed=Portable(self.packed), columns={}, details=None, sketch=None
        )
        return Cell, (self.game, lineup, self.bots, self.inline, self.seed, self.rotate)

    @property
    def _called(self) -> tuple[Bot, ...]:
        return tuple(bot for bot in dict.fromkeys(self.bots) if bot not in self.inline)

    @functools.cached_property
    def _plan(self) -> Plan:
        names = list(self.lineup.entrants)
        if self.rotate or not self.game.decisions:
            names.sort()  # The order in which they were listed is no part of these games.
        routes = [(*self.inline, *self._called).index(bot) for bot in self.bots]
        return Plan(
            chance=key_for(self.seed, names, "chance"),
            luck=key_for(self.seed, names, "bots"),
            seatings=self.seatings.orders,
            routes=np.array(routes, np.int64),
            lowest_score=self.lineup.scores.start,
        )

    def _blank(self, rows: int) -> tuple[Any, Played]:
        played = Played(self.empty_tally(), empty_rows(self.game, self.lineup, rows))
        return allocate(workspace_dtype(self.game)), played

    @functools.cached_property
    def _compiled(self) -> _Compiled:
        key = (self.game, self.inline, self._called, type_of(self.packed))
        if key not in _loops:
            workspace, played = self._blank(0)
            types = tuple(map(type_of, (workspace, self.packed, self._plan, *played)))
            _loops[key] = _compile(self.game, self.inline, self._called, types)
        return _loops[key]


@functools.lru_cache(maxsize=256)
def _code_of(game: Game, inline: tuple[Bot, Bot], bots: tuple[Bot, ...]) -> str:
    kernels = [build_loop(game, inline), *(bot.choose for bot in bots)]
    return fingerprint(kernels, repr(workspace_dtype(game)), sources_of(game.setup))


def _compile(
    game: Game, inline: tuple[Bot, Bot], bots: tuple[Bot, ...], types: tuple[Any, ...]
) -> _Compiled:
    workspace, rules, plan, tally, kept = types
    state, moves, luck = (type_of(workspace_dtype(game)[p]) for p in ("state", "moves", "luck"))
    choosing = numba.int64(state, rules, moves, luck)
    # The same for all of a game's own bots, so that one loop serves. Each place costs every call.
    room = max(1, len(bots), len(game.decisions.bots) if game.decisions else 0)
    table_of_bots = numba.types.UniTuple(numba.types.FunctionType(choosing), room)
    span = numba.types.UniTuple(numba.int64, 2)
    signature = numba.void(workspace, rules, plan, table_of_bots, tally, kept, span)
    loop = compile_kernel(build_loop(game, inline), signature, game.name)
    called = [
        compile_kernel(bot.choose, choosing, f"the {bot.name} bot of {game.name}") for bot in bots
    ]
    # Every place in the tuple needs a function, also those that the loop never calls.
    filler = called[0] if called else compile_kernel(inline[0].choose, choosing)
    return entry_point(loop), (*called, *[filler] * (room - len(called)))
