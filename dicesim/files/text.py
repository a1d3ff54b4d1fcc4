"""Reads a file's bytes within a size limit, and its text in whatever encoding it was saved."""

import codecs
import stat
import unicodedata
from pathlib import Path

from dicesim.errors import InputError

MAX_FILE_BYTES = 8_000_000

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WESTERN = "cp1252"


def read_bytes(path: str | Path) -> bytes:
    try:
        file = Path(path).expanduser()
        if stat.S_ISDIR(file.stat().st_mode):
            raise InputError(f"{path}: this is a folder, not a file.")
        with file.open("rb") as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.") from None
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read: {cause}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    return content


def decode(content: bytes, path: str | Path) -> str:
    """The text, with every line ending as a newline and accents in their composed form."""
    try:
        text = content.decode(_encoding_of(content))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path}: this is not a text file that can be read. Save it as UTF-8.")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text.lstrip("\ufeff").rstrip("\x1a"))


def _encoding_of(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    even, odd = content[0:400:2].count(0), content[1:400:2].count(0)
    if max(even, odd) > min(len(content), 400) // 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        return _legacy_encoding(content)
    return "utf-8"


def _legacy_encoding(content: bytes) -> str:
    """Windows-1252, unless the text has whole words outside ASCII, as other scripts do.

    A detector cannot tell the Latin code pages apart from a few names, so it is not asked to.
    """
    beyond_ascii = bytes(byte > 127 for byte in content[:100_000])
    if b"\1\1\1\1" not in beyond_ascii:
        return _WESTERN
    from charset_normalizer import from_bytes

    best = from_bytes(content).best()
    return best.encoding if best else _WESTERN
