"""Finds the files that may be experiments."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from dicesim.verbs.storing import Paths


def each_path(paths: Paths) -> list[Path]:
    """Paths may be given one by one or in lists."""
    if isinstance(paths, str) or not isinstance(paths, Iterable):
        return [Path(str(paths)).expanduser()]
    return [path for given in paths for path in each_path(given)]


def files_under(paths: Paths) -> dict[str, bool]:
    """Each file once, and whether it was named rather than found in a folder."""
    found: dict[Path, tuple[str, bool]] = {}
    for start in each_path(paths):
        if not start.is_dir():
            found[start.resolve()] = (str(start), True)
        for file in _toml_files(start):
            found.setdefault(file.resolve(), (str(file), False))
    return dict(found.values())


def _toml_files(folder: Path) -> Iterator[Path]:
    entered = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        entered.add(Path(parent).resolve())
        inner = (name for name in sorted(folders) if not name.startswith("."))
        folders[:] = [name for name in inner if Path(parent, name).resolve() not in entered]
        visible = (name for name in sorted(names) if not name.startswith("."))
        yield from (Path(parent, name) for name in visible if name.lower().endswith(".toml"))


def name_clashes(files: Iterable[str]) -> Iterator[str]:
    firsts: dict[str, str] = {}
    for file in files:
        name = Path(file).stem
        first = firsts.setdefault(name.casefold(), file)
        if first != file:
            yield f"{file}: its results would share a folder with those of {first}. Rename one."
        if name.startswith(".") or not name.strip():
            yield f"{file}: an experiment's name cannot start with a dot."
