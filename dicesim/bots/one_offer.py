"""A bot for `price`. At one offer of an item it takes it or leaves it, and then takes no more.

The offer is drawn from those that the bot would take if the item were free. To tell which those
are, a second copy of the bot is shown the same position under the rules in which it is.
"""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.bots.without import build_shunning, feature_in, halves_of
from dicesim.engine.backend import return_checks
from dicesim.engine.backend.bot_calls import Later, Mind
from dicesim.engine.backend.decorators import inlined
from dicesim.engine.backend.retyping import View, seen_as
from dicesim.engine.game.contract import Packed, Play, State
from dicesim.engine.game.moves import MAX_SHUNNED, NO_FEATURE, Moves, is_offered, move_at
from dicesim.engine.kernel.records import Portable, allocate, bytes_of, dtype_of, trimmed
from dicesim.engine.kernel.streams import Stream, mix
from dicesim.engine.play.bans import BARRED, BEGUN, YIELDED

COUNTS, TAKES, LEAVES = range(3)
# The rows from the end of a tally's counters. The first two are filled while the bot `COUNTS`.
WANTED, UNWANTED, TRIED = BARRED, YIELDED, BEGUN

_DRAWS = 2**20


class Orders(NamedTuple):
    task: int = COUNTS
    chance: float = 1.0  # that an offer is the one
    tries_any: bool = False  # whether an offer counts even if the bot would not take it for free


class OneOffer:
    def __init__(
        self, game: Play, features: Sequence[int], usual: Mind, eager: Mind, free_rules: Any
    ) -> None:
        self._game, self._usual, self._eager, self._free_rules = game, usual, eager, free_rules
        self._halves = halves_of(features)
        self._key = f"{usual.digest()} {eager.digest()} {Portable(free_rules).digest()}"

    def mind(self, orders: Orders) -> Mind:
        game, usual, eager = self._game, self._usual, self._eager
        numbers = self._halves | {"task": orders.task, "tries_any": int(orders.tries_any)}
        numbers["draws"] = round(orders.chance * _DRAWS)
        parts = {"inner": usual.table, "eager": eager.table, "free_rules": self._free_rules}
        fields = [(name, part.dtype) for name, part in parts.items()]
        layout = np.dtype([*((name, np.int64) for name in numbers), *fields], align=True)

        def make() -> Any:
            table = allocate(layout)
            for name, number in numbers.items():
                table[name] = number
            records = (usual.record(), eager.record(), self._free_rules)
            for name, content in zip(parts, map(trimmed, records), strict=True):
                bytes_of(table[name])[: len(content)] = np.frombuffer(content, np.uint8)
            return table

        rooms = [("inner", usual.room), ("eager", eager.room), ("moves", dtype_of(Moves))]
        return dataclasses.replace(
            usual,
            choose=_build(game, usual.choose),
            table=Later(f"{self._key} {numbers}", layout, make),
            room=np.dtype(rooms, align=True),
            checked=usual.checked or game.checked,
        )


@functools.lru_cache(maxsize=64)
def _build(game: Play, freely: Callable[..., int]) -> Callable[..., int]:
    assert game.decisions is not None
    to_move, feature_of = game.decisions.to_move, game.decisions.feature_of
    assert feature_of is not None
    shunning, as_rules = build_shunning(game, freely), View(None, game.checked, frozen=True)

    def takes_it(state: State, rules: Packed, move: int, table: Any) -> bool:
        feature, found = return_checks.whole(feature_of(state, rules, move)), False
        for k in range(MAX_SHUNNED if feature != NO_FEATURE else 0):
            found |= feature == feature_in(table.first, table.second, k)
        return found

    def choose(
        state: State, rules: Packed, moves: Moves, luck: Stream, table: Any, room: Any
    ) -> int:
        seat, ways, taking = to_move(state, rules), 0, 0
        if not moves.bans[seat] and mix(luck.origin ^ mix(moves.made)) & _DRAWS - 1 < table.draws:
            for position in range(moves.count):
                if takes_it(state, rules, move_at(moves, position), table):
                    ways, taking = ways + 1, taking if ways else move_at(moves, position)
        if 0 < ways < moves.count:
            free_rules = seen_as(table.free_rules, as_rules)
            wish = freely(state, free_rules, moves, luck, table.eager, room.eager)
            is_wanted = is_offered(moves, wish) and takes_it(state, rules, wish, table)
            if table.task == COUNTS:
                moves.ban_met = WANTED if is_wanted else UNWANTED
            elif is_wanted or table.tries_any:
                moves.bans[seat] = feature_in(table.first, table.second, 0) - NO_FEATURE
                moves.ban_met = TRIED
                if table.task == TAKES:
                    return wish if is_wanted else taking
        return shunning(state, rules, moves, luck, table, room, moves.bans[seat] != 0)

    return inlined(choose)
