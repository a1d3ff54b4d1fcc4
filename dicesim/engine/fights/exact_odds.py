"""Exact odds of any fight, by taking every way that its dice can fall, one after another.

The fight is compiled a second time, with its sources of chance swapped for ones that follow a
path. The path counts up like an odometer until no choice is left.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from dicesim.engine.backend.compiling.compiler import compile_procedure, jit_is_off
from dicesim.engine.backend.compiling.copies import Copier
from dicesim.engine.backend.compiling.reach import reached_from
from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.native import type_of
from dicesim.engine.fights.fight_loop import MAX_OUTCOMES, Fight, build_attempt
from dicesim.engine.game.contract import Packed
from dicesim.engine.game.fight_definition import AGAIN
from dicesim.engine.kernel import dice, streams
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import Array, Record, allocate, array, dtype_of
from dicesim.engine.kernel.streams import Stream
from dicesim.engine.play import faults
from dicesim.errors import InputError

MAX_WAYS = 100_000_000

_WAYS_PER_CALL = 1_000_000  # so that Ctrl-C is heard
_MAX_DEPTH = 4_096
# A path that has become less likely than this is finished with real dice. That ends a die that
# explodes without limit. Together, such paths may weigh no more than the second figure.
_FAINT, _MOST_GUESSED = 1e-22, 1e-14
_ROLL_IT = "Roll it instead, without --exact."


class _Path(Record):
    origin: int  # These take what `next_turn` writes.
    position: int
    ahead: int
    turn: int
    luck: Stream
    depth: int
    known: int  # how many steps are settled
    chance: float
    is_guessed: bool
    choices: Array[int] = array(_MAX_DEPTH)
    limits: Array[int] = array(_MAX_DEPTH)


class _Sum(Record):
    total: float
    lost: float  # to rounding, as in Kahan's summation


class _Walk(Record):
    path: _Path
    ways: int
    is_done: bool
    guessed: float
    sums: Array[_Sum] = array(MAX_OUTCOMES + 1)  # The last is for AGAIN.


def exact_odds(fight: Fight, bout: Packed, title: str) -> list[float]:
    swaps = {streams.below: _below, dice.pick: _pick, dice.happens: _happens}
    copy = Copier(swaps).copy(build_attempt(fight))
    if streams.bits in reached_from(copy, short_of=swaps.values()):
        raise InputError(f"{title} draws raw bits, which cannot be walked through. {_ROLL_IT}")
    loop, walk, scratch = _build_walk(copy), allocate(dtype_of(_Walk)), allocate(fight.scratch)
    streams.open_at(plain(walk).path.luck, 0, 1)
    proxies = plain(walk), plain(bout, frozen=True), plain(scratch)
    if jit_is_off():
        step = functools.partial(loop, *proxies)
    else:
        kinds = [type_of(part, checked=True, frozen=part is bout) for part in (walk, bout, scratch)]
        compiled = compile_procedure(loop, kinds, f"the exact odds of {title}", checked=True)
        step = functools.partial(compiled, walk, bout, scratch)
    try:
        while not walk.is_done:
            with faults.compiled_faults(int):
                step()
            _check_size(walk, title)
    except faults.Fault as fault:

        def again(_: range) -> None:
            with faults.plain_faults(int, fight.parts):
                walk.path.depth, walk.path.chance = 0, 1.0
                copy(proxies[1], proxies[0].path, proxies[2])

        raise InputError(faults.traced(fault, again, fight.fight).cause) from None
    chances = [float(part.total) for part in walk.sums[: fight.outcomes]]
    if walk.guessed > _MOST_GUESSED * sum(chances) or not any(chances):
        raise InputError(f"{title} goes on too long to be walked through. {_ROLL_IT}")
    return [float(chance) / sum(chances) for chance in chances]


def _check_size(walk: Any, title: str) -> None:
    """From the part that is walked, a fight that is far too large is known at once."""
    path, share, behind = walk.path, 1.0, 0.0
    for choice, limit in zip(path.choices[: path.known], path.limits, strict=False):
        share /= int(limit)
        behind += share * int(choice)
    if not walk.is_done and (walk.ways >= MAX_WAYS or behind < 1e-6 * walk.ways / MAX_WAYS):
        raise InputError(
            f"the dice of {title} can fall in more than the limit of {MAX_WAYS:,} ways. "
            f"{_ROLL_IT} If it loops to break a tie, return AGAIN there."
        )


def _build_walk(attempt: Callable[..., int]) -> Callable[..., None]:
    def walk_on(walk: _Walk, bout: Packed, scratch: Any) -> None:
        path = walk.path
        for _ in range(_WAYS_PER_CALL):
            path.depth, path.turn, path.chance, path.is_guessed = 0, 0, 1.0, False
            outcome = attempt(bout, path, scratch)
            _add(walk.sums[MAX_OUTCOMES if outcome == AGAIN else outcome], path.chance)
            if path.is_guessed:
                walk.guessed += path.chance
            walk.ways += 1
            if not _next_path(path):
                walk.is_done = True
                return

    return walk_on


@kernel
def _add(into: _Sum, chance: float) -> None:
    corrected = chance - into.lost
    total = into.total + corrected
    into.lost = (total - into.total) - corrected
    into.total = total


@kernel
def _next_path(path: _Path) -> bool:
    for step in range(path.depth - 1, -1, -1):
        if path.choices[step] + 1 < path.limits[step]:
            path.choices[step] += 1
            path.known = step + 1
            return True
    return False


@kernel
def _is_faint(path: _Path) -> bool:
    path.is_guessed = path.chance < _FAINT or path.depth == _MAX_DEPTH
    return path.is_guessed


@kernel
def _branch(path: _Path, limit: int) -> int:
    step = path.depth
    if step >= path.known:
        path.choices[step], path.limits[step] = 0, limit
    path.depth += 1
    return path.choices[step]


@kernel
def _below(path: _Path, limit: int) -> int:
    streams.check_limit(path.luck, limit)
    if _is_faint(path):
        return streams.below(path.luck, limit)
    path.chance /= limit
    return _branch(path, limit)


@kernel
def _pick(path: _Path, weights: Sequence[float]) -> int:
    if _is_faint(path):
        return dice.pick(path.luck, weights)
    total, possible = dice.total_weight(weights), 0
    for weight in weights:
        possible += weight > 0
    left, chosen = _branch(path, possible), 0
    for index in range(len(weights)):
        if weights[index] > 0 and left >= 0:
            chosen = index
            left -= 1
    path.chance *= weights[chosen] / total
    return chosen


@kernel
def _happens(path: _Path, probability: float) -> bool:
    dice.check_probability(probability)
    return _pick(path, (1.0 - probability, 1.0 * probability)) == 1
