"""`BOT:without=FEATURE`: another bot, which is not offered the moves that use some features."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dicesim.bots.players import Venue
from dicesim.engine.backend.bot_calls import Mind, table_around
from dicesim.engine.backend.decorators import inlined, kernel
from dicesim.engine.backend.memory import copy
from dicesim.engine.game.contract import Packed, Play, State
from dicesim.engine.game.moves import MAX_SHUNNED, NO_FEATURE, Moves, move_at
from dicesim.engine.game.names import look_up
from dicesim.engine.kernel.records import dtype_of
from dicesim.engine.kernel.streams import Stream
from dicesim.engine.play.bans import build_filter
from dicesim.errors import InputError

_BITS = 16  # for each feature, in the two numbers of its table
_IN_A_NUMBER = MAX_SHUNNED // 2


def numbers_of(names: Sequence[str], venue: Venue) -> list[int]:
    """Of features, as the entrant in the venue's `place` calls them."""
    lineup = venue.lineup
    own = lineup.own_names[venue.place] if lineup.own_names else {}
    known = {own.get(name, name): number for number, name in enumerate(lineup.features)}
    known.pop("", None)
    try:
        return look_up("feature", names, known)
    except InputError as error:
        raise InputError(f"without, for {lineup.entrants[venue.place]}: {error}") from None


def halves_of(features: Sequence[int]) -> dict[str, int]:
    """The features as the numbers `first` and `second` of a table."""
    parts = {"first": features[:_IN_A_NUMBER], "second": features[_IN_A_NUMBER:]}
    return {
        name: sum((feature - NO_FEATURE) << _BITS * k for k, feature in enumerate(part))
        for name, part in parts.items()
    }


@kernel
def feature_in(first: int, second: int, place: int) -> int:
    """The reverse. NO_FEATURE follows the last."""
    number = first if place < _IN_A_NUMBER else second
    return (number >> _BITS * (place % _IN_A_NUMBER) & (1 << _BITS) - 1) + NO_FEATURE


def without(name: str, features: Sequence[int], game: Play, inner: Mind) -> Mind:
    table = table_around(inner, **halves_of(features))
    room = np.dtype([("inner", inner.room), ("moves", dtype_of(Moves))], align=True)
    choose, checked = build_shunning(game, inner.choose), inner.checked or game.checked
    return dataclasses.replace(
        inner, name=name, choose=_build(choose), table=table, room=room, checked=checked
    )


@functools.lru_cache(maxsize=64)
def _build(shunning: Callable[..., int]) -> Callable[..., int]:
    def choose(
        state: State, rules: Packed, moves: Moves, luck: Stream, table: Any, room: Any
    ) -> int:
        return shunning(state, rules, moves, luck, table, room, True)

    return inlined(choose)


@functools.lru_cache(maxsize=64)
def build_shunning(game: Play, freely: Callable[..., int]) -> Callable[..., int]:
    """The table has `inner`, `first` and `second`, and the room `inner` and `moves`."""
    assert game.decisions is not None
    assert game.decisions.feature_of is not None
    to_move, take_out = game.decisions.to_move, build_filter(game.decisions.feature_of)

    def shunning(
        state: State, rules: Packed, moves: Moves, luck: Stream, table: Any, room: Any, shuns: bool
    ) -> int:
        seat, left = to_move(state, rules), room.moves
        _copy_the_offers(left, moves)
        for k in range(MAX_SHUNNED):
            feature = feature_in(table.first, table.second, k) if shuns else NO_FEATURE
            left.shunned[k] = feature - NO_FEATURE
            if feature != NO_FEATURE:
                take_out(state, rules, left, feature)
        if not left.bans[seat]:
            left.bans[seat] = left.shunned[0]
        if left.count == 1:
            return move_at(left, 0)
        return freely(state, rules, left, luck, table.inner, room.inner)

    return inlined(shunning)


@kernel
def _copy_the_offers(into: Moves, moves: Moves) -> None:
    """And no more, since the whole record is large."""
    into.count, into.offered, into.has_sets = moves.count, moves.offered, moves.has_sets
    into.made, into.turn, into.member = moves.made, moves.turn, moves.member
    copy(into.bans, moves.bans)
    for number in range(moves.offered):
        copy(into.offers[number], moves.offers[number])
