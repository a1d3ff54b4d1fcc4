"""Goes through a function, and rewrites each thing that numba would refuse."""

import ast
import contextlib
import types
from collections.abc import Iterator
from typing import Any

from dicesim.engine.backend.by_type import from_end, swapped
from dicesim.engine.backend.compiling import reach
from dicesim.engine.backend.compiling.source_trees import tree_of
from dicesim.engine.backend.native.choices import in_words
from dicesim.engine.backend.rewriting import lookups, loops, matching, methods, reductions
from dicesim.engine.backend.rewriting.draft import COMPREHENSIONS, LOCAL, Draft
from dicesim.engine.backend.rewriting.inner_functions import lift_inner_functions
from dicesim.engine.game.move_kinds import MoveKind
from dicesim.engine.kernel.as_written import counts_from_the_end, swapped_by
from dicesim.engine.kernel.piles import count


def rewritten(function: types.FunctionType) -> tuple[ast.FunctionDef, dict[str, Any]] | None:
    """Its new tree, and the globals that this adds. None if it is to stay as it is."""
    tree = tree_of(function)
    if tree is None:
        return None
    if ast.get_docstring(tree) is not None:
        tree.body[0] = ast.Pass()
    before, draft = ast.dump(tree), Draft(function, tree)
    tree.args.args += tree.args.kwonlyargs
    tree.args.kwonlyargs, tree.args.kw_defaults = [], []
    lift_inner_functions(draft, tree)
    _Rewriter(draft).visit(tree)
    return None if ast.dump(tree) == before else (tree, draft.added)


def defaults_of(function: types.FunctionType) -> tuple[Any, ...]:
    """Once its keyword-only parameters are ordinary ones. None stands for what must be given."""
    code, given = function.__code__, function.__kwdefaults__ or {}
    names = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    return (*(function.__defaults__ or ()), *map(given.get, names))


def in_a_loop(draft: Draft, node: ast.AST) -> ast.expr | None:
    """The slice of `x in row[:n]` or of `count(row[:n], x)`."""
    match node:
        case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[items]):
            return items if loops.parts_of(draft, items) else None
        case ast.Call(args=[items, _], keywords=[]) if draft.callee_of(node) is count:
            return items if loops.parts_of(draft, items) else None
        case ast.Call(func=ast.Attribute(value=items, attr="count"), args=[_], keywords=[]):
            return items if loops.parts_of(draft, items) else None
    return None


def _texts_in(node: ast.AST) -> Iterator[Any]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node
    for item in getattr(node, "elts", ()):
        yield from _texts_in(item)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, draft: Draft) -> None:
        self._draft, self._members = draft, reach.members_named_by(draft.function)
        self._kinds = reach.moves_named_by(draft.function)

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, COMPREHENSIONS):  # It serves a remark, or else it is refused.
            return node
        if items := in_a_loop(self._draft, node):
            return self._looked_for(node, items)
        if isinstance(node, ast.expr) and (table := lookups.dict_of(self._draft, node)):
            return self.generic_visit(lookups.in_tuples(self._draft, node, table))
        return super().visit(node)

    def visit_Delete(self, node: ast.Delete) -> Any:
        match node.targets:
            case [ast.Subscript(value=pile, slice=index)] if not isinstance(index, ast.Slice):
                made = self._draft.statements(node, "PILE.pop(INDEX)", pile=pile, index=index)
                return self._all_of(made)
        return node

    def _all_of(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        holder = ast.Module(statements, [])
        self.generic_visit(holder)
        return holder.body

    def _looked_for(self, node: Any, items: ast.expr) -> Any:
        draft, is_a_test = self._draft, isinstance(node, ast.Compare)
        value, item = draft.variable(), draft.variable()
        parts = {"value": value, "item": item, "items": items, "sum": sum}
        counted = draft.expression(node, "SUM(ITEM == VALUE for ITEM in ITEMS)", **parts)
        test = (" > 0" if isinstance(node.ops[0], ast.In) else " == 0") if is_a_test else ""
        given = node.left if is_a_test else node.args[-1]
        source = f"((VALUE := GIVEN), COUNTED{test})[1]"
        return self.visit(draft.expression(node, source, value=value, given=given, counted=counted))

    def visit_For(self, node: ast.For) -> Any:
        if loops.parts_of(self._draft, node.iter):
            return self._all_of(loops.by_index(self._draft, node))
        return self.generic_visit(node)

    def visit_Match(self, node: ast.Match) -> Any:
        with contextlib.suppress(matching.Unmatchable):  # The source's checks tell of it.
            return self._all_of(matching.as_ifs(self._draft, node))
        return node

    def visit_Assign(self, node: ast.Assign) -> Any:
        if swapped_by(node) and isinstance(node.value, ast.Tuple):
            a, b = node.value.elts
            node.value = self._draft.expression(node, "SWAPPED(A, B)", swapped=swapped, a=a, b=b)
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if isinstance(node.slice, ast.Constant):  # It may name a column of a NumPy array.
            node.value = self.visit(node.value)
            return node
        self.generic_visit(node)
        if counts_from_the_end(node) and self._draft.value_of(node.value) is LOCAL:
            node.value, row = self._draft.once(node.value)
            parts = {"from_end": from_end, "row": row, "index": node.slice}
            node.slice = self._draft.expression(node, "FROM_END(ROW, INDEX)", **parts)
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        draft, callee = self._draft, self._draft.callee_of(node)
        if callee is float and list(map(ast.unparse, node.args)) in (["'inf'"], ["'-inf'"]):
            return self._global(node, float(ast.literal_eval(node.args[0])))
        if reductions.items_of(draft, node):
            return self.generic_visit(reductions.as_a_call(draft, node))
        is_a_piles = callee is LOCAL and all(member.name != "extend" for member in self._members)
        if is_a_piles and (items := reductions.added_by(draft, node)):
            return self.generic_visit(reductions.as_appends(draft, node, items))
        if callee is isinstance and len(node.args) == 2:
            kind = draft.value_of(node.args[1])
            if isinstance(kind, MoveKind):
                return matching.is_of_kind(draft, node, self.visit(node.args[0]), kind)
        if callee is not LOCAL or not isinstance(node.func, ast.Attribute):
            return self.generic_visit(node)
        node.func.value = self.visit(node.func.value)
        node.args = list(map(self.visit, node.args))
        node.keywords = list(map(self.visit, node.keywords))
        return self._as_a_function(node.func, node) or node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if self._draft.value_of(node) is not LOCAL:
            return node
        self.generic_visit(node)
        is_read = isinstance(node.ctx, ast.Load)
        return (is_read and self._as_a_function(node, None)) or node

    def _as_a_function(self, attribute: ast.Attribute, call: ast.Call | None) -> ast.expr | None:
        return methods.as_a_function(self._draft, attribute, call, self._members, self._kinds)

    def visit_Constant(self, node: ast.Constant) -> Any:
        """As a global, text becomes a word."""
        return self._global(node, node.value) if isinstance(node.value, str) else node

    def visit_Tuple(self, node: ast.Tuple | ast.List | ast.Set) -> Any:
        """Its words know each other, or they would be of different types."""
        texts = list(_texts_in(node))
        words = in_words(tuple(text.value for text in texts))
        if texts and texts == node.elts:
            return self._global(node, words)
        for text, word in zip(texts, words, strict=True):
            text.value = word
        return self.generic_visit(node)

    visit_List = visit_Set = visit_Tuple  # noqa: N815

    def _global(self, at: ast.expr, value: Any) -> ast.expr:
        return ast.copy_location(self._draft.constant(value), at)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> Any:
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                part.value = self.visit(part.value)
        return node

    def visit_Dict(self, node: ast.Dict) -> Any:
        node.values = list(map(self.visit, node.values))
        return node

    def visit_Assert(self, node: ast.Assert) -> Any:
        """A message that has to be made is left to plain Python, which plays the game again."""
        node.test = self.visit(node.test)
        node.msg = node.msg if isinstance(node.msg, ast.Constant) else None
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        node.target, node.value = self.visit(node.target), node.value and self.visit(node.value)
        return node

    def visit_Raise(self, node: ast.Raise) -> Any:
        if isinstance(node.exc, ast.Call):
            are_made = (isinstance(each, ast.JoinedStr) for each in node.exc.args)
            node.exc.args = [] if any(are_made) else node.exc.args
        return node
