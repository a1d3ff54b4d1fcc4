"""Monte Carlo simulation and balance analysis for dice games.

The names in `__all__` are the public interface. Each is imported when it is first used, so that
the command line starts without numba or pandas.
"""

import importlib
from typing import TYPE_CHECKING, Any

from dicesim.errors import InputError, ResultWarning

if TYPE_CHECKING:
    from dicesim.studies.catalogue import list_games, rules
    from dicesim.studies.combat import combat
    from dicesim.studies.matchups import matchups
    from dicesim.studies.replay import Replay, replay
    from dicesim.studies.result import Result
    from dicesim.studies.simulate import simulate

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "Replay",
    "Result",
    "ResultWarning",
    "combat",
    "list_games",
    "matchups",
    "replay",
    "rules",
    "simulate",
]

_HOMES = {
    "Replay": "studies.replay",
    "Result": "studies.result",
    "combat": "studies.combat",
    "list_games": "studies.catalogue",
    "matchups": "studies.matchups",
    "replay": "studies.replay",
    "rules": "studies.catalogue",
    "simulate": "studies.simulate",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dicesim' has no attribute {name!r}")
    return getattr(importlib.import_module(f"dicesim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
