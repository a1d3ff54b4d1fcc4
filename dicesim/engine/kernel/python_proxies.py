"""Proxies that let a kernel run as plain Python with the arithmetic of compiled code.

NumPy scalars overflow where compiled code widens, so the proxies yield Python numbers. They
also refuse what compiled code would get wrong in silence: an index out of range, negative
ones included, and a store that does not fit its field.
"""

import functools
import operator
import struct
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from dicesim.engine.backend.native import type_checks
from dicesim.engine.backend.native.pointers import LISTINGS
from dicesim.engine.kernel.records import PILE_FIELDS, bytes_of

_WHOLE = np.dtype("V")  # stands for a record or a row
_classes: dict[int, tuple[Any, type["_Record"]]] = {}


def plain(value: Any, *, frozen: bool = False) -> Any:
    """A record made with `new`, as kernels see it: Python may pass this one to a kernel.

    >>> class Purse(kit.Record):
    ...     gold: int
    >>> plain(kit.new(Purse))
    {'gold': 0}
    """
    if isinstance(value, np.void):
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
    return value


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
        if dtype.kind == "V":
            raise TypeError(type_checks.NOT_AS_A_WHOLE)
        if dtype.kind == "i" and isinstance(value, float):  # NumPy would cut it short.
            raise TypeError(type_checks.NOT_WHOLE)
        try:
            memory[key] = operator.index(value) if dtype.kind == "i" else value
        except OverflowError:
            raise OverflowError(f"{value} does not fit in a field of {dtype}.") from None


class _Record(_Proxy):
    """Each layout has a subclass, with a property for each number."""

    _numbers: ClassVar[dict[str, tuple[struct.Struct, int]]]  # each with its offset
    _bytes: memoryview

    def __init__(self, record: np.void, frozen: bool) -> None:
        super().__init__(record, frozen)
        self.__dict__["_bytes"] = bytes_of(record).data

    def __getattr__(self, name: str) -> Any:
        self.__dict__[name] = part = plain(self._field(name)[()], frozen=self._frozen)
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
        _classes[id(dtype)] = dtype, _class_made_for(dtype)
    return _classes[id(dtype)][1]


@functools.cache
def _class_made_for(dtype: np.dtype[Any]) -> type[_Record]:
    def reader(format: struct.Struct, offset: int) -> property:
        unpack = format.unpack_from
        return property(lambda record: unpack(record._bytes, offset)[0])

    names = dtype.names
    fields: Any = dtype.fields or {}
    numbers = {
        name: (struct.Struct(kind.char), offset)
        for name, (kind, offset, *_) in fields.items()
        if kind.kind in "ifb"
    }
    base = _Pile if names == PILE_FIELDS else _Listing if names in LISTINGS else _Record
    readers = {name: reader(*place) for name, place in numbers.items()}
    return type(base.__name__, (base,), {"_numbers": numbers, **readers})


class _Listing(_Record):
    def __len__(self) -> int:
        return int(LISTINGS[self._memory.dtype.names][0](self))

    def __getitem__(self, index: int) -> Any:
        _check(index, len(self))
        return LISTINGS[self._memory.dtype.names][1](self, index)

    def __iter__(self) -> Iterator[Any]:
        index = 0
        while index < len(self):  # A pile may change as it is read.
            yield self[index]
            index += 1


class _Pile(_Listing):
    def __len__(self) -> int:
        return int(self._length)

    def __getitem__(self, index: int) -> Any:
        _check(index, self._length)
        return self._items[index]

    def __setitem__(self, index: int, value: Any) -> None:
        _check(index, self._length)
        self._items[index] = value


class _Row(_Proxy):
    def __init__(self, values: np.ndarray[Any, Any], frozen: bool) -> None:
        super().__init__(np.asarray(values), frozen)
        self._holds_numbers = values.ndim == 1 and values.dtype.names is None
        self._length = len(values)
        self._rows: dict[int, Any] = {}

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> Any:
        if type(index) is not int or not 0 <= index < self._length:
            _check(index, self._length)
        if self._holds_numbers:
            return self._memory.item(index)
        if index not in self._rows:
            self._rows[index] = plain(self._memory[index], frozen=self._frozen)
        return self._rows[index]

    def __setitem__(self, index: int, value: Any) -> None:
        _check(index, len(self._memory))
        self._store(
            self._memory, index, value, self._memory.dtype if self._holds_numbers else _WHOLE
        )

    def __iter__(self) -> Iterator[Any]:
        return map(self._memory.item if self._holds_numbers else self.__getitem__, range(len(self)))


def _check(index: int, length: int) -> None:
    if not 0 <= operator.index(index) < length:
        span = f"outside 0 to {length - 1}" if length else "asked of an empty pile"
        last = " The last item is at len(...) - 1." if index < 0 else ""
        raise IndexError(f"index {index} is {span}.{last}")
