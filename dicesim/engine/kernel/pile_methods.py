"""The methods of a list, as piles and rows have them."""

from typing import Any

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.memory import clear, copy
from dicesim.engine.kernel.piles import count, put, put_blank, sort, take
from dicesim.engine.kernel.python_proxies import add_methods

_Pile = Any  # with its private fields in sight
_NOT_THERE = "the item is not there. Test for it first, with in."


@kernel
def _index(row: Any, item: Any) -> int:
    for place in range(len(row)):
        if row[place] == item:
            return place
    raise ValueError(_NOT_THERE)


@kernel
def _index_of_record(row: Any, record: Any) -> int:
    for place in range(len(row)):
        if row[place] is record:
            return place
    raise ValueError("this record does not lie there. A copy of it is another record.")


@kernel
def _taken_from(pile: _Pile, index: int) -> int:
    if not -len(pile) <= index < len(pile):
        raise IndexError("pop is asked for an item that is not there. Test len(pile) first.")
    return index + len(pile) if index < 0 else index


@kernel
def _pop(pile: _Pile, index: int = -1) -> Any:
    return take(pile, _taken_from(pile, index))


@kernel
def _pop_record(pile: _Pile, index: int = -1) -> None:
    """It returns nothing, since the record no longer lies anywhere."""
    for place in range(_taken_from(pile, index), len(pile) - 1):
        copy(pile[place], pile[place + 1])
    clear(pile[len(pile) - 1])
    pile._length -= 1


@kernel
def _remove(pile: _Pile, item: Any) -> None:
    take(pile, _index(pile, item))


@kernel
def _remove_record(pile: _Pile, record: Any) -> None:
    _pop_record(pile, _index_of_record(pile, record))


@kernel
def _append_record(pile: _Pile, record: Any) -> None:
    copy(put_blank(pile), record)


@kernel
def _insert(pile: _Pile, index: int, item: Any) -> None:
    first = max(index + len(pile), 0) if index < 0 else min(index, len(pile))
    put(pile, item)
    for place in range(len(pile) - 1, first, -1):
        pile[place] = pile[place - 1]
    pile[first] = item


@kernel
def _extend(pile: _Pile, items: Any) -> None:
    for place in range(len(items)):
        put(pile, items[place])


@kernel
def _extend_with_records(pile: _Pile, records: Any) -> None:
    for place in range(len(records)):
        _append_record(pile, records[place])


@kernel
def _clear(pile: _Pile) -> None:
    clear(pile)


# Each for a pile of numbers or words, and for one of records, which may lack it.
METHODS: dict[str, tuple[Any, Any]] = {
    "append": (put, _append_record),
    "insert": (_insert, None),
    "extend": (_extend, _extend_with_records),
    "pop": (_pop, _pop_record),
    "remove": (_remove, _remove_record),
    "clear": (_clear, _clear),
    "count": (count, None),
    "index": (_index, _index_of_record),
    "sort": (sort, None),
}


def _extend_from_anything(pile: _Pile, items: Any) -> None:
    """Compiled code is given a loop in place of a generator."""
    for item in list(items) if hasattr(items, "__len__") else items:
        pile.append(item)


add_methods(METHODS | {"extend": (_extend_from_anything, _extend_from_anything)})
