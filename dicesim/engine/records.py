"""Fixed-size records, declared as classes and stored as NumPy structured scalars."""

import hashlib
import typing
import zlib
from typing import Any, Protocol, TypeVar

import numpy as np

T = TypeVar("T")
R = TypeVar("R", bound="Record")

_SCALARS = {int: np.int64, float: np.float64, bool: np.bool_}
_CACHE_LINE = 64
_BLOCK = 1 << 18
_dtypes: dict[type, np.dtype[np.void]] = {}


class Array(Protocol[T]):
    """A row of fixed length."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...


class Record:
    """Declares a record's fields. A subclass is a type for annotations, never instantiated.

    A field is an `int` (64 bits, signed), a `float`, a `bool`, another record, or an `array`.
    """


def array(*shape: int, of: type[np.signedinteger[Any]] | None = None) -> Any:
    """Give an `Array` field its shape and, with `of`, a narrower integer to store."""
    return shape, of


def dtype_of(record: type[Record]) -> np.dtype[np.void]:
    if record not in _dtypes:
        _dtypes[record] = _lay_out(record)
    return _dtypes[record]


def _lay_out(record: type[Record]) -> np.dtype[np.void]:
    fields: list[tuple[Any, ...]] = []
    for name, hint in typing.get_type_hints(record).items():
        shape, narrow = getattr(record, name, ((), None))
        for _ in shape:
            (hint,) = typing.get_args(hint)
        fields.append((name, narrow or _SCALARS.get(hint) or dtype_of(hint), shape))
    return np.dtype(fields, align=True)


def new(record: type[R]) -> R:
    """A record full of zeros. Rows that are never touched take no memory."""
    return typing.cast(R, allocate(dtype_of(record)))


def allocate(dtype: np.dtype[np.void], content: bytes = b"") -> Any:
    """A record, zero after `content`, on cache lines of its own so that threads share none."""
    memory = np.zeros(dtype.itemsize + 2 * _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    memory[start : start + len(content)] = np.frombuffer(content, np.uint8)
    return memory[start : start + dtype.itemsize].view(np.recarray).view(dtype)[0]


class Portable:
    """A record without its trailing zeros, which may be megabytes. It unpickles as the record."""

    def __init__(self, record: Any) -> None:
        self._dtype = record.dtype
        memory = np.frombuffer(record.data, np.uint8)
        starts = reversed(range(0, len(memory), _BLOCK))
        last = next((start for start in starts if memory[start : start + _BLOCK].max()), 0)
        self._content = memory[: last + _BLOCK].tobytes().rstrip(b"\0")

    def digest(self) -> str:
        return hashlib.sha256(repr(self._dtype).encode() + self._content).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self._dtype, zlib.compress(self._content, 1))


def _restored(dtype: np.dtype[np.void], compressed: bytes) -> Any:
    return allocate(dtype, zlib.decompress(compressed))
