"""Every way that up to five dice can lie, without order, and how keeping and rolling link them."""

import functools
import itertools
import math
from collections import Counter

import numpy as np

DICE, FACES = 5, 6

# By size, so that the whole rolls come last. A face is from 0 to 5.
KEEPS = [
    k
    for size in range(DICE + 1)
    for k in itertools.combinations_with_replacement(range(FACES), size)
]
KEEP_COUNT = len(KEEPS)
FIRST_ROLL = KEEP_COUNT - math.comb(DICE + FACES - 1, DICE)
ROLL_COUNT = KEEP_COUNT - FIRST_ROLL
FIRST_OF_THREE, FIRST_OF_FOUR = (KEEPS.index((0,) * size) for size in (3, 4))
FOURS = np.array(KEEPS[FIRST_OF_FOUR:FIRST_ROLL], np.int8)  # the faces of each keep of four
NUMBERS = {keep: number for number, keep in enumerate(KEEPS)}


def of_size(size: int) -> list[tuple[tuple[int, ...], float]]:
    """Each roll of so many dice, with its chance."""
    return [(keep, _orders(keep) / FACES**size) for keep in KEEPS if len(keep) == size]


def _orders(keep: tuple[int, ...]) -> int:
    return math.factorial(len(keep)) // math.prod(map(math.factorial, Counter(keep).values()))


@functools.cache
def grown() -> np.ndarray:
    """By keep and face: the keep with one more die."""
    return np.array(
        [[NUMBERS[tuple(sorted((*k, f)))] for f in range(FACES)] for k in KEEPS[:FIRST_ROLL]]
    )


@functools.cache
def shrunk() -> np.ndarray:
    """By keep: the five with one die fewer, some of them the same."""
    fewer = [
        [NUMBERS[k[: d % len(k)] + k[d % len(k) + 1 :]] for d in range(DICE)] for k in KEEPS[1:]
    ]
    return np.array([[0] * DICE, *fewer])


@functools.cache
def kept() -> np.ndarray:
    """By whole roll, and by the set of its sorted dice that are rolled again: the keep."""
    return np.array(
        [
            [
                NUMBERS[tuple(f for die, f in enumerate(roll) if not again >> die & 1)]
                for again in range(1 << DICE)
            ]
            for roll in KEEPS[FIRST_ROLL:]
        ]
    )


@functools.cache
def distinct_rerolls() -> list[int]:
    """By whole roll: a set of sets of dice, one for each keep that leaves something to roll."""
    return [sum(1 << row.index(keep) for keep in set(row[1:])) for row in kept().tolist()]
