"""Tells whether a loop over a pool only gathers it, so that the order of its dice cannot matter."""

import ast
from collections.abc import Collection
from typing import Any

from dicesim.engine.fights.exact.frames import Frame
from dicesim.engine.fights.exact.places import GIVEN
from dicesim.engine.fights.exact.uses import TOTALS
from dicesim.engine.fights.syntax import bindings_in, names_in

_RETURNED = ""  # in place of a variable's name


def sums_in(loop: ast.For, live: Collection[Any], frame: Frame) -> list[str] | None:
    """The variables that it adds to. None if the order may matter. `live` is for after the loop."""
    if not isinstance(loop.target, ast.Name) or loop.orelse or not frame.program.trusts_sums:
        return None
    lap = _Lap(loop, live, frame)
    if loop.target.id in live or not lap.gathers(loop.body, {loop.target.id}):
        return None
    changed = [name for name, _ in lap.effects]
    if len(set(changed)) < len(changed) or (_RETURNED in changed and len(changed) > 1):
        return None
    if lap.passing & {*changed}:
        return None
    return sorted(name for name, how in lap.effects if how is sum)


class _Lap:
    def __init__(self, loop: ast.For, live: Collection[Any], frame: Frame) -> None:
        self._frame, self._live, self._changed = frame, live, {*bindings_in([loop])}
        self._die = ast.unparse(loop.target)
        self.effects: set[tuple[str, Any]] = set()  # each variable, with how it grows or is set
        self.passing = {*bindings_in([loop.target])}  # variables that follow from this die alone

    def gathers(self, block: list[ast.stmt], own: set[str]) -> bool:
        """`own` has the variables that are sure to have been set from this die."""
        match block:
            case [
                ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=constant)),
                ast.Return(value=ast.Name(id=returned)),
            ] if name == returned:
                self.effects.add((_RETURNED, repr(constant)))
                return True
        return all(self._gathers(statement, own) for statement in block)

    def _gathers(self, statement: ast.stmt, own: set[str]) -> bool:
        match statement:
            case ast.If(test=test, body=body, orelse=orelse):
                ways = (self.gathers(block, set(own)) for block in (body, orelse))
                return self._is_pure(test, own) and all(ways)
            case ast.AugAssign(target=ast.Name(id=name), op=ast.Add() | ast.Sub(), value=value):
                self.effects.add((name, sum))
                return self._is_pure(value, own)
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                return self._assigns(name, value, own)
            case ast.Return(value=ast.Constant(value=constant)):
                self.effects.add((_RETURNED, repr(constant)))
                return True
        return isinstance(statement, ast.Pass | ast.Continue)

    def _assigns(self, name: str, value: ast.expr, own: set[str]) -> bool:
        called = self._frame.called(value)
        match value:
            case ast.BinOp(ast.Name(id=first), ast.Add() | ast.Sub(), other) if first == name:
                self.effects.add((name, sum))
                return self._is_pure(other, own)
            case ast.Call(args=[ast.Name(id=first), other], keywords=[]) if (
                first == name and called in (min, max)
            ):
                self.effects.add((name, called))
                return self._is_pure(other, own)
            case ast.Constant(value=constant) if name in self._live:
                self.effects.add((name, repr(constant)))
                return True
        is_passing = name not in {*self._live, self._die} and self._is_pure(value, own)
        own.add(name)
        self.passing.add(name)
        return is_passing

    def _is_pure(self, value: ast.expr, own: set[str]) -> bool:
        calls = (node for node in ast.walk(value) if isinstance(node, ast.Call))
        return names_in(value) & self._changed <= own and all(map(self._changes_nothing, calls))

    def _changes_nothing(self, call: ast.Call) -> bool:
        """A helper cannot, if it is handed only the die, constants and rules."""
        frame, given = self._frame, (*call.args, *(named.value for named in call.keywords))
        if frame.called(call) in (abs, int, bool, *TOTALS):
            return True
        return frame.is_a_helper(call) and all(
            ast.unparse(each) == self._die
            or isinstance(each, ast.Constant)
            or frame.place_of(each) == GIVEN
            for each in given
        )
