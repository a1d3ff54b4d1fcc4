"""A designer's own hero, changes to ours, and what is wrong with a file."""

import dataclasses
import re
from pathlib import Path

import pytest

import dicesim
from dicesim.games import dice_throne
from dicesim.games.dice_throne import dice, rolls
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.heroes.reading import Condition
from dicesim.games.dice_throne.tokens import NO_TOKEN
from dicesim.kit import new
from dicesim.kit.custom import plain
from tests.games.dice_throne.position import Position

PAGE = (Path(__file__).parents[3] / "docs" / "add-a-hero.md").read_text("utf-8")
(TINKER,) = re.findall(r"^```toml\n(.*?)^```", PAGE, re.M | re.S)
FACES = 'faces = ["a", "a", "a", "b", "b", "c"]\n'


def test_the_manuals_hero_plays_with_no_compile_and_uses_all_that_it_has(cli, write):
    assert cli("simulate dice-throne --entrants monk,monk --games 10").status == 0
    ran = cli(f"simulate dice-throne --entrants {write('tinker.toml', TINKER)},monk --games 10")
    assert (ran.status, "Compiling" in ran.err) == (0, False)
    duel = {"entrants": "tinker.toml,monk", "games": 4_000}
    uses = (
        dicesim.simulate("dice-throne", **duel)
        .features.query("entrant == 'tinker'")
        .set_index("feature")["mean"]
    )
    own = [
        name
        for name in uses.index
        if f"{name.partition('.')[2].split()[0]}" in TINKER and "tokens" not in name
    ]
    assert len(own) > 12
    assert [name for name in own if not uses[name] and name != "abilities.workshop"] == []
    assert dicesim.simulate("dice-throne", bots="greedy,random", **duel).table["low"][0] > 0.95


def test_set_and_vary_reach_any_number_of_a_hero(write):
    changes = {
        "heroes.barbarian.abilities.overpower.roll.if.sum": 3,
        "heroes.Barbarian.cards.concuss.cost": 0,
    }
    game = Position(rolls="11166 111", **changes).roll().do("overpower").finish()
    assert (game.tokens(1), game.hold(0, "concuss").main().do("concuss").player(0).cp) == (
        {"concussion": 1},
        2,
    )
    vary = "heroes.tinker.abilities.bolt-gun.II.cost=0,15"
    swept = dicesim.sweep(
        "dice-throne",
        kind="simulate",
        entrants=[write("tinker.toml", TINKER), "monk"],
        vary=vary,
        games=4_000,
    )
    assert swept.table["low"][0] > swept.table["high"][2]


def test_a_change_to_a_hero_who_does_not_play_is_told():
    with pytest.warns(dicesim.ResultWarning, match="heroes.barbarain has no effect"):
        dicesim.matchups(
            "dice-throne",
            entrants="monk,barbarian",
            games=2,
            set="heroes.barbarain.cards.concuss.cost=0",
        )


@pytest.mark.parametrize(
    ("ability", "words"),
    [
        ("needs = {a = 3}, damge = 4", 'unknown effect or token "damge". Did you mean "damage"'),
        ("needs = {a = 3}, poisen = 1", 'Did you mean "poison"'),
        ("needs = {z = 3}, damage = 4", 'unknown symbol or condition "z"'),
        ("needs = {a = 3}, damage = {z = 1}", 'unknown symbol or token "z"'),
        ("needs = {a = 3}, on-z = {cp = 1}", 'unknown symbol "z"'),
        ("needs = {a = 3}, limit = {mana = 1}", 'unknown token "mana"'),
        ("needs = {a = 3, b = 3}, damage = 4", "five dice cannot meet this"),
        ("needs = {c = 2, straight = 5}, damage = 4", "five dice cannot meet this"),
        ("needs = {}, extra-phase = true", "triggers itself without end"),
        ("needs = {kind = 1}, stun = 1", "triggers itself without end"),
        ("passive = true, use = {cost = 1, cp = 2}", "triggers itself without end"),
        ("passive = true, use = {draw = 1}", "triggers itself without end"),
        ("passive = true, activation = {extra-phase = true}", "triggers itself without end"),
        ("needs = {a = [3, 4]}, damage = [4, 5, 6]", "lists 3 numbers, but needs has 2"),
        ("needs = {a = 3}, damage = -1", "a whole number from 0 to 99"),
        ("needs = {a = 3}, roll = {roll = {}}", "cannot hold another roll"),
        ("needs = {a = 3}, II = {damage = 2}", "an upgrade needs its cost"),
        ("needs = {a = 3}, unlocked-by = 'jab II'", "must name an upgrade"),
        ("needs = {a = [4, 3]}, damage = [6, 4]", "from the easiest to the hardest"),
        ("needs = {a = 3}, damage = 6, undefendable = 1", "an attack is of one kind"),
        ("needs = {a = 3}, after = {stun = 1}", "not to its after"),
        ("needs = {a = 3}, ultimate = 'false'", "must be true or false"),
        ("needs = {a = 3}, spend = {what = 'cp', each = {burn = 1}}", "each cannot hold"),
        ("defence = 3, cancel = true", "only Blind can cancel"),
        ("defence = 3, extra-phase = true", "belongs to an offensive ability"),
        ("passive = true, upkeep = {cost = 2, heal = 1}", "happens by itself"),
        ("damage = 4", "has needs, or defence, or is passive"),
        ("needs = {a = 3}, passive = 'no'", 'jab.passive: this must be true or false, not "no"'),
        ("needs = {a = 3}, spend = {most = 2}", 'jab.spend: the key "what" is missing'),
        ("needs = {a = 3}, II = {cost = 31}", "jab.II.cost: this must be a whole number from 0 to"),
        ("defence = 3, II = {cost = 1, roll.dice = 6}", "jab.II.roll.dice: this must be a whole"),
        ("needs = {a = 3}, damage = {a = true}", "jab.damage.a: this must be a whole number"),
        ("needs = {a = 3}, damage = {chi = 1, burn = 1}", "only one kind of token"),
        ("needs = {a = 3}, if = {b = 1}", "jab.if: a condition needs its effects"),
        ("needs = {a = 3}, choose = [{cp = 1}]", "jab.choose: this must list 2 to 8 options"),
        ("needs = 3", 'jab.needs: this must be a table, not "3"'),
    ],
)
def test_a_bad_ability_is_named_with_its_file(cli, write, ability, words):
    write("own.toml", f"{FACES}abilities.jab = {{{ability}}}")
    ran = cli("simulate dice-throne --entrants own.toml,monk")
    assert ran.status == 2
    assert ran.err.startswith("Error: own.toml: abilities.jab")
    assert words in ran.err


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("--entrants munk,monk", 'Did you mean "monk"'),
        ("--set heroes.monk.abilities.fist-strik.damage=9", 'Did you mean "fist-strike"'),
        ("--set heroes.monk=3", "change a key of the hero"),
        ("--set teams=true --entrants monk,monk", "teams is for four entrants"),
    ],
)
def test_a_bad_table_is_refused(cli, words, told):
    ran = cli(f"simulate dice-throne {words}")
    assert (ran.status, told in ran.err) == (2, True), ran.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("abilities.jab.defence = 1", "faces: a hero lists the symbols on the six faces"),
        (FACES.replace('"c"', '"At most"'), 'faces: "at-most" means something else'),
        (FACES, "a hero has 1 to 20 abilities, not 0"),
        (f"{FACES}card.x.cp = 1", 'unknown key "card". Did you mean "cards"'),
        (f"{FACES}abilities.jab.defence = 1\ncards.x.cp = 1", 'cards.x: the key "timing" is'),
    ],
)
def test_a_bad_hero_is_named_with_its_file_and_key(write, text, message):
    with pytest.raises(dicesim.InputError, match=f"^own.toml: {message}"):
        dicesim.odds("dice-throne", write("own.toml", text))


@pytest.mark.parametrize("symbol", ["otherwise", "rest", "dice"])
def test_a_symbol_may_have_any_name_that_is_not_reserved(write, symbol):
    def chances(name):
        effects = f"damage.{name} = 2, if = {{{name} = 3, then.cp = 1}}"
        text = f"{FACES}abilities.jab = {{needs.{name} = 2, {effects}}}".replace('"a"', f'"{name}"')
        return dicesim.odds("dice-throne", write(f"{name}.toml", text)).table["in_1"].tolist()

    assert chances(symbol) == chances("a") == [pytest.approx(26 / 32)]


def test_a_card_for_any_player_still_harms_an_opponent():
    card = {"cost": 0, "timing": "main", "to-any": {"evasive": 1}, "poison": 1}
    game = Position(**{"heroes.barbarian.cards.trick": card}).hold(0, "trick").main().do("trick", 0)
    assert (game.tokens(0), game.tokens(1)) == ({"evasive": 1}, {"poison": 1})


def test_combat_and_odds_warn_of_a_misspelt_hero_too():
    typo = {"heroes.barbarain.abilities.reckless.damage": 13}
    with pytest.warns(dicesim.ResultWarning, match="heroes.barbarain has no effect"):
        dicesim.odds("dice-throne", "barbarian", rules=typo)
    with pytest.warns(dicesim.ResultWarning, match="heroes.barbarain has no effect"):
        dicesim.combat("dice-throne", "barbarian", "monk", rules=typo, games=1)


def test_health_is_said_to_do_nothing_in_a_free_for_all():
    assert "health has no effect in a free-for-all" in "".join(
        dicesim.simulate("dice-throne", set="health=40", games=6).notes
    )
    assert not dicesim.simulate("dice-throne", set="health=50", games=6).notes


def test_two_different_heroes_cannot_share_a_name(write):
    shipped = Path(dice_throne.__file__).parent / "data" / "paladin.toml"
    with pytest.raises(dicesim.InputError, match='both named "monk"'):
        dicesim.simulate("dice-throne", entrants=["monk", write("monk.toml", shipped.read_text())])


@pytest.mark.parametrize(
    "needs",
    [
        {"symbols": (2, 1, 0, 0, 0, 0)},
        {"alike": 3},
        {"straight": 4},
        {"least_sum": 14, "most_sum": 19},
    ],
)
def test_an_if_reads_dice_as_an_abilitys_needs_do(needs):
    loose = Condition((0,) * 6, 0, 0, 0, 30, NO_TOKEN, 0, 0, False)
    condition = dataclasses.replace(loose, **needs)
    test, hero, rolled = (plain(new(record)) for record in (dt.Test, dt.Hero, dt.Dice))
    for name in ("alike", "straight", "least_sum", "most_sum"):
        setattr(test, name, getattr(condition, name))
    test.symbols = sum(least << 4 * symbol for symbol, least in enumerate(condition.symbols))
    symbol_of = (0, 0, 0, 1, 1, 2)
    for face, symbol in enumerate(symbol_of):
        hero.symbol_of[face] = symbol
    for faces in rolls.KEEPS[1:]:
        rolled.count = len(faces)
        for die, face in enumerate(faces):
            rolled.faces[die] = face
        assert dice.dice_meet(test, hero, rolled) == condition.is_met_by(faces, symbol_of), faces
