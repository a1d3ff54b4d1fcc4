"""Compiled code gives what plain Python gives, or else an error. It is never wrong in silence."""

import itertools
import os

import numba
import pytest

import dicesim
from dicesim.engine.backend.compiling.compiler import compile_kernel, entry_point
from dicesim.engine.backend.compiling.sites import PastTheLimit
from dicesim.engine.backend.native import type_of
from dicesim.engine.game.loading import run_file
from dicesim.engine.kernel.python_proxies import as_data, plain
from dicesim.engine.kernel.records import allocate, dtype_of
from dicesim.engine.play import faults
from tests.engine.small_kernels import kernels_from, source_of

SEEDS = range(int(os.environ.get("DICESIM_KERNEL_SEEDS", 1)))
WHOLES = (0, 1, -1, 5, -7, 70, 2**31, 2**63 - 1, -(2**63))
INPUTS = [
    (a, b, x, on)
    for (a, b), (x, on) in zip(
        itertools.product(WHOLES, (0, 1, -1, 3, 64, 200)),
        itertools.cycle([(0.0, True), (2.5, False), (-0.5, True), (3.5, True), (1e30, False)]),
    )
]


def outcome(module, play):
    state = allocate(dtype_of(module.State))
    try:
        play(state)
    except Exception as error:
        return error
    return as_data(plain(state))


def disagreements(module, bodies):
    kinds = (type_of(dtype_of(module.State), checked=True), *numba.typeof((1, 1, 0.5, True)))
    signature = numba.void(numba.int64, *kinds)
    compiled = entry_point(compile_kernel(module.run, signature, checked=True))
    for (k, body), given in itertools.product(enumerate(bodies), INPUTS):
        fast = outcome(module, lambda state, k=k, given=given: compiled(k, state, *given))
        if isinstance(fast, PastTheLimit):
            if (
                all(abs(number) < 8 for number in given)
                and "2**62" not in body
                and "<<" not in body
            ):
                yield f"{body} at {given}: a false alarm"
            continue
        slow = outcome(module, lambda s, k=k, given=given: module.run(k, plain(s), *given))
        if isinstance(fast, Exception) != isinstance(slow, Exception) or (
            isinstance(fast, dict) and fast != slow
        ):
            yield f"{body} at {given}: {differing(fast, slow)}, not {differing(slow, fast)}"


def differing(own, other):
    if isinstance(own, dict) and isinstance(other, dict):
        return {name: value for name, value in own.items() if value != other[name]}
    return repr(own) if isinstance(own, Exception) else "no error"


@pytest.mark.parametrize("seed", SEEDS)
def test_small_kernels_do_the_same_compiled_and_plain(write, seed):
    bodies = kernels_from(seed)
    module = run_file(write("kernels.py", source_of(bodies)))
    with faults._summing_in_order(module.run):
        firsts = {found.partition(" at (")[0]: found for found in disagreements(module, bodies)}
    assert not firsts, "\n".join(firsts.values())


def test_a_common_divisor_of_2_to_the_63_is_an_error(write):
    bodies = ["state.whole = math.gcd(a, 0)"]
    assert not list(disagreements(run_file(write("kernels.py", source_of(bodies))), bodies))


GAME = """\
from dicesim import kit

class Rules(kit.Rules):
    slip: int = 0

class Monster(kit.Record):
    wounds: int

class State(kit.Record):
    gold: int
    monsters: kit.Array[Monster] = kit.array(4)

def setup(state, rules, seating, chance):
    me = state.monsters[0]
    for monster in state.monsters:
        monster.wounds += monster is not me
    state.gold = 1
    for _ in range(62 + (rules.slip == 1)):
        state.gold *= 2
    if rules.slip == 2:
        state.gold = (
            state.gold * 6 % 7
        )

def result(state, rules, outcome):
    outcome.counters[0][0] = state.monsters[0].wounds
    outcome.counters[1][0] = state.monsters[1].wounds

GAME = kit.Game(
    name="stake", rules=Rules, state=State, seats=1, setup=setup, result=result,
    counters=["mine", "other"],
)
"""


def test_a_record_is_itself_and_no_other(write):
    counters = dicesim.simulate(write("stake.py", GAME), games=9).counters
    assert counters["mean"].tolist() == [0, 1]


@pytest.mark.parametrize(("slip", "line"), [(1, 19), (2, 22)], ids=["stored", "on the way"])
@pytest.mark.parametrize("remark", ["", "    # Lines move, and nothing is compiled again.\n"])
def test_passing_2_to_the_63_is_an_error_with_its_line(write, slip, line, remark):
    game = write("stake.py", GAME.replace("    state.gold = 1\n", f"{remark}    state.gold = 1\n"))
    place = rf"stake.py, line {line + bool(remark)}: a whole number passes the limit of 2\^63"
    with pytest.raises(dicesim.InputError, match=place):
        dicesim.simulate(game, games=9, rules={"slip": slip})
