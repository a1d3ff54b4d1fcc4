"""Builds and runs the C programs that dicesim is measured against."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from dicesim.games.dice_world_war import atlas
from dicesim.games.dice_world_war.world import read_world

_SOURCES = Path(__file__).parent / "yardsticks"


def compiler() -> str | None:
    return shutil.which(os.environ.get("CC", "cc"))


def build(name: str, folder: Path) -> Path:
    cc = compiler()
    if cc is None:
        raise SystemExit("The yardsticks need a C compiler: install one as cc, or set CC.")
    program = folder / name
    flags = ["-O3", "-march=native", "-fno-math-errno"]
    subprocess.run([cc, *flags, _SOURCES / f"{name}.c", "-lm", "-o", program], check=True)
    return program


def run(program: Path, *arguments: object, given: str = "") -> dict[str, Any]:
    command = [program, *map(str, arguments)]
    done = subprocess.run(command, input=given, capture_output=True, text=True, check=True)
    return json.loads(done.stdout)


def real_world() -> str:
    """The real world, as `world_war.c` reads it."""
    world = read_world(None)
    borders = [int(other in c.neighbours) for c in world for other in range(len(world))]
    people = [country.population for country in world]
    return " ".join(map(str, [len(world), *people, *borders, *atlas.metres().ravel()]))
