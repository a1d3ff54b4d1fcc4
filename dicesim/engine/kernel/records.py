"""Fixed-size records, declared as classes and stored as NumPy structured scalars."""

import hashlib
import mmap
import sys
import typing
import weakref
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

import numpy as np

from dicesim.engine.game.source_lines import SourceLine
from dicesim.engine.kernel.marks import choice_layout, layout_for, words_of
from dicesim.errors import InputError

T = TypeVar("T")
R = TypeVar("R", bound="Record")
Layout = np.dtype[Any]

MAX_RECORD_BYTES = 256_000_000
PILE_FIELDS = ("_length", "_items")
SCALARS: dict[Any, Any] = {int: np.int64, float: np.float64, bool: np.bool_, str: "U60"}

_CACHE_LINE = 64
_MAPPED = 1 << 20  # bytes. A larger record gets fresh pages, which take no memory until written.
_BLOCK = 1 << 18
_dtypes: weakref.WeakKeyDictionary[type, Layout] = weakref.WeakKeyDictionary()
_places: weakref.WeakKeyDictionary[type, SourceLine] = weakref.WeakKeyDictionary()


class Array(Protocol[T]):
    """A row of fixed length, as in `scores: Array[int] = array(4)`."""

    @typing.overload
    def __getitem__(self, index: int, /) -> T: ...
    @typing.overload
    def __getitem__(self, index: slice, /) -> Sequence[T]: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


class Pile(Array[T], Protocol[T]):
    """A row that grows and shrinks, as in `hand: Pile[int] = pile(7)`. Its top is its end.

    It has these methods of a list. A pile of records keeps a copy of the one that it is given, and
    its `pop` returns nothing.
    """

    def append(self, item: T, /) -> None: ...
    def insert(self, index: int, item: T, /) -> None: ...
    def extend(self, items: Array[T], /) -> None: ...
    def pop(self, index: int = -1, /) -> T: ...
    def remove(self, item: T, /) -> None: ...
    def clear(self) -> None: ...


class Record:
    """Declares a record's fields. A subclass is a type for annotations, never instantiated.

    A field is an `int` (64 bits, signed), a `float`, a `bool`, a `Literal` of words, another
    record, an `Array` or a `Pile`. A `str` field is for `tell` and `print` alone. Kernels may use
    the class's methods and properties.
    """

    def __init_subclass__(cls) -> None:
        frame = sys._getframe(1)
        _places[cls] = SourceLine(frame.f_code.co_filename, frame.f_lineno)


class Secret(NamedTuple):
    """Of a pile that not all players see."""

    seen_by: str
    dealt_from: str
    rolled: int | str | Sequence[int] | Sequence[str] | None


class _Room(NamedTuple):
    shape: tuple[int, ...]
    narrow: Any
    grows: bool
    secret: Secret | None = None


def array(*shape: int, of: type[np.signedinteger[Any]] | None = None) -> Any:
    """Give an `Array` field its shape and, with `of`, a narrower integer to store.

    >>> class Board(Record):
    ...     squares: Array[Array[int]] = array(3, 4, of=np.int8)
    >>> new(Board).squares.shape
    (3, 4)
    """
    return _Room(shape, of, grows=False)


def pile(
    most: int,
    *,
    of: type[np.signedinteger[Any]] | None = None,
    seen_by: Literal["all", "owner", "nobody"] = "all",
    dealt_from: str = "",
    rolled: int | str | Sequence[int] | Sequence[str] | None = None,
) -> Any:
    """Give a `Pile` field the most items that it can hold, and say who sees them.

    From the piles that are not `seen_by` all, the game gets its `redeal`. Cards are `dealt_from`
    the pile of that name. Dice are `rolled` with so many sides, a rule's sides, or these faces.

    >>> class Hand(Record):
    ...     cards: Pile[int] = pile(7)
    >>> len(kit.custom.plain(new(Hand)).cards)
    0
    """
    secret = Secret(seen_by, dealt_from, rolled)
    return _Room((most,), of, True, None if secret == ("all", "", None) else secret)


def secret_of(record: type[Record], field: str) -> Secret | None:
    return getattr(getattr(record, field, None), "secret", None)


def pile_dtype(item: Any, most: int) -> Layout:
    length, items = PILE_FIELDS
    return np.dtype([(length, np.int64), (items, item, (most,))], align=True)


def dtype_of(record: type[Record]) -> Layout:
    if record not in _dtypes:
        _dtypes[record] = _lay_out(record)
    return _dtypes[record]


def is_record(hint: Any) -> bool:
    return isinstance(hint, type) and Record in getattr(hint, "__mro__", ())


def _lay_out(record: type[Record]) -> Layout:
    try:
        hints = typing.get_type_hints(record)
    except NameError as error:
        raise _places[record].error(f"{error}.") from None
    for name, value in vars(record).items():
        if isinstance(value, _Room | int | float) and name not in hints and name[0] != "_":
            raise line_of(record, name).error(f"{name} needs a type, as in {name}: int")
    fields = [(name, _field(record, name, hint)) for name, hint in hints.items()]
    if sum(dtype.itemsize for _, dtype in fields) > MAX_RECORD_BYTES:
        raise _too_large(_places[record], record.__name__)
    return layout_for(record, fields)


def _field(record: type[Record], name: str, hint: Any) -> Layout:
    room = getattr(record, name, _Room((), None, grows=False))
    is_row = typing.get_origin(hint) in (Array, Pile)
    if not isinstance(room, _Room) and not is_row:
        raise line_of(record, name).error(
            f"{name} has a starting value, but every field starts at 0, or at its first choice. "
            "Set it in setup."
        )
    if not isinstance(room, _Room) or is_row != bool(room.shape):
        raise line_of(record, name).error(_how_to_write(name))
    if not all(isinstance(size, int | np.integer) and size > 0 for size in room.shape):
        raise line_of(record, name).error(f"the size of {name} must be a whole number above 0.")
    for _ in room.shape:
        if typing.get_origin(hint) is not (Pile if room.grows else Array):
            raise line_of(record, name).error(_how_to_write(name))
        (hint,) = typing.get_args(hint)
    if hint not in SCALARS and not is_record(hint) and not words_of(hint):
        raise line_of(record, name).error(_how_to_write(name))
    if room.narrow is not None and (hint is not int or np.dtype(room.narrow).kind != "i"):
        raise line_of(record, name).error("of takes a signed integer, such as np.int8, for an int.")
    item = _item(room.narrow, hint)
    if item.itemsize * np.prod(room.shape, dtype=float) > MAX_RECORD_BYTES:
        raise _too_large(line_of(record, name), name)
    return pile_dtype(item, room.shape[0]) if room.grows else np.dtype((item, room.shape))


def _item(narrow: Any, hint: Any) -> Layout:
    if words_of(hint):
        return choice_layout(words_of(hint))
    return np.dtype(narrow or SCALARS.get(hint) or dtype_of(hint))


def _how_to_write(name: str) -> str:
    return (
        f"{name} must be an int, a float, a bool, a Literal, a Record, or a row with its size: "
        f'"{name}: Array[int] = array(4)", or "{name}: Pile[int] = pile(20)" for one that grows. '
        "For a pile for each seat, put it in a Record and make an Array of those."
    )


def _too_large(place: SourceLine, name: str) -> InputError:
    return place.error(f"{name} is larger than the limit of {MAX_RECORD_BYTES // 10**6} MB.")


def line_of(record: type[Record], field: str) -> SourceLine:
    return _places[record].next_that_starts_with(field)


def new(record: type[R]) -> R:
    """A record full of zeros, to fill in from Python. Rows never touched take no memory.

    >>> class Prices(Record):
    ...     sword: int
    >>> int(new(Prices).sword)
    0
    """
    _refuse_shadowed(record)
    return typing.cast(R, allocate(dtype_of(record)))


def _refuse_shadowed(record: type[Record]) -> None:
    """Kernels may use any name, but from Python NumPy's own attribute would be read instead."""
    if record in _unshadowed:
        return
    for name, hint in typing.get_type_hints(record).items():
        if hasattr(np.record, name) or hasattr(np.recarray, name):
            raise line_of(record, name).error(
                f'NumPy has a "{name}" of its own, which hides this field in a record that is '
                f"made with new. Give it another name, such as the_{name}."
            )
        while typing.get_origin(hint) in (Array, Pile):
            (hint,) = typing.get_args(hint)
        if is_record(hint):
            _refuse_shadowed(hint)
    _unshadowed.add(record)


_unshadowed: weakref.WeakSet[type] = weakref.WeakSet()


def allocate(dtype: Layout, content: bytes = b"") -> Any:
    """A record, zero after `content`, on cache lines of its own so that threads share none."""
    size = dtype.itemsize + 2 * _CACHE_LINE
    pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY) if size > _MAPPED else bytearray(size)
    memory = np.frombuffer(pages, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    memory[start : start + len(content)] = np.frombuffer(content, np.uint8)
    return memory[start : start + dtype.itemsize].view(np.recarray).view(dtype)[0]


def bytes_of(record: Any) -> np.ndarray[Any, np.dtype[np.uint8]]:
    """The memory of a record or a row, which can be written."""
    return np.asarray(record).reshape(-1).view(np.uint8)


def trimmed(record: Any) -> bytes:
    """Without its trailing zeros, which may be megabytes."""
    memory = bytes_of(record)
    starts = reversed(range(0, len(memory), _BLOCK))
    last = next((start for start in starts if memory[start : start + _BLOCK].max()), 0)
    return memory[: last + _BLOCK].tobytes().rstrip(b"\0")


class Portable:
    """A record in few bytes. It unpickles as the record."""

    def __init__(self, record: Any) -> None:
        self._dtype, self._content = record.dtype, trimmed(record)

    def digest(self) -> str:
        return hashlib.sha256(repr(self._dtype).encode() + self._content).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self._dtype, zlib.compress(self._content, 1))


def _restored(dtype: Layout, compressed: bytes) -> Any:
    return allocate(dtype, zlib.decompress(compressed))
