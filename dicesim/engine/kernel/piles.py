"""What kernels do with piles and rows of numbers: cards, tiles, tokens and dice."""

from typing import Any

from dicesim.engine.backend.by_type import like
from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.memory import clear, is_checked
from dicesim.engine.backend.native.pointers import LISTINGS
from dicesim.engine.kernel.records import PILE_FIELDS, Array, Pile, T

_AnyPile = Any  # with its private fields in sight


def _length(pile: _AnyPile) -> Any:
    return pile._length


def _item(pile: _AnyPile, index: int) -> Any:
    if is_checked(pile) and index >= pile._length:
        raise IndexError("an index is past the top of a pile.")
    return pile._items[index]


def _set_item(pile: _AnyPile, index: int, value: int) -> None:
    if is_checked(pile) and index >= pile._length:
        raise IndexError("an index is past the top of a pile.")
    pile._items[index] = value


AS_A_LISTING = LISTINGS[PILE_FIELDS] = (_length, _item, _set_item)


@kernel
def put(pile: Pile[int], item: int) -> None:
    """Put an item on top of a pile.

    >>> put(state.hand, 9)
    >>> state.hand
    [5, 2, 5, 9]
    """
    held: _AnyPile = pile
    if is_checked(held) and held._length == len(held._items):
        raise IndexError("the pile is full. Give it more room where it is declared.")
    held._items[held._length] = item
    held._length += 1


@kernel
def put_blank(pile: Pile[T]) -> T:
    """Put a record full of zeros on top of a pile of records, and give it to be filled in.

    >>> put_blank(state.units).health = 3
    >>> state.units
    [{'health': 3}]
    """
    held: _AnyPile = pile
    if is_checked(held) and held._length == len(held._items):
        raise IndexError("the pile is full. Give it more room where it is declared.")
    held._length += 1
    clear(pile[held._length - 1])
    return pile[len(pile) - 1]


@kernel
def take(pile: Pile[int], index: int) -> int:
    """Take the item at an index out of a pile. The others keep their order.

    >>> take(state.hand, 1), state.hand
    (2, [5, 5])
    """
    held: _AnyPile = pile
    item = pile[index]
    held._length -= 1
    for place in range(index, held._length):
        held._items[place] = held._items[place + 1]
    held._items[held._length] = like(item, 0, 0)
    return item


@kernel
def draw(pile: Pile[int]) -> int:
    """Take the top item off a pile.

    >>> draw(state.hand), state.hand
    (5, [5, 2])
    """
    if is_checked(pile) and len(pile) == 0:
        raise IndexError("there is nothing to draw: the pile is empty. Test len(pile) first.")
    return take(pile, len(pile) - 1)


@kernel
def count(items: Array[int], value: int) -> int:
    """How many of the items are this value.

    >>> state.hand, count(state.hand, 5)
    ([5, 2, 5], 2)
    """
    found = 0
    for item in items:
        found += item == value
    return found


@kernel
def sort(items: Array[int], reverse: bool = False) -> None:
    """Sort a pile or a row in place: the lowest first or, with `reverse`, the highest.

    >>> sort(state.hand)
    >>> state.hand
    [2, 5, 5]
    """
    for done in range(1, len(items)):
        item, place = items[done], done
        while place > 0 and (items[place - 1] < item if reverse else items[place - 1] > item):
            items[place] = items[place - 1]
            place -= 1
        items[place] = item
