"""Sets of the numbers 0 to 63, each held in one integer and combined with `&`, `|` and `~`."""

from collections.abc import Iterable

from dicesim.engine.backend import int64
from dicesim.engine.backend.decorators import kernel

CAPACITY = 64

size = int64.count_ones
lowest = int64.trailing_zeros
nth = int64.nth_one


@kernel
def only(member: int) -> int:
    """The set of one member.

    >>> only(3) == 0b1000
    True
    """
    return int64.shift_left(1, member)


@kernel
def has(members: int, member: int) -> bool:
    """Whether it is in the set.

    >>> has(0b101, 2), has(0b101, 1)
    (True, False)
    """
    return members & only(member) != 0


@kernel
def highest(members: int) -> int:
    """The highest member; -1 of an empty set.

    >>> highest(0b101)
    2
    """
    return CAPACITY - 1 - int64.leading_zeros(members)


@kernel
def without_lowest(members: int) -> int:
    """The same set, less its lowest member.

    >>> without_lowest(0b110) == 0b100
    True
    """
    return members & int64.add(members, -1)


@kernel
def next_after(members: int, member: int) -> int:
    """The next higher member or, after the highest, the lowest: whose turn comes next.

    >>> next_after(0b1011, 1), next_after(0b1011, 3)
    (3, 0)
    """
    later = members & int64.shift_left(-2, member)
    return lowest(later if later else members)


def set_of(members: Iterable[int]) -> int:
    """Not for kernels: the set with these members.

    >>> set_of([0, 2]) == 0b101
    True
    """
    return int64.signed(sum(1 << member for member in set(members)))


def members_of(members: int) -> list[int]:
    """Not for kernels: the members, the lowest first.

    >>> members_of(0b101)
    [0, 2]
    """
    return [member for member in range(CAPACITY) if members >> member & 1]
