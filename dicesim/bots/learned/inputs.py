"""Turns a position into the rows of the network's first layer that it lights, and how much."""

from typing import Any

import numpy as np

from dicesim.engine.backend.decorators import kernel, subroutine
from dicesim.engine.backend.int64 import add, either
from dicesim.engine.backend.raw_reads import BLOCK, differing_words, fraction_at, whole_at
from dicesim.engine.kernel.bitsets import has, lowest, only, without_lowest
from dicesim.engine.kernel.records import Array, Record, array

NUMBER, BITS, SEAT, BAG = range(4)
NONE = -1
FRACTION = 0  # as an input's size. It is read in 256ths.
FINENESS = 256
# A bag has a row for each of the first copies of an item, and one of these for the rest.
COPIES = 6
LARGEST = 2**40  # Numbers are cut to this.

MAX_BYTES = 65_536  # of a position
MAX_INPUTS = 4_096
MAX_WATCHERS = 4 * MAX_INPUTS
MAX_ITEMS = 256  # different ones in a bag
MAX_LIT = 4_096
_SPARE = 2 * COPIES  # rows that one input may write before those past MAX_LIT are dropped

_FRACTION_BITS = 16  # A product with one of these divides a number under 64 with no division.
_RECIPROCALS = np.array([(1 << _FRACTION_BITS) // max(n, 1) + 1 for n in range(COPIES)])


class Input(Record):
    """One field, or one row of numbers as a bag of items."""

    kind: int
    offset: int
    width: int  # in bytes, or FRACTION
    guard: int  # the offset of the length of the pile that it is in or is, or NONE
    slot: int  # its place in that pile; of a bag, its capacity
    owner: int  # the seat whose field it is, or NONE
    first_row: int
    row_count: int  # for each owner
    least: int  # the value of its first row
    step: int  # between the values of two rows
    usual: int  # the value that lights nothing
    slope: float  # of the last row of a number, which holds its size; of a bag, each item's amount


class Inputs(Record):
    seats: int
    blocks: int
    input_count: int
    watched: Array[int] = array(MAX_BYTES // BLOCK)  # by block, the words that any input reads
    starts: Array[int] = array(MAX_BYTES // 8 + 1, of=np.int16)  # by word, its first watcher
    watchers: Array[int] = array(MAX_WATCHERS, of=np.int16)  # inputs
    each: Array[Input] = array(MAX_INPUTS)


class Lit(Record):
    """Rows with their amounts, and room to work them out."""

    count: int
    round: int
    gained: Array[int] = array(MAX_ITEMS)
    had: Array[int] = array(MAX_ITEMS)
    rows: Array[int] = array(MAX_LIT + _SPARE)
    amounts: Array[float] = array(MAX_LIT + _SPARE)
    done_in: Array[int] = array(MAX_INPUTS)  # the last round in which each input was read


@kernel
def light(lit: Lit, row: int, amount: float) -> None:
    lit.count = min(_light_if(lit, lit.count, True, row, amount), MAX_LIT)


@kernel
def _light_if(lit: Lit, count: int, is_lit: bool, row: int, amount: float) -> int:
    """With no branch, which the processor could not guess. It gives the new count."""
    lit.rows[count], lit.amounts[count] = row, amount
    return count + is_lit


@subroutine
def light_all(lit: Lit, inputs: Inputs, position: Any, mover: int) -> None:
    for number in range(inputs.input_count):
        given = inputs.each[number]
        row = _first_row(given, inputs.seats, mover)
        if given.kind == BAG:
            _light_bag(lit, given, row, position, position, False)
        else:
            value = _value(given, position)
            if value != given.usual:
                _light_value(lit, given, row, inputs.seats, mover, value, 1.0)


@subroutine
def light_changes(lit: Lit, inputs: Inputs, before: Any, after: Any, mover: int) -> None:
    """What must be added to the rows of one position to give those of the other."""
    lit.round += 1
    for block in range(inputs.blocks):
        words = differing_words(before, after, block * BLOCK) & inputs.watched[block]
        while words:
            word = block * (BLOCK // 8) + lowest(words)
            words = without_lowest(words)
            for place in range(inputs.starts[word], inputs.starts[word + 1]):
                number = inputs.watchers[place]
                if lit.done_in[number] != lit.round:
                    lit.done_in[number] = lit.round
                    _light_change(lit, inputs.each[number], inputs.seats, before, after, mover)


@kernel
def _light_change(lit: Lit, given: Input, seats: int, before: Any, after: Any, mover: int) -> None:
    row = _first_row(given, seats, mover)
    if given.kind == BAG:
        _light_bag(lit, given, row, before, after, True)
        return
    old, new = _value(given, before), _value(given, after)
    if old != new:
        if old != given.usual:
            _light_value(lit, given, row, seats, mover, old, -1.0)
        if new != given.usual:
            _light_value(lit, given, row, seats, mover, new, 1.0)


@kernel
def seats_after(seat: int, mover: int, seats: int) -> int:
    """A seat as the mover sees it, who is 0."""
    return seat - mover + either(seat >= mover, 0, seats)


@kernel
def _first_row(given: Input, seats: int, mover: int) -> int:
    away = either(given.owner == NONE, 0, seats_after(given.owner, mover, seats))
    return given.first_row + away * given.row_count


@kernel
def _value(given: Input, position: Any) -> int:
    if given.guard != NONE and whole_at(position, given.guard, 8) <= given.slot:
        return given.usual
    if given.width != FRACTION:
        return whole_at(position, given.offset, given.width)
    fine = fraction_at(position, given.offset) * FINENESS
    return int(fine) if abs(fine) < LARGEST else 0


@kernel
def _light_value(
    lit: Lit, given: Input, row: int, seats: int, mover: int, value: int, sign: float
) -> None:
    if given.kind == NUMBER:
        _light_number(lit, given, row, min(max(value, -LARGEST), LARGEST), sign)
    elif given.kind == SEAT:
        is_a_seat = given.least <= value < given.least + seats
        light(
            lit,
            row + (seats_after(value - given.least, mover, seats) if is_a_seat else seats),
            sign,
        )
    else:
        members = value ^ given.usual
        while members and lowest(members) < given.row_count:
            light(lit, row + lowest(members), sign)
            members = without_lowest(members)


@kernel
def _light_number(lit: Lit, given: Input, row: int, value: int, sign: float) -> None:
    """The two rows that it lies between, each by its nearness."""
    last = given.row_count - 2
    above = min(max(value - given.least, 0), last * given.step)
    size = sign * given.slope * (given.least + above - given.usual)
    count = _light_if(lit, lit.count, given.slope != 0, row + last + 1, size)
    if given.step == 1:
        count = _light_if(lit, count, True, row + above, sign)
    else:
        place = above / given.step
        below = int(place)
        lower = given.least + below * given.step
        has_upper = (place > below) & (lower + given.step != given.usual)
        count = _light_if(lit, count, lower != given.usual, row + below, sign * (below + 1 - place))
        count = _light_if(lit, count, has_upper, row + below + 1, sign * (place - below))
    lit.count = min(count, MAX_LIT)


@kernel
def _light_bag(lit: Lit, given: Input, row: int, before: Any, after: Any, has_before: bool) -> None:
    """The third 5 among some dice has a row of its own, wherever it lies."""
    kinds, lengths = given.row_count // COPIES, (_length(given, before), _length(given, after))
    had, most = lengths[0] if has_before else 0, max(lengths[0], lengths[1])
    if most >= COPIES or most * kinds > 64:
        _light_large_bag(lit, given, row, before, after, had)
        return
    old, new = _copies_in(given, before, had, most), _copies_in(given, after, lengths[1], most)
    changed, count = old ^ new, lit.count
    while changed:
        bit, changed = lowest(changed), without_lowest(changed)
        item = bit * _RECIPROCALS[most] >> _FRACTION_BITS
        amount = given.slope * (2 * has(new, bit) - 1)
        count = _light_if(lit, count, True, row + item * (COPIES - most) + bit, amount)
    lit.count = min(count, MAX_LIT)


@kernel
def _copies_in(given: Input, position: Any, length: int, most: int) -> int:
    """A set with `most` places for each kind of item, of which each copy fills the next."""
    copies = 0
    for slot in range(length):
        copies |= add(copies, only(most * _item(given, position, slot, given.row_count // COPIES)))
    return copies


@subroutine
def _light_large_bag(
    lit: Lit, given: Input, row: int, before: Any, after: Any, length_before: int
) -> None:
    kinds, met = given.row_count // COPIES, 0
    for slot in range(length_before):
        item = _item(given, before, slot, kinds)
        lit.had[item] += 1
        met |= only(item & 63)
    for slot in range(_length(given, after)):
        item = _item(given, after, slot, kinds)
        lit.gained[item] += 1
        met |= only(item & 63)
    while met:
        for item in range(lowest(met), kinds, 64):
            had, has_now = lit.had[item], lit.gained[item]
            lit.had[item] = lit.gained[item] = 0
            amount = given.slope if has_now > had else -given.slope
            fewer, more = min(had, has_now), max(had, has_now)
            for copy in range(fewer, min(more, COPIES - 1)):
                light(lit, row + item * COPIES + copy, amount)
            if more > max(fewer, COPIES - 1):
                rest = more - max(fewer, COPIES - 1)
                light(lit, row + item * COPIES + COPIES - 1, amount * rest / COPIES)
        met = without_lowest(met)


@kernel
def _length(given: Input, position: Any) -> int:
    if given.guard == NONE:
        return given.slot
    return min(whole_at(position, given.guard, 8), given.slot)


@kernel
def _item(given: Input, position: Any, slot: int, kinds: int) -> int:
    item = whole_at(position, given.offset + slot * given.width, given.width)
    return min(max(item, given.least), given.least + kinds - 1) - given.least
