"""Saves a kernel's variables as 64-bit words, and brings them back. No address is checked."""

import ctypes
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from dicesim.engine.backend.decorators import primitive, typed_primitive
from dicesim.engine.backend.native.pointers import Pointer
from dicesim.engine.kernel.python_proxies import memory_of

WORD = 8  # bytes
MOST_WORDS = 32  # in one variable

_WORD = ir.IntType(64)
# Plain Python saves a value as its place in this list.
_values: list[Any] = []
_places: dict[Any, int] = {}


def _at(builder: Any, address: Any, word: int = 0) -> Any:
    return builder.gep(builder.inttoptr(address, _WORD.as_pointer()), [_WORD(word)])


@primitive(lambda _, builder, args: builder.ptrtoint(args[0], _WORD))
def address_of(row: Any) -> int:
    return int(np.asarray(memory_of(row)).ctypes.data)


@primitive(lambda _, builder, args: builder.load(_at(builder, args[0])))
def word_at(address: int) -> int:
    return ctypes.c_int64.from_address(address).value


def _emit_pointed_at(_: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ptrtoint(args[0], _WORD) if isinstance(signature.args[0], Pointer) else _WORD(0)


@typed_primitive(lambda _: types.int64, _emit_pointed_at)
def pointed_at(value: Any) -> int:
    """The address of a record, a row or a pile. 0 for anything else."""
    return 0 if memory_of(value) is value else address_of(value)


def _size_of(kind: Any) -> int:
    if isinstance(kind, types.BaseTuple):
        sizes = [0 if isinstance(item, Pointer) else _size_of(item) for item in kind]
        return sum(sizes) if all(sizes) and sum(sizes) <= MOST_WORDS else 0
    return int(isinstance(kind, types.Integer | types.Boolean | Pointer) or kind == types.float64)


def _mark_of(value: Any) -> Any:
    """Equal for values that no kernel can tell apart. None for one that is not saved."""
    if isinstance(value, tuple):
        marks = [None if pointed_at(item) else _mark_of(item) for item in value]
        return (type(value), *marks) if all(marks) else None
    if memory_of(value) is not value:
        memory = np.asarray(memory_of(value))
        return memory.ctypes.data, memory.dtype, memory.shape
    return repr(value) if isinstance(value, int | float | np.number) else None


@typed_primitive(
    lambda _: types.int64, lambda _, __, signature, ___: _WORD(_size_of(signature.args[0]))
)
def words_in(value: Any) -> int:
    """0 for what cannot be saved: all but numbers, tuples of those, records, rows and piles."""
    return int(_mark_of(value) is not None)


def _words(context: Any, builder: Any, kind: Any, value: Any) -> list[Any]:
    if isinstance(kind, types.BaseTuple):
        parts = ((own, builder.extract_value(value, k)) for k, own in enumerate(kind))
        return [word for part in parts for word in _words(context, builder, *part)]
    if isinstance(kind, Pointer):
        return [builder.ptrtoint(value, _WORD)]
    if kind == types.float64:
        return [builder.bitcast(value, _WORD)]
    return [context.cast(builder, value, kind, types.int64)]


def _emit_save(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if _size_of(signature.args[1]):
        for k, word in enumerate(_words(context, builder, signature.args[1], args[1])):
            builder.store(word, _at(builder, args[0], k))
    return context.get_dummy_value()


@typed_primitive(lambda *_: types.none, _emit_save)
def save(address: int, value: Any) -> None:
    if mark := _mark_of(value):
        if mark not in _places:
            _places[mark] = len(_values)
            _values.append(value)
        set_word(address, _places[mark])


@typed_primitive(lambda *_: types.none, _emit_save)
def set_word(address: int, word: int) -> None:
    ctypes.c_int64.from_address(address).value = word


def _value(context: Any, builder: Any, kind: Any, words: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(builder, kind, [_value(context, builder, k, words) for k in kind])
    if isinstance(kind, Pointer):
        return builder.inttoptr(next(words), context.get_value_type(kind))
    if kind == types.float64:
        return builder.bitcast(next(words), ir.DoubleType())
    return context.cast(builder, next(words), types.int64, kind)


def _emit_restored(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.return_type
    if not _size_of(kind):
        return args[1]
    words = (builder.load(_at(builder, args[0], k)) for k in range(_size_of(kind)))
    return _value(context, builder, kind, words)


@typed_primitive(lambda _, like: types.unliteral(like) if _size_of(like) else like, _emit_restored)
def restored(address: int, like: Any) -> Any:
    """What was saved there from the same variable. What cannot be saved stays as it is."""
    return _values[word_at(address)] if _mark_of(like) else like


def _emit_is_whole(context: Any, _: Any, signature: Any, __: Any) -> Any:
    is_it = isinstance(signature.args[0], types.Integer | types.Boolean)
    return context.get_constant(types.boolean, is_it)


@typed_primitive(lambda _: types.boolean, _emit_is_whole)
def is_whole(value: Any) -> bool:
    return isinstance(value, int | np.integer)
