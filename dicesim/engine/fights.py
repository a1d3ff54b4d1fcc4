"""The loop that rolls one fight many times."""

import dataclasses
import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numba
import numpy as np

from dicesim.engine.bitsets import CAPACITY, lowest, size, without_lowest
from dicesim.engine.compiler import compile_kernel, entry_point, jit_is_off
from dicesim.engine.contract import UNDECIDED, Bout, Combat, Packed
from dicesim.engine.fingerprint import fingerprint, sources_of
from dicesim.engine.kernels import kernel
from dicesim.engine.native import type_of
from dicesim.engine.plain import plain
from dicesim.engine.records import Array, Portable, Record, array, new
from dicesim.engine.runner import Played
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

    def plus(self, other: "FightTally") -> "FightTally":
        return FightTally._make(map(np.add, self, other))  # The digest wraps.


@dataclass(frozen=True)
class FightCell:
    """One fight with its seed, ready to be rolled under any index. It keeps each outcome."""

    title: str
    combat: Combat
    bout: Bout
    seed: int
    rotation = 1

    @property
    def packed(self) -> Any:
        return self.bout.packed

    def empty_tally(self) -> FightTally:
        return FightTally(np.zeros(len(self.combat.outcomes), np.int64), np.zeros(1, np.int64))

    def largest_chunk(self, *, keep: bool) -> int | None:
        return _KEPT_PER_CHUNK if keep else None

    def prepare(self) -> None:
        _ = self._loop

    def play(self, indices: range, *, keep: bool = False) -> Played:
        work, _, _, kept, *_ = given = self._arguments(indices, keep)
        self._loop(*(map(plain, given) if jit_is_off() else given))
        counts = np.array(work.counts[: len(self.combat.outcomes)])
        return Played(FightTally(counts, np.array([work.digest])), kept)

    def code(self) -> str:
        return _code_of(self.combat)

    def identity(self) -> str:
        """A hash of all that goes into these fights."""
        return fingerprint(self.code(), Portable(self.packed).digest(), self._key, self.bout.opens)

    def __reduce__(self) -> tuple[Any, ...]:
        bout = dataclasses.replace(self.bout, packed=Portable(self.packed))
        return FightCell, (self.title, self.combat, bout, self.seed)

    @functools.cached_property
    def _key(self) -> Key:
        return key_for(self.seed, [self.bout.attacker, self.bout.defender], "combat")

    @functools.cached_property
    def _loop(self) -> Callable[..., None]:
        if jit_is_off():
            return _build_loop(self.combat)
        types = tuple(map(type_of, self._arguments(range(0), keep=False)))
        return _compile(self.combat, types, self.title)

    def _arguments(self, chunk: range, keep: bool) -> tuple[Any, ...]:
        work = new(_Workspace)
        work.opens = self.bout.opens
        kept = np.zeros(len(chunk) if keep else 0, np.int8)
        return work, self.packed, self._key, kept, chunk.start, chunk.stop


@functools.lru_cache(maxsize=64)
def _code_of(combat: Combat) -> str:
    return fingerprint(_build_loop(combat), sources_of(combat.fight))


@functools.lru_cache(maxsize=64)
def _compile(combat: Combat, types: tuple[Any, ...], title: str) -> Callable[..., None]:
    return entry_point(compile_kernel(_build_loop(combat), numba.void(*types), title))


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
