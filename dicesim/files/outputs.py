"""The kinds of file that dicesim writes: their endings, and how it knows its own."""

import re
import textwrap
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

RUN_FILE, TABLE_FILE, CHECKPOINTS = "run.json", "table.csv", ".checkpoints"
ABOUT_SHEET, ABOUT_HEADER = "about", ("what", "value")  # the second of a workbook
PANEL_MARK = "dicesim_bot_format"  # the first array in the file of a learned bot
_WIDTH = 96
_SEAL = "# Once edited, this file is not replaced: "


class Output(NamedTuple):
    what: str
    endings: tuple[str, ...]  # "" for a name without one
    is_own: Callable[[Path], bool] | None = None  # Only such a file is replaced.


def _begins(pattern: bytes) -> Callable[[Path], bool]:
    def is_own(file: Path) -> bool:
        with file.open("rb") as stream:
            return re.match(pattern, stream.read(1_000), re.DOTALL) is not None

    return is_own


def _is_own_workbook(file: Path) -> bool:
    """One that a spreadsheet has saved since may hold the user's work."""
    import openpyxl  # slow to import

    with file.open("rb") as stream:
        try:
            book = openpyxl.load_workbook(stream, read_only=True)
            is_untouched = book.properties.lastModifiedBy is None
            is_alike = book.sheetnames[1:] == [ABOUT_SHEET] and is_untouched
            return is_alike and next(book[ABOUT_SHEET].values) == ABOUT_HEADER
        except Exception:  # openpyxl raises a dozen kinds for a damaged file
            return False


def commented(remarks: Iterable[str]) -> str:
    """As the lines that head a TOML file."""
    wrapped = (textwrap.wrap(remark, _WIDTH, break_on_hyphens=False) for remark in remarks)
    return "".join(f"# {line}\n" for lines in wrapped for line in lines)


def sealed(rules: str) -> str:
    """With a last line by which an edit shows."""
    return f"{rules}{_SEAL}{zlib.crc32(rules.encode()):08x}\n"


def _is_unedited(heading: bytes) -> Callable[[Path], bool]:
    def is_own(file: Path) -> bool:
        if not _begins(heading)(file):
            return False
        text = file.read_text("utf-8", "replace")
        return _SEAL not in text or text == sealed(text.partition(_SEAL)[0])

    return is_own


def is_stored(file: Path) -> bool:
    """Whether it is part of a stored result, or of its checkpoint."""
    run_file = file.with_name(RUN_FILE)
    if file.name.casefold() in (RUN_FILE, TABLE_FILE) and run_file.is_file():
        return b'"format":' in run_file.read_bytes()
    return CHECKPOINTS in file.parts


TEXT = Output("a table of text", (".txt", ".text", ".table", ".log", ".out", ""))
CSV = Output("a CSV table", (".csv", ".txt", ""))
JSON = Output("a JSON table", (".json", ".txt", ""))
WORKBOOK = Output("a workbook", (".xlsx",), _is_own_workbook)
PLOT = Output("a plot", (".png", ".svg", ".pdf", ".jpg", ".jpeg"))
GAMES = Output("a file of games", (".parquet", ".pq"))
SAVED_GAME = Output("a saved game", (".csv",))
JUNIT = Output("a JUnit report", (".xml", ""))
MARKDOWN = Output("a Markdown page", (".md", ".markdown", ".txt", ""), _begins(rb"## dicesim "))
PAGE = Output(
    "a page",
    (".html", ".htm"),
    _begins(rb"<!DOCTYPE html>.*default-src 'none'; img-src data:; style-src 'unsafe-inline'; scr"),
)
RULES_FILE = Output("a rules file", (".toml",), _is_unedited(rb"# (Changes to |[^\n]*, tuned for)"))
WRITTEN_BOT = Output("a bot's numbers", (".toml",), _is_unedited(rb"# The numbers that dicesim"))
LEARNED_BOT = Output("a learned bot", (".npz",), _begins(b"PK.{28}" + PANEL_MARK.encode()))
