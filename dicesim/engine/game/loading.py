"""Runs a designer's Python file, afresh each time, to get at what it defines."""

import contextlib
import hashlib
import importlib
import io
import linecache
import os
import sys
import types
from collections.abc import Iterator
from pathlib import Path

from dicesim.engine.game.source_lines import SourceLine, is_installed
from dicesim.errors import InputError
from dicesim.files.guard import noting_reads
from dicesim.files.text import Snapshot, decode, read_bytes


def is_code_file(name: object) -> bool:
    return isinstance(name, str | os.PathLike) and os.fspath(name).lower().endswith(".py")


def run_file(path: str) -> types.ModuleType:
    """The file's module. It may import the files beside it, and those are run afresh too."""
    with Snapshot().in_use():  # Code is not among a study's data files.
        content = read_bytes(path)
    source, file = decode(content, path, compose=False), os.path.abspath(os.path.expanduser(path))
    name = (
        f"dicesim_file_{hashlib.blake2b(file.encode(errors='replace') + content).hexdigest()[:16]}"
    )
    module = types.ModuleType(name)
    module.__file__ = file
    linecache.checkcache()
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    sys.modules[name] = module  # Annotations are worked out in it later.
    # Standard output is for results.
    with (
        _beside(Path(file).parent),
        explained(file),
        contextlib.redirect_stdout(sys.stderr or io.StringIO()),
    ):
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    return module


@contextlib.contextmanager
def explained(file: str = "") -> Iterator[None]:
    """Turn what goes wrong in a designer's Python into a message that has their line."""
    try:
        with noting_reads():
            yield
    except SyntaxError as error:
        raise SourceLine(error.filename or file, error.lineno or 1).error(f"{error.msg}.") from None
    except (Exception, SystemExit) as error:
        is_ours, place = isinstance(error, InputError), SourceLine.of_error(error)
        if is_ours and (not file or ", line " in str(error).partition("\n")[0]):
            raise
        if place is None and not file:
            raise
        cause = str(error) if is_ours else f"{type(error).__name__}: {error}"
        raise (place or SourceLine(file, 1)).error(cause) from error


@contextlib.contextmanager
def _beside(folder: Path) -> Iterator[None]:
    """Let a file import its neighbours, and leave nothing of them for the next file to find."""
    neighbours = {entry.stem for entry in _entries(folder)} - {"dicesim", "__main__"}

    def theirs() -> dict[str, types.ModuleType]:
        named = ((n, m) for n, m in list(sys.modules.items()) if n.partition(".")[0] in neighbours)
        return {name: module for name, module in named if not is_installed(_home_of(module))}

    hidden, writes = theirs(), sys.dont_write_bytecode
    for name in hidden:
        del sys.modules[name]
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # Python would miss an edit made within the same second.
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.dont_write_bytecode = writes
        sys.path.remove(str(folder))
        for name in theirs():
            del sys.modules[name]
        sys.modules.update(hidden)


def _home_of(module: types.ModuleType) -> str:
    """A folder without an __init__.py has no file, and neither has a module built into Python."""
    found = vars(module) if isinstance(module, types.ModuleType) else {}
    folders = getattr(found.get("__path__"), "_path", [])
    return str(found.get("__file__") or next(iter(folders), os.__file__))


def _entries(folder: Path) -> list[Path]:
    with contextlib.suppress(OSError):
        return [e for e in folder.iterdir() if e.suffix == ".py" or e.is_dir()]
    return []
