"""The numbers and options of a game's rules, and the values next to each."""

import fnmatch
import typing
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pydantic.fields import FieldInfo

from dicesim.engine.game import loading
from dicesim.engine.rules.data_tables import bounds_of, table_of
from dicesim.engine.rules.model import Rules, is_assumed
from dicesim.errors import InputError, unknown
from dicesim.studies.plan.request import Request

_STEP = 0.1  # of a number's size; a whole number moves by at least 1


class Knob(NamedTuple):
    key: str
    value: Any
    others: Sequence[Any]  # a step down and up, or every other choice
    is_open: bool = False  # whether it is a doubtful reading of the rules
    is_usual: bool = True  # whether it is nudged without being asked for
    field: FieldInfo | None = None  # None for a number in an entrant's own file
    is_in_table: bool = False


def knobs_of(request: Request) -> list[Knob]:
    knobs = list(_of_rules(request.rules, "", in_table=False))
    numbers: dict[str, Any] = {}
    if request.game.own_numbers and not request.kind.is_a_fight:
        with loading.explained():
            for entrant in dict.fromkeys(request.entrants):
                numbers |= request.game.own_numbers(request.rules, entrant)
    own = [Knob(key, value, _nudged(value), is_usual=False) for key, value in numbers.items()]
    return knobs + own


def picked(
    names: Sequence[str], patterns: Sequence[str], what: str, option: str = "only"
) -> set[str]:
    """The names that are, or lie under, any of these. A pattern may hold *."""
    found = set()
    for pattern in patterns:
        shapes = [pattern.casefold().replace("[", "[[]") + end for end in ("", ".*")]
        own = {n for n in names if any(fnmatch.fnmatchcase(n.casefold(), s) for s in shapes)}
        if not own:
            raise InputError(f"{option}: {unknown(what, pattern, names)}")
        found |= own
    return found


def _of_rules(rules: Rules, prefix: str, *, in_table: bool) -> Iterator[Knob]:
    for name, field in type(rules).model_fields.items():
        key, value = prefix + name, getattr(rules, name)
        is_choice = typing.get_origin(field.annotation) is typing.Literal
        if isinstance(value, Rules):
            yield from _of_rules(value, f"{key}.", in_table=in_table)
        elif table_of(field):
            for row, cells in value.items():
                yield from _of_rules(cells, f"{key}.{row}.", in_table=True)
        elif is_choice or isinstance(value, bool):
            choices = typing.get_args(field.annotation) if is_choice else (False, True)
            others = [choice for choice in choices if choice != value]
            yield Knob(key, value, others, is_assumed(field), not in_table, field, in_table)
        elif value is None or _nudged(value):
            low, high = bounds_of(field)
            steps = _nudged(float(value) if field.annotation is float else value)
            within = [v for v in steps if (low is None or v >= low) and (high is None or v <= high)]
            yield Knob(key, value, within, False, bool(value) or not in_table, field, in_table)
        elif isinstance(value, str | list):
            yield Knob(key, rules.model_dump(mode="json")[name], [], False, False, field, in_table)


def _nudged(value: Any) -> list[Any]:
    if type(value) is int:
        step = max(1, round(abs(value) * _STEP))
        return [value - step, value + step]
    if type(value) is float:
        return [float(f"{value + sign * (abs(value) or 1) * _STEP:.6g}") for sign in (-1, 1)]
    if isinstance(value, list) and all(type(item) in (int, float) for item in value):
        return [
            [*value[:k], v, *value[k + 1 :]] for k in range(len(value)) for v in _nudged(value[k])
        ]
    return []
