"""The numba types of records and rows, and the error with which they refuse a kernel."""

import functools
import hashlib
import re
from typing import Any

import numba
import numpy as np
from numba import extending, types


class Pointer(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: np.dtype[Any], *, checked: bool, frozen: bool) -> None:
        self.layout, self.checked, self.frozen = dtype, checked, frozen
        shape = repr((dtype.base.descr, dtype.shape))
        self.tag = hashlib.blake2b(shape.encode(), digest_size=8).hexdigest()
        flags = ("_checked" if checked else "") + ("_frozen" if frozen else "")
        super().__init__(f"{type(self).__name__}_{self.tag}{flags}")

    def type_of_part(self, dtype: np.dtype[Any]) -> Any:
        return type_of(dtype, checked=self.checked, frozen=self.frozen)


class RecordType(Pointer):
    def part(self, field: str) -> tuple[np.dtype[Any], int]:
        return self.layout.fields[field][:2]  # type: ignore[index]


class Sequence(Pointer, types.IterableType):  # type: ignore[misc]
    """Whatever has `len` and an index can be looped over."""

    @property
    def iterator_type(self) -> "Cursor":
        return Cursor(self)

    @property
    def item_type(self) -> Any:
        raise NotImplementedError


class RowType(Sequence):
    @property
    def element(self) -> np.dtype[Any]:
        return np.dtype((self.layout.base, self.layout.shape[1:]))

    @property
    def item_type(self) -> Any:
        return self.type_of_part(self.element)


class ListingType(RecordType, Sequence):
    """A record that stands for a sequence: a pile, or the legal moves."""

    @property
    def item_type(self) -> Any:
        if "_items" in self.layout.names:  # type: ignore[operator]
            return self.type_of_part(self.layout["_items"].base)
        return types.int64


class Cursor(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, sequence: Sequence) -> None:
        self.sequence = sequence
        super().__init__(f"cursor({sequence})", sequence.item_type)


# By the names of their fields: the kernels for `len`, `[]` and, if there is one, `[] =`.
LISTINGS: dict[tuple[str, ...], tuple[Any, ...]] = {}


def type_of(value: Any, *, checked: bool = False, frozen: bool = False) -> Any:
    """The type under which a value, or a record of a given dtype, is passed to compiled code."""
    dtype = value.dtype if isinstance(value, np.void) else value
    if isinstance(dtype, np.dtype):
        return _type_for(dtype, checked or bool(numba.config.BOUNDSCHECK), frozen)
    return numba.typeof(value)


@functools.cache
def _type_for(dtype: np.dtype[Any], checked: bool, frozen: bool) -> Any:
    if dtype.shape:
        return RowType(dtype, checked=checked, frozen=frozen)
    if dtype.names is not None:
        kind = ListingType if dtype.names in LISTINGS else RecordType
        return kind(dtype, checked=checked, frozen=frozen)
    if dtype.kind == "U":
        raise refusal("text can be used only inside tell() and print().")
    return {"i": types.int64, "f": types.float64, "b": types.boolean}[dtype.kind]


def refusal(cause: str) -> Exception:
    """An error whose cause can be found again among numba's own words."""
    error: Exception = numba.TypingError(f"[[[{cause}]]]")
    return error


def refusal_in(message: str) -> str | None:
    found = re.search(r"\[\[\[(.*?)\]\]\]", message, re.DOTALL)
    return " ".join(found[1].split()) if found else None


for _kind in (RecordType, RowType, ListingType):
    extending.register_model(_kind)(extending.models.OpaqueModel)
