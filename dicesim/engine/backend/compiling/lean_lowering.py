"""Turns typed code into LLVM's IR without the upkeep that only reference counts and debuggers need.

numba gives most variables a place on the stack, and empties it where they die. LLVM then has to
take all that out again.
"""

# numba has no type annotations, so mypy cannot follow its decorators.
# mypy: disable-error-code="untyped-decorator"

import operator
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir, ir_utils, lowering, ssa, typed_passes, untyped_passes
from numba.core.callconv import RETCODE_OK
from numba.core.compiler_machinery import register_pass

from dicesim.engine.backend.compiling.lean_typing import Remembering

_WITH_SHORT_LOOPS = ("dicesim.games.", "dicesim.engine.game.", "dicesim.engine.play.")
_ONE = llvm.IntType(32)(1)
_parts: dict[Any, Any] = {}  # by their entry points


def called_leanly(part: Any) -> Any:
    """Takes and gives numba's result of compiling a part."""
    _parts[part.entry_point] = part
    return part


def has_short_loops(function: Any) -> bool:
    """Those of a designer's game may be of any length."""
    is_ours = function.__module__.startswith(_WITH_SHORT_LOOPS)
    return is_ours and not hasattr(function, "has_long_loops")


@register_pass(mutates_CFG=True, analysis_only=False)
class LeanSingleAssignment(untyped_passes.ReconstructSSA):  # type: ignore[misc]
    _name = "dicesim_single_assignment"

    def run_pass(self, state: Any) -> bool:
        state.func_ir = ssa.reconstruct_ssa(state.func_ir)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class LeanLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "dicesim_lowering"

    @property
    def lowering_class(self) -> Any:
        return _Lower

    def run_pass(self, state: Any) -> Any:
        code = typed_passes.PreLowerStripPhis()._strip_phi_nodes(state.func_ir)
        code.blocks = ir_utils.rename_labels(code.blocks)  # Each then follows what dominates it.
        code._definitions = ir_utils.build_definitions(code.blocks)
        return super().run_pass(state)


class _Lower(lowering.Lower):  # type: ignore[misc]
    def init(self) -> None:
        self._values: dict[str, Any] = {}  # of the variables that are set in one place
        self._typing = Remembering(self.context.typing_context)
        self._has_a_try = bool(self.func_ir.func_id.code.co_exceptiontable)
        self._labels = iter(sorted(self.blocks))
        self._loops: dict[int, Any] = {}  # their hints, by their first block

    def pre_block(self, block: Any) -> None:
        self._label = next(self._labels)
        if self._has_a_try:
            super().pre_block(block)

    def lower_inst(self, statement: Any) -> None:
        if isinstance(statement, ir.Assign):
            name = statement.target.name
            self.storevar(self.lower_assign(self.typeof(name), statement), name)
        else:
            super().lower_inst(statement)
        if isinstance(statement, ir.Jump | ir.Branch):
            for head in statement.get_targets():
                if head <= self._label:
                    self.builder.block.terminator.set_metadata("llvm.loop", self._hints(head))

    def _hints(self, head: int) -> Any:
        """A loop over seats or cards is over before an unrolled or a vector form has begun."""
        if head not in self._loops:
            hints = [self.module.add_metadata(["llvm.loop.unroll.runtime.disable"])]
            if has_short_loops(self.func_ir.func_id.func):
                hints.append(self.module.add_metadata(["llvm.loop.vectorize.width", _ONE]))
                hints.append(self.module.add_metadata(["llvm.loop.interleave.count", _ONE]))
            node = self._loops[head] = llvm.MDValue(self.module, [], str(len(self.module.metadata)))
            node.operands = (node, *hints)  # LLVM tells loops apart by a node that holds itself.
        return self._loops[head]

    def storevar(self, value: Any, name: str) -> None:
        if len(self.func_ir._definitions[name]) == 1 and name not in self.varmap:
            self._values[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    def loadvar(self, name: str) -> Any:
        return self._values[name] if name in self._values else self.builder.load(self.getvar(name))

    def getvar(self, name: str) -> Any:
        if name not in self.varmap:
            kind = self.context.get_value_type(self.typeof(name))
            self.varmap[name] = cgutils.alloca_once(self.builder, kind)
        return self.varmap[name]

    def _lower_call_normal(self, callee: Any, call: Any, signature: Any) -> Any:
        """A part is called with a single test for an error, or with none if it can raise none."""
        part = _parts.get(callee.get_impl_key(signature))
        if part is None or self._has_a_try or isinstance(signature.return_type, types.Optional):
            return super()._lower_call_normal(callee, call, signature)
        context, builder, convention = self.context, self.builder, self.call_conv
        values = self.fold_call_args(callee, signature, call.args, call.vararg, call.kws)
        packed = context.get_arg_packer(part.fndesc.argtypes).as_arguments(builder, values)
        function = context.declare_function(self.module, part.fndesc)
        result = cgutils.alloca_once(builder, function.args[0].type.pointee)
        error = convention._get_excinfo_argument(self.function)
        status = builder.call(function, [result, error, *packed])
        if part.library.may_raise:
            with builder.if_then(cgutils.is_not_null(builder, status), likely=False):
                builder.ret(status)
        context.add_linking_libs([part.library])
        return context.get_returned_value(builder, signature.return_type, builder.load(result))

    def post_lower(self) -> None:
        super().post_lower()
        ends = (block.terminator for block in self.function.blocks)
        returned = (end.return_value for end in ends if isinstance(end, llvm.Ret))
        self.library.may_raise = any(status is not RETCODE_OK for status in returned)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        if expression.static_rhs is not ir.UNDEFINED:  # a constant power
            return super().lower_binop(result, expression, operation)
        signature = self.fndesc.calltypes[expression]
        operands = tuple(map(self._cast_var, (expression.lhs, expression.rhs), signature.args))
        return self._applied(operation, signature, operands, result)

    def lower_getitem(self, result: Any, _: Any, owner: Any, index: Any, signature: Any) -> Any:
        operands = tuple(map(self._cast_var, (owner, index), signature.args))
        return self._applied(operator.getitem, signature, operands, result)

    def _applied(self, operation: Any, signature: Any, operands: Any, result: Any) -> Any:
        callee = self._typing.resolve_value_type(operation)
        chosen = self._typing.resolve_function_type(callee, signature.args, {})
        value = self.context.get_function(callee, chosen)(self.builder, operands)
        return self.context.cast(self.builder, value, signature.return_type, result)
