"""Reads which keys a sweep varies, and over which values."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from dicesim.errors import InputError, quoted
from dicesim.files.numbers import TwoWayNumber, typed_float
from dicesim.files.toml import dotted, parse_value
from dicesim.studies.plan.option_values import one_or_many, split_setting
from dicesim.verbs.shared import SetOption

MAX_POINTS = 2_500

Grid = dict[str, list[Any]]

_NUMBER = r"\s*([+-]?(?:\d[\d_]{0,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][+-]?\d{1,2})?)\s*"
_RANGE = re.compile(f"{_NUMBER}:{_NUMBER}(?::{_NUMBER})?", re.ASCII)


def grid_from(vary: SetOption, *, any_size: bool = False) -> Grid:
    """From a dict of lists, or texts such as KEY=A,B,C and KEY=LOW:HIGH:STEP."""
    pairs: Iterable[tuple[str, Any]]
    if isinstance(vary, Mapping):
        pairs = dotted(vary)
    else:
        pairs = (split_setting(text, "--vary") for text in one_or_many(vary))
    grid: Grid = {}
    for key, values in pairs:
        if key in grid:
            raise InputError(f"{key} is varied twice. List all its values at once.")
        grid[key] = _values(key, values)
    if not grid:
        raise InputError("a sweep needs a key to vary, as in --vary KEY=A,B,C.")
    points = math.prod(map(len, grid.values()))
    if points > MAX_POINTS and not any_size:
        raise InputError(f"the grid has {points:,} points, but the limit is {MAX_POINTS:,}.")
    return grid


def points_of(grid: Grid) -> Iterator[dict[str, Any]]:
    """The last key changes fastest."""
    return (dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values()))


def _values(key: str, given: Any) -> list[Any]:
    if isinstance(given, str):
        span = _RANGE.fullmatch(given)
        if span and not span[3] and "." in given:
            raise InputError(f"vary: {key} needs a step, as in LOW:HIGH:STEP.")
        given = _steps(key, *span.groups("1")) if span else _listed(key, given)
    elif not isinstance(given, Iterable):
        raise InputError(f"vary: {key} needs a list of values, not {quoted(given)}.")
    values = list(itertools.islice(given, MAX_POINTS + 1))
    if not values:
        raise InputError(f"vary: {key} has no values.")
    if len(values) > MAX_POINTS:
        raise InputError(f"vary: {key} has more values than the limit of {MAX_POINTS:,} points.")
    return values


def _steps(key: str, *texts: str) -> Iterator[int | float]:
    """In decimal arithmetic, so that 0:1:0.1 has 0.3 and ends on 1."""
    low, high, step = (Decimal(text.replace("_", "")) for text in texts)
    if step == 0 or (high - low) * step < 0:
        raise InputError(f"vary: {key} never gets from {low} to {high} in steps of {step}.")
    # Such an end is left as it was typed, for a rule of whole numbers to refuse.
    doubtful: dict[float, float] = {
        end: end for end in map(typed_float, texts[:2]) if isinstance(end, TwoWayNumber)
    }
    value = low
    while (high - value) * step >= 0:
        plain = int(value) if value == value.to_integral_value() else float(value)
        yield doubtful.get(plain, plain)
        value += step


def _listed(key: str, text: str) -> Iterator[Any]:
    """Split at the commas that are outside brackets and quotes."""
    depth, item = 0, ""
    for piece in [*re.findall(r'"[^"]*"|.', text, re.DOTALL), ","]:
        depth += (piece in ("[", "{")) - (piece in ("]", "}"))
        if piece != "," or depth:
            item += piece
            continue
        if not item.strip():
            raise InputError(f"vary: {key} has an empty value in {quoted(text)}.")
        yield parse_value(item)
        item = ""
    if item:
        raise InputError(f"vary: {key} has a bracket that is not closed in {quoted(text)}.")
