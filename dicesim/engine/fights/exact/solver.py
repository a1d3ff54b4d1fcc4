"""A fight with its checkpoints, inside the loop that walks its graph."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.backend.compiling.compiler import compile_procedure
from dicesim.engine.backend.compiling.copies import Copier
from dicesim.engine.backend.compiling.reach import is_designers, names_in, reached_from
from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.native import type_of
from dicesim.engine.fights.exact import graph as graphs
from dicesim.engine.fights.exact.checkpoints import instrument
from dicesim.engine.fights.exact.frames import Program
from dicesim.engine.fights.exact.graph import BROKEN, WORKING, Graph
from dicesim.engine.fights.exact.path import END, SWAPS, Path, rewind
from dicesim.engine.fights.exact.places import CHANCE, GIVEN, Field, Place
from dicesim.engine.fights.exact.plan import Plan
from dicesim.engine.fights.fight_loop import Fight, build_attempt
from dicesim.engine.game.contract import Packed
from dicesim.engine.game.fight_definition import AGAIN
from dicesim.engine.kernel import streams
from dicesim.engine.kernel.records import Layout, allocate, dtype_of, trimmed

# How far a fight's source is relied on: all of it; not where it adds up; not at all.
WHOLLY, SAVE_FOR_SUMS, NOT_AT_ALL = range(3)

_CLEARED_IN_A_STEP = 128  # bytes


class Solver(NamedTuple):
    walk: Callable[..., None]
    attempt: Callable[..., int]
    plan: Plan
    blank: bytes  # the start of a path, with the plan's regions
    draws_bits: bool


@functools.lru_cache(maxsize=64)
def solver_of(fight: Fight, trust: int, _fingerprint: str) -> Solver:
    copier = Copier(SWAPS)
    attempt = copier.copy(build_attempt(fight))
    reached = reached_from(attempt, short_of=SWAPS.values())
    own = list(filter(is_designers, reached))
    plan = Plan.without_sites(own[0] if own else None)
    if own and trust != NOT_AT_ALL:
        originals = {copy: original for original, copy in copier.made.items()}
        program = Program(originals | {twin: real for real, twin in SWAPS.items()}, trust == WHOLLY)
        plan = instrument(own[0], _places(fight, own[0]), program)
    blank = allocate(dtype_of(Path))
    blank.least_effort = fight.scratch.itemsize // _CLEARED_IN_A_STEP
    blank.saves_turn = any("turn" in names_in(function.__code__) for function in own)
    regions = [(*f.region, f == site.example) for site in plan.sites for f in site.fields]
    blank.regions[: len(regions)] = regions
    blank.first_regions[2 : 2 + len(plan.sites)] = np.cumsum([len(s.fields) for s in plan.sites])
    walk = _build_walk(attempt, _end_with_numbers if fight.numbers else _end)
    return Solver(walk, attempt, plan, trimmed(blank), streams.bits in reached)


def _places(fight: Fight, function: Any) -> dict[str, Place]:
    scratch = Field("scratch", 0, fight.scratch["own"] if fight.numbers else fight.scratch)
    places: dict[str, Place] = {"chance": CHANCE, "scratch": scratch}
    roles = zip(inspect.signature(function).parameters, fight.parameters, strict=False)
    return {name: places.get(role, GIVEN) for name, role in roles}


@functools.lru_cache(maxsize=64)
def compiled(walk: Any, bout: Layout, scratch: Layout, title: str) -> Callable[..., None]:
    """The graph checks its own limits."""
    own = type_of(dtype_of(Graph)), type_of(dtype_of(Path), checked=True)
    given = type_of(bout, checked=True, frozen=True), type_of(scratch, checked=True)
    kinds = (*own, *given, type_of(0), type_of(True))
    return compile_procedure(walk, kinds, f"the exact odds of {title}", checked=True)


def _build_walk(attempt: Callable[..., int], end: Callable[..., None]) -> Callable[..., None]:
    def run(path: Path, bout: Packed, scratch: Any) -> None:
        rewind(path)
        end(path, attempt(bout, path, scratch), scratch)

    def is_sound(path: Path, bout: Packed, scratch: Any) -> bool:
        try:
            run(path, bout, scratch)
        except Exception:
            return path.has_stopped
        return True

    def walk(graph: Graph, path: Path, bout: Packed, scratch: Any, until: int, again: bool) -> None:
        """With `again`, it repeats the run that broke down, to raise its error."""
        if again:
            run(path, bout, scratch)
        if not graph.state_count:
            graphs.begin(graph)
        while graph.status == WORKING and graph.work < until:
            if not graph.is_open:
                graphs.flow(graph, path)
            elif is_sound(path, bout, scratch):
                graphs.record(graph, path)
            else:
                graph.status = BROKEN

    return walk


@kernel
def _end(path: Path, outcome: int, scratch: Any) -> None:
    path.stack[0], path.stack[1], path.top, path.key_size = END, outcome, 2, 2


@kernel
def _end_with_numbers(path: Path, outcome: int, scratch: Any) -> None:
    _end(path, outcome, scratch)
    for number in scratch.numbers:
        path.stack[path.top] = 0 if outcome == AGAIN else number
        path.top = path.key_size = path.top + 1
