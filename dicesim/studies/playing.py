"""Plays a request's cells, for a number of games or to a precision."""

import contextlib
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from dicesim.engine.cell import Cell
from dicesim.engine.fights import FightTally
from dicesim.engine.runner import play_all
from dicesim.engine.tally import WHOLE_WIN, Tally
from dicesim.stats import intervals, stopping
from dicesim.studies.cells import AnyCell
from dicesim.studies.request import Request

AnyTally = Tally | FightTally
# Takes a cell's number, the indices of a chunk, and its games one by one.
Keeper = Callable[[int, range, Any], None]


def play_cells(
    request: Request,
    cells: Sequence[AnyCell],
    *,
    threads: int,
    progress: bool | None,
    keeper: Keeper | None,
) -> list[AnyTally]:
    """A tally for each cell. All cells play the same number of games."""
    tallies: list[Any] = [cell.empty_tally() for cell in cells]
    for cell in cells:
        cell.work(range(0))  # Compile before the progress bar starts its clock.
    stops = _stops(request, cells)
    with _progress_bar(stops[-1] * len(cells), shown=progress) as advance:
        for start, stop in zip([0, *stops], stops, strict=False):
            works: Any = (cell.work(range(start, stop), keep=bool(keeper)) for cell in cells)
            for number, chunk, played in play_all(works, threads):
                tallies[number].merge(played.tally)
                if keeper:
                    keeper(number, chunk, played.kept)
                advance(len(chunk))
            if (
                request.precision
                and _widest_margin(tallies, request.confidence) <= request.precision
            ):
                break
    return tallies


def _stops(request: Request, cells: Sequence[AnyCell]) -> list[int]:
    if request.precision is None:
        return [request.games or 0]
    rotation = math.lcm(*(cell.seatings.rotation for cell in cells if isinstance(cell, Cell)))
    return list(stopping.looks(request.precision, request.confidence, rotation))


def _widest_margin(tallies: Sequence[AnyTally], confidence: float) -> float:
    return max(
        intervals.rate(float(wins) / tally.games, tally.games, confidence).margin
        for tally in tallies
        for wins in (tally.shares / WHOLE_WIN if isinstance(tally, Tally) else tally.counts)
    )


@contextlib.contextmanager
def _progress_bar(total: int, *, shown: bool | None) -> Iterator[Callable[[int], object]]:
    if shown is None:
        shown = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not shown:
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=" games", unit_scale=True, delay=0.5, leave=False) as bar:
        yield bar.update
