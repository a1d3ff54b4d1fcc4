"""Fixtures that tests in several folders share."""

import sys
from typing import NamedTuple

import matplotlib.pyplot as plt
import pytest

from benchmarks import yardstick
from dicesim.cli.main import main

FOUR_COUNTRIES = """\
name,population,lat,lon,neighbours
Avalon,120000000,50.0,0.0,Brill|Corra
Brill,20000000,48.0,4.0,Corra
Corra,80000000,52.5,6.0,
Dune Isle,0,40.0,-20.0,
"""


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file into the working folder, which is a new one, and gives its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def four_countries(write):
    return write("four.csv", FOUR_COUNTRIES)


@pytest.fixture
def cli(write, monkeypatch, capsys):
    """Runs the command line in this process. Words are split at spaces, or given one by one."""

    def run(command, *words):
        monkeypatch.setattr(sys, "argv", ["dicesim", *command.split(), *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Ran(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def c_program(tmp_path_factory):
    if yardstick.compiler() is None:
        pytest.skip("the yardsticks need a C compiler")
    return lambda name: yardstick.build(name, tmp_path_factory.mktemp(name))
