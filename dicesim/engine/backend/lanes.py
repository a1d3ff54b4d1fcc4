"""Arithmetic on a fixed number of 32-bit floats at once, which gives the same bits everywhere.

No multiplication is fused with an addition, and a sum is folded in halves. So the result does not
depend on how wide the processor's vectors are. In plain Python, lanes are a NumPy array.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types

from dicesim.engine.backend.decorators import typed_primitive
from dicesim.engine.kernel.python_proxies import memory_of

LANES = 64
ROW = np.dtype((np.float32, (LANES,)))  # lanes as a record holds them
Lanes = Any

_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("lanes")
extending.register_model(_LanesType)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _VECTOR)
)


def _giving(kind: Any, emit: Callable[..., Any]) -> Callable[[Any], Any]:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        made = emit(builder, *values)
        return context.get_dummy_value() if kind is types.none else made

    return typed_primitive(lambda *_: kind, lower)


def _emit_load(builder: Any, row: Any) -> Any:
    return builder.load(builder.bitcast(row, _VECTOR.as_pointer()), align=4)


@_giving(_LANES, _emit_load)
def load(row: Any) -> Lanes:
    return memory_of(row).copy()


def _emit_store(builder: Any, row: Any, lanes: Any) -> None:
    builder.store(lanes, builder.bitcast(row, _VECTOR.as_pointer()), align=4)


@_giving(types.none, _emit_store)
def store(row: Any, lanes: Lanes) -> None:
    memory_of(row, to_write=True)[:] = lanes


def _emit_all_of(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), builder.fptrunc(number, _FLOAT), _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))


@_giving(_LANES, _emit_all_of)
def all_of(number: float) -> Lanes:
    return np.full(LANES, number, np.float32)


def _emit_plus_scaled(builder: Any, lanes: Any, more: Any, factor: Any) -> Any:
    return builder.fadd(lanes, builder.fmul(more, _emit_all_of(builder, factor)))


@_giving(_LANES, _emit_plus_scaled)
def plus_scaled(lanes: Lanes, more: Lanes, factor: float) -> Lanes:
    return lanes + more * np.float32(factor)


def _emit_times(builder: Any, first: Any, second: Any) -> Any:
    return builder.fmul(first, second)


@_giving(_LANES, _emit_times)
def times(first: Lanes, second: Lanes) -> Lanes:
    return first * second


def _emit_where_above(builder: Any, lanes: Any, limits: Any, above: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", lanes, limits), above, other)


@_giving(_LANES, _emit_where_above)
def where_above(lanes: Lanes, limits: Lanes, above: Lanes, other: Lanes) -> Lanes:
    """From `above` where a lane is over its limit, and from `other` elsewhere."""
    return np.where(lanes > limits, above, other)


def _emit_dot(builder: Any, first: Any, second: Any) -> Any:
    sums, width = builder.fmul(first, second), LANES
    while width > 1:
        width //= 2
        halves = (ir.VectorType(_INDEX, width)(list(range(k, k + width))) for k in (0, width))
        sums = builder.fadd(*(builder.shuffle_vector(sums, sums, half) for half in halves))
    return builder.fpext(builder.extract_element(sums, _INDEX(0)), ir.DoubleType())


@_giving(types.float64, _emit_dot)
def dot(first: Lanes, second: Lanes) -> float:
    sums = first * second
    while len(sums) > 1:
        sums = sums[: len(sums) // 2] + sums[len(sums) // 2 :]
    return float(sums[0])
