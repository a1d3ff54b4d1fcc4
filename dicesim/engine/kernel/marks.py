"""What a layout says beyond its fields: that it holds a choice, or that its class has methods.

A mark is the title of the layout's first field, so two layouts with other marks are unequal.
"""

import types
import typing
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

Layout = np.dtype[Any]
Fields = list[tuple[Any, Any]]


@dataclass(frozen=True)
class Choices:
    """Of a `Literal`. Its one field holds a position among these words."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class Members:
    """Of a class with methods or properties. Only plain Python needs the class itself."""

    title: str
    names: tuple[str, ...]
    owner: type | None = field(default=None, compare=False, repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Members, (self.title, self.names)


def mark_of(layout: Layout) -> Choices | Members | None:
    first: Any = layout.fields[layout.names[0]] if layout.fields and layout.names else ()
    return first[2] if len(first) > 2 else None


def words_in(layout: Layout) -> tuple[str, ...]:
    """Empty unless it holds a choice."""
    mark = mark_of(layout)
    return mark.words if isinstance(mark, Choices) else ()


def words_of(hint: Any) -> tuple[str, ...]:
    """Empty unless the type is a `Literal` of words."""
    words = typing.get_args(hint) if typing.get_origin(hint) is Literal else ()
    return words if all(isinstance(word, str) for word in words) else ()


def choice_layout(words: tuple[str, ...]) -> Layout:
    fields: Fields = [((Choices(words), "choice"), np.int8 if len(words) < 128 else np.int32)]
    return np.dtype(fields, align=True)


def members_of(owner: type) -> dict[str, types.FunctionType | property]:
    """The methods and properties that a designer has given a `Record` or a `Rules` class."""
    theirs = (c for c in reversed(owner.__mro__) if not c.__module__.startswith("pydantic."))
    return {
        name: member
        for each in theirs
        for name, member in vars(each).items()
        if isinstance(member, types.FunctionType | property)
        and not name.startswith(("__", "model_"))
    }


def mark_for(owner: type) -> Members:
    return Members(owner.__qualname__, tuple(sorted(members_of(owner))), owner)


def layout_for(owner: type, fields: Fields) -> Layout:
    (name, first), *rest = fields or [("_unused", np.int64)]
    mark = mark_for(owner)
    marked: Fields = [((mark, name) if mark.names else name, first), *rest]
    return np.dtype(marked, align=True)
