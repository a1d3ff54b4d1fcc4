"""Holds a designer's compiled arithmetic to Python's: the same number, or else an error."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import ir

from dicesim.engine.backend.compiling.guards import call_of, callee_of
from dicesim.engine.backend.compiling.mistakes import Mistake
from dicesim.engine.backend.compiling.sites import PAST_THE_LIMIT, PastTheLimit, site_of
from dicesim.engine.backend.decorators import kernel, typed_primitive
from dicesim.engine.backend.rewriting.reductions import TALLY
from dicesim.engine.game.source_lines import SourceLine

_LOWEST, _LIMIT = -(2**63), 2.0**63
_WHOLE = types.Integer | types.Boolean


def _overflow_test(instruction: str, *, may_count: bool = False) -> Callable[..., Any]:
    """For `(result, a, b)` of any types. Only whole numbers can fail it."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        counts = may_count and isinstance(signature.args[2], types.Boolean)
        if counts or not all(isinstance(kind, _WHOLE) for kind in signature.args):
            return llvm.IntType(1)(0)
        pairs = zip(args[1:], signature.args[1:], strict=True)
        operands = (context.cast(builder, *pair, types.int64) for pair in pairs)
        return builder.extract_value(getattr(builder, instruction)(*operands), 1)

    def test(result: Any, a: Any, b: Any) -> bool:
        return isinstance(result, int) and not _LOWEST <= result < -_LOWEST

    return typed_primitive(lambda *_: types.boolean, emit)(test)


_sum_passes, _difference_passes, _product_passes = (
    _overflow_test(f"s{name}_with_overflow") for name in ("add", "sub", "mul")
)


# Of a sum that was a comprehension. No loop lasts long enough to count up to the limit.
_tally_passes = _overflow_test("sadd_with_overflow", may_count=True)


def _emit_is_whole(context: Any, _: Any, signature: Any, __: Any) -> Any:
    return context.get_constant(types.boolean, isinstance(signature.args[0], _WHOLE))


@typed_primitive(lambda _: types.boolean, _emit_is_whole)
def _is_whole(value: Any) -> bool:
    return isinstance(value, int)


def _emit_as_number(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return context.cast(builder, args[0], signature.args[0], signature.return_type)


@typed_primitive(lambda v: types.int64 if isinstance(v, types.Boolean) else v, _emit_as_number)
def _as_number(value: Any) -> Any:
    """numba gives True and False arithmetic of their own, in which ~True is False."""
    return int(value) if isinstance(value, bool) else value


def _emit_stop_if(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    with builder.if_then(args[0], likely=False):
        context.call_conv.return_user_exc(builder, PastTheLimit, (signature.args[1].literal_value,))
    return context.get_dummy_value()


@typed_primitive(
    lambda _, site: types.none if isinstance(site, types.IntegerLiteral) else None, _emit_stop_if
)
def _stop_if(has_passed: bool, site: int) -> None:
    if has_passed:
        raise PastTheLimit(site)


@kernel
def _sign_passes(result: Any, number: Any) -> bool:
    return _is_whole(result) and number == _LOWEST


@kernel
def _quotient_passes(result: Any, number: Any, divisor: Any) -> bool:
    return _is_whole(number) and number == _LOWEST and divisor == -1


@kernel
def _divisor_passes(result: int, first: int, second: int) -> bool:
    return result == _LOWEST


@kernel
def _rounding_passes(result: Any, number: Any, places: int = 0) -> bool:
    return _is_whole(result) and not _is_whole(number) and not -_LIMIT <= number < _LIMIT


@kernel
def _total_passes(result: Any, items: Any, start: Any = 0) -> bool:
    total, has_passed = start, False
    for item in items:
        has_passed |= _sum_passes(result, total, item)
        total = total if has_passed else total + item
    return has_passed


@kernel
def _power_passes(result: Any, base: Any, exponent: Any) -> bool:
    if exponent < 0 and _is_whole(result) and abs(base) != 1:
        raise ValueError(
            "a whole number is raised to a negative power, which compiled code would make 0. "
            "Write the base as a fraction, as in 2.0 ** n."
        )
    _check_domain(result, base, exponent)
    return _is_whole(result) and math.pow(abs(float(base)), exponent) >= _LIMIT


@kernel
def _check_domain(result: Any, first: Any, second: Any = 0) -> bool:
    if not math.isfinite(result) and math.isfinite(first) and math.isfinite(second):
        raise ValueError("this has no answer, or one that is too large.")
    return False


@kernel
def _rounded(number: Any) -> int:
    """numba would take a whole number through a float, and lose its last digits."""
    return int(number) if _is_whole(number) else round(number)


def _emit_rounding_error(_: Any, builder: Any, __: Any, args: Any) -> Any:
    double = llvm.DoubleType()
    fused = builder.module.declare_intrinsic(
        "llvm.fma", [double], llvm.FunctionType(double, [double] * 3)
    )
    return builder.call(fused, [*args, builder.fneg(builder.fmul(*args))])


@typed_primitive(lambda *_: types.float64, _emit_rounding_error)
def _rounding_error(a: float, b: float) -> float:
    """What the product loses as a float."""
    return float(Fraction(a) * Fraction(b) - Fraction(a * b))


@kernel
def _rounded_to(number: float, places: int) -> float:
    """2.675 lies a hair under that in binary, which numba would lose as it multiplies by 100."""
    scale = 10.0**places
    scaled = number * scale
    if abs(scaled) >= 2.0**52:  # It has no such places.
        return number
    error = _rounding_error(float(number), scale) if abs(scaled) % 1 == 0.5 else 0.0
    return round(scaled + math.copysign(0.5, error)) / scale if error else round(number, places)


@kernel
def _as_places(places: int) -> int:
    """The processor would shift by the lowest six bits alone."""
    if places < 0:
        raise ValueError("a number is shifted by a negative number of places.")
    return min(places, 63)


@kernel
def _shift_passes(result: int, number: int, places: int) -> bool:
    return number != 0 and (places == 63 or result >> places != number)


_MAY_HAVE_NO_ANSWER = (
    *("sqrt", "log", "log2", "log10", "log1p", "exp", "expm1", "pow", "gamma", "lgamma"),
    *("acos", "asin", "acosh", "atanh", "cosh", "sinh"),
)
# By what is worked out: whether it has passed 2^63, from its result and its operands.
_TESTS: dict[Any, Any] = {
    operator.add: _sum_passes,
    operator.sub: _difference_passes,
    operator.mul: _product_passes,
    operator.lshift: _shift_passes,
    operator.floordiv: _quotient_passes,
    divmod: _quotient_passes,
    operator.pow: _power_passes,
    pow: _power_passes,
    operator.neg: _sign_passes,
    abs: _sign_passes,
    math.gcd: _divisor_passes,
    **dict.fromkeys((int, round, math.floor, math.ceil, math.trunc), _rounding_passes),
    **{getattr(math, name): _check_domain for name in _MAY_HAVE_NO_ANSWER},
    sum: _total_passes,
}
# These take True and False as 1 and 0, as +, - and * do by themselves.
_OF_NUMBERS = {*_TESTS, operator.invert, operator.rshift, float} - {
    *(operator.add, operator.sub, operator.mul, sum)
}


def check_arithmetic(code: Any, function: Any, *, checked: bool) -> None:
    for block in code.blocks.values():
        statements, block.body = block.body, []
        for statement in statements:
            if isinstance(statement, ir.Assign):
                block.body += _guarded(code, block, statement, function, checked)
            else:
                block.body.append(statement)


def _guarded(code: Any, block: Any, statement: Any, function: Any, checked: bool) -> list[Any]:
    """The test comes after the operation, so that a slip in that is reported as itself."""
    value, loc = statement.value, statement.loc
    if checked and isinstance(value, ir.Const | ir.Global | ir.FreeVar):
        _refuse_too_large(value.value, loc)
    operation, operands = _operation_of(code, value)
    before: list[Any] = []

    def convert(place: int, conversion: Callable[..., Any]) -> None:
        before.extend(call_of(block, conversion, [operands[place]], loc=loc))
        operands[place] = before[-1].target

    if operation in _OF_NUMBERS:
        for place in range(len(operands)):
            convert(place, _as_number)
    if operation in (operator.lshift, operator.rshift) and checked:
        convert(1, _as_places)
    if operation is round:
        before.append(call_of(block, _rounded_to if operands[1:] else _rounded, [], loc=loc)[0])
        value.func = before[-1].target
    _set_operands(value, operands)
    if operation not in _TESTS or not operands or not (checked or operation in (operator.pow, pow)):
        return [*before, statement]
    result, site = block.scope.make_temp(loc), block.scope.make_temp(loc)
    is_a_tally = operation is operator.add and operands[0].name.startswith(TALLY)
    test = call_of(
        block, _tally_passes if is_a_tally else _TESTS[operation], [result, *operands], loc=loc
    )
    number = ir.Assign(ir.Const(site_of(function.__code__, loc.line), loc), site, loc)
    stop = call_of(block, _stop_if, [test[-1].target, site], loc=loc)
    after = ir.Assign(result, statement.target, loc)
    return [*before, ir.Assign(value, result, loc), *test, number, *stop, after]


def _operation_of(code: Any, value: Any) -> tuple[Any, list[Any]]:
    kind = value.op if isinstance(value, ir.Expr) else None
    if kind == "unary":
        return value.fn, [value.value]
    if kind in ("binop", "inplace_binop"):
        return value.fn if kind == "binop" else value.immutable_fn, [value.lhs, value.rhs]
    if kind == "call" and not value.kws and value.vararg is None:
        callee = callee_of(code, value)
        if any(callee is known for known in (*_TESTS, float)):
            return callee, list(value.args)
    return None, []


def _set_operands(value: Any, operands: list[Any]) -> None:
    if operands and value.op == "unary":
        (value.value,) = operands
    elif operands and value.op == "call":
        value.args = operands
    elif operands:
        value.lhs, value.rhs = operands


def _refuse_too_large(constant: Any, loc: Any) -> None:
    for number in constant if isinstance(constant, tuple) else [constant]:
        if isinstance(number, int) and not _LOWEST <= number < -_LOWEST:
            raise Mistake(SourceLine(loc.filename, loc.line), PAST_THE_LIMIT)
