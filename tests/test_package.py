"""The package as users get it: the wheel, its public names and the demo."""

import importlib
import inspect
import json
import zipfile

import pytest

import dicesim
from dicesim.games import names_in_the_box
from tests.processes import python


@pytest.mark.slow
def test_the_wheel_runs_outside_the_checkout(pytestconfig, tmp_path):
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, pytestconfig.rootpath)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert "dicesim/py.typed" in archive.namelist()
    site = tmp_path / "site"
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    outside = {"cwd": tmp_path, "PYTHONPATH": site}
    where = python("-c", "import dicesim; print(dicesim.__file__)", **outside).stdout
    assert where.startswith(str(site))
    words = [
        "simulate",
        "dice-world-war",
        "--games",
        "100",
        "--format",
        "json",
        "--plot",
        "map.png",
    ]
    table = json.loads(python(site / "bin" / "dicesim", *words, **outside).stdout)["table"]
    assert (len(table), sum(row["wins"] for row in table)) == (240, 100)
    assert (tmp_path / "map.png").stat().st_size > 50_000


def test_every_public_name_has_a_docstring_and_every_function_an_example():
    assert all(getattr(dicesim, name).__doc__ for name in dicesim.__all__)
    parts = ["", ".testing", ".kit", ".kit.bits", ".kit.custom", ".kit.drawing"]
    parts += [f".games.{name.replace('-', '_')}" for name in names_in_the_box()]
    modules = [importlib.import_module(f"dicesim{part}") for part in parts]
    public = [
        getattr(module, name) for module in modules for name in getattr(module, "__all__", ())
    ]
    functions = filter(inspect.isfunction, public)
    assert [
        function.__name__ for function in functions if ">>>" not in (function.__doc__ or "")
    ] == []


def test_the_demo_prints_both_games_and_saves_both_plots(pytestconfig, tmp_path):
    demo = pytestconfig.rootpath / "examples" / "demo.py"
    printed = python(demo, "--games", 500, "--out", tmp_path).stdout.splitlines()
    assert any(line.split() == ["balanced", "classic", "dice-only"] for line in printed)
    assert any(line.startswith("sustain") and line.count("%") == 5 for line in printed)
    assert {file.name for file in tmp_path.iterdir()} == {"dice-wars.png", "dice-world-war.png"}


def test_the_modules_of_the_kit_come_with_it():
    code = "from dicesim import kit; print(kit.bits.CAPACITY, kit.custom.Row, kit.drawing.finish)"
    assert python("-c", code).stdout.startswith("64 ")
