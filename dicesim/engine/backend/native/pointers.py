"""The numba types of records and rows."""

import functools
import hashlib
from typing import Any

import numba
import numpy as np
from numba import extending, types

from dicesim.engine.backend.native.choices import ChoiceType
from dicesim.engine.backend.native.refusals import refusal
from dicesim.engine.kernel.marks import words_in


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


# Of a record that a swap has put in its new place already, so that storing it does nothing.
SWAPPED = types.Opaque("swapped")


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
    if words_in(dtype):
        return ChoiceType(words_in(dtype), is_declared=True)
    if dtype.names is not None:
        kind = ListingType if dtype.names in LISTINGS else RecordType
        return kind(dtype, checked=checked, frozen=frozen)
    if dtype.kind == "U":
        raise refusal("text can be used only inside tell() and print().")
    return {"i": types.int64, "f": types.float64, "b": types.boolean}[dtype.kind]


for _kind in (RecordType, RowType, ListingType):
    extending.register_model(_kind)(extending.models.OpaqueModel)
