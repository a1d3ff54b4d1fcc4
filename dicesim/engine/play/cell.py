"""A cell: one table of entrants with their bots, seed and seating, ready to play any index."""

import dataclasses
import functools
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from dicesim.engine.backend.bot_calls import Calls, Choice, CompiledMind, Mind, as_python, rooms_for
from dicesim.engine.backend.compiling.compiler import Known, compile_procedure, jit_is_off
from dicesim.engine.backend.compiling.copies import Copier
from dicesim.engine.backend.compiling.fingerprint import edition_of, fingerprint, sources_of
from dicesim.engine.backend.compiling.reach import is_designers, reached_from
from dicesim.engine.backend.native import type_of
from dicesim.engine.game.contract import Play
from dicesim.engine.game.lineup import Lineup
from dicesim.engine.game.moves import NO_FEATURE
from dicesim.engine.kernel.python_proxies import as_data, plain
from dicesim.engine.kernel.records import Portable, allocate, dtype_of
from dicesim.engine.kernel.streams import key_for
from dicesim.engine.play import faults, seating
from dicesim.engine.play.bans import TALLIED
from dicesim.engine.play.kept_games import empty_rows
from dicesim.engine.play.loop import BY_ADDRESS, Plan, build_loop, workspace_dtype
from dicesim.engine.play.runner import Played
from dicesim.engine.play.tally import PanelTally, Tally, empty_tally
from dicesim.errors import InputError

_KEPT_VALUES_PER_CHUNK = 200_000
_LONGEST_DETAILS = 400
_LARGEST_SHOWN_STATE = 20_000  # bytes

Loop = Callable[[Played, range], None]


@dataclass(frozen=True)
class Cell:
    title: str
    game: Play
    lineup: Lineup
    bots: Sequence[Mind | Choice]  # by entrant; none in a game without decisions
    inline: tuple[Choice, Choice]  # the two bots that are compiled into the loop
    seed: int
    rotate: bool
    is_seated: bool
    names: tuple[str, ...] = ()  # of the entrants, as results show them
    bot_names: tuple[str, ...] = ()
    bans: tuple[int, ...] = ()  # by entrant: the feature that it may not use, or NO_FEATURE
    forks: tuple[tuple[int, int], ...] = ()  # as in `Plan`
    branches: int = 1
    stops: bool = False
    replay_command: Callable[[int], str] | None = None
    bots_under: Callable[[tuple[int, ...]], Sequence[Mind | Choice]] | None = None  # some bans
    # Before a bot is trained: a few random games, whose faults can be replayed. It is told
    # whether to play a faulty one as plain Python too, for a debugger to see.
    rehearse: Callable[[bool], None] = lambda _: None

    def banning(self, feature: int, entrants: Collection[int]) -> "Cell":
        lineup = dataclasses.replace(self.lineup, features=(*self.lineup.features, *TALLIED))
        bans = tuple(feature if k in entrants else NO_FEATURE for k in range(len(self.bots)))
        bots = self.bots_under(bans) if self.bots_under else self.bots
        return dataclasses.replace(self, lineup=lineup, bots=bots, bans=bans, replay_command=None)

    @functools.cached_property
    def seatings(self) -> seating.Seatings:
        return seating.seatings_of(self.lineup, rotate=self.rotate and self.is_seated)

    @property
    def rotation(self) -> int:
        return self.seatings.rotation

    @property
    def packed(self) -> Any:
        return self.lineup.packed

    @property
    def members(self) -> int:
        return max((mind.members for mind in self._minds.values()), default=1)

    def empty_tally(self) -> Tally:
        each = [empty_tally(self.game, self.lineup) for _ in range(self.members)]
        return PanelTally.of(each) if each[1:] else each[0]

    def largest_chunk(self, *, keep: bool) -> int | None:
        values = len(self.lineup.entrants) * (1 + len(self.game.rows_at(self.lineup)) // 10)
        return _KEPT_VALUES_PER_CHUNK // values if keep else None

    def prepare(self) -> None:
        self.rehearse(False)
        for mind in self._minds.values():
            mind.record()
        if not jit_is_off():
            _ = self._loop, [self._compiled(mind) for mind in self._minds.values()]

    def play(self, indices: range, *, keep: bool = False) -> Played:
        if jit_is_off():
            return self.play_plainly(indices, keep=keep)
        work, played = self._blank(len(indices) if keep else 0)
        loop = self._compiled_loop(work)  # A mistake that will not compile is no game's fault.
        with faults.compiled_faults(lambda: int(work["index"])):
            return self._by_member(work, played, loop, indices)

    def play_plainly(self, indices: range, *, keep: bool = False) -> Played:
        """The same games through the same code, as plain Python."""
        self.rehearse(True)
        workspace, played = self._blank(len(indices) if keep else 0)
        work, loop = plain(workspace), self._plain_loop(workspace)
        called = reached_from(*(mind.choose for mind in self._minds.values()))
        parts = {function.__name__: function for function in called if is_designers(function)}
        parts |= {**vars(self.game), **vars(self.game.decisions or self.game)}
        with faults.plain_faults(lambda: work.index, parts, functools.partial(self._details, work)):
            return self._by_member(workspace, played, loop, indices)

    def positions(self, moments: Sequence[tuple[int, int]]) -> Iterator[Any]:
        """The state of a game, by its index, after so many moves. Each lasts until the next."""
        cell = dataclasses.replace(self, forks=tuple(moments), stops=True)
        work, played = cell._blank(0)
        loop = cell._plain_loop(work) if jit_is_off() else cell._compiled_loop(work)
        state, moves = plain(work).state, work["moves"]
        for number, (index, _) in enumerate(moments):
            moves["member"] = index // self.rotation % self.members
            loop(played, range(number, number + 1))
            yield state

    def _compiled_loop(self, work: Any) -> Loop:
        loop, calls = self._loop, allocate(dtype_of(Calls))
        tables = {entrant: mind.record() for entrant, mind in self._minds.items()}
        rooms = rooms_for(self._minds)

        def play(played: Played, indices: range) -> None:
            for k, room in rooms.items():
                self._compiled(self._minds[k]).seat(calls.each[k], tables[k], room)
            loop(work, self.packed, self._plan, calls, *played, (indices.start, indices.stop))

        return play

    def _plain_loop(self, workspace: Any) -> Loop:
        loop = build_loop(self.game, self.inline)
        bots = SimpleNamespace(each={k: self.plain_bot(mind) for k, mind in self._minds.items()})
        given = plain(workspace), plain(self.packed, frozen=True), plain(self._plan), bots
        return lambda played, span: loop(*given, *map(plain, played), (span.start, span.stop))

    def _by_member(self, workspace: Any, played: Played, loop: Loop, indices: range) -> Played:
        tallies = [played.tally]
        loop(played, indices)
        for member in range(1, self.members):
            workspace["moves"]["member"] = member
            tallies.append(empty_tally(self.game, self.lineup))
            loop(Played(tallies[-1], played.kept), indices)
        return Played(PanelTally.of(tallies), played.kept) if tallies[1:] else played

    def plain_bot(self, mind: Mind) -> Choice:
        if mind.is_slow and not jit_is_off():
            return self._compiled(mind).from_python()
        return as_python(mind)

    def explain(self, fault: faults.Fault) -> InputError:
        cause = faults.traced(fault, self.play_plainly, *self._kernels).cause
        command = f" To see it: {self.replay_command(fault.index)}" if self.replay_command else ""
        return InputError(f"{cause}\nThis was in game {fault.index}.{command}")

    def code(self) -> str:
        return _code_of(self.game, self._kernels, edition_of(*self._kernels))

    def identity(self) -> str:
        """A hash of all that goes into these games and the shape of their tally."""
        shapes = [part.shape for part in self.empty_tally()]
        records = [Portable(self.packed).digest(), *(m.digest() for m in self._minds.values())]
        return fingerprint(self.code(), records, self._plan, shapes)

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the compiled code, and without what only tables and stories need."""
        self.rehearse(False)
        lineup = dataclasses.replace(
            self.lineup, packed=Portable(self.packed), columns={}, details=None, sketch=None
        )
        rest = (self.bots, self.inline, self.seed, self.rotate, self.is_seated, (), ())
        more = (self.bans, self.forks, self.branches)
        return Cell, (self.title, _for_travel(self.game), lineup, *rest, *more)

    @property
    def _kernels(self) -> tuple[Callable[..., Any], ...]:
        return build_loop(self.game, self.inline), *(m.choose for m in self._minds.values())

    @property
    def _minds(self) -> dict[int, Mind]:
        """The bots that are called, by entrant."""
        return {k: bot for k, bot in enumerate(self.bots) if isinstance(bot, Mind)}

    @functools.cached_property
    def _plan(self) -> Plan:
        names = list(self.lineup.entrants)
        if self.rotate or not self.is_seated:
            names.sort()  # The order in which they were listed is no part of these games.
        routes = [
            BY_ADDRESS if isinstance(bot, Mind) else self.inline.index(bot) for bot in self.bots
        ]
        orders, numbers = self.seatings.orders, self.lineup.numbers
        return Plan(
            chance=key_for(self.seed, names, "chance"),
            luck=key_for(self.seed, names, "bots"),
            seatings=orders,
            numbers=_read_only(np.array(numbers, np.int64)[orders] if numbers else orders),
            routes=np.array(routes, np.int64),
            lowest_score=self.lineup.scores.start,
            counters=len(self.game.counters_at(self.lineup)),
            features=len(self.lineup.features),
            bans=np.array(self.bans, np.int64) - NO_FEATURE,
            forks=np.array(self.forks, np.int64).reshape(-1, 2),
            branches=self.branches,
            stops=self.stops,
            members=self.members,
            rotation=self.rotation,
        )

    def _blank(self, rows: int) -> tuple[Any, Played]:
        tally = empty_tally(self.game, self.lineup)
        played = Played(tally, empty_rows(self.game, self.lineup, rows))
        return allocate(workspace_dtype(self.game)), played

    def _details(self, work: Any, part: str) -> str:
        if part == "result":
            seats, given = len(self.lineup.entrants), as_data(work.outcome)
            shown = {name: given[name] for name in ("ending", "length")}
            shown |= {name: given[name][:seats] for name in ("standing", "side", "score")}
            return f"\nThe outcome: {shown}"[:_LONGEST_DETAILS]
        if self.game.state.itemsize > _LARGEST_SHOWN_STATE:
            return ""
        text = f"\nThe state: {work.state!r}"
        return text if len(text) <= _LONGEST_DETAILS else f"{text[:_LONGEST_DETAILS]}..."

    def _type_of(self, value: Any, *, frozen: bool = False) -> Any:
        return type_of(value, checked=self.game.checked, frozen=frozen)

    @functools.cached_property
    def _loop(self) -> Callable[..., None]:
        workspace, played = self._blank(0)
        own = self._type_of(workspace), self._type_of(self.packed, frozen=True)
        rest = map(type_of, (self._plan, dtype_of(Calls), *played, (0, 0)))
        loop = build_loop(self.game, self.inline)
        known = Known((self.game.state, self.packed.dtype), self._kernels[1:])
        kinds, checked = (*own, *rest), self.game.checked
        return compile_procedure(loop, kinds, self.title, checked=checked, known=known)

    @functools.cached_property
    def _compiled(self) -> Callable[[Mind], CompiledMind]:
        layout = workspace_dtype(self.game)
        state, moves, luck = (self._type_of(layout[part]) for part in ("state", "moves", "luck"))
        kinds, title = (state, self._type_of(self.packed, frozen=True), moves, luck), self.title
        return functools.cache(lambda mind: CompiledMind(mind, kinds, title))


def _read_only(values: Any) -> Any:
    view = values.view()
    view.flags.writeable = False
    return view


@functools.lru_cache(maxsize=256)
def _code_of(game: Play, kernels: tuple[Any, ...], _: str) -> str:
    each = list(map(fingerprint, kernels))  # apart, as they are copied for travel
    return fingerprint(each, repr(workspace_dtype(game)), sources_of(game.setup))


def _for_travel(game: Play) -> Play:
    """With copies of its functions, which belong to no file."""
    copier = Copier()

    def copied(parts: Any) -> Any:
        functions = {name: part for name, part in vars(parts).items() if callable(part)}
        return dataclasses.replace(parts, **{n: copier.copy(f) for n, f in functions.items()})

    play: Play = copied(game)
    return dataclasses.replace(play, decisions=game.decisions and copied(game.decisions))
