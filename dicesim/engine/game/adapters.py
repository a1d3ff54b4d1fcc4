"""Calls a designer's function with whichever parameters it has asked for."""

import functools
import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dicesim.engine.backend.decorators import inlined
from dicesim.engine.game.source_lines import SourceLine
from dicesim.engine.kernel.records import Record, is_record


def parameters_of(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """With their annotations worked out."""
    parameters = dict(inspect.signature(function).parameters)
    try:
        hints = typing.get_type_hints(function)
    except NameError as error:
        raise SourceLine.of_function(function).error(f"{error}.") from None
    for name, parameter in parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise SourceLine.of_function(function).error(f"a kernel cannot take *{name}.")
        parameters[name] = parameter.replace(annotation=hints.get(name, parameter.empty))
    return parameters


def scratch_of(function: Callable[..., Any], name: str = "scratch") -> type[Record] | None:
    parameter = parameters_of(function).get(name)
    if parameter is not None and not is_record(parameter.annotation):
        raise SourceLine.of_function(function).error(
            f'{name} needs a Record as its type: write "{name}: Dice" after "class Dice(Record)".'
        )
    return parameter.annotation if parameter else None


def observed_by(observe: Callable[..., Any]) -> type[Record]:
    """The record that it fills in."""
    record = scratch_of(observe, list(parameters_of(observe))[-1])
    assert record is not None
    return record


@functools.lru_cache(maxsize=256)
def adapted(function: Callable[..., Any], takes: str, gives: str) -> Callable[..., Any]:
    """A kernel with the parameters `takes`, which calls the function with the arguments `gives`."""
    return kernel_from("adapter", takes, [f"return function({gives})"], {"function": function})


def kernel_from(
    name: str, parameters: str, lines: Sequence[str], values: Mapping[str, Any]
) -> Callable[..., Any]:
    """numba needs each call and field spelled out, so some kernels are written at run time.

    The lines are made of names that Python has accepted, and may use the `values`.
    """
    # With a closure, it is known for one that is made at run time.
    body = "".join(f"  {line}\n" for line in ["if False: _made", *lines])
    source = (
        f"def make(_made, {', '.join(values)}):\n def {name}({parameters}):\n{body} return {name}"
    )
    scope: dict[str, Any] = {"__name__": __name__}
    exec(compile(source, "<dicesim>", "exec"), scope)
    made: Callable[..., Any] = scope["make"](None, **values)
    return inlined(made)


def passed_to(parameter: inspect.Parameter, argument: str) -> str:
    """As a call spells it."""
    return f"{parameter.name}={argument}" if parameter.kind is parameter.KEYWORD_ONLY else argument
