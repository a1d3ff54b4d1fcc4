"""Compiles the functions that a kernel calls only as far as LLVM's IR.

Left alone, numba optimises each of them and makes machine code for it, and then does so again in
each caller, at every level. Here that is done once, for the whole kernel.
"""

import functools
from typing import Any

from llvmlite import binding
from numba.core import codegen, compiler, typed_passes, untyped_passes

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
)

_made: dict[Any, Any] = {}


class PartCompiler(compiler.CompilerBase):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        """numba would compile it again for each kind of caller."""
        key = (function, tuple(self.state.args), self.state.flags.summary())
        if key not in _made:
            _made[key] = super().compile_extra(function)
        return _made[key]._replace(metadata={})  # Each dispatcher notes its times there.

    def define_pipelines(self) -> list[Any]:
        self.state.library = _Part(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        self.adapt(passes)
        passes.finalize()
        return [passes]

    def adapt(self, passes: Any) -> None:
        passes.passes = [step for step in passes.passes if step[0] not in _IDLE]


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
        self.state.library = library
        return super().define_pipelines()  # type: ignore[no-any-return]


def _keep_private(module: Any) -> None:
    """LLVM then knows every call of a part, and may rely on what that part does and returns."""
    for function in module.functions:
        if function.linkage == binding.Linkage.linkonce_odr:
            function.linkage = "internal"


class _Part(codegen.JITCodeLibrary):  # type: ignore[misc]
    """It is never run, only linked. So it holds its own function, and no copy of its callees.

    numba still tidies that function, or its branches would keep its callers from vectorising.
    """

    @property
    def codegen(self) -> Any:
        return _WithoutEnvironments(self._codegen)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _get_module_for_linking(self) -> Any:
        return self._with_its_callees

    @functools.cached_property
    def _with_its_callees(self) -> Any:
        ordered: dict[Any, None] = {}

        def visit(library: Any) -> None:
            if library not in ordered:
                if isinstance(library, _Part):
                    for callee in library._linking_libraries:
                        visit(callee)
                ordered[library] = None

        visit(self)
        whole = self._final_module.clone()
        for library in list(ordered)[-2::-1]:  # callers first, since what is not called is dropped
            is_ours = isinstance(library, _Part)
            whole.link_in(library._own if is_ours else library._get_module_for_linking(), True)
        return _shared(whole)

    @functools.cached_property
    def _own(self) -> Any:
        return _shared(self._final_module.clone())


def _shared(module: Any) -> Any:
    """So that several callers can each bring it along."""
    for function in module.functions:
        if not function.is_declaration and function.linkage == binding.Linkage.external:
            function.linkage = "linkonce_odr"
    return module


class _WithoutEnvironments:
    """numba would store an address in a part's machine code, of which there is none."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def set_env(self, name: str, environment: Any) -> None:
        """Kernels make no Python objects, and so never read it."""
