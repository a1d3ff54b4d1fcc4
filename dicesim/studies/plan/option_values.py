"""Reads the options that studies share, as they come from Python or from a command line."""

import csv
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, cast

from dicesim.bots.choosing import BotOption
from dicesim.engine.game.definition import Bot
from dicesim.engine.game.names import look_up
from dicesim.engine.play.runner import usable_cores
from dicesim.engine.rules.resolve import Changes
from dicesim.errors import InputError, quoted
from dicesim.files.numbers import parse_count, parse_fraction
from dicesim.files.toml import parse_value, read_toml
from dicesim.verbs.shared import Count, Names, RulesOption, SetOption

if TYPE_CHECKING:
    from dicesim.verbs.shared import Bots

MAX_THREADS = 1_024


def one_of(what: str, typed: object, known: Iterable[str]) -> str:
    """The word as it is spelled among the known ones."""
    return look_up(what, [str(typed)], {word: word for word in known})[0]


def one_or_many(given: Any) -> Iterable[Any]:
    """An option that takes a list also takes one item by itself."""
    return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def names_from(value: Names | None, what: str) -> list[str] | None:
    """A list, or text with commas in which a name that holds one is in double quotes."""
    if value is None:
        return None
    if isinstance(value, Mapping):
        raise InputError(f"{what} must be a list, in the order of the entrants, not a dict.")
    if isinstance(value, str):
        value = next(csv.reader([" ".join(value.splitlines())], skipinitialspace=True), [])
    elif not isinstance(value, Iterable):
        value = [value]
    names = [str(name).strip() for name in value]
    if not names or not all(names):
        raise InputError(f"{what}: a name is missing. Write them as a,b.")
    return names


def bots_from(value: "Bots | None", what: str = "bots") -> list[BotOption] | None:
    """As `names_from`, with functions and `Bot`s left as they are."""
    listed = [value] if callable(value) or isinstance(value, Bot) else value
    if not isinstance(listed, Iterable) or isinstance(listed, str | Mapping):
        return cast(list[BotOption] | None, names_from(cast(Names, listed), what))
    bots = list(listed)
    names = names_from(list(map(str, bots)), what) or []
    return [b if callable(b) or isinstance(b, Bot) else n for b, n in zip(bots, names, strict=True)]


class Layers(list[Changes]):
    """The `rules` of an experiment, which have been read already."""


def changes_from(rules: RulesOption | Layers | None, settings: SetOption | None) -> list[Changes]:
    """The layers of changes to the default rules. Later ones win."""
    layers: list[Changes] = []
    if isinstance(rules, Layers):
        layers += rules
    elif isinstance(rules, Mapping):
        layers.append(Changes(rules))
    elif isinstance(rules, str) and "\n" in rules:
        raise InputError("rules takes a dict or a path, not the text of a file. Save it first.")
    elif isinstance(rules, str | os.PathLike):
        layers.append(Changes(read_toml(os.fspath(rules)), os.fspath(rules)))
    elif rules is not None:
        raise InputError(f"rules must be a dict or the path of a TOML file, not {quoted(rules)}.")
    if isinstance(settings, Mapping):
        return [*layers, Changes(settings)]
    for setting in [settings] if isinstance(settings, str) else settings or ():
        key, text = split_setting(setting, "--set")
        layers.append(Changes({key: parse_value(text)}))
    return layers


def split_setting(setting: str, option: str) -> tuple[str, str]:
    key, _, text = str(setting).partition("=")
    if not key.strip() or not text.strip():
        raise InputError(f"{option} takes KEY=VALUE, not {quoted(setting)}.")
    return key.strip(), text


def fraction_from(value: float | str, what: str, low: float, high: float) -> float:
    """A fraction, which may be written as a percentage."""
    try:
        number = parse_fraction(str(value).strip())
    except ValueError:
        number = float("nan")
    if not low <= number <= high:
        limits = " to ".join(f"{limit:f}".rstrip("0") for limit in (low, high))
        raise InputError(f"{what} must be a fraction from {limits}, not {quoted(value)}.")
    return number


def threads_from(value: Count | None) -> int:
    return usable_cores() if value is None else parse_count(value, "threads", 1, MAX_THREADS)
