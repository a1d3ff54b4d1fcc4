"""Wraps a bot that is written as one function, with its table and checks, for the loop."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from dicesim.bots.basic import INLINE
from dicesim.engine.backend import return_checks
from dicesim.engine.backend.bot_calls import Mind
from dicesim.engine.backend.compiling.reach import is_designers
from dicesim.engine.backend.decorators import inlined
from dicesim.engine.backend.memory import clear, is_checked
from dicesim.engine.backend.retyping import View, seen_as
from dicesim.engine.game import adapters, loading
from dicesim.engine.game.breaches import Breach, FaultCode
from dicesim.engine.game.contract import Packed, State
from dicesim.engine.game.definition import Bot, check_function
from dicesim.engine.game.moves import Moves, has_bans, is_offered, move_at
from dicesim.engine.game.source_lines import SourceLine
from dicesim.engine.kernel.python_proxies import memory_of
from dicesim.engine.kernel.records import MAX_RECORD_BYTES, Record, allocate, dtype_of
from dicesim.engine.kernel.streams import Stream
from dicesim.engine.rules.model import Rules
from dicesim.errors import InputError

_USUAL = "state, rules, moves, luck"
_OWN = {"table": "table.table", "scratch": "room.scratch", "cache": "room.cache"}


def number_of(bot: Bot) -> inspect.Parameter | None:
    """The parameter that takes the bot's number, as in hold:20."""
    check_function(bot.choose, f"the bot {bot.name}", _USUAL, more=True)
    names = list(adapters.parameters_of(bot.choose).values())[4:]
    place = SourceLine.of_function(bot.choose)
    others = [parameter for parameter in names if parameter.name not in _OWN]
    if len(others) > 1 or any(not _is_number(parameter) for parameter in others):
        raise place.error(f"after ({_USUAL}), a bot may take table, scratch, cache and one number.")
    if ("table" in (parameter.name for parameter in names)) != (bot.table is not None):
        raise place.error(
            f'a bot with a table takes "table", and is given as Bot("{bot.name}", '
            f"{bot.choose.__name__}, table=FUNCTION)."
        )
    return others[0] if others else None


def _is_number(parameter: inspect.Parameter) -> bool:
    return parameter.default is parameter.empty or isinstance(parameter.default, int | float)


def takes_fractions(parameter: inspect.Parameter) -> bool:
    return parameter.annotation is float or isinstance(parameter.default, float)


def mind_of(bot: Bot, name: str, number: float, rules: Rules, *, checked: bool) -> Mind:
    """`checked` asks for the checks in a designer's code."""
    checked = checked and is_designers(bot.choose)
    table = _table(bot, number, rules)
    parts = (
        (n, dtype_of(adapters.scratch_of(bot.choose, n) or Record)) for n in ("scratch", "cache")
    )
    room = np.dtype(list(parts), align=True)
    return Mind(name, _build(bot.choose, checked), table, room, checked)


def _table(bot: Bot, number: float, rules: Rules) -> Any:
    kind = np.float64 if isinstance(number, float) else np.int64
    content = np.zeros(1, np.int64) if bot.table is None else _content_of(bot, number, rules)
    table = allocate(np.dtype([("number", kind), ("table", content.dtype, content.shape)], True))
    table["number"], table["table"] = number, content
    return table


def _content_of(bot: Bot, number: float, rules: Rules) -> Any:
    assert bot.table is not None
    takes_number = len(inspect.signature(bot.table).parameters) > 1
    with loading.explained():
        made = memory_of(bot.table(rules, number) if takes_number else bot.table(rules))
    content = np.asarray(made)
    if content.dtype.kind in "uf":
        content = content.astype(np.float64 if content.dtype.kind == "f" else np.int64)
    if content.dtype.kind not in "ifbV" or not 0 < content.nbytes <= MAX_RECORD_BYTES:
        raise InputError(
            f"the table of the bot {bot.name} must be an array of numbers, or a record made "
            f"with new, of at most {MAX_RECORD_BYTES // 10**6} MB."
        )
    return content


@functools.lru_cache(maxsize=256)
def _build(function: Callable[..., int], checked: bool) -> Callable[..., int]:
    more = [_OWN.get(name, "table.number") for name in adapters.parameters_of(function)][4:]
    call = adapters.adapted(function, f"{_USUAL}, table, room", ", ".join([_USUAL, *more]))
    to_read = View(None, checked=checked, frozen=True)
    to_write = View(None, checked=checked, frozen=False)
    is_doubted, is_sure = is_designers(function), function in INLINE
    name = function.__name__
    no_move = f"{name} must return one of the legal moves, on every path."

    def choose(
        state: State, rules: Packed, moves: Moves, luck: Stream, table: Any, room: Any
    ) -> int:
        clear(room.scratch)
        seen = seen_as(state, to_read), seen_as(rules, to_read), seen_as(moves, to_read)
        own = seen_as(luck, to_write), seen_as(table, to_read), seen_as(room, to_write)
        move = return_checks.whole(call(seen[0], seen[1], seen[2], own[0], own[1], own[2]))
        if is_sure:
            return move
        if has_bans(moves) and not is_offered(moves, move):
            return move_at(moves, 0)  # It has asked for what is banned.
        if (is_doubted or is_checked(moves)) and not is_offered(moves, move):
            raise Breach(FaultCode.ILLEGAL_MOVE, name, no_move)
        return move

    return inlined(choose)
