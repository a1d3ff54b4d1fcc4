"""The compile cache, tried from new processes on a copy of the package."""

import csv
import os
import shutil
from pathlib import Path

import pytest

import dicesim
from dicesim.engine.backend.compiling import cache
from tests.kit.race import STROLL
from tests.processes import python

PLAY = ["-m", "dicesim", "simulate", "stroll", "--format", "csv", "--show", "lengths"]
# The length is set two calls below the loop, in another file.
GAME = "from dicesim.games.stroll.pace import stride\n" + STROLL.format("stride()")
PACE = """\
from dicesim import kit

STEPS = 5

@kit.kernel
def stride():
    return STEPS + 2
"""


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    """A copy of the package, with one more game in the box."""
    site = tmp_path_factory.mktemp("install") / "site"
    shutil.copytree(Path(dicesim.__file__).parent, site / "dicesim")
    game = site / "dicesim/games/stroll"
    game.mkdir()
    (game / "__init__.py").write_text(GAME.replace("\ndef ", "\n@kit.kernel\ndef "))
    (game / "pace.py").write_text(PACE)
    return site


@pytest.fixture(scope="module")
def run(install):
    def run(words=PLAY, **environment):
        settings = {"DICESIM_CACHE_DIR": install.parent / "cache", "PYTHONDONTWRITEBYTECODE": 1}
        return python(*words, cwd=install, **{**settings, **environment})

    assert "Compiling stroll" in run().stderr
    return run


@pytest.fixture
def edit(install):
    """Changes a file of the copy for one test."""
    originals = {}

    def edit(name, old, new):
        path = install / "dicesim" / name
        originals[path] = path.read_text("utf-8")
        assert old in originals[path]
        path.write_text(originals[path].replace(old, new), "utf-8")

    yield edit
    for path, text in originals.items():
        path.write_text(text, "utf-8")


def length(done):
    (row,) = csv.DictReader(done.stdout.splitlines())
    return int(row["length"])


def test_a_second_process_compiles_nothing_even_under_other_rules(run, edit):
    rules = "class Rules(kit.Rules):\n    goal: int = 1\n\nGAME = kit.Game(rules=Rules, "
    edit("games/stroll/__init__.py", "GAME = kit.Game(", rules)
    cold, warm = run(), run([*PLAY, "--set", "goal=2"])
    assert ("Compiling" in cold.stderr, "Compiling" in warm.stderr) == (True, False)
    assert length(cold) == length(warm) == 5 + 2


@pytest.mark.parametrize(
    ("old", "new", "steps"),
    [("+ 2", "- 2", 5 - 2), ("= 5", "= 6", 6 + 2)],
    ids=["code", "constant"],
)
def test_an_edited_game_plays_as_it_is_now_written(run, edit, old, new, steps):
    edit("games/stroll/pace.py", old, new)
    assert length(run()) == steps


def test_an_edit_compiles_only_the_parts_that_reach_it(run, edit, install):
    """Those are `stride`, `setup` and nothing of the engine's. A part is two files."""
    before = set((install.parent / "cache" / "parts").iterdir())
    edit("games/stroll/pace.py", "+ 2", "+ 9")
    assert length(run()) == 5 + 9
    assert len(set((install.parent / "cache" / "parts").iterdir()) - before) == 2 * 2


def test_an_edit_anywhere_in_the_backend_compiles_again(run, edit):
    """No kernel reaches this function, which gives a record's items their type."""
    edit("engine/backend/native/pointers.py", "return types.int64", "return types.intp")
    assert "Compiling" in run().stderr


def test_a_checked_build_is_not_taken_from_the_fast_one(run):
    assert "Compiling" in run(NUMBA_BOUNDSCHECK=1).stderr


def test_a_damaged_cache_is_rebuilt(run, install):
    stored = list((install.parent / "cache").rglob("*.nbc"))
    assert stored
    for part in list((install.parent / "cache" / "parts").iterdir())[::3]:
        part.write_bytes(part.read_bytes()[:-40] + bytes(range(40)))
    for file in stored:  # In the middle is machine code, which nothing but a checksum would notice.
        content = file.read_bytes()
        file.write_bytes(content[:1_000] + bytes(500) + content[1_500:])
    mended = run()
    assert (length(mended), "Compiling" in mended.stderr) == (5 + 2, True)
    assert "Compiling" not in run().stderr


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
            ["-c", WITHOUT_PRIVILEGE, *PLAY[2:], "--plot", tmp_path / "plot.png"],
            HOME=home,
            **dict.fromkeys(["DICESIM_CACHE_DIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"], ""),
        )
    finally:
        for path in locked:
            path.chmod(0o755)
    assert length(done) == 5 + 2
    assert (tmp_path / "plot.png").stat().st_size > 0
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


def test_the_parts_longest_unused_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setenv("DICESIM_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "_KEPT_PARTS", 4)
    names = [cache.keep_part(bytes([number])) for number in range(5)]
    for age, name in enumerate(names):
        os.utime(tmp_path / "parts" / f"dicesim-{name}", (10**9 - age,) * 2)
    cache.kept_part(names[-1])
    cache.prune()
    assert [cache.kept_part(name) for name in names] == [b"\0", b"", b"", b"", b"\4"]
