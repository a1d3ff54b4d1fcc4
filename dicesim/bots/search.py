"""`search:N`, a Monte Carlo tree search for any game, with N playouts for each decision.

A playout starts from a copy in which `redeal` has redrawn what the seat cannot see, and rolls
dice of its own. At the root, every move meets the same deals and dice, and the worse half is
dropped round by round (sequential halving). Below it, each seat chooses for its own share of the
win by upper confidence bounds, until the tree ends and the game's playout bot takes over.

Where that bot is better than chance, its move stands unless another is shown to be better. In a
long game most moves change little, and a search that followed its noise would lose by small slips.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from dicesim.bots import tree as trees
from dicesim.engine.backend.bot_calls import Mind, table_around
from dicesim.engine.backend.decorators import inlined, kernel
from dicesim.engine.backend.int64 import add
from dicesim.engine.backend.memory import copy
from dicesim.engine.game.breaches import Breach, FaultCode
from dicesim.engine.game.contract import NOBODY, Packed, Play, State
from dicesim.engine.game.moves import Moves, move_at
from dicesim.engine.game.outcome import LOST, WON, Outcome, sharers
from dicesim.engine.kernel.bitsets import highest
from dicesim.engine.kernel.records import Array, Record, array, dtype_of
from dicesim.engine.kernel.streams import Stream, below, bits, mix, open_at, rekey
from dicesim.engine.play.steps import build_steps, endless, no_effect, outcome_of

MAX_PLAYOUTS = 1_000_000

_MAX_CANDIDATES = 1_024
_PROOF = 2.0  # standard errors by which a move must beat the playout bot's


class _Candidates(Record):
    count: int
    moves: Array[int] = array(_MAX_CANDIDATES)
    worth: Array[float] = array(_MAX_CANDIDATES)
    points: Array[int] = array(_MAX_CANDIDATES)  # They settle what wins leave equal.
    squares: Array[float] = array(_MAX_CANDIDATES)  # of its gaps to the advised move


def search(name: str, playouts: int, game: Play, seats: int, inner: Mind, *, advises: bool) -> Mind:
    """`inner` plays the games out. If it `advises`, its own move is the one to beat."""
    room = [
        ("chance", dtype_of(Stream)),
        ("luck", dtype_of(Stream)),
        ("next_luck", dtype_of(Stream)),
        ("outcome", outcome_of(game)),
        ("state", game.state),
        ("inner", inner.room),
        ("moves", dtype_of(Moves)),
        ("candidates", dtype_of(_Candidates)),
        ("tree", dtype_of(trees.Tree)),
    ]
    table = table_around(inner, playouts=playouts, seats=seats, advises=int(advises))
    choose = _build(game, inner.choose)
    return Mind(name, choose, table, np.dtype(room, align=True), game.checked, is_slow=True)


@functools.lru_cache(maxsize=64)
def _build(game: Play, policy: Callable[..., int]) -> Callable[..., int]:
    assert game.decisions is not None
    to_move, apply = game.decisions.to_move, game.decisions.apply
    redeal, max_moves = game.decisions.redeal or no_effect, game.decisions.max_moves
    next_decision, judge = build_steps(game)
    never_ends = endless("a playout of search", max_moves)

    def play_out(rules: Packed, table: Any, room: Any, seat: int, move: int, before: int) -> None:
        state, moves, tree, luck = room.state, room.moves, room.tree, room.luck
        tree.depth, handovers = 0, 1
        copy(room.next_luck, luck)
        rekey(room.next_luck, handovers)
        in_tree = trees.descend(tree, seat, move)
        for made in range(1, max_moves + 1):
            apply(state, rules, move, room.chance)
            last, seat = seat, next_decision(state, rules, moves, table.seats)
            if seat == NOBODY:
                length = room.chance.turn if room.chance.turn else before + made
                judge(state, rules, room.outcome, table.seats, length)
                return
            if seat != last:  # Playouts that began differently fall into step again.
                luck.position, luck.ahead = room.next_luck.position, room.next_luck.ahead
                handovers += 1
                rekey(room.next_luck, handovers)  # early, since the next move would wait for it
            if moves.count == 1:
                move = move_at(moves, 0)
            elif in_tree:
                move = trees.most_promising(tree, seat, moves, luck)
                in_tree = trees.descend(tree, seat, move)
            else:
                move = policy(state, rules, moves, luck, table.inner, room.inner)
        raise Breach(FaultCode.ENDLESS, "to_move", never_ends)

    def choose(
        state: State, rules: Packed, moves: Moves, luck: Stream, table: Any, room: Any
    ) -> int:
        seat, left, candidates = to_move(state, rules), table.playouts, room.candidates
        _nominate(candidates, moves, luck, left)
        trees.plant(room.tree, left)
        copy(room.moves.bans, moves.bans)
        deal, kept = bits(luck), table.advises  # The first `kept` candidates are never dropped.
        if kept:
            copy(room.state, state)
            redeal(room.state, rules, seat, luck)
            _put_first(candidates, policy(room.state, rules, moves, luck, table.inner, room.inner))
        while 1 < candidates.count <= left:
            rounds, advised = highest(candidates.count - 1) + 1, 0.0
            for _ in range(max(1, left // (rounds * candidates.count))):
                deal = add(deal, 1)
                for k in range(candidates.count):
                    open_at(room.chance, mix(deal), 1)
                    open_at(room.luck, mix(~deal), 2)
                    room.chance.turn = moves.turn
                    copy(room.state, state)
                    redeal(room.state, rules, seat, room.luck)
                    play_out(rules, table, room, seat, candidates.moves[k], moves.made)
                    share = _learn(room.tree, room.outcome, seat)
                    advised = advised if k else share
                    candidates.worth[k] += share
                    candidates.squares[k] += (share - advised) ** 2
                    candidates.points[k] += room.outcome.score[seat]
                left -= candidates.count
            _keep_the_better_half(candidates, kept)
        lead = candidates.worth[1] - candidates.worth[0]
        is_beaten = kept and lead > 0 and lead * lead > _PROOF**2 * candidates.squares[1]
        return int(candidates.moves[1 if is_beaten else 0])

    inlined(play_out)
    return inlined(choose)


@kernel
def _nominate(candidates: _Candidates, moves: Moves, luck: Stream, playouts: int) -> None:
    """As many moves as can be tried, in random order so that no tie favours the passive one."""
    candidates.worth[1] = 0.0  # It is read also if there is one candidate.
    candidates.count = min(moves.count, playouts, _MAX_CANDIDATES)
    for position in range(moves.count):
        place = below(luck, position + 1)
        if position < candidates.count:
            candidates.moves[position], candidates.worth[position] = candidates.moves[place], 0.0
            candidates.points[position], candidates.squares[position] = 0, 0.0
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
    squares = candidates.squares
    for done in range(kept + 1, candidates.count):
        at = done
        while at > kept and (worth[at - 1], points[at - 1]) < (worth[at], points[at]):
            moves[at - 1], moves[at] = moves[at], moves[at - 1]
            worth[at - 1], worth[at] = worth[at], worth[at - 1]
            points[at - 1], points[at] = points[at], points[at - 1]
            squares[at - 1], squares[at] = squares[at], squares[at - 1]
            at -= 1
    candidates.count = (candidates.count + 1) // 2


@kernel
def _learn(tree: trees.Tree, outcome: Outcome, seat: int) -> float:
    """Credit each move on the path to the seat that made it, and give this seat's gain."""
    sharing = sharers(outcome)
    for depth in range(tree.depth):
        node = tree.nodes[tree.path[depth]]
        node.won += _share(outcome.standing[node.seat], sharing)
    return _share(outcome.standing[seat], sharing)


@kernel
def _share(standing: int, sharing: int) -> float:
    return 1.0 if standing == WON else 1 / sharing if sharing and standing != LOST else 0.0
