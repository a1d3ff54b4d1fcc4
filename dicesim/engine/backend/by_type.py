"""What one line of a kernel does for numbers, words and records alike."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from dicesim.engine.backend.decorators import no_value, typed_primitive
from dicesim.engine.backend.native.choices import ChoiceType
from dicesim.engine.backend.native.iteration import call_builtin
from dicesim.engine.backend.native.pointers import (
    SWAPPED,
    Pointer,
    RowType,
    Sequence,
    type_of,
)
from dicesim.engine.backend.native.refusals import refusal
from dicesim.engine.backend.native.type_checks import NOT_SWAPPED, READ_ONLY
from dicesim.engine.kernel.plain_choices import Choice
from dicesim.engine.kernel.python_proxies import memory_of, plain
from dicesim.engine.kernel.records import PILE_FIELDS, allocate

_WORD = ir.IntType(64)
_LARGEST_COPY = 65_536  # bytes, which lie on the stack


@typed_primitive(lambda x, yes, no: yes if isinstance(x, types.Number) else no, no_value)
def if_number(value: Any, function: Any, otherwise: Any) -> Any:
    """One of two functions. Only that one is compiled."""
    return function if isinstance(value, int | float) else otherwise


def _type_like(model: Any, _: Any, number: Any) -> Any:
    return model if isinstance(model, ChoiceType) else types.int64


def _emit_like(_: Any, __: Any, signature: Any, args: Any) -> Any:
    return args[1] if isinstance(signature.args[0], ChoiceType) else args[2]


@typed_primitive(_type_like, _emit_like)
def like(model: Any, position: int, number: int) -> Any:
    """The number, or if the model is a choice, the one at that position. -1 is none of them."""
    return Choice(model._words, position) if isinstance(model, Choice) else number


def _type_as_number(value: Any) -> Any:
    if not isinstance(value, ChoiceType | types.Integer | types.Boolean):
        raise refusal("a set in a kernel holds whole numbers or words.")
    return types.int64


def _emit_as_number(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (kind,) = signature.args
    is_a_word = isinstance(kind, ChoiceType)
    return args[0] if is_a_word else context.cast(builder, args[0], kind, types.int64)


@typed_primitive(_type_as_number, _emit_as_number)
def as_number(value: Any) -> int:
    """One that tells it from the other values of its type."""
    return hash(value) if isinstance(value, str) else int(value)


def _type_from_end(row: Any, index: Any) -> Any:
    if isinstance(row, types.Tuple) and not isinstance(index, types.Literal):
        return None  # numba then tries the constant.
    return types.int64 if isinstance(row, Sequence) and isinstance(index, types.Integer) else index


def _emit_from_end(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row, index = signature.args
    if not isinstance(row, Sequence) or not isinstance(index, types.Integer):
        return args[1]
    place = context.cast(builder, args[1], index, types.int64)
    wrapped = builder.add(place, call_builtin(context, builder, len, [row], args[:1]))
    return builder.select(builder.icmp_signed("<", place, _WORD(0)), wrapped, place)


@typed_primitive(_type_from_end, _emit_from_end)
def from_end(row: Any, index: int) -> int:
    """An index that is written with a minus sign, as counted from the start."""
    return index + len(row) if index < 0 and memory_of(row) is not row else index


def _type_swapped(first: Any, second: Any) -> Any:
    if not isinstance(first, Pointer) and not isinstance(second, Pointer):
        return types.BaseTuple.from_types([first, second])
    if getattr(first, "tag", None) != getattr(second, "tag", None):
        raise refusal(NOT_SWAPPED)
    if first.frozen or second.frozen:
        raise refusal(READ_ONLY)
    return types.UniTuple(SWAPPED, 2)


def _emit_swapped(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    if isinstance(signature.args[0], Pointer):
        with cgutils.for_range(builder, _WORD(signature.args[0].layout.itemsize)) as loop:
            first, second = (builder.gep(start, [loop.index]) for start in args)
            held = builder.load(first)
            builder.store(builder.load(second), first)
            builder.store(held, second)
    return context.make_tuple(builder, signature.return_type, args)


@typed_primitive(_type_swapped, _emit_swapped)
def swapped(first: Any, second: Any) -> Any:
    """The right side of `a, b = b, a`. Records change places here, and not as they are stored."""
    return first, second


swapped.writes = True  # type: ignore[attr-defined]


def _is_a_row_of_values(row: Any) -> bool:
    is_a_row = isinstance(row, RowType) or (
        isinstance(row, Sequence) and row.layout.names == PILE_FIELDS
    )
    return is_a_row and not isinstance(row.item_type, Pointer)


def _type_own_copy(row: Any) -> Any:
    if not _is_a_row_of_values(row):
        raise refusal("sorted takes a row or a pile of numbers. Of others, take min or max.")
    if row.layout.itemsize > _LARGEST_COPY:
        raise refusal("this row is too large to be copied. Loop over a range of its indices.")
    return type_of(row.layout, checked=row.checked)


def _emit_own_copy(_: Any, builder: Any, signature: Any, args: Any) -> Any:
    layout = signature.args[0].layout
    room = cgutils.alloca_once(builder, _WORD, size=layout.itemsize // 8 + 1)
    address, size = builder.bitcast(room, cgutils.voidptr_t), _WORD(layout.itemsize)
    if layout.names and layout.itemsize > 128:  # Of a large pile, only what it holds.
        length = builder.load(builder.bitcast(args[0], _WORD.as_pointer()))
        size = builder.add(builder.mul(length, _WORD(layout[1].base.itemsize)), _WORD(8))
    cgutils.raw_memcpy(builder, address, args[0], size, 1)
    return address


@typed_primitive(_type_own_copy, _emit_own_copy)
def own_copy(row: Any) -> Any:
    """A copy that may be changed, and lasts until the calling function returns."""
    memory = memory_of(row)
    return plain(memory.copy() if memory.ndim else allocate(memory.dtype, memory.tobytes()))


def _may_change(row: Any) -> bool:
    return _is_a_row_of_values(row) and not row.frozen


def _emit_as_it_is_now(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    is_copied = _may_change(signature.args[0])
    return _emit_own_copy(context, builder, signature, args) if is_copied else args[0]


@typed_primitive(lambda row: _type_own_copy(row) if _may_change(row) else row, _emit_as_it_is_now)
def as_it_is_now(row: Any) -> Any:
    """Numbers that a loop may change are copied, as a slice copies them. Records stay in place."""
    return row[:]
