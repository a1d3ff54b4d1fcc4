"""The four deck powers."""

import pytest

from dicesim.games.dice_wars.state import DECK_POWER, REROLL
from tests.games.dice_wars.position import Position


def test_a_power_needs_a_double_and_a_deck_that_has_one():
    assert Position("tempo,none").at(DECK_POWER, (3, 4)).state.step == REROLL
    assert Position("none,tempo").at(DECK_POWER, (3, 3)).state.step == REROLL


def test_control_destroys_enemy_gear_or_attaches_its_own_from_hand_or_pile():
    game = Position("control,none").put(0, "hero6+shield1")
    game.put(1, "hero1+power3+shield4 hero2+shield2")
    game.hold(0, gear_hand="power1 power4", gear_pile="power3 shield3").at(DECK_POWER, (3, 3))
    assert game.legal() == [
        "pass",
        "unpower hero1+power3+shield4 of 1",
        "unshield hero2+shield2 of 1",
        "attach power1 to hero6+shield1",
        "attach power3 to hero6+shield1",
    ]
    game.do("attach power3 to hero6+shield1")
    assert (game.units(0), game.cards(0, "gear_pile")) == (["hero6+power3+shield1"], ["shield3"])


@pytest.mark.parametrize(("verb", "left"), [("unpower", "shield2"), ("unshield", "power3")])
def test_control_destroys_one_card_and_leaves_the_unit(verb, left):
    game = Position("control,none").put(1, "hero1+power3+shield2").at(DECK_POWER, (3, 3))
    assert game.do(f"{verb} hero1+power3+shield2 of 1").units(1) == [f"hero1+{left}"]


def test_tempo_fields_a_unit_from_hand_or_pile():
    game = Position("tempo,none")
    game.hold(0, unit_hand="hero1 hero3", unit_pile="follower2", discards="hero2")
    assert game.at(DECK_POWER, (2, 2)).legal() == ["pass", "field hero1", "field follower2"]
    game.do("field follower2")
    assert (game.units(0), game.cards(0, "unit_pile")) == (["follower2"], [])


def test_sustain_fields_a_unit_from_its_own_discards():
    game = Position("sustain,none").hold(0, unit_hand="hero1", discards="hero2 hero3")
    game.hold(1, discards="follower1")
    assert game.at(DECK_POWER, (2, 2)).legal() == ["pass", "field hero2"]
    game.do("field hero2")
    assert (game.units(0), game.cards(0, "discards")) == (["hero2"], ["hero3"])


@pytest.mark.parametrize("power", ["tempo", "sustain"])
def test_a_power_cannot_overfill_the_field(power):
    game = Position(f"{power},none", max_units=1).put(0, "hero6").hold(0, discards="hero1")
    assert game.at(DECK_POWER, (6, 6)).legal() == ["pass"]


def test_aggro_goes_by_the_printed_value():
    game = Position("aggro,none").put(0, "hero1").put(1, "hero3+power6 follower4")
    assert game.at(DECK_POWER, (3, 3)).legal() == ["pass", "destroy hero3+power6 of 1"]


@pytest.mark.parametrize(("stops", "left"), [(False, []), (True, ["hero2"])])
def test_aggro_against_a_shielded_unit(stops, left):
    game = Position("aggro,none", shield_stops_aggro=stops).put(1, "hero2+shield6")
    assert game.at(DECK_POWER, (2, 2)).do("destroy hero2+shield6 of 1").units(1) == left


@pytest.mark.parametrize(("bonus", "targets"), [(-6, 0), (-1, 1), (0, 2), (3, 3), (6, 3)])
def test_a_bonus_moves_the_reach_of_its_own_power(bonus, targets):
    game = Position("aggro,none", powers={"aggro": {"bonus": bonus}, "tempo": {"bonus": 2}})
    game.put(1, "hero2 hero3 hero6").at(DECK_POWER, (3, 3))
    assert len(game.legal()) == 1 + targets
