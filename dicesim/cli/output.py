"""Prints results to standard output, and all else to standard error."""

import io
import os
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from dicesim.errors import InputError, unknown
from dicesim.files import guard, outputs
from dicesim.files.writing import explained

if TYPE_CHECKING:
    from dicesim import Result

_FORMATS = {
    "table": outputs.TEXT,
    "csv": outputs.CSV,
    "json": outputs.JSON,
    "xlsx": outputs.WORKBOOK,
}
_ANY_TABLE = outputs.Output("a table", (".csv", ".json", ".xlsx", *outputs.TEXT.endings))
_DRAWN = ("overall", "seats", "lengths", "scores")
_READER_GONE = 141  # as for SIGPIPE; 1 would say that a check failed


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

    def __init__(self, format: str | None, out: str | None) -> None:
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

    @classmethod
    def taken_from(cls, given: dict[str, Any], *, owns_out: bool = False) -> "Outlet":
        """A command that `owns_out` keeps it for a file of its own, unless it is a workbook."""
        format, out = given.pop("format"), given["out"]
        is_workbook = str(format).lower() == "xlsx" or str(out).lower().endswith(".xlsx")
        return cls(format, given.pop("out") if is_workbook or not owns_out else None)

    def send(self, result: Any, *show: str) -> None:
        """A table whose file cannot be written is printed instead."""
        texts = {"csv": result.to_csv, "json": result.to_json}
        render = texts.get(self.format, result.to_text)
        if self._out is not None and self.format == "xlsx":
            result.save_xlsx(self._out, **dict(zip(["show"], show, strict=False)))
        elif self._out is not None:
            # The mark tells Excel that it is UTF-8.
            encoding = "utf-8-sig" if self.format == "csv" else "utf-8"
            text = render(*show).rstrip("\n") + "\n"
            guard.write(self._out, _FORMATS[self.format], text.encode(encoding))
        if self._out is None or not guard.was_written(self._out):
            emit(render(*show), for_people=self.format not in texts)
        remark_on("table", self._out)


def _table_named(name: str, kind: str | None, given: dict[str, Any]) -> str:
    if "budget" not in given:
        from dicesim.studies.run.driver import table_named

        return table_named(name, kind, given)
    from dicesim.studies.registry import STUDIES

    return STUDIES[str(kind)].table_named(name)


def _has_plot(result: "Result", show: str) -> bool:
    request = result.request
    varied = len(request.get("vary", ()))
    if "study" in request or "change" in request or varied == 1:
        return True
    return show in _DRAWN and not varied and not getattr(result, show).empty


def run_and_print(study: Callable[..., "Result"], kind: str | None, given: dict[str, Any]) -> None:
    """Run a study with a command's options. Those for output are checked before any play."""
    outlet, plot = Outlet.taken_from(given, owns_out=kind == "tune"), given.pop("plot")
    show = _table_named(given.pop("show", "table"), kind, given)
    if plot is not None:
        draw_without_windows()
        guard.claim(plot, outputs.PLOT)
    started = time.perf_counter()
    result = study(**given)
    seconds = time.perf_counter() - started
    try:
        if plot is not None:
            result.save_plot(plot, show=show if _has_plot(result, show) else "table")
    finally:  # The games are not lost for want of a plot.
        outlet.send(result, show)
    remark(f"Done in {seconds:.1f} s.")
    remark_on("plot", plot)
