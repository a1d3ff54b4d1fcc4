"""Prints results to standard output, and all else to standard error."""

import io
import os
import sys
from collections.abc import Mapping
from typing import Any

from dicesim.errors import InputError, unknown
from dicesim.files import guard, outputs
from dicesim.files.writing import explained
from dicesim.verbs.declaring import option, option_model

_FORMATS = {
    "table": outputs.TEXT,
    "csv": outputs.CSV,
    "json": outputs.JSON,
    "xlsx": outputs.WORKBOOK,
}
_ANY_TABLE = outputs.Output("a table", (".csv", ".json", ".xlsx", *outputs.TEXT.endings))
_READER_GONE = 141  # as for SIGPIPE; 1 would say that a check failed


@option_model
class Printing:
    format: str | None = option("Default: table.", "table|csv|json|xlsx", default=None)
    out: str | None = option("Write the table there, as its ending says.", "FILE", default=None)


@option_model
class Showing(Printing):
    show: str = option("Which table, such as summary or seats.", "NAME", default="table")


@option_model
class Answering(Showing):
    plot: str | None = option("Save a plot: .png, .svg or .pdf.", "FILE", default=None)


def names_a_workbook(given: Mapping[str, Any]) -> bool:
    format, out = (str(given.get(name)).lower() for name in ("format", "out"))
    return format == "xlsx" or out.endswith(".xlsx")


def remark(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def emit(text: str, *, for_people: bool) -> None:
    """Files are UTF-8 everywhere. On a screen, a letter that it cannot show becomes "?"."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        if for_people:
            sys.stdout.reconfigure(errors="replace")
        else:
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    with explained("standard output"):
        try:
            print(text, end="" if text.endswith("\n") else "\n", flush=True)
        except BrokenPipeError:
            os._exit(_READER_GONE)
        except OSError:
            sys.stdout = io.StringIO()  # Python would try again as it exits, and fail aloud.
            raise


def remark_on(what: str, path: str | None) -> None:
    """Say where an output is, if it was asked for and has been written."""
    if path is not None and guard.was_written(path):
        remark(f"The {what} is in {path}.")


def draw_without_windows() -> None:
    """Whatever the user's settings. It must come before matplotlib is imported."""
    os.environ["MPLBACKEND"] = "agg"


class Outlet:
    """Where a table goes, and in which format. It is checked before any play."""

    def __init__(self, printing: Printing) -> None:
        format, out = printing.format, printing.out
        ending = os.path.splitext(out or "")[1].lower().removeprefix(".")
        self.format = (
            (ending if ending in _FORMATS else "table") if format is None else format.lower()
        )
        self._out = out
        if self.format not in _FORMATS:
            raise InputError(unknown("format", format, _FORMATS))
        if self.format == "xlsx" and out is None:
            raise InputError("a workbook needs a file. Add: --out FILE.xlsx")
        if ending in _FORMATS and ending != self.format:
            raise InputError(f"{out}: its name says {ending}, but the format is {self.format}.")
        if out is not None:
            is_open = format is None and self.format == "table"  # Any format's ending would do.
            guard.claim(out, _ANY_TABLE if is_open else _FORMATS[self.format])

    def send(self, result: Any, show: str = "table") -> None:
        """A table whose file cannot be written is printed instead."""
        texts = {"csv": result.to_csv, "json": result.to_json}
        render = texts.get(self.format, result.to_text)
        if self._out is not None and self.format == "xlsx":
            result.save_xlsx(self._out, show=show)
        elif self._out is not None:
            # The mark tells Excel that it is UTF-8.
            encoding = "utf-8-sig" if self.format == "csv" else "utf-8"
            text = render(show).rstrip("\n") + "\n"
            guard.write(self._out, _FORMATS[self.format], text.encode(encoding))
        if self._out is None or not guard.was_written(self._out):
            emit(render(show), for_people=self.format not in texts)
        remark_on("table", self._out)
