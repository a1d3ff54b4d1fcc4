"""How compiled code sees records and their rows: as bare pointers, with typed fields.

numba's own records would do, but these are faster. An index is never wrapped round, and every
access is tagged with its field, so that LLVM knows that a store to one field changes no other.
They also behave as the plain-Python proxies do: narrow integers are read as 64 bits, and a
checked build refuses a negative index and a store that does not fit.
"""

# numba has no type annotations, so mypy cannot follow its decorators.
# mypy: disable-error-code="untyped-decorator"

import functools
import hashlib
import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr

_WORD = ir.IntType(64)


class _Pointer(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: np.dtype[Any], *, checked: bool) -> None:
        self.layout = dtype
        self.checked = checked
        shape = repr((dtype.base.descr, dtype.shape))
        self.tag = hashlib.blake2b(shape.encode(), digest_size=8).hexdigest()
        super().__init__(f"{type(self).__name__}_{self.tag}{'_checked' * checked}")


class _RecordType(_Pointer):
    def part(self, field: str) -> tuple[np.dtype[Any], int]:
        return self.layout.fields[field][:2]  # type: ignore[index]


class _RowType(_Pointer):
    @property
    def element(self) -> np.dtype[Any]:
        return np.dtype((self.layout.base, self.layout.shape[1:]))


def type_of(value: Any) -> Any:
    """The type under which a value, or a record of a given dtype, is passed to compiled code."""
    dtype = value.dtype if isinstance(value, np.void) else value
    if isinstance(dtype, np.dtype):
        return _type_for(dtype, checked=bool(numba.config.BOUNDSCHECK))
    return numba.typeof(value)


@functools.cache
def _type_for(dtype: np.dtype[Any], *, checked: bool) -> Any:
    if dtype.shape:
        return _RowType(dtype, checked=checked)
    if dtype.names is not None:
        return _RecordType(dtype, checked=checked)
    return {"i": types.int64, "f": types.float64, "b": types.boolean}[dtype.kind]


for _kind in (_RecordType, _RowType):
    extending.register_model(_kind)(extending.models.OpaqueModel)


@extending.unbox(_RecordType)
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
    key = _RecordType

    def generic_resolve(self, record: _RecordType, field: str) -> Any:
        if field not in (record.layout.names or ()):
            return None
        return _type_for(record.part(field)[0], checked=record.checked)


@extending.lower_getattr_generic(_RecordType)
def _get_field(_: Any, builder: Any, record: _RecordType, pointer: Any, field: str) -> Any:
    dtype, offset = record.part(field)
    return _load(builder, builder.gep(pointer, [_WORD(offset)], True), dtype, record.tag + field)


@extending.lower_setattr_generic(_RecordType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, field: str) -> None:
    record = signature.args[0]
    dtype, offset = record.part(field)
    place = builder.gep(args[0], [_WORD(offset)], True)
    _store(context, builder, place, dtype, record, record.tag + field, args[1], signature.args[1])


@extending.type_callable(len)
def _type_length(_: Any) -> Any:
    return lambda row: types.int64 if isinstance(row, _RowType) else None


@extending.type_callable(operator.getitem)
def _type_get_item(_: Any) -> Any:
    def typer(row: Any, index: Any) -> Any:
        if isinstance(row, _RowType) and isinstance(index, types.Integer):
            return _type_for(row.element, checked=row.checked)
        return None

    return typer


@extending.type_callable(operator.setitem)
def _type_set_item(_: Any) -> Any:
    def typer(row: Any, index: Any, value: Any) -> Any:
        if not isinstance(row, _RowType) or not isinstance(index, types.Integer):
            return None
        fits = isinstance(value, types.Integer | types.Boolean) or row.element.kind == "f"
        return types.none if fits else None

    return typer


@extending.lower_builtin(len, _RowType)
def _length(_: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _WORD(signature.args[0].layout.shape[0])


@extending.lower_builtin(operator.getitem, _RowType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row = signature.args[0]
    return _load(builder, _item(context, builder, signature, args), row.element, row.tag)


@extending.lower_builtin(operator.setitem, _RowType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    row, place = signature.args[0], _item(context, builder, signature, args)
    _store(context, builder, place, row.element, row, row.tag, args[2], signature.args[2])
    return context.get_dummy_value()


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
    owner: _Pointer,
    tag: str,
    value: Any,
    given: Any,
) -> None:
    if dtype.kind == "V":
        raise numba.TypingError("a record or a row is assigned field by field, not as a whole")
    stored_as = _stored_as(dtype)
    wide = value = context.cast(builder, value, given, _type_for(dtype, checked=False))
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


# The code here that shapes machine code, for the compile cache's key.
LOWERINGS = (_unbox_record, _get_field, _set_field, _length, _get_item, _set_item)
