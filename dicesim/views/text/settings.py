"""Writes rules as KEY=VALUE, and finds those that differ."""

import json
from collections.abc import Mapping
from typing import Any


def as_typed(value: Any) -> str:
    """A value as `--set` takes it."""
    if value is None or isinstance(value, str):
        return "none" if value is None else value
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def setting(key: str, value: Any) -> str:
    return f"{key}={as_typed(value)}"


def differing(old: Any, new: Any, prefix: str = "") -> dict[str, tuple[Any, Any]]:
    """By dotted key, the values that differ between two nested tables."""
    if not isinstance(new, Mapping) and (new is None or not isinstance(old, Mapping)):
        return {} if old == new else {prefix.removesuffix("."): (old, new)}
    old, new = (side if isinstance(side, Mapping) else {} for side in (old, new))
    inner = (differing(old.get(key), new.get(key), f"{prefix}{key}.") for key in {**new, **old})
    return {key: pair for found in inner for key, pair in found.items()}


def changed_rules(rules: Mapping[str, Any], defaults: Mapping[str, Any]) -> list[str]:
    return [setting(key, now) for key, (_, now) in differing(defaults, rules).items()]
