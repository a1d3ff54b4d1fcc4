"""Prints the benchmark's table. Name parts to run only those: python -m benchmarks speed"""

import platform
import sys
import warnings

import numba

import dicesim
from benchmarks import (
    commands,
    exact_fights,
    exploits,
    explore,
    learning,
    ordinary_python,
    pig,
    report,
    savings,
    scaling,
    speed,
    strength,
    sweeps,
    threads,
    waits,
)
from dicesim.engine.play.runner import usable_cores

# A child's peak memory starts from its parent's, so commands run before this process grows.
PARTS = {
    "start-up": commands.start_up,
    "memory": commands.memory,
    "training": learning.first_use,
    "waits": waits.figures,
    "speed": speed.figures,
    "pig": pig.figures,
    "ordinary-python": ordinary_python.figures,
    "exact": exact_fights.figures,
    "scaling": scaling.figures,
    "explore": explore.figures,
    "strength": strength.figures,
    "exploits": exploits.gains,
    "against-search": exploits.against_search,
    "patches": exploits.patches,
    "learned": learning.figures,
    "learned-search": learning.in_search,
    "savings": savings.figures,
    "threads": threads.figures,
    "sweeps": sweeps.figures,
    "cluster": threads.cluster,
}


def main() -> None:
    asked = sys.argv[1:] or list(PARTS)
    if not set(asked) <= set(PARTS):
        raise SystemExit(f"The parts are: {', '.join(PARTS)}")
    warnings.simplefilter("ignore", dicesim.ResultWarning)
    versions = f"Python {platform.python_version()}, numba {numba.__version__}"
    print(f"{platform.machine()}, {usable_cores()} cores, {versions}\n\n{report.HEADER}")
    for name, part in PARTS.items():
        for figure in part() if name in asked else ():
            print(figure, flush=True)


if __name__ == "__main__":
    main()
