"""The compiler for a designer's functions: numba's own, with a few steps of ours.

Calls to `print`, `tell` and `breakpoint` are taken out, what a kernel may not do is refused at
its line, and the `guards` and the checks of `arithmetic` are put in.
"""

# numba has no type annotations, so mypy cannot follow its decorators.
# mypy: disable-error-code="untyped-decorator"

import dis
import types
from collections import Counter
from collections.abc import Iterator
from typing import Any

from numba.core import interpreter, ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.typed_passes import NopythonTypeInference
from numba.core.types import Optional
from numba.core.untyped_passes import InlineClosureLikes, IRProcessing, TranslateByteCode

from dicesim.engine.backend.compiling import arithmetic, guards, mistakes, reach, source_checks
from dicesim.engine.backend.compiling.mistakes import Mistake
from dicesim.engine.backend.compiling.parts import PartCompiler
from dicesim.engine.backend.rewriting.methods import reading_member
from dicesim.engine.game.source_lines import SourceLine

_COPY = dis.opmap["COPY"]


class DesignersCompiler(PartCompiler):
    def adapt(self, passes: Any) -> None:
        passes.passes = [
            (_Translate if step is TranslateByteCode else step, what)
            for step, what in passes.passes
        ]
        passes.add_pass_after(_Prepare, IRProcessing)
        passes.add_pass_after(_CheckArithmetic, InlineClosureLikes)
        passes.add_pass_after(_CompareWithNone, NopythonTypeInference)

    def compile_anew(self, function: Any) -> Any:
        source_checks.refuse_mistakes([function], alone=True)
        try:
            return super().compile_anew(function)
        except Exception as error:
            raise mistakes.explained(error, function) from error


class _Interpreter(interpreter.Interpreter):  # type: ignore[misc]
    def _remove_unused_temporaries(self) -> None:
        """numba would lose the value of `(x := y)`, unless a statement parts it from its store."""
        block = self.current_block
        statements, block.body = block.body, []
        for each in statements:
            value = each.value if isinstance(each, ir.Assign) else None
            if isinstance(value, ir.Var) and value.is_temp and self._copies_values:
                nothing = ir.Const(None, each.loc)
                block.body.append(ir.Assign(nothing, block.scope.make_temp(each.loc), each.loc))
            block.body.append(each)
        super()._remove_unused_temporaries()

    @property
    def _copies_values(self) -> bool:
        return _COPY in self.bytecode.func_id.code.co_code[::2]


@register_pass(mutates_CFG=True, analysis_only=False)
class _Translate(FunctionPass):  # type: ignore[misc]
    _name = "dicesim_translate"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        state["func_ir"] = _Interpreter(state.func_id).interpret(state.bc)
        return True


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


@register_pass(mutates_CFG=False, analysis_only=False)
class _CompareWithNone(FunctionPass):  # type: ignore[misc]
    """numba would raise an error where a value that turns out to be None is tested with ==."""

    _name = "dicesim_none"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        tests = (s.value for s in _assignments(state.func_ir) if _operation(s) == "binop")
        for test in (each for each in tests if each.fn in guards.TESTS_OF_MAYBE):
            kinds = tuple(state.typemap[each.name] for each in (test.lhs, test.rhs))
            if any(isinstance(kind, Optional) for kind in kinds):
                test.fn = guards.TESTS_OF_MAYBE[test.fn]
                test.static_lhs = test.static_rhs = ir.UNDEFINED
                callee = state.typingctx.resolve_value_type(test.fn)
                del state.calltypes[test]
                state.calltypes[test] = callee.get_call_type(state.typingctx, kinds, {})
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
    # A method that has not been rewritten is one of text, and such a comprehension only reads.
    operation = getattr(source, "op", "")
    if operation == "make_function":
        return bool(source.code.co_name.endswith(("comp>", "expr>")))
    return operation == "getattr" or (
        operation == "call" and guards.callee_of(code, source) is reading_member
    )


def _refuse_forbidden(code: Any) -> None:
    """What `source_checks` could not be sure of. Code on a cluster's worker has no source."""
    for statement in _assignments(code):
        cause = mistakes.forbidden(statement.value, _callee(code, statement))
        if cause:
            raise Mistake(SourceLine(statement.loc.filename, statement.loc.line), cause)
