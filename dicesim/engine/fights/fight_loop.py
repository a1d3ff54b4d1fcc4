"""A fight's cell and tally, and the loop that rolls it many times."""

import dataclasses
import functools
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.backend import return_checks
from dicesim.engine.backend.compiling.compiler import compile_procedure, jit_is_off
from dicesim.engine.backend.compiling.copies import Copier
from dicesim.engine.backend.compiling.fingerprint import edition_of, fingerprint, sources_of
from dicesim.engine.backend.compiling.guards import MAX_LAPS
from dicesim.engine.backend.compiling.reach import is_designers, reached_from
from dicesim.engine.backend.decorators import inlined, kernel
from dicesim.engine.backend.int64 import add, bytes_equal, multiply, shift_right
from dicesim.engine.backend.memory import clear
from dicesim.engine.backend.native import type_of
from dicesim.engine.game.adapters import adapted
from dicesim.engine.game.breaches import Breach, FaultCode
from dicesim.engine.game.contract import Packed
from dicesim.engine.game.fight_definition import AGAIN, UNDECIDED, Bout, Combat
from dicesim.engine.kernel.bitsets import CAPACITY, lowest, size, without_lowest
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import Array, Layout, Portable, Record, allocate, array, dtype_of
from dicesim.engine.kernel.streams import (
    Key,
    Stream,
    fill_with_first_bits,
    key_for,
    mix,
    open_stream,
)
from dicesim.engine.play import faults
from dicesim.engine.play.runner import Played
from dicesim.engine.play.tally import Counts
from dicesim.errors import InputError

_LANES = 16 * CAPACITY  # fights opened at once
MAX_OUTCOMES, _IN_A_BYTE = 32_768, 128
_UNUSED = UNDECIDED - 1
_KEPT_PER_CHUNK = 200_000
_NO_OUTCOME = (
    "fight must return ATTACKER, DEFENDER, BOTH, NEITHER or AGAIN on every path, "
    "or else whole numbers on every path."
)
_ENDLESS = f"fight never ends: it has returned AGAIN {MAX_LAPS:,} times."


class _Workspace(Record):
    words: Array[int] = array(_LANES)
    outcomes: Array[int] = array(_LANES, of=np.int8)
    undecided: Array[int] = array(_LANES + 1)  # One more is written than is listed.
    counts: Array[int] = array(MAX_OUTCOMES)
    index: int  # of the fight under way, in case it breaks down
    digest: int
    opens: bool
    chance: Stream


class FightTally(NamedTuple):
    counts: Counts  # by outcome
    totals: Counts  # the digest, and the fights
    amounts: Counter[tuple[int, int]]  # by the place of a number that is returned, and its amount

    @property
    def games(self) -> int:
        return int(self.totals[1])

    @property
    def digest(self) -> int:
        return int(self.totals[0])

    def plus(self, other: "FightTally") -> "FightTally":
        totals = self.totals + other.totals  # The digest wraps.
        return FightTally(self.counts + other.counts, totals, self.amounts + other.amounts)


@dataclass(frozen=True)
class Fight:
    """The parts of a `Combat` that roll it. Only these reach a cluster."""

    fight: Callable[[Packed, Stream, Any], int]
    opening: Callable[[Packed, int], int]
    facets: tuple[int, ...]  # how many outcomes there are, and then amounts of each measure
    scratch: Layout
    checked: bool
    numbers: int = 0  # how many it leaves in `scratch.numbers`, beside the designer's `own`
    parameters: tuple[str, ...] = ("bout", "chance", "scratch")  # of the designer's function

    @classmethod
    def of(cls, combat: Combat, *, checked: bool) -> "Fight":
        gives = "bout, chance, scratch" if combat.scratch else "bout, chance"
        fight = adapted(combat.fight, "bout, chance, scratch", gives)
        scratch = dtype_of(combat.scratch or Record)
        facets = (len(combat.outcomes), *(most + 1 for most in combat.measures.values()))
        if not 0 < math.prod(facets) <= MAX_OUTCOMES:
            raise InputError(
                f"a fight's outcomes and measures may combine in {MAX_OUTCOMES:,} ways."
            )
        return cls(fight, combat.opening or _no_opening, facets, scratch, checked)

    @property
    def outcomes(self) -> int:
        """The numbers that it can return."""
        return math.prod(self.facets)

    def by_outcome(self, by_number: Any) -> Any:
        """Counts or chances, summed for each outcome and then for each amount of each measure."""
        joint = np.asarray(by_number[: self.outcomes]).reshape(self.facets, order="F")
        return np.concatenate(
            [np.moveaxis(joint, k, 0).reshape(n, -1).sum(1) for k, n in enumerate(self.facets)]
        )

    def outcomes_of(self, kept: Any) -> tuple[Any, ...]:
        """The outcome of each of these fights, and then its amount of each measure."""
        if self.numbers:
            return tuple(kept.reshape(-1, 1 + self.numbers).T.astype(np.int64))
        return np.unravel_index(kept, self.facets, order="F")

    @property
    def parts(self) -> dict[str, Any]:
        """For a fault to be laid at."""
        return {"fight": _written_in(self.fight)}


@functools.lru_cache(maxsize=64)
def _written_in(adapter: Callable[..., int]) -> Any:
    return next(filter(is_designers, reached_from(adapter)), None)


@dataclass(frozen=True)
class FightCell:
    """One fight with its seed, ready to be rolled under any index. It keeps each outcome."""

    title: str
    fight: Fight
    outcomes: tuple[str, ...]
    bout: Bout
    seed: int
    measures: tuple[str, ...] = ()
    rotation = 1

    @property
    def packed(self) -> Any:
        return self.bout.packed

    def empty_tally(self) -> FightTally:
        counts = np.zeros(sum(self.fight.facets), np.int64)
        return FightTally(counts, np.zeros(2, np.int64), Counter())

    def largest_chunk(self, *, keep: bool) -> int | None:
        return _KEPT_PER_CHUNK if keep or self.fight.numbers else None

    def prepare(self) -> None:
        if not jit_is_off():
            _ = self._loop

    def play(self, indices: range, *, keep: bool = False) -> Played:
        if jit_is_off():
            return self.play_plainly(indices, keep=keep)
        loop, (work, bout, *rest) = self._loop, self._arguments(indices, keep)
        with faults.compiled_faults(lambda: int(work.index)):
            loop(work, bout, *rest)
        return self._played(work, rest[0], len(indices))

    def play_plainly(self, indices: range, *, keep: bool = False) -> Played:
        work, bout, *rest = self._arguments(indices, keep)
        with faults.plain_faults(lambda: int(work.index), self.fight.parts):
            _build_loop(self.fight)(plain(work), plain(bout, frozen=True), *map(plain, rest))
        return self._played(work, rest[0], len(indices))

    def explain(self, fault: faults.Fault) -> InputError:
        cause = faults.traced(fault, self.play_plainly, self.fight.fight).cause
        sides = f"{self.bout.attacker} against {self.bout.defender}"
        return InputError(f"{cause}\nThis was in fight {fault.index} of {sides}.")

    def code(self) -> str:
        return _code_of(self.fight, edition_of(_build_loop(self.fight)))

    def identity(self) -> str:
        """A hash of all that goes into these fights."""
        return fingerprint(self.code(), Portable(self.packed).digest(), self.key, self.bout.opens)

    def __reduce__(self) -> tuple[Any, ...]:
        bout, copy = dataclasses.replace(self.bout, packed=Portable(self.packed)), Copier().copy
        parts = {"fight": copy(self.fight.fight), "opening": copy(self.fight.opening)}
        fight = dataclasses.replace(self.fight, **parts)
        return FightCell, (self.title, fight, self.outcomes, bout, self.seed, self.measures)

    @functools.cached_property
    def key(self) -> Key:
        return key_for(self.seed, [self.bout.attacker, self.bout.defender], "combat")

    @functools.cached_property
    def _loop(self) -> Callable[..., None]:
        checked, (work, bout, *rest) = self.fight.checked, self._arguments(range(0), keep=False)
        own = type_of(work, checked=checked), type_of(bout, checked=checked, frozen=True)
        kinds = (*own, *(type_of(value, checked=checked) for value in rest))
        return compile_procedure(_build_loop(self.fight), kinds, self.title, checked=checked)

    def _arguments(self, chunk: range, keep: bool) -> tuple[Any, ...]:
        work = allocate(dtype_of(_Workspace))
        work.opens = self.bout.opens
        kept: Any = np.zeros(len(chunk) if keep else 0, np.int16)
        if self.fight.numbers:  # They are counted from these rows, so they need no known range.
            kept = np.zeros(len(chunk) * (1 + self.fight.numbers), np.int32)
        return (
            work,
            self.packed,
            kept,
            allocate(self.fight.scratch),
            self.key,
            chunk.start,
            chunk.stop,
        )

    def _played(self, work: Any, kept: Any, fights: int) -> Played:
        counts, amounts = self.fight.by_outcome(work.counts), Counter[tuple[int, int]]()
        for place in range(self.fight.numbers if fights else 0):
            column = kept[1 + place :: 1 + self.fight.numbers]
            least = int(column.min())
            times = np.bincount(column - least)
            amounts.update({(place, least + int(k)): int(times[k]) for k in times.nonzero()[0]})
        return Played(FightTally(counts, np.array([work.digest, fights]), amounts), kept)


@functools.lru_cache(maxsize=64)
def _code_of(fight: Fight, _: str) -> str:
    sources = {sources_of(function) for function in reached_from(fight.fight)[:2]}
    return fingerprint(_build_loop(fight), repr(fight.scratch), sorted(sources))


@functools.lru_cache(maxsize=64)
def build_attempt(parts: Fight) -> Callable[[Packed, Any, Any], int]:
    """One call of `fight`, which gives an outcome or AGAIN."""
    fight, kinds = parts.fight, parts.outcomes

    def attempt(bout: Packed, chance: Stream, scratch: Any) -> int:
        clear(scratch)
        outcome = return_checks.whole(fight(bout, chance, scratch))
        if not 0 <= outcome < kinds and outcome != AGAIN:
            raise Breach(FaultCode.CRASH, "fight", _NO_OUTCOME)
        return outcome

    return inlined(attempt)


@functools.lru_cache(maxsize=64)
def _build_loop(parts: Fight) -> Callable[..., None]:
    attempt, opening, open_lanes = build_attempt(parts), parts.opening, _build_openings(parts)
    keep = _keep_numbers if parts.numbers else _keep_outcome

    def roll_fights(
        work: _Workspace,
        bout: Packed,
        kept: Array[int],
        scratch: Any,
        key: Key,
        first: int,
        stop: int,
    ) -> None:
        for start in range(first, stop, _LANES):
            lanes = min(_LANES, stop - start)
            left, digest = lanes, 0
            if work.opens:
                # Two short loops run faster than one whose every step waits for the last.
                fill_with_first_bits(work.words, key, start)
                left, digest = open_lanes(work, bout, lanes)
                if len(kept):
                    for lane in range(lanes):
                        kept[start - first + lane] = opening(bout, work.words[lane])
            for waiting in range(left):
                lane = work.undecided[waiting] if work.opens else waiting
                work.index, outcome, attempts = start + lane, AGAIN, 0
                open_stream(work.chance, key, start + lane)
                word = work.chance.ahead
                while outcome == AGAIN:
                    if attempts == MAX_LAPS:
                        raise Breach(FaultCode.ENDLESS, "fight", _ENDLESS)
                    outcome, attempts = attempt(bout, work.chance, scratch), attempts + 1
                work.counts[outcome] += 1
                outcome = keep(kept, start - first + lane, outcome, scratch)
                digest = add(digest, _mark(word, outcome))
            work.digest = add(work.digest, digest)

    return roll_fights


@kernel
def _keep_outcome(kept: Array[int], row: int, outcome: int, scratch: Any) -> int:
    if len(kept):
        kept[row] = outcome
    return outcome


@kernel
def _keep_numbers(kept: Array[int], row: int, outcome: int, scratch: Any) -> int:
    """It gives what stands for them all in the digest."""
    start = row * (1 + len(scratch.numbers))
    kept[start] = outcome
    for place in range(len(scratch.numbers)):
        kept[start + 1 + place] = scratch.numbers[place]
        outcome = add(mix(outcome + 1), scratch.numbers[place])
    return shift_right(mix(outcome), 2)  # with room for `_mark` to add to it


def _build_openings(parts: Fight) -> Callable[[_Workspace, Packed, int], tuple[int, int]]:
    """Counts the fights that their opening settles, and lists the others.

    It gives how many those are, and the digest of the settled ones.
    """
    opening, kinds = parts.opening, parts.outcomes

    def side_by_side(work: _Workspace, bout: Packed, lanes: int) -> tuple[int, int]:
        digest = 0
        for lane in range(lanes):
            outcome = work.outcomes[lane] = opening(bout, work.words[lane])
            digest = add(digest, _mark(work.words[lane], outcome))
        return _count_outcomes(work, lanes, kinds), digest

    def one_by_one(work: _Workspace, bout: Packed, lanes: int) -> tuple[int, int]:
        listed = digest = 0
        for lane in range(lanes):
            outcome = opening(bout, work.words[lane])
            digest = add(digest, _mark(work.words[lane], outcome))
            if outcome == UNDECIDED:
                work.undecided[listed], listed = lane, listed + 1
            else:
                work.counts[outcome] += 1
        return listed, digest

    return inlined(side_by_side if kinds <= _IN_A_BYTE else one_by_one)


@kernel
def _count_outcomes(work: _Workspace, lanes: int, kinds: int) -> int:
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
