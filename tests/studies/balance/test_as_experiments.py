"""Every study is a command with a plot, and an experiment that is stored and guarded."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import dicesim
from dicesim.batch.store.checkpoint import Checkpoint

OWN = {
    "sensitivity": 'only = "rock"',
    "impact": 'only = ["sword", "applause"]',
    "tune": 'out = "fix.toml"\nvary.rock = "0:4"\n'
    '[[expect]]\nshow = "overall"\nwin_rate = [0.47, 0.53]',
    "metagame": "",
    "skill": 'bots = ["idle", "greedy"]',
    "robustness": 'rivals = "random"',
}


@pytest.fixture
def experiment(write):
    shutil.copy(Path(__file__).with_name("duel.py"), ".")
    head = 'game = "duel.py"\nstudy = "{}"\ngames = 8000\nset = ["rock=4"]\n'
    return lambda study, more="": write(
        "why.toml", head.format(study) + OWN.get(study, 'change = "sword=5"') + more
    )


@pytest.mark.parametrize("study", OWN)
def test_a_study_is_stored_to_the_byte_loaded_whole_and_checked(cli, experiment, study):
    (played,) = dicesim.run(experiment(study)).values()
    stored, loaded = Path("results/why/run.json").read_bytes(), dicesim.load("results/why")
    assert (str(loaded), loaded.to_json()) == (str(played), played.to_json())
    assert loaded.plot().get_title("left").startswith("Duel")
    assert (cli("run why.toml --threads 1").status, Path("results/why/run.json").read_bytes()) == (
        0,
        stored,
    )
    Path("fix.toml").unlink(missing_ok=study != "tune")
    assert ("The same games as stored" in cli("check why.toml").out, Path("fix.toml").exists()) == (
        True,
        False,
    )
    assert "The same games" in cli("diff results results").out


@pytest.mark.parametrize("study", OWN)
def test_a_study_is_a_command_with_findings_intervals_and_a_plot(cli, experiment, study):
    more = {"tune": "--vary rock=0:4", "skill": "--bots idle,greedy"}.get(study, "")
    ran = cli(f"{study} duel.py --set rock=4 --games 2000 --format json --plot why.png {more}")
    found = json.loads(ran.out)
    assert (ran.status, {"low", "high"} <= found["table"][0].keys()) == (0, True)
    assert found["findings"][0].endswith(".")
    assert Path("why.png").stat().st_size > 10_000


def test_the_gate_sees_a_card_grow_stronger(cli, experiment):
    assert cli("run", experiment("impact")).status == 0
    assert cli("check why.toml --seed 5").status == 0
    ran = cli("check why.toml --set sword=6")
    assert (ran.status, "loss of rock at feature=sword" in ran.out) == (1, True)
    experiment("impact", '\nrules.sword = 6\n[[expect]]\nfeature = "sword"\nloss = [0, 0.1]')
    assert cli("run why.toml --out later").status == 0
    assert "rule sword: 2 -> 6" in cli("diff results later").out
    assert "target 1" in cli("check why.toml --against later").out


def test_an_edited_table_fails_the_check(cli, experiment):
    cli("run", experiment("metagame"))
    Path("results/why/table.csv").write_text("entrant\nrock\n")
    assert cli("check why.toml").status == 1


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ('budget = "1m"', "Write games"),
        ('only = "x"', "takes no only"),
        ("expect.x = 1", "range for share"),
    ],
)
def test_a_key_that_does_not_belong_is_refused(cli, experiment, more, cause):
    ran = cli("run", experiment("metagame", more))
    assert (ran.status, cause in ran.err) == (2, True), ran.err


def test_a_target_with_a_slip_is_named_once_the_result_is_stored(cli, experiment):
    ran = cli("run", experiment("impact", '\n[[expect]]\nfeature = "swrod"\nloss = [0, 1]'))
    assert (ran.status, 'Did you mean "sword"' in ran.err) == (2, True), ran.err
    assert Path("results/why/run.json").exists()


def test_the_gate_follows_each_effect_whichever_entrant_moves_most(cli, write, experiment):
    """Of two entrants each moves as much as the other, so chance picks the one that is shown."""
    own = 'game = "duel.py"\nstudy = "sensitivity"\nonly = "first"\ngames = 40000\ntolerance = 0.05'
    assert cli("run", write("why.toml", own)).status == 0
    assert {cli(f"check why.toml --seed {seed}").status for seed in (1, 2, 3)} == {0}
    ran = cli("check why.toml --set sides=4")
    assert (ran.status, "figure=seat" in ran.out) == (1, True), ran.out


@pytest.mark.parametrize("study", OWN)
def test_one_game_is_shown_and_drawn(cli, experiment, study):
    more = {"tune": "--vary rock=0:4", "skill": "--bots idle,greedy"}.get(study, "")
    ran = cli(f"{study} duel.py --games 1 --plot why.png {more}")
    assert (ran.status, Path("why.png").exists()) == (0, True), ran.err


def test_a_tuning_that_misses_its_target_fails(cli, write, experiment):
    own = 'game = "duel.py"\nstudy = "tune"\ngames = 4000\nset = ["rock=6"]\nvary.rock = "4:6"'
    assert "check will fail" in cli("run", write("why.toml", own)).err
    assert cli("check why.toml").status == 1


@pytest.mark.parametrize("study", ["tune", "robustness"])
def test_rows_that_the_dice_choose_may_come_and_go(cli, write, experiment, study):
    """Several edits, and several findings, are too near each other for any seed to settle."""
    more = {"tune": 'vary.rock = "-2:2"\nvary.colour = "0:5"', "robustness": 'rivals = "random"'}
    own = f'game = "duel.py"\nstudy = "{study}"\ngames = 20000\ntolerance = 0.06\n{more[study]}'
    assert cli("run", write("why.toml", f'set = ["rock=1", "first=1"]\n{own}')).status == 0
    assert [cli(f"check why.toml --seed {seed}").status for seed in (1, 2, 3, 4)] == [0] * 4
    assert cli("check why.toml --set paper=6").status == 1


def stored(folder="results"):
    return [Path(folder, "why", name).read_bytes() for name in ("run.json", "table.csv")]


def reused(ran):
    played, again = re.search(r"(\S+) games played, (\S+) reused", ran.err).groups()
    return int(again.replace(",", "")) / sum(int(n.replace(",", "")) for n in (played, again))


@pytest.mark.parametrize("study", [*OWN, "compare"])
def test_every_study_resumes_to_the_same_bytes(cli, experiment, monkeypatch, study):
    note, games = Checkpoint.note, {}

    def counting(checkpoint, name, indices, tally):
        note(checkpoint, name, indices, tally)
        games[name, indices] = tally.games
        if sum(games.values()) > limit:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "note", counting)
        limit = 10**12
        dicesim.run(experiment(study), out="unbroken")
        limit = sum(games.values()) * 2 // 3
        games.clear()
        with pytest.raises(KeyboardInterrupt):
            dicesim.run("why.toml")
    assert 0.1 < reused(cli("run why.toml")) < 1
    assert stored() == stored("unbroken")


KILLED_AT_ITS_SAVE = """
import os, sys
from dicesim.batch.store import checkpoint
from dicesim.cli.main import main
checkpoint._SECONDS_BETWEEN_SAVES, save = 0, checkpoint.Checkpoint.save
def save_and_die(self):
    save(self)
    os._exit(9)
note = checkpoint.Checkpoint.note
def noting(self, *noted):
    self._next_save = 0 if len(self._unsaved) > 8 else float("inf")
    note(self, *noted)
checkpoint.Checkpoint.save, checkpoint.Checkpoint.note = save_and_die, noting
main()
"""


def test_a_study_whose_process_is_killed_resumes_to_the_same_bytes(cli, experiment):
    dicesim.run(experiment("sensitivity"), out="unbroken")
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_ITS_SAVE, "run", "why.toml"])
    assert (killed.returncode, Path("results/why").exists()) == (9, False)
    assert 0 < reused(cli("run why.toml")) < 1
    assert stored() == stored("unbroken")


def test_a_comparison_is_stored_loaded_whole_and_guarded(cli, write, experiment):
    write("studio/change.toml", "rock = 8")
    own = 'game = "../duel.py"\nstudy = "compare"\nchange = "change.toml"\ngames = 20_000\n'
    expect = '[[expect]]\nshow = "overall"\nentrant = "rock"\ndifference = [0.2, 0.4]'
    dicesim.run(write("studio/why.toml", f"{own}tolerance = 0.05\n{expect}"))
    plain = dicesim.compare("duel.py", change="rock=8", games=20_000)
    loaded = dicesim.load("results/why")
    assert (str(loaded), loaded.digest) == (str(plain), plain.digest)
    assert all(loaded.to_csv(name) == plain.to_csv(name) for name in plain._answer.table_names)
    assert "The same games" in cli("check studio/why.toml").out
    assert cli("check studio/why.toml --seed 1").status == 0
    write("studio/change.toml", "rock = 2")
    ran = cli("check studio/why.toml")
    assert (ran.status, "difference of rock against paper" in ran.out) == (1, True)
    assert "change.rock: 8 -> 2" in ran.out


def test_a_study_takes_the_keys_of_a_sweep_at_the_values_that_it_uses(cli, experiment):
    assert cli("run", experiment("metagame", 'kind = "matchups"\nseating = "rotate"')).status == 0
    assert (
        "metagame takes no seating" in cli("run", experiment("metagame", 'seating = "fixed"')).err
    )
