"""A game's own table is read from its file, and reached by every way of changing a rule."""

import pytest

import dicesim

UNITS = """\
from typing import Literal
from dicesim import kit

class Unit(kit.Rules):
    power: int = kit.rule(1, "Faces that hit", 0, 6)
    flies: bool = False
    kind: Literal["foot", "war horse"] = "foot"

class Rules(kit.Rules):
    units: dict[str, Unit] = kit.table("units.csv", "The units", most=4)
    faces: list[int] = kit.rule([1, 2, 3, 4, 5, 6], "The die")

def fight(attacker: Unit, defender: Unit, rules: Rules, chance):
    if defender.flies:
        return kit.NEITHER
    reach = attacker.power + attacker.kind.war_horse
    return kit.ATTACKER if kit.roll_face(chance, rules.faces) <= reach else kit.DEFENDER
"""
CSV = "Name;Power;Flies;Kind\nSt. George;2;no;War Horse\nPeasant;;-;\nWyvern;5;x;foot\n"


@pytest.fixture
def game(write):
    write("mine/units.csv", CSV.encode("utf-16"))
    return write("mine/units.py", UNITS)


def sixths(game, attacker="st george", defender="peasant", **options):
    table = dicesim.combat(game, attacker, defender, exact=True, **options).table
    return round(6 * table["probability"][0], 9)


def test_kernels_read_numbers_switches_and_choices(game):
    assert [sixths(game), sixths(game, "peasant"), sixths(game, "wyvern")] == [3, 1, 5]
    assert sixths(game, defender="wyvern") == 0
    assert sixths(game, set="faces=[1,1,6]") == 4


def test_set_reaches_a_cell_and_leaves_the_rest(game):
    assert sixths(game, set="units.ST GEORGE.power=4") == 5
    assert sixths(game, rules={"units": {"St George": {"kind": "foot"}}}) == 2
    swept = dicesim.sweep(
        game, entrants="peasant,peasant", exact=True, vary="units.peasant.power=0:6:3"
    )
    assert swept.table["probability"][::4].tolist() == [0, 0.5, 1]


def test_an_edited_or_another_file_is_read(game, write):
    assert sixths(game, "peasant") == 1
    write("mine/units.csv", CSV.replace("Peasant;", "Peasant;4"))
    assert sixths(game, "peasant") == 4
    write("other.csv", "name,power,flies,kind\nImp,6,,\n")
    assert sixths(game, "imp", "imp", set="units=other.csv") == 6


def test_the_rules_file_gives_back_the_same_rules(game, write):
    write(
        "more.toml", 'units.Imp = {power = 6, flies = false, kind = "foot"}\nunits.wyvern = "none"'
    )
    text = dicesim.rules(game, rules="more.toml")
    assert dicesim.rules(game, rules=write("all.toml", text)) == text
    assert sixths(game, "imp", rules="all.toml") == 6


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("units.peasent.power=3", 'Did you mean "Peasant"'),
        ("units.peasant.powr=3", "units.Peasant.power"),
        ("units.peasant.power=7", "must be from 0 to 6"),
        ("units.peasant=3", "is a row"),
        ("units=3", "is a table"),
        ("units=absent.csv", "no such file"),
        (f"faces={[1] * 257}", "more than the limit of 256"),
    ],
    ids=range(7),
)
def test_a_bad_change_is_refused(game, change, words):
    with pytest.raises(dicesim.InputError, match=words):
        sixths(game, set=change)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (";5;", ";9;", 'row 4: power "9" is outside the range'),
        (";x;", ";maybe;", 'row 4: unknown flies "maybe"'),
        (";Power;", ";Might;", 'the column "power" is missing'),
        ("Wyvern", "A;1;;\nB;1;;\nWyvern", "more than the limit of 4"),
    ],
)
def test_a_bad_file_is_refused(game, write, old, new, words):
    write("mine/units.csv", CSV.replace(old, new))
    with pytest.raises(dicesim.InputError, match=f"units.csv.*{words}"):
        sixths(game)


def test_a_change_to_a_row_is_gone_from_the_next_variant(game):
    changes = [{}, {"units.wyvern.power": 1}, {}, {"units.peasant": "none"}, {}]
    assert [sixths(game, "wyvern", "st george", rules=each) for each in changes] == [5, 1, 5, 5, 5]
    with pytest.raises(dicesim.InputError, match="power must be from 0 to 6"):
        sixths(game, set="units.wyvern.power=9")


def test_a_check_of_a_whole_table_sees_every_row_of_each_variant(game, write):
    check = """
    @pydantic.model_validator(mode="after")
    def is_modest(self):
        if sum(unit.power for unit in self.units.values()) > 9:
            raise ValueError("too much power")
        return self

def fight"""
    write("mine/units.py", "import pydantic\n" + UNITS.replace("\ndef fight", check))
    assert sixths(game, "peasant", set="units.peasant.power=2") == 2
    with pytest.raises(dicesim.InputError, match="too much power"):
        sixths(game, set="units.peasant.power=3")
