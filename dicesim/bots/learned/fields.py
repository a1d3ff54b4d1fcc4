"""The numbers of a record, field by field, with what a pilot's samples hold in them."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from dicesim.bots.learned.afterstates import BLANK, NO_FACE
from dicesim.bots.learned.inputs import FINENESS, FRACTION, LARGEST, NONE
from dicesim.engine.kernel.marks import words_in
from dicesim.engine.kernel.records import PILE_FIELDS, Layout

Numbers = np.ndarray[Any, np.dtype[np.int64]]


@dataclass(frozen=True)
class Axis:
    """One of the rows or piles that a field lies in."""

    row: str  # the path to it, which the fields of one record share
    length: int
    is_a_pile: bool = False


@dataclass(frozen=True)
class Field:
    """Such as `players.gold`. Each array has one dimension for each axis."""

    path: str
    kind: Layout
    axes: tuple[Axis, ...]
    offsets: Numbers
    guards: Numbers  # the offset of the length of the innermost pile, or NONE
    slots: Numbers  # the place in that pile
    is_a_row: bool = False  # whether it is itself the items of its last axis
    blank: int = BLANK  # what it holds as a die that is about to be rolled

    @property
    def width(self) -> int:
        return FRACTION if self.kind.kind == "f" else self.kind.itemsize

    def read(self, records: np.ndarray[Any, Any]) -> Numbers:
        """By sample. `records` has the bytes of one in each row."""
        values = _read(records, self.offsets, self.kind)
        if self.kind.kind == "f":
            values = np.where(np.abs(values) < LARGEST / FINENESS, values, 0) * FINENESS
        return values.astype(np.int64)

    def is_live(self, records: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
        """False for what lies past the top of a pile."""
        lengths = _read(records, np.maximum(self.guards, 0), np.dtype(np.int64))
        return np.asarray((self.guards == NONE) | (lengths > self.slots))

    def split(self, axis: int, parts: int) -> "Field":
        """With one axis taken as so many equal runs."""
        old, shape = self.axes[axis], self.offsets.shape
        halves = Axis(old.row, parts), Axis(f"{old.row}[]", old.length // parts)
        shape = (*shape[:axis], parts, -1, *shape[axis + 1 :])
        arrays = {n: getattr(self, n).reshape(shape) for n in ("offsets", "guards", "slots")}
        axes = (*self.axes[:axis], *halves, *self.axes[axis + 1 :])
        return dataclasses.replace(self, axes=axes, **arrays)


def _read(records: np.ndarray[Any, Any], offsets: Numbers, kind: Layout) -> np.ndarray[Any, Any]:
    places = np.minimum(offsets[..., None] + np.arange(kind.itemsize), records.shape[1] - 1)
    return np.ascontiguousarray(records[:, places]).view(kind)[..., 0]


def fields_of(layout: Layout) -> list[Field]:
    nowhere = np.array(NONE)
    return list(_within(Field("", layout, (), np.array(0), nowhere, nowhere)))


def _within(whole: Field) -> Iterator[Field]:
    kind = whole.kind
    if kind.shape:
        yield from _within(_items_of(whole, kind, whole.offsets))
    elif kind.names == PILE_FIELDS:
        assert kind.fields is not None
        items, offset = kind.fields[PILE_FIELDS[1]][:2]
        yield dataclasses.replace(
            whole, path=f"len({whole.path})", kind=np.dtype(np.int64), is_a_row=False
        )
        yield from _within(_items_of(whole, items, whole.offsets + offset, is_a_pile=True))
    elif kind.fields:
        for name, (own, offset, *_) in kind.fields.items():
            path, offsets = f"{whole.path}.{name}".lstrip("."), np.asarray(whole.offsets + offset)
            field = Field(path, own, whole.axes, offsets, whole.guards, whole.slots)
            if words_in(kind):  # a record around one number
                field = dataclasses.replace(field, is_a_row=whole.is_a_row, blank=NO_FACE)
            yield from _within(field)
    elif kind.kind in "ifb":
        yield whole


def _items_of(whole: Field, row: Layout, starts: Numbers, *, is_a_pile: bool = False) -> Field:
    item, places = np.dtype((row.base, row.shape[1:])), np.arange(row.shape[0])
    offsets = np.asarray(starts)[..., None] + places * item.itemsize
    guards = (whole.offsets if is_a_pile else whole.guards)[..., None]
    slots = places if is_a_pile else whole.slots[..., None]
    axis = Axis(f"{whole.path}:{len(whole.axes)}", len(places), is_a_pile)
    guards, slots = (np.broadcast_to(each, offsets.shape) for each in (guards, slots))
    return Field(whole.path, item, (*whole.axes, axis), offsets, guards, slots, is_a_row=True)
