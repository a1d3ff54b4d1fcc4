"""Takes a request to its result: plays the cells, then names their tables and plot."""

import contextlib
import functools
import os
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from dicesim.engine.cell import Cell
from dicesim.engine.fights import FightCell
from dicesim.engine.names import is_file, look_up
from dicesim.errors import InputError, ResultWarning
from dicesim.stats.intervals import Estimate
from dicesim.studies import kept, options, tables
from dicesim.studies.cells import AnyCell, Labels, cells_of, labels_of, notes_after, notes_on
from dicesim.studies.options import Count, FilePath
from dicesim.studies.playing import play_cells
from dicesim.studies.request import Request
from dicesim.studies.result import Result
from dicesim.views.caption import Caption, caption_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Makers = dict[str, Callable[[], pd.DataFrame]]


def run_study(
    request: Request, *, threads: Count | None, progress: bool | None, keep_games: bool | FilePath
) -> Result:
    workers = options.threads_from(threads)
    cells = cells_of(request)
    labels = [labels_of(cell) for cell in cells]
    notes = notes_on(request, cells)
    described = request.described()
    if request.kind != "combat":
        described["entrants"] = _spelled(request.entrants, labels)
    for note in notes:
        warnings.warn(note, ResultWarning, stacklevel=3)
    if request.exact:
        if keep_games:
            raise InputError("exact odds are worked out, so there are no games to keep.")
        makers, digest = _exact_tables(cells[0]), None
    else:
        with _keeping(request, cells, labels, keep_games) as rows:
            tallies = play_cells(request, cells, threads=workers, progress=progress, keeper=rows)
        described["games"] = tallies[0].games
        for note in notes_after(tallies):
            notes.append(note)
            warnings.warn(note, ResultWarning, stacklevel=3)
        makers = tables_of(request.kind, labels, tallies, request.confidence)
        digest = f"{sum(tally.digest for tally in tallies) % 2**64:016x}"
        if rows is not None and keep_games is True:
            makers["games"] = rows.frame
        elif rows is not None:
            makers["games"] = functools.partial(pd.read_parquet, os.path.abspath(str(keep_games)))
    caption = caption_for(
        described,
        title=request.game.title,
        length_unit=request.game.length_unit[1],
        defaults=request.game.rules().model_dump(mode="json"),
        sides=labels[0].entrants,
    )
    drawing = functools.partial(_draw, request.kind, makers, caption, _own_plot(cells[0]))
    return Result(described, makers, notes, caption, digest, drawing)


def check_table_name(name: str, kind: str) -> str:
    """So that a slip in a table's name is found before the games are played."""
    others = [t for t in tables.NAMES if kind == "matchups" or t != "overall"]
    names = ["table"] if kind == "combat" else others
    return look_up("table", [name], {known: known for known in names})[0]


def tables_of(kind: str, labels: Sequence[Labels], tallies: Any, confidence: float) -> Makers:
    if kind == "combat":
        fight = (labels[0], tallies[0], confidence)
        return {"table": functools.partial(tables.rolled_fight_table, *fight)}
    return tables.GameTables(labels, tallies, confidence, paired=kind == "matchups").makers()


def _spelled(typed: Sequence[str], labels: Sequence[Labels]) -> list[str]:
    """The entrants as the game spells them, except that a file stays a path."""
    names = labels[0].entrants if len(labels) == 1 else [c.entrants[1] for c in labels]
    return [given if is_file(given) else name for given, name in zip(typed, names, strict=False)]


def _exact_tables(cell: AnyCell) -> Makers:
    assert isinstance(cell, FightCell)
    chances = [Estimate(p, p, p) for p in cell.combat.exact(cell.bout.packed)]
    return {"table": functools.partial(tables.fight_table, labels_of(cell), chances)}


@contextlib.contextmanager
def _keeping(
    request: Request, cells: Sequence[AnyCell], labels: Sequence[Labels], where: bool | FilePath
) -> Any:
    if not where:
        yield None
        return
    columns = ("entrant", "opponent") if request.kind == "matchups" else ()
    rows = kept.GameRows(cells, [dict(zip(columns, c.entrants, strict=False)) for c in labels])
    if where is True:
        kept.check_fits_in_memory((request.games or 0) * len(cells))
        yield rows
    else:
        with rows.streaming_to(where):
            yield rows


def _own_plot(cell: AnyCell) -> Callable[..., "Axes"] | None:
    if isinstance(cell, Cell) and cell.game.plot:
        return functools.partial(cell.game.plot, details=cell.lineup.details)
    return None


def _draw(
    kind: str,
    makers: Makers,
    caption: Caption,
    own: Callable[..., "Axes"] | None,
    ax: "Axes | None",
) -> "Axes":
    from dicesim.views import plots  # matplotlib is slow to import

    table = makers["table"]()
    if kind == "combat":
        return plots.outcome_bars(ax, table, caption)
    if kind == "matchups":
        return plots.heat_map(ax, table, caption)
    if own:
        return own(ax, table, caption)
    return plots.win_rates(ax, table, float(makers["summary"]()["fair_share"].iloc[0]), caption)
