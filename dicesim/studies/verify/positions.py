"""Copies of a game in plain Python at its decisions, for checks, tests and benchmarks."""

from dataclasses import dataclass
from typing import Any

from dicesim.engine.backend.memory import copy
from dicesim.engine.game.moves import Moves
from dicesim.engine.kernel.python_proxies import memory_of, plain
from dicesim.engine.kernel.records import allocate, dtype_of
from dicesim.engine.kernel.streams import Stream, open_at
from dicesim.engine.play.cell import Cell
from dicesim.engine.replay.narration import Watcher, listening


@dataclass(frozen=True)
class Position:
    state: Any
    rules: Any
    seat: int
    moves: Any
    luck: Any


def stream(number: int) -> Any:
    made = plain(allocate(dtype_of(Stream)))
    open_at(made, number, 0)
    return made


def copy_of(record: Any) -> Any:
    made = plain(allocate(memory_of(record).dtype))
    copy(made, record)
    return made


class _Keeper(Watcher):
    found: list[Position]

    def _chose(self, state: Any, rules: Any, seat: int, moves: Moves, move: int) -> None:
        self.found.append(Position(copy_of(state), rules, seat, copy_of(moves), stream(0)))


def positions_in(cell: Cell, index: int) -> list[Position]:
    """Every decision of one game."""
    keeper = _Keeper(cell.lineup, cell.names)
    keeper.found = []
    with listening(keeper):
        cell.play_plainly(range(index, index + 1))
    return keeper.found
