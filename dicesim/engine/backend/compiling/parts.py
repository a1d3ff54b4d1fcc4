"""Compiles the functions that a kernel calls only as far as LLVM's IR.

Left alone, numba optimises each of them and makes machine code for it, and then does so again in
each caller, at every level. Here that is done once, for the whole kernel. Each part is kept on
disk under a hash of what it reaches, so an edit to a game redoes only what it touches.
"""

import copy
import functools
import itertools
import pickle
import secrets
from types import CodeType
from typing import Any, ClassVar

from llvmlite import binding
from numba.core import bytecode, compiler, typed_passes, types, untyped_passes
from numba.core.environment import Environment

from dicesim.engine.backend.compiling import cache
from dicesim.engine.backend.compiling.lean_lowering import (
    LeanLowering,
    LeanSingleAssignment,
    called_leanly,
)
from dicesim.engine.backend.compiling.lean_typing import LeanTyping
from dicesim.engine.backend.compiling.part_library import Part, restored, stored, tidy_functions

# Steps of numba's that find nothing to do in a kernel, but take their time.
_IDLE = (
    untyped_passes.WithLifting,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
    typed_passes.AnnotateTypes,
    typed_passes.DumpParforDiagnostics,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
)
_LEANER = {
    untyped_passes.ReconstructSSA: LeanSingleAssignment,
    typed_passes.NopythonTypeInference: LeanTyping,
    typed_passes.NativeLowering: LeanLowering,
}

_made: dict[Any, Any] = {}
# numba tells functions of one name apart by a count. Those of other processes are linked in too.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))


class PartCompiler(compiler.CompilerBase):  # type: ignore[misc]
    names: ClassVar[Any] = None  # `part_names`, which stands on this module. The compiler sets it.

    def compile_extra(self, function: Any) -> Any:
        """Once for each function and its arguments' types, whichever kernel or process asks."""
        if self.names is None:
            return self.compile_anew(function)
        key = (self.names.name_of(function), tuple(self.state.args), self.state.flags.summary())
        if key not in _made:
            name = self.names.on_disk(*key)
            _made[key] = called_leanly(
                self._found(name) or _kept(name, self.compile_anew(function))
            )
        return _made[key]._replace(metadata={})  # Each dispatcher notes its times there.

    def compile_anew(self, function: Any) -> Any:
        return super().compile_extra(function)

    def _found(self, name: str) -> Any:
        content, context = cache.kept_part(name), self.state.targetctx
        if not content:
            return None
        code, description, may_raise = pickle.loads(content)
        if not (library := restored(code, context.codegen())):
            return None
        description.argtypes, library.may_raise = tuple(self.state.args), may_raise
        entry = context.get_executable(library, description, Environment.from_fndesc(description))
        context.insert_user_function(entry, description, [library])
        return compiler.compile_result(
            typing_context=self.state.typingctx,
            target_context=context,
            entry_point=entry,
            library=library,
            signature=description.restype(*description.argtypes),
            fndesc=description,
            objectmode=False,
            lifted=(),
        )

    def define_pipelines(self) -> list[Any]:
        self.state.library = Part(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        self.adapt(passes)
        return [_lean(passes, self.state.func_id.code)]

    def adapt(self, passes: Any) -> None:
        """A subclass may add steps."""


def _lean(passes: Any, code: CodeType) -> Any:
    has_inner_functions = any(isinstance(constant, CodeType) for constant in code.co_consts)
    idle = _IDLE if has_inner_functions else (*_IDLE, untyped_passes.InlineClosureLikes)
    passes.passes = [(_LEANER.get(s, s), what) for s, what in passes.passes if s not in idle]
    passes.finalize()
    return passes


def _kept(name: str, result: Any) -> Any:
    description, code = copy.copy(result.fndesc), stored(result.library)
    description.typemap = description.calltypes = None
    description.global_dict = description.argtypes = None
    if code and not isinstance(description.restype, types.Callable):
        cache.keep_part(pickle.dumps((code, description, result.library.may_raise)), name)
    return result


class WholeCompiler(compiler.Compiler):  # type: ignore[misc]
    """For the kernel at the top."""

    def define_pipelines(self) -> list[Any]:
        library = self.state.targetctx.codegen().create_library(self.state.func_id.func_qualname)
        library.enable_object_caching()
        usual = library._optimize_final_module

        def optimise() -> None:
            _keep_private(library._final_module)
            usual()

        library._optimize_final_module = optimise
        library._optimize_functions = functools.partial(tidy_functions, library.codegen)
        self.state.library = library
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        return [_lean(passes, self.state.func_id.code)]


def _keep_private(module: Any) -> None:
    """LLVM then knows every call of a part, and may rely on what that part does and returns."""
    for function in module.functions:
        if function.linkage == binding.Linkage.linkonce_odr:
            function.linkage = "internal"
