"""Exact odds beside icepool's, in processor time, on one thread.

Both are warm. icepool gets a fresh die for each call, but keeps what it has learned about pools,
while dicesim keeps only its compiled code. icepool's exploding dice stop at the least depth at
which the two agree to 10^-12.
"""

import functools
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import icepool

import dicesim
from benchmarks.report import Figure
from dicesim import kit
from dicesim.engine.fights.exact.odds import exact_odds
from dicesim.games import find_game
from dicesim.studies.kinds import COMBAT
from dicesim.studies.plan.request import Setup

_ROUNDS, _SECONDS = 5, 0.1
_AGREEMENT = 1e-12

Chances = Mapping[int, float]


class Dice(kit.Record):
    red: kit.Pile[int] = kit.pile(6)
    white: kit.Pile[int] = kit.pile(2)


def armies(attacker: int, defender: int, chance: kit.Stream, scratch: Dice) -> int:
    while attacker and defender:
        kit.roll_many(chance, scratch.red, min(attacker, 3), 6)
        kit.roll_many(chance, scratch.white, min(defender, 2), 6)
        kit.sort(scratch.red, reverse=True)
        kit.sort(scratch.white, reverse=True)
        for pair in range(min(len(scratch.red), len(scratch.white))):
            if scratch.red[pair] > scratch.white[pair]:
                defender -= 1
            else:
                attacker -= 1
    return kit.ATTACKER if attacker else kit.DEFENDER


def exploding(attacker: int, defender: int, chance: kit.Stream) -> int:
    hits = 0
    while attacker > 0:
        face = kit.roll(chance, 6)
        hits += face >= 5
        attacker -= face < 6
    return kit.ATTACKER if hits >= defender else kit.DEFENDER


def hits(attacker: int, defender: int, chance: kit.Stream) -> int:
    total = 0
    for _ in range(attacker):
        total += kit.roll(chance, 6) >= defender
    return total


def roll_and_keep(attacker: int, defender: int, chance: kit.Stream, scratch: Dice) -> int:
    kit.roll_many(chance, scratch.red, attacker, 6)
    kit.explode(chance, scratch.red, 6)
    kit.keep_highest(scratch.red, defender)
    return sum(scratch.red)


def _d6() -> Any:
    return icepool.Die(range(1, 7))


def _chances(die: Any) -> Chances:
    return {value: count / die.denominator() for value, count in die.items()}


def their_armies(attacker: int, defender: int, _: int) -> Chances:
    """A cached recursion, which is quicker than `map` with `repeat`."""
    d6 = _d6()

    @functools.cache
    def defenders_lost(red: int, white: int) -> Any:
        pairs = min(red, white)
        return d6.pool(red).highest(pairs).sort_pair(">", d6.pool(white).highest(pairs)).size()

    @functools.cache
    def loser(a: int, d: int) -> Any:
        if not a or not d:
            return int(a == 0)
        pairs = min(a, d, 2)
        return defenders_lost(min(a, 3), min(d, 2)).map(lambda n: loser(a - pairs + n, d - n))

    return _chances(loser(attacker, defender))


def their_exploding(attacker: int, defender: int, depth: int) -> Chances:
    die = icepool.Die([0, 0, 0, 0, 1, 1 + icepool.Again], again_depth=depth)
    return _chances((attacker @ die).map(lambda total: int(total < defender)))


def their_hits(attacker: int, defender: int, _: int) -> Chances:
    return _chances(attacker @ (_d6() >= defender))


def their_roll_and_keep(attacker: int, defender: int, depth: int) -> Chances:
    return _chances(_d6().explode(depth=depth).highest(attacker, defender))


CASES: dict[str, tuple[Any, Callable[[int, int, int], Chances], int, int]] = {
    "30 armies against 30": (armies, their_armies, 30, 30),
    "20 exploding dice": (exploding, their_exploding, 20, 10),
    "Hits of 6 dice": (hits, their_hits, 6, 4),
    "6 exploding, keep 3": (roll_and_keep, their_roll_and_keep, 6, 3),
}


def _agree(first: Chances, second: Chances) -> bool:
    return all(abs(first.get(k, 0) - second.get(k, 0)) < _AGREEMENT for k in {*first, *second})


def _best_seconds(*works: Callable[[], object]) -> list[float]:
    """They take turns."""
    best = [float("inf")] * len(works)
    for _ in range(_ROUNDS):
        for place, work in enumerate(works):
            started, calls = time.process_time(), 0
            while (spent := time.process_time() - started) < _SECONDS:
                work()
                calls += 1
            best[place] = min(best[place], spent / calls)
    return best


def _table_of(fight: Any, attacker: int, defender: int) -> object:
    return dicesim.combat(fight, attacker, defender, exact=True).table


def figures() -> Iterator[Figure]:
    for name, (fight, theirs, *sides) in CASES.items():
        setup = Setup(game=find_game(fight), entrants=list(map(str, sides)), exact=True)
        (cell,) = COMBAT.cells(COMBAT.request(setup))
        outcomes, amounts = exact_odds(cell)
        ours = {amount: p for (_, amount), p in amounts.items()} or dict(enumerate(outcomes))
        depth = next(depth for depth in range(30) if _agree(ours, theirs(*sides, depth)))
        *own, yardstick = _best_seconds(
            functools.partial(exact_odds, cell),
            functools.partial(_table_of, fight, *sides),
            functools.partial(theirs, *sides, depth),
        )
        for part, seconds in zip(("the odds", "combat"), own, strict=True):
            times = (f"{1_000 * each:.3g} ms" for each in (seconds, yardstick))
            yield Figure(f"{name}: {part}", yardstick / seconds, "x", 1, None, *times)
