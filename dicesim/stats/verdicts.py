"""Judges an estimate against its allowed range, and says how many games would decide it."""

import math
from typing import NamedTuple

from dicesim.stats.intervals import Estimate, independent, jointly

PASS, UNDECIDED, FAIL = "pass", "undecided", "fail"
FALSE_FAILURES = 0.01  # the chance of any, in one experiment

Range = tuple[float, float]


class Tail(NamedTuple):
    """Of a mean. The part of its interval that is for unseen values shrinks the fastest."""

    deviation: float  # of one game's value
    reach: float  # how far that may lie from the mean

    def variance_at(self, margin: float) -> float:
        return self.deviation**2 + margin * self.reach


class Judged(NamedTuple):
    verdict: str
    estimate: Estimate
    # For one that is undecided: the games that would decide it, if the value stays where it is.
    games: int | None = None
    store_more: bool = False  # whether the stored run needs that many too
    is_hopeless: bool = False  # whether new games alone cannot decide it, wherever the value is


def confidence_for(claims: int, looks: int = 1) -> float:
    """Of each interval, so that all of them hold at every look."""
    return jointly(1 - FALSE_FAILURES, max(1, claims) * looks)


def _verdict(estimate: Estimate, allowed: Range) -> str:
    if allowed[0] <= estimate.low and estimate.high <= allowed[1]:
        return PASS
    return FAIL if estimate.high < allowed[0] or estimate.low > allowed[1] else UNDECIDED


def _crossings(estimate: Estimate, allowed: Range) -> list[float]:
    """From the value to each bound that the interval has yet to clear, with its sign."""
    crossed = [bound for bound in allowed if estimate.low < bound < estimate.high]
    touched = [bound for bound in allowed if estimate.low <= bound <= estimate.high]
    return [bound - estimate.value for bound in crossed or touched]


def _arm(estimate: Estimate, direction: float) -> float:
    return estimate.high - estimate.value if direction > 0 else estimate.value - estimate.low


def _games_for(variance: float, room: float, fewest: int) -> int | None:
    """`variance` is a squared arm times its games. The count is rounded up to two digits."""
    games = max(variance / room, fewest + 1) if room > 0 else math.inf
    if not math.isfinite(games):
        return None
    step = 10 ** max(0, math.floor(math.log10(games)) - 1)
    return int(math.ceil(games / step) * step)


def _most(counts: list[int | None]) -> int | None:
    return None if None in counts else max(count for count in counts if count is not None)


def judge_target(estimate: Estimate, games: int, allowed: Range) -> Judged:
    verdict = _verdict(estimate, allowed)
    if verdict != UNDECIDED:
        return Judged(verdict, estimate)
    gaps = _crossings(estimate, allowed)
    needed = [_games_for(_arm(estimate, gap) ** 2 * games, gap**2, games) for gap in gaps]
    return Judged(verdict, estimate, _most(needed))


def judge_drift(
    stored: Estimate,
    stored_games: int,
    now: Estimate,
    games: int,
    tolerance: float,
    tail: Tail | None = None,
) -> Judged:
    drift = independent(stored, now)
    verdict = _verdict(drift, (-tolerance, tolerance))
    if verdict != UNDECIDED:
        return Judged(verdict, drift)
    arms = [(_arm(stored, -g), _arm(now, g), g) for g in _crossings(drift, (-tolerance, tolerance))]
    alone = _most([_games_for(new**2 * games, gap**2 - old**2, games) for old, new, gap in arms])
    if alone is not None:
        return Judged(verdict, drift, alone)
    both = [
        _games_for(old**2 * stored_games + new**2 * games, gap**2, stored_games)
        for old, new, gap in arms
    ]
    may_fail = stored.low - tolerance > now.low or now.high > stored.high + tolerance
    is_hopeless = is_too_small(stored, tolerance) and not may_fail
    to_store = _most(both)
    if is_too_small(stored, tolerance):  # Then the drift seen so far is mostly noise.
        to_store = games_to_store(stored, stored_games, tolerance, tail)
    return Judged(verdict, drift, to_store, True, is_hopeless)


def is_too_small(stored: Estimate, tolerance: float) -> bool:
    """Whether the stored interval alone keeps an unmoved figure from passing."""
    return stored.margin > tolerance


def games_to_store(
    stored: Estimate, games: int, tolerance: float, tail: Tail | None = None
) -> int | None:
    """With this many in both runs, an unmoved figure is all but sure to pass."""
    margin, variance = tolerance / math.sqrt(8), stored.margin**2 * games
    if tail and tail.variance_at(stored.margin):
        variance *= tail.variance_at(margin) / tail.variance_at(stored.margin)
    return _games_for(variance, margin**2, games)
