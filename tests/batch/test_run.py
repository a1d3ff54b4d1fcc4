"""`run`: stable files, and progress that survives whatever stops it."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import dicesim
from dicesim.batch.store import checkpoint
from dicesim.engine.play.cell import Cell
from tests.conftest import FOUR_COUNTRIES
from tests.processes import python

RUN = [sys.executable, "-m", "dicesim", "run", "experiments", "--threads", "1"]
SAVING_SOON = (
    "from dicesim.batch.store import checkpoint; checkpoint._SECONDS_BETWEEN_SAVES = 0.1\n"
    "from dicesim.cli.main import main; main()"
)
CHECKPOINT = Path("results/.checkpoints/duels/tallies.json")
WAR = 'game = "dice-world-war"\ngames = 300\n[rules]\nworld = "four.csv"\n'
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals")


@pytest.fixture
def played(monkeypatch):
    """The indices of every game that this process plays."""
    indices, play = [], Cell.play

    def counting(cell, chunk, **options):
        indices.extend(chunk)
        return play(cell, chunk, **options)

    monkeypatch.setattr(Cell, "play", counting)
    return indices


def test_the_table_is_the_commands_csv_and_run_json_has_the_whole_request(cli, duels, contents):
    assert cli("run", duels("[rules]\nrerolls = 2")).status == 0
    printed = cli(
        "matchups dice-wars --entrants sustain,aggro --games 4000 --set rerolls=2 --format csv"
    )
    assert contents().keys() == {"duels/table.csv", "duels/run.json"}
    assert contents()["duels/table.csv"].decode() == printed.out
    stored = json.loads(contents()["duels/run.json"])
    assert (stored["format"], stored["version"], stored["request"]["games"]) == (1, 2, 4_000)
    assert (stored["rules"]["rerolls"], stored["rules"]["max_units"]) == (2, 3)
    assert [(cell["games"], len(cell["digest"])) for cell in stored["cells"]] == [(4_000, 16)] * 3


def test_the_bytes_do_not_depend_on_the_threads_or_the_working_folder(
    write, contents, monkeypatch, tmp_path
):
    write("studio/four.csv", FOUR_COUNTRIES)
    write("studio/big.csv", FOUR_COUNTRIES.replace("20000000,48", "900000000,48"))
    write("studio/war.toml", f'{WAR}[vary]\nworld = ["four.csv", "big.csv"]')
    write("studio/real.toml", 'game = "dice-world-war"\ngames = 10')
    dicesim.run("studio", threads=1)
    dicesim.run(tmp_path / "studio", out="absolute", threads=3)
    monkeypatch.chdir("studio")
    dicesim.run(".", out="../inside", threads=5)
    assert contents() == contents("absolute") == contents("inside")
    assert json.loads(contents()["war/run.json"])["files"].keys() == {"four.csv", "big.csv"}
    assert str(Path(dicesim.__file__).parent).encode() not in contents()["real/run.json"]


def test_raising_games_or_adding_a_point_plays_only_the_new_ones(duels, contents, played):
    dicesim.run(duels("[vary]\nrerolls = [1]"))
    played.clear()
    dicesim.run(duels("[vary]\nrerolls = [1]", ("4_000", "4_100")))
    assert sorted(played) == sorted([*range(4_000, 4_100)] * 3)
    played.clear()
    file = duels("[vary]\nrerolls = [0, 1]", ("4_000", "4_100"))
    dicesim.run(file)
    assert len(played) == 3 * 4_100
    dicesim.run(file, out="unbroken")
    assert contents() == contents("unbroken")


@pytest.mark.parametrize(
    ("more", "replacements"),
    [
        ("[rules]\nshield_overflow = true", []),
        ("seed = 1", []),
        ('bots = "random"', []),
        ('seating = "fixed"', []),
        ("", [("4_000", "3_000")]),
        ("", [("games = 4_000", "precision = 0.03")]),
    ],
)
def test_another_request_never_reuses_old_tallies(duels, contents, more, replacements):
    dicesim.run(duels())
    before = contents()
    for out in ("results", "fresh"):
        dicesim.run(duels(more, *replacements), out=out)
    assert contents() == contents("fresh") != before


def test_a_changed_data_file_never_reuses_old_tallies(write, four_countries, contents, played):
    dicesim.run(write("war.toml", WAR))
    before = json.loads(contents()["war/run.json"])
    write(four_countries, FOUR_COUNTRIES.replace("Dune Isle,0", "Dune Isle,900000000"))
    dicesim.run("war.toml")
    after = json.loads(contents()["war/run.json"])
    assert len(played) == 2 * 300
    assert before["files"]["four.csv"] != after["files"]["four.csv"]


def test_changed_game_code_never_reuses_old_tallies(write, tmp_path, contents):
    shutil.copytree(Path(dicesim.__file__).parent, tmp_path / "dicesim")
    write("fight.toml", 'game = "dice-wars"\nattacker = "hero1"\ndefender = "follower6"\ngames = 9')
    python("-m", "dicesim", "run", "fight.toml")
    assert b"attacker,1.0" in contents()["fight/table.csv"]
    field = tmp_path / "dicesim/games/dice_wars/field.py"
    field.write_text(field.read_text().replace("(not target.is_hero)", "target.is_hero"))
    python("-m", "dicesim", "run", "fight.toml")
    assert b"defender,1.0" in contents()["fight/table.csv"]


def test_a_damaged_checkpoint_is_not_trusted(duels, contents):
    dicesim.run(duels())
    before = contents()
    CHECKPOINT.write_text(CHECKPOINT.read_text().replace("], [", "], [1"))
    dicesim.run(duels())
    assert contents() == before


@pytest.mark.parametrize("effort", ["games = 4_000", "precision = 0.015"])
@pytest.mark.parametrize("chunks", [1, 9, 14])
def test_an_interrupted_run_resumes_to_the_same_bytes(
    duels, contents, played, monkeypatch, effort, chunks
):
    file = duels("[vary]\nrerolls = [0, 1]", ("games = 4_000", effort))
    dicesim.run(file, out="unbroken")
    whole, left, note = len(played), iter(range(chunks - 1, -1, -1)), checkpoint.Checkpoint.note

    def interrupt(*noted):
        note(*noted)
        if next(left) == 0:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(checkpoint.Checkpoint, "note", interrupt)
        with pytest.raises(KeyboardInterrupt):
            dicesim.run(file)
    assert contents() == {}
    saved = sum(
        int(n) for t in json.loads(CHECKPOINT.read_text().partition("\n")[2]).values() for n in t
    )
    assert 0 < saved < whole
    dicesim.run(file)
    assert contents() == contents("unbroken")


@posix_only
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (9, -9)])
def test_after_a_signal_the_old_results_are_whole_and_the_run_goes_on(
    cli, duels, contents, stop, status
):
    dicesim.run(duels())
    old, first_save = contents(), CHECKPOINT.read_bytes()
    duels("", ("4_000", "60_000"))
    command = [sys.executable, "-c", SAVING_SOON, *RUN[3:]]
    default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, preexec_fn=default) as process:
        while CHECKPOINT.read_bytes() == first_save and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
    assert (process.returncode, contents()) == (status, old)
    reused = int(cli("run experiments").err.split("played, ")[1].split()[0].replace(",", ""))
    assert 3 * 4_000 < reused < 3 * 60_000
    dicesim.run("experiments", out="unbroken")
    assert contents() == contents("unbroken")


@pytest.mark.parametrize("writes", [0, 1, 2])
def test_after_a_full_disk_the_old_results_are_whole(cli, duels, contents, monkeypatch, writes):
    dicesim.run(duels())
    old, left, fsync = contents(), iter(range(writes)), os.fsync

    def filling(descriptor):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", filling)
        ran = cli("run", duels("", ("4_000", "4_100")))
    assert (ran.status, contents()) == (2, old)
    assert "No space left" in ran.err
    assert not list(Path("results").rglob("*.draft"))
    for out in ("results", "unbroken"):
        dicesim.run("experiments", out=out)
    assert contents() == contents("unbroken")


def test_a_second_run_on_one_folder_waits_and_then_reuses_the_first(duels, contents):
    dicesim.run(duels(), out="alone")
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with checkpoint.workroom(Path("results"), "duels"):
        runs = [subprocess.Popen(RUN, **pipes) for _ in range(2)]
        assert all("Waiting for another run" in run.stderr.readline() for run in runs)
    told = sorted(run.communicate()[1].partition("duels: ")[2][:8] for run in runs)
    assert told == ["0 games ", "12,000 g"]
    assert contents() == contents("alone")


def test_checkpoints_are_untracked(duels):
    if not shutil.which("git"):
        pytest.skip("needs git")
    dicesim.run(duels())
    subprocess.run(["git", "init", "-q"], check=True)
    untracked = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard", "results"])
    assert untracked.split() == [b"results/duels/run.json", b"results/duels/table.csv"]


def test_kept_games_are_whole_also_when_tallies_could_be_reused(cli, duels, write):
    dicesim.run(duels())
    write("experiments/war.toml", 'game = "dice-world-war"\ngames = 7')
    assert cli("run experiments --keep-games games.parquet").status == 0
    assert [len(pd.read_parquet(f"games-{n}.parquet")) for n in ("duels", "war")] == [12_000, 7]


def test_a_result_too_small_ever_to_pass_is_warned_of_with_enough_games(duels, recwarn):
    with pytest.warns(dicesim.ResultWarning, match="too few games") as caught:
        dicesim.run(duels("", ("4_000", "200")))
    enough = str(caught[0].message).split("about ")[1].split(", or")[0].replace(",", "")
    dicesim.run(duels("", ("4_000", enough)))
    assert not recwarn.list
    assert dicesim.check("experiments", seed=1).passed
