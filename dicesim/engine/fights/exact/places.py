"""The fields of a fight's scratch record, as the analysis of its source names them."""

from typing import NamedTuple

from dicesim.engine.backend.saved_values import WORD
from dicesim.engine.kernel.records import PILE_FIELDS, Layout

CHANCE, GIVEN = "chance", "given"  # The latter is whatever is the same all through a fight.


class Field(NamedTuple):
    name: str
    offset: int  # in the scratch, in bytes
    dtype: Layout

    @property
    def is_a_pile(self) -> bool:
        return self.dtype.names == PILE_FIELDS

    @property
    def is_a_record(self) -> bool:
        return self.dtype.names is not None and not self.is_a_pile

    @property
    def is_a_number(self) -> bool:
        return self.dtype.kind != "V"

    @property
    def holds_numbers(self) -> bool:
        """Whether it is a pile or a row from which nothing can be taken that points into it."""
        row = self.dtype[PILE_FIELDS[1]] if self.is_a_pile else self.dtype
        return len(row.shape) == 1 and row.base.kind in "ib"

    @property
    def leaves(self) -> list["Field"]:
        """Its numbers, rows and piles. Each is live or dead as a whole."""
        if not self.is_a_record:
            return [self]
        return [leaf for name in self.dtype.names or () for leaf in self.part(name).leaves]

    @property
    def region(self) -> tuple[int, int, int]:
        """As in a `Region`. Narrow fields may share a word."""
        start, stop = self.offset // WORD, -(-(self.offset + self.dtype.itemsize) // WORD)
        item = self.dtype[PILE_FIELDS[1]].base.itemsize if self.is_a_pile else 0
        return start, stop - start, item

    def part(self, name: str) -> "Field":
        dtype, offset = self.dtype.fields[name][:2]  # type: ignore[index]
        return Field(f"{self.name}.{name}", self.offset + offset, dtype)


Place = Field | str
