"""Founding, bids and the ways to win."""

from collections import Counter

import pytest

import dicesim
from dicesim.games.empire_of_dice import hidden
from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice.founding import MAX_FAILURES
from dicesim.kit import DREW, LOST, STILL_IN, WON
from dicesim.studies.verify.positions import stream
from tests.games.empire_of_dice.position import Position
from tests.margins import assert_rates_agree

NOTHING = ["0"] * 5


@pytest.mark.parametrize(
    ("players", "shape"),
    list(enumerate([(3, 6), (6, 6), (9, 6), (9, 8), (9, 10), (9, 12)], start=1)),
)
def test_the_dealt_map_has_its_shape_and_the_terrains_in_equal_numbers(players, shape):
    game = Position("", "? " * players)
    assert game.shape[:2] == shape
    assert Counter(game[name].terrain for name in game.tiles) == dict.fromkeys(
        range(6), 3 * players
    )


def test_every_tile_is_as_likely_to_be_plains_also_with_gaps_in_the_map():
    games = [Position("", "?", seed=seed, tiles_per_player=7) for seed in range(400)]
    land = [name for name in games[0].tiles if games[0][name].terrain != ed.NONE]
    assert len(land) == 7
    assert_rates_agree([sum(g[n].terrain == 0 for g in games) / 400 for n in land], 2 / 7, 400)


def test_a_founder_takes_any_mix_and_a_plains_tile_far_enough_from_the_others():
    game = Position("PVPPVP VVVVVV", "? ?", capital_distance=3).do("20", "1", "0", "0", "0")
    assert game.goods() == {"food": 20, "wood": 1, "gold": 3}
    assert game.do("A1", *NOTHING).choices().keys() == {"D1", "F1"}
    assert (game.unit("A1"), game.flags()) == ((0, "infantry", 10), {"A1"})


def test_a_founding_that_leaves_no_site_starts_again_without_the_site_to_blame():
    game = Position("PVPVVP PVVVVV", "? ?", capital_distance=4).do(*NOTHING, "C1")
    assert (game.flags(), game.goods(), game.state.asked) == (set(), {}, 0)
    assert game.do(*NOTHING).choices().keys() == {"A1", "A2", "F1"}


def test_a_dealt_map_on_which_capitals_hardly_ever_fit_is_still_played():
    rules = {"capital_distance": 5, "round_limit": 1}
    found = dicesim.simulate("empire-of-dice", players=6, bots="random", rules=rules, games=60)
    means = found.counters.groupby("counter")["mean"]
    assert MAX_FAILURES / 2 < means.max()["foundings_failed"] <= MAX_FAILURES
    assert means.min()["income_from_capital"] > 0
    assert (found.table["games"] == 60).all()
    assert not found.table["unfinished"].any()


def bidding(*bids, seed=0):
    game = Position(capitals="A1 F1 A4", seed=seed).end_round().do("pass")
    for seat in range(3):
        game.give(seat, gold=2)
    for bid in bids:
        game.do(*["raise"] * bid, "pass")
    return game


def test_all_pay_and_a_sole_highest_bidder_picks_any_place():
    for place in range(3):
        game = bidding(1, 2, 0)
        assert [game.goods(seat).get("gold", 0) for seat in range(3)] == [1, 0, 2]
        assert game.do(str(place)).state.order[place] == 1


def test_a_bid_is_at_most_the_gold_held():
    assert bidding().do("raise", "raise").choices().keys() == {"pass"}


def test_after_a_tie_every_order_is_as_likely():
    orders = Counter(tuple(bidding(2, 2, 1, seed=seed).state.order) for seed in range(240))
    assert len(orders) == 6
    assert_rates_agree([n / 240 for n in orders.values()], 1 / 6, 240)


def test_a_sealed_bid_is_redealt_without_regard_to_what_it_was():
    def redealt(bid, seed):
        game = bidding(bid)
        hidden.redeal(game.state, game.rules, 1, stream(seed))
        return game.state.players[0].bid

    assert [redealt(0, seed) for seed in range(20)] == [redealt(2, seed) for seed in range(20)]


@pytest.mark.parametrize(
    ("ending", "prepare"),
    [
        ("territory", lambda game: game.flag(0, "B1 C1")),
        ("conquest", lambda game: game.flag(0, "F4")),
        ("treasury", lambda game: game.give(food=60, oil=40)),
    ],
)
def test_a_victory_is_checked_when_the_round_ends(ending, prepare):
    game = prepare(Position(territory_goal=3)).do("pass", "pass")
    assert game.state.phase != ed.OVER
    assert game.end_round().outcome() == (ending, [WON, LOST])


def test_among_several_who_get_there_the_highest_score_wins_and_equals_share():
    def race(gold):
        game = Position(treasury_goal=6, territory_goal=3).flag(0, "B1 C1").give(1, gold=gold)
        return game.end_round().outcome()

    assert race(11) == ("territory", [WON, LOST])
    assert race(17) == ("territory", [DREW, DREW])
    assert race(18) == ("treasury", [LOST, WON])


@pytest.mark.parametrize(
    ("option", "outcome"), [(False, ("treasury", [WON, LOST])), (True, ("conquest", [LOST, WON]))]
)
def test_a_player_whose_capital_has_fallen_can_still_win_that_round(option, outcome):
    game = Position(fallen_cannot_win=option).give(gold=100).flag(1, "A1")
    assert game.end_round().outcome() == outcome


def test_at_the_round_limit_flags_units_and_a_sixth_of_the_resources_decide():
    game = Position(round_limit=1).put(0, "worker", "B1").give(1, gold=11)
    assert game.end_round().do("pass").outcome() == ("score", [WON, LOST])


def test_without_a_limit_the_last_round_leaves_it_unfinished():
    assert Position(max_rounds=1).end_round().do("pass").outcome() == ("unfinished", [STILL_IN] * 2)


def test_peace_needs_every_vote():
    assert Position().end_round().do("agree", "agree").outcome() == ("peace", [DREW, DREW])
    assert Position().end_round().do("agree", "pass").state.this_round == 2
    assert Position(peace=False).end_round().state.this_round == 2


@pytest.mark.parametrize(("pays", "rounds", "held"), [(False, 13, 102), (True, 11, 101)])
def test_a_player_who_never_acts_wins_by_treasury(pays, rounds, held):
    options = {"players": 1, "bots": "idle", "rules": {"capital_tile_pays": pays}}
    game = dicesim.replay("empire-of-dice", **options)
    assert (game.ending, game.length, game.players["resources"][0]) == ("treasury", rounds, held)
    assert dicesim.simulate("empire-of-dice", games=50, **options).table["mean_length"][0] == rounds
