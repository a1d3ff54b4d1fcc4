"""Chooses the move whose afterstate the network values most."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dicesim.bots.basic import any_move
from dicesim.bots.learned import network as net
from dicesim.bots.learned.afterstates import HAS_KEPT_DICE, until_chance
from dicesim.bots.learned.inputs import Lit, light, light_all, light_changes, seats_after
from dicesim.bots.learned.network import Panel
from dicesim.engine.backend import return_checks
from dicesim.engine.backend.compiling.fingerprint import edition_of
from dicesim.engine.backend.decorators import inlined, kernel
from dicesim.engine.backend.int64 import add
from dicesim.engine.backend.lanes import ROW, Lanes, load, store
from dicesim.engine.backend.memory import clear, copy
from dicesim.engine.backend.raw_reads import BLOCK, differing_words, whole_at
from dicesim.engine.backend.retyping import View, seen_as
from dicesim.engine.game import adapters
from dicesim.engine.game.contract import MAX_FEATURES, NOBODY, Packed, Play, State
from dicesim.engine.game.moves import Moves, move_at
from dicesim.engine.game.outcome import WON, Outcome, share_of
from dicesim.engine.kernel.bitsets import lowest, without_lowest
from dicesim.engine.kernel.records import Layout, dtype_of
from dicesim.engine.kernel.streams import Stream, below, mix
from dicesim.engine.play.steps import build_steps, no_effect, no_feature, outcome_of

MAX_CANDIDATES = 1_024  # Of more moves, it values a sample.

# Deals over which each move's value is averaged: where the inputs hold secrets, and where a move
# brings one to light. There are fewer where there are many moves.
_DEALS_FOR_SECRETS, _DEALS_FOR_A_REVEAL, _VALUATIONS = 8, 32, 256
HASTE = 4  # Training takes this many times fewer.

_MARKS, _NEVER = 256, -1e300

# How an imagined move ends.
GOES_ON, STOPPED, REROLLS, OVER = range(4)


class Parts(NamedTuple):
    """The kernels for one game."""

    choose: Callable[..., int]
    appraise: Callable[..., float]
    best_move: Callable[..., int]
    imagine: Callable[..., int]
    look: Callable[..., Any]
    light_afterstate: Callable[..., None]
    progress: Callable[..., float]
    judge_afterstate: Callable[..., bool]


def position_of(game: Play) -> Layout:
    """What the inputs are read from."""
    assert game.decisions is not None
    observe = game.decisions.observe
    return dtype_of(adapters.observed_by(observe)) if observe else game.state


def room_for(game: Play) -> Layout:
    states = [(name, game.state) for name in ("dealt", "after")]
    seen = [(f"{name}_seen", position_of(game)) for name in ("dealt", "after")]
    padded = [
        field
        for name, kind in states + seen
        for field in ((name, kind), (f"{name}_end", np.int8, BLOCK))
    ]
    fields = [
        ("effort", np.int64),  # in rows read, or their like
        ("round", np.int64),
        ("marks", np.int64, (_MARKS, 2)),  # of the rerolls, each with the round that met it
        ("hidden", ROW),
        ("chance", dtype_of(Stream)),
        ("outcome", outcome_of(game)),
        ("candidates", np.int64, MAX_CANDIDATES),
        ("worth", np.float64, MAX_CANDIDATES),
        ("lit", dtype_of(Lit)),
    ]
    return np.dtype(fields + padded, align=True)


def parts_for(game: Play) -> Parts:
    assert game.decisions is not None
    return _build(game, edition_of(game.decisions.apply))  # A notebook may edit it.


@functools.lru_cache(maxsize=64)
def _build(game: Play, _: str) -> Parts:
    decisions = game.decisions
    assert decisions is not None
    to_move, feature_of = decisions.to_move, decisions.feature_of or no_feature
    redeal, has_secrets = decisions.redeal or no_effect, decisions.redeal is not None
    apply_until_chance, look = until_chance(decisions.apply), _build_look(game)
    state_bytes = game.state.itemsize
    judge = build_steps(game)[1]
    effort_of_a_move = 16 + (game.state.itemsize + position_of(game).itemsize) // 256

    def imagine(state: State, rules: Packed, moves: Moves, move: int, room: Any) -> int:
        """Put the afterstate into `room.after`."""
        room.effort += effort_of_a_move
        room.chance.turn, room.chance.increment = moves.turn, 1
        copy(room.after, state)
        if apply_until_chance(room.after, rules, move, room.chance):
            return REROLLS if room.chance.increment == HAS_KEPT_DICE else STOPPED
        return OVER if return_checks.whole(to_move(room.after, rules)) == NOBODY else GOES_ON

    def judge_afterstate(rules: Packed, moves: Moves, room: Any, seats: int) -> bool:
        """Whether `result` can say how it stands, which it need not before the end."""
        length = room.chance.turn if room.chance.turn else moves.made + 1
        try:
            judge(room.after, rules, room.outcome, seats, length)
        except Exception:
            return False
        return True

    def progress(rules: Packed, moves: Moves, panel: Panel, room: Any) -> float:
        """The score, or the speed, that the afterstate has in hand."""
        if panel.settings.aim == net.WIN or not judge_afterstate(
            rules, moves, room, panel.inputs.seats
        ):
            return 0.0
        return _in_hand(panel.settings.aim, room.outcome)

    def light_move(state: State, rules: Packed, move: int, end: int, seats: int, room: Any) -> None:
        if end == STOPPED:
            light(room.lit, net.MOVES + net.move_row(move), 1.0)
            feature = return_checks.whole(feature_of(state, rules, move))
            if 0 <= feature < MAX_FEATURES:
                light(room.lit, net.FEATURES + feature, 1.0)
        elif end == GOES_ON:
            mover, following = to_move(state, rules), to_move(room.after, rules)
            if 0 <= following < seats:
                light(room.lit, net.NEXT_TO_MOVE + seats_after(following, mover, seats), 1.0)

    def light_afterstate(
        state: State, rules: Packed, moves: Moves, move: int, end: int, panel: Panel, room: Any
    ) -> None:
        mover = to_move(state, rules)
        _light_position(panel, look(room.after, rules, mover, room.after_seen), moves, mover, room)
        light_move(state, rules, move, end, panel.inputs.seats, room)

    def add_worth(rules: Packed, moves: Moves, count: int, panel: Panel, room: Any) -> None:
        """Of each candidate, in the position `room.dealt`."""
        mover, seats = to_move(room.dealt, rules), panel.inputs.seats
        first = moves.member % panel.members * panel.row_count
        before = look(room.dealt, rules, mover, room.dealt_seen)
        _light_position(panel, before, moves, mover, room)
        store(room.hidden, net.summed(panel, first, load(panel.weights[first]), room.lit))
        room.round += 1
        for k in range(count):
            end = imagine(room.dealt, rules, moves, room.candidates[k], room)
            if end == REROLLS and _is_a_repeat(room, state_bytes):
                room.worth[k] = _NEVER
            elif end == OVER and judge_afterstate(rules, moves, room, seats):
                room.worth[k] += worth_of_the_end(panel, moves, room.outcome, mover)
            else:
                room.lit.count = 0
                after = look(room.after, rules, mover, room.after_seen)
                light_changes(room.lit, panel.inputs, before, after, mover)
                light_move(room.dealt, rules, room.candidates[k], end, seats, room)
                room.effort += 2 * room.lit.count
                hidden = net.summed(panel, first, load(room.hidden), room.lit)
                room.worth[k] += _worth(
                    panel, moves, hidden, 0, progress(rules, moves, panel, room)
                )

    def best_move(
        state: State, rules: Packed, moves: Moves, luck: Stream, panel: Panel, room: Any, haste: int
    ) -> int:
        count = _nominate(moves, luck, room)
        for _ in range(max(1, _deals(panel, moves, count, room) // haste) if has_secrets else 1):
            copy(room.dealt, state)
            redeal(room.dealt, rules, to_move(state, rules), luck)
            add_worth(rules, moves, count, panel, room)
        return _worth_most(count, luck, room)

    def appraise(
        state: State, rules: Packed, moves: Moves, move: int, panel: Panel, room: Any, seat: int
    ) -> float:
        """What a move is worth to any seat, with the secrets as they are."""
        end, seats = imagine(state, rules, moves, move, room), panel.inputs.seats
        if end == OVER and judge_afterstate(rules, moves, room, seats):
            return worth_of_the_end(panel, moves, room.outcome, seat)
        first = moves.member % panel.members * panel.row_count
        light_afterstate(state, rules, moves, move, end, panel, room)
        hidden = net.summed(panel, first, load(panel.weights[first]), room.lit)
        away = seats_after(seat, to_move(state, rules), seats)
        return _worth(panel, moves, hidden, away, progress(rules, moves, panel, room))

    def choose(
        state: State, rules: Packed, moves: Moves, luck: Stream, panel: Panel, room: Any
    ) -> int:
        if moves.made > panel.settings.patience:  # Each side may be waiting for the other.
            return any_move(state, rules, moves, luck)
        return best_move(state, rules, moves, luck, panel, room, 1)

    for part in (imagine, progress, light_move, add_worth, best_move, choose):
        inlined(part)
    return Parts(
        choose, appraise, best_move, imagine, look, light_afterstate, progress, judge_afterstate
    )


def _build_look(game: Play) -> Callable[..., Any]:
    """It gives the record that the inputs are read from: the state, or what `observe` fills in."""
    assert game.decisions is not None
    observe, to_read = game.decisions.observe, View(None, checked=game.checked, frozen=True)
    if observe is None:
        return _the_state

    def look(state: State, rules: Packed, seat: int, seen: Any) -> Any:
        clear(seen)
        observe(seen_as(state, to_read), rules, seat, seen)
        return seen

    return look


@kernel
def _the_state(state: State, rules: Packed, seat: int, seen: Any) -> Any:
    return state


@kernel
def _light_position(panel: Panel, position: Any, moves: Moves, mover: int, room: Any) -> None:
    room.lit.count, seats = 0, panel.inputs.seats
    light_all(room.lit, panel.inputs, position, mover)
    if panel.settings.knows_own_seat:
        light(room.lit, net.OWN_SEAT + mover, 1.0)
    for seat in range(seats):
        if moves.bans[seat]:
            light(room.lit, net.BANNED + seats_after(seat, mover, seats), 1.0)
    room.effort += panel.inputs.input_count + room.lit.count


@kernel
def _is_a_repeat(room: Any, state_bytes: int) -> bool:
    """Whether an earlier move of this round has had the same afterstate."""
    mark = 0
    for offset in range(0, state_bytes, BLOCK):
        words = differing_words(room.dealt, room.after, offset)
        while words:
            place = offset + 8 * lowest(words)
            mark = add(mark, mix(add(whole_at(room.after, place, 8), place << 40)))
            words = without_lowest(words)
    known = room.marks[mark & (_MARKS - 1)]
    is_known = known[0] == mark and known[1] == room.round
    known[0], known[1] = mark, room.round
    return bool(is_known)


@kernel
def _in_hand(aim: int, outcome: Outcome) -> float:
    if aim == net.SPEED:
        return -float(outcome.length)
    total = 0.0
    for seat in range(outcome.seats):
        total += outcome.score[seat]
    return total / outcome.seats


@kernel
def reached(panel: Panel, outcome: Outcome) -> float:
    """What a finished game is worth beside its win. To lose sooner is no gain."""
    if panel.settings.aim == net.WIN:
        return 0.0
    if panel.settings.aim == net.SPEED and outcome.standing[0] != WON:
        return -float(panel.settings.slowest)
    return _in_hand(panel.settings.aim, outcome)


@kernel
def worth_of_the_end(panel: Panel, moves: Moves, outcome: Outcome, seat: int) -> float:
    member = panel.each[moves.member % panel.members]
    return float(member.win_worth * share_of(outcome, seat) + reached(panel, outcome) / member.unit)


@kernel
def _worth(panel: Panel, moves: Moves, hidden: Lanes, away: int, in_hand: float) -> float:
    """Of an afterstate, to the seat that is so far `away` from the mover."""
    number, aim = moves.member % panel.members, panel.settings.aim
    member, first, active = (
        panel.each[number],
        number * panel.row_count,
        net.activated(panel, hidden),
    )
    worth = 0.0
    if member.win_worth:
        odds = net.output(panel, first, active, away if aim == net.WIN else 0)
        worth = member.win_worth * net.as_chance(odds)
    if aim != net.WIN:
        worth += net.output(panel, first, active, net.TO_COME) + in_hand / member.unit
    return worth


@kernel
def _nominate(moves: Moves, luck: Stream, room: Any) -> int:
    count = min(moves.count, MAX_CANDIDATES)
    for k in range(count):
        position = k if count == moves.count or k == 0 else below(luck, moves.count)
        room.candidates[k], room.worth[k] = move_at(moves, position), 0.0
    return count


@kernel
def _deals(panel: Panel, moves: Moves, count: int, room: Any) -> int:
    deals = _DEALS_FOR_SECRETS if panel.settings.sees_secrets else 1
    reveals = panel.each[moves.member % panel.members].reveals
    for k in range(count):
        if reveals[net.move_row(room.candidates[k])]:
            deals = _DEALS_FOR_A_REVEAL
    return min(deals, max(HASTE, _VALUATIONS // count))


@kernel
def _worth_most(count: int, luck: Stream, room: Any) -> int:
    """A tie is settled by chance."""
    best, tied = 0, 1
    for k in range(1, count):
        if room.worth[k] > room.worth[best]:
            best, tied = k, 1
        elif room.worth[k] == room.worth[best]:
            tied += 1
            best = k if below(luck, tied) == 0 else best
    return int(room.candidates[best])
