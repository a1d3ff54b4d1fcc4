"""The LLVM code of one function that a kernel calls, as it is linked, stored and found again."""

import functools
import pickle
from typing import Any

from llvmlite import binding
from numba.core import codegen

from dicesim.engine.backend.compiling import cache

_DYNAMIC = "numba.dynamic.globals"  # an address, which holds only in this process
_restored: dict[str, "Part"] = {}


class Part(codegen.JITCodeLibrary):  # type: ignore[misc]
    """It is never run, only linked. So it holds its own function, and no copy of its callees.

    numba still tidies that function, or its branches would keep its callers from vectorising.
    """

    may_raise = True

    @property
    def codegen(self) -> Any:
        return _WithoutEnvironments(self._codegen)

    def _optimize_functions(self, module: Any) -> None:
        tidy_functions(self._codegen, module)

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
                if isinstance(library, Part):
                    for callee in library._linking_libraries:
                        visit(callee)
                ordered[library] = None

        visit(self)
        whole = self._final_module.clone()
        for library in list(ordered)[-2::-1]:  # callers first, since what is not called is dropped
            is_ours = isinstance(library, Part)
            whole.link_in(library._own if is_ours else library._get_module_for_linking(), True)
        return _shared(whole)

    @functools.cached_property
    def _own(self) -> Any:
        return _shared(self._final_module.clone())


def tidy_functions(generator: Any, module: Any) -> None:
    """numba would set its passes up anew for each function that the module merely calls."""
    module.data_layout = generator._data_layout
    for function in module.functions:
        if not function.is_declaration:
            passes, builder = generator._function_pass_manager()
            passes.run(function, builder)


def _shared(module: Any) -> Any:
    """So that several callers can each bring it along."""
    for function in module.functions:
        if not function.is_declaration and function.linkage == binding.Linkage.external:
            function.linkage = "linkonce_odr"
    return module


def stored(library: Any) -> str | None:
    """The name under which it is now kept with all that it calls, if it can be."""
    if not hasattr(library, "stored_as"):
        is_ours = isinstance(library, Part)
        module = library._final_module if is_ours else library._get_module_for_linking()
        callees = [stored(each) for each in dict.fromkeys(library._linking_libraries) if is_ours]
        holds_addresses = any(each.name.startswith(_DYNAMIC) for each in module.global_variables)
        library.stored_as = None
        if all(callees) and not holds_addresses:
            library.stored_as = cache.keep_part(pickle.dumps((module.as_bitcode(), callees)))
    name: str | None = library.stored_as
    return name


def restored(name: str, generator: Any) -> Part | None:
    """None if it, or anything that it calls, is no longer kept."""
    if name not in _restored and (content := cache.kept_part(name)):
        bitcode, callees = pickle.loads(content)
        libraries = [restored(callee, generator) for callee in callees]
        if all(libraries):
            part = _restored[name] = Part(generator, name)
            part._final_module, part._linking_libraries = binding.parse_bitcode(bitcode), libraries
            part.stored_as = name
    return _restored.get(name)


class _WithoutEnvironments:
    """numba would store an address in a part's machine code, of which there is none."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def set_env(self, name: str, environment: Any) -> None:
        """Kernels make no Python objects, and so never read it."""
