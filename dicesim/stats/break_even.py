"""Finds where a gain that falls with the price is zero, from its measures at whole steps."""

import itertools
import math
from collections.abc import Callable, Mapping

from dicesim.stats.intervals import Estimate

MOST_STEPS = 10

Gains = Mapping[int, Estimate | None]  # by step. None where there is nothing to measure


def explored(measure: Callable[[int], Estimate | None], lowest: int) -> Gains:
    """From step 0, outwards until the gain has each sign, and then inwards."""
    gains = {0: measure(0)}
    while len(gains) < MOST_STEPS and (step := _next_step(gains, lowest)) is not None:
        gains[step] = measure(step)
    return dict(sorted(gains.items()))


def _measured(gains: Gains) -> dict[int, Estimate]:
    return {step: gain for step, gain in sorted(gains.items()) if gain}


def _next_step(gains: Gains, lowest: int) -> int | None:
    known, stride = _measured(gains), max(1, max(gains) - min(gains))
    signs = [gain.sign for gain in known.values()]
    down = max(lowest, min(gains) - stride) if 1 not in signs and min(gains) > lowest else None
    if not known:
        return down
    top = max(known)
    barred = min((step for step in gains if step > top), default=None)
    up = top + stride if barred is None else (top + barred) // 2
    is_bounded = [sign for sign in signs if sign][-1:] == [-1]
    outwards = [down, None if is_bounded or up == top else up]
    pairs = [(a, b) for a, b in itertools.pairwise(sorted(gains)) if b - a > 1]
    pairs = [(a, b) for a, b in pairs if a in known and b in known]
    crossings = [(a + b) // 2 for a, b in pairs if known[a].value > 0 >= known[b].value]
    edges = [(a + b) // 2 for a, b in pairs if known[a].sign != known[b].sign]
    steps = [*(outwards[::-1] if known[top].value > 0 else outwards), *crossings, *edges]
    return next((step for step in steps if step is not None), None)


def zero_of(gains: Gains, lowest: int) -> Estimate | None:
    """Its interval runs from the last clear gain to the first clear loss.

    Between two neighbouring steps, a gain and its interval are taken to be straight. If no step
    loses, the zero is put at the last clear gain, and its interval has an open end.
    """
    known = _measured(gains)
    ups, downs = ([step for step in known if known[step].sign == sign] for sign in (1, -1))
    if not ups and not downs:
        return None

    def crossing(a: int, b: int, end: int) -> float:
        return a + (b - a) * known[a][end] / (known[a][end] - known[b][end])

    low: float = -math.inf if min(known) in downs and min(known) == lowest else lowest
    if before := [step for step in ups if step < min(downs, default=math.inf)]:
        low = crossing(before[-1], before[-1] + 1, 1) if before[-1] + 1 in known else before[-1]
    high = math.inf
    if after := [step for step in downs if step > max(ups, default=-math.inf)]:
        high = crossing(after[0] - 1, after[0], 2) if after[0] - 1 in known else after[0]
    zeros = [
        crossing(a, b, 0)
        for a, b in itertools.pairwise(known)
        if known[a].value >= 0 >= known[b].value and known[a].value > known[b].value
    ]
    zeros = [zero for zero in zeros if low <= zero <= high]
    value = (zeros[0] + zeros[-1]) / 2 if zeros else low if before else min(min(known), high)
    return Estimate(min(max(value, low), high), low, high)
