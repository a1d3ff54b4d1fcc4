"""The changes in a request, as a short rules file."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomlkit

from dicesim.engine.rules.resolve import names_a_file
from dicesim.engine.rules.to_toml import inline
from dicesim.files.outputs import commented, sealed
from dicesim.files.toml import parse_value
from dicesim.studies.plan.command_line import changed_values
from dicesim.studies.plan.request import Request


def patch_of(request: Request, remarks: Sequence[str], path: str) -> str:
    """Files are named as seen from `path`, where it will lie."""
    changes: dict[str, tuple[str, Any]] = {}
    for key, given in changed_values(request.layers):
        value = parse_value(given) if isinstance(given, str) else given
        if isinstance(value, str) and names_a_file(value):
            value = Path(os.path.relpath(value, Path(path).parent)).as_posix()
        changes.pop(key.casefold(), None)
        changes[key.casefold()] = (key, "none" if value is None else value)
    lines = (
        f"{tomlkit.key(k).as_string()} = {inline(v).as_string()}\n" for k, v in changes.values()
    )
    return sealed(commented(remarks) + "".join(lines))
