import pytest

import dicesim

DECKS = ["tempo", "control", "aggro"]


@pytest.fixture(scope="module")
def result():
    return dicesim.matchups("dice-wars", entrants=DECKS, games=2_000)


def test_every_pair_is_played_once_and_listed_both_ways(result):
    rates = result.table.set_index(["entrant", "opponent"])["win_rate"]
    assert rates.index.tolist() == [(a, b) for a in DECKS for b in DECKS]
    assert all(rates[a, b] + rates[b, a] == pytest.approx(1) for a, b in rates.index if a != b)
    assert result.summary["games"].item() == 3 * 2_000


def test_a_cell_is_the_same_games_as_simulate_of_that_pair(result):
    alone = dicesim.simulate("dice-wars", entrants="aggro,tempo", games=2_000).table
    cell = result.table.query("entrant == 'aggro' and opponent == 'tempo'").drop(columns="opponent")
    assert cell.iloc[0].to_dict() == alone.iloc[0].to_dict()


def test_overall_leaves_out_the_mirrors(result):
    others = result.table.query("entrant != opponent").groupby("entrant", sort=False)
    assert result.overall["win_rate"].tolist() == pytest.approx(others["win_rate"].mean().tolist())
    assert set(result.overall["games"]) == {4_000}
    spread = (result.overall["win_rate"] - 0.5).abs().max()
    assert result.summary["spread"].item() == pytest.approx(spread)


def test_each_entrant_keeps_its_own_bot():
    table = dicesim.matchups(
        "dice-wars", entrants="none,aggro", bots="greedy,random", games=500
    ).table
    assert table["bot"].tolist() == ["greedy", "greedy", "random", "random"]
    assert table["win_rate"][1] > 0.9
