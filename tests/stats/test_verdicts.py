"""The gate's rule: what it decides, how seldom it cries wolf, and what it catches."""

import functools

import numpy as np
import pytest
from scipy import stats

from dicesim.stats import intervals, verdicts
from dicesim.stats.intervals import Estimate
from dicesim.stats.verdicts import FAIL, PASS, UNDECIDED
from tests.margins import STANDARD_ERRORS


@functools.cache  # Simulated tables meet the same counts again and again.
def rate(wins, games, confidence=0.99):
    return intervals.strict_rate(wins / games, games, confidence)


@functools.cache
def drift(old, new, games, tolerance, confidence, new_games=None):
    new_games = new_games or games
    stored, now = rate(old, games, confidence), rate(new, new_games, confidence)
    return verdicts.judge_drift(stored, games, now, new_games, tolerance)


def at_most(share, trials):
    return share + STANDARD_ERRORS * np.sqrt(share * (1 - share) / trials)


@pytest.mark.parametrize(("wins", "games"), [(0, 50), (1, 10_000), (480, 1_000), (9, 9)])
def test_a_verdict_uses_clopper_and_pearsons_interval(wins, games):
    expected = stats.binomtest(wins, games).proportion_ci(0.9999, method="exact")
    assert rate(wins, games, 0.9999)[1:] == pytest.approx(tuple(expected), abs=1e-9)


def test_an_independent_difference_is_newcombes():
    # His worked example (Statistics in Medicine, 1998): 56 of 70 against 48 of 80.
    before, after = intervals.rate(48 / 80, 80, 0.95), intervals.rate(56 / 70, 70, 0.95)
    assert intervals.independent(before, after) == pytest.approx((0.2, 0.0524, 0.3339), abs=5e-5)


@pytest.mark.parametrize(("up", "down"), [(0.001, 0), (0.003, 0.001), (0.1, 0.05), (0.3, 0.3)])
def test_a_paired_interval_covers_also_a_rare_effect(up, down):
    counts = np.random.default_rng(0).multinomial(1_000, [up, down, 1 - up - down], 4_000)
    estimates = [intervals.paired((u - d) / 1_000, u + d, 1_000, 0.95) for u, d, _ in counts]
    assert np.mean([not e.low <= up - down <= e.high for e in estimates]) <= at_most(0.05, 4_000)


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(0.45, 0.55, PASS), (0.44, 0.5, UNDECIDED), (0.4, 0.6, UNDECIDED), (0.551, 0.6, FAIL)],
)
def test_within_passes_wholly_outside_fails_and_between_is_undecided(low, high, verdict):
    estimate = Estimate((low + high) / 2, low, high)
    assert verdicts.judge_target(estimate, 100, (0.45, 0.55)).verdict == verdict


@pytest.mark.parametrize(("new", "then"), [(0.505, PASS), (0.515, FAIL)])
def test_the_games_named_decide_a_drift_that_stays_where_it_is(new, then):
    def judged(games):
        return drift(0.5 * 10**6, new * games, 10**6, 0.01, 0.999, games)

    first = judged(10_000)
    assert (first.verdict, first.store_more) == (UNDECIDED, False)
    assert judged(first.games).verdict == then
    assert judged(int(0.85 * first.games)).verdict == UNDECIDED


def test_the_games_named_decide_a_target():
    first = verdicts.judge_target(rate(540, 1_000), 1_000, (0.45, 0.55))
    again = verdicts.judge_target(rate(0.54 * first.games, first.games), first.games, (0.45, 0.55))
    assert (first.verdict, again.verdict) == (UNDECIDED, PASS)


def test_a_small_stored_run_never_passes_however_many_new_games():
    judged = drift(500, 0.5 * 10**12, 1_000, 0.01, 0.99, 10**12)
    assert (judged.verdict, judged.store_more, judged.is_hopeless) == (UNDECIDED, True, True)
    assert drift(*[judged.games / 2] * 2, judged.games, 0.01, 0.99).verdict == PASS


def simulated_tables(cells, chance, moved_by, games, tolerance, trials, looks=1):
    """For each trial, the verdict of each cell. With more looks, undecided cells double."""
    generator, confidence = np.random.default_rng(0), verdicts.confidence_for(cells, looks)
    for _ in range(trials):
        found = []
        for old, move in zip(generator.binomial(games, chance, cells), moved_by, strict=True):
            new, played = 0, 0
            for look in range(looks):
                new += generator.binomial((games << look) - played, chance + move)
                played = games << look
                verdict = drift(old, new, games, tolerance, confidence, played).verdict
                if verdict != UNDECIDED:
                    break
            found.append(verdict)
        yield found


@pytest.mark.parametrize(
    ("cells", "chance", "tolerance", "games", "trials", "looks"),
    [
        (1, 0.5, 0.01, 100_000, 10_000, 1),
        (16, 0.5, 0.01, 100_000, 3_000, 1),
        (16, 0.5, 0.01, 100_000, 1_000, 5),
        (240, 1 / 240, 1 / 2_400, 200_000, 600, 1),
        (2_000, 0.5, 0.01, 1_000, 200, 1),
    ],
)
def test_false_failures_stay_under_one_percent_with_every_cell_on_the_edge(
    cells, chance, tolerance, games, trials, looks
):
    tables = simulated_tables(cells, chance, [tolerance] * cells, games, tolerance, trials, looks)
    failures = sum(FAIL in table for table in tables)
    # Only one end of an interval can fail at the edge, so the true chance is at most 0.5%.
    assert failures <= stats.binom.ppf(1 - 1e-5, trials, 0.005)


def test_a_rare_event_on_the_edge_of_its_target_fails_under_one_percent_of_runs():
    chance, games = 1e-5, 10_000
    failing = [
        k for k in range(20) if verdicts.judge_target(rate(k, games), games, (0, chance))[0] == FAIL
    ]
    assert 0 < stats.binom.pmf(failing, games, chance).sum() < 0.01


@pytest.mark.parametrize(
    ("cells", "chance", "tolerance"), [(16, 0.5, 0.01), (240, 1 / 240, 1 / 2_400)]
)
def test_with_the_games_advised_twice_the_tolerance_is_caught_and_no_drift_passes(
    cells, chance, tolerance
):
    few = rate(chance * 100_000, 100_000, verdicts.confidence_for(cells))
    games = verdicts.games_to_store(few, 100_000, tolerance)
    moves = [2 * tolerance] + [0] * (cells - 1)
    tables = list(simulated_tables(cells, chance, moves, games, tolerance, 400))
    assert np.mean([table[0] != FAIL for table in tables]) <= at_most(0.001, 400)
    assert np.mean([set(table[1:]) != {PASS} for table in tables]) <= at_most(0.01, 400)


def test_the_games_advised_for_a_mean_with_a_wide_range_are_enough_and_not_many_more():
    def length(games):  # a mean of 20 and a deviation of 5, of at most 400
        return intervals.mean(20 * games, 425 * games, games, 0.999, (0, 400))

    games = verdicts.games_to_store(length(500), 500, 0.4, verdicts.Tail(5, 380))
    assert length(games).margin <= 0.4 / 8**0.5 < length(games * 4 // 5).margin
