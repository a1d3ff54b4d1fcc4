"""The methods and properties that a function may reach, which are known by their names."""

import contextlib
import functools
import types
import typing
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from dicesim.engine.kernel.marks import Layout, Members, mark_for, mark_of, members_of
from dicesim.engine.kernel.records import dtype_of, is_record
from dicesim.engine.rules.model import is_model
from dicesim.errors import InputError


class Member(NamedTuple):
    name: str
    mark: Members  # of its class
    function: types.FunctionType
    is_property: bool


def members_in(classes: Iterable[type]) -> list[Member]:
    """With those of their fields' classes."""
    return list(dict.fromkeys(member for each in classes for member in _members_within(each)))


@functools.lru_cache(maxsize=1_024)
def _members_within(outer: type) -> list[Member]:
    found = []
    for owner in _owners_in(outer):
        for name, member in members_of(owner).items():
            function = member.fget if isinstance(member, property) else member
            if isinstance(function, types.FunctionType):
                found.append(Member(name, mark_for(owner), function, function is not member))
    return found


def _owners_in(hint: Any) -> Iterator[type]:
    if is_record(hint):
        with contextlib.suppress(InputError):  # It is told of where the record is used.
            yield from _marked_in(dtype_of(hint))
    elif is_model(hint):
        yield hint
        for field in hint.model_fields.values():
            yield from _owners_in(field.annotation)
    else:
        for inner in typing.get_args(hint):
            yield from _owners_in(inner)


def _marked_in(layout: Layout) -> Iterator[type]:
    mark = mark_of(layout.base)
    if isinstance(mark, Members) and mark.owner:
        yield mark.owner
    for name in layout.base.names or ():
        yield from _marked_in(layout.base[name])
