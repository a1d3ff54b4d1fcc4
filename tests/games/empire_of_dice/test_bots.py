"""The bots play with sense, and the game keeps to the contract."""

import pytest

import dicesim
from dicesim.games import empire_of_dice
from dicesim.games.empire_of_dice.rules import EmpireRules
from tests.games.conformance import assert_keeps_to_the_contract, changes_some_game
from tests.games.empire_of_dice.position import Position

GAME = "empire-of-dice"


@pytest.fixture(scope="module")
def table():
    return dicesim.simulate(GAME, bots="expander,raider,hoarder,greedy", games=1_200)


@pytest.mark.parametrize("rules", [{}, {"pioneer": True, "wrap": True}])
@pytest.mark.parametrize("rival", ["random", "idle"])
def test_greedy_wins_nine_in_ten(rival, rules):
    assert (
        dicesim.simulate(GAME, bots=["greedy", rival], rules=rules, games=1_000).table["low"][0]
        > 0.9
    )


def test_each_victory_is_won_most_by_its_own_strategy(table):
    wins = table.counters.pivot(index="entrant", columns="counter", values="mean").drop("greedy")
    victories = ["won_by_territory", "won_by_conquest", "won_by_treasury"]
    assert wins[victories].idxmax().tolist() == ["expander", "raider", "hoarder"]


def test_no_seat_of_four_is_far_from_its_share():
    seats = dicesim.simulate(GAME, players=4, games=4_000).seats
    assert seats["win_rate"].tolist() == pytest.approx([0.25] * 4, abs=0.055)


@pytest.mark.parametrize("kind", ["auxiliary", "infantry", "armor"])
def test_a_guard_stays_while_an_enemy_is_adjacent(kind):
    game = Position().give(food=2, oil=2).put(0, kind, "A1").put(1, "armor", "B1")
    assert not game.do("pick A1").bot().startswith("go")


def test_it_takes_gold_where_it_has_food_to_spare():
    game = Position().give(food=20, iron=4, wood=4, oil=4).put(0, "infantry", "A1").turn()
    assert game.bot() == list(game.choices())[-1]


def test_every_unit_is_built_and_every_other_feature_used(table):
    assert table.features.groupby("feature")["mean"].sum().min() > 0
    counted = table.counters.groupby("counter")["mean"].sum()
    assert list(counted.index[counted == 0]) == ["won_by_score"]


def test_greedy_takes_an_open_capital_and_keeps_its_own_guarded():
    game = Position(capitals="A1 D1").rich().put(0, "armor", "B1").do("pick B1")
    assert game.bot() == "go D1"
    game = Position().give(food=4).put(0, "infantry", "A1").put(1, "armor", "C2").do("pick A1")
    assert not game.bot().startswith("go")
    game = Position().give(food=2, wood=2).put(1, "armor", "C2").do("pass")
    assert game.bot() == "buy auxiliary A1"


def test_greedy_cuts_a_rivals_supply_and_mends_its_own():
    rows, fare = "PVVVVP ---V-- ---VV- ------", {"food": 2}
    game = Position(rows, "A1 F1").give(**fare).put(0, "infantry", "C1").flag(1, "B1")
    game.flag(0, "D1 D2 D3 E3").put(0, "infantry", "A1").put(0, "auxiliary", "E1")
    assert game.give(food=8, iron=2).do("pick A1").bot() == "go B1"
    game = Position("PVVVVP --VV-- ---VV- ------", "A1 F1").give(**fare).put(0, "infantry", "C1")
    game.put(0, "infantry", "A1").put(1, "infantry", "F1").flag(1, "C2 D1 E1 D2 D3 E3")
    assert game.do("pick C1").bot() == "go D1"


def test_greedy_picks_the_victory_that_is_nearest():
    """Three short of the Treasury it saves, and the expander does not."""
    game = Position().give(food=40, iron=30, wood=27).put(0, "infantry", "A1").do("pass")
    assert (game.bot("greedy"), game.bot("expander").startswith("buy")) == ("pass", True)
    assert game.give(food=4, iron=2).bot("greedy").startswith("buy infantry")


def test_a_bot_takes_a_good_offer_and_declines_a_bad_one():
    def answer(*terms):
        return Position().rich().give(1, oil=5).do("offer 1", *terms, "agree").bot()

    assert answer("give wood", "give gold", "ask oil") == "agree"
    assert answer("give wood", "ask oil", "ask oil") == "pass"


@pytest.mark.parametrize(
    "option", [name for name, field in EmpireRules.model_fields.items() if field.annotation is bool]
)
def test_every_option_changes_some_game(option):
    assert changes_some_game(GAME, option, most=1_500, bots="sloppy:0.3")


def test_the_game_keeps_to_the_contract():
    """`greedy` picks its goal at each decision, and `raider` has one that is fixed."""
    assert_keeps_to_the_contract(
        empire_of_dice.GAME,
        watched=["greedy", "raider"],
        cases=4,
        rules={"pioneer": True, "max_rounds": 8},
    )
