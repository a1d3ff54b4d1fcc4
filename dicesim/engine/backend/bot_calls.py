"""A bot as the loop calls it: compiled on its own, with a table to read and room to write."""

import functools
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numba
import numpy as np
from llvmlite import ir

from dicesim.engine.backend.compiling.compiler import address_of_code, compile_kernel, entry_point
from dicesim.engine.backend.compiling.copies import Copier
from dicesim.engine.backend.decorators import typed_primitive
from dicesim.engine.backend.native import type_of
from dicesim.engine.backend.retyping import View, address_of, seen_as
from dicesim.engine.game.contract import Packed, State
from dicesim.engine.game.moves import MAX_SEATS, Moves
from dicesim.engine.kernel.python_proxies import memory_of, plain
from dicesim.engine.kernel.records import (
    Array,
    Layout,
    Portable,
    Record,
    allocate,
    array,
    bytes_of,
    dtype_of,
    trimmed,
)
from dicesim.engine.kernel.streams import Stream
from dicesim.engine.replay.narration import listening

Choice = Callable[[State, Packed, Moves, Stream], int]

_last = threading.local()


@dataclass(frozen=True)
class Later:
    """A table that is slow to make. It is made when it is first played with."""

    key: str  # a hash of all that goes into it
    dtype: Layout = field(compare=False)
    make: Callable[[], Any] = field(compare=False)


@functools.lru_cache(maxsize=12)
def _made(table: Later) -> Any:
    return table.make()


@dataclass(frozen=True, eq=False)
class Mind:
    name: str
    choose: Callable[..., int]  # of the state, the rules, the moves, luck, the table and the room
    table: Any  # a record that threads share, or a `Later`
    room: Layout  # of the record that each thread has to itself
    checked: bool = False  # whether the designer's code in it is
    is_slow: bool = False  # too slow to be played as plain Python, even in a replay
    members: int = 1  # of a panel, who take the games in turn
    notes: tuple[str, ...] = ()

    def record(self) -> Any:
        """The table. It must be kept for as long as its address is used."""
        return _made(self.table) if isinstance(self.table, Later) else self.table

    def digest(self) -> str:
        """Of the table."""
        return self.table.key if isinstance(self.table, Later) else Portable(self.table).digest()

    def __reduce__(self) -> tuple[Any, ...]:
        rest = (self.room, self.checked, self.is_slow, self.members)
        return Mind, (self.name, Copier().copy(self.choose), Portable(self.record()), *rest)


def table_around(inner: Mind, **numbers: float) -> Any:
    """The table of a mind that calls another: the other's table as `inner`, and some numbers."""
    kinds = [(name, type(number)) for name, number in numbers.items()]
    layout = np.dtype([("inner", inner.table.dtype), *kinds], align=True)

    def make() -> Any:
        table = allocate(layout, trimmed(inner.record()))
        for name, number in numbers.items():
            table[name] = number
        return table

    if isinstance(inner.table, Later):
        return Later(f"{inner.table.key} {numbers}", layout, make)
    return make()


class _Call(Record):
    """Addresses."""

    code: int
    table: int
    room: int


class Calls(Record):
    each: Array[_Call] = array(MAX_SEATS)  # by entrant


def _emit_ask(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    call, *given = args
    kinds, convention = [*signature.args[1:], signature.args[0]], context.call_conv
    code = builder.load(builder.bitcast(call, ir.IntType(64).as_pointer()))
    callee = builder.inttoptr(code, convention.get_function_type(numba.int64, kinds).as_pointer())
    status, move = convention.call_function(builder, callee, numba.int64, kinds, [*given, call])
    with builder.if_then(status.is_error, likely=False):
        convention.return_status_propagate(builder, status)
    return move


@typed_primitive(lambda *_: numba.int64, _emit_ask)
def ask(bot: Any, state: State, rules: Packed, moves: Moves, luck: Stream) -> int:
    """The move of a bot: a `_Call` in compiled code, and in Python a function."""
    move: int = bot(state, rules, moves, luck)
    return move


class CompiledMind:
    """`kinds` are the types of the state, the rules, the moves and luck."""

    def __init__(self, mind: Mind, kinds: tuple[Any, ...], game: str) -> None:
        self.mind = mind
        entry = _build_entry(mind.choose, mind.table.dtype, mind.room, mind.checked)
        signature = numba.int64(*kinds, type_of(dtype_of(_Call)))
        title = f"the {mind.name.partition(':')[0] if mind.is_slow else mind.name} bot of {game}"
        self._dispatcher = compile_kernel(entry, signature, title, checked=mind.checked)
        self._code = address_of_code(self._dispatcher)

    def seat(self, call: _Call, table: Any, room: Any) -> None:
        """Fill in a call. The table and the room must be kept for as long as that is used."""
        call.code, call.table, call.room = self._code, address_of(table), address_of(room)

    def from_python(self) -> Choice:
        call, room = allocate(dtype_of(_Call)), allocate(self.mind.room)
        compiled, table = entry_point(self._dispatcher), self.mind.record()

        def choose(state: State, rules: Packed, moves: Moves, luck: Stream) -> int:
            self.seat(call, table, room)
            before = bytes_of(memory_of(luck)).copy()
            try:
                return int(compiled(*map(memory_of, (state, rules, moves, luck)), call))
            except Exception:  # Only plain Python can say where.
                bytes_of(memory_of(luck))[:] = before
                as_python(self.mind, room)(state, rules, moves, luck)
                raise

        return choose


def rooms_for(minds: dict[int, Mind]) -> dict[int, Any]:
    """Entrants with the same bot share a room, and so the work that its cache saves.

    A thread keeps its last rooms, so that a bot that plays on finds its own warm.
    """
    known: dict[Mind, Any] = getattr(_last, "rooms", {})
    _last.rooms = {m: known[m] if m in known else allocate(m.room) for m in set(minds.values())}
    return {entrant: _last.rooms[mind] for entrant, mind in minds.items()}


def as_python(mind: Mind, room: Any = None) -> Choice:
    own = plain(mind.record(), frozen=True), plain(allocate(mind.room) if room is None else room)

    def choose(state: State, rules: Packed, moves: Moves, luck: Stream) -> int:
        with listening(None):  # What a bot imagines is no part of the story.
            return mind.choose(state, rules, moves, luck, *own)

    return choose


@functools.lru_cache(maxsize=256)
def _build_entry(choose: Any, table: Layout, room: Layout, checked: bool) -> Callable[..., int]:
    as_table = View(table, checked=checked, frozen=True)
    as_room = View(room, checked=checked, frozen=False)

    def answer(state: State, rules: Packed, moves: Moves, luck: Stream, call: _Call) -> Any:
        own = seen_as(call.table, as_table), seen_as(call.room, as_room)
        return choose(state, rules, moves, luck, own[0], own[1])

    return answer
