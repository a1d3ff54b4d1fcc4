"""Makes a whole `Combat`, with its rules, from one `fight` function."""

import dataclasses
import functools
import inspect
import types
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pydantic

from dicesim.engine.backend import return_checks
from dicesim.engine.backend.decorators import inlined
from dicesim.engine.game import adapters
from dicesim.engine.game.fight_definition import AGAIN, ATTACKER, FIGHT_OUTCOMES, Bout, Combat
from dicesim.engine.game.source_lines import SourceLine
from dicesim.engine.kernel.records import Layout, Record, allocate
from dicesim.engine.rules.data_tables import row_named, table_of
from dicesim.engine.rules.model import Rules, is_model, rule
from dicesim.engine.rules.packing import fill, layout_of
from dicesim.errors import InputError, quoted
from dicesim.files.numbers import typed_number

_SIDES = ("attacker", "defender")
_GIVEN = (*_SIDES, "chance", "rules", "scratch")


@dataclasses.dataclass(frozen=True)
class FunctionCombat(Combat):
    """It is laid out for a function that returns outcomes, until that has been tried."""

    function: Any = None
    parameters: tuple[str, ...] = ()


def combat_from(fight: Callable[..., int], model: type[Rules]) -> tuple[type[Rules], Combat]:
    """The game's rules, joined by the function's parameters that have a default; and the combat."""
    if not isinstance(fight, types.FunctionType):
        raise InputError(f"fight must be a function, made with def, not {quoted(fight)}.")
    parameters, place = adapters.parameters_of(fight), SourceLine.of_function(fight)
    if not {*_SIDES, "chance"} <= parameters.keys():
        raise place.error("fight must take attacker, defender and chance, by those names.")
    hint: Any = parameters["rules"].annotation if "rules" in parameters else None
    model = hint if model is Rules and is_model(hint) else model
    own = {name: p for name, p in parameters.items() if name not in _GIVEN}
    model = _with_rules(model, own, place) if own else model
    sides = [_kind_of_side(parameters[side], model, place) for side in _SIDES]
    scratch = adapters.scratch_of(fight) or Record
    call = _numbered(call_of(fight, fight))
    prepare, examples = functools.partial(_prepare, sides), functools.partial(_examples, sides)
    return model, FunctionCombat(
        FIGHT_OUTCOMES,
        prepare,
        call,
        scratch=scratch,
        examples=examples,
        function=fight,
        parameters=tuple(parameters),
    )


def call_of(written: Callable[..., Any], fight: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel of the bout, `chance` and the scratch. `fight` takes what the written one takes."""
    gives = ", ".join(map(_argument, inspect.signature(written).parameters))
    return adapters.adapted(fight, "bout, chance, scratch", gives)


@functools.lru_cache(maxsize=64)
def _numbered(call: Callable[..., int]) -> Callable[..., int]:
    def outcome_of(bout: Any, chance: Any, scratch: Any) -> int:
        outcome = return_checks.whole(call(bout, chance, scratch))
        return outcome if outcome == AGAIN else outcome - ATTACKER

    return inlined(outcome_of)


def _examples(kinds: list[Any], rules: Rules) -> list[str]:
    """A side that does not suit its place is refused by `_prepare`, and passed over."""
    each = (getattr(rules, kind) if isinstance(kind, str) else ("1", "2", "3") for kind in kinds)
    return list(dict.fromkeys(name for names in reversed(list(each)) for name in names))


def _argument(name: str) -> str:
    if name in ("chance", "scratch"):
        return name
    return f"bout.{name}" if name in _GIVEN else f"bout.rules.{name}"


def _with_rules(model: type[Rules], own: Mapping[str, inspect.Parameter], place: SourceLine) -> Any:
    fields: dict[str, Any] = {}
    for name, parameter in own.items():
        default, hint = parameter.default, parameter.annotation
        if name in model.model_fields:
            continue
        if not isinstance(default, int | float) or name.startswith("_") or hasattr(Rules, name):
            raise place.error(
                f"fight may take {', '.join(_GIVEN)}, and rules of its own with a default, "
                f"such as sides=6. {name} is none of these."
            )
        fields[name] = (hint if hint in (int, float, bool) else type(default), rule(default, ""))
    return pydantic.create_model(model.__name__, __base__=model, **fields)


def _kind_of_side(parameter: inspect.Parameter, model: type[Rules], place: SourceLine) -> Any:
    """`int`, `float`, or the name of the table whose rows fight."""
    hint = int if parameter.annotation is parameter.empty else parameter.annotation
    tables = {name: table_of(field) for name, field in model.model_fields.items()}
    listed = next((name for name, table in tables.items() if table and table.row is hint), None)
    if listed is None and hint not in (int, float):
        raise place.error(f"{parameter.name} must be an int, a float, or the row of a table.")
    return listed or hint


def _prepare(kinds: list[Any], rules: Rules, *given: str) -> Bout:
    fields = [(side, _layout(kind, rules)) for side, kind in zip(_SIDES, kinds, strict=True)]
    bout = allocate(np.dtype([*fields, ("rules", layout_of(type(rules)))], align=True))
    fill(bout["rules"], rules)
    names = []
    for side, kind, text in zip(_SIDES, kinds, given, strict=True):
        if isinstance(kind, str):
            names.append(row_named(text, getattr(rules, kind), kind))
            fill(bout[side], getattr(rules, kind)[names[-1]])
            bout[side]["name"] = names[-1]
        else:
            bout[side] = number = _number(side, kind, text)
            names.append(str(number))
    return Bout(names[0], names[1], bout)


def _layout(kind: Any, rules: Rules) -> Layout:
    if isinstance(kind, str):
        return layout_of(type(rules))[kind]["_items"].base
    return np.dtype(np.int64 if kind is int else np.float64)


def _number(side: str, kind: Any, text: str) -> float:
    number = typed_number(text, f"the {side}", whole=kind is int)
    if number is None or "%" in text:
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(f"the {side} of this fight must be {wanted}, not {quoted(text)}.")
    return int(number) if kind is int else number
