"""What a function's expressions hold, as far as its source and its arguments show that."""

import ast
import types
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.backend.compiling.reach import is_designers
from dicesim.engine.backend.compiling.source_trees import tree_of
from dicesim.engine.backend.rewriting.draft import LOCAL, Draft
from dicesim.engine.kernel.dice import roll_face
from dicesim.engine.kernel.marks import (
    Layout,
    Members,
    choice_layout,
    mark_of,
    members_of,
    words_in,
)
from dicesim.engine.kernel.records import PILE_FIELDS

_DEEPEST = 3  # calls that are followed for what they return
_FRACTION = np.dtype(np.float64)


class Kind(NamedTuple):
    layout: Layout
    is_frozen: bool = False

    @property
    def is_whole(self) -> bool:
        """Whether it is a record, a row or a pile."""
        return self.layout.kind == "V" and not self.words

    @property
    def words(self) -> tuple[str, ...]:
        return words_in(self.layout)

    @property
    def is_a_pile(self) -> bool:
        return self.layout.names == PILE_FIELDS

    @property
    def item(self) -> "Kind | None":
        row = self.layout[PILE_FIELDS[1]] if self.is_a_pile else self.layout
        return Kind(np.dtype((row.base, row.shape[1:])), self.is_frozen) if row.shape else None

    @property
    def members(self) -> dict[str, Any]:
        mark = mark_of(self.layout)
        return members_of(mark.owner) if isinstance(mark, Members) and mark.owner else {}


class Kinds:
    """A variable has a kind only if all that is assigned to it has that one. None is unknown."""

    def __init__(
        self, draft: Draft, tree: ast.FunctionDef, given: Mapping[str, Kind], depth: int = 0
    ) -> None:
        self._draft, self._depth = draft, depth
        self._sources: dict[str, list[Any]] = defaultdict(list)  # nodes, and ("item", node)
        self._known: dict[str, Kind | None] = {}
        bound = dict(pair for node in ast.walk(tree) for pair in self._bindings(node))
        for node in ast.walk(tree):
            match node:
                case ast.Name(id=name, ctx=ast.Store()):
                    self._sources[name].append(bound.get(node))
                case ast.arg(arg=name):
                    self._sources[name].append(given.get(name) if node in _own(tree) else None)
                case ast.MatchAs(name=str(name)):
                    self._sources[name].append(None)

    def _bindings(self, node: ast.AST) -> Iterator[tuple[ast.AST, Any]]:
        match node:
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    yield from _paired(target, value)
            case ast.For(target=target, iter=items) | ast.comprehension(target=target, iter=items):
                yield target, ("item", items)
                is_numbered = self._draft.callee_of(items) is enumerate
                if isinstance(items, ast.Call) and is_numbered and isinstance(target, ast.Tuple):
                    yield target.elts[-1], ("item", next(iter(items.args), items))

    def of(self, node: Any) -> Kind | None:
        match node:
            case Kind():
                return node
            case ("item", items):
                return self._item_of(items)
            case ast.Name(id=name) if name in self._sources:
                if name not in self._known:
                    self._known[name] = None
                    each = [self.of(source) for source in self._sources[name]]
                    self._known[name] = each[0] if len(set(each)) == 1 else None
                return self._known[name]
            case ast.Attribute(value=value, attr=name):
                holder = self.of(value)
                if holder and holder.is_whole and name in (holder.layout.names or ()):
                    return Kind(holder.layout[name], holder.is_frozen)
                if holder and isinstance(member := holder.members.get(name), property):
                    return self._returned_by(member.fget, [holder])
            case ast.Subscript(value=value, slice=index):
                return self.of(value) if isinstance(index, ast.Slice) else self._item_of(value)
            case ast.Call(args=[_, faces]) if self._draft.callee_of(node) is roll_face:
                return self._item_of(faces)
            case ast.Call(keywords=[]):
                callee, arguments = self.function_of(node)
                return self._returned_by(callee, list(map(self.of, arguments)))
            case ast.Constant(value=float()) | ast.BinOp(op=ast.Div()):
                return Kind(_FRACTION)
            case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Mult(), right=right):
                return Kind(_FRACTION) if any(map(self.is_a_fraction, (left, right))) else None
        return None

    def _returned_by(self, function: Any, arguments: list[Kind | None]) -> Kind | None:
        """Only a record, a row or a pile, such as the active player."""
        is_theirs = isinstance(function, types.FunctionType) and is_designers(function)
        may_find_one = is_theirs and any(kind and kind.is_whole for kind in arguments)
        tree = tree_of(function) if may_find_one and self._depth < _DEEPEST else None
        if tree is None:
            return None
        pairs = zip(function.__code__.co_varnames, arguments, strict=False)
        given = {name: kind for name, kind in pairs if kind and kind.is_whole}
        inner = Kinds(Draft(function, tree), tree, given, self._depth + 1)
        each = {inner.of(node.value) for node in ast.walk(tree) if isinstance(node, ast.Return)}
        kind = each.pop() if len(each) == 1 else None
        return kind if kind and kind.is_whole else None

    def _item_of(self, items: ast.AST) -> Kind | None:
        constant = self._draft.value_of(items)
        if isinstance(constant, tuple | list) and {type(item) for item in constant} == {str}:
            return Kind(choice_layout(tuple(dict.fromkeys(constant))))
        row = self.of(items)
        return row.item if row else None

    def is_a_fraction(self, node: ast.AST) -> bool:
        kind = self.of(node)
        return kind is not None and kind.layout.kind == "f"

    def function_of(self, call: ast.Call) -> tuple[Any, list[ast.expr]]:
        """What it calls, or LOCAL, and its arguments with the record of a method."""
        holder = self.of(call.func.value) if isinstance(call.func, ast.Attribute) else None
        if holder and isinstance(call.func, ast.Attribute):
            method = holder.members.get(call.func.attr)
            is_one = isinstance(method, types.FunctionType)
            return method if is_one else LOCAL, [call.func.value, *call.args]
        return self._draft.callee_of(call), call.args


def _own(tree: ast.FunctionDef) -> list[ast.arg]:
    return [*tree.args.posonlyargs, *tree.args.args, *tree.args.kwonlyargs]


def _paired(target: ast.expr, value: ast.expr) -> Iterator[tuple[ast.AST, ast.expr]]:
    yield target, value
    are_tuples = isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)
    targets, values = (getattr(each, "elts", ()) for each in (target, value))
    if are_tuples and len(targets) == len(values):
        yield from zip(targets, values, strict=True)
