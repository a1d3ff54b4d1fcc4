"""Lets compiled code loop over a row, a pile or the legal moves, as `for`, `in` and `sum` do."""

# numba has no type annotations, so mypy cannot follow its decorators.
# mypy: disable-error-code="untyped-decorator"

import operator
from typing import Any

from numba import extending, types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl

from dicesim.engine.backend.decorators import INLINED
from dicesim.engine.backend.native.pointers import Cursor, Sequence
from dicesim.engine.backend.native.slips import check_holds_numbers


@extending.register_model(Cursor)
class _CursorModel(extending.models.StructModel):  # type: ignore[misc]
    def __init__(self, models: Any, cursor: Cursor) -> None:
        members = [("sequence", cursor.sequence), ("index", types.EphemeralPointer(types.int64))]
        super().__init__(models, cursor, members)


@extending.lower_builtin("getiter", Sequence)
def _start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cursor = context.make_helper(builder, signature.return_type)
    cursor.sequence = args[0]
    cursor.index = cgutils.alloca_once_value(builder, context.get_constant(types.int64, 0))
    return cursor._getvalue()


def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    cursor, kind = context.make_helper(builder, signature.args[0], args[0]), signature.args[0]
    index = builder.load(cursor.index)
    length = _call(context, builder, len, [kind.sequence], [cursor.sequence])
    result.set_valid(builder.icmp_signed("<", index, length))
    with builder.if_then(result.is_valid()):
        kinds = [kind.sequence, types.int64]
        result.yield_(_call(context, builder, operator.getitem, kinds, [cursor.sequence, index]))
        builder.store(builder.add(index, index.type(1)), cursor.index)


def _call(context: Any, builder: Any, function: Any, kinds: list[Any], values: list[Any]) -> Any:
    typing = context.typing_context
    callee = typing.resolve_value_type(function)
    return context.get_function(callee, callee.get_call_type(typing, kinds, {}))(builder, values)


extending.lower_builtin("iternext", Cursor)(iternext_impl(RefType.UNTRACKED)(_advance))


@extending.overload(bool, jit_options=INLINED, strict=False)
def _is_not_empty(sequence: Any) -> Any:
    return (lambda sequence: len(sequence) > 0) if isinstance(sequence, Sequence) else None


@extending.overload(operator.not_, jit_options=INLINED, strict=False)
def _is_empty(sequence: Any) -> Any:
    return (lambda sequence: len(sequence) == 0) if isinstance(sequence, Sequence) else None


@extending.overload(operator.contains, jit_options=INLINED, strict=False)
def _contains(sequence: Any, value: Any) -> Any:
    def holds(sequence: Any, value: Any) -> bool:
        found = False
        for item in sequence:
            found |= item == value
        return found

    if isinstance(sequence, Sequence):
        check_holds_numbers(sequence.item_type, value)
    return holds if isinstance(sequence, Sequence) else None


@extending.overload(sum, jit_options=INLINED, strict=False)
def _sum(sequence: Any) -> Any:
    def total(sequence: Any) -> Any:
        so_far = 0
        for item in sequence:
            so_far += item
        return so_far

    return total if isinstance(sequence, Sequence) else None


@extending.overload(any, jit_options=INLINED, strict=False)
def _any(sequence: Any) -> Any:
    def has_one(sequence: Any) -> bool:
        found = False
        for item in sequence:
            found |= item != 0
        return found

    return has_one if isinstance(sequence, Sequence) else None


@extending.overload(all, jit_options=INLINED, strict=False)
def _all(sequence: Any) -> Any:
    return (lambda sequence: 0 not in sequence) if isinstance(sequence, Sequence) else None


LOWERINGS = (_start, _advance, _is_not_empty, _is_empty, _contains, _sum, _any, _all)
