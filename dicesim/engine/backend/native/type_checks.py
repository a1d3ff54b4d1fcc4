"""Refuses the uses of records that numba would compile into something else in silence."""

import operator
from typing import Any

import numpy as np
from numba import types
from numba.core import ir, rewrites

from dicesim.engine.backend.native.choices import check_words
from dicesim.engine.backend.native.pointers import LISTINGS, SWAPPED, Pointer, RecordType
from dicesim.engine.backend.native.refusals import refusal
from dicesim.engine.kernel.marks import Members, mark_of, words_in
from dicesim.errors import unknown

_COMPARISONS = (operator.eq, operator.ne)

READ_ONLY = (
    "this changes something that is read-only: the rules, a bot's table, or the state as a bot "
    "sees it. Copy it first, into the state or a scratch record."
)
NOT_AS_A_WHOLE = "a record, a row or a pile cannot be assigned with =. Use copy(target, source)."
NOT_WHOLE = "a fraction is stored in an int. Divide with //, use int(), or make the field a float."
NOT_SLICED = (
    "a slice cannot be kept or changed. Use it in a for loop, after in, or in sum, any, all, min, "
    "max or len."
)
NOT_SWAPPED = "only two records, rows or piles of the same kind and size can be swapped."
NOT_OF_RECORDS = "{} works on numbers and words, but these are records."
ROW_METHODS = ("count", "index", "sort")
PILE_METHODS = ("append", "insert", "extend", "pop", "remove", "clear", *ROW_METHODS)
NOT_COMPARED = (
    "a record, a row or a pile cannot be compared with == or !=. Compare its items, or ask "
    "whether it is the same one with is."
)
NOTHING_TO_STORE = "this call gives nothing to store. shuffle, sort and put work in place."


def no_such_field(layout: np.dtype[Any], field: str) -> str:
    if layout.shape:
        return f'a row has no "{field}". It has {", ".join(ROW_METHODS)}; a Pile can grow too.'
    if layout.names in LISTINGS:
        return (
            f'a pile has no "{field}". It has {", ".join(PILE_METHODS)}. '
            "To a kernel, a table or a list of the rules is a pile too."
        )
    mark = mark_of(layout)
    if isinstance(mark, Members) and field in mark.names:
        return (
            f"{field} is no field. A method can only be called, and a property read, in a file "
            f"that has defined or imported {mark.title}."
        )
    members = mark.names if isinstance(mark, Members) else ()
    return unknown("field", field, (*(layout.names or ()), *members))


def check_store(owner: Pointer, dtype: np.dtype[Any], value: Any) -> None:
    if owner.frozen:
        raise refusal(READ_ONLY)
    if value == types.none:
        raise refusal(NOTHING_TO_STORE)
    if words_in(dtype):
        check_words(value, words_in(dtype))
        return
    if dtype.kind == "V":
        if value != SWAPPED:
            raise refusal(NOT_AS_A_WHOLE)
        return
    if dtype.kind == "i" and isinstance(value, types.Float):
        raise refusal(NOT_WHOLE)
    if not isinstance(value, types.Number | types.Boolean | types.IntEnumMember | types.Optional):
        raise refusal("only a number, True or False can be stored here. Words need a Literal.")


@rewrites.register_rewrite("after-inference")
class _TypeChecks(rewrites.Rewrite):  # type: ignore[misc]
    """It rewrites nothing. This is the one hook that sees the type of what a field is given."""

    def match(self, _: Any, block: Any, typemap: Any, __: Any) -> bool:
        for statement in block.body:
            try:
                _check(statement, typemap)
            except Exception as error:
                error.loc = statement.loc  # type: ignore[attr-defined]
                raise
        return False


def _check(statement: Any, typemap: Any) -> None:
    if isinstance(statement, ir.SetAttr):
        record = typemap[statement.target.name]
        if isinstance(record, RecordType):
            check_store(record, record.part(statement.attr)[0], typemap[statement.value.name])
    value: Any = statement.value if isinstance(statement, ir.Assign) else None
    is_a_test = isinstance(value, ir.Expr) and value.op == "binop" and value.fn in _COMPARISONS
    if is_a_test and any(isinstance(typemap[v.name], Pointer) for v in value.list_vars()):
        raise refusal(NOT_COMPARED)
