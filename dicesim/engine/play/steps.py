"""A game's parts with their checks, as the loop and `search` call them."""

import functools
from collections.abc import Callable

from dicesim.engine.backend import return_checks
from dicesim.engine.backend.decorators import inlined, kernel
from dicesim.engine.backend.memory import clear, is_checked
from dicesim.engine.game.breaches import BadOutcome, Breach, FaultCode
from dicesim.engine.game.contract import MAX_FEATURES, NOBODY, Decisions, Packed, Play, State
from dicesim.engine.game.moves import NO_FEATURE, Moves, banned, withdraw_all
from dicesim.engine.game.outcome import Outcome, check_outcome, outcome_dtype, reset
from dicesim.engine.kernel.records import Layout
from dicesim.engine.kernel.streams import Stream
from dicesim.engine.play.bans import TALLIED, build_filter

_NO_SEAT = "to_move must return a seat, counted from 0, or NOBODY once the game is over."
_NO_MOVE = "legal offers no legal move. If a seat can only pass, offer that."
_RETURNS = "result must fill in the outcome that it is given, and return nothing."


def outcome_of(game: Play) -> Layout:
    features = MAX_FEATURES + len(TALLIED) if game.decisions and game.decisions.feature_of else 0
    return outcome_dtype(game.most_seats, len(game.counters), features)


@functools.lru_cache(maxsize=64)
def build_steps(game: Play) -> tuple[Callable[..., int], Callable[..., None]]:
    """`next_decision` and `judge`: the game's parts with their checks, for any loop to call."""
    decisions = game.decisions or NO_DECISIONS
    to_move, legal, result = decisions.to_move, decisions.legal, game.result
    endings, counters, zeroed = len(game.endings), len(game.counters), game.zeroed
    take_out = build_filter(decisions.feature_of or no_feature)
    has_features = bool(decisions.feature_of)

    def next_decision(state: State, rules: Packed, moves: Moves, seats: int) -> int:
        """The seat to move, with its moves offered; or NOBODY."""
        seat = return_checks.whole(to_move(state, rules))
        if seat != NOBODY:
            if not 0 <= seat < seats:
                raise Breach(FaultCode.BAD_DECISION, "to_move", _NO_SEAT)
            withdraw_all(moves)
            legal(state, rules, moves)
            if moves.count == 0:
                raise Breach(FaultCode.BAD_DECISION, "legal", _NO_MOVE)
            if has_features and banned(moves, seat) != NO_FEATURE:
                take_out(state, rules, moves, banned(moves, seat))
        return seat

    def judge(state: State, rules: Packed, outcome: Outcome, seats: int, length: int) -> None:
        reset(outcome, seats, length)
        if zeroed:
            for counter in range(counters):
                clear(outcome.counters[counter])
        if result(state, rules, outcome) is not None:
            raise BadOutcome(_RETURNS)
        outcome.seats = seats
        if is_checked(outcome):
            check_outcome(outcome, endings, counters)

    return inlined(next_decision), inlined(judge)


def endless(what: str, max_moves: int) -> str:
    return (
        f"to_move never gives NOBODY: {what} has not ended after {max_moves:,} moves. "
        "End it at a limit of turns, with the seats STILL_IN, or raise the game's max_moves."
    )


@kernel
def no_effect(state: State, rules: Packed, seat_or_move: int, chance: Stream) -> None:
    """Stands in for a `redeal` or an `apply` that a game lacks."""


@kernel
def _nobody(state: State, rules: Packed) -> int:
    return NOBODY


@kernel
def no_feature(state: State, rules: Packed, move: int) -> int:
    return NO_FEATURE


@kernel
def _no_moves(state: State, rules: Packed, moves: Moves) -> None:
    """Never reached, since nobody is to move."""


NO_DECISIONS = Decisions(to_move=_nobody, legal=_no_moves, apply=no_effect)
