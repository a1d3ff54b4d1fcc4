"""What must hold in every game, under rules drawn from their whole ranges."""

import numpy as np
import pytest

import dicesim
from dicesim.games.dice_forge import GAME
from dicesim.games.dice_forge.rules import DiceForgeRules
from tests.games.conformance import assert_keeps_to_the_contract, changes_some_game

EVERYTHING = {"bots": "random", "players": 4, "games": 20_000}


def test_it_keeps_to_the_contract():
    assert_keeps_to_the_contract(GAME, watched=["greedy"], cases=8, rules={"layout": "random"})


def test_every_face_and_feat_is_seen_to_be_used():
    uses = dicesim.simulate("dice-forge", set="layout=random", **EVERYTHING).features
    assert uses["feature"].nunique() == 24 + 24
    assert uses["mean"].min() > 0


@pytest.mark.parametrize(
    "option",
    [name for name, field in DiceForgeRules.model_fields.items() if field.default is False],
)
def test_every_open_point_changes_some_game(option):
    table = {"bots": "random", "players": 2 if option == "drop_gold6" else 4}
    assert changes_some_game("dice-forge", option, most=20_000, set="layout=random", **table)


def test_the_points_by_source_add_up_to_the_score():
    found = dicesim.simulate("dice-forge", set=["layout=random", "typhon_at_end=true"], games=2_000)
    means = found.counters.groupby("counter")["mean"].sum()
    gained = means[means.index.str.startswith("points_from")]
    assert gained.min() > 0
    assert gained.sum() - means["points_lost"] == pytest.approx(found.table["mean_score"].sum())


def test_the_plot_has_a_distribution_of_scores_for_each_entrant_also_once_stored(cli, write):
    assert (
        cli(
            "run", write("two.toml", 'game = "dice-forge"\nbots = "idle,idle,random"\ngames = 600')
        ).status
        == 0
    )
    stored = dicesim.load("results/two")
    played = dicesim.simulate("dice-forge", bots="idle,idle,random", games=600)
    assert stored.scores.equals(played.scores)
    assert stored.features.equals(played.features)
    assert [round(np.nansum(line.get_ydata()), 9) for line in stored.plot().lines] == [1, 1, 1]
