"""A move of a kind, as one whole number: the kind's code, and under it the move's arguments."""

from typing import Any

ARGUMENT_BITS, CODE_BITS = 40, 21
FIRST_OF_A_KIND = 1 << (ARGUMENT_BITS + CODE_BITS)

KINDS: dict[int, Any] = {}  # by code, which is a hash of all that a kind says


class Move(int):
    """How plain Python holds such a number, so that `match` finds its arguments."""

    def __getattr__(self, name: str) -> Any:
        arguments = KINDS[self >> ARGUMENT_BITS].arguments_of(self)
        if name not in arguments:
            raise AttributeError(f'the move {self} has no "{name}".')
        return arguments[name]

    def __repr__(self) -> str:
        return str(KINDS[self >> ARGUMENT_BITS].name_of(self))


def named(number: Any) -> Any:
    """A `Move`, if the number is one."""
    return Move(number) if type(number) is int and number >> ARGUMENT_BITS in KINDS else number
