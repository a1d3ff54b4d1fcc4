"""Finds fields, words, rows and functions that a kernel's source uses wrongly."""

import ast
import inspect
import types
from collections.abc import Iterator
from typing import Any

from dicesim.engine.backend.compiling import mistakes
from dicesim.engine.backend.compiling.reach import CHANGING_METHODS
from dicesim.engine.backend.compiling.source_kinds import Kind, Kinds
from dicesim.engine.backend.native import type_checks
from dicesim.engine.backend.native.choices import WORD_AND_NUMBER, switch_for
from dicesim.engine.backend.native.pointers import LISTINGS
from dicesim.engine.backend.rewriting.draft import Draft
from dicesim.engine.game.move_kinds import MoveKind
from dicesim.engine.kernel.as_written import swapped_by
from dicesim.engine.kernel.dice import shuffle
from dicesim.engine.kernel.piles import count, put, sort
from dicesim.errors import unknown

_TESTS = ast.Eq | ast.NotEq | ast.Lt | ast.LtE | ast.Gt | ast.GtE


def misuses_in(
    draft: Draft, kinds: Kinds, nodes: list[ast.AST], allowed: set[ast.AST]
) -> Iterator[tuple[ast.AST, str | None]]:
    checks = _Checks(draft, kinds, {node.func for node in nodes if isinstance(node, ast.Call)})
    for node in nodes:
        match node:
            case ast.Attribute():
                yield node, checks.of_attribute(node)
            case ast.Subscript(slice=ast.Slice()) if node not in allowed and kinds.of(node.value):
                yield node, type_checks.NOT_SLICED
            case ast.Subscript(slice=index) if kinds.is_a_fraction(index):
                yield node, mistakes.NO_INDEX
            case ast.BinOp(left=left, right=right) if checks.any_whole(left, right):
                yield node, mistakes.NOT_ONE_NUMBER
            case ast.Compare(left=left, ops=signs, comparators=rights):
                for pair in zip([left, *rights], signs, rights, strict=False):
                    yield node, checks.of_comparison(*pair)
            case ast.Assign(targets=targets, value=value) if not swapped_by(node):
                yield from ((node, checks.of_store(target, value)) for target in targets)
            case ast.AugAssign(target=target, op=sign, value=value):
                yield node, checks.of_store(target, ast.BinOp(ast.Constant(0), sign, value))
            case ast.Call():
                yield node, checks.of_call(node)
            case ast.Match(subject=subject, cases=cases):
                for value in (v for case in cases for v in _values_of(case.pattern)):
                    yield value, checks.of_words(kinds.of(subject), value)


def _values_of(pattern: ast.pattern) -> list[ast.expr]:
    each = pattern.patterns if isinstance(pattern, ast.MatchOr) else [pattern]
    return [one.value for one in each if isinstance(one, ast.MatchValue)]


class _Checks:
    def __init__(self, draft: Draft, kinds: Kinds, called: set[ast.expr]) -> None:
        self._draft, self._kinds, self._called = draft, kinds, called

    def any_whole(self, *nodes: ast.expr) -> bool:
        return any(kind and kind.is_whole for kind in map(self._kinds.of, nodes))

    def of_attribute(self, node: ast.Attribute) -> str | None:
        holder, name = self._kinds.of(node.value), node.attr
        if holder and holder.words:
            switches = list(map(switch_for, holder.words))
            return None if name in switches else unknown("choice", name, switches)
        if holder is None or not holder.is_whole:
            return None
        if name in (holder.layout.names or ()):
            is_text = holder.layout[name].kind == "U"
            return mistakes.NO_NAMES if is_text else None
        if holder.item or holder.layout.names in LISTINGS:
            known = type_checks.PILE_METHODS if holder.is_a_pile else type_checks.ROW_METHODS
            if name in known:
                is_refused = holder.is_frozen and name in CHANGING_METHODS
                return type_checks.READ_ONLY if is_refused else None
        elif name in holder.members and isinstance(node.ctx, ast.Load):
            is_property = isinstance(holder.members[name], property)
            if is_property == (node in self._called):
                return (
                    f"{name} is a property: leave its () out." if is_property else mistakes.UNCALLED
                )
            return None
        return type_checks.no_such_field(holder.layout, name)

    def of_comparison(self, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> str | None:
        first, second = self._kinds.of(left), self._kinds.of(right)
        if isinstance(sign, ast.In | ast.NotIn):
            words = (self.of_words(first, item) for item in getattr(right, "elts", ()))
            return self.of_words(second and second.item, left) or next(filter(None, words), None)
        if isinstance(sign, _TESTS) and self.any_whole(left, right):
            return type_checks.NOT_COMPARED
        return self.of_words(first, right) or self.of_words(second, left)

    def of_words(self, kind: Kind | None, node: ast.expr) -> str | None:
        """Whether a constant suits a field."""
        value = node.value if isinstance(node, ast.Constant) else self._draft.value_of(node)
        if kind is None or not isinstance(value, str | int | float) or kind.layout.kind == "U":
            return None
        if isinstance(value, str) != bool(kind.words):
            return WORD_AND_NUMBER
        is_strange = isinstance(value, str) and value not in kind.words
        return unknown("choice", value, kind.words) if is_strange else None

    def of_store(self, target: ast.expr, value: Any) -> str | None:
        if isinstance(target, ast.Tuple):
            pairs = zip(target.elts, getattr(value, "elts", ()), strict=False)
            return next(filter(None, (self.of_store(*pair) for pair in pairs)), None)
        kind = None if isinstance(target, ast.Name) else self._kinds.of(target)
        if kind is None or isinstance(getattr(target, "slice", None), ast.Slice):
            return None
        if kind.is_frozen:
            return type_checks.READ_ONLY
        if any(self._draft.callee_of(value) is known for known in (shuffle, sort, put)):
            return type_checks.NOTHING_TO_STORE
        if kind.is_whole:
            return type_checks.NOT_AS_A_WHOLE
        if kind.layout.kind == "i" and self._kinds.is_a_fraction(value):
            return type_checks.NOT_WHOLE
        return self.of_words(kind, value)

    def of_call(self, call: ast.Call) -> str | None:
        callee, arguments = self._kinds.function_of(call)
        method = call.func.attr if isinstance(call.func, ast.Attribute) else ""
        takes_an_item = callee is count or callee is put or method in ("append", "remove", "count")
        row = self._kinds.of(arguments[0]) if takes_an_item and len(arguments) == 2 else None
        if row and (cause := self.of_words(row.item, arguments[1])):
            return cause
        function = callee.make if isinstance(callee, MoveKind) else callee
        by_name = {keyword.arg or "": None for keyword in call.keywords}
        is_spread = "" in by_name or any(isinstance(each, ast.Starred) for each in arguments)
        if not isinstance(function, types.FunctionType) or is_spread:
            return None
        signature = inspect.signature(function)
        try:
            signature.bind(*arguments, **by_name)
        except TypeError as error:
            takes = ", ".join(signature.parameters)
            return f"{method or ast.unparse(call.func)} takes ({takes}): {error}."
        return None
