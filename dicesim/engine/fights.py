"""The loop that rolls one fight many times."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numba
import numpy as np

from dicesim.engine.bitsets import lowest, only, without_lowest
from dicesim.engine.compiler import compile_kernel, entry_point, jit_is_off
from dicesim.engine.contract import UNDECIDED, Bout, Combat, Packed
from dicesim.engine.kernels import kernel
from dicesim.engine.native import type_of
from dicesim.engine.plain import plain
from dicesim.engine.records import Array, Record, array, new
from dicesim.engine.runner import Work
from dicesim.engine.streams import Key, Stream, first_bits, key_for, open_stream
from dicesim.engine.tally import Counts
from dicesim.engine.words import add, multiply, shift_left

_LANES = 64  # fights opened at once: one bit of a word each
_COUNT_BITS = 7  # enough to count the lanes
_MAX_OUTCOMES = 8
_KEPT_PER_CHUNK = 200_000


class _Workspace(Record):
    words: Array[int] = array(_LANES)
    outcomes: Array[int] = array(_LANES)
    counts: Array[int] = array(_MAX_OUTCOMES)
    digest: int
    chance: Stream


class FightTally(NamedTuple):
    counts: Counts  # by outcome
    digests: Counts  # of one

    @property
    def games(self) -> int:
        return int(self.counts.sum())

    @property
    def digest(self) -> int:
        return int(self.digests[0])

    def merge(self, other: "FightTally") -> None:
        for mine, theirs in zip(self, other, strict=True):
            np.add(mine, theirs, out=mine)  # The digest wraps.


class Fought(NamedTuple):
    tally: FightTally
    kept: np.ndarray[Any, np.dtype[np.int8]]  # each fight's outcome, if they are kept


@dataclass(frozen=True)
class FightCell:
    """One fight with its seed, ready to be rolled under any index."""

    title: str
    combat: Combat
    bout: Bout
    seed: int

    def empty_tally(self) -> FightTally:
        return FightTally(np.zeros(len(self.combat.outcomes), np.int64), np.zeros(1, np.int64))

    def work(self, indices: range, *, keep: bool = False) -> Work[Fought]:
        """These fights, for the runner. Compiles what they need."""
        key = key_for(self.seed, [self.bout.attacker, self.bout.defender], "combat")

        def arguments(chunk: range) -> tuple[Any, ...]:
            kept = np.zeros(len(chunk) if keep else 0, np.int8)
            return new(_Workspace), self.bout.packed, key, kept, chunk.start, chunk.stop

        loop = _build_loop(self.combat)
        if not jit_is_off():
            signature = numba.void(*map(type_of, arguments(range(0))))
            loop = entry_point(compile_kernel(loop, signature, self.title))

        def play(chunk: range) -> Fought:
            work, _, _, kept, *_ = given = arguments(chunk)
            loop(*(map(plain, given) if jit_is_off() else given))
            counts = np.array(work.counts[: len(self.combat.outcomes)])
            return Fought(FightTally(counts, np.array([work.digest])), kept)

        return Work(play, indices, _KEPT_PER_CHUNK if keep else len(indices))


def _build_loop(combat: Combat) -> Callable[..., None]:
    fight, opening, kinds = combat.fight, combat.opening or _no_opening, len(combat.outcomes)

    def roll_fights(
        work: _Workspace, bout: Packed, key: Key, kept: Array[int], first: int, stop: int
    ) -> None:
        for start in range(first, stop, _LANES):
            lanes = min(_LANES, stop - start)
            # Three short loops run faster than one whose every step waits for the last.
            for lane in range(_LANES):
                work.words[lane] = first_bits(key, start + lane)
            for lane in range(_LANES):
                work.outcomes[lane] = opening(bout, work.words[lane])
            undecided = counts = digest = 0
            for lane in range(lanes):
                outcome = work.outcomes[lane]
                undecided |= only(lane) if outcome == UNDECIDED else 0
                counts += _one_of(outcome)
                digest = add(digest, multiply(work.words[lane], outcome + 1))
            while undecided:
                lane = lowest(undecided)
                undecided = without_lowest(undecided)
                open_stream(work.chance, key, start + lane)
                outcome = work.outcomes[lane] = fight(bout, work.chance)
                counts += _one_of(outcome)
                digest = add(digest, multiply(work.words[lane], outcome + 1))
            work.digest = add(work.digest, digest)
            for kind in range(kinds):
                work.counts[kind] += counts // _one_of(kind) % (1 << _COUNT_BITS)
            for lane in range(lanes if len(kept) else 0):
                kept[start - first + lane] = work.outcomes[lane]

    return roll_fights


@kernel
def _one_of(outcome: int) -> int:
    """One fight, in a word that counts every outcome side by side, from UNDECIDED up."""
    return shift_left(1, _COUNT_BITS * (outcome + 1))


@kernel
def _no_opening(bout: Packed, word: int) -> int:
    return UNDECIDED
