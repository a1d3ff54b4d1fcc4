"""How many games a study plays: a fixed number, or as many as fit a budget of time."""

import math
import re
import sys
import time
from collections.abc import Sequence
from typing import NamedTuple

from dicesim.engine.play.runner import Crew, Job, play_all
from dicesim.errors import InputError, quoted
from dicesim.stats.stopping import in_whole_rotations
from dicesim.studies.plan.cells import AnyCell

_SECONDS = {"": 1, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3_600}
_LONGEST_BUDGET = 7 * 24 * 3_600
_ANNOUNCED = 60  # seconds
_PROBE_SECONDS, _PROBED_CELLS = 0.1, 3


class Work(NamedTuple):
    """A part of a study, whose games grow with its number of games."""

    cells: Sequence[AnyCell]  # that stand for it
    times: float  # its games, for each of that number
    cost: float = 1  # of one, in games between plain bots


def seconds_from(budget: float | str) -> float:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d{0,9})?) ?([a-z]*)", str(budget).strip().lower())
    seconds = float(found[1]) * _SECONDS.get(found[2], 0) if found else 0
    if not 0 < seconds <= _LONGEST_BUDGET:
        raise InputError(
            f"budget must be a time of up to 168h, as 30s or 10m, not {quoted(budget)}."
        )
    return seconds


def rounded(games: float, rotation: int = 1) -> int:
    """Down to two digits, and then up to whole rotations."""
    step = 10 ** max(0, math.floor(math.log10(max(games, 1))) - 1)
    return in_whole_rotations(max(1, int(games // step * step)), rotation)


def seconds_for_each(work: Sequence[Work], crew: Crew) -> float:
    """The time that the work takes for each of its games, from a short trial."""
    total = 0.0
    for part in work:
        sample = part.cells[:: math.ceil(len(part.cells) / _PROBED_CELLS)]
        for cell in sample:
            crew.prepare(cell)
            for _ in play_all([Job(cell, range(1))], crew):  # The first may be slow to start.
                pass
        games, seconds = crew.threads, 0.0
        while seconds < _PROBE_SECONDS * len(sample):
            games, started = games * (4 if seconds else 1), time.perf_counter()
            for _ in play_all((Job(cell, range(games)) for cell in sample), crew):
                pass
            seconds = time.perf_counter() - started
        total += part.times * seconds / (games * len(sample))
    return total


def announce(study: str, seconds: float, budget: float | None) -> None:
    if seconds > (1.5 * budget if budget else _ANNOUNCED):
        span = f"{seconds:.0f} seconds" if seconds < 90 else f"{seconds / 60:.0f} minutes"
        why = "it cannot do with fewer games" if budget else "fewer --games take less"
        print(f"{study} will take about {span}; {why}.", file=sys.stderr, flush=True)
