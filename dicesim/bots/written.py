"""Wraps a bot that is written as one function, with its table and checks, for the loop."""

import functools
import inspect
from collections.abc import Callable, Mapping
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


Numbers = Mapping[str, float]


def numbers_of(bot: Bot) -> dict[str, float | None]:
    """By name, with None for one that has no default. Those of its function come first."""
    own = {p.name: None if p.default is p.empty else p.default for p in _parameters_of(bot)}
    place = SourceLine.of_function(bot.choose)
    is_a_table = isinstance(bot.numbers, Mapping) and all(
        map(_is_named_number, bot.numbers.items())
    )
    if not is_a_table or (bot.table is None and bot.numbers.keys() - own.keys()):
        raise place.error(
            f"the numbers of the bot {bot.name} must be a dict of numbers, each under a name "
            "that its function or its table takes."
        )
    return {**own, **bot.numbers}


def _is_named_number(item: tuple[Any, Any]) -> bool:
    return str(item[0]).isidentifier() and isinstance(item[1], int | float)


def _parameters_of(bot: Bot) -> list[inspect.Parameter]:
    """Those that take a number, as in hold:20."""
    check_function(bot.choose, f"the bot {bot.name}", _USUAL, more=True)
    names = list(adapters.parameters_of(bot.choose).values())[4:]
    place = SourceLine.of_function(bot.choose)
    others = [parameter for parameter in names if parameter.name not in _OWN]
    if any(not _is_number(parameter) for parameter in others):
        raise place.error(f"after ({_USUAL}), a bot may take table, scratch, cache and numbers.")
    if ("table" in (parameter.name for parameter in names)) != (bot.table is not None):
        raise place.error(
            f'a bot with a table takes "table", and is given as Bot("{bot.name}", '
            f"{bot.choose.__name__}, table=FUNCTION)."
        )
    return others


def _is_number(parameter: inspect.Parameter) -> bool:
    return parameter.default is parameter.empty or isinstance(parameter.default, int | float)


def takes_fractions(bot: Bot, name: str) -> bool:
    parameter = adapters.parameters_of(bot.choose).get(name)
    if parameter is not None and (
        parameter.annotation is float or isinstance(parameter.default, float)
    ):
        return True
    return isinstance(bot.numbers.get(name), float)


def mind_of(bot: Bot, name: str, rules: Rules, *, checked: bool) -> Mind:
    """The bot has all its `numbers`. `checked` asks for the checks in a designer's code."""
    checked = checked and is_designers(bot.choose)
    parts = (
        (n, dtype_of(adapters.scratch_of(bot.choose, n) or Record)) for n in ("scratch", "cache")
    )
    room = np.dtype(list(parts), align=True)
    return Mind(name, _build(bot.choose, checked), _table(bot, rules), room, checked)


def _table(bot: Bot, rules: Rules) -> Any:
    own = {parameter.name: bot.numbers[parameter.name] for parameter in _parameters_of(bot)}
    content = np.zeros(1, np.int64) if bot.table is None else _content_of(bot, own, rules)
    numbers = {f"number_{name}": number for name, number in own.items()}
    kinds = [
        (name, np.float64 if isinstance(n, float) else np.int64) for name, n in numbers.items()
    ]
    table = allocate(np.dtype([*kinds, ("table", content.dtype, content.shape)], True))
    for name, value in {**numbers, "table": content}.items():
        table[name] = value
    return table


def _content_of(bot: Bot, own: Numbers, rules: Rules) -> Any:
    assert bot.table is not None
    more = {name: number for name, number in bot.numbers.items() if name not in own}
    parameters = list(inspect.signature(bot.table).parameters.values())[1:]
    asked = [p for p in parameters if p.name not in more and p.kind < p.KEYWORD_ONLY]
    with loading.explained():
        made = memory_of(bot.table(rules, *(list(own.values()) or [0.0])[: len(asked)], **more))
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
    more = [
        adapters.passed_to(parameter, _OWN.get(name, f"table.number_{name}"))
        for name, parameter in list(adapters.parameters_of(function).items())[4:]
    ]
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
