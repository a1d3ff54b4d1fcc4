"""Margins for statistical tests, which follow from their sample sizes."""

import numpy as np
from scipy import stats

# A correct program strays this far once in 150,000 comparisons.
STANDARD_ERRORS = 4.5


def assert_rates_agree(measured, expected, games, expected_games=np.inf):
    """`expected` is exact, unless it was itself measured on `expected_games`."""
    measured, expected = np.asarray(measured, float), np.asarray(expected, float)
    pooled = expected if np.isinf(expected_games) else (measured + expected) / 2
    variance = pooled * (1 - pooled) * (1 / games + 1 / expected_games)
    margin = STANDARD_ERRORS * np.sqrt(variance) + 1 / games
    assert (np.abs(measured - expected) <= margin).all(), f"{measured} against {expected}"


def assert_seldom(happened, rate):
    """That these trials are no sign of a chance above `rate`."""
    assert stats.binomtest(sum(happened), len(happened), rate, "greater").pvalue > 0.001, happened
