"""Decorators for the functions that run both as plain Python and compiled."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import types
from numba.extending import lower_builtin, register_jitable, type_callable

from dicesim.engine.backend.compiling.parts import PartCompiler

F = TypeVar("F", bound=Callable[..., Any])
Emitter = Callable[[Any, Any, Any], Any]

# Without numba's runtime (`_nrt`) a kernel cannot allocate, and pays for no reference counts.
JIT_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_UNWRAPPED = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "pipeline_class": PartCompiler}
CALLED = {**JIT_OPTIONS, **_UNWRAPPED, "forceinline": False}
INLINED = {**CALLED, "forceinline": True}


def kernel(function: F) -> F:
    """Have a function compiled into each of its callers, which suits a small or a busy one.

    It is optional: whatever a game calls is compiled. From Python it stays plain Python.

    >>> @kernel
    ... def doubled(damage):
    ...     return 2 * damage
    >>> doubled(4)
    8
    """
    register_jitable(**INLINED)(function)
    return inlined(function)


def subroutine(function: F) -> F:
    """Have a large function compiled once and called, which keeps a large game's compile short.

    >>> @subroutine
    ... def upkeep(gold):
    ...     return max(gold - 3, 0)
    >>> upkeep(5)
    2
    """
    register_jitable(**CALLED)(function)
    function.is_inlined = False  # type: ignore[attr-defined]
    return function


def in_bulk(function: F) -> F:
    """`kernel` for long loops in a game in the box, where no others are vectorised.

    In your own game it is the same as `kernel`, since any loop may be vectorised.

    >>> @in_bulk
    ... def heal_all(healths):
    ...     for place in range(len(healths)):
    ...         healths[place] += 1
    >>> heal_all(state.hand)
    >>> state.hand
    [6, 3, 6]
    """
    function.has_long_loops = True  # type: ignore[attr-defined]
    return kernel(function)


def inlined(function: F) -> F:
    """`kernel` for a function that is made at run time, and so is copied before it is compiled."""
    function.is_inlined = True  # type: ignore[attr-defined]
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

    return typed_primitive(_of_whole_numbers, lower)


def _of_whole_numbers(*given: Any) -> Any:
    return None if any(isinstance(kind, types.Float) for kind in given) else types.int64


def python_only(function: F) -> F:
    """Mark a function whose calls vanish from compiled code."""
    function.vanishes = True  # type: ignore[attr-defined]
    return typed_primitive(lambda *_: types.none, no_value)(function)


def no_value(context: Any, *_: Any) -> Any:
    """The code for what is known from its type alone."""
    return context.get_dummy_value()


def typed_primitive(returns: Callable[..., Any], lower: Callable[..., Any]) -> Callable[[F], F]:
    """`returns` gives the result's type from those of up to six arguments."""

    def typer(a: Any = 0, b: Any = 0, c: Any = 0, d: Any = 0, e: Any = 0, f: Any = 0) -> Any:
        return returns(*(given for given in (a, b, c, d, e, f) if isinstance(given, types.Type)))

    def mark(function: F) -> F:
        type_callable(function)(lambda _: typer)
        lower_builtin(function, types.VarArg(types.Any))(
            lambda context, builder, signature, values: lower(
                context, builder, signature, values[: len(signature.args)]
            )
        )
        function.compiled_as = lower  # type: ignore[attr-defined]
        return function

    return mark
