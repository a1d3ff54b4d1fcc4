"""Reads a record by offsets, for code that serves any layout. No offset is checked."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from dicesim.engine.backend.decorators import primitive, typed_primitive
from dicesim.engine.backend.int64 import signed
from dicesim.engine.kernel.python_proxies import memory_of
from dicesim.engine.kernel.records import bytes_of

BLOCK = 512  # bytes that `differing_words` compares. So many must follow the end of a record.

_WORD = ir.IntType(64)


def _read(builder: Any, record: Any, offset: Any, kind: Any) -> Any:
    place = builder.bitcast(builder.gep(record, [offset]), kind.as_pointer())
    return builder.load(place, align=1)


def _bytes_at(record: Any, offset: int, count: int) -> bytes:
    return bytes_of(memory_of(record))[offset : offset + count].tobytes().ljust(count, b"\0")


def _emit_whole_at(_: Any, builder: Any, args: Any) -> Any:
    record, offset, size = args
    unused = builder.sub(_WORD(64), builder.mul(size, _WORD(8)))
    return builder.ashr(builder.shl(_read(builder, record, offset, _WORD), unused), unused)


@primitive(_emit_whole_at)
def whole_at(record: Any, offset: int, size: int) -> int:
    """The signed number of `size` bytes."""
    return int.from_bytes(_bytes_at(record, offset, size), "little", signed=True)


@typed_primitive(
    lambda *_: types.float64,
    lambda _, builder, __, args: _read(builder, args[0], args[1], ir.DoubleType()),
)
def fraction_at(record: Any, offset: int) -> float:
    return float(np.frombuffer(_bytes_at(record, offset, 8))[0])


def _emit_differing_words(_: Any, builder: Any, signature: Any, args: Any) -> Any:
    count = min(signature.args[0].layout.itemsize // 32 * 4 + 4, BLOCK // 8)
    words = (_read(builder, record, args[2], ir.VectorType(_WORD, count)) for record in args[:2])
    differing = builder.bitcast(builder.icmp_signed("!=", *words), ir.IntType(count))
    return builder.zext(differing, _WORD)


@typed_primitive(lambda *_: types.int64, _emit_differing_words)
def differing_words(first: Any, second: Any, offset: int) -> int:
    """The set of the words that differ, among the 64 from an offset."""
    one, other = (np.frombuffer(_bytes_at(r, offset, BLOCK), np.int64) for r in (first, second))
    return signed(sum(1 << int(word) for word in np.flatnonzero(one != other)))
