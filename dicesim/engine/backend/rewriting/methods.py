"""Rewrites the call of a method, or the reading of a property, as the call of a function.

Which function that is, numba works out from the type of the record as it compiles.
"""

import ast
from dataclasses import dataclass
from typing import Any

from numba import extending, types
from numba.core.imputils import lower_constant

from dicesim.engine.backend.compiling import reach
from dicesim.engine.backend.compiling.members import Member
from dicesim.engine.backend.decorators import no_value, typed_primitive
from dicesim.engine.backend.native import type_checks
from dicesim.engine.backend.native.pointers import ListingType, Pointer, RowType, Sequence
from dicesim.engine.backend.native.refusals import refusal
from dicesim.engine.backend.rewriting.draft import Draft
from dicesim.engine.backend.rewriting.matching import reader_of
from dicesim.engine.game.move_kinds import MoveKind
from dicesim.engine.kernel.marks import mark_of
from dicesim.engine.kernel.pile_methods import METHODS
from dicesim.engine.kernel.python_proxies import holds_records, memory_of

_VALUES, _RECORDS, _FIELD = "a row of values", "a row of records", "anything with such a field"
_MOVE = "a move"


@dataclass(frozen=True)
class _Owners:
    """What each of the functions of a name belongs to: the mark of a class, or one of the above."""

    name: str
    each: tuple[Any, ...]


class _OwnersType(types.Opaque):  # type: ignore[misc]
    def __init__(self, owners: _Owners) -> None:
        self.owners = owners
        super().__init__(repr(owners))


extending.register_model(_OwnersType)(extending.models.OpaqueModel)
extending.typeof_impl.register(_Owners)(lambda owners, _: _OwnersType(owners))
lower_constant(_OwnersType)(no_value)


def as_a_function(
    draft: Draft,
    attribute: ast.Attribute,
    call: ast.Call | None,
    members: list[Member],
    kinds: list[MoveKind],
) -> ast.expr | None:
    """None if nothing has such a method or, without a `call`, such a property or argument."""
    name = attribute.attr
    own = (m for m in members if m.name == name and m.is_property == (call is None))
    found: list[tuple[Any, Any]] = [(member.mark, member.function) for member in own]
    if call and name in METHODS:
        found += [pair for pair in zip((_VALUES, _RECORDS), METHODS[name], strict=True) if pair[1]]
    kinds = [kind for kind in kinds if name in kind.shown_as and not call]
    if kinds:
        found.append((_MOVE, reader_of(draft, attribute, kinds)))
    if not found:
        return None
    if not call:
        reader = draft.helper(attribute, ["it"], draft.statements(attribute, f"return it.{name}"))
        reader.is_copy = True  # so that it is not rewritten in its turn
        found.append((_FIELD, reader))
    owners, functions = zip(*found, strict=True)
    first, again = draft.once(attribute.value)
    callee = draft.expression(
        attribute,
        "FIND(IT, OWNERS, FUNCTIONS)",
        find=changing_member if any(map(reach.may_write, functions)) else reading_member,
        it=first,
        owners=_Owners(name, owners),
        functions=ast.Tuple(list(map(draft.constant, functions)), ast.Load()),
    )
    made = ast.Call(callee, [again, *(call.args if call else ())], call.keywords if call else [])
    return ast.copy_location(made, call or attribute)


def _type_member(holder: Any, kind: _OwnersType, functions: Any) -> Any:
    name, owners = kind.owners.name, kind.owners.each
    if isinstance(holder, types.Optional):
        raise refusal("this may be None, so it has no methods. Give it a value on every path.")
    mark = mark_of(holder.layout) if isinstance(holder, Pointer) else None
    if owners.count(mark) > 1:
        raise refusal(f"two classes with a {name} have the same name. Rename one.")
    if mark in owners:
        return functions[owners.index(mark)]
    if _MOVE in owners and isinstance(holder, types.Integer):
        return functions[owners.index(_MOVE)]
    if _FIELD in owners:
        return functions[owners.index(_FIELD)]
    is_a_pile = isinstance(holder, ListingType) and "_items" in (holder.layout.names or ())
    is_a_row = isinstance(holder, RowType | ListingType | types.UniTuple)
    if (is_a_pile and name in METHODS) or (is_a_row and name in type_checks.ROW_METHODS):
        of_records = isinstance(holder, Sequence) and isinstance(holder.item_type, Pointer)
        if of_records and _RECORDS not in owners:
            raise refusal(type_checks.NOT_OF_RECORDS.format(name))
        if name in reach.CHANGING_METHODS and getattr(holder, "frozen", True):
            raise refusal(type_checks.READ_ONLY)
        return functions[owners.index(_RECORDS if of_records else _VALUES)]
    if isinstance(holder, Pointer):
        raise refusal(type_checks.no_such_field(holder.layout, name))
    raise refusal(f'this is no record or pile, so it has no "{name}".')


def _member(holder: Any, owners: _Owners, functions: tuple[Any, ...]) -> Any:
    layout = getattr(memory_of(holder), "dtype", None)
    own = _MOVE if isinstance(holder, int) else None if layout is None else mark_of(layout)
    wanted = (own, _FIELD, _RECORDS if holds_records(holder) else _VALUES)
    return next(functions[owners.each.index(owner)] for owner in wanted if owner in owners.each)


@typed_primitive(_type_member, no_value)
def reading_member(holder: Any, owners: _Owners, functions: tuple[Any, ...]) -> Any:
    """The function for this record. Its call is left out if only `tell` needs it."""
    return _member(holder, owners, functions)


@typed_primitive(_type_member, no_value)
def changing_member(holder: Any, owners: _Owners, functions: tuple[Any, ...]) -> Any:
    return _member(holder, owners, functions)
