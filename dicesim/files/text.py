"""Reads a file's bytes within a size limit, and its text in whatever encoding it was saved."""

import difflib
import itertools
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from dicesim.errors import InputError, quoted
from dicesim.files.guard import note_read

MAX_FILE_BYTES = 8_000_000
WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".ods")

# Unicode, and the code pages in which Windows saves text. Rarer ones would only mislead.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
)
_WITH_A_SHEET = re.compile(rf"(.*(?:{'|'.join(map(re.escape, WORKBOOK_ENDINGS))}))#([^/\\]+)", re.I)


def file_and_sheet(path: str | Path) -> tuple[str, str]:
    """A workbook's path may go on to name a sheet.

    >>> file_and_sheet("design.xlsx#Monsters"), file_and_sheet("set#2.csv")
    (('design.xlsx', 'Monsters'), ('set#2.csv', ''))
    """
    found = _WITH_A_SHEET.fullmatch(str(path))
    return (found[1], found[2]) if found else (str(path), "")


class Snapshot:
    """The files that a study has read. It sees them as they first were, however long it runs."""

    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _snapshot.set(self)
        try:
            yield
        finally:
            _snapshot.reset(token)

    def edited(self) -> list[str]:
        """The files that are no longer as they were."""

        def is_as_it_was(file: str, content: bytes) -> bool:
            try:
                return _read(file, len(content)) == content
            except InputError:
                return False

        return [f for f, content in list(self.contents.items()) if not is_as_it_was(f, content)]


_snapshot: ContextVar[Snapshot | None] = ContextVar("snapshot", default=None)


def read_bytes(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file of up to `limit` bytes. A stored result keeps a hash of each that was read so.

    >>> read_bytes("duel.toml")[:4]
    b'game'
    """
    contents, (file, _) = (_snapshot.get() or Snapshot()).contents, file_and_sheet(path)
    if file not in contents:
        note_read(file)
        contents[file] = _read(file, limit)
    return contents[file]


def _read(path: str | Path, limit: int) -> bytes:
    try:
        file = Path(path).expanduser()
        if file.is_dir():
            raise InputError(f"{path}: this is a folder, not a file.")
        with file.open("rb") as stream:
            content = stream.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.{_nearest_file(Path(path))}") from None
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read: {cause}.") from None
    if len(content) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 10**6} MB.")
    return content


def _nearest_file(path: Path) -> str:
    try:
        names = [entry.name for entry in itertools.islice(path.parent.iterdir(), 2_000)]
    except OSError:
        return ""
    near = difflib.get_close_matches(path.name, names, n=1, cutoff=0.8)
    return f" Did you mean {quoted(path.with_name(near[0]))}?" if near else ""


def decode(content: bytes, path: str | Path, *, compose: bool = True) -> str:
    """The text, with every line ending as a newline. With `compose`, accents join their letters."""
    import chardet  # slow to import

    content = content.rstrip(b"\x1a")  # as old Windows programs end a file
    found = chardet.detect(
        content, max_bytes=MAX_FILE_BYTES, include_encodings=_ENCODINGS, no_match_encoding=None
    )
    if found["encoding"] is None:
        raise InputError(f"{path}: this is not a text file that can be read. Save it as UTF-8.")
    text = re.sub("\r\r?\n|\r", "\n", content.decode(found["encoding"], "replace"))
    text = text.lstrip("\ufeff")
    return unicodedata.normalize("NFC", text) if compose else text
