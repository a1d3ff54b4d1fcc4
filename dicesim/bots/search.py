"""`search:N`, a Monte Carlo tree search for any game, with N playouts for each decision.

A playout starts from a copy in which `redeal` has redrawn what the seat cannot see, and rolls
dice of its own. At the root, every move meets the same deals and dice, and the worse half is
dropped round by round (sequential halving).

Where the bot that plays the playouts is better than chance, its move stands unless another is shown
to be better. In a long game most moves change little, and a search that followed its noise would
lose by small slips.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from dicesim.bots import playouts
from dicesim.bots import tree as trees
from dicesim.bots.learned import policy as learned
from dicesim.engine.backend.bot_calls import Mind, table_around
from dicesim.engine.backend.decorators import inlined, kernel
from dicesim.engine.backend.int64 import add
from dicesim.engine.backend.memory import clear, copy
from dicesim.engine.game.contract import Packed, Play, State
from dicesim.engine.game.moves import Moves, move_at
from dicesim.engine.kernel.bitsets import highest
from dicesim.engine.kernel.records import Array, Record, array, dtype_of
from dicesim.engine.kernel.streams import Stream, below, bits, mix, open_at
from dicesim.engine.play.steps import no_effect, outcome_of

MAX_PLAYOUTS = 1_000_000

_MAX_CANDIDATES = 1_024
_PROOF = 2.0  # standard errors by which a move must beat the playout bot's


class _Candidates(Record):
    count: int
    moves: Array[int] = array(_MAX_CANDIDATES)
    worth: Array[float] = array(_MAX_CANDIDATES)
    points: Array[float] = array(_MAX_CANDIDATES)
    squares: Array[float] = array(_MAX_CANDIDATES)  # of its gaps to the advised move, in worth
    point_squares: Array[float] = array(_MAX_CANDIDATES)


def search(name: str, count: int, game: Play, seats: int, inner: Mind, *, advises: bool) -> Mind:
    """`inner` plays the playouts. If it `advises`, its own move is the one to beat."""
    room = [
        ("inner", inner.room),
        ("chance", dtype_of(Stream)),
        ("luck", dtype_of(Stream)),
        ("next_luck", dtype_of(Stream)),
        ("verdict", dtype_of(playouts.Verdict)),
        ("outcome", outcome_of(game)),
        ("state", game.state),
        ("moves", dtype_of(Moves)),
        ("candidates", dtype_of(_Candidates)),
        ("tree", dtype_of(trees.Tree)),
    ]
    table = table_around(inner, playouts=count, seats=seats, advises=int(advises))
    if inner.members > 1:
        play_out = playouts.to_a_leaf(game, learned.parts_for(game))
    else:
        play_out = playouts.to_the_end(game, inner.choose)
    choose, layout = _build(game, inner.choose, play_out), np.dtype(room, align=True)
    return Mind(name, choose, table, layout, game.checked, True, inner.members, inner.notes)


@functools.lru_cache(maxsize=64)
def _build(
    game: Play, policy: Callable[..., int], play_out: Callable[..., None]
) -> Callable[..., int]:
    assert game.decisions is not None
    to_move, redeal = game.decisions.to_move, game.decisions.redeal or no_effect

    def choose(
        state: State, rules: Packed, moves: Moves, luck: Stream, table: Any, room: Any
    ) -> int:
        seat, left, candidates = to_move(state, rules), table.playouts, room.candidates
        _nominate(candidates, moves, luck, left)
        trees.plant(room.tree, left)
        copy(room.moves.bans, moves.bans)
        clear(room.verdict)
        room.moves.member, verdict = moves.member, room.verdict
        deal, kept = bits(luck), table.advises  # The first `kept` candidates are never dropped.
        if kept:
            copy(room.state, state)
            redeal(room.state, rules, seat, luck)
            _put_first(candidates, policy(room.state, rules, moves, luck, table.inner, room.inner))
        while 1 < candidates.count <= left:
            rounds, advised, its_points = highest(candidates.count - 1) + 1, 0.0, 0.0
            for _ in range(max(1, left // (rounds * candidates.count))):
                deal = add(deal, 1)
                for k in range(candidates.count):
                    open_at(room.chance, mix(deal), 1)
                    open_at(room.luck, mix(~deal), 2)
                    room.chance.turn = moves.turn
                    copy(room.state, state)
                    redeal(room.state, rules, seat, room.luck)
                    play_out(rules, table, room, seat, candidates.moves[k], moves.made)
                    if k == 0:
                        advised, its_points = verdict.worth, verdict.points
                    candidates.worth[k] += verdict.worth
                    candidates.squares[k] += (verdict.worth - advised) ** 2
                    candidates.points[k] += verdict.points
                    candidates.point_squares[k] += (verdict.points - its_points) ** 2
                left -= candidates.count
            _keep_the_better_half(candidates, kept)
        is_beaten = kept and _is_beaten(candidates, verdict.is_alone)
        return int(candidates.moves[1 if is_beaten else 0])

    return inlined(choose)


@kernel
def _nominate(candidates: _Candidates, moves: Moves, luck: Stream, most: int) -> None:
    """As many moves as can be tried, in random order so that no tie favours the passive one."""
    candidates.worth[1] = 0.0  # It is read also if there is one candidate.
    candidates.count = min(moves.count, most, _MAX_CANDIDATES)
    for position in range(moves.count):
        place = below(luck, position + 1)
        if position < candidates.count:
            candidates.moves[position], candidates.worth[position] = candidates.moves[place], 0.0
            candidates.points[position], candidates.squares[position] = 0.0, 0.0
            candidates.point_squares[position] = 0.0
        if place < candidates.count:
            candidates.moves[place] = move_at(moves, position)


@kernel
def _put_first(candidates: _Candidates, move: int) -> None:
    for k in range(candidates.count):
        if candidates.moves[k] == move:
            candidates.moves[k] = candidates.moves[0]
    candidates.moves[0] = move


@kernel
def _keep_the_better_half(candidates: _Candidates, kept: int) -> None:
    moves, worth, points = candidates.moves, candidates.worth, candidates.points
    squares, point_squares = candidates.squares, candidates.point_squares
    for done in range(kept + 1, candidates.count):
        at = done
        while at > kept and (worth[at - 1], points[at - 1]) < (worth[at], points[at]):
            moves[at - 1], moves[at] = moves[at], moves[at - 1]
            worth[at - 1], worth[at] = worth[at], worth[at - 1]
            points[at - 1], points[at] = points[at], points[at - 1]
            squares[at - 1], squares[at] = squares[at], squares[at - 1]
            point_squares[at - 1], point_squares[at] = point_squares[at], point_squares[at - 1]
            at -= 1
    candidates.count = (candidates.count + 1) // 2


@kernel
def _is_beaten(candidates: _Candidates, is_alone: bool) -> bool:
    """Whether the second is shown to be better than the first."""
    lead, squares = candidates.worth[1] - candidates.worth[0], candidates.squares[1]
    if is_alone and lead == squares == 0:
        lead, squares = candidates.points[1] - candidates.points[0], candidates.point_squares[1]
    return lead > 0 and lead * lead > _PROOF**2 * squares
