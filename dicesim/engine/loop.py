"""The loop that plays a range of games and tallies them, built once for each game."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.contract import NOBODY, Bot, Decisions, Game, Lineup, Packed, State
from dicesim.engine.kernels import kernel
from dicesim.engine.moves import Moves, clear, move_at
from dicesim.engine.outcome import LOST, Outcome, outcome_dtype
from dicesim.engine.records import Array, dtype_of
from dicesim.engine.streams import Key, Stream, open_stream
from dicesim.engine.tally import Counts, Tally, count_game

# How an entrant's bot is reached: as one of the two that are compiled in, or through a call.
# The route CALLED + k leads to the k-th of the bots that are called.
FIRST_INLINE, SECOND_INLINE, CALLED = range(3)


class Plan(NamedTuple):
    """What is the same for every game of a cell, beside the rules."""

    chance: Key
    luck: Key  # the bots' streams
    seatings: Counts
    routes: Counts  # by entrant
    lowest_score: int


class Kept(NamedTuple):
    """One row for each game of a chunk; no rows when games are not kept."""

    ending: Counts
    length: Counts
    standing: np.ndarray[Any, np.dtype[np.int8]]  # by entrant
    score: Counts  # by entrant; no columns in a game without scores
    share: np.ndarray[Any, np.dtype[np.int32]]  # by entrant
    counters: Counts  # by counter, then by entrant


def empty_rows(game: Game, lineup: Lineup, rows: int) -> Kept:
    seats = len(lineup.entrants)
    return Kept(
        ending=np.zeros(rows, np.int64),
        length=np.zeros(rows, np.int64),
        standing=np.zeros((rows, seats), np.int8),
        score=np.zeros((rows, seats if lineup.scores else 0), np.int64),
        share=np.zeros((rows, seats), np.int32),
        counters=np.zeros((rows, len(game.counters), seats), np.int64),
    )


@functools.lru_cache(maxsize=64)
def workspace_dtype(game: Game) -> np.dtype[Any]:
    """All that one thread writes while it plays, behind one pointer."""
    fields = [
        ("chance", dtype_of(Stream)),
        ("luck", dtype_of(Stream)),
        ("outcome", outcome_dtype(game.seats[-1], len(game.counters))),
        ("state", dtype_of(game.state)),
        ("moves", dtype_of(Moves)),
    ]
    return np.dtype(fields, align=True)


def build_loop(game: Game, inline: tuple[Bot, Bot]) -> Callable[..., None]:
    decisions = game.decisions or _NO_DECISIONS
    setup, result = game.setup, game.result
    to_move, legal, apply = decisions.to_move, decisions.legal, decisions.apply
    first_inline, second_inline = (bot.choose for bot in inline)

    def play_games(
        work: Any, rules: Packed, plan: Plan, bots: Any, tally: Tally, kept: Kept, span: Any
    ) -> None:
        state, moves, outcome = work.state, work.moves, work.outcome
        chance, luck = work.chance, work.luck
        for index in range(span[0], span[1]):
            seating = plan.seatings[index % len(plan.seatings)]
            open_stream(chance, plan.chance, index)
            open_stream(luck, plan.luck, index)
            setup(state, rules, seating, chance)
            while True:
                seat = to_move(state, rules)
                if seat == NOBODY:
                    break
                clear(moves)
                legal(state, rules, moves)
                if moves.count == 0:
                    raise ValueError("the seat to move has no legal move")
                entrant = seating[seat]
                if plan.routes[entrant] == SECOND_INLINE:
                    move = second_inline(state, rules, moves, luck)
                elif plan.routes[entrant] == FIRST_INLINE:
                    move = first_inline(state, rules, moves, luck)
                elif moves.count == 1:
                    move = move_at(moves, 0)
                else:
                    move = bots[plan.routes[entrant] - CALLED](state, rules, moves, luck)
                apply(state, rules, move, chance)
            _reset(outcome, len(seating))
            result(state, rules, outcome)
            count_game(tally, outcome, seating, index, plan.lowest_score)
            if len(kept.length):
                _keep(kept, index - span[0], outcome, seating)

    return play_games


@kernel
def _reset(outcome: Outcome, seats: int) -> None:
    for seat in range(seats):
        outcome.standing[seat] = LOST
        outcome.side[seat] = seat
        outcome.score[seat] = 0


@kernel
def _keep(kept: Kept, row: int, outcome: Outcome, seating: Array[int]) -> None:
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


@kernel
def _nobody(state: State, rules: Packed) -> int:
    return NOBODY


@kernel
def _no_moves(state: State, rules: Packed, moves: Moves) -> None:
    """Never reached, since nobody is to move."""


@kernel
def _no_effect(state: State, rules: Packed, move: int, chance: Stream) -> None:
    """Never reached, since nobody is to move."""


_NO_DECISIONS = Decisions(_nobody, _no_moves, _no_effect)
