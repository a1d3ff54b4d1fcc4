"""`sloppy:P`, a beginner: another bot, with a random move at chance P."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

from dicesim.bots.basic import any_move
from dicesim.engine.backend.bot_calls import Mind, table_around
from dicesim.engine.backend.decorators import inlined
from dicesim.engine.game.contract import Packed, State
from dicesim.engine.game.moves import Moves
from dicesim.engine.kernel.dice import happens
from dicesim.engine.kernel.streams import Stream


def sloppy(name: str, slips: float, inner: Mind) -> Mind:
    table = table_around(inner, slips=float(slips))
    return dataclasses.replace(inner, name=name, choose=_build(inner.choose), table=table)


@functools.lru_cache(maxsize=64)
def _build(carefully: Callable[..., int]) -> Callable[..., int]:
    def choose(
        state: State, rules: Packed, moves: Moves, luck: Stream, table: Any, room: Any
    ) -> int:
        if table.slips > 0 and happens(luck, table.slips):
            return any_move(state, rules, moves, luck)
        return carefully(state, rules, moves, luck, table.inner, room)

    return inlined(choose)
