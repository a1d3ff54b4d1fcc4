"""Reads the names in a fight's syntax tree, and writes statements to put into it."""

import ast
import builtins
import copy
import types
from collections import Counter
from collections.abc import Iterable
from typing import Any


def value_of(node: ast.AST, function: Any) -> Any:
    """What a constant, a global or a module's attribute stands for. Otherwise None."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Attribute):
        owner = value_of(node.value, function)
        return getattr(owner, node.attr, None) if isinstance(owner, types.ModuleType) else None
    code = function.__code__
    if not isinstance(node, ast.Name) or node.id in code.co_varnames + code.co_cellvars:
        return None
    if node.id in code.co_freevars:
        return function.__closure__[code.co_freevars.index(node.id)].cell_contents
    return function.__globals__.get(node.id, getattr(builtins, node.id, None))


def names_in(*nodes: ast.AST) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


def bindings_in(nodes: Iterable[ast.AST]) -> Counter[str]:
    """How many times each variable is given a value."""
    names = (each for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name))
    return Counter(name.id for name in names if isinstance(name.ctx, ast.Store))


def statements(text: str, at: ast.AST, **parts: ast.expr) -> list[Any]:
    """Those of a text, on the line of `at`, with each of the `parts` in place of its name."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.AST:
            return copy.deepcopy(parts[name.id]) if name.id in parts else name

    tree = ast.parse(text)
    for node in ast.walk(tree):
        if hasattr(node, "lineno"):  # No columns, so that it is not taken for what is in the file.
            line = getattr(at, "lineno", 1)
            vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return list(Filler().visit(tree).body)
