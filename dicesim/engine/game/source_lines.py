"""A line of a designer's code, as a message names it."""

import functools
import linecache
import os
import re
import sys
import sysconfig
import traceback
from pathlib import Path
from typing import Any, NamedTuple

from dicesim.errors import InputError

_PACKAGE = str(Path(__file__).parents[2]) + os.sep
_STANDARD = sysconfig.get_path("stdlib")
_LIBRARIES = re.compile(r"site-packages.(numpy|numba|pydantic)")
_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_CELL = re.compile(r"ipykernel_\d+|<ipython-input")


class SourceLine(NamedTuple):
    file: str
    line: int

    @classmethod
    def of_function(cls, function: Any) -> "SourceLine":
        code = getattr(function, "stands_for", function).__code__
        return cls(code.co_filename, code.co_firstlineno)

    @classmethod
    def of_error(cls, error: BaseException) -> "SourceLine | None":
        """The last line of the designer's own that was running. A plug-in is installed code."""
        places = [cls(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        others = [place for place in places if is_designers_file(place.file)]
        others = [place for place in others if place.text] or others  # A dataclass's code has none.
        own = [place for place in others if not is_installed(place.file)]
        return own[-1] if own else others[0] if others else None

    @property
    def text(self) -> str:
        return linecache.getline(self.file, self.line).strip()

    def next_that_starts_with(self, name: str) -> "SourceLine":
        later = (SourceLine(self.file, line) for line in range(self.line, self.line + 200))
        return next((p for p in later if re.match(rf"{name}\s*[:=]", p.text)), self)

    def saying(self, cause: str) -> str:
        text = "".join(c for c in self.text[:200] if c.isprintable())
        return f"{self._name}, line {self.line}: {cause}" + (f"\n    {text}" if text else "")

    def error(self, cause: str) -> InputError:
        return InputError(self.saying(cause))

    @property
    def _name(self) -> str:
        if not _CELL.search(self.file):
            path = Path(self.file)
            return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        label = shell and shell.compile.format_code_name(self.file)
        return f"cell {label[1]}" if label else "a notebook's cell"


def is_installed(file: str) -> bool:
    return file.startswith(_INSTALLED) or "site-packages" in file


@functools.lru_cache(maxsize=1_024)
def is_designers_file(file: str) -> bool:
    is_standard = file.startswith(_STANDARD) and "site-packages" not in file
    is_ours = file.startswith((_PACKAGE, "<frozen", "<dicesim"))
    return not (is_standard or is_ours or _LIBRARIES.search(file))
