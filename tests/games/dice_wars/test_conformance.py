"""What must hold in every game, under rules drawn from their whole ranges."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dicesim
from dicesim.engine.kernel.bitsets import members_of
from dicesim.games.dice_wars.decks import KINDS, POWERS
from tests.games.conformance import assert_all_builds_agree, rules_for
from tests.games.dice_wars.position import Position

CARDS = st.fixed_dictionaries(
    {"kind": st.sampled_from(KINDS), "value": st.integers(1, 20), "count": st.integers(0, 15)}
)


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from([*POWERS, "own"]), min_size=2, max_size=8))
    rules = draw(rules_for("dice-wars", max_turns=st.integers(1, 60)))
    cards = [{"kind": "hero", "value": 1}, *draw(st.lists(CARDS, max_size=4))]
    rules["decks"] = {"own": {"power": draw(st.sampled_from(POWERS)), "cards": cards}}
    partners = draw(st.lists(st.integers(1, len(names)), unique=True, max_size=len(names) - 1))
    rules["teams"] = [partners] if partners else []
    rules["alliance_turns"] = draw(st.none() | st.integers(0, 60))
    return names, rules


@given(tables(), st.sampled_from(["idle", "random", "greedy"]))
def test_plain_python_and_both_builds_play_the_same_games(table, bot):
    assert_all_builds_agree("dice-wars", entrants=table[0], rules=table[1], bots=bot)


@pytest.mark.parametrize("power", POWERS)
def test_the_largest_table_stays_within_every_capacity(power):
    cards = [{"kind": kind, "value": value, "count": 16} for kind in KINDS for value in (1, 20)]
    rules = {"max_units": 8, "hand_size": 20, "die_sides": 20, "rerolls": 10, "max_turns": 150}
    rules |= {"decks.own": {"power": power, "cards": cards}, "powers.aggro.bonus": 6}
    bots = ["idle", "random", "greedy", "random"] * 2
    assert_all_builds_agree("dice-wars", entrants=["own"] * 8, rules=rules, bots=bots)


@given(tables(), st.integers(0, 10**6))
def test_units_are_conserved_and_every_decision_has_distinct_moves(table, index):
    names, rules = table
    game, chooser = Position(",".join(names), index, **rules), random.Random(index)
    while not game.is_over:
        legal = game.moves()
        assert len(set(legal)) == len(legal) > 0
        assert game.state.active in game.still_in
        game.apply(chooser.choice(legal))
        for seat, deck in enumerate(game.decks):
            player = game.state.players[seat]
            places = members_of(game.state.fielded & player.places)
            cards = [game.state.units[place].card for place in places]
            for pile in (player.unit_hand, player.unit_pile, player.discards):
                cards += members_of(pile)
            assert sorted(cards) == list(range(len(deck.units)))
            assert seat in game.still_in or not places


@pytest.mark.parametrize(
    "change",
    [
        *("hand_size=4", "die_sides=8", "rerolls=0", "max_units=2", "max_turns=20", "match=exact"),
        *("weaker_attacker=survives", "shield_overflow=true", "summoning_sickness=true"),
        *("shield_stops_aggro=true", "teams=[[1,2]]"),
        *(f"powers.{power}.bonus=-1" for power in POWERS[1:]),
    ],
)
def test_every_option_changes_some_game(change):
    options = {"bots": "random", "games": 200, "seating": "fixed"}
    usual = dicesim.simulate("dice-wars", **options)
    assert dicesim.simulate("dice-wars", set=change, **options).digest != usual.digest


def test_every_card_is_seen_to_be_played():
    stories = (str(dicesim.replay("dice-wars", index=index)) for index in range(6))
    text = "".join(stories)
    for value in range(1, 7):
        assert all(f"fields {kind}{value}" in text for kind in ("hero", "follower"))
        assert all(f"attaches {kind}{value}" in text for kind in ("power", "shield"))
