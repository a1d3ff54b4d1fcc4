"""A game comes from a file, a plug-in or a notebook, and an edit takes effect on the next run."""

import json
import shutil
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

import dicesim
from tests.kit.race import STROLL, race
from tests.processes import python

PLAY = "import dicesim; dicesim.simulate(GAME, bots='runner', games=9)"


def length(game, **options):
    return dicesim.simulate(game, **options).table["mean_length"][0]


def test_an_edit_of_the_file_or_of_its_neighbour_takes_effect(write):
    for steps in (1, 2):
        assert length(write("stroll.py", STROLL.format(steps))) == steps
    write("stroll.py", "import pace\n" + STROLL.format("pace.stride()"))
    for stride in (4, 8):
        write("pace.py", f"def stride():\n    return {stride}\n")
        assert length("stroll.py") == stride


@pytest.mark.parametrize(
    ("file", "head"),
    [
        ("wave.py", "import wave\ndef stride():\n    return wave.STRIDE\n"),
        ("data/pace.py", "from data.pace import STRIDE\ndef stride():\n    return STRIDE\n"),
        ("pace.py", "import pace\nstride = (lambda held: lambda: held.STRIDE)(pace)\n"),
    ],
    ids=["a standard module's name", "a bare folder", "a closure"],
)
def test_an_edit_takes_effect_however_the_neighbour_is_reached(write, monkeypatch, file, head):
    monkeypatch.delitem(sys.modules, "wave", raising=False)
    write("stroll.py", head + STROLL.format("stride()"))
    for stride in (4, 8):
        write(file, f"STRIDE = {stride}")
        assert length("stroll.py") == stride


def test_a_second_process_compiles_nothing_until_the_file_is_edited(write, tmp_path):
    def run():
        words = ["-m", "dicesim", "simulate", "race.py", "--bots", "runner,search:5", "--games", 9]
        return python(*words, DICESIM_CACHE_DIR=tmp_path / "cache").stderr

    write("race.py", race())
    assert run().count("Compiling") == 3
    write("race.py", "# A remark moves every line.\n" + race())
    assert "Compiling" not in run()
    write("race.py", race("return RUN", "return WALK"))
    assert run().count("Compiling") == 1


def test_the_command_and_python_share_what_either_has_compiled(write, tmp_path):
    write("race.py", f"{race()}\nif __name__ == '__main__':\n    {PLAY}\n")
    command = ["-m", "dicesim", "simulate", "race.py", "--bots", "runner", "--games", 9]
    ways = [command, ["race.py"], ["-c", f"from race import GAME; {PLAY}"]]
    said = [python(*words, DICESIM_CACHE_DIR=tmp_path / "cache").stderr for words in ways]
    assert [text.count("Compiling") for text in said] == [2, 0, 0]


def test_two_versions_are_compared_on_the_same_dice(cli, write):
    write("old/race.py", "import pace\n" + race("steps = 1", "steps = pace.STRIDE"))
    shutil.copytree("old", "new")
    write("old/pace.py", "STRIDE = 1"), write("new/pace.py", "STRIDE = 2")
    ran = cli("compare old/race.py --change new/race.py --bots idle --show summary --format json")
    row = next(r for r in json.loads(ran.out)["table"] if r["figure"] == "mean_length")
    assert (row["before"], row["after"]) == (15, 7)
    assert "altered no game" in cli("compare old/race.py --change new/race.py --bots runner").err


def test_a_game_in_a_notebook_follows_its_cells(tmp_path):
    played = 'print(dicesim.simulate(GAME).table["mean_length"][0])'
    cells = [
        "import dicesim\ndef stride():\n    return STRIDE\nSTRIDE = 1",
        STROLL.format("stride()"),
        played,
        f"STRIDE = 2\n{played}",
        f"def stride():\n    return 4\n{played}",
        f"def stride():\n    return [4][0]\ntry: {played}\nexcept ValueError as e: print(e)",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    said = ["".join(o.text for o in cell.outputs if o.name == "stdout") for cell in notebook.cells]
    assert said[2:5] == ["1.0\n", "2.0\n", "4.0\n"]
    assert said[5].startswith("cell In[6], line 2: a kernel cannot make a list")


def test_a_plug_in_is_listed_and_played_and_a_broken_one_hides_nothing(
    write, tmp_path, monkeypatch
):
    write("site/race_plug_in.py", race())
    write("site/race-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: race\nVersion: 1\n")
    entries = "[dicesim.games]\nrace = race_plug_in:GAME\nbroken = absent_module:GAME\n"
    write("site/race-1.dist-info/entry_points.txt", entries)
    monkeypatch.syspath_prepend(tmp_path / "site")
    with pytest.warns(dicesim.ResultWarning, match='the plug-in "broken" cannot be loaded'):
        assert {"dice-wars", "race"} <= set(dicesim.list_games()["game"])
    assert length("Race", bots="idle", games=10) == 8 + 7  # The seats walk, step by step.


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(write, encoding):
    text = race("Steps that win", "Schritte fürs Ziel").replace("\n", "\r\n")
    assert "fürs" in dicesim.rules(write("race.py", text.encode(encoding)))


def test_a_file_that_is_no_game_says_so(cli, write):
    assert "defines no game" in cli("simulate", write("empty.py", "")).err
    assert "no such file" in cli("simulate absent.py").err
    assert "named in full: empty.py" in cli("simulate empty").err


def test_an_experiment_finds_its_game_and_bots_and_its_result_opens_without_them(cli, write):
    write("mine/race.py", race())
    write("mine/bots.py", "def walker(state, rules, moves, luck):\n    return 0\n")
    write("mine/a/duel.toml", 'game = "../race.py"\nbots = "../bots.py:walker,runner"')
    assert cli("run mine/a").status == 0
    stored = Path("results/duel/run.json").read_text()
    write("mine/race.py", "# edited\n" + race())
    assert cli("run mine/a").status == cli("check mine/a").status == 0
    assert Path("results/duel/run.json").read_text() == stored
    write("mine/race.py", race("steps = 1", "steps = 3"))
    assert cli("check mine/a").status == 1
    shutil.rmtree("mine")
    assert dicesim.load("results/duel").table["entrant"].tolist() == ["walker", "runner"]


def test_new_writes_a_short_game_whose_own_tests_pass(cli, write):
    assert cli("new goblin-market").status == 0
    game = "goblin-market/goblin_market.py"
    assert len(Path(game).read_text().splitlines()) < 80
    assert (
        "2 passed" in python("-m", "pytest", "-p", "no:cacheprovider", cwd="goblin-market").stdout
    )
    only_rats = [f"cards.{name}=none" for name in ("wolf", "bandit", "troll", "witch", "dragon")]
    sure = dicesim.simulate(game, set=[*only_rats, "cards.rat.target=1", "cards.rat.points=7"])
    assert sure.table["mean_score"].tolist() == [35, 35]


def test_new_overwrites_nothing_and_shadows_no_module(cli, write):
    write("taken/notes.txt", "mine")
    assert cli("new taken").status == cli("new 3d").status == cli("new", 'a"b').status == 2
    assert [path.name for path in Path().rglob("*")] == ["taken", "notes.txt"]
    assert dicesim.new("random").name == "random_game.py"
