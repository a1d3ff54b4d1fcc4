"""A file is written whole or not at all, and one that cannot be costs no other output."""

import errno
import os
from pathlib import Path

import pytest

import dicesim
from dicesim.files import writing
from tests.processes import python

DUEL = "simulate dice-wars --entrants sustain,aggro --games 100"
EXPERIMENT = 'game = "dice-wars"\nentrants = "sustain,aggro"\ngames = {}'


@pytest.fixture
def lock(monkeypatch):
    """As Excel does on Windows: files of this name cannot be replaced, so many times."""
    monkeypatch.setattr(writing, "_PAUSES", (0, 0, 0))
    replace = os.replace

    def lock(name, times=10**9):
        left = iter(range(times))

        def refusing(source, target):
            if Path(target).name == name and next(left, None) is not None:
                raise PermissionError(errno.EACCES, "Access is denied")
            replace(source, target)

        monkeypatch.setattr(os, "replace", refusing)

    return lock


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_full_disk_leaves_the_old_file_and_no_draft_and_prints_the_table(cli, write, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    table = cli(f"{DUEL} --format csv").out
    write("table.csv", "old")
    monkeypatch.setattr(os, "fsync", full)
    ran = cli(f"{DUEL} --out table.csv")
    assert (ran.status, ran.out, files()) == (2, table, {"table.csv": b"old"})
    assert "table.csv: cannot be written: No space left" in ran.err


@pytest.mark.parametrize("locked", ["t.xlsx", "p.png", "g.parquet"])
def test_a_locked_output_exits_2_and_costs_no_other(cli, lock, locked):
    command = f"{DUEL} --out t.xlsx --plot p.png --keep-games g.parquet"
    assert cli(command).status == 0
    before = files()
    lock(locked)
    ran = cli(f"{command} --seed 1")
    assert (ran.status, f"{locked}: cannot be written" in ran.err) == (2, True)
    assert [name for name, content in files().items() if content == before[name]] == [locked]
    assert ("sustain" in ran.out, f"is in {locked}" in ran.err) == (locked == "t.xlsx", False)


@pytest.mark.parametrize("locked", ["table.csv", "run.json"])
def test_a_stored_result_stays_in_step_if_one_of_its_files_is_locked(cli, write, lock, locked):
    dicesim.run(write("duel.toml", EXPERIMENT.format(100)))
    stored = {name: content for name, content in files().items() if "results/duel" in name}
    lock(locked)
    ran = cli("run", write("duel.toml", EXPERIMENT.format(200)))
    assert (ran.status, "sustain" in ran.out, "Stored" in ran.err) == (2, True, False)
    assert "close it there" in ran.err
    assert {name: files()[name] for name in stored} == stored != {}


@pytest.mark.parametrize(("name", "times"), [("tallies.json", 10**9), ("table.csv", 2)])
def test_a_locked_checkpoint_or_a_brief_lock_does_not_end_a_run(cli, write, lock, name, times):
    dicesim.run(write("duel.toml", EXPERIMENT.format(100)))
    lock(name, times)
    assert cli("run", write("duel.toml", EXPERIMENT.format(200))).status == 0
    assert set(dicesim.load("results/duel").table["games"]) == {200}


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_standard_output_exits_2_with_no_traceback():
    script = (
        "import subprocess, sys\n"
        "command = [sys.executable, '-m', 'dicesim', 'rules', 'dice-wars']\n"
        "ran = subprocess.run(command, stdout=open('/dev/full', 'w'), stderr=subprocess.PIPE)\n"
        "print(ran.returncode, ran.stderr.decode())"
    )
    assert python("-c", script).stdout.strip() == (
        "2 Error: standard output: cannot be written: No space left on device."
    )
