"""The compile cache, tried from new processes on a copy of the package."""

import os
import shutil
from pathlib import Path

import pytest

import dicesim
from dicesim.engine.backend.compiling import cache
from tests.processes import python

DUEL = ["-m", "dicesim", "combat", "dice-wars", "hero1", "follower6", "--games", "10"]
WAR = ["-m", "dicesim", "simulate", "dice-world-war", "--entrants", "Peru,Chile", "--games", "11"]


@pytest.fixture
def install(tmp_path):
    shutil.copytree(Path(dicesim.__file__).parent, tmp_path / "site" / "dicesim")
    return tmp_path / "site"


@pytest.fixture
def run(install, tmp_path):
    def run(words, **environment):
        settings = {"DICESIM_CACHE_DIR": tmp_path / "cache", "PYTHONDONTWRITEBYTECODE": 1}
        return python(*words, "--format", "csv", cwd=install, **{**settings, **environment})

    return run


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_a_second_process_compiles_nothing_and_an_edited_game_plays_its_new_code(run, install):
    cold, warm = run(WAR), run([*WAR, "--set", "dice=4"])
    assert "Compiling dice-world-war" in cold.stderr
    assert "Compiling" not in warm.stderr
    # Two calls below the loop, in another file, and with no change of length.
    clash = install / "dicesim/games/dice_world_war/clash.py"
    edit(clash, "return DEFENDER if loses else ATTACKER", "return ATTACKER if loses else DEFENDER")
    edited = run(WAR)
    assert "Compiling dice-world-war" in edited.stderr

    def wins(done):
        return [int(line.split(",")[3]) for line in done.stdout.splitlines()[1:]]

    assert wins(edited) == wins(cold)[::-1]  # which differs, since the games are odd


def test_an_edited_constant_is_noticed(run, install):
    assert "attacker,1.0" in run(DUEL).stdout
    combat = install / "dicesim/games/dice_wars/combat.py"
    edit(combat, "_ATTACKER, _DEFENDER, _BOTH", "_DEFENDER, _ATTACKER, _BOTH")
    assert "defender,1.0" in run(DUEL).stdout


def test_a_checked_build_is_not_taken_from_the_fast_one(run):
    run(DUEL)
    assert "Compiling" in run(DUEL, NUMBA_BOUNDSCHECK=1).stderr


def test_a_damaged_cache_is_rebuilt(run, tmp_path):
    expected = run(DUEL).stdout
    stored = list((tmp_path / "cache").rglob("*.nbc"))
    assert stored
    for file in stored:  # In the middle is machine code, which nothing but a checksum would notice.
        content = file.read_bytes()
        file.write_bytes(content[:1_000] + bytes(500) + content[1_500:])
    mended = run(DUEL)
    assert (mended.stdout, "Compiling" in mended.stderr) == (expected, True)
    assert "Compiling" not in run(DUEL).stderr


# Root may write anywhere, so the process first gives up all its rights but reading.
WITHOUT_PRIVILEGE = """
import ctypes, os, runpy, sys
if os.geteuid() == 0:
    header, only_reading = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)(4, 4)
    assert ctypes.CDLL(None).capset(header, only_reading) == 0
for folder in (".", os.environ["HOME"]):
    try:
        open(os.path.join(folder, "probe"), "w")
    except PermissionError:
        continue
    sys.exit(f"{folder} can be written")
runpy.run_module("dicesim", run_name="__main__")
"""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_it_runs_when_the_install_and_the_home_folder_are_read_only(run, install, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    locked = [home, install, *install.rglob("*")]
    for path in locked:
        path.chmod(0o555)
    try:
        done = run(
            ["-c", WITHOUT_PRIVILEGE, *WAR[2:], "--plot", tmp_path / "map.png"],
            HOME=home,
            **dict.fromkeys(["DICESIM_CACHE_DIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"], ""),
        )
    finally:
        for path in locked:
            path.chmod(0o755)
    assert done.stdout.count("\n") == 3
    assert (tmp_path / "map.png").stat().st_size > 0
    assert "set DICESIM_CACHE_DIR to a writable folder" in done.stderr


def test_the_kernels_longest_unused_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setenv("DICESIM_CACHE_DIR", str(tmp_path))
    folders = []
    for number in range(403):
        with cache.folder_for(str(number)) as folder:
            folders.append(folder)
    for age, folder in enumerate(folders):
        os.utime(folder, (10**9 - age,) * 2)
    cache.prune()
    assert [folder.exists() for folder in folders] == [True] * 400 + [False] * 3
