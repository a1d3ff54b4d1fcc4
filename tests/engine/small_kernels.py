"""Writes small kernels at random, from the part of Python that the manual allows."""

import random

HEAD = """\
import math
import numpy as np
from dicesim import kit

STEPS, WEIGHTS, PRICES = (3, -1, 4, 0), (0.1, 0.2, 0.7), np.array([5, 1, 9])

class Unit(kit.Record):
    health: int

class Squad(kit.Record):
    leader: Unit

class State(kit.Record):
    whole: int
    part: float
    flag: bool
    row: kit.Array[int] = kit.array(4)
    small: kit.Array[int] = kit.array(3, of=np.int8)
    parts: kit.Array[float] = kit.array(3)
    flags: kit.Array[bool] = kit.array(3)
    hand: kit.Pile[int] = kit.pile(6)
    boss: Unit
    squad: Squad
    units: kit.Array[Unit] = kit.array(3)
    crowd: kit.Pile[Unit] = kit.pile(3)

def scaled(number, by=2, plus=0):
    return number * by + plus

def deal(state, a, b):
    for k in range(3):
        state.row[k], state.small[k], state.parts[k] = a % 9 - k, b % 100 + k, a % 7 / 10 + k / 10
        state.flags[k], state.units[k].health = a % 3 == k, k
    for k in range(b % 4):
        kit.put(state.hand, a if k else 2)
    kit.put_blank(state.crowd)
"""

# In a form, a capital between braces stands for an expression of that kind: I for a whole number,
# F a fraction, B a switch, N a whole number or a switch, U a unit, R a row and K a small index.
LEAVES = {
    "I": ["a", "b", "a", "b", "2", "-3", "7", "0", "state.whole", "len(state.hand)", "2**62"],
    "F": ["x", "x", "0.5", "-2.5", "3.0", "state.part", "state.parts[1]"],
    "B": ["on", "True", "False", "state.flag", "state.flags[1]", "(a > b)"],
    "U": ["state.boss", "state.units[0]", "state.squad.leader", "state.crowd[0]", "me"],
    "R": ["state.row", "state.small", "state.hand"],
    "K": ["0", "1", "2", "(a % 3)", "(b % 3)"],
}
FORMS = {
    "I": [
        *(f"({{N}} {sign} {{N}})" for sign in ("+", "-", "*", "//", "%", "<<", ">>")),
        *(f"({{I}} {sign} {{N}})" for sign in ("&", "|", "^")),
        *("(-{N})", "(~{I})", "(+{N})", "abs({N})", "({N} ** {K})", "pow({K}, {I} % 99)"),
        *("int({F})", "int({B})", "round({F})", "round({I})", "math.floor({F})", "math.ceil({F})"),
        *("min({I}, {N})", "max({N}, {I}, {I})", "divmod({I}, {I})[1]", "math.gcd({I}, {K})"),
        *("sum({R})", "min({R})", "max({R})", "sum(state.flags)", "sum(({I}, {I}))", "len({R})"),
        *("kit.count({R}, {N})", "{R}[{K}]", "{R}[{I}]", "STEPS[{I}]", "int(PRICES[{K}])"),
        *("({I} if {B} else {I})", "({I} or {I})", "({I} and {I})", "{U}.health"),
        *("scaled({I})", "scaled({N}, plus={I})", "math.trunc({F})", "len(range({K}, {K}))"),
    ],
    "F": [
        *(f"({{F}} {sign} {{F}})" for sign in ("+", "-", "*", "/", "//", "%")),
        *("({K} / {N})", "({F} * {N})", "(-{F})", "abs({F})", "float({N})", "({B} / {B})"),
        *("math.sqrt({F})", "math.sqrt({K})", "(2.0 ** -{K})", "({F} ** 2)", "max({F}, {F})"),
        *("round(a % 999 / 1000 + 2, 2)", "round(2.675 * (b + 1), 2)", "(({K} + 2.0) ** -1)"),
        *("sum(state.parts)", "sum(WEIGHTS)", "WEIGHTS[{K}]", "({F} if {B} else {F})"),
        *("math.log({F} * 0 + {K} // 2)", "math.fabs({F})", "round({F}, {K})", "({F} or {F})"),
    ],
    "B": [
        *(f"({{N}} {sign} {{N}})" for sign in ("<", "<=", "==", "!=")),
        *("({F} < {F})", "({F} == {K})", "({I} < {I} <= {I})", "(not {N})", "(not {F})"),
        *("({B} and {B})", "({B} or {B})", "({B} & {B})", "({B} ^ {B})", "bool({I})"),
        *("({N} in {R})", "({I} not in STEPS)", "any({R})", "all({R})", "(not state.hand)"),
        *("({U} is {U})", "({U} is not {U})", "({R} is {R})", "({U} is state.squad)"),
        *("({B} is True)", "({B} is not False)", "({U} is None)", "(({I}, {I}) < ({I}, {I}))"),
    ],
    "U": ["state.units[{K}]", "({U} if {B} else {U})"],
}
STATEMENTS = [
    *("state.whole = {N}", "state.whole += {N}", "state.whole *= {I}", "state.whole //= {N}"),
    *("state.part = {F}", "state.part = {N}", "state.flag = {B}", "state.flag = {I}"),
    *("state.row[{K}] = {N}", "state.small[{K}] = {I}", "state.small[{K}] -= {N}"),
    *("{U}.health += {N}", "me = {U}", "a, b = {I}, {I}", "a <<= {K}", "b -= {N}", "x /= {F}"),
    *("kit.put(state.hand, {N})", "kit.sort({R})", "state.whole = kit.draw(state.hand)"),
    "if {B}:\n        state.whole = {I}\n    elif {I}:\n        state.flag = {B}",
    "for k, u in enumerate(state.units):\n        if u is not {U}:\n            u.health += k",
    "for p, q in zip(state.row, {R}):\n        state.whole += p * q - {N}",
    "for k in range({K}, -2, -1):\n        state.whole = state.whole * 3 + k",
    "for card in state.hand:\n        if card > {I}:\n            break\n        a += card",
    "while abs(b) > 2:\n        b //= 2 + {K}\n        state.whole += 1",
    "assert {B} or a",
]


class _Filler(dict):
    def __init__(self, generator, depth):
        self._generator, self._depth = generator, depth

    def __missing__(self, kind):
        choice = self._generator.choice
        kind = choice("IIB") if kind == "N" else kind
        if not self._depth or kind not in FORMS or self._generator.random() < 0.2:
            return choice(LEAVES[kind])
        return choice(FORMS[kind]).format_map(_Filler(self._generator, self._depth - 1))


def kernels_from(seed):
    """The bodies of kernels in which every statement and every form comes at least once."""
    generator = random.Random(seed)
    stores = {"I": "state.whole = ", "F": "state.part = ", "B": "state.flag = ", "U": "me = "}
    lines = [stores[kind] + form for kind, forms in FORMS.items() for form in forms] + STATEMENTS
    return [line.format_map(_Filler(generator, generator.choice((0, 0, 1)))) for line in lines]


def source_of(bodies):
    """`run` calls the kernel of a number."""
    kernels = [
        f"def kernel_{k}(state, a, b, x, on):\n    me = state.units[1]\n    {body}\n"
        "    me.health += 10\n    state.row[3], state.parts[2] = a ^ b, x\n"
        for k, body in enumerate(bodies)
    ]
    calls = (f"    if k == {k}: kernel_{k}(state, a, b, x, on)" for k in range(len(bodies)))
    run = "\n".join(["def run(k, state, a, b, x, on):\n    deal(state, a, b)", *calls])
    return "\n".join([HEAD, *kernels, run])
