"""`compare`: paired differences in every table."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import dicesim
from tests.engine.auction import AUCTION
from tests.margins import STANDARD_ERRORS

DUEL = {"entrants": "sustain,aggro", "kind": "simulate", "bots": "random", "games": 3_000}
CHANGE = {"powers.sustain.bonus": -2, "max_turns": 33}


def textbook(before, after, reach=1):
    """Student's interval for the mean difference, with two pairs added that differ by `reach`."""
    gaps = np.append(np.asarray(after, float) - np.asarray(before, float), [reach, -reach])
    return pytest.approx(
        tuple(stats.ttest_1samp(gaps, 0).confidence_interval()), abs=1e-4, rel=1e-3
    )


def interval(table, **keys):
    (row,) = table.loc[(table[list(keys)] == pd.Series(keys)).all(axis=1)].itertuples()
    return row.low, row.high


@pytest.fixture(scope="module")
def result():
    return dicesim.compare("dice-wars", change=CHANGE, keep_games=True, **DUEL)


@pytest.fixture(scope="module")
def twins(result):
    return [result.games.query(f"variant == '{name}'") for name in ("before", "after")]


def test_before_and_after_are_the_two_studies(result):
    options = {key: value for key, value in DUEL.items() if key != "kind"}
    old, new = (dicesim.simulate("dice-wars", rules=rules, **options) for rules in ({}, CHANGE))
    assert list(result.table.columns) == ["entrant", "before", "after", "difference", "low", "high"]
    for side, alone in (("before", old), ("after", new)):
        assert result.table[side].equals(alone.table["win_rate"])
        assert result.counters[side].equals(alone.counters["mean"])
        assert (
            result.summary[side].tolist()
            == alone.summary.iloc[0][result.summary["figure"]].tolist()
        )
    assert result.table["difference"].equals(result.table["after"] - result.table["before"])


def test_every_interval_is_that_of_the_games_in_pairs(result, twins):
    def share(games, name):
        return (games["winner"] == name).fillna(False).astype(float) + games["winner"].isna() / 2

    def first_seat(games):
        return share(games, games["seating"].str.partition(",")[0])

    figures = [
        (interval(result.table, entrant="aggro"), lambda games: share(games, "aggro")),
        (interval(result.seats, seat=1), first_seat),
        (interval(result.summary, figure="first_seat_edge"), first_seat),
        (interval(result.summary, figure="draw_rate"), lambda games: games["ending"] == "draw"),
        (interval(result.summary, figure="unfinished_rate"), lambda g: g["ending"] == "unfinished"),
        (interval(result.endings, ending="starved"), lambda games: games["ending"] == "starved"),
        (interval(result.lengths, length=25), lambda games: games["length"] == 25),
        (interval(result.lengths, length=40), lambda games: games["length"] == 40),
    ]
    for ours, measure in figures:
        assert ours == textbook(*map(measure, twins))
    before, after = (games["length"] for games in twins)
    reach = result.request["rules"]["max_turns"] - before.mean()
    assert interval(result.summary, figure="mean_length") == textbook(before, after, reach)


def test_a_counter_and_a_group_are_paired_too(four_countries):
    options = {"set": f"world={four_countries}", "games": 2_000, "keep_games": True}
    result = dicesim.compare("dice-world-war", change="mode=classic", **options)
    islands = (
        games["winner"] == "Dune Isle" for _, games in result.games.groupby("variant", sort=False)
    )
    assert interval(result.summary, figure="islands_share") == textbook(*islands)
    # With two countries, a nation's clashes won are its wars won.
    result = dicesim.compare(
        "dice-world-war", change="mode=classic", entrants="Peru,China", games=999
    )
    won = interval(result.counters, entrant="Peru", counter="clashes_won")
    assert won == pytest.approx(interval(result.table, entrant="Peru"), abs=1e-3)


def test_scores_are_paired():
    result = dicesim.compare(
        AUCTION, change="bids=2", kind="simulate", games=2_000, keep_games=True
    )
    sevens = (games["score_bob"] == 7 for _, games in result.games.groupby("variant", sort=False))
    assert interval(result.scores, entrant="bob", score=7) == textbook(*sevens)
    assert result.scores.query("score == 8")["after"].tolist() == [0, 0]


def test_pairing_saves_games():
    result = dicesim.compare(
        "dice-wars", change="powers.sustain.bonus=-1", **{**DUEL, "bots": "greedy"}
    )
    unpaired = 2 * 1.96 * np.sqrt(2 * 0.24 / DUEL["games"])
    assert (result.table["high"] - result.table["low"]).max() < unpaired / np.sqrt(2)


def test_intervals_cover_the_exact_difference_of_a_clash_and_of_its_spread():
    options = {"change": "mode=classic", "entrants": "Peru,China"}
    exact = dicesim.compare("dice-world-war", exact=True, **options).table["difference"][0]
    covered = {"combat": [], "simulate": [], "spread": []}
    for seed in range(200):
        for kind in ("combat", "simulate"):
            result = dicesim.compare("dice-world-war", kind=kind, games=400, seed=seed, **options)
            covered[kind].append(result.table["low"][0] <= exact <= result.table["high"][0])
        low, high = interval(result.summary, figure="spread")
        covered["spread"].append(low <= -exact <= high)
    slack = STANDARD_ERRORS * np.sqrt(0.95 * 0.05 / 200)
    assert all(np.mean(hits) >= 0.95 - slack for hits in covered.values())


def test_the_result_is_the_same_on_any_threads(result):
    other = dicesim.compare("dice-wars", change=CHANGE, keep_games=True, threads=5, **DUEL)
    assert all(other.to_csv(name) == result.to_csv(name) for name in ("table", "summary", "games"))


def test_a_precision_is_that_of_the_differences():
    options = {**DUEL, "games": None, "precision": 0.01}
    table = dicesim.compare("dice-wars", change="max_units=1", **options).table
    assert 0.01 / 1.2 < ((table["high"] - table["low"]) / 2).max() <= 0.01


def test_a_change_is_a_setting_a_file_or_the_bots(write, result):
    file = write("new.toml", "max_turns = 33")
    same = dicesim.compare("dice-wars", change=[file, "powers.sustain.bonus=-2"], **DUEL)
    assert (same.digest, same.request["change"]) == (result.digest, CHANGE)
    bots = dicesim.compare("dice-wars", change="bots=greedy,random", **DUEL)
    assert bots.table["after"][0] > 0.98


def test_a_change_that_brings_teams_plays_the_whole_table():
    assert (
        dicesim.compare("dice-wars", change="teams=[[1,3]]", games=8).request["kind"] == "simulate"
    )


@pytest.mark.parametrize(
    ("change", "notes"),
    [
        (["powers.tempo.bonus=2"], ["powers.tempo.bonus altered no game."]),
        (["powers.tempo.bonus=2", "max_units=1"], ["powers.tempo.bonus altered no game."]),
        (["hand_size=4", "max_units=2"], []),
        (["max_units=3"], ["the change leaves the rules as they were."]),
    ],
)
def test_each_key_that_alters_no_game_is_named(change, notes):
    result = dicesim.compare("dice-wars", change=change, **{**DUEL, "bots": "greedy", "games": 400})
    assert list(result.notes) == notes


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("world=four.csv", "the change alters who plays"),
        ("classic", "--change takes KEY=VALUE"),
        ("lost.toml", "lost.toml: no such file"),
        ("mood=classic", 'Did you mean "mode"'),
    ],
)
def test_a_bad_change_is_refused(cli, four_countries, change, cause):
    ran = cli(f"compare dice-world-war --change {change}")
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err
