"""One row for each game played, gathered in memory or streamed to a Parquet file."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dicesim.engine.cell import Cell
from dicesim.engine.loop import Kept
from dicesim.engine.names import numbered
from dicesim.engine.outcome import WON
from dicesim.errors import InputError
from dicesim.files.writing import replacing
from dicesim.studies.cells import AnyCell
from dicesim.studies.options import FilePath

MAX_ROWS_IN_MEMORY = 20_000_000
_ROWS_PER_GROUP = 200_000


class GameRows:
    """Takes chunks of games in order. `keys` gives each cell's leading columns."""

    def __init__(self, cells: Sequence[AnyCell], keys: Sequence[dict[str, Any]]) -> None:
        self._cells, self._keys = cells, keys
        self._waiting: list[pd.DataFrame] = []
        self._rows_waiting = 0
        self._draft: FilePath | None = None
        self._writer: Any = None

    def __call__(self, number: int, chunk: range, kept: Any) -> None:
        cell = self._cells[number]
        indices = np.arange(chunk.start, chunk.stop)
        if isinstance(cell, Cell):
            columns = _game_columns(cell, indices, kept, by_name=not self._keys[number])
        else:
            columns = {"outcome": _named(kept, cell.combat.outcomes)}
        self._waiting.append(pd.DataFrame({**self._keys[number], "index": indices, **columns}))
        self._rows_waiting += len(chunk)
        if self._draft and self._rows_waiting >= _ROWS_PER_GROUP:
            self._flush()
        check_fits_in_memory(self._rows_waiting)

    def frame(self) -> pd.DataFrame:
        return pd.concat(self._waiting, ignore_index=True)

    @contextlib.contextmanager
    def streaming_to(self, path: FilePath) -> Iterator[None]:
        with replacing(os.fspath(path)) as draft:
            self._draft = draft
            try:
                yield
                self._flush()
            finally:
                if self._writer is not None:
                    self._writer.close()

    def _flush(self) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        if self._waiting:
            table = pa.Table.from_pandas(self.frame(), preserve_index=False)
            self._writer = self._writer or pq.ParquetWriter(self._draft, table.schema)
            self._writer.write_table(table)
            self._waiting, self._rows_waiting = [], 0


def check_fits_in_memory(rows: int) -> None:
    if rows > MAX_ROWS_IN_MEMORY:
        raise InputError(
            f"keep_games=True holds at most {MAX_ROWS_IN_MEMORY:,} games. "
            'For more, give a file: keep_games="games.parquet".'
        )


def _named(codes: Any, names: Sequence[str | None]) -> Any:
    return pd.array(names, dtype="string").take(codes)


def _game_columns(cell: Cell, indices: Any, kept: Kept, *, by_name: bool) -> dict[str, Any]:
    names = numbered(cell.lineup.entrants)
    columns: dict[str, Any] = {}
    if cell.game.decisions:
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
    columns["ending"] = _named(kept.ending, cell.game.endings)
    columns["length"] = kept.length
    for place, scores in enumerate(kept.score.T):
        columns[f"score_{names[place] if by_name else place + 1}"] = scores
    return columns
