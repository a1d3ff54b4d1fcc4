"""What kernels can do with a record as a whole."""

from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from dicesim.engine.backend.decorators import typed_primitive
from dicesim.engine.backend.native import type_checks
from dicesim.engine.backend.native.pointers import Pointer
from dicesim.engine.backend.native.refusals import refusal
from dicesim.engine.kernel.python_proxies import memory_of
from dicesim.engine.kernel.records import bytes_of

T = TypeVar("T")

_WORD = ir.IntType(64)
_UNLIKE = "copy needs two records, rows or piles of the same kind and size."


def _check_target(target: Any) -> Any:
    if not isinstance(target, Pointer):
        raise refusal("copy and clear work on a record, a row or a pile. A number is set with =.")
    if target.frozen:
        raise refusal(type_checks.READ_ONLY)
    return types.none


def _type_copy(target: Any, source: Any) -> Any:
    _check_target(target)
    if getattr(source, "tag", None) != target.tag:
        raise refusal(_UNLIKE)
    return types.none


def _emit_copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memmove(builder, args[0], args[1], _WORD(signature.args[0].layout.itemsize), 1)
    return context.get_dummy_value()


@typed_primitive(_type_copy, _emit_copy)
def copy(target: T, source: T) -> None:
    """Make a record, a row or a pile the same as another of its kind.

    >>> copy(state.dice, state.hand)
    >>> state.dice
    [5, 2, 5]
    """
    into, given = np.asarray(memory_of(target, to_write=True)), np.asarray(memory_of(source))
    if (into.dtype.descr, into.shape) != (given.dtype.descr, given.shape):
        raise TypeError(_UNLIKE)
    bytes_of(into)[:] = bytes_of(given)


def _emit_clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], _WORD(signature.args[0].layout.itemsize), 0)
    return context.get_dummy_value()


@typed_primitive(_check_target, _emit_clear)
def clear(target: Any) -> None:
    """Set all of a record or a row to 0, or empty a pile.

    >>> clear(state.hand)
    >>> state.hand
    []
    """
    bytes_of(memory_of(target, to_write=True))[:] = 0


copy.writes = clear.writes = True  # type: ignore[attr-defined]


def _emit_is_checked(context: Any, _: Any, signature: Any, __: Any) -> Any:
    return context.get_constant(types.boolean, getattr(signature.args[0], "checked", False))


@typed_primitive(lambda _: types.boolean, _emit_is_checked)
def is_checked(record: Any) -> bool:
    """Whether this is a checked build. A test behind it costs the other builds nothing."""
    return True
