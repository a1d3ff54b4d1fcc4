"""Writes small kernels at random, from the part of Python that the manual allows."""

import random

HEAD = """\
import math
from typing import Literal
import numpy as np
from dicesim import kit

STEPS, WEIGHTS, PRICES = (3, -1, 4, 0), (0.1, 0.2, 0.7), np.array([5, 1, 9])

FACES, HIT = ("miss", "hit", "crit"), "hit"
WORTH = {"hit": 1, "crit": 3}
Stop, Buy = kit.move("stop"), kit.move("buy", "place")
Aim = kit.move("aim", "at", face=Literal[FACES])

class Unit(kit.Record):
    health: int

    @property
    def worth(self):
        return 2 * self.health

    def hurt(self, by, *, least=0):
        self.health = max(self.health - by, least)
        return self.health

class Squad(kit.Record):
    leader: Unit

    @property
    def health(self):
        return self.leader.health + self.leader.worth

    def hurt(self, by):
        return self.leader.hurt(2 * by, least=-9)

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
    crowd: kit.Pile[Unit] = kit.pile(5)
    face: Literal[FACES]
    mood: Literal["crit", "calm", "hit"]
    dice: kit.Pile[Literal[FACES]] = kit.pile(5)
    pending: int

def scaled(number, by=2, plus=0):
    return number * by + plus

def capped(number, least=-5, *, most, by=1):
    return min(max(number * by, least), most)

def deal(state, a, b):
    for k in range(3):
        state.row[k], state.small[k], state.parts[k] = a % 9 - k, b % 100 + k, a % 7 / 10 + k / 10
        state.flags[k], state.units[k].health = a % 3 == k, k
    for k in range(b % 4):
        kit.put(state.hand, a if k else 2)
    for k in range(1 + a % 3):
        kit.put_blank(state.crowd).health = k - b % 2
        kit.put(state.dice, FACES[(b + k * k) % 3])
    state.face = FACES[a % 3]
    state.pending = (Stop(), Buy(b), Aim(-b, state.face))[b % 3]
"""

# In a form, a capital between braces stands for an expression of that kind: I for a whole number,
# F a fraction, B a switch, N a whole number or a switch, U a unit, R a row, S a slice,
# W a word and K a small index.
LEAVES = {
    "I": ["a", "b", "a", "b", "2", "-3", "7", "0", "state.whole", "len(state.hand)", "2**62"],
    "F": ["x", "x", "0.5", "-2.5", "3.0", "state.part", "state.parts[1]"],
    "B": ["on", "True", "False", "state.flag", "state.flags[1]", "(a > b)"],
    "U": ["state.boss", "state.units[0]", "state.squad.leader", "state.crowd[0]", "me"],
    "R": ["state.row", "state.small", "state.hand"],
    "S": ["state.hand[:b]", "state.row[1:]", "state.small[::-1]", "state.row[a % 5 - 2 : b]"],
    "W": ["state.face", "state.dice[0]", "'crit'", "HIT", "FACES[b % 3]"],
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
        *("{R}[-1]", "{R}[-{K}]", "(a, x)[-2]", "state.units[-1].worth", "state.squad.health"),
        *("{U}.hurt({K}, least=-1)", "state.squad.hurt({K})", "capped({K}, most=b, by=3)"),
        *("sum({S})", "len({S})", "max({S}, default=-4)", "min({S})", "sum(sorted({R})[-2:])"),
        *("sum(p * {K} for p in {R} if p > {I})", "len([p for p in {S} if p % 2])"),
        *("sum((p > q for p in {R} for q in {S}), b)", "max(u.worth - b for u in state.crowd)"),
        *("max(state.units, key=lambda u: (u.worth - b) % 3).health", "len(set({R}))"),
        *("min((p % 3, k) for k, p in enumerate({R}))[1]", "sum({{p % 3 for p in {S}}})"),
        *("sum(max(p + a % 2 for a in STEPS) for p in {R})", "next((p for p in {R} if p > 1), b)"),
        *("state.dice.count({W})", "{R}.index({K})", "kit.count({S}, {K})", "state.hand.pop()"),
        *("WORTH[{W}]", "WORTH.get({W}, b)", "int({W} in WORTH)"),
        *("scaled(n := {K}, n)", "({K}, (n := b + 1) if on else (n := 0), n)[1]"),
    ],
    "F": [
        *(f"({{F}} {sign} {{F}})" for sign in ("+", "-", "*", "/", "//", "%")),
        *("({K} / {N})", "({F} * {N})", "(-{F})", "abs({F})", "float({N})", "({B} / {B})"),
        *("math.sqrt({F})", "math.sqrt({K})", "(2.0 ** -{K})", "({F} ** 2)", "max({F}, {F})"),
        *("round(a % 999 / 1000 + 2, 2)", "round(2.675 * (b + 1), 2)", "(({K} + 2.0) ** -1)"),
        *("sum(state.parts)", "sum(WEIGHTS)", "WEIGHTS[{K}]", "({F} if {B} else {F})"),
        *("math.log({F} * 0 + {K} // 2)", "math.fabs({F})", "round({F}, {K})", "({F} or {F})"),
        "sum(p / 3 for p in state.parts[: {K}])",
    ],
    "B": [
        *(f"({{N}} {sign} {{N}})" for sign in ("<", "<=", "==", "!=")),
        *("({F} < {F})", "({F} == {K})", "({I} < {I} <= {I})", "(not {N})", "(not {F})"),
        *("({B} and {B})", "({B} or {B})", "({B} & {B})", "({B} ^ {B})", "bool({I})"),
        *("({N} in {R})", "({I} not in STEPS)", "any({R})", "all({R})", "(not state.hand)"),
        *("({U} is {U})", "({U} is not {U})", "({R} is {R})", "({U} is state.squad)"),
        *("({B} is True)", "({B} is not False)", "({U} is None)", "(({I}, {I}) < ({I}, {I}))"),
        *("any(u.hurt(1) > 0 for u in state.units)", "all([u.hurt(1) for u in state.units])"),
        *("({I} in {S})", "({W} == {W})", "(state.mood != state.face)", "state.face.hit"),
        *("(state.face in ('hit', 'crit'))", "({W} not in state.dice)"),
        "(max((p for p in {R} if p > {K}), default=None) != 2)",
        *("isinstance(state.pending, Buy)", "(state.pending.place > 0)"),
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
    *("state.face = {W} if {B} else 'miss'", "state.mood = 'calm' if on else HIT"),
    *("state.row[-1] += {K}", "state.hand.append({K})", "state.hand.insert(b - 2, 9)"),
    *("state.hand.remove(2)", "state.hand.extend(state.small)", "state.dice.clear()"),
    *("state.dice.sort(reverse=on)", "state.face = state.dice.pop(-{K})", "state.crowd.pop(b)"),
    *("state.crowd.append({U})", "state.crowd.remove(state.crowd[{K}])"),
    "state.units[b % 3], state.boss = state.boss, state.units[b % 3]",
    "state.row[0], state.row[-1] = state.row[-1], state.row[0]",
    "for card in state.hand[:]:\n        if card > {K}:\n            state.hand.remove(card)",
    "for k, p in enumerate(state.row[:3], 1):\n        state.row[k] += p",
    "for p, q in zip(reversed({R}), sorted({S}, reverse=on)):\n        b = b % 9 * p - q",
    "for u in state.crowd[{K} :]:\n        if u.health < 1:\n            state.crowd.remove(u)",
    "for u in reversed(state.crowd):\n        if u.health < 1:\n            state.crowd.remove(u)",
    "match state.pending:\n        case Buy(1) | Stop():\n            a = 1\n"
    "        case Aim(n, face='hit') | Buy(n) if n < {I}:\n            a = n\n"
    "        case Aim(face=face):\n            state.face = face",
    *("state.hand.extend(p + 1 for p in state.row[b:])", "state.hand.extend(range({K}))"),
    *("state.dice.extend([{W}] * {K})", "del state.hand[-1]"),
    "def near(p):\n        return abs(p - b)\n    far = lambda p: -near(p)\n    b %= 5\n"
    "    state.whole = min(state.small, key=far) + sum(near(q) for q in STEPS)",
    "for k in reversed(range({K}, 7, 2)):\n        state.whole = 3 * state.whole + k",
    "for face, n in (('hit', b), ('crit', 2)):\n        state.whole += n * (face == {W})",
    "match state.face, b:\n        case 'hit' | 'crit', 0:\n            a = 1\n"
    "        case 'miss', n:\n            a = n\n        case _:\n            a = 2",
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
