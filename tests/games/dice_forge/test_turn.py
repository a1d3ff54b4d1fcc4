"""The set-up, a turn, offerings, ousting and the end."""

from collections import Counter

import pytest

import dicesim
from dicesim.kit import DREW, LOST, WON
from tests.games.dice_forge.position import GAME, Position, rules_of
from tests.margins import assert_rates_agree


def test_the_checksums_of_the_components_hold():
    rules = rules_of(GAME)
    faces, feats = rules.faces.values(), rules.feats.values()
    assert sum(face.count * rules.pools[str(face.pool)].cost for face in faces if face.pool) == 212
    assert Counter(face.pool for face in faces for _ in range(face.count)) == {
        0: 20
    } | dict.fromkeys(range(1, 11), 4)
    first, alternates = (
        [f.points for f in feats if bool(f.replaces) == alt] for alt in (False, True)
    )
    assert (len(first), sum(first), len(alternates), sum(alternates)) == (15, 108, 9, 60)
    assert {feat.island for feat in feats} == set(range(1, 8))


@pytest.mark.parametrize(("players", "turns", "blessings"), [(2, 18, 36), (3, 30, 30), (4, 36, 36)])
def test_idle_players_score_a_third_of_a_point_for_each_blessing(players, turns, blessings):
    games = 120_000
    table = dicesim.simulate("dice-forge", players=players, bots="idle", games=games).table
    assert table["mean_length"].tolist() == [turns] * players
    assert_rates_agree(table["mean_score"] / (2 * blessings), 1 / 6, games * blessings)
    assert table["mean_score"].round().tolist() == [blessings / 3] * players


def test_the_seats_open_with_3_2_1_and_0_gold_and_the_usual_dice():
    story = str(dicesim.replay("dice-forge", players=4, seating="fixed", bots="idle"))
    assert all(
        f"idle ({seat}) holds {4 - seat}G 0S 0M" in story.split("Turn 2")[0] for seat in range(1, 5)
    )
    rules = rules_of(GAME)
    assert Counter(rules.light_die) == {"1G": 5, "1S": 1}
    assert Counter(rules.dark_die) == {"1G": 4, "1M": 1, "2P": 1}


def left(game):
    return dict(zip(game.faces, game.state.faces_left, strict=False))


@pytest.mark.parametrize(("changes", "chance"), [({}, 0.5), ({"drop_gold6": True}, 0)])
def test_two_players_drop_two_faces_of_each_pool_at_random_and_none_of_the_gardens(changes, chance):
    games = [left(Position(seats=2, seed=seed, **changes)) for seed in range(120)]
    assert all((sum(game.values()), game["3G"], game["x3"]) == (40, 2, 4) for game in games)
    assert_rates_agree([sum(game["6G"] for game in games) / 120], chance, 120)
    assert_rates_agree([sum(game["4P"] for game in games) / 120], 0.5, 120)
    assert sum(left(Position(seats=3, **changes)).values()) == 60


def test_the_layout_is_the_first_games_a_listed_one_or_a_coin_toss_for_each_place():
    first, listed = Position().layout, Position(layout=["bear", "Typhon", "gorgon"]).layout
    assert (set(first) - set(listed), set(listed) - set(first)) == (
        {"Hind", "Hydra"},
        {"Bear", "Typhon"},
    )
    layouts = [Position(layout="random", seed=seed).layout for seed in range(100)]
    seen = Counter(feat for layout in layouts for feat in layout)
    assert {len(layout) for layout in layouts} == {15}
    assert_rates_agree([n / 100 for n in seen.values() if n < 100], 0.5, 100)
    assert sum(n < 100 for n in seen.values()) == 18


@pytest.mark.parametrize(
    ("changes", "cards"),
    [({}, 3), ({"seats": 2}, 2), ({"stack_per_player": False}, 4), ({"stack_size": 5}, 5)],
)
def test_a_stack_runs_out(changes, cards):
    game = Position(**changes)
    for _ in range(cards):
        assert "Gorgon" in game.give(0, "6S").act().choices()
        game.perform("Gorgon")
    assert "Gorgon" not in game.give(0, "6S").act().choices()


@pytest.mark.parametrize(("seats", "each"), [(2, "2G 4P"), (3, "1G 2P"), (4, "1G 2P")])
def test_a_turn_blesses_everyone_once_or_with_two_players_twice(seats, each):
    game = Position(*["1G 2P"] * seats, seats=seats).turn()
    assert [game.goods(seat) for seat in range(seats)] == [each] * seats
    assert game.asked == (0, "ACT")


def test_all_roll_first_and_then_resolve_in_order_from_the_active_seat():
    game, order = Position(*["3G/2P 1G"] * 3).turn(1), []
    while game.asked[1] == "PICK":
        order.append(game.asked[0])
        game.do("P")
    assert order == [1, 2, 0]


def test_what_passes_a_cap_is_lost_but_points_have_none():
    game = Position("6G 2M+2P").give(0, "10G 5M 99P").bless()
    assert game.goods() == "12G 6M 101P"
    assert (game.counter("gold_lost_to_cap"), game.counter("moon_lost_to_cap")) == (4, 1)
    assert (game.counter("gold_in_round_1"), game.counter("points_in_round_1")) == (6, 2)


def test_an_offering_takes_any_faces_that_differ_and_a_second_action_starts_afresh():
    game = Position().give(0, "12G 2S").turn().do("6G", "light x3")
    assert game.goods() == "8G 2S"
    game.do("2G+1M", "dark x3", "3G", "light x3")
    assert list(game.choices()) == ["pass", "1M"]
    game.do("pass", 1, "3G", "light 6G")
    assert (game.goods(), game.asked) == ("", None)
    assert game.die(0, 0) == ["3G", "3G", *["x3"] * 4]


def test_a_forged_face_shows_but_pays_nothing_and_its_pool_is_not_restocked():
    game = Position().give(0, "8G").act().do("6G", "dark x3", "pass")
    assert (game.faces[game.state.showing[1]], game.goods()) == ("6G", "4G")
    assert "6G" not in game.act().choices()


def test_one_second_action_costs_two_sun_and_may_repeat_the_feat():
    game = Position().give(0, "6S").turn().do("Elder", 1, "Elder")
    assert (game.goods(), game.asked, game.counter("extra_actions")) == ("2S", None, 1)
    assert Position().give(0, "2S").turn().do("Elder").asked is None
    assert Position().give(0, "6S").turn().do("pass").asked is None


@pytest.mark.parametrize("seats", [2, 3])
def test_an_ousted_pawn_goes_home_with_one_blessing_before_the_card_takes_effect(seats):
    game = Position("x3 x3", "3G/2P 1S", seats=seats).perform("Owl", seat=1).perform("Minotaur")
    assert game.asked == (1, "PICK")
    assert game.do("P").goods(1) == "1S 2P"
    assert game.do("G").goods(1) == "2P"  # The Minotaur takes the shard again.
    assert (game.counter("oustings"), game.counter("times_ousted", 1)) == (1, 1)
    assert game.perform("Owl").asked is None


def test_a_pawn_stays_through_an_offering_and_never_ousts_itself():
    game = Position("2P 2P").perform("Ferryman").perform("Ferryman")
    game.give(0, "2G").act().do("3G", "light 2P")
    assert game.counter("oustings") == 0
    assert game.perform("Ferryman", seat=1).counter("oustings", 1) == 1


def test_the_score_is_points_and_cards_and_leaders_share_the_win():
    game = Position().perform("Hydra").give(0, "4P").give(1, "30P").give(2, "12G 6S 6M 29P")
    outcome = game.outcome()
    assert (list(outcome.score)[:3], list(outcome.standing)[:3]) == (
        [30, 30, 29],
        [DREW, DREW, LOST],
    )


def test_the_tiebreak_is_forgings_then_cards_then_resources_then_the_earlier_seat():
    game = Position(seats=4, tiebreak=True)
    assert list(game.outcome().standing) == [WON, LOST, LOST, LOST]
    assert list(game.give(1, "1M").outcome().standing) == [LOST, WON, LOST, LOST]
    assert list(game.perform("Elder", seat=2).outcome().standing) == [LOST, LOST, WON, LOST]
    game.give(3, "2G").act(3).do("3G", "light x3")
    assert list(game.outcome().standing) == [LOST, LOST, LOST, WON]
    assert list(game.give(0, "1P").outcome().standing) == [WON, LOST, LOST, LOST]
