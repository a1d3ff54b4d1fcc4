"""Proxies that let a kernel run as plain Python with the arithmetic of compiled code.

NumPy scalars overflow where compiled code widens, so the proxies yield Python numbers. They
also refuse what compiled code would get wrong in silence: an index out of range, one that is
negative without a minus sign, and a store that does not fit its field.
"""

import functools
import operator
import struct
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from dicesim.engine.backend.native import type_checks
from dicesim.engine.backend.native.pointers import LISTINGS
from dicesim.engine.kernel.as_written import counts_from_the_end, running_node, swapped_by
from dicesim.engine.kernel.marks import Members, mark_of, members_of, words_in
from dicesim.engine.kernel.move_codes import FIRST_OF_A_KIND, named
from dicesim.engine.kernel.plain_choices import Choice, position_of
from dicesim.engine.kernel.records import PILE_FIELDS, bytes_of

_WHOLE = np.dtype("V")  # stands for a record or a row
SHRUNK = (
    "a record is taken out of the pile while a loop goes through a slice of it, and the later "
    "ones have moved. Loop over reversed(pile) instead."
)
_classes: dict[int, tuple[Any, type["_Record"]]] = {}


def plain(value: Any, *, frozen: bool = False) -> Any:
    """A record made with `new`, as kernels see it: Python may pass this one to a kernel.

    >>> class Purse(kit.Record):
    ...     gold: int
    >>> plain(kit.new(Purse))
    {'gold': 0}
    """
    if isinstance(value, np.void):
        if words := words_in(value.dtype):
            return Choice(words, int(value[0]))
        return _class_for(value.dtype)(value, frozen)
    if isinstance(value, np.ndarray):
        return _Row(value, frozen)
    if isinstance(value, _Proxy):
        return plain(value._memory, frozen=frozen)
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return type(value)(*map(plain, value))
    return value.item() if isinstance(value, np.generic) else value


def memory_of(value: Any, *, to_write: bool = False) -> Any:
    """What a proxy stands for."""
    if not isinstance(value, _Proxy):
        return value
    if to_write and value._frozen:
        raise TypeError(type_checks.READ_ONLY)
    return value._memory


def as_data(value: Any) -> Any:
    """A proxy's content as dicts, lists and numbers."""
    if isinstance(value, _Row) and value._holds_numbers:
        return value._memory.tolist()
    if isinstance(value, _Row | _Listing):
        return [as_data(item) for item in value]
    if isinstance(value, _Record):
        return {name: as_data(getattr(value, name)) for name in value._memory.dtype.names}
    return str(value) if isinstance(value, Choice) else value


class _Proxy:
    _memory: Any
    _frozen: bool

    def __init__(self, memory: Any, frozen: bool) -> None:
        self.__dict__.update(_memory=memory, _frozen=frozen)

    def __repr__(self) -> str:
        return repr(as_data(self))

    def __eq__(self, other: object) -> bool:
        raise TypeError(type_checks.NOT_COMPARED)

    def _store(self, memory: Any, key: Any, value: Any, dtype: np.dtype[Any]) -> None:
        if self._frozen:
            raise TypeError(type_checks.READ_ONLY)
        if words := words_in(dtype):
            memory[key] = (position_of(value, words),)
            return
        if dtype.kind == "V":
            _swap(memory[key], value)
            return
        if dtype.kind == "i" and isinstance(value, float):  # NumPy would cut it short.
            raise TypeError(type_checks.NOT_WHOLE)
        try:
            memory[key] = operator.index(value) if dtype.kind == "i" else value
        except OverflowError:
            raise OverflowError(f"{value} does not fit in a field of {dtype}.") from None


def _swap(target: Any, value: Any) -> None:
    """All of it happens at the first of the two stores."""
    node, assignment, _ = running_node()
    places = swapped_by(assignment)
    if node not in places:
        raise TypeError(type_checks.NOT_AS_A_WHOLE)
    first, second = np.asarray(target), np.asarray(memory_of(value, to_write=True))
    if (first.dtype.descr, first.shape) != (second.dtype.descr, second.shape):
        raise TypeError(type_checks.NOT_SWAPPED)
    if node is places[0]:
        bytes_of(first)[:], bytes_of(second)[:] = bytes_of(second).copy(), bytes_of(first).copy()


class _Record(_Proxy):
    """Each layout has a subclass, with a property for each number."""

    _numbers: ClassVar[dict[str, tuple[struct.Struct, int]]]  # each with its offset
    _bytes: memoryview

    def __init__(self, record: np.void, frozen: bool) -> None:
        super().__init__(record, frozen)
        self.__dict__["_bytes"] = bytes_of(record).data

    def __getattr__(self, name: str) -> Any:
        if isinstance(member := getattr(type(self), name, None), property):
            return member.__get__(self)  # It has missed an attribute, whose error this is.
        part = plain(self._field(name)[()], frozen=self._frozen)
        if not isinstance(part, Choice):
            self.__dict__[name] = part
        return part

    def __setattr__(self, name: str, value: Any) -> None:
        if type(value) in (int, bool) and name in self._numbers and not self._frozen:
            format, offset = self._numbers[name]
            if -128 <= value < 128 or (format.size == 8 and -(2**63) <= value < 2**63):
                format.pack_into(self._bytes, offset, value)
                return
        field = self._field(name)
        self._store(field, (), value, _WHOLE if field.ndim else field.dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(plain, frozen=self._frozen), (self._memory,)

    def _field(self, name: str) -> Any:
        if name not in self._memory.dtype.names:
            raise AttributeError(type_checks.no_such_field(self._memory.dtype, name))
        return np.asarray(self._memory)[name]


def _class_for(dtype: np.dtype[Any]) -> type[_Record]:
    """By identity, since a large dtype is slow to hash."""
    if id(dtype) not in _classes:
        mark = mark_of(dtype)
        owner = mark.owner if isinstance(mark, Members) else None
        _classes[id(dtype)] = dtype, _class_made_for(dtype, owner)
    return _classes[id(dtype)][1]


@functools.cache
def _class_made_for(dtype: np.dtype[Any], owner: type | None) -> type[_Record]:
    def reader(format: struct.Struct, offset: int) -> property:
        unpack = format.unpack_from

        def read(record: _Record) -> Any:
            (number,) = unpack(record._bytes, offset)
            return number if number < FIRST_OF_A_KIND else named(number)

        return property(read)

    names = dtype.names
    fields: Any = dtype.fields or {}
    numbers = {
        name: (struct.Struct(kind.char), offset)
        for name, (kind, offset, *_) in fields.items()
        if kind.kind in "ifb"
    }
    base = _Pile if names == PILE_FIELDS else _Listing if names in LISTINGS else _Record
    readers = {name: reader(*place) for name, place in numbers.items()}
    members = members_of(owner) if owner else {}
    return type(base.__name__, (base,), {"_numbers": numbers, **members, **readers})


class _Sequence(_Proxy):
    """What rows, piles and the legal moves share."""

    methods: ClassVar[dict[str, tuple[Any, Any]]] = {}  # Each for values, and for records.

    def __len__(self) -> int:
        raise NotImplementedError

    def __getitem__(self, index: Any) -> Any:
        raise NotImplementedError

    def _method(self, name: str) -> Any:
        of_values, of_records = self.methods[name]
        method = of_records if holds_records(self) else of_values
        if method is None:
            raise AttributeError(type_checks.NOT_OF_RECORDS.format(name))
        return functools.partial(method, self)

    def _place(self, index: int) -> int:
        length = len(self)
        if -length <= operator.index(index) < 0 and counts_from_the_end(running_node()[0]):
            return index + length
        if not 0 <= index < length:
            span = f"outside 0 to {length - 1}" if length else "asked of an empty pile"
            last = " To count from the end, write the minus sign, as in [-1]."
            raise IndexError(f"index {index} is {span}.{last if -length <= index < 0 else ''}")
        return index

    def _slice(self, span: slice) -> list[Any]:
        places = range(len(self))[span]
        items = [self[place] for place in places]
        return _Records(items, self, places) if holds_records(self) else items


class _Records(list[Any]):
    """A slice. Its records lie where they are, so they move up if one is taken out."""

    def __init__(self, items: list[Any], source: _Sequence, places: range) -> None:
        super().__init__(items)
        self._source, self._length, self._goes_up = source, len(source), places.step > 0

    def __iter__(self) -> Iterator[Any]:
        for item in super().__iter__():
            if self._goes_up and len(self._source) < self._length:
                raise IndexError(SHRUNK)
            yield item


def holds_records(row: Any) -> bool:
    """Or rows, in place of numbers or words."""
    if not isinstance(row, _Row | _Pile):
        return False
    items: Any = row._items._memory if isinstance(row, _Pile) else row._memory
    return bool(items.ndim > 1 or (items.dtype.names and not words_in(items.dtype)))


def add_methods(methods: dict[str, tuple[Any, Any]]) -> None:
    _Sequence.methods |= methods


class _Listing(_Record, _Sequence):
    def __len__(self) -> int:
        return int(LISTINGS[self._memory.dtype.names][0](self))

    def __getitem__(self, index: Any) -> Any:
        if type(index) is slice:
            return self._slice(index)
        return named(LISTINGS[self._memory.dtype.names][1](self, self._place(index)))

    def __iter__(self) -> Iterator[Any]:
        index = 0
        while index < len(self):  # A pile may change as it is read.
            yield self[index]
            index += 1


class _Pile(_Listing):
    def __len__(self) -> int:
        return int(self._length)

    def __getattr__(self, name: str) -> Any:
        return self._method(name) if name in self.methods else super().__getattr__(name)

    def __getitem__(self, index: Any) -> Any:
        return self._slice(index) if type(index) is slice else self._items[self._place(index)]

    def __setitem__(self, index: int, value: Any) -> None:
        self._items[self._place(_no_slice(index))] = value

    def __delitem__(self, index: int) -> None:
        self.pop(_no_slice(index))


class _Row(_Sequence):
    def __init__(self, values: np.ndarray[Any, Any], frozen: bool) -> None:
        super().__init__(np.asarray(values), frozen)
        self._holds_numbers = values.ndim == 1 and values.dtype.names is None
        self._length = len(values)
        self._rows: dict[int, Any] = {}

    def __len__(self) -> int:
        return self._length

    def __getattr__(self, name: str) -> Any:
        if name in type_checks.ROW_METHODS:
            return self._method(name)
        raise AttributeError(type_checks.no_such_field(np.dtype((int, 2)), name))

    def __getitem__(self, index: Any) -> Any:
        if type(index) is not int or not 0 <= index < self._length:
            if type(index) is slice:
                return self._slice(index)
            index = self._place(index)
        if self._holds_numbers:
            number = self._memory.item(index)
            return number if number < FIRST_OF_A_KIND else named(number)
        item = self._rows.get(index)
        if item is None:
            item = plain(self._memory[index], frozen=self._frozen)
            self._rows[index] = None if isinstance(item, Choice) else item
        return item

    def __setitem__(self, index: int, value: Any) -> None:
        dtype = self._memory.dtype if self._memory.ndim == 1 else _WHOLE
        self._store(self._memory, self._place(_no_slice(index)), value, dtype)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(self._length))


def _no_slice(index: Any) -> Any:
    if type(index) is slice:
        raise TypeError(type_checks.NOT_SLICED)
    return index
