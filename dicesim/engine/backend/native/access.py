"""Reads and writes fields and items, in compiled code."""

# numba has no type annotations, so mypy cannot follow its decorators.
# mypy: disable-error-code="untyped-decorator"

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.imputils import lower_cast
from numba.core.typing.templates import AttributeTemplate, infer_getattr

from dicesim.engine.backend.decorators import INLINED
from dicesim.engine.backend.native.pointers import (
    LISTINGS,
    SWAPPED,
    ListingType,
    Pointer,
    RecordType,
    RowType,
    Sequence,
    type_of,
)
from dicesim.engine.backend.native.refusals import refusal
from dicesim.engine.backend.native.type_checks import (
    NOT_SLICED,
    READ_ONLY,
    check_store,
    no_such_field,
)
from dicesim.engine.kernel.marks import words_in

_WORD = ir.IntType(64)


@extending.unbox(RecordType)
@extending.unbox(ListingType)
def _unbox_record(_: Any, record: Any, c: Any) -> Any:
    buffer = c.pyapi.alloca_buffer()
    address = c.pyapi.extract_record_data(record, buffer)
    return extending.NativeValue(
        address,
        is_error=cgutils.is_null(c.builder, address),
        cleanup=lambda: c.pyapi.release_buffer(buffer),
    )


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = RecordType

    def generic_resolve(self, record: RecordType, field: str) -> Any:
        if field not in (record.layout.names or ()):
            raise refusal(no_such_field(record.layout, field))
        return record.type_of_part(record.part(field)[0])


@extending.lower_getattr_generic(RecordType)
def _get_field(_: Any, builder: Any, record: RecordType, pointer: Any, field: str) -> Any:
    dtype, offset = record.part(field)
    return _load(builder, builder.gep(pointer, [_WORD(offset)], True), dtype, record.tag + field)


@extending.lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, field: str) -> None:
    record = signature.args[0]
    dtype, offset = record.part(field)
    place = builder.gep(args[0], [_WORD(offset)], True)
    _store(context, builder, place, dtype, record, record.tag + field, args[1], signature.args[1])


lower_cast(SWAPPED, Pointer)(lambda _, __, ___, ____, nothing: nothing)


@extending.type_callable(len)
def _type_length(_: Any) -> Any:
    return lambda row: types.int64 if isinstance(row, RowType) else None


def _is_an_item(row: Any, index: Any) -> bool:
    if isinstance(row, Sequence) and isinstance(index, types.SliceType):
        raise refusal(NOT_SLICED)
    return isinstance(row, RowType) and isinstance(index, types.Integer)


@extending.type_callable(operator.getitem)
def _type_get_item(_: Any) -> Any:
    def typer(row: Any, index: Any) -> Any:
        return row.item_type if _is_an_item(row, index) else None

    return typer


@extending.type_callable(operator.setitem)
def _type_set_item(_: Any) -> Any:
    def typer(row: Any, index: Any, value: Any) -> Any:
        if not _is_an_item(row, index):
            return None
        check_store(row, row.element, value)
        return types.none

    return typer


@extending.overload(len, jit_options=INLINED, strict=False)
def _length_of_listing(listing: Any) -> Any:
    return _kernel_of(listing, 0)


@extending.overload(operator.getitem, jit_options=INLINED, strict=False)
def _item_of_listing(listing: Any, index: Any) -> Any:
    return _kernel_of(listing, 1) if isinstance(index, types.Integer) else None


@extending.overload(operator.setitem, jit_options=INLINED, strict=False)
def _set_item_of_listing(listing: Any, index: Any, value: Any) -> Any:
    return _kernel_of(listing, 2) if isinstance(index, types.Integer) else None


def _kernel_of(listing: Any, which: int) -> Any:
    if not isinstance(listing, ListingType):
        return None
    kernels = LISTINGS[listing.layout.names or ()]
    if which >= len(kernels):
        raise refusal(READ_ONLY)
    return kernels[which]


@extending.lower_builtin(len, RowType)
def _length(_: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _WORD(signature.args[0].layout.shape[0])


@extending.lower_builtin(operator.getitem, RowType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row = signature.args[0]
    return _load(builder, _item(context, builder, signature, args), row.element, row.tag)


@extending.lower_builtin(operator.setitem, RowType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row, place = signature.args[0], _item(context, builder, signature, args)
    _store(context, builder, place, row.element, row, row.tag, args[2], signature.args[2])
    return context.get_dummy_value()


@extending.lower_builtin(operator.is_, Pointer, Pointer)
def _is_the_same(_: Any, builder: Any, signature: Any, args: Any) -> Any:
    """A record and its first field have one address, but not one layout."""
    first, second = signature.args
    return builder.icmp_unsigned("==", *args) if first.tag == second.tag else cgutils.false_bit


def _item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row = signature.args[0]
    index = context.cast(builder, args[1], signature.args[1], types.int64)
    if row.checked:
        length = row.layout.shape[0]
        with builder.if_then(builder.icmp_unsigned(">=", index, _WORD(length)), likely=False):
            message = f"an index is outside 0 to {length - 1}"
            context.call_conv.return_user_exc(builder, IndexError, (message,))
    offset = builder.mul(index, _WORD(row.element.itemsize), flags=["nsw"])
    return builder.gep(args[0], [offset], True)


def _stored_as(dtype: np.dtype[Any]) -> Any:
    return ir.DoubleType() if dtype.kind == "f" else ir.IntType(8 * dtype.itemsize)


def _tagged(builder: Any, access: Any, tag: str) -> Any:
    module = builder.module
    kind = module.add_metadata([tag, module.add_metadata(["dicesim"]), _WORD(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, _WORD(0)]))
    return access


def _load(builder: Any, place: Any, dtype: np.dtype[Any], tag: str) -> Any:
    dtype = dtype[0] if words_in(dtype) else dtype
    if dtype.kind == "V":
        return place
    typed = builder.bitcast(place, _stored_as(dtype).as_pointer())
    value = _tagged(builder, builder.load(typed), tag)
    if dtype.kind == "b":
        return builder.trunc(value, ir.IntType(1))
    return builder.sext(value, _WORD) if dtype.kind == "i" else value


def _store(
    context: Any,
    builder: Any,
    place: Any,
    dtype: np.dtype[Any],
    owner: Pointer,
    tag: str,
    value: Any,
    given: Any,
) -> None:
    if isinstance(type_of(dtype), Pointer):
        return  # It has been swapped.
    wide = value = context.cast(builder, value, given, type_of(dtype))
    dtype = dtype[0] if words_in(dtype) else dtype
    stored_as = _stored_as(dtype)
    if dtype.kind == "b":
        value = builder.zext(wide, stored_as)
    elif dtype.kind == "i":
        value = builder.trunc(wide, stored_as)
        if owner.checked:
            lost = builder.icmp_signed("!=", builder.sext(value, _WORD), wide)
            with builder.if_then(lost, likely=False):
                message = f"a value does not fit in a field of {dtype}"
                context.call_conv.return_user_exc(builder, OverflowError, (message,))
    _tagged(builder, builder.store(value, builder.bitcast(place, stored_as.as_pointer())), tag)
