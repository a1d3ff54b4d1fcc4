"""Rewrites a look-up in a constant dict as one in two tuples."""

import ast
from typing import Any

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.rewriting.draft import Draft

_MOST_KEYS = 256


def dict_of(draft: Draft, node: ast.AST) -> ast.expr | None:
    """The constant in `TABLE[key]`, `TABLE.get(key, other)` or `key in TABLE`, if it will do."""
    match node:
        case (
            ast.Subscript(value=name, ctx=ast.Load())
            | ast.Call(func=ast.Attribute(value=name, attr="get"), args=[_, _], keywords=[])
            | ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[name])
        ):
            table = draft.value_of(name)
            if isinstance(table, dict) and 0 < len(table) <= _MOST_KEYS:
                keys, values = set(map(type, table)), set(map(_kind_of, table.values()))
                are_alike = keys in ({int}, {str}) and len(values) == 1 and None not in values
                return name if are_alike else None
    return None


def _kind_of(value: Any) -> Any:
    if isinstance(value, tuple):
        kinds = tuple(map(_kind_of, value))
        return None if None in kinds else kinds
    return type(value) if isinstance(value, int | float | str) else None


def in_tuples(draft: Draft, node: ast.expr, name: ast.expr) -> ast.expr:
    table = draft.value_of(name)
    parts: dict[str, Any] = {"keys": tuple(table), "values": tuple(table.values())}
    if isinstance(node, ast.Subscript):
        return draft.expression(node, "GET(KEYS, VALUES, KEY)", get=_at, key=node.slice, **parts)
    if isinstance(node, ast.Call):
        parts |= {"get": _get, "key": node.args[0], "other": node.args[1]}
        return draft.expression(node, "GET(KEYS, VALUES, KEY, OTHER)", **parts)
    assert isinstance(node, ast.Compare)
    sign = ">=" if isinstance(node.ops[0], ast.In) else "<"
    return draft.expression(node, f"FIND(KEYS, KEY) {sign} 0", find=_find, key=node.left, **parts)


@kernel
def _find(keys: Any, key: Any) -> int:
    found = -1
    for place in range(len(keys)):
        found = place if keys[place] == key else found
    return found


@kernel
def _at(keys: Any, values: Any, key: Any) -> Any:
    place = _find(keys, key)
    if place < 0:
        raise KeyError("the dict has no such key.")
    return values[place]


@kernel
def _get(keys: Any, values: Any, key: Any, other: Any) -> Any:
    place = _find(keys, key)
    return other if place < 0 else values[place]
