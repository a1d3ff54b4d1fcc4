"""A stored result belongs to one experiment, and names of experiments repeat."""

import json
import shutil
from pathlib import Path

import pytest

import dicesim

EXPERIMENT = 'game = "dice-wars"\nentrants = "{},aggro"\ngames = 10\n'


@pytest.fixture
def balance(write):
    write("a2/balance.toml", EXPERIMENT.format("tempo"))
    dicesim.run(write("a1/balance.toml", EXPERIMENT.format("sustain")))


@pytest.mark.usefixtures("balance")
def test_another_experiment_of_the_same_name_does_not_replace_a_result(cli, contents):
    before = contents()
    ran = cli("run a2/balance.toml")
    assert (ran.status, "the result of a1/balance.toml" in ran.err) == (2, True)
    assert contents() == before
    assert cli("run a2/balance.toml --out a2/results").status == 0


@pytest.mark.usefixtures("balance")
def test_it_is_refused_from_another_working_folder_too(cli, monkeypatch):
    monkeypatch.chdir("a2")
    assert cli("run balance.toml --out ../results").status == 2
    assert cli("run ../a1/balance.toml --out ../results").status == 0


@pytest.mark.usefixtures("balance")
def test_an_experiment_that_is_edited_or_moved_keeps_its_result(cli, write):
    assert cli("run", write("a1/balance.toml", EXPERIMENT.format("control"))).status == 0
    shutil.move("a1", "moved")
    assert cli("run moved/balance.toml").status == 0
    assert cli("run a2/balance.toml").status == 2


@pytest.mark.usefixtures("balance")
def test_a_result_that_names_no_experiment_is_known_by_its_game_and_title(cli, write):
    file = Path("results/balance/run.json")
    stored = json.loads(file.read_text())
    del stored["experiment"]
    file.write_text(json.dumps(stored))
    assert cli("run", write("a3/balance.toml", 'game = "dice-world-war"\ngames = 1')).status == 2
    assert cli("run a1/balance.toml").status == 0


@pytest.mark.parametrize("name", ["notes.txt", "table.csv", "run.json"])
def test_a_folder_that_is_not_a_result_is_left_alone(cli, write, contents, name):
    write(f"results/balance/{name}", '{"mine": 1}')
    ran = cli("run", write("balance.toml", EXPERIMENT.format("tempo")))
    assert (ran.status, "not a stored result" in ran.err) == (2, True)
    assert contents() == {f"balance/{name}": b'{"mine": 1}'}


def test_a_result_fails_the_check_of_the_folder_from_which_its_experiment_is_gone(cli, write):
    for name in ("one/kept", "one/gone", "two/other"):
        dicesim.run(write(f"{name}.toml", EXPERIMENT.format("tempo")))
    assert cli("check one").status == 0
    Path("one/gone.toml").unlink()
    ran = cli("check one")
    assert (ran.status, "gone is stored, but its experiment is gone" in ran.out) == (1, True)
    assert (cli("check two").status, cli("check one/kept.toml").status) == (0, 0)
