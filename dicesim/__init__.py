"""Monte Carlo simulation and balance analysis for dice games.

The names in `__all__` are the public interface. They are listed in `__init__.pyi`, and each is
imported when it is first used, so that the command line starts without numba or pandas.
"""

import importlib
import re
from pathlib import Path
from typing import Any

from dicesim.verbs import VERBS

__version__ = "0.1.0"

_STUB = Path(__file__).with_suffix(".pyi").read_text("utf-8")
_HOMES = {name: home for home, name in re.findall(r"^from (\S+) import (\w+)", _STUB, re.MULTILINE)}

__all__ = sorted([*_HOMES, *VERBS])


def __getattr__(name: str) -> Any:
    if name in ("kit", "testing"):
        return importlib.import_module(f"dicesim.{name}")
    if name in VERBS:
        return VERBS[name].function
    if name not in _HOMES:
        raise AttributeError(f"module 'dicesim' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
