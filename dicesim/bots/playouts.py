"""How `search` judges a move: by a game played on from it, to the end or for a few moves."""

import functools
from collections.abc import Callable
from typing import Any

from dicesim.bots import tree as trees
from dicesim.bots.learned import policy as learned
from dicesim.bots.learned.policy import worth_of_the_end
from dicesim.engine.backend.decorators import inlined, kernel
from dicesim.engine.backend.memory import copy
from dicesim.engine.game.breaches import Breach, FaultCode
from dicesim.engine.game.contract import NOBODY, Packed, Play
from dicesim.engine.game.moves import move_at
from dicesim.engine.game.outcome import WON, Outcome, share_of
from dicesim.engine.kernel.records import Record
from dicesim.engine.kernel.streams import rekey
from dicesim.engine.play.steps import build_steps, endless

HORIZON = 4  # decisions, after which a learned bot says what the position is worth

_A_TURN = 1e-6  # in points: the score comes first, and then the speed
_BESIDE_THE_WIN = 0.1  # what the best score counts for in the tree, where the win is in doubt


class Verdict(Record):
    """Of the latest playout, for the seat that searches."""

    worth: float
    points: float  # They settle what the worth leaves equal.
    is_alone: bool  # whether all the seats are on one side
    # For such a side, over this decision's playouts:
    count: int
    wins: float
    fewest_points: float
    most_points: float


@functools.lru_cache(maxsize=64)
def to_the_end(game: Play, policy: Callable[..., int]) -> Callable[..., None]:
    """Through the tree, and on with the policy."""
    assert game.decisions is not None
    apply, max_moves = game.decisions.apply, game.decisions.max_moves
    next_decision, judge = build_steps(game)
    never_ends = endless("a playout of search", max_moves)

    def play_out(rules: Packed, table: Any, room: Any, seat: int, move: int, before: int) -> None:
        state, moves, tree, luck = room.state, room.moves, room.tree, room.luck
        tree.depth, handovers, searcher = 0, 1, seat
        copy(room.next_luck, luck)
        rekey(room.next_luck, handovers)
        in_tree = trees.descend(tree, seat, move)
        for made in range(1, max_moves + 1):
            apply(state, rules, move, room.chance)
            last, seat = seat, next_decision(state, rules, moves, table.seats)
            if seat == NOBODY:
                length = room.chance.turn if room.chance.turn else before + made
                judge(state, rules, room.outcome, table.seats, length)
                _learn(tree, room.outcome, searcher, room.verdict)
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

    return inlined(play_out)


@functools.lru_cache(maxsize=64)
def to_a_leaf(game: Play, parts: learned.Parts) -> Callable[..., None]:
    """A learned bot makes the next few decisions, and then values the position."""
    assert game.decisions is not None
    apply, max_moves = game.decisions.apply, game.decisions.max_moves
    next_decision, judge = build_steps(game)
    policy, appraise = parts.choose, parts.appraise
    never_ends = endless("a playout of search", max_moves)

    def play_out(rules: Packed, table: Any, room: Any, seat: int, move: int, before: int) -> None:
        state, moves, panel, decisions = room.state, room.moves, table.inner, 0
        for made in range(before + 1, before + max_moves + 1):
            apply(state, rules, move, room.chance)
            if next_decision(state, rules, moves, table.seats) == NOBODY:
                judge(state, rules, room.outcome, table.seats, room.chance.turn or made)
                room.verdict.worth = worth_of_the_end(panel, moves, room.outcome, seat)
                return
            if moves.count == 1:
                move = move_at(moves, 0)
                continue
            moves.made, moves.turn, decisions = made, room.chance.turn, decisions + 1
            move = policy(state, rules, moves, room.luck, panel, room.inner)
            if decisions == HORIZON:
                room.verdict.worth = appraise(state, rules, moves, move, panel, room.inner, seat)
                return
        raise Breach(FaultCode.ENDLESS, "to_move", never_ends)

    return inlined(play_out)


@kernel
def _learn(tree: trees.Tree, outcome: Outcome, seat: int, verdict: Verdict) -> None:
    """Give the verdict, and credit each move on the path to the seat that made it."""
    verdict.worth, verdict.points = share_of(outcome, seat), outcome.score[seat]
    verdict.is_alone, bonus = True, 0.0
    for other in range(outcome.seats):
        verdict.is_alone &= outcome.side[other] == 0
    if verdict.is_alone:
        bonus = _bonus_for_points(outcome, verdict)
    for depth in range(tree.depth):
        node = tree.nodes[tree.path[depth]]
        node.won += share_of(outcome, node.seat) + bonus


@kernel
def _bonus_for_points(outcome: Outcome, verdict: Verdict) -> float:
    """A side with no rival has the score of all its seats, and gains by winning sooner."""
    points = -_A_TURN * outcome.length if outcome.standing[0] == WON else 0.0
    for seat in range(outcome.seats):
        points += outcome.score[seat]
    verdict.fewest_points = min(verdict.fewest_points, points) if verdict.count else points
    verdict.most_points = max(verdict.most_points, points) if verdict.count else points
    verdict.points, spread = points, verdict.most_points - verdict.fewest_points
    verdict.count += 1
    verdict.wins += verdict.worth
    weight = _BESIDE_THE_WIN if 0 < verdict.wins < verdict.count else 1.0
    return weight * (points - verdict.fewest_points) / spread if spread else 0.0
