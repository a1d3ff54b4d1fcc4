"""How files and settings become checked rules."""

import tomllib

import numpy as np
import pytest

import dicesim
from dicesim.games import find_game, game_names


def in_force(game="dice-wars", **options):
    return tomllib.loads(dicesim.rules(game, **options))


@pytest.mark.parametrize("game", game_names())
def test_the_rules_file_names_every_rule_and_reads_back_as_the_defaults(game, write):
    text = dicesim.rules(game)
    assert dicesim.rules(game, rules=write("all.toml", text)) == text
    lines = [line.removeprefix("# ") for line in text.splitlines()]
    for key in find_game(game).rules.model_fields:
        assert any(line.startswith((f"{key} = ", f"{key}.")) for line in lines)


def test_set_wins_over_the_file_and_a_later_set_over_an_earlier(write):
    file = write("house.toml", "max_units = 5\nhand_size = 4\n[powers.aggro]\nbonus = 2")
    rules = in_force(rules=file, set=["max_units=2", "powers.tempo.bonus=-1", "max_units=6"])
    assert (rules["max_units"], rules["hand_size"]) == (6, 4)
    assert [rules["powers"][power]["bonus"] for power in ("aggro", "tempo")] == [2, -1]


def test_dotted_keys_and_nested_tables_are_the_same():
    nested = in_force(rules={"powers": {"aggro": {"bonus": 1}}})
    assert nested == in_force(rules={"powers.aggro.bonus": 1}) != in_force()


def test_a_number_may_be_in_quotes_or_written_as_a_count():
    rules = in_force("dice-world-war", rules={"power_scale": "0.25"}, set="power_unit=2M")
    assert (rules["power_scale"], rules["power_unit"]) == (0.25, 2_000_000)


def test_a_choice_ignores_case():
    assert in_force(set="match=Exact")["match"] == "exact"


def test_numpy_numbers_and_whole_floats_are_taken():
    rules = in_force(rules={"max_units": np.int8(4), "max_turns": 1e3})
    assert (rules["max_units"], rules["max_turns"]) == (4, 1000)


def test_a_path_in_a_rules_file_starts_from_that_file(write):
    file = write("studio/house.toml", "world = 'maps/own.csv'")
    assert (
        in_force("dice-world-war", rules=file)["world"].replace("\\", "/") == "studio/maps/own.csv"
    )


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("max_unit=3", 'unknown rule "max_unit". Did you mean "max_units"?'),
        ("powers.agro.bonus=1", 'Did you mean "powers.aggro.bonus"?'),
        ("max_units=9", 'max_units must be from 1 to 8, not "9"'),
        ("max_units=2.5", "max_units must be a whole number"),
        ("max_units=true", "max_units must be a whole number"),
        ("max_units=nan", "max_units must be a whole number"),
        ("powers.aggro.bonus=-7", "must be from -6 to 6"),
        ("shield_overflow=2", "must be true or false"),
        ("match=exakt", 'Did you mean "exact"?'),
        ("teams=[[1,2],[2,3]]", "entrant 2 is listed twice"),
        ("teams=1", "teams must be written as [[1, 3], [2, 4]]"),
        ("powers.aggro=2", "such as powers.aggro.bonus"),
        ("max_units", "--set takes KEY=VALUE"),
    ],
)
def test_a_bad_setting_is_named(setting, message):
    with pytest.raises(dicesim.InputError) as caught:
        in_force(set=setting)
    assert message in str(caught.value)


def test_a_bad_value_in_a_file_names_the_file(write):
    with pytest.raises(dicesim.InputError, match=r"house\.toml: hand_size must be from 1 to 20"):
        in_force(rules=write("house.toml", "hand_size = 0"), set="max_units=2")
