"""Confidence intervals for rates, means and their differences."""

import functools
import math
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import NamedTuple

_MANY = 1_000  # from here on, Student's t is within 0.3% of the normal
_ENOUGH = 100  # from here on, Fisher's series gives it to seven digits or more
# Its terms, in rising powers of 1 / freedom: a divisor, and the factors of z, z^3, z^5 and so on.
_SERIES = (
    (1, (1,)),
    (4, (1, 1)),
    (96, (3, 16, 5)),
    (384, (-15, 17, 19, 3)),
    (92_160, (-945, -1_920, 1_482, 776, 79)),
    (368_640, (17_955, -765, -1_782, 930, 339, 27)),
)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """The longer arm of the interval."""
        return max(self.value - self.low, self.high - self.value)

    def shifted(self, by: float) -> "Estimate":
        return Estimate(self.value + by, self.low + by, self.high + by)

    def times(self, factor: float) -> "Estimate":
        low, high = sorted((self.low * factor, self.high * factor))
        return Estimate(self.value * factor, low, high)

    @property
    def sign(self) -> int:
        """1 if it is clearly above 0, -1 if clearly below, and else 0."""
        return 1 if self.low > 0 else -1 if self.high < 0 else 0


@functools.lru_cache(maxsize=64)
def z_score(confidence: float) -> float:
    return -NormalDist().inv_cdf((1 - confidence) / 2)


def jointly(confidence: float, claims: int) -> float:
    """The confidence for each of several claims that are to hold together (Bonferroni)."""
    return 1 - (1 - confidence) / claims


def rate(value: float, games: int, confidence: float) -> Estimate:
    """Wilson's interval. Split wins vary less than whole ones, so for them it errs wide."""
    pull = z_score(confidence) ** 2 / games
    centre = (value + pull / 2) / (1 + pull)
    arm = math.sqrt(max(0, pull * value * (1 - value)) + pull**2 / 4) / (1 + pull)
    low = 0.0 if value <= 0 else max(0.0, centre - arm)
    high = 1.0 if value >= 1 else min(1.0, centre + arm)
    return Estimate(value, low, high)


def strict_rate(value: float, games: int, confidence: float) -> Estimate:
    """Clopper and Pearson's interval, for verdicts: far out, Wilson's is short for rare events."""
    from scipy.special import betaincinv  # slow to import, so only when it matters

    wins, losses, tail = value * games, (1 - value) * games, (1 - confidence) / 2
    low = float(betaincinv(wins, losses + 1, tail)) if value > 0 else 0.0
    high = 1 - float(betaincinv(losses, wins + 1, tail)) if value < 1 else 1.0
    return Estimate(value, low, high)


def paired(
    difference: float, squares: float, pairs: int, confidence: float, reach: float = 1
) -> Estimate:
    """For the mean difference between twins, from the sum of its squares.

    Two pairs are added that differ by `reach`, one each way. Without them, an effect that has been
    seen a few times or not at all would be taken for certain.
    """
    size = pairs + 2
    centre = difference * pairs / size
    variance = max(0.0, (squares + 2 * reach**2) / size - centre**2) / (size - 1)
    arm = _t_score(confidence, size - 1) * math.sqrt(variance)
    return Estimate(difference, min(difference, centre - arm), max(difference, centre + arm))


def independent(before: Estimate, after: Estimate) -> Estimate:
    """For the difference between two independent estimates, from their own intervals (Newcombe)."""
    difference = after.value - before.value
    down = math.hypot(after.value - after.low, before.high - before.value)
    up = math.hypot(after.high - after.value, before.value - before.low)
    return Estimate(difference, difference - down, difference + up)


def exceeds_all(first: Estimate, rivals: Sequence[Estimate]) -> bool:
    """Whether there are rivals, and it is clearly above each. Every one of the tests must pass, so
    their number needs no correction.
    """
    return bool(rivals) and all(independent(rival, first).low > 0 for rival in rivals)


def mean(
    total: int, squares: int, games: int, confidence: float, bounds: tuple[float, float]
) -> Estimate:
    """For the mean of whole numbers that lie within `bounds`.

    It is Student's interval, widened as Wilson's is: were the true mean at one end, games that
    have not been seen would have moved it there, and they may lie as far out as that bound.
    """
    value = total / games
    if games == 1:
        return Estimate(value, *map(float, bounds))
    variance = (squares * games - total * total) / games / (games - 1)
    pull = _t_score(confidence, games - 1) ** 2 / games

    def arm(room: float) -> float:
        """Solves arm^2 = pull * (variance + arm * growth)."""
        half = pull * max(0, room - variance / room) / 2 if room > 0 else 0
        return max(0, min(room, half + math.sqrt(half**2 + pull * variance)))

    return Estimate(value, value - arm(value - bounds[0]), value + arm(bounds[1] - value))


def student(value: float, deviation: float, count: int, confidence: float) -> Estimate:
    """For the mean of a few values with no known bounds."""
    arm = _t_score(confidence, count - 1) * deviation / math.sqrt(count) if count > 1 else math.inf
    return Estimate(value, value - arm, value + arm)


def bounds_of_a_count(total: int, squares: int) -> tuple[float, float]:
    """For one with no known end: from 0 to well past the size that it has been seen to have."""
    return 0, 2 * squares / total if total else 1


@functools.lru_cache(maxsize=64)
def _t_score(confidence: float, freedom: int) -> float:
    z = z_score(confidence)
    if freedom >= _MANY:
        return z
    if freedom >= _ENOUGH:
        return math.fsum(
            factor * z ** (2 * place + 1) / divisor / freedom**power
            for power, (divisor, factors) in enumerate(_SERIES)
            for place, factor in enumerate(factors)
        )
    from scipy.special import stdtrit  # slow to import, so only when it matters

    return float(stdtrit(freedom, (1 + confidence) / 2))


def spread(
    rates: Sequence[float],
    fair: float,
    games: int,
    confidence: float,
    rate: Callable[[float, int, float], Estimate] = rate,
) -> Estimate:
    """The largest distance of any rate from the fair one.

    The interval follows from intervals that hold for all the rates at once. Resampling would
    not do: the largest of many noisy distances is too large, so a fair game would look unfair.
    """
    each = jointly(confidence, len(rates))
    gaps = [rate(value, games, each).shifted(-fair) for value in rates]
    return Estimate(
        max(abs(gap.value) for gap in gaps),
        max(max(gap.low, -gap.high, 0.0) for gap in gaps),
        max(max(gap.high, -gap.low) for gap in gaps),
    )
