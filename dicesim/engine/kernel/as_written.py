"""How the designer's running line is written, where compiled code goes by that.

`row[-1]` is the last item, but an index that only happens to be negative, such as NOBODY, is a
mistake. Two records can be swapped, but one cannot be assigned. Values alone do not tell which.
"""

import ast
import functools
import itertools
import linecache
import sys
import types
from typing import Any

from dicesim.engine.backend.compiling.source_trees import statements_in
from dicesim.engine.game.source_lines import is_designers_file

_ENDS = ("lineno", "end_lineno", "col_offset", "end_col_offset")


def counts_from_the_end(node: ast.AST | None) -> bool:
    index = node.slice if isinstance(node, ast.Subscript) else None
    return isinstance(index, ast.UnaryOp) and isinstance(index.op, ast.USub)


def swapped_by(node: ast.AST | None) -> list[ast.expr]:
    """The two fields or items of `a, b = b, a`. Empty for any other statement."""
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=[a, b])], value=ast.Tuple(elts=[c, d])):
            are_places = all(isinstance(each, ast.Attribute | ast.Subscript) for each in (a, b))
            if are_places and list(map(ast.unparse, (a, b))) == list(map(ast.unparse, (d, c))):
                return [a, b]
    return []


def running_node() -> tuple[ast.AST | None, ast.AST | None, dict[str, Any]]:
    """What the designer's code is working out, the assignment around that, and its globals."""
    frame = sys._getframe(1)
    while frame.f_back and not is_designers_file(frame.f_code.co_filename):
        frame = frame.f_back
    return *_node_at(frame.f_code, frame.f_code.co_filename, frame.f_lasti), frame.f_globals


@functools.lru_cache(maxsize=1_024)
def _node_at(code: types.CodeType, file: str, offset: int) -> tuple[ast.AST | None, ast.AST | None]:
    span = next(itertools.islice(code.co_positions(), offset // 2, None))
    statements = statements_in("".join(linecache.getlines(file)))
    nodes = [node for statement in statements for node in ast.walk(statement)]
    there = (n for n in reversed(nodes) if tuple(getattr(n, end, 0) for end in _ENDS) == span)
    node = next(there, None)
    around = (
        each for each in nodes if isinstance(each, ast.Assign) and node in list(ast.walk(each))
    )
    return node, next(around, None)
