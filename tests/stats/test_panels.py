"""Intervals that allow for the habits of a panel's members."""

import numpy as np
from scipy import stats

from dicesim.stats import intervals, panels
from tests.margins import assert_rates_agree, assert_seldom

GAMES = 10_000  # of each member


def interval_of(rates):
    plain = intervals.rate(float(np.mean(rates)), GAMES * len(rates), 0.95)
    return plain, panels.widened(plain, [panels.Vote(r, 1 / len(rates)) for r in rates], 0.95)


def test_members_that_disagree_give_students_interval():
    for rates in ([0.4, 0.5], [0.4, 0.45, 0.6], [0.41, 0.25, 0.2, 0.14]):
        expected = stats.t.interval(0.95, len(rates) - 1, np.mean(rates), stats.sem(rates))
        assert np.allclose(interval_of(rates)[1][1:], expected, atol=1e-3)


def test_dice_alone_seldom_widen_an_interval():
    draws = np.random.default_rng(0).binomial(GAMES, 0.3, (5_000, 4)) / GAMES
    assert_seldom([plain != wide for plain, wide in map(interval_of, draws)], 0.001)


def test_it_covers_the_rate_of_all_the_bots_that_training_could_give():
    generator = np.random.default_rng(0)
    draws = generator.binomial(GAMES, generator.normal(0.5, 0.05, (2_000, 4))) / GAMES
    covered = [wide.low <= 0.5 <= wide.high for _, wide in map(interval_of, draws)]
    assert_rates_agree(np.mean(covered), 0.95, len(covered))
