"""The loop that plays a range of games and tallies them, built around a game's functions."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.backend import return_checks
from dicesim.engine.backend.bot_calls import Choice, ask
from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.memory import clear, copy
from dicesim.engine.game.breaches import Breach, FaultCode
from dicesim.engine.game.contract import NOBODY, Packed, Play, State
from dicesim.engine.game.moves import MAX_SEATS, NO_FEATURE, Moves, move_at
from dicesim.engine.kernel.records import Layout, dtype_of
from dicesim.engine.kernel.streams import Key, Stream, mix, open_at, open_stream
from dicesim.engine.play.kept_games import Kept, keep_game
from dicesim.engine.play.steps import (
    NO_DECISIONS,
    build_steps,
    endless,
    no_effect,
    no_feature,
    outcome_of,
)
from dicesim.engine.play.tally import Counts, Tally, count_game
from dicesim.engine.replay.narration import Narrator, hook

# How an entrant's bot is reached: as one of the two that are compiled in, or through a call.
FIRST_INLINE, SECOND_INLINE, BY_ADDRESS = range(3)

_RETURNS = "setup must fill in the state that it is given, and return nothing."
_NO_SUCH_FEATURE = "feature_of must return a position in the game's features, or NO_FEATURE."


class Plan(NamedTuple):
    """What is the same for every game of a cell, beside the rules."""

    chance: Key
    luck: Key  # the bots' streams
    seatings: Counts
    numbers: Counts  # the same, with each entrant under its number in the game
    routes: Counts  # by entrant
    lowest_score: int
    counters: int
    features: int
    bans: Counts  # by entrant, as in `Moves`; empty if there are none
    # Forks: `branches` indices in a row play one game up to a move, and on from there apart.
    # Each row is that game's index and that move. Empty if games are played whole.
    forks: Counts
    branches: int
    stops: bool  # whether play ends at a fork, and leaves the state as it is there
    # A panel's members take a rotation of games each. One call plays those of `moves.member`.
    members: int
    rotation: int


@functools.lru_cache(maxsize=64)
def workspace_dtype(game: Play) -> Layout:
    """All that one thread writes while it plays, behind one pointer."""
    fields = [
        ("index", np.int64),  # of the game under way, in case it breaks down
        ("routes", np.int64, (MAX_SEATS,)),  # by seat
        ("chance", dtype_of(Stream)),
        ("luck", dtype_of(Stream)),
        ("outcome", outcome_of(game)),
        ("state", game.state),
        ("moves", dtype_of(Moves)),
    ]
    return np.dtype(fields, align=True)


@functools.lru_cache(maxsize=64)
def build_loop(game: Play, inline: tuple[Choice, Choice]) -> Callable[..., None]:
    decisions = game.decisions or NO_DECISIONS
    setup, apply, zeroed = game.setup, decisions.apply, game.zeroed
    max_moves, never_ends = decisions.max_moves, endless("the game", decisions.max_moves)
    next_decision, judge = build_steps(game)
    first_inline, second_inline = inline
    to_move, has_features = decisions.to_move, bool(decisions.feature_of)
    feature_of, redeal = decisions.feature_of or no_feature, decisions.redeal or no_effect

    def play_games(
        work: Any, rules: Packed, plan: Plan, bots: Any, tally: Tally, kept: Kept, span: Any
    ) -> None:
        state, moves, outcome = work.state, work.moves, work.outcome
        chance, luck = work.chance, work.luck
        for index in range(span[0], span[1]):
            work.index, source, fork = index, index, -1
            if len(plan.forks):
                row = plan.forks[index // plan.branches]
                source, fork = row[0], row[1]
            if plan.members > 1 and source // plan.rotation % plan.members != moves.member:
                continue
            order = source % len(plan.seatings)
            seating = plan.seatings[order]
            open_stream(chance, plan.chance, source)
            open_stream(luck, plan.luck, source)
            for seat in range(len(plan.routes)):
                work.routes[seat] = plan.routes[seating[seat]]
            for seat in range(len(plan.bans)):
                moves.bans[seat] = plan.bans[seating[seat]]
            if zeroed:
                clear(state)
            _tell_start(state)
            if setup(state, rules, plan.numbers[order], chance) is not None:
                raise Breach(FaultCode.CRASH, "setup", _RETURNS)
            made = 0
            while True:
                _tell_position(state, rules)
                if made == fork and plan.stops:
                    return
                if made == fork and return_checks.whole(to_move(state, rules)) != NOBODY:
                    _part_ways(chance, luck, index)
                    redeal(state, rules, return_checks.whole(to_move(state, rules)), luck)
                seat = next_decision(state, rules, moves, len(seating))
                if seat == NOBODY:
                    break
                if made == max_moves:
                    raise Breach(FaultCode.ENDLESS, "to_move", never_ends)
                if work.routes[seat] == SECOND_INLINE:
                    move = second_inline(state, rules, moves, luck)
                elif work.routes[seat] == FIRST_INLINE:
                    move = first_inline(state, rules, moves, luck)
                elif moves.count == 1:
                    move = move_at(moves, 0)
                else:
                    moves.made, moves.turn = made, chance.turn
                    move = ask(bots.each[seating[seat]], state, rules, moves, luck)
                if has_features and moves.ban_met:
                    outcome.uses[plan.features - moves.ban_met][seat] += 1
                    moves.ban_met = 0
                _tell_move(state, rules, seat, moves, move)
                feature = return_checks.whole(feature_of(state, rules, move))
                if feature != NO_FEATURE:
                    if not 0 <= feature < plan.features:
                        raise Breach(FaultCode.CRASH, "feature_of", _NO_SUCH_FEATURE)
                    outcome.uses[feature][seat] += 1
                apply(state, rules, move, chance)
                made += 1
            judge(state, rules, outcome, len(seating), chance.turn if chance.turn else made)
            for feature in range(plan.features):
                copy(outcome.counters[plan.counters + feature], outcome.uses[feature])
                clear(outcome.uses[feature])
            count_game(tally, outcome, seating, index, plan.lowest_score)
            if len(kept.length):
                keep_game(kept, index - span[0], outcome, seating)
                kept.moves[index - span[0]] = made

    return play_games


@hook
def _tell_start(narrator: Narrator, state: State) -> None:
    narrator._began(state)


@hook
def _tell_position(narrator: Narrator, state: State, rules: Packed) -> None:
    narrator._reached(state, rules)
    if narrator._shoot:
        narrator._shoot(state, rules)


@hook
def _tell_move(
    narrator: Narrator, state: State, rules: Packed, seat: int, moves: Moves, move: int
) -> None:
    narrator._chose(state, rules, seat, moves, move)


@kernel
def _part_ways(chance: Stream, luck: Stream, branch: int) -> None:
    turn = chance.turn
    open_at(chance, mix(chance.origin ^ mix(~branch)), 1)
    open_at(luck, mix(luck.origin ^ mix(~branch)), 2)
    chance.turn = turn
