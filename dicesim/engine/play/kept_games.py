"""Games kept one by one, as rows of whole numbers."""

from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.game.contract import Play
from dicesim.engine.game.lineup import Lineup
from dicesim.engine.game.outcome import Outcome
from dicesim.engine.kernel.records import Array
from dicesim.engine.play.tally import Counts


class Kept(NamedTuple):
    """One row for each game of a chunk; no rows when games are not kept."""

    ending: Counts
    length: Counts
    moves: Counts
    standing: np.ndarray[Any, np.dtype[np.int8]]  # by entrant
    score: Counts  # by entrant; no columns in a game without scores
    share: np.ndarray[Any, np.dtype[np.int32]]  # by entrant
    counters: Counts  # by counter, then by entrant


def empty_rows(game: Play, lineup: Lineup, rows: int) -> Kept:
    seats = len(lineup.entrants)
    return Kept(
        ending=np.zeros(rows, np.int64),
        length=np.zeros(rows, np.int64),
        moves=np.zeros(rows, np.int64),
        standing=np.zeros((rows, seats), np.int8),
        score=np.zeros((rows, seats if lineup.scores else 0), np.int64),
        share=np.zeros((rows, seats), np.int32),
        counters=np.zeros((rows, len(game.rows_at(lineup)), seats), np.int64),
    )


@kernel
def keep_game(kept: Kept, row: int, outcome: Outcome, seating: Array[int]) -> None:
    kept.ending[row] = outcome.ending
    kept.length[row] = outcome.length
    for seat in range(len(seating)):
        kept.standing[row][seating[seat]] = outcome.standing[seat]
        kept.share[row][seating[seat]] = outcome.share[seat]
    for seat in range(len(kept.score[row])):
        kept.score[row][seating[seat]] = outcome.score[seat]
    for counter in range(len(kept.counters[row])):
        values = kept.counters[row][counter]
        for seat in range(len(seating)):
            values[seating[seat]] = outcome.counters[counter][seat]
