"""Reading experiment files."""

from pathlib import Path

import pytest

import dicesim
from tests.conftest import FOUR_COUNTRIES

EXPECT = "[[expect]]\n"


def test_the_keys_are_the_options_and_rules_win_over_the_rules_file(write):
    write("studio/house.toml", "max_units = 2\nhand_size = 4")
    write("studio/decks/own.csv", "kind,value,count,power\nhero,3,9,tempo")
    text = """
        game = "dice-wars"
        kind = "simulate"
        entrants = ["decks/own.csv", "AGGRO"]
        bots = "greedy,random"
        games = "1k"
        seed = 7
        seating = "fixed"
        rules_file = "house.toml"
        plot = "out/plot.png"
        [rules]
        max_units = 4
    """
    result = dicesim.run(write("studio/own.toml", text))["own"]
    options = {"bots": "greedy,random", "games": 1_000, "seed": 7, "seating": "fixed"}
    rules = {"max_units": 4, "hand_size": 4}
    alone = dicesim.simulate(
        "dice-wars", entrants="studio/decks/own.csv,aggro", rules=rules, **options
    )
    assert result.to_csv() == alone.to_csv()
    assert Path("studio/out/plot.png").exists()


def test_a_folder_is_searched_and_its_rules_files_and_decks_are_passed_over(write):
    for name in ("a", "deep/b", ".hidden/c"):
        write(f"all/{name}.toml", 'game = "dice-wars"\ngames = 1')
    write("all/house.toml", "max_units = 2")
    write("all/swarm.toml", 'power = "tempo"')
    assert list(dicesim.run("all", "all/a.toml")) == ["a", "b"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_experiment_from_any_editor_stores_the_same_bytes(write, contents, encoding):
    text = (
        'title = "Café"\ngame = "dice-world-war"\ngames = 50\n[rules]\nworld = \'maps\\four.csv\'\n'
    )
    write("maps/four.csv", FOUR_COUNTRIES)
    dicesim.run(write("war.toml", text), out="clean")
    write("maps/four.csv", FOUR_COUNTRIES.replace("\n", "\r\n"))
    dicesim.run(write("war.toml", text.replace("\n", " \r\n").encode(encoding)))
    assert contents() == contents("clean")


def test_every_file_is_checked_and_named_before_anything_is_played(cli, write):
    write("all/a.toml", 'game = "dice-wars"\ngames = 1e12')
    write("all/b.toml", 'game = "dice-wars"\n[vary]\nmax_units = [1, 9]')
    write("all/c.toml", 'gmae = "dice-wars"\ngames = 5')
    write("all/d.toml", "game = dice-wars")
    write("all/more/A.toml", 'game = "dice-wars"')
    for command in ("run", "check"):
        ran = cli(f"{command} all")
        assert (ran.status, ran.out) == (2, "")
        assert all(f"{name}.toml: " in ran.err for name in "bcdA")
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("sede = 1", 'unknown key "sede". Did you mean "seed"?'),
        ("max_units = 2", "A rule goes under [rules]"),
        ("[rules]\ngames = 5", "games is no rule. Move it above"),
        ("[rules]\nmax_unit = 2", 'Did you mean "max_units"'),
        ('rules = "house.toml"', "write rules_file"),
        ('rules_file = "lost.toml"', "lost.toml: no such file"),
        ("precision = 0.01\ngames = 5", "either games or precision"),
        ("games = true", "games must be a whole number"),
        ('attacker = "hero1"', "both the attacker and the defender"),
        ('show = "sumary"', 'Did you mean "summary"'),
        ("threads = 0", "threads must be from 1"),
        ("[vary]\nmax_units = 3", "needs a list of values"),
        ("[vary]\nmax_units = []", "has no values"),
        ('[vary]\nmax_turns = "1:100000"', "limit of 2,500"),
        ("tolerance = -1", "must be a number from 0 up"),
        ("tolerance = 5", "one point is 0.01"),
        ("tolerance = nan", "must be a number from 0 up"),
        ("[tolerance]\nwinrate = 0.1", 'Did you mean "win_rate"'),
        (
            f'{EXPECT}entrant = "agro"\nwin_rate = [0, 1]',
            'picks no row: unknown entrant "agro". Did',
        ),
        (f"{EXPECT}winrate = [0, 1]", 'Did you mean "win_rate"'),
        (f"{EXPECT}wins = [0, 1]", "A range goes on: win_rate"),
        (f"{EXPECT}win_rate = 0.5", "must be a range such as"),
        (f"{EXPECT}win_rate = [45, 55]", "45% is 0.45"),
        (f"{EXPECT}win_rate = [0.6, 0.4]", "the lower end comes first"),
        (f'{EXPECT}entrant = "aggro"', "it sets no range"),
        (f'{EXPECT}show = "scores"\nshare = [0, 1]', "this game has no scores"),
        (
            f"[vary]\nrerolls = [0, 1]\n{EXPECT}rerolls = 2\nwin_rate = [0, 1]",
            'unknown rerolls "2"',
        ),
    ],
)
def test_a_slip_is_named_with_its_file(write, lines, cause):
    with pytest.raises(dicesim.InputError, match=r"^slip\.toml: ") as caught:
        dicesim.run(write("slip.toml", f'game = "dice-wars"\n{lines}'))
    assert cause in str(caught.value)


def test_a_folder_without_experiments_is_no_pass(cli, write):
    write("all/house.toml", "max_units = 2")
    assert cli("check all").status == cli("check lost").status == 2


def test_two_experiments_cannot_write_one_file(write):
    files = [write(f"{name}.toml", 'game = "dice-wars"\nkeep_games = "g.parquet"') for name in "ab"]
    with pytest.raises(dicesim.InputError, match="two outputs would be written"):
        dicesim.run(files)
