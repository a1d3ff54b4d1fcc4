"""The games from which a panel learns: one set of rules, and who sits where."""

import functools
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from dicesim.bots.learned import network as net
from dicesim.bots.learned import policy, self_play
from dicesim.bots.learned.inputs import MAX_BYTES
from dicesim.bots.players import Venue
from dicesim.engine.backend.compiling.compiler import compile_procedure
from dicesim.engine.backend.compiling.fingerprint import fingerprint, sources_in, sources_of
from dicesim.engine.backend.native import type_of
from dicesim.engine.game.contract import Play
from dicesim.engine.game.moves import NO_FEATURE
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import Portable, allocate
from dicesim.engine.kernel.streams import key_for
from dicesim.engine.play import faults
from dicesim.engine.play.seating import seatings_of
from dicesim.errors import InputError

# Read on import, so that a file that is edited later cannot lend its name to this process's code.
_METHOD = (
    sources_in(Path(__file__).parent),
    sources_in(Path(__file__).parents[2] / "engine/backend"),
)
_MOST_WHO_SHARE = 64  # entrants


@dataclass(frozen=True, eq=False)
class Lesson:
    """The games that a panel learns from."""

    title: str
    game: Play
    rules: Any  # packed
    seatings: Any  # rows of the entrants' numbers, by seat
    bans: Any  # the same rows, as in `Moves`
    has_scores: bool

    @property
    def seats(self) -> int:
        return int(self.seatings.shape[1])

    @functools.cached_property
    def material(self) -> str:
        """A hash of all but the code."""
        return fingerprint(Portable(self.rules).digest(), self.seatings, self.bans, self.has_scores)

    @functools.cached_property
    def key(self) -> str:
        loop = self_play.loop_for(self.game)
        code = _code_of(self.game, loop, fingerprint(loop, shallow=True))
        return fingerprint(code, self.material)

    def prepare(self) -> None:
        """Compile, on a thread that hears Ctrl-C."""
        _ = self._loop

    @functools.cached_property
    def _loop(self) -> Callable[..., None]:
        checked = self.game.checked
        work = type_of(self_play.work_for(self.game), checked=checked)
        rules = type_of(self.rules, checked=checked, frozen=True)
        kinds = (work, rules, *map(type_of, (net.PANEL, self.seatings, self.bans)))
        title = f"the self-play of {self.title}"
        return compile_procedure(self_play.loop_for(self.game), kinds, title, checked=checked)

    def new_work(self, *purpose: object) -> Any:
        work = allocate(self_play.work_for(self.game))
        work["course"]["seed"] = key_for(0, list(map(str, purpose)), "self-play").start
        work["course"]["stage_effort"] = 1
        return work

    def play(self, work: Any, panel: Any, until: int) -> None:
        work["course"]["pause_at"] = until
        with faults.compiled_faults(lambda: int(work["course"]["index"])):
            self._loop(work, self.rules, panel, self.seatings, self.bans)

    def explain(self, fault: faults.Fault, work: Any, panel: Any) -> InputError:
        """The game is played again with the same moves, as plain Python."""
        loop, parts = self_play.loop_for(self.game), vars(self.game) | vars(self.game.decisions)

        def play_plainly(_: range) -> None:
            work["course"]["is_retold"] = True
            work["course"]["pause_at"] = self_play.effort_of(plain(work)) + 1
            with faults.plain_faults(lambda: fault.index, parts):
                rest = map(plain, (panel, self.seatings, self.bans))
                loop(plain(work), plain(self.rules, frozen=True), *rest)

        cause = faults.traced(fault, play_plainly, loop).cause
        return InputError(
            f"{cause}\nThis was in a game from which the learned bot learns. Try: dicesim verify"
        )


def lesson_at(venue: Venue) -> Lesson:
    """Where any two entrants may meet, one panel learns from all the pairs."""
    game, lineup = venue.game, venue.lineup
    assert game.play is not None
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
    return Lesson(
        game.name, game.play, lineup.packed, seatings, bans, has_scores=bool(lineup.scores)
    )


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
