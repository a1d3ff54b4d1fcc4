"""Checks that are put into a designer's code, where compiled code would go wrong in silence."""

import operator
import types
from collections.abc import Callable
from typing import Any

from numba.core import ir
from numba.core.analysis import compute_cfg_from_blocks

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.game.breaches import Breach, FaultCode

MAX_LAPS = 100_000
ENDLESS_LOOP = f"a while loop never ends: it has gone round {MAX_LAPS:,} times."


@kernel
def _one_more(laps: int) -> int:
    if laps >= MAX_LAPS:
        raise Breach(FaultCode.ENDLESS, "", ENDLESS_LOOP)
    return laps + 1


@kernel
def _check_is_set(is_set: int) -> None:
    if not is_set:
        raise ValueError("a variable is used before it has been given a value.")


@kernel
def _equal(a: Any, b: Any) -> bool:
    if a is None or b is None:
        return a is None and b is None
    return bool(a == b)


@kernel
def _unequal(a: Any, b: Any) -> bool:
    return not _equal(a, b)


TESTS_OF_MAYBE = {operator.eq: _equal, operator.ne: _unequal}  # of what may be None


def call_of(
    block: Any,
    function: Callable[..., Any],
    arguments: list[Any],
    into: Any = None,
    loc: Any = None,
) -> list[Any]:
    """The statements of a call. The last one's target has its result."""
    loc = loc or block.loc
    callee = block.scope.make_temp(loc)
    found = ir.Assign(ir.Global(function.__name__, function, loc), callee, loc)
    result = into or block.scope.make_temp(loc)
    return [found, ir.Assign(ir.Expr.call(callee, arguments, (), loc), result, loc)]


def callee_of(code: Any, call: Any) -> Any:
    return _value_of(code, call.func)


def _value_of(code: Any, variable: Any) -> Any:
    """The Python object that a variable holds, where that is known before the game runs."""
    sources = code._definitions.get(variable.name, ())
    source = sources[0] if sources else None
    if isinstance(source, ir.Var) and variable.name.startswith("$"):
        return _value_of(code, source)
    if isinstance(source, ir.Global | ir.FreeVar):
        return source.value
    if isinstance(source, ir.Expr) and source.op == "getattr" and source.value is not variable:
        owner = _value_of(code, source.value) if source.value.name.startswith("$") else None
        return getattr(owner, source.attr, None) if isinstance(owner, types.ModuleType) else None
    return None


def _set(variable: Any, number: int) -> Any:
    return ir.Assign(ir.Const(number, variable.loc, use_literal_type=False), variable, variable.loc)


def limit_loops(code: Any) -> None:
    for label, loop in compute_cfg_from_blocks(code.blocks).loops().items():
        head = code.blocks[label]
        if not any(head.find_exprs("iternext")):
            laps = head.scope.redefine(f"_laps_{label}", head.loc)
            for entry in loop.entries:
                code.blocks[entry].insert_before_terminator(_set(laps, 0))
            head.body[:0] = call_of(head, _one_more, [laps], laps)


def check_variables(code: Any) -> None:
    """One that only some paths set would otherwise have its value on all of them."""
    first = code.blocks[min(code.blocks)]
    flags = {name: first.scope.redefine(f"_is_set_{name}", first.loc) for name in _doubtful(code)}
    for block in code.blocks.values():
        statements, block.body = block.body, []
        for statement in statements:
            for name in sorted(_read_by(statement) & flags.keys()):
                block.body += call_of(block, _check_is_set, [flags[name]])
            block.body.append(statement)
            if isinstance(statement, ir.Assign) and statement.target.name in flags:
                block.body.append(_set(flags[statement.target.name], 1))
    first.body[:0] = [_set(flag, 0) for flag in flags.values()]


def _read_by(statement: Any) -> set[str]:
    target = statement.target if isinstance(statement, ir.Assign) else None
    read = (variable for variable in statement.list_vars() if variable is not target)
    return {variable.name for variable in read if not variable.is_temp}


def _doubtful(code: Any) -> list[str]:
    """The variables that are read on a path that has not set them."""
    graph, doubtful = compute_cfg_from_blocks(code.blocks), set[str]()
    sure: dict[int, set[str]] = {graph.entry_point(): set()}  # set on every path to a block
    waiting = list(sure)
    while waiting:
        label = waiting.pop()
        known = set(sure[label])
        for statement in code.blocks[label].body:
            doubtful |= _read_by(statement) - known
            if isinstance(statement, ir.Assign):
                known.add(statement.target.name)
        for later, _ in graph.successors(label):
            if later not in sure or not sure[later] <= known:
                sure[later] = sure.get(later, known) & known
                waiting.append(later)
    return sorted(doubtful)
