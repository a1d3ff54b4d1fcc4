"""Intervals for games that the members of a panel of bots have taken in turn."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from dicesim.stats.intervals import Estimate, z_score

# By the number of members: the chi-square that dice alone pass once in a thousand times, and
# Student's t for a 95% interval.
_BEYOND_THE_DICE = {2: 10.828, 3: 13.816, 4: 16.266}
_STUDENTS_T = {2: 12.706, 3: 4.303, 4: 3.182}
_USUAL = 0.95


class Vote(NamedTuple):
    """A figure in one member's games."""

    value: float
    weight: float  # its share of the games


def gaps(before: Sequence[Vote], after: Sequence[Vote]) -> list[Vote]:
    """Member by member. A side that no panel has played has no votes."""
    if len(before) == len(after):
        return [
            Vote(new.value - old.value, new.weight) for old, new in zip(before, after, strict=True)
        ]
    return list(before or after)


def widened(
    estimate: Estimate,
    votes: Sequence[Vote],
    confidence: float,
    bounds: tuple[float, float] = (-math.inf, math.inf),
) -> Estimate:
    """If the members differ by more than the dice explain, each counts as one draw of a bot.

    At 95% that is Student's interval, which reaches past every member. For another confidence it
    is stretched as a normal one would be, since Student's for so few would then rule out nothing.
    """
    count, z = len(votes), z_score(confidence)
    if count < 2:
        return estimate
    centre = sum(vote.value * vote.weight for vote in votes)
    scatter = sum(vote.weight * (vote.value - centre) ** 2 for vote in votes)
    if scatter <= max(_BEYOND_THE_DICE[count] * (estimate.margin / z) ** 2, 1e-18):
        return estimate
    arm = _STUDENTS_T[count] * math.sqrt(scatter / (count - 1)) * z / z_score(_USUAL)
    low, high = max(estimate.value - arm, bounds[0]), min(estimate.value + arm, bounds[1])
    return Estimate(estimate.value, min(low, estimate.low), max(high, estimate.high))
