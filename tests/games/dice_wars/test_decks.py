"""Themed names and a designer's own decks."""

import pytest

import dicesim
from dicesim.games.dice_wars.decks import find_decks
from dicesim.games.dice_wars.rules import DiceWarsRules

SWARM_CSV = "kind,value,count,power\nFollowers,2,12,tempo\npower,3,,\n"
SWARM_TOML = """power = "tempo"
cards = [{kind = "follower", value = 2, count = 12}, {kind = "power", value = 3}]
"""
THEMES = {
    "control": ["Masters of the Arcane", "Reapers of the Soul"],
    "tempo": ["Creatures of the Deep", "Guardians of the Wild"],
    "sustain": ["Warriors of the Light", "Children of the Night"],
    "aggro": ["Knights of the Blade", "Fury of the Machines"],
}


@pytest.mark.parametrize(("power", "themes"), THEMES.items())
def test_themed_decks_differ_in_name_alone(power, themes):
    typed = [power.upper(), themes[0].lower(), themes[1].replace(" ", "-")]
    decks = find_decks(DiceWarsRules(), typed)
    assert [deck.name for deck in decks] == [power, *themes]
    assert {(d.power, d.units, d.gear) for d in decks} == {(power, decks[0].units, decks[0].gear)}


def test_a_deck_is_the_same_from_a_table_a_toml_file_or_the_rules(write):
    def digest(entrant, **options):
        return dicesim.simulate(
            "dice-wars", entrants=[entrant, "aggro"], games=500, **options
        ).digest

    (deck,) = find_decks(DiceWarsRules(), [write("swarm.csv", SWARM_CSV)])
    assert (deck.power, deck.units, deck.gear) == (
        "tempo",
        ((2, "follower"),) * 12,
        ((3, "power"),),
    )
    digests = {
        digest("swarm.csv"),
        digest(write("swarm.toml", SWARM_TOML)),
        digest("swarm", rules=write("house.toml", f"[decks.swarm]\n{SWARM_TOML}")),
        digest("Swarm", set="decks.swarm.file=swarm.csv"),
    }
    assert len(digests) == 1
    assert digest("swarm", set="decks.swarm.power=tempo") not in digests


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("hero,1,64,none\nhero,2,1,", "65 units, but the limit is 64"),
        ("shield,1,2,none", "at least one Hero or Follower"),
        ("hero,21,1,none", 'row 2: value "21" is outside the range 1 to 20'),
        ("hero,1,-1,none", 'row 2: count "-1" is negative'),
        ("herro,1,1,none", 'row 2: unknown kind of card "herro". Did you mean "hero"'),
        ("hero,1,1,", "the deck has no power"),
        ("hero,1,1,tempo\nhero,2,1,aggro", "row 3: a deck has one power"),
    ],
)
def test_a_deck_that_cannot_be_played_is_refused(write, rows, cause):
    file = write("own.csv", f"kind,value,count,power\n{rows}\n")
    with pytest.raises(dicesim.InputError, match=rf"own\.csv.*{cause}"):
        dicesim.simulate("dice-wars", entrants=[file, "aggro"])


def test_an_own_deck_cannot_take_the_name_of_one_in_the_box():
    with pytest.raises(dicesim.InputError, match="already a deck named"):
        dicesim.simulate("dice-wars", set="decks.Aggro.power=tempo")


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        ("kind,value,times,power\nhero,2,12,none", 'If "times" gives the copies'),
        ("kind,value,count,power\nhero,9,12,none", 'no unit of "own" is low enough'),
    ],
)
def test_a_deck_that_is_unlikely_to_be_meant_is_warned_of(write, table, warning):
    with pytest.warns(dicesim.ResultWarning, match=warning):
        dicesim.simulate("dice-wars", entrants=[write("own.csv", table), "aggro"], games=1)
