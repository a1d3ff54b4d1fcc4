"""Machine instructions on 64-bit words, which travel as signed integers.

A plain `+` or `*` that overflows is undefined in compiled code and grows without bound in
Python. These wrap alike in both.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function

from dicesim.engine.backend.decorators import primitive
from dicesim.engine.kernel.records import Array

_ALL = (1 << 64) - 1
_WORD = ir.IntType(64)


def signed(number: int) -> int:
    """The low 64 bits of a Python integer, as a signed word."""
    number &= _ALL
    return number - (1 << 64) if number >> 63 else number


@primitive(lambda _, builder, args: builder.add(*args))
def add(a: int, b: int) -> int:
    return signed(a + b)


@primitive(lambda _, builder, args: builder.mul(*args))
def multiply(a: int, b: int) -> int:
    return signed(a * b)


def _emit_multiply_high(_: Any, builder: Any, args: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(*(builder.zext(arg, wide) for arg in args))
    return builder.trunc(builder.lshr(product, wide(64)), _WORD)


@primitive(_emit_multiply_high)
def multiply_high(a: int, b: int) -> int:
    """The upper half of the unsigned product."""
    return signed((a & _ALL) * (b & _ALL) >> 64)


@primitive(lambda _, builder, args: builder.shl(*args))
def shift_left(word: int, places: int) -> int:
    """As `<<`, for a result that may reach the sign bit.

    >>> shift_left(1, 63) < 0
    True
    """
    return signed(word << places)


@primitive(lambda _, builder, args: builder.lshr(*args))
def shift_right(word: int, places: int) -> int:
    """Shift zeros in, whatever the sign."""
    return signed((word & _ALL) >> places)


@primitive(lambda _, builder, args: builder.ctpop(*args))
def count_ones(word: int) -> int:
    """How many bits are set.

    >>> count_ones(0b1101)
    3
    """
    return (word & _ALL).bit_count()


def _emit_either(_: Any, builder: Any, args: Any) -> Any:
    chosen = builder.select(builder.icmp_signed("!=", args[0], _WORD(0)), args[1], args[2])
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


@primitive(_emit_either)
def either(condition: int, if_true: int, if_false: int) -> int:
    """A choice of two numbers with no branch, for a condition that the processor cannot guess.

    >>> either(3 > 2, 7, 9)
    7
    """
    return if_true if condition else if_false


def _emit_trailing_zeros(_: Any, builder: Any, args: Any) -> Any:
    return builder.cttz(*args, ir.IntType(1)(0))


@primitive(_emit_trailing_zeros)
def trailing_zeros(word: int) -> int:
    """The place of the lowest set bit; 64 if there is none.

    >>> trailing_zeros(0b1100)
    2
    """
    return (word & -word).bit_length() - 1 if word else 64


@primitive(lambda _, builder, args: builder.ctlz(*args, ir.IntType(1)(0)))
def leading_zeros(word: int) -> int:
    return 64 - (word & _ALL).bit_length()


def _drop_ones(word: int, how_many: int) -> int:
    for _ in range(how_many):
        word &= add(word, -1)
    return word


def _emit_nth_one(context: Any, builder: Any, args: Any) -> Any:
    word, position = args
    _, _, cpu_features = context.codegen().magic_tuple()
    if "+bmi2" in cpu_features.split(","):
        shape = ir.FunctionType(_WORD, [_WORD, _WORD])
        deposit = get_or_insert_function(builder.module, shape, "llvm.x86.bmi.pdep.64")
        rest = builder.call(deposit, [builder.shl(_WORD(1), position), word])
    else:
        signature = types.int64(types.int64, types.int64)
        rest = context.compile_internal(builder, _drop_ones, signature, args)
    return _emit_trailing_zeros(context, builder, [rest])


@primitive(_emit_nth_one)
def nth_one(word: int, position: int) -> int:
    """The place of the set bit that has `position` set bits below it.

    >>> nth_one(0b11010, 1)
    3
    """
    return trailing_zeros(_drop_ones(word, position))


def _emit_bytes_equal(_: Any, builder: Any, args: Any) -> Any:
    row, start, value = args
    byte = ir.IntType(8)
    lanes = ir.VectorType(byte, 64)
    found = builder.load(builder.bitcast(builder.gep(row, [start]), lanes.as_pointer()), align=1)
    first = builder.insert_element(lanes(None), builder.trunc(value, byte), _WORD(0))
    wanted = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 64)(None))
    return builder.bitcast(builder.icmp_signed("==", found, wanted), _WORD)


@primitive(_emit_bytes_equal)
def bytes_equal(row: Array[int], start: int, value: int) -> int:
    """A bit for each of the 64 entries from `start` of a row of int8: whether it is `value`."""
    return signed(sum((row[start + place] == value) << place for place in range(64)))
