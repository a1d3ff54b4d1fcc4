"""One row for each game played, gathered in memory or streamed to a Parquet file."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dicesim.engine.game.names import numbered
from dicesim.engine.game.outcome import WON
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.kept_games import Kept
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.files.writing import drafting, put_in_place
from dicesim.studies.plan.cells import AnyCell, Labels
from dicesim.studies.plan.request import Request
from dicesim.verbs.shared import FilePath

MAX_ROWS_IN_MEMORY = 20_000_000
_ROWS_PER_GROUP = 200_000


def claim(where: bool | FilePath) -> None:
    if where and where is not True:
        guard.claim(str(where), outputs.GAMES)


@contextlib.contextmanager
def keeping(
    where: bool | FilePath, request: Request, cells: Sequence[Labels]
) -> Iterator["GameRows | None"]:
    """A file has been claimed before."""
    if not where:
        yield None
    elif where is True:
        _check_fits_in_memory((request.games or 0) * len(cells))
        yield GameRows(request.kind.is_paired, cells, None, None)
    else:
        with drafting(where) as draft:
            rows = GameRows(
                request.kind.is_paired, cells, draft, os.path.abspath(os.path.expanduser(where))
            )
            with contextlib.closing(rows):
                yield rows
                rows.flush()
            with guard.attempting(where):
                if rows.failure:
                    raise rows.failure
                put_in_place(draft, where)


def as_columns(keys: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Each point's keys, as text where a column would otherwise have two types."""
    mixed = {name for name in keys[0] if len({type(point[name]) for point in keys}) > 1}
    return [{k: str(v) if k in mixed else v for k, v in point.items()} for point in keys]


class GameRows:
    """Takes chunks of games in order. With a draft, they go to it and are read from `file`."""

    def __init__(
        self, is_paired: bool, cells: Sequence[Labels], draft: FilePath | None, file: str | None
    ) -> None:
        self._is_paired, self._draft, self._file = is_paired, draft, file
        self._waiting: list[pd.DataFrame] = []
        self._rows_waiting = 0
        self._writer: Any = None
        self.failure: OSError | None = None  # The games go on without their file.
        # Cells with other entrants have other scores. Each gets the columns of all.
        scores = [self._score_columns(cell.entrants) if cell.scores else [] for cell in cells]
        self._scores = list(dict.fromkeys(name for own in scores for name in own))
        self._has_gaps = any(len(own) < len(self._scores) for own in scores)

    def add(self, chunk: range, *variants: tuple[AnyCell, Mapping[str, Any], Any]) -> None:
        """A variant is a cell, its leading columns and its games. Twins go side by side."""
        frames = [self._frame(chunk, *variant) for variant in variants]
        together = pd.concat(frames).sort_index(kind="stable") if len(frames) > 1 else frames[0]
        self._waiting.append(together)
        self._rows_waiting += len(together)
        if self._draft and self._rows_waiting >= _ROWS_PER_GROUP:
            self.flush()
        _check_fits_in_memory(self._rows_waiting)

    def _frame(
        self, chunk: range, cell: AnyCell, keys: Mapping[str, Any], kept: Any
    ) -> pd.DataFrame:
        indices = np.arange(chunk.start, chunk.stop)
        if not isinstance(cell, Cell):
            outcomes, *amounts = cell.fight.outcomes_of(kept)
            found = {"outcome": _named(outcomes, cell.outcomes)} if cell.outcomes else {}
            found |= dict(zip(cell.measures, amounts, strict=True))
            return pd.DataFrame({**keys, "index": indices, **found})
        pair = zip(("entrant", "opponent"), cell.names, strict=False) if self._is_paired else ()
        columns = _game_columns(cell, indices, kept)
        own = dict(zip(self._score_columns(cell.names), kept.score.T, strict=False))
        for name in self._scores:
            scores = own.get(name, [None] * len(indices))
            columns[name] = pd.array(scores, dtype="Int64") if self._has_gaps else scores
        return pd.DataFrame({**keys, **dict(pair), "index": indices, **columns})

    def _score_columns(self, entrants: Sequence[str]) -> list[str]:
        names = range(1, len(entrants) + 1) if self._is_paired else numbered(entrants)
        return [f"score_{name}" for name in names]

    def table(self) -> pd.DataFrame:
        if self._file:
            return pd.read_parquet(self._file)
        return pd.concat(self._waiting, ignore_index=True)

    def flush(self) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        if self._waiting and not self.failure:
            rows = pd.concat(self._waiting, ignore_index=True)
            table = pa.Table.from_pandas(rows, preserve_index=False)
            with self._noting_failure():
                self._writer = self._writer or pq.ParquetWriter(self._draft, table.schema)
                self._writer.write_table(table)
        self._waiting, self._rows_waiting = [], 0

    def close(self) -> None:
        if self._writer is not None:
            with self._noting_failure():
                self._writer.close()
            self._writer.is_open = False  # It would try again when it is collected.

    @contextlib.contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failure = self.failure or error


def _check_fits_in_memory(rows: int) -> None:
    if rows > MAX_ROWS_IN_MEMORY:
        raise InputError(
            f"keep_games=True holds at most {MAX_ROWS_IN_MEMORY:,} games. "
            'For more, give a file: keep_games="games.parquet".'
        )


def _named(codes: Any, names: Sequence[str | None]) -> Any:
    return pd.array(names, dtype="string").take(codes)


def _game_columns(cell: Cell, indices: Any, kept: Kept) -> dict[str, Any]:
    names = numbered(cell.names)
    columns: dict[str, Any] = {}
    if cell.is_seated:
        rows, codes = np.unique(indices % len(cell.seatings.orders), return_inverse=True)
        seatings = [",".join(names[k] for k in cell.seatings.of_game(row)) for row in rows]
        columns["seating"] = _named(codes, seatings)
    won = kept.standing == WON
    packed = np.packbits(won, axis=1)
    _, firsts, codes = np.unique(
        packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
    )
    winners = [" + ".join(names[k] for k in np.flatnonzero(won[row])) or None for row in firsts]
    columns["winner"] = _named(codes, winners)
    if cell.is_seated:  # Of partners, the first.
        by_seat = cell.seatings.by_seat(range(indices[0], indices[-1] + 1), won)
        columns["winner_seat"] = pd.arrays.IntegerArray(
            by_seat.argmax(axis=1) + 1, ~won.any(axis=1)
        )
    columns["ending"] = _named(kept.ending, cell.game.endings)
    columns["length"] = kept.length
    return columns
