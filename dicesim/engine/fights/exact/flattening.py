"""Rewrites a function so that all that it holds while it rolls is in variables with names.

A `for` loop gets a counter of its own, and a call of a helper that rolls gets its own statement.
"""

import ast
import itertools
from typing import Any

from dicesim.engine.fights.exact.frames import Frame, own_call
from dicesim.engine.fights.syntax import bindings_in, statements, value_of

_OVER_A_RANGE = """
{at}, {stop}, {step} = START + 0, STOP, STEP
{at}, {stop} = _first_and_stop({at}, {stop}, {step})
while {at} != {stop}:
    TARGET = {at}
    {at} += {step}
"""
_OVER_A_ROW = """
{row} = ROW
{at} = 0
while {at} < len({row}):
    TARGET = {item}
    {at} += 1
"""


def flatten(frame: Frame) -> None:
    frame.tree.body = _Flattener(frame).block(frame.tree.body)
    frame.find_aliases()


class _Flattener:
    def __init__(self, frame: Frame) -> None:
        self._frame, taken = frame, bindings_in(frame.tree.body)
        self._names = (name for k in itertools.count() if (name := f"_held_{k}") not in taken)

    def block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        return [made for statement in block for made in self._statement(statement)]

    def _statement(self, node: Any) -> list[ast.stmt]:
        before: list[ast.stmt] = []
        if isinstance(node, ast.AnnAssign) and node.value:
            node = ast.copy_location(ast.Assign([node.target], node.value), node)
        if not self._frame.rolls(node):
            return [node]
        if isinstance(node, ast.For):
            counted = self._counted(node)
            return self.block(counted) if counted else [node]
        if isinstance(node, ast.While) and self._frame.rolls(node.test) and not node.orelse:
            node.body[:0] = statements("if not TEST:\n break", node, TEST=node.test)
            node.test = ast.copy_location(ast.Constant(True), node.test)
        if isinstance(node, ast.If | ast.Match):
            part = "test" if isinstance(node, ast.If) else "subject"
            setattr(node, part, self._value(getattr(node, part), before))
        if isinstance(node, ast.If | ast.While):
            node.body, node.orelse = self.block(node.body), self.block(node.orelse)
        elif call := own_call(node):
            self._operands(call, before)
        elif isinstance(node, ast.AugAssign) and self._has_a_helper(node.value):
            return self._augmented(node)
        elif isinstance(node, ast.Assign | ast.Return | ast.Expr) and node.value:
            node.value = self._value(node.value, before)
        return [*before, node]

    def _counted(self, loop: ast.For) -> list[ast.stmt] | None:
        over, called = loop.iter, self._frame.called(loop.iter)
        at, stop, step, row = itertools.islice(self._names, 4)
        given = over.args if isinstance(over, ast.Call) and not over.keywords else []
        if called is range and 0 < len(given) <= 3:
            bounds = [*([] if given[1:] else [ast.Constant(0)]), *given, ast.Constant(1)]
            text = _OVER_A_RANGE.format(at=at, stop=stop, step=step)
            parts = dict(zip(("START", "STOP", "STEP"), bounds, strict=False))
        else:
            is_numbered = called is enumerate and len(given) == 1
            over = given[0] if is_numbered else over
            if isinstance(over, ast.List):
                over = ast.copy_location(ast.Tuple(over.elts, ast.Load()), over)
            if not _is_a_row(over) or isinstance(value_of(over, self._frame.function), range):
                return None
            item = f"{at}, {row}[{at}]" if is_numbered else f"{row}[{at}]"
            text, parts = _OVER_A_ROW.format(at=at, row=row, item=item), {"ROW": over}
        made = statements(text, loop, TARGET=loop.target, **parts)
        made[-1].body += loop.body
        made[-1].orelse = loop.orelse
        return made

    def _augmented(self, node: ast.AugAssign) -> list[ast.stmt]:
        """Python reads the target first, which the helper may then change."""
        before: list[ast.stmt] = []
        if isinstance(node.target, ast.Name):
            node.value = self._value(node.value, before)
            return [*before, node]
        indices = (n.slice for n in ast.walk(node.target) if isinstance(n, ast.Subscript))
        has_calls = any(isinstance(each, ast.Call) for each in ast.walk(node.target))
        if has_calls or not all(isinstance(index, ast.Name | ast.Constant) for index in indices):
            return [node]
        read = statements(ast.unparse(node.target), node)[0].value
        value = self._value(ast.copy_location(ast.BinOp(read, node.op, node.value), node), before)
        return [*before, ast.copy_location(ast.Assign([node.target], value), node)]

    def _has_a_helper(self, node: ast.AST) -> bool:
        frame = self._frame
        return any(frame.is_a_helper(each) and frame.rolls(each) for each in ast.walk(node))

    def _value(self, node: ast.expr, before: list[ast.stmt]) -> ast.expr:
        """The same value, once the statements that this adds to `before` have run."""
        if not self._has_a_helper(node):
            return node
        if isinstance(node, ast.BoolOp):
            name, (first, *rest) = next(self._names), node.values
            later = (
                rest[0] if len(rest) == 1 else ast.copy_location(ast.BoolOp(node.op, rest), node)
            )
            test = name if isinstance(node.op, ast.And) else f"not {name}"
            text, parts = f"{name} = A\nif {test}:\n {name} = B", {"A": first, "B": later}
        elif isinstance(node, ast.IfExp):
            name, parts = next(self._names), {"TEST": node.test, "A": node.body, "B": node.orelse}
            text = f"if TEST:\n {name} = A\nelse:\n {name} = B"
        else:
            self._operands(node, before)
            return self._held(node, before) if self._frame.is_a_helper(node) else node
        before += self.block(statements(text, node, **parts))
        return ast.copy_location(ast.Name(name, ast.Load()), node)

    def _operands(self, node: Any, before: list[ast.stmt]) -> None:
        """Those that come before a helper's call are worked out before it, as in Python."""
        operands = _operands_of(node, self._frame)
        last = max((k for k, each in enumerate(operands) if self._has_a_helper(each)), default=-1)
        made = {}
        for k, operand in enumerate(operands[: last + 1]):
            value = self._value(operand, before)
            is_fixed = isinstance(value, ast.Name | ast.Constant) or self._frame.reference(value)
            made[operand] = value if is_fixed or k == last else self._held(value, before)
        for holder in (node, *getattr(node, "keywords", ())):
            for name, part in ast.iter_fields(holder):
                if isinstance(part, list):
                    part[:] = [made.get(each, each) for each in part]
                elif isinstance(part, ast.expr):
                    setattr(holder, name, made.get(part, part))

    def _held(self, value: ast.expr, before: list[ast.stmt]) -> ast.expr:
        name = next(self._names)
        before += statements(f"{name} = VALUE", value, VALUE=value)
        return ast.copy_location(ast.Name(name, ast.Load()), value)


def _operands_of(node: ast.expr, frame: Frame) -> list[ast.expr]:
    """In the order in which Python works them out. None, unless it always works them all out."""
    match node:
        case ast.BinOp(left=left, right=right) | ast.Compare(left=left, comparators=[right]):
            return [left, right]
        case ast.UnaryOp(operand=only) | ast.Attribute(value=only):
            return [only]
        case ast.Subscript(value=row, slice=index):
            return [row, index]
        case ast.Tuple(elts=items):
            return list(items)
        case ast.Call(args=given, keywords=named) if frame.called(node):
            return [*given, *(each.value for each in named)]
    return []


def _is_a_row(node: ast.expr) -> bool:
    if isinstance(node, ast.Subscript):
        return not isinstance(node.slice, ast.Slice)
    return isinstance(node, ast.Name | ast.Attribute | ast.Tuple)
