"""Monte Carlo simulation and balance analysis for dice games.

The names in `__all__` are the public interface. Each is imported when it is first used, so that
the command line starts without numba or pandas.
"""

import importlib
from typing import TYPE_CHECKING, Any

from dicesim.errors import InputError, ResultWarning

if TYPE_CHECKING:
    from dicesim.batch.check import check
    from dicesim.batch.diff import Diff, diff
    from dicesim.batch.gate.check_report import Report
    from dicesim.batch.run import run
    from dicesim.batch.store.stored import load
    from dicesim.lab.explorer import Explorer, explore
    from dicesim.reports.verb import Page, report
    from dicesim.studies.catalogue import list_games, rules
    from dicesim.studies.combat import combat
    from dicesim.studies.compare import compare
    from dicesim.studies.impact import impact
    from dicesim.studies.matchups import matchups
    from dicesim.studies.metagame import metagame
    from dicesim.studies.new import new
    from dicesim.studies.odds import Odds, odds
    from dicesim.studies.replay import replay
    from dicesim.studies.replay.replay_result import Replay
    from dicesim.studies.results.findings import Findings
    from dicesim.studies.results.result import Result
    from dicesim.studies.robustness import robustness
    from dicesim.studies.sensitivity import sensitivity
    from dicesim.studies.simulate import simulate
    from dicesim.studies.skill import skill
    from dicesim.studies.sweep import sweep
    from dicesim.studies.tune import tune
    from dicesim.studies.verify import Verification, verify

__version__ = "0.1.0"
__all__ = [
    "Diff",
    "Explorer",
    "Findings",
    "InputError",
    "Odds",
    "Page",
    "Replay",
    "Report",
    "Result",
    "ResultWarning",
    "Verification",
    "check",
    "combat",
    "compare",
    "diff",
    "explore",
    "impact",
    "list_games",
    "load",
    "matchups",
    "metagame",
    "new",
    "odds",
    "replay",
    "report",
    "robustness",
    "rules",
    "run",
    "sensitivity",
    "simulate",
    "skill",
    "sweep",
    "tune",
    "verify",
]

_MODULES = {
    "batch.check": ("check",),
    "batch.diff": ("Diff", "diff"),
    "batch.gate.check_report": ("Report",),
    "reports.verb": ("Page", "report"),
    "batch.run": ("run",),
    "batch.store.stored": ("load",),
    "lab.explorer": ("Explorer", "explore"),
    "studies.results.findings": ("Findings",),
    "studies.impact": ("impact",),
    "studies.metagame": ("metagame",),
    "studies.robustness": ("robustness",),
    "studies.sensitivity": ("sensitivity",),
    "studies.skill": ("skill",),
    "studies.tune": ("tune",),
    "studies.catalogue": ("list_games", "rules"),
    "studies.combat": ("combat",),
    "studies.compare": ("compare",),
    "studies.matchups": ("matchups",),
    "studies.new": ("new",),
    "studies.odds": ("Odds", "odds"),
    "studies.replay": ("replay",),
    "studies.results.result": ("Result",),
    "studies.simulate": ("simulate",),
    "studies.sweep": ("sweep",),
    "studies.replay.replay_result": ("Replay",),
    "studies.verify": ("Verification", "verify"),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name in ("kit", "testing"):
        return importlib.import_module(f"dicesim.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'dicesim' has no attribute {name!r}")
    return getattr(importlib.import_module(f"dicesim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
