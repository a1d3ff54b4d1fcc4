"""What a designer waits for: a start, a compile after an edit, a first run, and a large table.

Each is processor time, against that of something else in the same run.
"""

import itertools
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import dicesim
from benchmarks.commands import DUEL, measure, used_by
from benchmarks.report import Figure

BRAWL = Path(__file__).parent / "brawl"
SMALL = "--games 1000 --threads 1"
LARGE_GAMES = {
    "Dice Throne": "simulate dice-throne --entrants monk,paladin",
    "Empire of Dice": "simulate empire-of-dice",
}

Wait = Callable[[], float]


def _imports() -> float:
    return used_by(["-c", "import numba, pandas"]).processor


def _warm_run() -> float:
    return measure(f"{DUEL} {SMALL}").processor


def _ratio(work: str, wait: Wait, yardstick: Wait, goal: float, rounds: int) -> Figure:
    """The two take turns, and each keeps its best time."""
    ours, theirs = map(min, zip(*((wait(), yardstick()) for _ in range(rounds)), strict=True))
    return Figure(work, ours / theirs, "x", None, goal, f"{ours:.2f} s", f"{theirs:.2f} s")


def _after_an_edit(folder: Path) -> Wait:
    """The line lies three calls below `apply`, so all of those are compiled again."""
    game = shutil.copytree(BRAWL, folder / "brawl") / "brawl.py"
    text, line, bonuses = game.read_text(), "max(0, claws - target.armour)", itertools.count(1)
    assert line in text

    def run() -> float:
        return measure(f"simulate {game} --bots random {SMALL}", str(folder / "cache")).processor

    def edit_and_run() -> float:
        game.write_text(text.replace(line, f"min({line}, {8 + next(bonuses)})"))
        return run()

    run()
    return edit_and_run


def _first_run(command: str) -> Wait:
    def run() -> float:
        with tempfile.TemporaryDirectory() as empty:
            return measure(f"{command} {SMALL}", empty).processor

    return run


def _sensitivity(folder: Path, cards: int) -> Wait:
    """With the fewest games that the study would choose, so that its upkeep counts most."""
    header, *rows = (BRAWL / "powers.csv").read_text().splitlines()
    file = folder / f"{cards}.csv"
    file.write_text("\n".join([header, *(f"{k} {rows[k % len(rows)]}" for k in range(cards))]))
    options = {"rules": {"powers": str(file)}, "bots": "random", "games": 200, "threads": 1}

    def run() -> float:
        started = time.process_time()
        dicesim.sensitivity(BRAWL / "brawl.py", **options)
        return time.process_time() - started

    return run


def figures() -> Iterator[Figure]:
    _warm_run()
    yield _ratio("A warm run, against the imports", _warm_run, _imports, 1.4, 15)
    with tempfile.TemporaryDirectory() as folder:
        edit = _after_an_edit(Path(folder))
        yield _ratio("A run after an edit, against the imports", edit, _imports, 5, 7)
        for name, command in LARGE_GAMES.items():
            first = _first_run(command)
            yield _ratio(f"{name}: first run, in warm runs", first, _warm_run, 7.5, 3)
        few, many = (_sensitivity(Path(folder), cards) for cards in (26, 256))
        few()
        yield _ratio("sensitivity: 256 cards, against 26", many, few, 10, 3)
