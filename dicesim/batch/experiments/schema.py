"""The keys of an experiment: a few of its own, and the options of its study."""

import functools
from collections.abc import Mapping
from dataclasses import MISSING
from typing import Any

import pydantic

from dicesim.errors import InputError, quoted, unknown
from dicesim.verbs.declaring import Form, Option, Verb, options_of
from dicesim.verbs.playing import SweepOptions

_Value = str | int | float | bool | list[Any]
_Tables = dict[str, Any] | list[Any]
_TYPES: dict[Form, Any] = {
    Form.TEXT: str,
    Form.FILE: str,
    Form.SWITCH: bool,
    Form.VALUE: _Value,
    Form.NAMES: _Value,
    Form.REPEATED: str | _Tables,
}


def _key(must_be: str, default: Any = None) -> Any:
    return pydantic.Field(default, description=must_be)


class Document(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)

    game: str = _key("text", ...)
    title: str = _key("text", "")
    study: str | None = _key("text")
    show: str = _key("text", "table")
    plot: str | None = _key("text")
    attacker: str | int | float | None = _key("text or a number")
    defender: str | int | float | None = _key("text or a number")
    rules_file: str | None = _key("text")
    rules: dict[str, Any] | None = _key("a table, [rules]. For a file, write rules_file")
    tolerance: str | int | float | dict[str, Any] | None = _key("a number, or a table by column")
    expect: _Tables = _key("a list of tables, each under [[expect]]", [])


def options_in_files(model: Any) -> dict[str, Option]:
    listed = options_of(model)
    return {o.name: o for o in listed if not o.is_python_only and o.name not in ("debug", "budget")}


@functools.cache
def _schema(model: Any) -> type[Document]:
    """It has the options of a sweep too, which any study accepts at the values that it uses."""
    own = options_in_files(model)
    fields: dict[str, Any] = {
        name: (_TYPES[option.form] | None, _key(option.form.value))
        for name, option in (options_in_files(SweepOptions) | own).items()
        if name not in Document.model_fields
    }
    return pydantic.create_model("Document", __base__=Document, **fields)


def checked(given: Mapping[str, Any], verb: Verb, others: Mapping[str, str]) -> Document:
    """`others` has a study for each key that only some take."""
    if "budget" in given:
        raise InputError("a budget gives other games on another machine. Write games instead.")
    schema = _schema(verb.model)
    try:
        return schema.model_validate(given)
    except pydantic.ValidationError as error:
        fault = min(error.errors(), key=lambda each: each["type"] == "missing")
    key = str(fault["loc"][0])
    if fault["type"] == "missing":
        raise InputError('the game is missing. Write it as: game = "NAME"')
    if key in schema.model_fields:
        must_be = schema.model_fields[key].description
        raise InputError(f"{key} must be {must_be}, not {quoted(given[key])}.")
    if key in others:
        raise InputError(f'{verb.name} takes no {key}. It belongs to: study = "{others[key]}"')
    raise InputError(f"{unknown('key', key, schema.model_fields)} A rule goes under [rules].")


def absent(model: Any) -> dict[str, None]:
    """What stands for the required options that a file may leave out, as a sweep's `vary`."""
    return {option.name: None for option in options_of(model) if option.default is MISSING}
