"""Lifts out a function that is defined inside a kernel, where numba could not follow it."""

import ast
from collections.abc import Iterator
from typing import Any

from dicesim.engine.backend.rewriting.draft import COMPREHENSIONS, Draft

_SCOPES = ast.FunctionDef | ast.Lambda | COMPREHENSIONS


def lift_inner_functions(draft: Draft, tree: ast.FunctionDef) -> None:
    """Each call then hands it the variables that it shares, as they are at that moment."""
    for statement in list(_outside_scopes(tree)):
        match statement:
            case ast.FunctionDef(name=name, args=parameters, body=body, decorator_list=[]):
                _lift(draft, tree, statement, name, parameters, body)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as inner):
                body = draft.statements(inner, "return VALUE", value=inner.body)
                _lift(draft, tree, statement, name, inner.args, body)


def _outside_scopes(node: ast.AST) -> Iterator[ast.AST]:
    for part in ast.iter_child_nodes(node):
        yield part
        if not isinstance(part, _SCOPES):
            yield from _outside_scopes(part)


def _names(nodes: Any, use: type) -> list[str]:
    return [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, use)]


def _bound(nodes: list[ast.AST]) -> list[str]:
    named = (n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.MatchAs) and n.name)
    return [*_names(nodes, ast.Store), *named, *(n.arg for n in nodes if isinstance(n, ast.arg))]


def _lift(
    draft: Draft,
    tree: ast.FunctionDef,
    statement: ast.stmt,
    name: str,
    parameters: ast.arguments,
    body: list[ast.stmt],
) -> None:
    nodes, outer, own = list(ast.walk(tree)), list(_outside_scopes(tree)), list(ast.walk(statement))
    calls = [n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "id", "") == name]
    keys = [n for n in nodes if isinstance(n, ast.keyword) and getattr(n.value, "id", "") == name]
    shared = sorted(set(_names(own, ast.Load)) & set(_bound(outer)) - set(_bound(own)))
    scopes = (n for n in nodes[1:] if isinstance(n, _SCOPES) and n not in own)
    around = (list(ast.walk(scope)) for scope in scopes)
    hidden = {each for part in around if name in _names(part, ast.Load) for each in _bound(part)}
    is_needed = keys or any(call not in outer for call in calls)
    is_plain = not (parameters.defaults or parameters.kwonlyargs or parameters.vararg)
    is_safe = (
        _bound(nodes[1:]).count(name) == 1
        and len(calls) + len(keys) == _names(nodes, ast.Load).count(name)
        and all(key.arg == "key" for key in keys)
        and name not in _names(own, ast.Load)
        and hidden.isdisjoint(shared)
        and not any(isinstance(node, ast.Nonlocal) for node in own)
    )
    if not (is_needed and is_plain and is_safe):
        return
    helper = draft.helper(statement, [*shared, *(each.arg for each in parameters.args)], body)
    for key in keys:
        key.value = draft.expression(key.value, f"lambda _item: {name}(_item)")
        calls += [node for node in ast.walk(key.value) if isinstance(node, ast.Call)]
    for call in calls:
        call.func = draft.constant(helper)
        call.args[:0] = [ast.Name(each, ast.Load()) for each in shared]
        ast.fix_missing_locations(call)
    for holder in nodes:
        for block in (getattr(holder, field, None) for field in ("body", "orelse")):
            if isinstance(block, list) and statement in block:
                block[block.index(statement)] = ast.copy_location(ast.Pass(), statement)
