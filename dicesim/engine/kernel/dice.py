"""The chance that dice games share. All of it comes through `below`, `pick` or `happens`."""

from collections.abc import Sequence
from typing import Any

from dicesim.engine.backend.by_type import if_number
from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.int64 import shift_right
from dicesim.engine.backend.memory import clear, is_checked
from dicesim.engine.kernel.bitsets import has, nth, size
from dicesim.engine.kernel.piles import put
from dicesim.engine.kernel.records import Array, Pile
from dicesim.engine.kernel.streams import Stream, below, bits, roll, tell_die

Faces = Array[Any] | Sequence[Any]

_FRACTION_BITS = 53


@kernel
def roll_many(chance: Stream, dice: Pile[Any], how_many: int, sides: int | Faces) -> None:
    """Empty a pile, and roll some dice into it. `sides` is a number, or the die's own faces.

    >>> roll_many(chance, state.dice, 4, 6)
    >>> len(state.dice)
    4
    """
    clear(dice)
    for _ in range(how_many):
        put(dice, if_number(sides, roll, roll_face)(chance, sides))


@kernel
def reroll(chance: Stream, dice: Array[Any], which: int, sides: int | Faces) -> None:
    """Roll some dice again. `which` has a bit for each: 0b101 is the first and the third.

    >>> reroll(chance, state.hand, 0b101, 1)
    >>> state.hand
    [1, 2, 1]
    """
    if is_checked(chance) and not _is_within(which, min(len(dice), 63)):
        raise ValueError("reroll is asked for a die that is not there. Die k is the bit 1 << k.")
    for die in range(min(len(dice), 63)):
        if has(which, die):
            dice[die] = if_number(sides, roll, roll_face)(chance, sides)


@kernel
def _is_within(members: int, limit: int) -> bool:
    """Whether all of a bit set lies below the limit."""
    return members >> limit == 0


@kernel
def roll_face(chance: Stream, faces: Faces) -> Any:
    """Roll a die with faces of its own, such as (0, 0, 1, 5) or ("hit", "hit", "miss").

    >>> {roll_face(chance, (0, 0, 5)) for _ in range(99)}
    {0, 5}
    """
    face = faces[below(chance, len(faces))]
    tell_die(face)
    return face


@kernel
def shuffle(chance: Stream, items: Array[int]) -> None:
    """Put a pile or a row in random order.

    >>> shuffle(chance, state.hand)
    >>> sorted(state.hand)
    [2, 5, 5]
    """
    for last in range(len(items) - 1, 0, -1):
        other = below(chance, last + 1)
        items[last], items[other] = items[other], items[last]


@kernel
def pick(chance: Stream, weights: Array[float] | Sequence[float]) -> int:
    """An index, each with a chance in proportion to its weight.

    >>> {pick(chance, (1, 0, 3)) for _ in range(99)}
    {0, 2}
    """
    left, chosen = total_weight(weights) * _fraction(chance), 0
    for index in range(len(weights)):
        if weights[index] > 0 and left >= 0:
            chosen = index
            left -= weights[index]
    return chosen


@kernel
def any_of(chance: Stream, members: int) -> int:
    """A member of a bit set, at random.

    >>> {any_of(chance, 0b1010) for _ in range(99)}
    {1, 3}
    """
    return nth(members, below(chance, size(members)))


@kernel
def happens(chance: Stream, probability: float) -> bool:
    """True with this probability.

    >>> happens(chance, 1.0), happens(chance, 0.0)
    (True, False)
    """
    check_probability(probability)
    return _fraction(chance) < probability


@kernel
def total_weight(weights: Array[float] | Sequence[float]) -> float:
    total = 0.0
    for weight in weights:
        if not weight >= 0:
            raise ValueError("pick is given a negative weight.")
        total += weight
    if total == 0:
        raise ValueError("pick needs a weight above 0.")
    return total


@kernel
def check_probability(probability: float) -> None:
    if not 0 <= probability <= 1:
        raise ValueError("happens takes a probability from 0 to 1, such as 0.25.")


@kernel
def _fraction(chance: Stream) -> float:
    return shift_right(bits(chance), 64 - _FRACTION_BITS) / (1 << _FRACTION_BITS)
