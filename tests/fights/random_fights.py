"""Writes small fights at random, out of all that could mislead the merging of states."""

import types

from tests.fights import brute_force

HEAD = """
from dicesim import kit
import numpy as np

class Side(kit.Record):
    dice: kit.Pile[int] = kit.pile(20, of=np.int8)
    left: int

class Room(kit.Record):
    red: kit.Pile[int] = kit.pile(20)
    white: kit.Pile[int] = kit.pile(20)
    side: Side
    row: kit.Array[int] = kit.array(2)
    n: int
"""
HELPERS = """
def first(dice):
    return dice[0] if len(dice) else 0

def either(scratch, which):
    return scratch.red if which % 2 else scratch.white

def volley(chance, shots):
    hits = 0
    for _ in range(shots):
        hits += kit.roll(chance, 3) > 1
        if hits == 2:
            return 3
    return hits

def refill(chance, dice, how_many):
    kit.roll_many(chance, dice, how_many, 3)
    return len(dice)

def wound(chance, scratch):
    scratch.n += volley(chance, 1)
    return scratch.n

def above(dice, least):
    return kit.count_successes(dice, least)

def grow(dice):
    kit.put(dice, 2)
    return 1
"""
_SIMPLE = """
{v} = {e}
{v} += {e}
{v} -= {e}
a, b = b, {e}
scratch.n += {e}
scratch.n = {e}
scratch.side.left = {e}
scratch.row[{v} % 2] += {e}
share = share / 2 + {e}
flag = {e} > 1
pair = (pair[1], {e})
other = scratch.red
other = either(scratch, {v})
kit.roll_many(chance, {p}, 2, 3)
kit.roll_many(chance, {p}, 3, 2)
kit.roll_many(chance, {p}, {v} % 3, 3)
kit.roll_many(chance, {p}, 2, 3); {v} += {e}
kit.roll_many(chance, {p}, 2, 3); kit.reroll_low(chance, {p}, {v}, 3)
kit.roll_many(chance, {p}, 2, 3); kit.reroll_low(chance, {p}, 1, 3); c = kit.count({p}, b)
kit.roll_many(chance, {p}, 3, 2); kit.keep_highest({p}, 2)
kit.roll_many(chance, {p}, 2, 3); kit.reroll_low(chance, {p}, 1, 3); kit.keep_lowest({p}, 1)
kit.roll_many(chance, {p}, 3, 3); kit.keep_lowest({p}, b); {v} += sum({p}); kit.clear({p})
refill(chance, {p}, 2)
kit.sort({p})
kit.sort({p}, reverse=True)
kit.keep_lowest({p}, 1)
kit.put({p}, {v} % 3)
kit.clear({p})
kit.copy(scratch.white, scratch.red)
if len({p}): {v} += kit.draw({p})
for die in {p}: {v} += die > 1
for die in {p}: {v} = 2 * {v} + die
for die in {p}: {v} += die > b
for die in {p}: {v} = max({v}, die)
for die in {p}: share += die / 10
for c in {p}: a += c
for die in {p}: half = die // 2; {v} = {v} + half
for die in {p}: b = die; a += b
for die in {p}: a += c; c = die
for die in {p}: half = a + die; a = half % 5 + a
for die in {p}: a += die; b += a
if {e} == 2: return kit.AGAIN
if {e} == 3: return {v}
""".strip().splitlines()
_COMPOUND = """
if {e} > 1:
if {v} % 2:
for _ in range(2):
for c in range({v} % 3, -1, -2):
for c in (1, 3):
for b, c in enumerate({p}):
for c, _ in zip((1, 2), (3, 4)):
while laps < 2 and {e} != 1:
while laps < 2:
""".strip().splitlines()
_VALUES = """
{v}
{v}
kit.roll(chance, 2)
kit.roll(chance, 3)
volley(chance, 2)
wound(chance, scratch)
(scratch.n + wound(chance, scratch))
({v} and volley(chance, 1))
(volley(chance, 1) if flag else {v})
(0 < {v} < wound(chance, scratch))
(refill(chance, {p}, 2) + first({p}))
(grow({p}) + sum({p}))
sum({p})
(max({p}) if len({p}) else 0)
first({p})
(2 in {p})
above({p}, {v})
kit.count_successes({p}, {v})
kit.count({p}, 2)
scratch.n
scratch.side.left
scratch.row[1]
pair[0]
int(share * 10)
""".strip().splitlines()


def body_of(random):
    """The lines of a function of `chance` and `scratch`."""
    piles = random.sample(["scratch.red", "red", "scratch.white", "scratch.side.dice", "other"], 2)
    start = ["a, b, c, laps = 1, 2, 0, 0", "share, flag, pair = 0.5, False, (0, 1)"]
    start += ["red = scratch.red", "other = scratch.white"]

    def filled(text):
        names = {"v": random.choice("abc"), "p": random.choice(piles)}
        return text.format(e=random.choice(_VALUES).format(**names), **names)

    def block(count, depth, in_a_loop):
        for _ in range(count):
            if depth < 2 and random.random() < 0.25:
                yield (head := filled(random.choice(_COMPOUND)))
                yield "    laps += 1"
                yield "    if laps > 4: return -1"
                is_a_loop = in_a_loop or not head.startswith("if")
                yield from (f"    {line}" for line in block(2, depth + 1, is_a_loop))
                if random.random() < 0.3:
                    yield from ("else:", *(f"    {line}" for line in block(1, 2, in_a_loop)))
            elif in_a_loop and random.random() < 0.2:
                yield filled("if {e} == 1: ") + random.choice(["break", "continue"])
            else:
                yield filled(random.choice(_SIMPLE))

    lines = [*start, *block(6, 0, False), filled("return {e} + 7 * a + 31 * ") + filled("{e}")]
    return [line for line in lines if "other" in piles or line != "other = scratch.white"]


def source_of(name, body):
    return f"\ndef {name}(chance, scratch):\n" + "".join(f"    {line}\n" for line in body)


def right_odds(body, most_ways):
    scope = {"kit": brute_force.KIT}
    exec(HELPERS + source_of("fight", body), scope)
    return brute_force.distribution(scope["fight"], _room, most_ways)


def _room():
    side = types.SimpleNamespace(dice=[], left=0)
    return types.SimpleNamespace(red=[], white=[], side=side, row=[0, 0], n=0)


def fights_with_odds(random, count, most_ways):
    """Each is a body and its distribution, which has more than two values."""
    found = []
    while len(found) < count:
        body = body_of(random)
        odds = right_odds(body, most_ways)
        if odds and len(odds) > 2:
            found.append((body, odds))
    return found


def file_of(bodies):
    """A game whose attacker is the number of the fight."""
    cases = "".join(source_of(f"case_{k}", body) for k, body in enumerate(bodies))
    calls = (
        f"    if attacker == {k}: return case_{k}(chance, scratch)\n" for k in range(len(bodies))
    )
    top = "\ndef fight(attacker, defender, chance, scratch: Room):\n"
    return HEAD + HELPERS + cases + top + "".join(calls) + "    return 0\n"
