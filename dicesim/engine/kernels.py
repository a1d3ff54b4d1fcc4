"""Decorators for the functions that run both as plain Python and compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import types
from numba.extending import lower_builtin, register_jitable, type_callable

F = TypeVar("F", bound=Callable[..., Any])
Emitter = Callable[[Any, Any, Any], Any]

# Without numba's runtime (`_nrt`) a kernel cannot allocate, and pays for no reference counts.
JIT_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def kernel(function: F) -> F:
    """Mark a function that compiled code may call. From Python it stays plain Python."""
    unwrapped = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    register_jitable(forceinline=True, **unwrapped, **JIT_OPTIONS)(function)
    return function


def primitive(emit: Emitter) -> Callable[[F], F]:
    """Compile a function that returns a 64-bit integer to the instructions that `emit` builds.

    `emit` takes numba's context, the LLVM builder and the arguments: numbers as 64-bit integers,
    and a record's row as its address. The decorated body says the same in plain Python.
    """

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = [
            context.cast(builder, value, given, types.int64)
            if isinstance(given, types.Integer | types.Boolean)
            else value
            for value, given in zip(values, signature.args, strict=True)
        ]
        return emit(context, builder, arguments)

    return lambda function: _compile_as(function, types.int64, lower)


def python_only(function: F) -> F:
    """Mark a function whose calls vanish from compiled code."""
    return _compile_as(function, types.none, lambda context, *_: context.get_dummy_value())


def _compile_as(function: F, returns: Any, lower: Callable[..., Any]) -> F:
    def typer(a: Any = 0, b: Any = 0, c: Any = 0, d: Any = 0, e: Any = 0, f: Any = 0) -> Any:
        return returns

    type_callable(function)(lambda _: typer)
    lower_builtin(function, types.VarArg(types.Any))(
        lambda context, builder, signature, values: lower(
            context, builder, signature, values[: len(signature.args)]
        )
    )
    function.compiled_as = lower  # type: ignore[attr-defined]
    return function
