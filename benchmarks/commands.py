"""Whole commands, each in a new process: start-up time and peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from benchmarks.report import Figure

DUEL = "simulate dice-wars --entrants control,aggro"
# Two turns make a game short, so that 10^8 of them take about a minute.
SHORT_DUEL = f"{DUEL} --bots random --set max_turns=2"


class Use(NamedTuple):
    clock: float  # seconds
    processor: float
    peak: float  # MB of resident memory


def used_by(words: Sequence[str], cache: str | None = None) -> Use:
    """Of Python with these arguments."""
    environment = {**os.environ, **({"DICESIM_CACHE_DIR": cache} if cache else {})}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, *words], env=environment, **quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"python {' '.join(words)} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Use(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak)


def measure(command: str, cache: str | None = None) -> Use:
    return used_by(["-m", "dicesim", *command.split()], cache)


def quickest(command: str) -> float:
    return min(measure(command).clock for _ in range(5))


def start_up() -> Iterator[Figure]:
    yield Figure("dicesim --help", quickest("--help"), " s", at_most=0.3)
    games = [
        ("Dice Wars", DUEL, 20),
        ("Dice World War", "simulate dice-world-war", 20),
        ("Dice Forge", "simulate dice-forge", 30),
        ("Dice Throne", "simulate dice-throne --entrants monk,paladin", 30),
        ("Empire of Dice", "simulate empire-of-dice", 30),
    ]
    for name, command, compiling in games:
        small = f"{command} --games 1000"
        with tempfile.TemporaryDirectory() as empty:
            seconds, _, peak = measure(small, cache=empty)
        yield Figure(f"{name}: a first run, with its compile", seconds, " s", at_most=compiling)
        yield Figure(f"{name}: its peak memory", peak, " MB", at_most=500)
        yield Figure(f"{name}: a warm run of 1,000 games", quickest(small), " s", at_most=1.5)


def memory() -> Iterator[Figure]:
    for name, command in (("games", SHORT_DUEL), ("clashes", "combat dice-world-war Peru China")):
        measure(f"{command} --games 1")
        few, many = (measure(f"{command} --games {games}").peak for games in ("1e5", "1e8"))
        sizes = {"ours": f"{many:.0f} MB", "theirs": f"{few:.0f} MB"}
        yield Figure(
            f"Peak memory: 10^8 {name}, against 10^5", many / few, "x", at_most=1.02, **sizes
        )
