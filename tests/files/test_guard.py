"""No output replaces a user's file, and each is refused before any game is played."""

import os
from pathlib import Path

import openpyxl
import pytest

import dicesim
from dicesim.engine.play.cell import Cell
from tests.files.workbooks import xlsx

GAME = """\
from pathlib import Path
from dicesim import kit
import sides

BONUS = int(Path(__file__).with_name("bonus.txt").read_text())

class Card(kit.Rules):
    points: int = kit.rule(1, "Scored", 0, 9)

class Rules(kit.Rules):
    cards: dict[str, Card] = kit.table("cards.csv")
    start: int = kit.rule(0, "Points of the first seat", 0, 9)

class State(kit.Record):
    score: kit.Array[int] = kit.array(2)

def setup(state, rules, seating, chance):
    for seat in range(2):
        state.score[seat] = rules.cards[kit.below(chance, len(rules.cards))].points + BONUS
    state.score[0] += rules.start

def result(state, rules, outcome):
    for seat in range(2):
        outcome.score[seat] = state.score[seat]
    kit.highest_score_wins(outcome)

GAME = kit.Game(name="draw", rules=Rules, state=State, setup=setup, result=result,
                seats=sides.SEATS, default_games=100)
"""
READ, STORED, ENDING, TWICE, NOT_OURS = (
    "this run reads that file",
    "part of a stored result",
    "must end in",
    "two outputs",
    "as dicesim wrote it",
)


@pytest.fixture(autouse=True)
def studio(write):
    write("game.py", GAME)
    write("sides.py", "SEATS = 2")
    write("bonus.txt", "0")
    write("cards.csv", "name,points\nImp,1\nOgre,5\n")
    write("design.xlsx", xlsx(cards=[["name", "points"], ["Imp", 2]]))
    write("house.toml", "start = 1")
    write("notes.md", "# My notes")
    write("rulebook.html", "<!DOCTYPE html><p>The rules")
    dicesim.run(write("b.toml", 'game = "game.py"'))


def files():
    own = (path for path in Path().rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path: path.read_bytes() for path in own}


@pytest.fixture
def unharmed(studio, monkeypatch):
    before = files()
    monkeypatch.setattr(Cell, "play", lambda *_, **__: pytest.fail("A game was played."))
    yield
    assert files() == before


@pytest.mark.usefixtures("unharmed")
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("simulate game.py --out cards.csv", READ),
        ("simulate game.py --out results/../cards.csv", READ),
        ("simulate game.py --out bonus.txt", READ),
        ("sweep game.py --vary cards=design.xlsx,cards.csv --out cards.csv", READ),
        ("compare game.py --set cards=design.xlsx --change cards=cards.csv --out cards.csv", READ),
        ("tune game.py --rules house.toml --vary start=0:2 --out house.toml", READ),
        ("simulate game.py --out game.py", ENDING),
        ("simulate game.py --out x.parquet", ENDING),
        ("simulate game.py --format csv --out x.png", ENDING),
        ("simulate game.py --plot cards.csv", ENDING),
        ("simulate game.py --keep-games cards.csv", READ),
        ("simulate game.py --keep-games games.csv", ENDING),
        ("check b.toml --markdown b.toml", READ),
        ("check b.toml --junit game.py", READ),
        ("check b.toml --junit house.toml", ENDING),
        ("check b.toml --junit report --markdown ./report", TWICE),
        ("check b.toml --markdown notes.md", NOT_OURS),
        ("diff results results --markdown results/b/run.json", STORED),
        ("simulate game.py --out results/b/table.csv", STORED),
        ("simulate game.py --out results/b/run.json", STORED),
        ("simulate game.py --set cards=design.xlsx --out design.xlsx", NOT_OURS),
        ("simulate game.py --out design.xlsx", NOT_OURS),
        ("report game.py --out rulebook.html", NOT_OURS),
        ("replay game.py --html rulebook.html", NOT_OURS),
        ("tune game.py --vary start=0:2 --out house.toml", NOT_OURS),
    ],
)
def test_a_command_refuses_it(cli, command, cause):
    ran = cli(command)
    assert (ran.status, cause in ran.err) == (2, True), ran.err


@pytest.mark.usefixtures("unharmed")
@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: dicesim.check("b.toml", markdown="b.toml"), READ),
        (lambda: dicesim.simulate("game.py", keep_games="cards.csv"), READ),
        (lambda: dicesim.simulate("game.py", keep_games="games.csv"), ENDING),
        (lambda: dicesim.load("results/b").save_xlsx("design.xlsx"), NOT_OURS),
        (lambda: dicesim.load("results/b").save_plot("game.py"), ENDING),
        (lambda: dicesim.report("results", out="rulebook.html"), NOT_OURS),
    ],
)
def test_a_function_refuses_it(call, cause):
    with pytest.raises(dicesim.InputError, match=cause):
        call()


def test_two_experiments_cannot_draw_one_plot(cli, write):
    for name in ("one", "two"):
        write(f"plots/{name}.toml", 'game = "../game.py"\nplot = "plot.png"')
    ran = cli("run plots")
    assert (ran.status, TWICE in ran.err, Path("results/one").exists()) == (2, True, False)


@pytest.mark.skipif(os.name != "posix", reason="needs links")
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_known_under_another_name(cli, link):
    link("cards.csv", "other.csv")
    assert READ in cli("simulate game.py --out other.csv").err


@pytest.mark.parametrize(
    "command",
    [
        "simulate game.py --out t.csv --plot p.svg --keep-games g.parquet",
        "simulate game.py --out t.xlsx",
        "report game.py --out page.html",
        "replay game.py --html page.html",
        "check b.toml --markdown c.md --junit c.xml",
        "diff results results --markdown d.md",
        "tune game.py --set start=1 --vary start=0:1 --games 20k --out fix.toml",
    ],
)
def test_a_command_replaces_its_own_output(cli, command):
    before = files()
    assert cli(command).status == 0
    written = files().keys() - before.keys()
    for path in written:
        os.utime(path, (0, 0))
    assert cli(command).status == 0
    assert {path.stat().st_mtime > 0 for path in written} == {True}


def test_a_workbook_that_the_user_has_worked_in_is_theirs(cli):
    cli("simulate game.py --out t.xlsx")
    book = openpyxl.load_workbook("t.xlsx")
    book.create_sheet("My chart")
    book.save("t.xlsx")
    assert NOT_OURS in cli("simulate game.py --out t.xlsx").err


def test_a_rules_file_that_the_user_has_edited_is_theirs(cli):
    command = "tune game.py --set start=1 --vary start=0:1 --games 20k --out fix.toml"
    cli(command)
    file = Path("fix.toml")
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))  # as git may
    assert cli(command).status == 0
    file.write_text(f"{file.read_text()}# my notes\n")
    assert NOT_OURS in cli(command).err
