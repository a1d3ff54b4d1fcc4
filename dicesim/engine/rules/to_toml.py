"""Writes a game's rules as a commented TOML file."""

import contextlib
import textwrap
from collections.abc import Mapping
from typing import Any

import tomlkit

from dicesim.engine.rules.data_tables import Rows, read_rows, table_of
from dicesim.engine.rules.model import Rules, help_of, limits_of
from dicesim.errors import InputError

_WIDTH = 96


def rules_file(rules: Rules, heading: str) -> str:
    return "\n".join([*_comment(heading), *_entries(rules, "")]) + "\n"


def _entries(rules: Rules, prefix: str) -> list[str]:
    """Every rule under its dotted key, just as `--set` takes it."""
    lines = []
    for name, field in type(rules).model_fields.items():
        value = getattr(rules, name)
        limits = limits_of(field)
        remark = f"{help_of(field)} ({limits})".strip() if limits else help_of(field)
        if remark:
            lines += ["", *_comment(remark)]
        if isinstance(value, Rules):
            lines += _entries(value, f"{prefix}{name}.")
        elif table := table_of(field):
            usual: Rows = {}
            with contextlib.suppress(InputError):  # Another file may have been given in its place.
                usual = read_rows(table, table.file, name)
            lines += _rows(name, value, usual)
        elif value is None or value == {}:
            lines += [f"# {prefix}{name}{example}" for example in field.examples or ()]
        else:
            stored = rules.model_dump(mode="json", include={name}, exclude_none=True)[name]
            lines.append(f"{prefix}{name} = {inline(stored).as_string()}")
    return lines


def _rows(name: str, rows: Mapping[str, Rules], usual: Mapping[str, Any]) -> list[str]:
    def key(row: str) -> str:
        return f"{name}.{tomlkit.key(row).as_string()}"

    kept = [f"{key(row)} = {inline(cells.model_dump()).as_string()}" for row, cells in rows.items()]
    return kept + [f'{key(row)} = "none"' for row in usual if row not in rows]


def inline(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: inline(item) for key, item in value.items()})
        return table
    if isinstance(value, list):
        items = tomlkit.array()
        items.extend(map(inline, value))
        return items
    return tomlkit.item(value)


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(text, _WIDTH, break_on_hyphens=False)]
