"""`price`, in a game whose fair prices are known."""

from pathlib import Path

import pytest

import dicesim
from dicesim.stats import break_even
from dicesim.stats.intervals import Estimate
from dicesim.studies.price.items import Item
from tests.studies.balance import duel
from tests.studies.balance.shop import GAME

SURE = {"games": 8000, "confidence": 0.9999}
WORTH = {"Gem": 5, "Vase": 2, "Lamp": 4, "Urn": 3.5}


@pytest.mark.parametrize(
    "options",
    [{}, {"bots": "idle"}, {"players": 1}, {"players": 3}],
    ids=["duel", "a bot that never buys", "solo", "three"],
)
def test_the_fair_price_is_the_cards_worth_in_coins(options):
    table = dicesim.price(GAME, of="cards.*.cost", **SURE, **options).table.set_index("item")
    assert table["price"].tolist() == [3, 6, 4, 1]
    assert table["verdict"].tolist() == ["too cheap", "too dear", "fair", "too cheap"]
    for item, worth in WORTH.items():
        assert worth - 1 < table["low"][item] <= worth <= table["high"][item] < worth + 1


def test_how_often_a_card_can_be_afforded_does_not_move_its_price():
    row = dicesim.price(GAME, of="cards.Gem", set=["coins=7", "rounds=4"], **SURE).table.iloc[0]
    assert 4 < row["low"] <= 5 <= row["high"] < 6


def test_a_card_that_is_worth_any_price_has_an_open_end():
    found = dicesim.price(GAME, of="cards.Gem", set="cards.Gem.wins=true", games=400)
    row = found.table.iloc[0]
    assert (row["verdict"], row["low"], row.isna()["high"]) == ("too cheap", 12, True)
    assert ("or more" in found.findings[0], "at least 12" in str(found)) == (True, True)


def test_a_card_that_nobody_can_afford_is_priced_all_the_same():
    rules = ["coins=8", "cards.Gem.cost=12"]
    row = dicesim.price(GAME, of="cards.Gem", set=rules, **SURE).table.iloc[0]
    assert (row["verdict"], row["low"] <= 5 <= row["high"]) == ("too dear", True)


def test_out_writes_the_prices_once_they_are_confirmed_together(write):
    found = dicesim.price(GAME, of="cards.Gem,cards.Vase,cards.Lamp", out="fair.toml", **SURE)
    assert found.confirmed[["item", "price", "verdict"]].values.tolist() == [
        ["Gem", 5, "fair"],
        ["Vase", 2, "fair"],
    ]
    cards = dicesim.simulate(GAME, rules="fair.toml", games=2).request["rules"]["cards"]
    assert [card["cost"] for card in cards.values()] == [5, 2, 4, 1]


def test_nothing_is_written_if_no_price_is_off(write):
    with pytest.warns(dicesim.ResultWarning, match="was not written"):
        dicesim.price(GAME, of="cards.Lamp", out="fair.toml", games=400)
    assert not Path("fair.toml").exists()


def test_the_same_seed_gives_the_same_prices_on_any_threads():
    one, two = (dicesim.price(GAME, of="cards.Urn", games=2000, threads=n) for n in (1, 2))
    assert (one.digest, one.to_csv()) == (two.digest, two.to_csv())


def test_a_price_in_several_currencies_keeps_its_mix():
    armor = Item("armor", {"iron": 4, "oil": 2, "gold": 3}, ("armor",), (), 1, 0)
    assert armor.at(9).parts == {"iron": 8, "oil": 4, "gold": 6}
    assert [armor.at(steps).price for steps in range(-9, 9)] == list(range(18))


@pytest.mark.parametrize("zero", [-3, -0.5, 0, 2.25, 17])
def test_the_zero_of_a_straight_gain_is_found_with_the_interval_of_its_band(zero):
    gains = break_even.explored(lambda k: Estimate(zero - k, zero - k - 0.2, zero - k + 0.2), -9)
    found = break_even.zero_of(gains, -9)
    assert (found.value, found.low <= zero - 0.199, found.high >= zero + 0.199) == (
        zero,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("game", "of", "cause"),
    [
        (GAME, "cards.*.cots", "unknown rule"),
        (GAME, "rounds", "the price of no feature"),
        (duel.GAME, None, "no feature has a rule named cost"),
        ("dice-world-war", None, "nobody makes a decision"),
    ],
)
def test_what_has_no_price_is_refused(game, of, cause):
    with pytest.raises(dicesim.InputError, match=cause):
        dicesim.price(game, of=of)
