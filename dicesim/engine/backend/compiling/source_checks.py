"""Refuses what a kernel may not do, from a function's source, before numba has seen it."""

import ast
import builtins
import functools
import linecache
import types
from typing import Any

from dicesim.engine.backend.compiling import mistakes, reach
from dicesim.engine.game.source_lines import SourceLine

_LOCAL = object()  # stands for what a variable of the function holds
_ASSIGNMENTS = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.NamedExpr
_ENDS = ("lineno", "end_lineno", "col_offset", "end_col_offset")
_NO_GLOBAL = "a kernel cannot change a global. What changes belongs in the state."
_NO_IMPORT = "a kernel cannot import. Move the import to the top of the file."
_REFUSED: dict[type, str] = {
    **dict.fromkeys((ast.List, ast.ListComp), mistakes.NO_LIST),
    **dict.fromkeys((ast.Dict, ast.DictComp), mistakes.NO_DICT),
    **dict.fromkeys((ast.Set, ast.SetComp), mistakes.NO_SET),
    ast.GeneratorExp: mistakes.NO_GENERATOR,
    **dict.fromkeys((ast.Import, ast.ImportFrom), _NO_IMPORT),
}


def refuse_forbidden(function: types.FunctionType) -> None:
    """Only where it is sure: what may serve a remark is left to the compiler's own passes."""
    code = function.__code__
    statements = _parsed("".join(linecache.getlines(code.co_filename)))
    around = [each for each in statements if (each.end_lineno or 0) >= code.co_firstlineno]
    nodes: list[Any] = list(ast.walk(around[0])) if around else []
    spared, in_code = _spared(nodes, function), set(code.co_positions())
    own = (node for node in nodes if node not in spared and _span(node) in in_code)
    for node in sorted(own, key=_span):
        if cause := _why_not(node, function):
            raise mistakes.Mistake(SourceLine(code.co_filename, node.lineno), cause)


@functools.lru_cache(maxsize=16)
def _parsed(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError):  # The file has been edited since it was run.
        return []


def _span(node: ast.AST) -> tuple[Any, ...]:
    """As the instructions that are made from it give their position."""
    return tuple(getattr(node, end, 0) for end in _ENDS)


def _why_not(node: ast.AST, function: types.FunctionType) -> str | None:
    match node:
        case ast.Call(func=callee):
            return mistakes.forbidden_call(_value_of(callee, function))
        case ast.Name(id=name, ctx=ast.Store()) if name in function.__code__.co_names:
            return None if _value_of(node, function) is _LOCAL else _NO_GLOBAL
        case ast.List(ctx=ast.Store()):
            return None
    return _REFUSED.get(type(node))


def _spared(nodes: list[Any], function: types.FunctionType) -> set[ast.AST]:
    """The nodes that Python turns into tuples, and those that may be left out with a remark."""
    tuples, remarks = set[ast.AST](), set[ast.AST]()
    for node in nodes:
        match node:
            case ast.For(iter=own) | ast.Starred(value=own) | ast.Compare(comparators=[*_, own]):
                if isinstance(own, ast.List | ast.Set):
                    tuples.add(own)
            case ast.Call(func=name):
                callee = _value_of(name, function)
                if callee is _LOCAL or reach.is_remark(callee):
                    remarks.update(ast.walk(node))
    assignments = [set(ast.walk(node)) for node in nodes if isinstance(node, _ASSIGNMENTS)]
    while True:
        told = _names(remarks, ast.expr_context)
        feeding = set().union(*(each for each in assignments if _names(each, ast.Store) & told))
        if feeding <= remarks:
            return tuples | remarks
        remarks |= feeding


def _names(nodes: set[ast.AST], use: type) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _value_of(node: ast.AST, function: types.FunctionType) -> Any:
    """What a name or a module's attribute stands for, where that is known before the game runs."""
    code = function.__code__
    variables = code.co_varnames + code.co_cellvars + code.co_freevars
    if isinstance(node, ast.Attribute):
        owner = _value_of(node.value, function)
        if isinstance(owner, types.ModuleType):
            return getattr(owner, node.attr, None)
        return _LOCAL if owner is _LOCAL else None
    if not isinstance(node, ast.Name) or node.id in variables:
        return _LOCAL
    return function.__globals__.get(node.id, getattr(builtins, node.id, None))
