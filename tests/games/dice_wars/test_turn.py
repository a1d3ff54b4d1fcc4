"""The steps of a turn, each on a position that is set up for it."""

import pytest

from dicesim.games.dice_wars.state import (
    ATTACK,
    BEGIN,
    DECK_POWER,
    PLAY,
    REROLL,
    STARVATION,
)
from tests.games.dice_wars.position import Position

PILES = ("unit_hand", "gear_hand", "unit_pile", "gear_pile")


def dice_of(game):
    return game.state.dice[0], game.state.dice[1]


@pytest.mark.parametrize(("hand_size", "sizes"), [(3, [3, 3, 9, 9]), (20, [12, 12, 0, 0])])
def test_each_player_draws_a_hand_from_each_pile(hand_size, sizes):
    game = Position(hand_size=hand_size)
    assert [[len(game.cards(seat, pile)) for pile in PILES] for seat in (0, 1)] == [sizes] * 2


def test_a_deck_has_one_card_of_each_kind_and_value():
    game = Position()
    kinds = ("hero", "follower", "power", "shield")
    cards = [card for pile in PILES for card in game.cards(0, pile)]
    assert sorted(cards) == sorted(f"{kind}{value}" for kind in kinds for value in range(1, 7))


def test_the_hand_is_refilled_as_far_as_the_piles_last():
    game = Position().hold(0, unit_hand="hero1", unit_pile="hero5", gear_hand="").at(BEGIN)
    assert game.cards(0, "unit_hand") == ["hero1", "hero5"]
    assert len(game.cards(0, "gear_hand")) == 3


@pytest.mark.parametrize("sides", [2, 6])
def test_two_dice_show_every_pair_of_faces(sides):
    rolls = {dice_of(Position(index=index, die_sides=sides)) for index in range(12 * sides**2)}
    assert rolls == {(a, b) for a in range(1, sides + 1) for b in range(1, sides + 1)}


def test_neither_either_or_both_dice_may_be_rerolled():
    assert Position().at(REROLL).legal() == ["pass", "reroll first", "reroll second", "reroll both"]
    for choice, kept in (("reroll first", 1), ("reroll second", 0)):
        games = [Position(index=k).put(0, "hero6").at(REROLL, (5, 6)) for k in range(12)]
        after = [dice_of(game.hold(0, unit_hand="hero1").do(choice)) for game in games]
        assert {dice[kept] for dice in after} == {(5, 6)[kept]}
        assert len({dice[1 - kept] for dice in after}) > 1


@pytest.mark.parametrize("rerolls", [0, 1, 3])
def test_a_turn_has_as_many_rerolls_as_the_rule_says(rerolls):
    game = Position(rerolls=rerolls, hand_size=12).do(*["reroll both"] * rerolls)
    assert (game.state.turn, game.state.step) == (1, PLAY)


def test_keeping_the_dice_gives_up_the_other_rerolls():
    assert Position(rerolls=3, hand_size=12).do("pass").state.step == PLAY


def doubles_after_rerolling(first_choice):
    """Games in which the first roll was a double, and so is the reroll."""
    for index in range(60):
        game = Position("aggro,none", index).put(1, "hero1 follower1").hold(0, unit_hand="hero1")
        game.at(DECK_POWER, (3, 3)).do(first_choice, "reroll both")
        if len(set(dice_of(game))) == 1:
            yield game


def test_a_declined_power_is_kept_for_a_second_double():
    assert {game.state.step for game in doubles_after_rerolling("pass")} == {DECK_POWER}


def test_the_power_is_used_at_most_once_a_turn():
    assert {game.state.step for game in doubles_after_rerolling("destroy hero1 of 1")} == {PLAY}


def test_a_double_that_is_kept_does_not_offer_the_power_again():
    game = Position("tempo,none").hold(0, unit_hand="hero1").at(DECK_POWER, (3, 3))
    assert game.do("pass", "pass").state.step == PLAY


def test_the_power_uses_no_die_and_is_not_the_forced_play():
    game = Position("tempo,none").hold(0, unit_hand="hero1 hero2", gear_hand="")
    game.at(DECK_POWER, (2, 2)).do("field hero1", "pass")
    assert game.legal() == ["field hero2 with 2", "field hero2 with 2"]


@pytest.mark.parametrize(
    ("piles", "on_field", "changes", "starves"),
    [
        ({"unit_hand": "hero4"}, "", {}, True),
        ({"unit_hand": "hero3"}, "", {}, False),
        ({"unit_hand": "hero2"}, "", {}, False),
        ({"unit_hand": "hero4"}, "hero6", {}, False),
        ({"unit_hand": "hero4", "unit_pile": "hero6"}, "", {}, False),
        ({"unit_hand": "hero2"}, "", {"match": "exact"}, True),
        ({"unit_hand": "hero1"}, "", {"match": "exact"}, False),
    ],
)
def test_starvation(piles, on_field, changes, starves):
    game = Position(**changes).put(0, on_field).hold(0, **{"unit_pile": "", **piles})
    game.at(STARVATION, (1, 3))
    assert (game.still_in, game.is_over) == (([1], True) if starves else ([0, 1], False))


def test_a_card_needs_a_die_of_at_least_its_value_and_one_play_is_forced():
    game = Position().hold(0, unit_hand="hero2 follower4 hero6", gear_hand="").at(PLAY, (2, 5))
    assert game.legal() == ["field hero2 with 2", "field hero2 with 5", "field follower4 with 5"]
    assert game.do("field hero2 with 2").legal() == ["pass", "field follower4 with 5"]


def test_each_die_plays_one_card():
    game = Position().hold(0, unit_hand="hero1 hero2 hero3", gear_hand="").at(PLAY, (6, 5))
    game.do("field hero1 with 6", "field hero2 with 5")
    assert (game.units(0), game.state.active) == (["hero1", "hero2"], 1)


@pytest.mark.parametrize(("dice", "is_forced"), [((3, 5), False), ((2, 5), True)])
def test_with_exact_matching_only_an_equal_card_forces_a_play(dice, is_forced):
    game = Position(match="exact").hold(0, unit_hand="hero2", gear_hand="").at(PLAY, dice)
    assert ("pass" not in game.legal()) == is_forced
    assert "field hero2 with 5" in game.legal()


def test_a_unit_needs_a_free_place():
    game = (
        Position(max_units=2).put(0, "hero5 hero6").hold(0, unit_hand="hero1", gear_hand="power4")
    )
    assert game.at(PLAY, (1, 4)).legal() == [f"attach power4 to hero{v} with 4" for v in (5, 6)]


def test_gear_needs_an_own_unit_without_gear_of_its_kind():
    game = Position().put(0, "hero5+power1").put(1, "hero6")
    game.hold(0, unit_hand="", gear_hand="power2 shield2").at(PLAY, (1, 2))
    assert game.legal() == ["attach shield2 to hero5+power1 with 2"]


def test_gear_may_go_on_a_unit_played_a_moment_ago():
    game = Position().hold(0, unit_hand="hero3", gear_hand="shield1").at(PLAY, (1, 3))
    game.do("field hero3 with 3", "attach shield1 to hero3 with 1")
    assert game.units(0) == ["hero3+shield1"]


def test_each_unit_attacks_once_in_any_order():
    game = Position().put(0, "hero5 hero6").put(1, "hero1 hero2").at(ATTACK)
    assert len(game.legal()) == 1 + 2 * 2
    assert game.do("hero6 attacks hero1 of 1").legal() == ["pass", "hero5 attacks hero2 of 1"]


@pytest.mark.parametrize(("sickness", "attackers"), [(False, 2), (True, 1)])
def test_a_unit_that_has_just_arrived(sickness, attackers):
    game = Position(summoning_sickness=sickness).put(0, "hero6").put(1, "hero1")
    game.hold(0, unit_hand="hero2", gear_hand="").at(PLAY, (1, 2)).do("field hero2 with 2")
    assert len(game.legal()) == 1 + attackers


def test_a_destroyed_unit_is_discarded_and_its_gear_is_gone():
    game = Position().put(0, "hero6").put(1, "hero2+power6").at(ATTACK)
    game.do("hero6 attacks hero2+power6 of 1")
    assert (game.units(1), game.cards(1, "discards")) == ([], ["hero2"])
    assert "power6" not in game.cards(1, "gear_hand") + game.cards(1, "gear_pile")


def test_a_unit_whose_shield_broke_can_take_another():
    game = Position().put(0, "hero6").put(1, "hero2+shield3").at(ATTACK)
    game.do("hero6 attacks hero2+shield3 of 1").hold(1, unit_hand="", gear_hand="shield2")
    assert game.at(PLAY, (1, 2)).legal() == ["attach shield2 to hero2 with 2"]
