"""Names a study's files as seen from its experiment."""

import dataclasses
import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dicesim.files.text import Snapshot, file_and_sheet
from dicesim.studies.results.answer import Answer

_PACKAGE = Path(__file__).parents[2]


def with_own_paths(found: Answer, files: Snapshot, folder: Path) -> dict[str, str]:
    """Write paths as seen from the experiment, so that its results are the same from anywhere.

    Returns a hash of each data file. Line endings are no part of it, since git may change them.
    """
    names = {path: _seen_from(folder, path) for path in files.contents}

    def as_seen(text: str) -> str:
        file, _ = file_and_sheet(text)
        return names.get(file, file) + text.removeprefix(file)

    def renamed(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: renamed(item) for key, item in value.items()}
        if isinstance(value, list):
            return [renamed(item) for item in value]
        if not isinstance(value, str):
            return value
        whole = as_seen(value)
        return whole if whole != value else ",".join(map(as_seen, value.split(",")))

    found.request = renamed(found.request)
    for point in found.points:
        point.values = renamed(point.values)
    changes = ("=".join(renamed(change.split("=", 1))) for change in found.about.changes)
    found.about = dataclasses.replace(found.about, changes=list(changes))
    hashes = {
        names[path]: hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
        for path, content in files.contents.items()
    }
    return dict(sorted(hashes.items()))


def _seen_from(folder: Path, path: str) -> str:
    if Path(path).is_relative_to(_PACKAGE):
        return Path(path).relative_to(_PACKAGE.parent).as_posix()
    try:
        return Path(os.path.relpath(os.path.expanduser(path), folder)).as_posix()
    except ValueError:  # on another drive
        return Path(path).as_posix()
