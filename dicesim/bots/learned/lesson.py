"""The games from which a panel learns: the rules, who sits where, and against whom."""

import dataclasses
import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from dicesim.bots.learned import network as net
from dicesim.bots.learned import policy, self_play
from dicesim.bots.learned.inputs import MAX_BYTES
from dicesim.bots.players import Venue
from dicesim.engine.backend.bot_calls import Calls, CompiledMind, Mind, as_python, rooms_for
from dicesim.engine.backend.compiling.compiler import compile_procedure
from dicesim.engine.backend.compiling.fingerprint import (
    edition_of,
    fingerprint,
    sources_in,
    sources_of,
)
from dicesim.engine.backend.native import type_of
from dicesim.engine.game.contract import Play
from dicesim.engine.game.moves import NO_FEATURE
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import Portable, allocate, dtype_of
from dicesim.engine.kernel.streams import key_for
from dicesim.engine.play import faults
from dicesim.engine.play.seating import seatings_of
from dicesim.engine.play.tally import MAX_GAMES
from dicesim.errors import InputError

# Read on import, so that a file that is edited later cannot lend its name to this process's code.
_METHOD = (
    sources_in(Path(__file__).parent),
    sources_in(Path(__file__).parents[2] / "engine/backend"),
)
_MOST_WHO_SHARE, _MOST_WHO_ARE_POOLED = 64, 8  # entrants
_GAMES_OF_A_TURN = 8  # for each seat, before the next sitting has its turn
_EFFORT_OF_A_WRITTEN_MOVE = 64


class Sitting(NamedTuple):
    """One set of packed rules, and who sits where under it."""

    rules: Any
    seatings: Any  # rows of the entrants' numbers, by seat
    bans: Any  # the same rows, as in `Moves`


@dataclass(frozen=True, eq=False)
class Lesson:
    """The games that a panel learns from."""

    title: str
    game: Play
    sittings: Sequence[Sitting]  # They take turns.
    has_scores: bool
    rival: Mind | None = None  # who plays all the seats but one
    rivals_cost: int = 0  # against a written bot's

    @property
    def seats(self) -> int:
        return int(self.sittings[0].seatings.shape[1])

    @functools.cached_property
    def material(self) -> str:
        """A hash of all but the code and the rival."""
        each = ((Portable(rules).digest(), *rest) for rules, *rest in self.sittings)
        return fingerprint(*itertools.chain(*each), self.has_scores)

    @functools.cached_property
    def key(self) -> str:
        loop, rival = self_play.loop_for(self.game), self.rival
        code = _code_of(self.game, loop, edition_of(loop))
        against = (rival.choose, rival.digest(), self.rivals_cost) if rival else ()
        return fingerprint(code, self.material, *against)

    def prepare(self) -> None:
        """Compile, on a thread that hears Ctrl-C."""
        _ = self._loop, self._compiled_rival

    def _type_of(self, value: Any, *, frozen: bool = False) -> Any:
        return type_of(value, checked=self.game.checked, frozen=frozen)

    @functools.cached_property
    def _loop(self) -> Callable[..., None]:
        rules, *seats = self.sittings[0]
        own = self._type_of(self_play.work_for(self.game)), self._type_of(rules, frozen=True)
        kinds = (*own, *map(type_of, (net.PANEL, *seats, dtype_of(Calls))))
        loop, title = self_play.loop_for(self.game), f"the self-play of {self.title}"
        return compile_procedure(loop, kinds, title, checked=self.game.checked)

    @functools.cached_property
    def _compiled_rival(self) -> tuple[CompiledMind, Any] | None:
        """With its table."""
        if self.rival is None:
            return None
        work, rules = self_play.work_for(self.game), self.sittings[0].rules
        state, moves, luck = (self._type_of(work[part]) for part in ("state", "moves", "luck"))
        kinds = (state, self._type_of(rules, frozen=True), moves, luck)
        return CompiledMind(self.rival, kinds, self.title), self.rival.record()

    def new_work(self, *purpose: object) -> Any:
        work = allocate(self_play.work_for(self.game))
        work["course"]["seed"] = key_for(0, list(map(str, purpose)), "self-play").start
        work["course"]["stage_effort"] = 1
        work["course"]["rivals_effort"] = _EFFORT_OF_A_WRITTEN_MOVE * self.rivals_cost
        return work

    def _sitting_of(self, course: Any) -> Sitting:
        """For the game that comes next. The course is set to pause when its turn is over."""
        games = _GAMES_OF_A_TURN * self.seats if self.sittings[1:] else MAX_GAMES
        turn = int(course["index"]) // games
        course["pause_before"] = (turn + 1) * games
        return self.sittings[turn % len(self.sittings)]

    def play(self, work: Any, panel: Any, until: int) -> None:
        course, calls = work["course"], allocate(dtype_of(Calls))
        course["pause_at"] = until
        if self._compiled_rival:
            compiled, table = self._compiled_rival
            compiled.seat(calls.each[0], table, rooms_for({0: compiled.mind})[0])
        with faults.compiled_faults(lambda: int(course["index"])):
            while int(work["room"]["effort"] + work["pupil"]["effort"]) < until:
                rules, *seats = self._sitting_of(course)
                self._loop(work, rules, panel, *seats, calls)

    def explain(self, fault: faults.Fault, work: Any, panel: Any) -> InputError:
        """The game is played again with the same moves, as plain Python."""
        loop, parts = self_play.loop_for(self.game), vars(self.game) | vars(self.game.decisions)
        rival = SimpleNamespace(each=[self.rival and as_python(self.rival)])

        def play_plainly(_: range) -> None:
            work["course"]["is_retold"] = True
            work["course"]["pause_at"] = self_play.effort_of(plain(work)) + 1
            rules, *seats = self._sitting_of(work["course"])
            with faults.plain_faults(lambda: fault.index, parts):
                loop(plain(work), plain(rules, frozen=True), *map(plain, (panel, *seats)), rival)

        kernels = (loop, self.rival.choose) if self.rival else (loop,)
        cause = faults.traced(fault, play_plainly, *kernels).cause
        return InputError(
            f"{cause}\nThis was in a game from which the learned bot learns. Try: dicesim verify"
        )


def lesson_at(venue: Venue) -> Lesson:
    game, lineup = venue.game, venue.lineup
    assert game.play is not None
    return Lesson(game.name, game.play, [_sitting_at(venue)], has_scores=bool(lineup.scores))


def pooled_lesson_at(venue: Venue) -> Lesson:
    """The same, but that a game which packs its own rules has all its usual pairs in one too."""
    game, lesson, here = venue.game, lesson_at(venue), set(venue.lineup.entrants)
    usual = list(game.default_entrants(venue.rules))
    is_a_pair = len(venue.lineup.entrants) == len(here) == 2 and venue.rotate
    if not (game.packs_itself and is_a_pair and here <= set(usual)) or game.all_alike:
        return lesson
    if len(usual) > _MOST_WHO_ARE_POOLED:
        return lesson
    lineups = (game.line_up(venue.rules, pair) for pair in itertools.combinations(usual, 2))
    sittings = [_sitting_at(Venue(game, venue.rules, lineup, rotate=True)) for lineup in lineups]
    return dataclasses.replace(lesson, sittings=sittings)


def _sitting_at(venue: Venue) -> Sitting:
    """Where any two entrants may meet, one panel learns from all the pairs."""
    game, lineup = venue.game, venue.lineup
    numbers = np.array(lineup.numbers or range(len(lineup.entrants)), np.int64)
    bans = np.array(venue.bans or [NO_FEATURE] * len(numbers), np.int64) - NO_FEATURE
    is_a_pair = len(numbers) == 2 and venue.rotate and not (game.all_alike or game.packs_itself)
    everyone = len(game.default_entrants(venue.rules)) if is_a_pair else 0
    if 2 <= everyone <= _MOST_WHO_SHARE:
        seatings = np.array(list(itertools.permutations(range(everyone), 2)), np.int64)
        by_number = np.zeros(everyone, np.int64)
        np.maximum.at(by_number, numbers, bans)
        bans = by_number[seatings]
    else:
        orders = seatings_of(lineup, rotate=venue.rotate).orders
        different = np.unique(np.hstack([numbers[orders], bans[orders]]), axis=0)
        seatings, bans = map(np.ascontiguousarray, np.hsplit(different, 2))
    return Sitting(lineup.packed, seatings, bans)


def is_too_large(game: Play) -> bool:
    """Whether that is plain before any game is played."""
    return policy.position_of(game).itemsize > MAX_BYTES


def too_large(title: str, game: Play) -> InputError:
    assert game.decisions is not None
    if game.decisions.observe:
        return InputError(
            f"the observe of {title} gives too many numbers to learn from. Give fewer."
        )
    return InputError(
        f"the state of {title} is too large for the learned bot. Give the Game an observe, "
        "which sums up a position in up to a few hundred numbers. Or name another bot in --bots."
    )


@functools.lru_cache(maxsize=64)
def _code_of(game: Play, loop: Callable[..., None], _: str) -> str:
    return fingerprint(_METHOD, loop, repr(self_play.work_for(game)), sources_of(game.setup))
