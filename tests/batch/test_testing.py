"""The gate as assertions."""

import pytest

import dicesim
from dicesim.testing import assert_balanced, assert_unchanged

LEVEL = {"powers.sustain.bonus": -2, "powers.aggro.bonus": -1, "rerolls": 0}


def test_assert_unchanged(duels):
    dicesim.run(duels("", ("4_000", "30_000")))  # as many as `run` advises for this tolerance
    assert assert_unchanged("experiments", seed=1).status == "pass"
    with pytest.raises(AssertionError, match="win_rate of sustain against aggro"):
        assert_unchanged("experiments", set="powers.sustain.bonus=-4")
    with pytest.raises(AssertionError, match="undecided"):
        assert_unchanged("experiments", seed=1, games=50)


def test_assert_balanced_holds_a_game_to_its_fair_share():
    duel = {"entrants": "sustain,aggro", "games": 20_000}
    assert assert_balanced("dice-wars", rules=LEVEL, within=0.03, **duel)
    with pytest.raises(AssertionError, match=r"win_rate of sustain.*48\.0+% to 52\.0+%"):
        assert_balanced("dice-wars", **duel)
    assert assert_balanced(
        "dice-wars", entrants="aggro", players=4, games=500, until_sure=True, within=0.05
    )


def test_assert_balanced_takes_targets():
    fight = {"entrants": ["10000", "China"], "exact": True}
    target = {"outcome": "attacker", "probability": (0.3, 0.35)}
    assert assert_balanced("dice-world-war", expect=target, **fight)
    with pytest.raises(AssertionError, match=r"19\.4"):
        assert_balanced("dice-world-war", expect=target, set="mode=classic", **fight)


def test_assert_balanced_judges_an_experiments_targets_with_nothing_stored(duels):
    with pytest.raises(dicesim.InputError, match="there is no"):
        assert_balanced(duels())
    file = duels('[[expect]]\nshow = "overall"\nwin_rate = [0.45, 0.55]')
    assert assert_balanced(file, set=[f"{key}={value}" for key, value in LEVEL.items()])
    with pytest.raises(AssertionError, match="target 1"):
        assert_balanced(file)


def test_a_game_that_never_ends_is_not_balanced():
    with pytest.raises(AssertionError, match="unfinished_rate"):
        assert_balanced("dice-wars", set="max_turns=1", games=10_000)


def test_an_unknown_option_is_named():
    with pytest.raises(dicesim.InputError, match='unknown option "entrant"'):
        assert_balanced("dice-wars", entrant="aggro")
