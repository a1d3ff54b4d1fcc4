"""Writes files whole or not at all, and CSV that a spreadsheet will not run as formulas."""

import csv
import io
import os
import re
import shutil
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from dicesim.errors import InputError, NotWritten

FilePath = str | os.PathLike[str]

# Text that a spreadsheet would take for a formula, or such text behind apostrophes.
_FORMULA = re.compile(r"'*[=+\-@]")
_PAUSES = (0.05, 0.15, 0.4)  # seconds. A virus scanner holds a new file for a moment.


def check_writable(path: FilePath) -> None:
    with drafting(path) as draft, explained(path):
        draft.touch()


@contextmanager
def drafting(path: FilePath) -> Iterator[Path]:
    """A file to write beside the path. It is removed unless it has been `put_in_place`."""
    with explained(path):
        target = Path(path).expanduser().resolve()
        if target.exists() and not target.is_file():
            raise InputError(f"{path}: cannot be written: it is a folder or a device, not a file.")
        target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def put_in_place(draft: Path, path: FilePath) -> None:
    _flush(draft)
    _move(draft, Path(path).expanduser().resolve())


def write_bytes(path: FilePath, content: bytes) -> None:
    with drafting(path) as draft, explained(path):
        draft.write_bytes(content)
        put_in_place(draft, path)


def replace_together(folder: Path, texts: Mapping[str, str], room: Path) -> None:
    """Put all of some files into a folder, or none. The last may be large. Drafts go in `room`."""
    drafts = room / f".{uuid.uuid4().hex}.draft"
    with explained(folder):
        try:
            drafts.mkdir()
            for name, text in texts.items():
                (drafts / name).write_bytes(text.encode())
                _flush(drafts / name)
            if folder.exists():
                _move_all(drafts, folder, list(texts))
            else:
                _move(drafts, folder)
        finally:
            shutil.rmtree(drafts, ignore_errors=True)


def _move_all(drafts: Path, folder: Path, names: Sequence[str]) -> None:
    """If one is locked, or Ctrl-C comes, those that have been moved are taken back."""
    for name in (name for name in names[:-1] if (folder / name).exists()):
        with explained(folder / name):
            shutil.copyfile(folder / name, drafts / f"old-{name}")
    try:
        for name in names:
            with explained(folder / name):
                _move(drafts / name, folder / name)
    finally:
        moved = [name for name in names if not (drafts / name).exists()]
        if len(moved) < len(names):
            for name in moved:
                if (drafts / f"old-{name}").exists():
                    _move(drafts / f"old-{name}", folder / name)
                else:
                    (folder / name).unlink()


def _flush(file: Path) -> None:
    with file.open("rb+") as written:
        os.fsync(written.fileno())


def _move(source: Path, target: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(pause)
    return os.replace(source, target)


@contextmanager
def explained(path: FilePath) -> Iterator[None]:
    """Turn a failure to write into a message."""
    try:
        yield
    except OSError as error:
        is_locked = isinstance(error, PermissionError) and os.path.isfile(path)
        advice = " If another program has it open, close it there." if is_locked else ""
        cause = str(error.strerror or error).rstrip(".")
        raise NotWritten(f"{path}: cannot be written: {cause}.{advice}") from None


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text is a formula.

    >>> csv_text(["name", "cost"], [["=Imp", 1]]).splitlines()
    ['name,cost', "'=Imp,1"]
    """
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([_guarded(cell) for cell in row] for row in (header, *rows))
    return text.getvalue()


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(text: str) -> str:
    """A cell's text, without the apostrophe that `csv_text` puts before a would-be formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
