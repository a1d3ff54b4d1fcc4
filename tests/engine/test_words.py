"""Each primitive gives the same answer compiled, as plain Python, and by an obvious route."""

import functools

import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dicesim.engine.backend import int64
from dicesim.engine.backend.compiling.compiler import compile_kernel, entry_point
from dicesim.engine.backend.native import type_of
from dicesim.engine.kernel import bitsets
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import Array, Record, array, new
from tests.processes import python

WORDS = st.integers(-(2**63), 2**63 - 1)


class Sheet(Record):
    row: Array[int] = array(70, of=np.int8)
    answers: Array[int] = array(10)


def work_out(sheet, a, b, places):
    sheet.answers[0] = int64.add(a, b)
    sheet.answers[1] = int64.multiply(a, b)
    sheet.answers[2] = int64.multiply_high(a, b)
    sheet.answers[3] = int64.shift_left(a, places)
    sheet.answers[4] = int64.shift_right(a, places)
    sheet.answers[5] = bitsets.size(a)
    sheet.answers[6] = bitsets.lowest(a)
    sheet.answers[7] = bitsets.highest(a)
    sheet.answers[8] = bitsets.nth(a, places % bitsets.size(a))
    sheet.answers[9] = int64.bytes_equal(sheet.row, 3, -1)


@functools.cache
def compiled():
    signature = numba.void(type_of(new(Sheet)), *[numba.int64] * 3)
    return entry_point(compile_kernel(work_out, signature))


@given(WORDS.filter(bool), WORDS, st.integers(0, 63))
def test_primitives_agree_with_unbounded_arithmetic(a, b, places):
    x, y = a % 2**64, b % 2**64
    members = [bit for bit in range(64) if x >> bit & 1]
    expected = [x + y, x * y, x * y >> 64, x << places, x >> places]
    expected += [len(members), members[0], members[-1], members[places % len(members)], y]
    for run in (compiled(), lambda sheet, *rest: work_out(plain(sheet), *rest)):
        sheet = new(Sheet)
        sheet.row[3:67] = [-(y >> bit & 1) for bit in range(64)]
        run(sheet, a, b, places)
        assert [int(n) % 2**64 for n in sheet.answers] == [n % 2**64 for n in expected]


def test_a_processor_without_the_special_instructions_gets_the_same_answers(pytestconfig):
    script = (
        f"from {__name__} import *; test_primitives_agree_with_unbounded_arithmetic(); print(1)"
    )
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    done = python("-c", f"import conftest; {script}", cwd=pytestconfig.rootpath, **generic)
    assert done.stdout == "1\n"
