"""Packs any game's rules into the record that its kernels read."""

import functools
import typing
import weakref
from typing import Any, Literal, TypeVar

import numpy as np

from dicesim.engine.kernel.marks import choice_layout, layout_for, words_in, words_of
from dicesim.engine.kernel.records import (
    PILE_FIELDS,
    SCALARS,
    Layout,
    Record,
    allocate,
    bytes_of,
    dtype_of,
    new,
    pile_dtype,
)
from dicesim.engine.rules.data_tables import MAX_ROWS, table_of
from dicesim.engine.rules.model import Rules, is_model
from dicesim.errors import InputError

R = TypeVar("R", bound=Record)

_LENGTH, _ITEMS = PILE_FIELDS
_packed_rows: dict[int, bytes] = {}  # by the id of a row, for as long as that lives


@functools.lru_cache(maxsize=256)
def layout_of(model: type[Rules], *, named: bool = False) -> Layout:
    """It depends on no rule's value, so that a change of the rules compiles nothing."""
    fields = {"name": np.dtype(SCALARS[str])} if named else {}
    for name, field in model.model_fields.items():
        table = table_of(field)
        if table and (typing.get_origin(field.annotation) is not dict or not is_model(table.row)):
            raise InputError(f'write the table as "{name}: dict[str, Row]", with Row a Rules.')
        if table and "name" in table.row.model_fields:
            raise InputError(f"the rows of {name} have their name already: leave that field out.")
        if table:
            fields[name] = pile_dtype(layout_of(table.row, named=True), table.most)
        else:
            fields[name] = _layout(name, field.annotation)
    return layout_for(model, list(fields.items()))


def _layout(name: str, hint: Any) -> Layout:
    inner = typing.get_args(hint)
    if hint in SCALARS:
        scalar: Layout = np.dtype(SCALARS[hint])
        return scalar
    if is_model(hint):
        if any(map(table_of, hint.model_fields.values())):
            raise InputError(f"a table belongs in the game's own Rules, not in {name}.")
        return layout_of(hint)
    if words_of(hint):
        return choice_layout(words_of(hint))
    if typing.get_origin(hint) is Literal and all(isinstance(choice, int) for choice in inner):
        return np.dtype(np.int64)
    if typing.get_origin(hint) is list and inner:
        return pile_dtype(_layout(name, inner[0]), MAX_ROWS)
    raise InputError(
        f"the rule {name} must be an int, a float, a bool, a Literal, another Rules, a list of "
        "these, or a table."
    )


def pack(record: type[R], rules: Rules) -> R:
    """A record in which each number or switch that shares a rule's name has that rule's value.

    >>> class Race(Rules):
    ...     goal: int = 100
    >>> class Packed(Record):
    ...     goal: int
    >>> int(pack(Packed, Race()).goal)
    100
    """
    packed = new(record)
    for name in dtype_of(record).names or ():
        value = getattr(rules, name, None)
        if isinstance(value, int | float):
            setattr(packed, name, value)
    return packed


def packed_from(rules: Rules) -> Any:
    packed = allocate(layout_of(type(rules)))
    fill(packed, rules)
    return packed


def fill(record: Any, rules: Rules) -> None:
    for name in type(rules).model_fields:
        _store(record, name, getattr(rules, name), name)


def _store(owner: Any, key: Any, value: Any, name: str) -> None:
    place = owner[key]
    if isinstance(value, Rules):
        fill(place, value)
    elif isinstance(value, list | tuple | dict):
        if len(value) > len(place[_ITEMS]):
            raise InputError(f"{name} has more than the limit of {len(place[_ITEMS]):,} entries.")
        place[_LENGTH] = len(value)
        if isinstance(value, dict):
            _store_table(np.asarray(place[_ITEMS])[: len(value)], value)
            return
        for index, item in enumerate(value):
            _store(place[_ITEMS], index, item, name)
    elif isinstance(place, np.void):
        place["choice"] = words_in(place.dtype).index(value)
    elif isinstance(place, np.integer) and not (value == int(value) and abs(value) < 2**62):
        raise InputError(f"{name} must be a whole number of at most 18 digits, not {value}.")
    else:
        owner[key] = value


def _store_table(places: Any, rows: dict[str, Rules]) -> None:
    """The variants of a study share most of their rows, so each row is packed once."""
    for row in rows.values():
        if id(row) not in _packed_rows:
            fill(record := allocate(places.dtype), row)
            _packed_rows[id(row)] = bytes_of(record).tobytes()
            weakref.finalize(row, _packed_rows.pop, id(row), None)
    content = b"".join([_packed_rows[id(row)] for row in rows.values()])
    bytes_of(places)[:] = np.frombuffer(content, np.uint8)
    places["name"] = list(rows)
