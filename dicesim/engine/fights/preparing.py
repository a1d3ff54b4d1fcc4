"""The cell of one fight. Whether a function returns an outcome or numbers is found by trying it."""

import contextlib
import dataclasses
import functools
from typing import Any

import numpy as np

from dicesim.engine.backend.compiling.fingerprint import edition_of
from dicesim.engine.backend.compiling.guards import MAX_LAPS
from dicesim.engine.fights import returns
from dicesim.engine.fights.fight_loop import Fight, FightCell
from dicesim.engine.fights.from_function import FunctionCombat, call_of
from dicesim.engine.game.fight_definition import Bout, Combat
from dicesim.engine.game.source_lines import SourceLine
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import allocate, dtype_of
from dicesim.engine.kernel.streams import Stream, open_stream
from dicesim.engine.play import faults

_shapes: dict[str, returns.Shape | None] = {}  # by the function's fingerprint


def cell_of(title: str, combat: Combat, bout: Bout, seed: int, *, checked: bool) -> FightCell:
    fight = Fight.of(combat, checked=checked)
    cell = FightCell(title, fight, tuple(combat.outcomes), bout, seed, tuple(combat.measures))
    if not isinstance(combat, FunctionCombat):
        return cell
    fight = dataclasses.replace(fight, parameters=combat.parameters)
    shape = _shape_of(combat.function, cell)
    if shape is None:
        return dataclasses.replace(cell, fight=fight)
    outcomes = cell.outcomes if shape.outcome else ()
    numbers = ("numbers", np.int64, (len(shape.numbers),))
    fight = dataclasses.replace(
        fight,
        fight=_counting(combat.function, shape),
        facets=(len(outcomes) or 1,),
        scratch=np.dtype([("own", fight.scratch), numbers], align=True),
        numbers=len(shape.numbers),
    )
    return dataclasses.replace(cell, fight=fight, outcomes=outcomes, measures=shape.numbers)


@functools.lru_cache(maxsize=64)
def _counting(function: Any, shape: returns.Shape) -> Any:
    return returns.storing_numbers(
        call_of(function, returns.returning_tuples(function, shape)), shape
    )


def _shape_of(function: Any, cell: FightCell) -> returns.Shape | None:
    """If the first fight breaks down, that is reported when it is rolled."""
    name = edition_of(function)
    if name not in _shapes:
        with contextlib.suppress(faults.Fault):
            returned = _first_fight(function, cell)
            _shapes[name] = returns.shape_of(returned, SourceLine.of_function(function))
    return _shapes.get(name)


def _first_fight(function: Any, cell: FightCell) -> Any:
    call, bout = call_of(function, function), plain(cell.packed, frozen=True)
    chance = plain(allocate(dtype_of(Stream)))
    open_stream(chance, cell.key, 0)
    with faults.hushed(), faults.plain_faults(int, {"fight": function}):
        for _ in range(MAX_LAPS):
            returned = call(bout, chance, plain(allocate(cell.fight.scratch)))
            if not returns.is_again(returned):
                return returned
    raise faults.Fault(0, "fight never ends.")
