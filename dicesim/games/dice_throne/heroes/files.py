"""Finds a hero's file, and lays the changes of the rules over it."""

import functools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from dicesim.games.dice_throne.rules import READINGS, DiceThroneRules
from dicesim.kit.custom import InputError, is_file, look_up, quoted, read_bytes, read_toml

IN_THE_BOX = ("barbarian", "moon-elf", "pyromancer", "monk", "paladin", "shadow-thief")

_DATA = Path(__file__).parent.parent / "data"
_DEEPEST = 16

Table = dict[str, Any]


class Sheet(NamedTuple):
    name: str
    source: str  # for messages
    content: Table


def key_of(text: object) -> str:
    """Keys and names ignore case, and spaces and _ are -."""
    return re.sub(r"[\s_]+", "-", str(text).strip().casefold())


def find_sheet(rules: DiceThroneRules, entrant: str) -> Sheet:
    if is_file(entrant):
        name, source, content = (
            Path(entrant).stem,
            entrant,
            _normalised(read_toml(entrant), entrant),
        )
    else:
        (name,) = look_up(
            "hero", [entrant], {name: name for name in IN_THE_BOX}, "Or give a .toml file."
        )
        source, content = f"{name}.toml", _shipped(name)
        for option, (hero, ability, change) in READINGS.items():
            if hero == name and getattr(rules, option):
                content = merged(content, {"abilities": {ability: change}})
    content = merged(_shipped("common"), content)
    for hero, changes in rules.heroes.items():
        if key_of(hero) == key_of(name):
            source = f"{source}, with heroes.{hero}"
            content = merged(content, _changes(changes, content, source))
    return Sheet(name, source, content)


def numbers_of(rules: DiceThroneRules, entrant: str) -> Table:
    """Each number of a hero, or list of them, under the key that changes it."""

    def under(key: str, value: Any) -> Table:
        if isinstance(value, dict):
            return {k: v for name in value for k, v in under(f"{key}.{name}", value[name]).items()}
        items = value if isinstance(value, list) else [value]
        return {key: value} if all(type(item) is int for item in items) else {}

    sheet = find_sheet(rules, entrant)
    return under(f"heroes.{key_of(sheet.name)}", sheet.content)


def _shipped(name: str) -> Table:
    return _parsed(name, read_bytes(str(_DATA / f"{name}.toml")))


@functools.lru_cache(maxsize=32)
def _parsed(name: str, _: bytes) -> Table:
    """It is shared, so nobody may change it."""
    content: Table = _normalised(read_toml(str(_DATA / f"{name}.toml")), name)
    return content


def _changes(changes: Any, content: Table, source: str) -> Table:
    if not isinstance(changes, Mapping):
        raise InputError(
            f"{source}: change a key of the hero, as in heroes.monk.cards.ruminate.cost."
        )
    table: Table = _normalised(changes, source)
    for part in ("abilities", "cards", "spending"):
        for name, entry in _part_of(table, part).items():
            if not _may_be_new(entry):
                try:
                    look_up(f"name in {part},", [name], _part_of(content, part))
                except InputError as error:
                    raise InputError(f"{source}: {error}") from None
    return table


def _part_of(content: Table, part: str) -> Table:
    """One that is no table counts as empty here, and is refused when the hero is read."""
    found = content.get(part)
    return found if isinstance(found, dict) else {}


def _may_be_new(entry: Any) -> bool:
    """Whether it could be a whole card or ability, and not only a change to one."""
    defining = {"timing", "needs", "defence", "passive"}
    return isinstance(entry, dict) and not defining.isdisjoint(entry)


def _normalised(value: Any, source: str, depth: int = 0) -> Any:
    if depth > _DEEPEST:
        raise InputError(f"{source}: its tables are nested more than {_DEEPEST} deep.")
    if isinstance(value, list):
        return [_normalised(item, source, depth + 1) for item in value]
    if not isinstance(value, Mapping):
        return value
    table = {key_of(key): _normalised(item, source, depth + 1) for key, item in value.items()}
    if len(table) < len(value):
        raise InputError(f"{source}: two of the keys {quoted(', '.join(value))} are the same.")
    return table


def merged(old: Table, new: Table) -> Table:
    """A change keeps its key's place, and a new key comes last."""
    both = {
        k: merged(old[k], v)
        for k, v in new.items()
        if isinstance(v, dict) and isinstance(old.get(k), dict)
    }
    return old | new | both
