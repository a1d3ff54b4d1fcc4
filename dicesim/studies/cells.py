"""The cells that a request plays, and the labels under which their tallies are shown."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dicesim.bots.basic import INLINE, RANDOM
from dicesim.engine.cell import Cell
from dicesim.engine.fights import FightCell
from dicesim.errors import InputError, quoted
from dicesim.studies.request import Request

AnyCell = Cell | FightCell


@dataclass(frozen=True)
class Labels:
    """All that a table needs to know of a cell beside its tally, as plain data."""

    entrants: Sequence[str]
    bots: Sequence[str] = ()  # none in a game without seats
    endings: Sequence[str] = ()  # of a fight, its outcomes
    lengths: Sequence[int] = ()  # the least and the most
    lowest_score: int = 0
    counters: Sequence[str] = ()
    row_counters: Sequence[str] = ()
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    groups: Mapping[str, Sequence[int]] = field(default_factory=dict)


def cells_of(request: Request) -> list[AnyCell]:
    game = request.game
    if request.kind == "combat":
        assert game.combat is not None
        bout = game.combat.prepare(request.rules, *request.entrants)
        return [FightCell(f"combat in {game.name}", game.combat, bout, request.seed)]
    everyone = range(len(request.entrants))
    if request.kind == "simulate":
        return [table_of(request, everyone)]
    pairs = [table_of(request, p) for p in itertools.combinations_with_replacement(everyone, 2)]
    names = [cell.lineup.entrants[1] for cell in pairs[: len(everyone)]]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"duplicate entrant {quoted(name)}. Mirror matches are played anyway.")
    return list(pairs)


def table_of(request: Request, places: Sequence[int]) -> Cell:
    """The cell in which the entrants at these places of the request's list play each other."""
    return Cell(
        game=request.game,
        lineup=request.game.line_up(request.rules, [request.entrants[k] for k in places]),
        bots=[request.bots[k] for k in places if request.bots],
        inline=INLINE,
        seed=request.seed,
        rotate=request.seating == "rotate",
    )


def labels_of(cell: AnyCell) -> Labels:
    if isinstance(cell, FightCell):
        return Labels([cell.bout.attacker, cell.bout.defender], endings=cell.combat.outcomes)
    game, lineup = cell.game, cell.lineup
    return Labels(
        entrants=lineup.entrants,
        bots=[bot.name for bot in cell.bots],
        endings=game.endings,
        lengths=(lineup.lengths[0], lineup.lengths[-1]),
        lowest_score=lineup.scores.start,
        counters=game.counters,
        row_counters=game.row_counters,
        columns=lineup.columns,
        groups=lineup.groups,
    )


def notes_on(request: Request, cells: Sequence[AnyCell]) -> list[str]:
    """What a reader of the result should be warned of."""
    notes = [n for c in cells for n in (c.lineup if isinstance(c, Cell) else c.bout).notes]
    if RANDOM in request.bots:
        notes.append("these rates hold for random play. Sensible players may reverse the ranking.")
    return list(dict.fromkeys(notes))
