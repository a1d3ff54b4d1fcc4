"""The command as a process of its own: start-up, a terminal, a closed pipe and Ctrl-C."""

import os
import signal
import subprocess
import sys

import pytest

from tests.processes import python

COMMAND = [sys.executable, "-m", "dicesim"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal and signals")


@pytest.mark.parametrize("words", [["--help"], ["simulate", "--help"]])
def test_help_imports_neither_numba_nor_pandas(words):
    done = python("-X", "importtime", "-m", "dicesim", *words)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numba", "numpy", "pandas"}


def test_listing_games_and_rules_compiles_nothing(tmp_path):
    for words in (["games"], ["rules", "dice-wars"], ["replay", "dice-wars"]):
        python("-m", "dicesim", *words, DICESIM_CACHE_DIR=tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_game_plays_the_same_with_the_compiler_off():
    words = ["-m", "dicesim", "simulate", "dice-wars", "--games", "12", "--format", "csv"]
    assert python(*words, NUMBA_DISABLE_JIT=1).stdout == python(*words).stdout


def test_a_screen_that_lacks_a_letter_still_gets_the_table():
    words = ["-m", "dicesim", "combat", "dice-world-war", "STP", "Peru", "--exact"]
    assert "S?o Tom?" in python(*words, PYTHONIOENCODING="ascii").stdout


@posix_only
def test_a_terminal_gets_a_progress_bar_and_ctrl_c_exits_130_leaving_old_files_whole(tmp_path):
    import pty
    import termios

    kept = tmp_path / "games.parquet"
    kept.write_text("an earlier run")
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    words = ["simulate", "dice-wars", "--games", "1e12", "--keep-games", kept]
    with subprocess.Popen(
        [*COMMAND, *words],
        stdout=subprocess.PIPE,
        stderr=theirs,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(theirs)
        seen = b""
        while b"games/s" not in seen:
            seen += os.read(ours, 1_000)
        process.send_signal(signal.SIGINT)
        assert process.communicate()[0] == b""
    os.close(ours)
    assert process.returncode == 130
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        (kept.name, "an earlier run")
    ]


@posix_only
def test_a_reader_that_goes_away_causes_no_traceback():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "replay", "dice-world-war"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141


def test_a_plain_run_imports_nothing_that_it_has_no_use_for():
    command = ["-m", "dicesim", "simulate", "dice-wars", "--games", 500]
    python(*command)
    lines = python("-X", "importtime", *command).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "pandas" in imported
    assert not imported & {"scipy.special", "scipy.linalg", "matplotlib", "tomlkit", "rich.table"}
