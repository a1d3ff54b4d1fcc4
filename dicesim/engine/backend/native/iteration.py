"""Lets compiled code loop over a row, a pile or the legal moves, as `for`, `in` and `sum` do."""

# numba has no type annotations, so mypy cannot follow its decorators.
# mypy: disable-error-code="untyped-decorator"

import operator
from collections.abc import Callable
from typing import Any

from numba import extending, types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl

from dicesim.engine.backend.decorators import INLINED
from dicesim.engine.backend.native.choices import ChoiceType, check_words
from dicesim.engine.backend.native.pointers import Cursor, Pointer, Sequence
from dicesim.engine.backend.native.refusals import refusal
from dicesim.engine.backend.native.type_checks import NOT_COMPARED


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
    length = call_builtin(context, builder, len, [kind.sequence], [cursor.sequence])
    result.set_valid(builder.icmp_signed("<", index, length))
    with builder.if_then(result.is_valid()):
        kinds = [kind.sequence, types.int64]
        result.yield_(
            call_builtin(context, builder, operator.getitem, kinds, [cursor.sequence, index])
        )
        builder.store(builder.add(index, index.type(1)), cursor.index)


def call_builtin(
    context: Any, builder: Any, function: Any, kinds: list[Any], values: list[Any]
) -> Any:
    typing = context.typing_context
    callee = typing.resolve_value_type(function)
    return context.get_function(callee, callee.get_call_type(typing, kinds, {}))(builder, values)


extending.lower_builtin("iternext", Cursor)(iternext_impl(RefType.UNTRACKED)(_advance))


def _for_sequences(builtin: Any) -> Callable[[Any], None]:
    """Has the decorated function compiled in place of the builtin, for a row or a listing."""

    def register(body: Any) -> None:
        def chosen(sequence: Any) -> Any:
            return body if isinstance(sequence, Sequence) else None

        extending.overload(builtin, jit_options=INLINED, strict=False)(chosen)

    return register


_for_sequences(bool)(lambda sequence: len(sequence) > 0)
_for_sequences(operator.not_)(lambda sequence: len(sequence) == 0)
_for_sequences(all)(lambda sequence: 0 not in sequence)


@_for_sequences(any)
def _any(sequence: Any) -> bool:
    found = False
    for item in sequence:
        found |= item != 0
    return found


@_for_sequences(sum)
def _sum(sequence: Any) -> Any:
    so_far = 0
    for item in sequence:
        so_far += item
    return so_far


@extending.overload(operator.contains, jit_options=INLINED, strict=False)
def _contains(sequence: Any, value: Any) -> Any:
    def holds(sequence: Any, value: Any) -> bool:
        found = False
        for item in sequence:
            found |= item == value
        return found

    if isinstance(value, ChoiceType) and value.is_declared and isinstance(sequence, types.UniTuple):
        check_words(sequence.dtype, value.words)
    if not isinstance(sequence, Sequence):
        return None
    if isinstance(sequence.item_type, Pointer) or isinstance(value, Pointer):
        raise refusal(NOT_COMPARED)
    return holds
