"""A written bot's numbers: as they are typed after its name, and as a file."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Any

import pydantic

from dicesim.bots import written
from dicesim.engine.game.definition import Bot
from dicesim.engine.game.names import look_up
from dicesim.errors import InputError, quoted
from dicesim.files.numbers import typed_number
from dicesim.files.outputs import commented, sealed
from dicesim.files.toml import read_toml

_SMALLEST_WHOLE_SIZE = 4
_DIGITS = 3  # So that the last digits of an optimiser's arithmetic alter no game.


class NumbersFile(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", strict=True, defer_build=True)

    game: str
    bot: str
    numbers: dict[str, Any] = {}


def number_from(given: str, text: object, *, fractions: bool) -> float:
    number = typed_number(str(text).strip(), f"{quoted(given)}: the number", whole=not fractions)
    if number is None:
        kind = "a number" if fractions else "a whole number"
        raise InputError(f"{quoted(given)}: this bot takes {kind}, not {quoted(text)}.")
    return number if fractions else int(number)


def typed_numbers(bot: Bot, text: str, given: str) -> dict[str, float]:
    """From "25", or "greed=0.3:leave_at=5". The first needs no name."""
    first, pairs = next(iter(written.numbers_of(bot)), ""), []
    for place, part in enumerate(text.split(":")):
        name, is_named, number = part.rpartition("=")
        if place and not is_named:
            raise InputError(f"{quoted(given)}: after the first, write each number as NAME=NUMBER.")
        pairs.append((name if is_named else first, number))
    return checked_numbers(bot, pairs, given)


def checked_numbers(bot: Bot, pairs: Sequence[tuple[str, Any]], given: str) -> dict[str, float]:
    known, numbers = {name: name for name in written.numbers_of(bot)}, {}
    if pairs and not known:
        raise InputError(f"{quoted(given)}: the {bot.name} bot takes no number.")
    for typed, text in pairs:
        try:
            (name,) = look_up("number", [typed], known)
        except InputError as error:
            raise InputError(f"{quoted(given)}: {error}") from None
        if name in numbers:
            raise InputError(f"{quoted(given)}: {name} is given twice.")
        numbers[name] = number_from(given, text, fractions=written.takes_fractions(bot, name))
    return numbers


def with_numbers(bot: Bot, numbers: Mapping[str, float], given: str) -> Bot:
    """And with the defaults of all the others."""
    whole, defaults = {}, written.numbers_of(bot)
    for place, (name, number) in enumerate({**defaults, **numbers}.items()):
        if number is None:
            example = f"{given}:20" if place == 0 and not numbers else f"{given}:{name}=20"
            which = "its number" if len(defaults) == 1 else f"the number {name}"
            raise InputError(f"the {bot.name} bot needs {which}, as in {example}.")
        whole[name] = float(number) if written.takes_fractions(bot, name) else int(number)
    return dataclasses.replace(bot, numbers=whole)


def moved(number: float, step: float) -> float:
    """A fraction grows by a factor, and so keeps its sign. A whole number does not go below 0."""
    if isinstance(number, float):
        return float(f"{number * math.exp(step) if number else step:.{_DIGITS}g}")
    whole = round(number + step * max(abs(number), _SMALLEST_WHOLE_SIZE))
    return max(whole, 0) if number >= 0 else whole


def name_with(bot: Bot, numbers: Mapping[str, float]) -> str:
    """As it would be typed."""
    names = list(written.numbers_of(bot))
    if list(numbers) == names[:1] != []:
        return f"{bot.name}:{numbers[names[0]]:.15g}"
    return ":".join([bot.name, *(f"{n}={numbers[n]:.15g}" for n in names if n in numbers)])


def read_numbers(file: str) -> NumbersFile:
    try:
        return NumbersFile.model_validate(read_toml(file))
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        raise InputError(
            f"{file}: {fault['loc'][0]}: {fault['msg'].lower()}. A bot's file has "
            'game = "NAME", bot = "NAME" and its [numbers].'
        ) from None


def text_of(saved: NumbersFile, remark: str) -> str:
    heading = "The numbers that dicesim train has found. Name this file in --bots."
    import tomlkit  # slow to import

    return sealed(commented([heading, remark]) + tomlkit.dumps(saved.model_dump()))
