"""Reads TOML files, and single values as they are typed on a command line."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from dicesim.errors import InputError, quoted
from dicesim.files.numbers import typed_float
from dicesim.files.text import decode, read_bytes

_HINTS = (
    (r"[“”‘’]", "Use plain quotes, not curly ones."),  # noqa: RUF001
    (r'"[^"]*\\', "Write a Windows path with / or in 'single quotes'."),
    (r"=\s*-?\d+,\d", "Write numbers as 0.5 or 1_000_000."),
    (r"=\s*(True|False|TRUE|FALSE)\b", "Write true and false in lower case."),
    (r"=\s*[A-Za-z][^=]*$", 'Put text in "quotes".'),
)


def read_toml(path: str | Path) -> dict[str, Any]:
    """A TOML file in any usual encoding, with messages that name the place of a slip.

    >>> read_toml("duel.toml")["game"]
    'dice-wars'
    """
    text = decode(read_bytes(path), path)
    try:
        return tomllib.loads(text, parse_float=typed_float)
    except (ValueError, RecursionError) as error:
        first_error = error
    try:
        # Text pasted from a web page or a word processor brings spaces that only look ordinary.
        return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "), parse_float=typed_float)
    except (ValueError, RecursionError):
        raise InputError(f"{path}: not valid TOML: {_explain(first_error, text)}") from None


def _explain(error: Exception, text: str) -> str:
    place = re.search(r"at line (\d+)", str(error))
    if not place:
        return f"{error}."
    line = text.split("\n")[int(place[1]) - 1].strip()
    hints = (hint for pattern, hint in _HINTS if re.search(pattern, line[:200]))
    return f"{error}: {quoted(line)}. {next(hints, '')}".strip()


def parse_value(text: str) -> Any:
    """A number, truth value, list or table if the text is one; otherwise the text itself."""
    text = text.strip()
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        line = "value = " + re.sub(r"^([+-]?)\.(?=\d)", r"\g<1>0.", text)
        parsed = tomllib.loads(line, parse_float=typed_float)
    except (ValueError, RecursionError):
        return text
    is_whole = len(parsed) == 1 and ("#" not in text or text[0] in "\"'[{")
    is_plain = isinstance(parsed["value"], int | float | str | list | dict)
    return parsed["value"] if is_whole and is_plain else text


def dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A table's values under dotted keys, whether or not the keys were written in quotes."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
