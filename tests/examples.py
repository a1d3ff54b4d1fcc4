"""What the examples in docstrings take as given."""

import contextlib
from pathlib import Path

import matplotlib.pyplot as plt

import dicesim
from dicesim import kit
from dicesim.engine.game.outcome import outcome_dtype, reset
from dicesim.engine.kernel.records import allocate, dtype_of
from dicesim.kit.custom import Task, plain
from dicesim.studies.verify.positions import stream


class Unit(kit.Record):
    health: int


class State(kit.Record):
    hand: kit.Pile[int] = kit.pile(6)
    dice: kit.Pile[int] = kit.pile(6)
    units: kit.Pile[Unit] = kit.pile(2)
    depth: int
    tasks: kit.Array[Task] = kit.array(2)


@contextlib.contextmanager
def surroundings(folder):
    state, outcome = plain(kit.new(State)), plain(allocate(outcome_dtype(2, 0)))
    for card in (5, 2, 5):
        kit.put(state.hand, card)
    reset(outcome, 2, 0)
    records = {"state": state, "outcome": outcome, "moves": plain(allocate(dtype_of(kit.Moves)))}
    (folder / "duel.toml").write_text('game = "dice-wars"\nentrants = "tempo,aggro"\ngames = 100')
    with contextlib.chdir(folder):
        yield {"dicesim": dicesim, "kit": kit, "Path": Path, "chance": stream(0), **records}
    plt.close("all")
