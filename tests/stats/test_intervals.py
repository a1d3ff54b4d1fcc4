"""Each kind of interval against an outside formula, and its coverage by seeded simulation."""

import itertools

import numpy as np
import pytest
from scipy import stats

from dicesim.stats import intervals, stopping
from tests.margins import STANDARD_ERRORS

TRIALS = 4_000
SLACK = STANDARD_ERRORS * np.sqrt(0.95 * 0.05 / TRIALS)


def coverage(estimates, truth):
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


@pytest.mark.parametrize("confidence", [0.95, 0.999])
@pytest.mark.parametrize(("wins", "games"), [(0, 1), (1, 1), (3, 7), (0, 500), (480, 10**6)])
def test_a_rate_has_wilsons_interval(wins, games, confidence):
    expected = stats.binomtest(wins, games).proportion_ci(confidence, method="wilson")
    assert intervals.rate(wins / games, games, confidence)[1:] == pytest.approx(tuple(expected))


@pytest.mark.parametrize("chance", [0.004, 0.25, 0.5])
def test_a_rates_interval_covers(chance):
    wins = np.random.default_rng(0).binomial(5_000, chance, TRIALS)
    estimates = [intervals.rate(count / 5_000, 5_000, 0.95) for count in wins]
    assert coverage(estimates, chance) == pytest.approx(0.95, abs=SLACK)


@pytest.mark.parametrize(("games", "mean"), [(10, 30), (2_000, 30), (200, 0.005)])
def test_a_means_interval_covers_even_for_a_count_that_is_rarely_above_zero(games, mean):
    samples = np.random.default_rng(0).poisson(mean, (TRIALS, games))
    sums = [(int(s.sum()), int(s @ s)) for s in samples]
    estimates = [intervals.mean(*s, games, 0.95, intervals.bounds_of_a_count(*s)) for s in sums]
    assert coverage(estimates, mean) >= 0.95 - SLACK


@pytest.mark.parametrize("worth", [1, 5, 100])
@pytest.mark.parametrize("expected", [0.3, 1, 3])
def test_the_interval_of_a_mean_or_its_change_covers_a_rare_event_of_any_worth(worth, expected):
    events = np.random.default_rng(0).binomial(1_000, expected / 1_000, TRIALS).tolist()
    truth = worth * expected / 1_000
    means = [intervals.mean(worth * n, worth**2 * n, 1_000, 0.95, (0, worth)) for n in events]
    changes = [
        intervals.paired(worth * n / 1_000, worth**2 * n, 1_000, 0.95, worth) for n in events
    ]
    assert min(coverage(means, truth), coverage(changes, truth)) >= 0.92


def test_a_means_interval_is_all_but_students_when_many_values_vary():
    sample = np.random.default_rng(0).integers(0, 1_000, 10_000)
    low, high = stats.ttest_1samp(sample, 0).confidence_interval()
    estimate = intervals.mean(int(sample.sum()), int(sample @ sample), 10_000, 0.95, (0, 999))
    assert estimate[1:] == pytest.approx((low, high), abs=0.01 * (high - low))


@pytest.mark.parametrize("rates", [[1 / 40] * 40, [0.3, 0.25, 0.25, 0.2]])
def test_the_spreads_interval_covers_also_in_a_fair_game(rates):
    fair = 1 / len(rates)
    wins = np.random.default_rng(0).multinomial(20_000, rates, TRIALS)
    estimates = [intervals.spread(row / 20_000, fair, 20_000, 0.95) for row in wins]
    assert coverage(estimates, max(abs(rate - fair) for rate in rates)) >= 0.95 - SLACK


def test_looks_are_whole_rotations_and_one_is_where_any_rate_is_precise_enough():
    looks = list(itertools.takewhile(lambda n: n < 250_000, stopping.looks(0.002, 0.95, 12)))
    assert looks == sorted(set(looks))
    assert all(games % 12 == 0 for games in looks)
    margins = [intervals.rate(p, looks[-1], 0.95).margin for p in np.linspace(0, 1, 1_001)]
    assert 0.0019 < max(margins) <= 0.002


def test_stopping_at_a_precision_keeps_the_coverage():
    generator, looks = (
        np.random.default_rng(0),
        list(itertools.islice(stopping.looks(0.01, 0.95, 1), 15)),
    )
    wins = generator.binomial(np.diff([0, *looks]), 0.1, (TRIALS, len(looks))).cumsum(axis=1)
    estimates = []
    for row in wins:
        seen = (intervals.rate(w / n, n, 0.95) for w, n in zip(row, looks, strict=True))
        estimates.append(next(estimate for estimate in seen if estimate.margin <= 0.01))
    assert coverage(estimates, 0.1) == pytest.approx(0.95, abs=SLACK)


@pytest.mark.parametrize("count", [5, 100, 101, 300, 1_000])
@pytest.mark.parametrize("confidence", [0.5, 0.95, 1 - 1e-6])
def test_students_interval_is_scipys(count, confidence):
    arm = intervals.student(0, count**0.5, count, confidence).high
    assert arm == pytest.approx(stats.t.isf((1 - confidence) / 2, count - 1), rel=1e-7)
