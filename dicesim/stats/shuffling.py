"""Tests a few observed games against many simulated ones, by shuffling which are which."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate

Values = np.ndarray[Any, Any]

_DRAWS_IN_A_TAIL, _MOST_DRAWS = 20, 400_000
_VALUES_AT_ONCE = 2_000_000


class Fit(NamedTuple):
    observed: Estimate
    simulated: float  # for the same mix of groups
    games: int  # of the observed games
    deviation: float  # of one game
    distance: float  # between the two, in standard errors

    @property
    def differs(self) -> bool:
        return not self.observed.low <= self.simulated <= self.observed.high

    def is_within(self, margin: float) -> bool:
        return (
            max(self.simulated - self.observed.low, self.observed.high - self.simulated) <= margin
        )


def fit_of(
    groups: Sequence[tuple[Values, Values]], confidence: float, seed: int, *, is_rate: bool
) -> Fit:
    """Each group has its observed values and its simulated ones.

    The interval is the observed games' own, widened to hold whatever the permutation test cannot
    reject. So it misses the simulated figure by chance no more often than the confidence allows,
    however few or skewed the games are.
    """
    observed = np.concatenate([own for own, _ in groups]).astype(float)
    count, value, tail = len(observed), float(observed.mean()), (1 - confidence) / 2
    simulated = sum(len(own) * float(others.mean(dtype=float)) for own, others in groups) / count
    draws, dice = min(math.ceil(_DRAWS_IN_A_TAIL / tail), _MOST_DRAWS), np.random.default_rng(seed)
    means = np.sort(sum(_shuffled_totals(*group, draws, dice) for group in groups) / count)
    beyond = math.floor(tail * (draws + 1)) - 1
    least, most = (means[beyond], means[-1 - beyond]) if beyond >= 0 else (-math.inf, math.inf)
    scatter = float(observed.std(ddof=1)) if count > 1 else 0.0
    own = intervals.student(value, scatter, count, confidence)
    if is_rate:
        own = intervals.strict_rate(value, count, confidence)
    slack = 1e-9 * max(1, abs(value))  # Sums in another order differ in their last digits.
    low = min(own.low, value - (most - simulated) - slack)
    high = max(own.high, value + (simulated - least) + slack)
    low, high = (max(low, 0), min(high, 1)) if is_rate else (low, high)
    error = float(means.std())
    distance = (value - float(means.mean())) / error if error > slack else 0.0
    deviation = max(scatter, error * math.sqrt(count))
    return Fit(Estimate(value, float(low), float(high)), simulated, count, deviation, distance)


def _shuffled_totals(own: Values, others: Values, draws: int, dice: np.random.Generator) -> Values:
    values, counts = np.unique(np.concatenate([own, others]).astype(float), return_counts=True)
    step = max(1, _VALUES_AT_ONCE // len(values))
    sizes = [min(step, draws - start) for start in range(0, draws, step)]
    method: Any = "count" if len(own) < len(values) else "marginals"
    drawn = (dice.multivariate_hypergeometric(counts, len(own), n, method) for n in sizes)
    return np.concatenate([each @ values for each in drawn])


def games_to_settle(fit: Fit, margin: float, confidence: float, *, is_rate: bool) -> int:
    """How many more would show it to differ, or to be within the margin, if it stays as it is."""
    gap = abs(fit.observed.value - fit.simulated)
    room = max(gap, margin - gap)
    needed = (intervals.z_score(confidence) * fit.deviation / room) ** 2
    if is_rate and room > gap:  # Even what never happens takes so many games to rule out.
        needed = max(needed, math.log(2 / (1 - confidence)) / room)
    more = max(needed - fit.games, fit.games / 4, 3)
    step = 10 ** max(0, math.floor(math.log10(more)) - 1)
    return int(math.ceil(more / step) * step)
