"""Which parts of a function's source are sure to be compiled."""

import ast
from collections.abc import Iterator

from dicesim.engine.backend.compiling import reach
from dicesim.engine.backend.rewriting.draft import LOCAL, Draft

_ASSIGNMENTS = ast.Assign | ast.AugAssign | ast.AnnAssign


def compiled_nodes(draft: Draft, tree: ast.FunctionDef) -> list[ast.AST]:
    """Without remarks and what only they use, and without branches that a constant may rule out."""
    nodes = [node for statement in tree.body for node in _live(draft, statement)]
    remarks = {part for node in nodes if _is_a_remark(draft, node) for part in ast.walk(node)}
    assignments = [set(ast.walk(node)) for node in nodes if isinstance(node, _ASSIGNMENTS)]
    while True:
        told = _names(remarks, ast.Load)
        feeding = [
            each
            for each in assignments
            if not each <= remarks
            and _names(each, ast.Store) & told
            and not _names(each, ast.Store) & _names(set(nodes) - remarks - each, ast.Load)
        ]
        if not feeding:
            return [node for node in nodes if node not in remarks]
        remarks = remarks.union(*feeding)


def _is_a_remark(draft: Draft, node: ast.AST) -> bool:
    """A variable may hold `tell`."""
    is_held = isinstance(node, ast.Call) and getattr(node.func, "id", "") in draft.variables
    return is_held or reach.is_remark(draft.callee_of(node))


def _names(nodes: set[ast.AST], use: type) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def _live(draft: Draft, node: ast.AST) -> Iterator[ast.AST]:
    yield node
    parts = list(ast.iter_child_nodes(node))
    match node:
        case ast.If(test=test) | ast.IfExp(test=test) if _may_be_constant(draft, test):
            parts = [test]
        case ast.AnnAssign(annotation=annotation):
            parts.remove(annotation)
        case ast.FunctionDef(body=body):
            parts = list(body)
        case ast.Raise():
            parts = []
        case ast.Assert(test=test):
            parts = [test]
    for part in parts:
        yield from _live(draft, part)


def _may_be_constant(draft: Draft, test: ast.expr) -> bool:
    """Such as `if VERBOSE`, or `if limit is None`."""
    if isinstance(test, ast.BoolOp):
        return any(_may_be_constant(draft, part) for part in test.values)
    nodes = list(ast.walk(test))
    if any(isinstance(node, ast.Constant) and node.value is None for node in nodes):
        return True
    return not any(
        isinstance(node, ast.Call) or (isinstance(node, ast.Name) and draft.value_of(node) is LOCAL)
        for node in nodes
    )
