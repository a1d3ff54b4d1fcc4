"""The bots play well, each in its own way."""

import pytest

import dicesim
from dicesim.games.dice_forge import GAME
from tests.games.conformance import with_checks
from tests.games.dice_forge.position import Position


@pytest.mark.parametrize("layout", ["first-game", "random"])
def test_greedy_beats_random_and_averages_120_against_itself(layout):
    options = {"games": 4_000, "rules": {"layout": layout}}
    assert dicesim.simulate("dice-forge", bots="greedy,random", **options).table["low"][0] > 0.95
    assert dicesim.simulate("dice-forge", **options).table["mean_score"].min() > 120


def test_greedy_values_a_face_by_the_rolls_to_come():
    def forgings(rounds):
        rules = {"rounds": rounds, "opening_gold": [12, 12]}
        counters = dicesim.simulate("dice-forge", rules=rules, games=500).counters
        return counters[counters["counter"] == "forgings"]["mean"].mean()

    assert forgings(1) < 2 < 4 < forgings(9) < forgings(16)


@pytest.mark.parametrize(
    ("bot", "features"),
    [
        ("hammers", ["feats.Hammer"]),
        ("hammers", ["faces.3G", "faces.4G", "faces.6G"]),
        ("shards", ["faces.1S", "faces.2S", "faces.1M", "faces.2M"]),
        ("shards", ["feats.Hydra", "feats.Gorgon", "feats.Cancer", "feats.Sphinx"]),
        ("points", ["faces.3G/2P", "faces.3P", "faces.4P"]),
        ("reinforcements", ["feats.Hind", "feats.Owl", "feats.Elder"]),
    ],
)
def test_a_strategy_takes_more_of_what_it_is_named_for_and_still_plays_well(bot, features):
    found = dicesim.simulate("dice-forge", bots=[bot, "greedy"], games=4_000)
    uses = found.features[found.features["feature"].isin(features)].groupby("entrant")
    assert uses["low"].sum()[bot] > uses["high"].sum()["greedy"]
    assert found.table["mean_score"][0] > 110


def test_search_beats_random():
    table = dicesim.simulate(with_checks(GAME), bots="search:20,random", games=24).table
    assert table["low"][0] > 0.5


def test_greedy_takes_the_mirror_where_there_is_much_to_copy():
    def choice(rivals_dice):
        game = Position("1G 1G", rivals_dice, rivals_dice)
        game.state.on_islands = sum(1 << game.feats.index(name) for name in ("Mirror", "Gorgon"))
        return game.give(0, "5S").act().greedy()

    assert (choice("1G 1G"), choice("4P 4P")) == ("Gorgon", "Mirror")
