"""What our own steps of the compiler work out is what Python does."""

import itertools
import math

import numba
import pytest

from dicesim.engine.backend.compiling.compiler import compile_kernel, entry_point
from dicesim.engine.backend.decorators import kernel

WHOLES = (0, -3, 7, 2**63 - 1, -(2**63))
FRACTIONS = (0.0, -0.0, 2.75, -2.75, math.inf, math.nan)


def compiled(function, *kinds):
    return entry_point(compile_kernel(function, kinds))


def of_wholes(a, b):
    return min(a, b), max(a, b, 5), a in (0, 7, b), int(a < b), max(a < b, a)


def of_fractions(x, y):
    return min(x, y), max(x, y), max(x, 2, y), x**2


def cut(x):
    return int(x)


@kernel
def at_most_five(number):
    if number > 5:
        raise ValueError("too many")
    return number


@kernel
def twice(number):
    return 2 * at_most_five(number)


def passed_on(number):
    return twice(number) + 1


def caught(number):
    try:
        return twice(number)
    except Exception:
        return -1


def fibonacci(steps):
    a, b = 0, 1
    for _ in range(steps):
        a, b = b, a + b
    return a


def test_extremes_and_membership_of_whole_numbers():
    fast = compiled(of_wholes, numba.int64, numba.int64)
    pairs = list(itertools.product(WHOLES, repeat=2))
    assert [fast(*pair) for pair in pairs] == [of_wholes(*pair) for pair in pairs]


def test_extremes_of_fractions_keep_the_first_of_those_that_do_not_compare():
    fast = compiled(of_fractions, numba.float64, numba.float64)
    for pair in itertools.product(FRACTIONS, repeat=2):
        assert repr(fast(*pair)) == repr(tuple(map(float, of_fractions(*pair))))


def test_int_cuts_towards_zero():
    assert list(map(compiled(cut, numba.float64), (2.75, -2.75, -0.5))) == [2, -2, 0]


def test_an_error_passes_through_every_caller_unless_one_catches_it():
    passes, catches = compiled(passed_on, numba.int64), compiled(caught, numba.int64)
    assert (passes(5), catches(5), catches(6)) == (11, 10, -1)
    with pytest.raises(ValueError, match="too many"):
        passes(6)


def test_variables_that_a_loop_hands_round_keep_their_values():
    assert list(map(compiled(fibonacci, numba.int64), range(8))) == [0, 1, 1, 2, 3, 5, 8, 13]
