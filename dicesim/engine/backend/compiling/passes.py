"""The compiler for a designer's functions: numba's own, with a few steps of ours.

Calls to `print`, `tell` and `breakpoint` are taken out, what a kernel may not do is refused at
its line, and the `guards` and the checks of `arithmetic` are put in.
"""

# numba has no type annotations, so mypy cannot follow its decorators.
# mypy: disable-error-code="untyped-decorator"

import types
from collections import Counter
from collections.abc import Iterator
from typing import Any

from numba.core import ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.untyped_passes import InlineClosureLikes, IRProcessing

from dicesim.engine.backend.compiling import arithmetic, guards, mistakes, reach, source_checks
from dicesim.engine.backend.compiling.mistakes import Mistake
from dicesim.engine.backend.compiling.parts import PartCompiler
from dicesim.engine.game.source_lines import SourceLine


class DesignersCompiler(PartCompiler):
    def adapt(self, passes: Any) -> None:
        passes.add_pass_after(_Prepare, IRProcessing)
        passes.add_pass_after(_CheckArithmetic, InlineClosureLikes)

    def compile_extra(self, function: Any) -> Any:
        source_checks.refuse_forbidden(function)
        try:
            return super().compile_extra(function)
        except Exception as error:
            raise mistakes.explained(error, function) from error


@register_pass(mutates_CFG=True, analysis_only=False)
class _Prepare(FunctionPass):  # type: ignore[misc]
    _name = "dicesim_prepare"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        _drop_remarks(code)
        _refuse_forbidden(code)
        guards.check_variables(code)
        guards.limit_loops(code)
        code._definitions = build_definitions(code.blocks)
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _CheckArithmetic(FunctionPass):  # type: ignore[misc]
    """It comes later, when a function that is defined inside another has been written out."""

    _name = "dicesim_arithmetic"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        arithmetic.check_arithmetic(code, state.func_id.func, checked=bool(state.flags.boundscheck))
        code._definitions = build_definitions(code.blocks)
        return True


def _assignments(code: Any) -> Iterator[Any]:
    return (s for block in code.blocks.values() for s in block.body if isinstance(s, ir.Assign))


def _operation(statement: Any) -> str | None:
    return statement.value.op if isinstance(statement.value, ir.Expr) else None


def _callee(code: Any, statement: Any) -> Any:
    return guards.callee_of(code, statement.value) if _operation(statement) == "call" else None


def _drop_remarks(code: Any) -> None:
    """With all that only they use, unless working it out could change the game."""
    loose: list[str] = []
    for statement in _assignments(code):
        if reach.is_remark(_callee(code, statement)):
            loose += [variable.name for variable in statement.value.list_vars()]
            statement.value = ir.Const(None, statement.loc)
    while loose:
        uses = Counter(
            variable.name
            for block in code.blocks.values()
            for statement in block.body
            for variable in statement.list_vars()
            if not (isinstance(statement, ir.Assign) and variable is statement.target)
        )
        unused, loose = {name for name in loose if not uses[name]}, []
        dropped = [s for s in _assignments(code) if s.target.name in unused and _is_idle(code, s)]
        for statement in dropped:
            loose += [v.name for v in statement.list_vars() if v is not statement.target]
        for block in code.blocks.values():
            block.body = [s for s in block.body if not any(s is gone for gone in dropped)]


def _is_idle(code: Any, statement: Any) -> bool:
    if isinstance(statement.value, ir.Arg) or _operation(statement) == "iternext":
        return False
    if _operation(statement) != "call":
        return True
    callee, (source, *_) = _callee(code, statement), code._definitions[statement.value.func.name]
    while isinstance(source, ir.Var):
        source, *_ = code._definitions[source.name]
    if callee is not None:
        return not (isinstance(callee, types.FunctionType) and reach.may_write(callee))
    # A method is one of text, and a comprehension only reads. A function of their own may write.
    operation = getattr(source, "op", "")
    if operation == "make_function":
        return bool(source.code.co_name.endswith(("comp>", "expr>")))
    return operation == "getattr"


def _refuse_forbidden(code: Any) -> None:
    """What `source_checks` could not be sure of. Code on a cluster's worker has no source."""
    for statement in _assignments(code):
        cause = mistakes.forbidden(statement.value, _callee(code, statement))
        if cause:
            raise Mistake(SourceLine(statement.loc.filename, statement.loc.line), cause)
