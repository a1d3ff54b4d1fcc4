"""The loop that rolls one fight many times."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numba
import numpy as np

from dicesim.engine.bitsets import CAPACITY, lowest, size, without_lowest
from dicesim.engine.compiler import compile_kernel, entry_point, jit_is_off
from dicesim.engine.contract import UNDECIDED, Bout, Combat, Packed
from dicesim.engine.kernels import kernel
from dicesim.engine.native import type_of
from dicesim.engine.plain import plain
from dicesim.engine.records import Array, Record, array, new
from dicesim.engine.runner import Work
from dicesim.engine.streams import Key, Stream, fill_with_first_bits, key_for, open_stream
from dicesim.engine.tally import Counts
from dicesim.engine.words import add, bytes_equal, multiply

_LANES = 16 * CAPACITY  # fights opened at once
_MAX_OUTCOMES = 128  # so that one fits in a byte
_UNUSED = UNDECIDED - 1
_KEPT_PER_CHUNK = 200_000


class _Workspace(Record):
    words: Array[int] = array(_LANES)
    outcomes: Array[int] = array(_LANES, of=np.int8)
    undecided: Array[int] = array(_LANES)
    counts: Array[int] = array(_MAX_OUTCOMES)
    digest: int
    opens: bool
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
            work = new(_Workspace)
            work.opens = self.bout.opens
            return work, self.bout.packed, key, kept, chunk.start, chunk.stop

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
            # Two short loops run faster than one whose every step waits for the last.
            fill_with_first_bits(work.words, key, start)
            digest = 0
            for lane in range(0 if work.opens else lanes):
                work.outcomes[lane] = UNDECIDED
            for lane in range(lanes if work.opens else 0):
                outcome = work.outcomes[lane] = opening(bout, work.words[lane])
                digest = add(digest, _mark(work.words[lane], outcome))
            for waiting in range(_count_outcomes(work, lanes, kinds)):
                lane = work.undecided[waiting]
                open_stream(work.chance, key, start + lane)
                outcome = work.outcomes[lane] = fight(bout, work.chance)
                work.counts[outcome] += 1
                digest = add(digest, _mark(work.words[lane], outcome))
            work.digest = add(work.digest, digest)
            for lane in range(lanes if len(kept) else 0):
                kept[start - first + lane] = work.outcomes[lane]

    return roll_fights


@kernel
def _count_outcomes(work: _Workspace, lanes: int, kinds: int) -> int:
    """Count the fights that their opening settled, list the others, and say how many they are."""
    for lane in range(lanes, _LANES):
        work.outcomes[lane] = _UNUSED
    listed = 0
    for group in range(0, lanes, CAPACITY):
        for kind in range(kinds):
            work.counts[kind] += size(bytes_equal(work.outcomes, group, kind))
        undecided = bytes_equal(work.outcomes, group, UNDECIDED)
        while True:  # Most groups have none or one, and both take the same path.
            work.undecided[listed] = group + lowest(undecided)
            listed += undecided != 0
            undecided = without_lowest(undecided)
            if not undecided:
                break
    return listed


@kernel
def _mark(word: int, outcome: int) -> int:
    """A fight's part in the digest. Its first bits are a hash of its index; UNDECIDED gives 0."""
    return multiply(word, outcome - UNDECIDED)


@kernel
def _no_opening(bout: Packed, word: int) -> int:
    return UNDECIDED
