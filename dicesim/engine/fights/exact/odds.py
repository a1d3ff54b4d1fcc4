"""Works out the odds of one fight, or refuses it."""

import contextlib
import functools
from typing import Any

import numpy as np

from dicesim.engine.backend.compiling.compiler import jit_is_off
from dicesim.engine.backend.compiling.fingerprint import edition_of
from dicesim.engine.backend.saved_values import address_of
from dicesim.engine.fights.exact import refusals
from dicesim.engine.fights.exact import solver as solvers
from dicesim.engine.fights.exact.graph import BROKEN, ENDLESS, SOLVED, WORKING, Graph
from dicesim.engine.fights.exact.path import END, FAINT, MAX_DEPTH, Path, rewind
from dicesim.engine.fights.exact.saving import IN_DOUBT
from dicesim.engine.fights.fight_loop import FightCell
from dicesim.engine.game.fight_definition import AGAIN
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import allocate, dtype_of
from dicesim.engine.play import faults
from dicesim.errors import InputError

MAX_WORK = 1_200_000_000
MAX_WAYS = 100_000_000  # of a fight that is walked without merging

_WORK_PER_CALL = 20_000_000  # so that Ctrl-C is heard
_MOST_LEFT_OUT = 1e-12

Odds = tuple[list[float], dict[tuple[int, int], float]]


def exact_odds(cell: FightCell, *, plainly: bool = False) -> Odds:
    """The chance of each outcome; and of each amount, by the place of its number."""
    code, trust = edition_of(cell.fight.parts["fight"]), solvers.WHOLLY
    while True:
        solver = solvers.solver_of(cell.fight, trust, code)
        if solver.draws_bits:
            raise refusals.raw_bits(cell.title)
        try:
            walk = _Walk(cell, solver, plainly=plainly or jit_is_off())
        except InputError:
            # A mistake of the designer's is told from their own code, without our checkpoints.
            if trust == solvers.NOT_AT_ALL:
                raise
            trust = solvers.NOT_AT_ALL
            continue
        try:
            return walk.odds()
        except _InDoubt:
            trust = solvers.SAVE_FOR_SUMS


class _InDoubt(Exception):  # noqa: N818
    pass


class _Walk:
    def __init__(self, cell: FightCell, solver: solvers.Solver, *, plainly: bool) -> None:
        self._cell, self._solver, self._plainly = cell, solver, plainly
        layouts = cell.packed.dtype, cell.fight.scratch
        self._walk = solver.walk if plainly else solvers.compiled(solver.walk, *layouts, cell.title)

    def odds(self) -> Odds:
        self._start(merges=True)
        while self._graph["status"] == WORKING and self._graph["work"] < MAX_WORK:
            self._go_on()
        if self._graph["status"] != SOLVED:
            refusal = refusals.too_large(self._cell.title, self._graph, self._solver.plan)
            if self._graph["status"] == ENDLESS or not self._walk_unmerged():
                raise refusal
        return self._ends()

    def _start(self, *, merges: bool) -> None:
        blank, scratch = self._solver.blank, self._cell.fight.scratch
        self._graph, self._path = allocate(dtype_of(Graph)), allocate(dtype_of(Path), blank)
        self._scratch = allocate(scratch)  # with room behind it, to be read in whole words
        for name, record in (("scratch", self._scratch), ("bout", self._cell.packed)):
            start = address_of(record)
            self._path[name], self._path[f"{name}_end"] = start, start + record.itemsize
        self._path["merges"], self._path["faint"] = merges, FAINT
        given = self._graph, self._path, self._cell.packed, self._scratch
        if self._plainly:
            given = tuple(plain(part, frozen=part is given[2]) for part in given)
        self._step = functools.partial(self._walk, *given)

    def _go_on(self) -> None:
        with faults.hushed() if self._plainly else contextlib.nullcontext():
            self._step(int(self._graph["work"]) + _WORK_PER_CALL, False)
        if self._graph["status"] == BROKEN:
            raise self._breakdown()

    def _walk_unmerged(self) -> bool:
        """Way by way, which needs no memory. It stops as soon as its pace shows too many ways."""
        self._start(merges=False)
        ways, behind = 0, 0.0
        while True:
            self._go_on()
            if self._graph["status"] != WORKING:
                return bool(self._graph["status"] == SOLVED)
            (more_ways, further), known = (ways, behind), self._path["known"]
            shares = np.cumprod(1 / self._path["limits"][:known])
            ways, behind = int(self._graph["ways"]), float(shares @ self._path["choices"][:known])
            to_come = (ways - more_ways) * (1 - behind)
            if to_come > (MAX_WAYS - ways) * (behind - further):
                return False

    def _ends(self) -> Odds:
        fight, states = (
            self._cell.fight,
            np.asarray(self._graph["states"])[: self._graph["state_count"]],
        )
        words, is_an_end = np.asarray(self._graph["words"]), states["site"] == END
        starts, masses = states["start"][is_an_end], states["mass"][is_an_end]
        counts = (words[starts + 1] != AGAIN) & (masses > 0)
        starts, masses = starts[counts], masses[counts]
        if not len(masses) or states["mass"][~is_an_end].sum() > _MOST_LEFT_OUT * masses.sum():
            raise refusals.endless(self._cell.title)
        masses, amounts = masses / masses.sum(), dict[tuple[int, int], float]()
        for place in range(fight.numbers):
            values, which = np.unique(words[starts + 2 + place], return_inverse=True)
            chances = zip(values.tolist(), np.bincount(which, masses).tolist(), strict=True)
            amounts |= {(place, value): chance for value, chance in chances}
        return np.bincount(words[starts + 1], masses, fight.outcomes).tolist(), amounts

    def _breakdown(self) -> InputError:
        """With the line at fault, which plain Python finds along the same choices."""
        cell, attempt = self._cell, self._solver.attempt
        try:
            with faults.hushed():
                cell.play_plainly(range(1))  # It was on this one that its returns were tried.
        except faults.Fault as fault:
            return InputError(fault.cause)
        choices = self._choices_so_far()

        def again(_: range) -> None:
            if len(choices) < MAX_DEPTH:
                self._start(merges=False)
                path = self._path
                path["choices"][: len(choices)], path["known"], path["faint"] = (
                    choices,
                    len(choices),
                    0,
                )
                with faults.plain_faults(int, cell.fight.parts):
                    rewind(plain(path))
                    attempt(plain(cell.packed, frozen=True), plain(path), plain(self._scratch))

        try:
            with faults.compiled_faults(int):
                self._step(0, True)
        except faults.Fault as fault:
            if fault.cause == IN_DOUBT:
                raise _InDoubt from None
            return InputError(faults.traced(fault, again, attempt).cause)
        raise AssertionError("the same run broke down once, and not twice")

    def _choices_so_far(self) -> list[int]:
        """From the start of the fight, by the way on which each state was first reached."""
        graph, path = self._graph, self._path
        choices: list[Any] = path["choices"][path["given"] : path["depth"]].tolist()
        number = graph["cursor"]
        while number and len(choices) < MAX_DEPTH:
            state = graph["states"][number]
            start, number = state["start"] + state["size"], state["parent"]
            choices[:0] = graph["words"][start : start + state["choices"]].tolist()
        return choices
