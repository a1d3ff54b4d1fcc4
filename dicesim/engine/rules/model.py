"""The base of every game's rules."""

import types
import typing
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import pydantic
from pydantic.fields import FieldInfo

from dicesim.engine.rules.data_tables import Heading, bounds_of
from dicesim.errors import quoted

IS_FILE = object()
# A rule that names a file. In a rules file, the path starts from that file's folder.
DataFile = Annotated[str | None, IS_FILE]


class Rules(pydantic.BaseModel):
    """Every number and doubtful reading of a game, each with a default, a range and help."""

    model_config = pydantic.ConfigDict(
        extra="forbid", frozen=True, strict=True, allow_inf_nan=False, defer_build=True
    )


class _Assumed:
    """Marks a field that is a doubtful reading."""


def rule(
    default: Any,
    text: str = "",
    low: float | None = None,
    high: float | None = None,
    example: str = "",
    *,
    column: str = "",
    assumed: bool = False,
) -> Any:
    """A field of `Rules`, with its help and its range.

    The rules file shows `example` after the key of a rule that is unset. In the row of a table,
    `column` is the header of the field's column, if that is not the field's name. `assumed` marks a
    doubtful reading of the rule book, whose other choices `robustness` tries.

    >>> class Race(Rules):
    ...     goal: int = rule(100, "To win", 1, 500)
    >>> Race().goal
    100
    """
    examples = example.splitlines() or None
    field: Any = pydantic.Field(default, description=text, ge=low, le=high, examples=examples)
    if column:
        field.metadata.append(Heading(column))
    if assumed:
        field.metadata.append(_Assumed())
    return field


def is_assumed(field: FieldInfo) -> bool:
    return any(isinstance(mark, _Assumed) for mark in field.metadata)


def help_of(field: FieldInfo) -> str:
    """As the rules file shows it."""
    text = field.description or ""
    return f"Assumed: {text}".rstrip(": ") if is_assumed(field) else text


def limits_of(field: FieldInfo) -> str:
    """The values that a rule may take, in words; empty if its type says it all."""
    if choices_of(field):
        return "one of " + ", ".join(map(quoted, choices_of(field)))
    low, high = bounds_of(field)
    if low is None or high is None:
        return "" if low == high else f"at least {low:,}" if high is None else f"at most {high:,}"
    return f"from {low:,} to {high:,}"


def choices_of(field: FieldInfo) -> tuple[str, ...]:
    hints = (field.annotation, *typing.get_args(field.annotation))
    return next((typing.get_args(h) for h in hints if typing.get_origin(h) is Literal), ())


def is_model(hint: Any) -> bool:
    is_class = isinstance(hint, type) and not isinstance(hint, types.GenericAlias)
    return is_class and issubclass(hint, Rules)


def idle_notes(rules: Rules, reasons: Mapping[str, object]) -> tuple[str, ...]:
    """A warning for each rule that has been changed in vain. A false reason means that it applies.

    >>> class Race(Rules):
    ...     laps: int = 3
    >>> idle_notes(Race(laps=5), {"laps": "in a sprint"})
    ('laps has no effect in a sprint.',)
    """
    fields = type(rules).model_fields
    return tuple(
        f"{key} has no effect {reason}."
        for key, reason in reasons.items()
        if reason and getattr(rules, key) != fields[key].default
    )
