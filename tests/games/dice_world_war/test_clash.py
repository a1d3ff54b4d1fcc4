"""One clash, exact and rolled."""

import pytest

import dicesim
from tests.games.dice_world_war import oracle
from tests.margins import assert_rates_agree

CHINA = 1_406_585_000


def chance(attacker, defender, way=None, **rules):
    way = way or {"exact": True}
    table = dicesim.combat("dice-world-war", attacker, defender, rules=rules, **way).table
    assert table["outcome"].tolist() == ["attacker", "defender"]
    assert table["probability"].sum() == pytest.approx(1)
    return table["probability"][0]


@pytest.mark.parametrize(
    ("mode", "known"), [("balanced", 0.324225), ("classic", 0.194767), ("dice-only", 0.5)]
)
def test_an_island_against_china(mode, known):
    assert chance(10_000, CHINA, mode=mode) == pytest.approx(known, abs=5e-7)
    assert_rates_agree(chance(10_000, CHINA, {"games": 10**8}, mode=mode), known, 10**8)


@pytest.mark.parametrize(
    "rules",
    [
        {"dice": 1, "die_sides": 2},
        {"dice": 2, "power_scale": 0.5},
        {"dice": 7},
        {"dice": 3, "die_sides": 10},
        {"dice": 3, "die_sides": 20},
        {"dice": 1, "die_sides": 100, "power_unit": 10**5},
        {"mode": "custom", "power_exponent": 0.8},
        {"mode": "custom", "power_exponent": 0},
        {"mode": "classic", "whole_units": True},
    ],
    ids=str,
)
def test_exact_and_rolled_odds_agree_with_icepool(rules):
    expected = oracle.clash(19_000_000, 250_000_000, **rules)
    assert chance(19_000_000, 250_000_000, **rules) == pytest.approx(expected, abs=1e-12)
    assert_rates_agree(chance(19_000_000, 250_000_000, {"games": 2e6}, **rules), expected, 2e6)


@pytest.mark.parametrize(
    ("mode", "attackers", "defenders"),
    [
        ("classic", 10_000_000, 230_000_000),  # powers 1.1 and 3.3
        ("classic", 20_000_000, 80_000_000),  # 1.2 and 1.8
        ("classic", 30_000_000, 290_000_000),  # 1.3 and 3.9
        ("balanced", 10_000_000, 5_290_000_000),  # 1.1 and 3.3
        ("balanced", 40_000_000, 360_000_000),  # 1.2 and 1.6
    ],
)
def test_totals_that_are_equal_on_paper_are_rolled_again(mode, attackers, defenders):
    for sides in ((attackers, defenders), (defenders, attackers)):
        assert chance(*sides, mode=mode) == pytest.approx(
            oracle.clash(*sides, mode=mode), abs=1e-12
        )


def test_any_edge_in_power_breaks_every_tie_on_points():
    assert chance(10_001, 10_000) == pytest.approx(0.544, abs=0.0005)
    tiny = {"mode": "custom", "power_exponent": 1e-9}
    assert chance(10**12, 10**12 - 1, **tiny) == chance(10_001, 10_000)
    assert chance(10_000, 10_000) == pytest.approx(0.5)


def test_whole_units_make_nations_within_one_unit_equal():
    assert chance(19_999_999, 10_000_000, mode="classic", whole_units=True) == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("country", "people"), [("China", CHINA), ("chn", "1,406,585,000"), ("CHINA", "1.406585B")]
)
def test_a_side_is_a_country_or_a_population(country, people):
    assert chance("5M", country, mode="classic") == chance(5e6, people, mode="classic")


def test_a_rule_that_the_mode_does_not_read_is_warned_of():
    with pytest.warns(dicesim.ResultWarning, match="power_exponent has no effect in balanced"):
        chance(1, 2, power_exponent=0.7)
