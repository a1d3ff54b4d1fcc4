"""A loaded function's syntax tree, and the function that a changed tree makes."""

import __future__

import ast
import copy
import functools
import linecache
import types
from collections.abc import Iterator
from typing import Any

_FUTURE = __future__.annotations.compiler_flag


def tree_of(function: types.FunctionType) -> ast.FunctionDef | None:
    """A tree that may be changed, with no decorators, annotations or defaults. A lambda is a `def`.

    It is None if the source is not to be had, or has been edited since the function was made.
    """
    return copy.deepcopy(_shared_tree_of(function))


def has_source(function: types.FunctionType) -> bool:
    return _shared_tree_of(function) is not None


def _shared_tree_of(function: types.FunctionType) -> ast.FunctionDef | None:
    code, given = function.__code__, getattr(function, "tree", None)
    return given or _written(code, "".join(linecache.getlines(code.co_filename)))


def give_tree(function: types.FunctionType, tree: ast.FunctionDef) -> None:
    """Make the function run this tree. It keeps its file, its globals and its closure."""
    old = function.__code__
    cells: list[ast.expr] = [ast.Name(name, ast.Store()) for name in old.co_freevars]
    # Python refuses code that does not use the whole closure.
    named = ast.Tuple([ast.Name(name, ast.Load()) for name in old.co_freevars], ast.Load())
    inner: Any = copy.copy(tree)
    inner.name = "<kernel>"
    if cells:
        inner.body = [ast.If(ast.Constant(False), [ast.Expr(named)], []), *tree.body]
    outer: Any = ast.parse("def outer(): pass")
    outer.body[0].body = [*([ast.Assign(cells, ast.Constant(0))] if cells else []), inner]
    module = compile(ast.fix_missing_locations(outer), old.co_filename, "exec", dont_inherit=True)
    code = next(each for each in _codes_in(module) if each.co_name == inner.name)
    function.__code__ = code.replace(co_name=old.co_name, co_qualname=old.co_qualname)
    function.tree = tree  # type: ignore[attr-defined]


@functools.lru_cache(maxsize=16)
def statements_in(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError):  # The file has been edited since it was run.
        return []


@functools.lru_cache(maxsize=1_024)
def _written(code: types.CodeType, source: str) -> ast.FunctionDef | None:
    statements, flags = statements_in(source), code.co_flags & _FUTURE
    around = [s for s in statements if (s.end_lineno or 0) >= code.co_firstlineno][:1]
    # A file is compiled as a whole, and a notebook's cell statement by statement.
    units = (tuple(statements), tuple(around))
    if not any(code in _compiled(unit, flags) for unit in units):
        return None
    ends = {(line, column) for _, line, _, column in code.co_positions()}
    for node in ast.walk(around[0]):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            if (
                min([node.lineno, *(each.lineno for each in node.decorator_list)])
                == code.co_firstlineno
            ):
                return _bare(node, node.name, node.body)
        elif isinstance(node, ast.Lambda) and code.co_name == "<lambda>":
            is_there = (node.body.end_lineno, node.body.end_col_offset) in ends
            if node.lineno == code.co_firstlineno and is_there:
                return _bare(node, "<lambda>", [ast.copy_location(ast.Return(node.body), node)])
    return None


def _bare(node: ast.FunctionDef | ast.Lambda, name: str, body: list[ast.stmt]) -> ast.FunctionDef:
    made: Any = ast.parse("def made(): pass").body[0]
    made.name, made.body, made.args = name, body, copy.deepcopy(node.args)
    made.args.defaults, made.args.kw_defaults = [], [None] * len(made.args.kwonlyargs)
    for parameter in ast.walk(made.args):
        if isinstance(parameter, ast.arg):
            parameter.annotation = None
    tree: ast.FunctionDef = ast.copy_location(made, node)
    return tree


@functools.lru_cache(maxsize=32)
def _compiled(statements: tuple[ast.stmt, ...], flags: int) -> list[types.CodeType]:
    try:
        module = ast.Module(list(statements), [])
        return list(_codes_in(compile(module, "", "exec", flags, dont_inherit=True)))
    except SyntaxError:  # such as a cell's `await`
        return []


def _codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield inner
            yield from _codes_in(inner)
