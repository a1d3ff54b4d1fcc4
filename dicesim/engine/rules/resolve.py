"""How files and changes become checked rules."""

import contextlib
import json
import os
import typing
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pydantic

from dicesim.engine.rules.data_tables import Cells, read_rows, row_named, table_of
from dicesim.engine.rules.model import IS_FILE, Rules, choices_of, is_model, limits_of
from dicesim.errors import InputError, quoted, unknown
from dicesim.files.guard import note_read
from dicesim.files.numbers import parse_count, refuse_two_way
from dicesim.files.text import file_and_sheet
from dicesim.files.toml import parse_value, read_toml

M = TypeVar("M", bound=Rules)


@dataclass(frozen=True)
class Changes:
    """Rules that differ from the defaults. Keys may be dotted."""

    values: Mapping[str, Any]
    file: str | None = None  # where they were read from


def resolve(model: type[M], layers: Sequence[Changes], see: str = "") -> M:
    """The defaults with each layer of changes on top. `see` ends a message on an unknown key."""
    tables = {name: table_of(field) for name, field in model.model_fields.items()}
    replaced = table_files(model, layers)
    merged: dict[str, Any] = {}
    for name, table in tables.items():
        if table:
            note_read(file_and_sheet(table.file)[0])  # No output replaces it, even if it is unread.
            if name not in replaced:
                merged[name] = read_rows(table, table.file, name)
    origins: dict[tuple[str, ...], str | None] = {}
    for layer in layers:
        for path, given in leaves_of(layer.values):
            try:
                if tables.get(path[0]):
                    if path[1:] and path[0] not in merged:  # A later file takes the table's place.
                        continue
                    path = _in_table(tables[path[0]], merged, path, given, layer)
                    if len(path) < 3:
                        origins[path] = str(given) if len(path) == 1 else layer.file
                        continue
                value = _normalised(given, _field_at(model, path, see), layer.file, path)
            except InputError as error:
                raise InputError(f"{layer.file}: {error}" if layer.file else error) from None
            _store(merged, path, value)
            origins.pop(path, None)
            origins[path] = layer.file
    for name, table in tables.items():
        if table and len(merged[name]) > table.most:
            named = [file for path, file in origins.items() if file and path[0] == name]
            source = f"{named[-1]}: " if named else ""
            raise InputError(f"{source}{name} has more than the limit of {table.most:,} rows.")
    try:
        return _checked(model, merged, [name for name, table in tables.items() if table])
    except pydantic.ValidationError as invalid:
        lines: dict[tuple[str, ...], str] = {}  # A rule of several types fails as each of them.
        for problem in invalid.errors():
            place = tuple(map(str, problem["loc"]))
            files = [f for path, f in origins.items() if path[: len(place)] == place[: len(path)]]
            source = f"{files[-1]}: " if files and files[-1] else ""
            rule = place[:3] if place and tables.get(place[0]) else place[:1]
            if rule not in lines:
                lines[rule] = source + _explain(model, problem)
        raise InputError("\n".join(lines.values())) from None


def _checked(model: type[M], merged: dict[str, Any], tables: Sequence[str]) -> M:
    """A row is checked once for all the variants that leave it alone."""
    if not tables or _has_checks_of_its_own(model, tables):
        return model.model_validate_json(json.dumps(merged))
    known = {
        name: {key: getattr(row, "checked", None) for key, row in merged[name].items()}
        for name in tables
    }
    fresh = {
        name: {key: merged[name][key] for key, row in known[name].items() if row is None}
        for name in tables
    }
    rules = model.model_validate_json(json.dumps(merged | fresh))
    for name in tables:
        for key, row in getattr(rules, name).items():
            known[name][key] = row
            if isinstance(merged[name][key], Cells):
                merged[name][key].checked = row
    return rules.model_copy(update=known)


def _has_checks_of_its_own(model: type[Rules], tables: Sequence[str]) -> bool:
    """Those may look at a whole table."""
    own = model.__pydantic_decorators__
    is_annotated = any(len(model.model_fields[name].metadata) > 1 for name in tables)
    return is_annotated or bool(
        own.model_validators or own.field_validators or model.__pydantic_post_init__
    )


def table_files(model: type[Rules], layers: Sequence[Changes]) -> dict[str, str]:
    """The files that are given in place of the game's own, by the name of their table."""
    tables = {name for name, field in model.model_fields.items() if table_of(field)}
    return {
        path[0]: beside(layer.file, str(given)) if layer.file else str(given)
        for layer in layers
        for path, given in leaves_of(layer.values)
        if len(path) == 1 and path[0] in tables
    }


def rules_with(model: type[M], changes: Mapping[str, Any] | str | os.PathLike[str] | None) -> M:
    """A model's defaults with some changes: a dict, whose keys may be dotted, or a TOML file.

    >>> class Race(Rules):
    ...     goal: int = 100
    >>> rules_with(Race, {"goal": 50}).goal
    50
    """
    if isinstance(changes, str | os.PathLike):
        return resolve(model, [Changes(read_toml(os.fspath(changes)), os.fspath(changes))])
    return resolve(model, [Changes(changes or {})])


def _in_table(
    table: Any, merged: dict[str, Any], path: tuple[str, ...], given: Any, layer: Changes
) -> tuple[str, ...]:
    """The path as the table spells it. A change to a whole table or row is made here."""
    key = path[0]
    if len(path) == 1:
        if not isinstance(given, str | os.PathLike):
            raise InputError(
                f"{key} is a table. Give a file for it, or change a cell: {key}.ROW.COLUMN"
            )
        file = beside(layer.file, str(given)) if layer.file else str(given)
        merged[key] = read_rows(table, file, key)
        return path
    rows = merged[key]
    # A slip in a name must not add a row, so a new one comes in a file, with all that it needs.
    cells = {leaf[2] for leaf, _ in leaves_of(layer.values) if leaf[:2] == path[:2] and leaf[2:]}
    fields = table.row.model_fields
    needed = {name for name, field in fields.items() if field.is_required()} or set(fields)
    is_whole = bool(layer.file) and needed <= cells
    is_new = is_whole and path[1].casefold() not in map(str.casefold, rows)
    row = path[1] if is_new else row_named(path[1], rows, key)
    if len(path) == 2:
        if given is not None and str(given).lower() != "none":
            column = next(iter(table.row.model_fields), "COLUMN")
            raise InputError(f"{key}.{row} is a row. Change a cell, such as {key}.{row}.{column}.")
        if len(rows) == 1:
            raise InputError(f"{key} needs at least one row.")
        del rows[row]
    elif row in rows:
        rows[row] = dict(rows[row])
    return (key, row, *path[2:])


def leaves_of(
    values: Mapping[str, Any], above: tuple[str, ...] = ()
) -> list[tuple[tuple[str, ...], Any]]:
    leaves = []
    for key, value in values.items():
        path = (*above, *(part.strip() for part in str(key).split(".")))
        is_table = isinstance(value, Mapping) and value
        leaves += leaves_of(value, path) if is_table else [(path, value)]
    return leaves


def _store(table: dict[str, Any], path: tuple[str, ...], value: Any) -> None:
    for key in path[:-1]:
        if not isinstance(table.get(key), dict):
            table[key] = {}
        table = table[key]
    table[path[-1]] = value


def _field_at(model: type[Rules], path: Iterable[str | int], see: str = "") -> Any:
    """The field that a path ends in or under."""
    hint: Any = model
    field = None
    walked = ""
    for key in path:
        if is_model(hint) and key in hint.model_fields:
            field = hint.model_fields[key]
            hint = field.annotation
        elif hint is Any:  # The game reads what lies below.
            break
        elif typing.get_origin(hint) is dict or isinstance(key, int):
            hint = (typing.get_args(hint) or [None])[-1]
        else:
            valid = [walked + name for name in _keys_of(hint)] or [walked.rstrip(".")]
            asked = ".".join(map(str, path))
            raise InputError(f"{unknown('rule', asked, valid)} {see}".strip())
        walked += f"{key}."
    return field


def _keys_of(hint: Any) -> list[str]:
    if not is_model(hint):
        return []
    keys = []
    for name, field in hint.model_fields.items():
        keys += [f"{name}.{key}" for key in _keys_of(field.annotation)] or [name]
    return keys


def _normalised(value: Any, field: Any, file: str | None, path: tuple[str, ...]) -> Any:
    kinds = {field.annotation, *typing.get_args(field.annotation)}
    if int in kinds:
        for item in value if isinstance(value, list) else [value]:
            refuse_two_way(item, ".".join(path))
    may_be_unset = type(None) in typing.get_args(field.annotation) and not choices_of(field)
    if may_be_unset and isinstance(value, str) and value.lower() == "none":
        return None
    value = _as_json(value)
    if isinstance(value, str) and value.strip().casefold() in choices_of(field):
        return value.strip().casefold()
    if isinstance(value, str) and {int, float} & kinds:
        return _as_number(value)
    if IS_FILE in field.metadata and file and value and isinstance(value, str):
        return beside(file, value)
    return value


def _as_number(text: str) -> Any:
    """A number in quotes, or a count such as 10M; otherwise the text, which is then refused."""
    value = parse_value(text)
    if isinstance(value, str) and "," not in text:
        with contextlib.suppress(InputError):
            value = parse_count(text, "", 0, 2**63)
    return _as_json(value)


def beside(file: str, path: str) -> str:
    """A path that was written in a file, as seen from the working folder."""
    return os.path.normpath(Path(file).parent / Path(path.replace("\\", "/")).expanduser())


def names_a_file(text: str) -> bool:
    return os.path.isfile(file_and_sheet(text)[0])


def _as_json(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, Mapping):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return value if isinstance(value, str | int | float | None) else str(value)


_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "string": "text",
    "list": "a list, in [brackets]",
    "dict": "a table",
    "model": "a table",
}


def _explain(model: type[Rules], problem: Any) -> str:
    kind, given = problem["type"], problem["input"]
    key = "".join(f"[{k + 1}]" if isinstance(k, int) else f".{k}" for k in problem["loc"])[1:]
    if kind == "value_error":
        return f"{key}: {problem['ctx']['error']}".removeprefix(": ")
    if kind == "missing":
        return f"{key} is missing."
    if kind == "extra_forbidden":
        return f"unknown rule {quoted(key)}."
    if kind == "json_invalid":
        return "the rules are nested too deeply, or hold a number that is too long."
    shown = quoted(given if isinstance(given, str) else json.dumps(given))
    field = _field_at(model, problem["loc"])
    if kind == "literal_error":
        sentence = unknown(key, given, choices_of(field))
        return sentence if isinstance(given, str) else f"{key} must be {limits_of(field)}."
    if kind in ("greater_than_equal", "less_than_equal"):
        return f"{key} must be {limits_of(field)}, not {shown}."
    expected = _EXPECTED.get(kind.partition("_")[0])
    if field.examples and field.examples[0].startswith(" = ["):
        return f"{problem['loc'][0]} must be written as {field.examples[0].removeprefix(' = ')}."
    if _keys_of(field.annotation) and not isinstance(problem["loc"][-1], int):
        return (
            f"{key} is a table. Change a rule in it, such as {key}.{_keys_of(field.annotation)[0]}."
        )
    return f"{key} must be {expected}, not {shown}." if expected else f"{key}: {problem['msg']}."
