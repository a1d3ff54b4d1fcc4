"""The one guard that every output passes, so that none destroys a user's file.

A command or a function opens it with `guarding`, and `claim`s its outputs before it plays. Inputs
are noted as they are read, so it does not matter which of the two comes first.
"""

import contextlib
import functools
import os
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dicesim.errors import InputError, NotWritten
from dicesim.files import writing
from dicesim.files.outputs import Output, is_stored
from dicesim.files.writing import FilePath


@dataclass
class _Run:
    reads: set[str] = field(default_factory=set)
    claims: list[str] = field(default_factory=list)
    failures: dict[str, NotWritten] = field(default_factory=dict)  # by path


_run: ContextVar[_Run | None] = ContextVar("run", default=None)
_opened: ContextVar[list[str] | None] = ContextVar("opened", default=None)


@contextlib.contextmanager
def guarding() -> Iterator[None]:
    """A write that fails in the block is raised at its end, so that it costs no other output."""
    if _run.get() is not None:
        yield
        return
    run = _Run()
    token = _run.set(run)
    try:
        yield
    finally:
        _run.reset(token)
    if run.failures:
        raise NotWritten("\n".join(map(str, run.failures.values())))


def claim(given: FilePath, output: Output) -> str:
    """Refuse a path before the work is done, rather than after."""
    path, run = check(given, output), _run.get() or _Run()
    if any(_is_same_file(path, other) for other in run.claims):
        raise InputError(f"{path}: two outputs would be written to this file. Name another.")
    run.claims.append(path)
    writing.check_writable(path)
    return path


def check(given: FilePath, output: Output) -> str:
    """The path, if this output may be written to it."""
    path = os.fspath(given)
    with writing.explained(path):
        file = Path(path).expanduser().resolve()
        _refuse_an_input(path, (_run.get() or _Run()).reads)
        if is_stored(file):
            raise InputError(f"{path}: this is part of a stored result. Name another file.")
        if Path(path).suffix.lower() not in output.endings:
            *first, last = filter(None, output.endings)
            endings = f"{', '.join(first)} or {last}" if first else last
            raise InputError(f"{path}: the name of {output.what} must end in {endings}.")
        if output.is_own and file.is_file() and file.stat().st_size and not output.is_own(file):
            raise InputError(
                f"{path}: this is not {output.what} as dicesim wrote it, so it is not replaced. "
                "Name another file, or delete it."
            )
    return path


def write(given: FilePath, output: Output, content: str | bytes) -> None:
    path = os.fspath(given)
    with attempting(path):
        check(path, output)
        writing.write_bytes(path, content.encode() if isinstance(content, str) else content)


@contextlib.contextmanager
def attempting(path: FilePath) -> Iterator[None]:
    """For a block that writes this path. While `guarding`, the work goes on if it cannot."""
    try:
        with writing.explained(path):
            yield
    except NotWritten as failure:
        if (run := _run.get()) is None:
            raise
        run.failures[os.fspath(path)] = failure


def was_written(path: FilePath) -> bool:
    return os.fspath(path) not in (_run.get() or _Run()).failures


def is_claimed(path: FilePath) -> bool:
    return any(_is_same_file(path, other) for other in (_run.get() or _Run()).claims)


def note_read(path: str) -> None:
    run = _run.get()
    if run is not None and path not in run.reads:
        run.reads.add(path)
        for claimed in run.claims:
            _refuse_an_input(claimed, {path})


@contextlib.contextmanager
def noting_reads() -> Iterator[None]:
    """For a designer's own Python, which may open a file by any means."""
    opened: list[str] = []
    if any(os.path.exists(os.path.expanduser(path)) for path in (_run.get() or _Run()).claims):
        _listen()
    token = _opened.set(opened)
    try:
        yield
    finally:
        _opened.reset(token)
    for path in opened:
        note_read(path)


@functools.cache
def _listen() -> None:
    """Python cannot take such a hook off again, so it is put on only if a file is at stake."""

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        opened = _opened.get() if event == "open" else None
        if opened is not None and not isinstance(arguments[0], int):
            opened.append(os.fsdecode(arguments[0]))

    sys.addaudithook(on_event)


def _refuse_an_input(path: str, reads: set[str]) -> None:
    if any(_is_same_file(path, read) for read in reads):
        raise InputError(f"{path}: this run reads that file, so it is not replaced. Name another.")


def _is_same_file(first: FilePath, second: FilePath) -> bool:
    """Under whatever name. Where there is no file yet, case is ignored, as many disks do."""
    try:
        one, other = (os.path.realpath(os.path.expanduser(path)) for path in (first, second))
        if os.path.exists(one) and os.path.exists(other):
            return os.path.samefile(one, other)
    except ValueError:  # no name of a file, which reading it will say
        return False
    return one.casefold() == other.casefold()
