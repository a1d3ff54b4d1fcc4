"""What a study of balance returns: its tables, a few sentences, and a plot."""

import dataclasses
import functools
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from dicesim.stats.intervals import Estimate
from dicesim.studies.results.result import Result
from dicesim.studies.results.tallied import About
from dicesim.views.tables import blocks, study_blocks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Rows = list[dict[str, Any]]
# The first columns of the tables that can be empty, so that their files have a header.
_EMPTY = {
    "table": ("finding", "gap", "low", "high"),
    "trials": ("finding", "trial"),
    "gaps": ("entrant", "opponent", "gap", "low", "high"),
    "skipped": ("reason",),
    "dominated": ("entrant", "by"),
    "cycles": ("first", "second", "third"),
    "drama": ("figure", "value", "low", "high"),
    "chances": ("progress", "winners_chance", "low", "high"),
}


@dataclass
class Found:
    """As plain data, which is all that is stored."""

    request: dict[str, Any]
    about: About
    tables: dict[str, Rows]
    findings: list[str]
    notes: list[str]
    digest: str

    @property
    def study(self) -> str:
        return str(self.request["study"])

    def frame(self, name: str) -> pd.DataFrame:
        return pd.DataFrame(self.tables[name] or {key: [] for key in _EMPTY.get(name, ())})


class Findings(Result):
    """A `Result` with `findings`, which put it in words. Each study's page has its tables.

    >>> import dicesim
    >>> dicesim.metagame("dice-wars", entrants="sustain,aggro", games=5000).findings[0]
    'Everyone should pick sustain: no other choice does as well against it.'
    """

    __module__ = "dicesim"

    def __init__(self, found: Found) -> None:
        view = study_blocks.VIEWS[found.study]
        request = {key: value for key, value in found.request.items() if key != "vary"}
        request |= {"kind": "simulate"} if found.study == "skill" else {}  # Its pairs are pooled.
        sides = [request.get("attacker", ""), request.get("defender", "")]
        caption = found.about.caption(request, sides, view.each)
        caption = dataclasses.replace(caption, question=view.question)
        makers = {name: functools.partial(found.frame, name) for name in found.tables}
        super().__init__(found.request, makers, found.notes, caption, found.digest, self._draw)
        self._found = found

    @property
    def findings(self) -> list[str]:
        """A few plain sentences, the most telling first."""
        return list(self._found.findings)

    def _about(self) -> dict[str, Any]:
        return {"request": self._request, "findings": self.findings, "notes": self._notes}

    def _blocks(self, show: str) -> list[blocks.Block]:
        self._table(show)
        shown = study_blocks.blocks_of(self._found.study, show, self._table, self._caption)
        return [blocks.Block("", [], [], [], sentences=self.findings), *shown]

    def _draw(self, ax: "Axes | None", show: str) -> "Axes":
        from dicesim.views.plots import study_plots  # matplotlib is slow to import

        return study_plots.draw(self._found.study, show, ax, self._table, self._caption)


def columns(name: str, estimate: Estimate | None, *, main: bool = False) -> dict[str, Any]:
    """The interval of a table's main figure is in `low` and `high`."""
    prefix = "" if main else f"{name.removesuffix('_effect')}_"
    return dict(zip((name, f"{prefix}low", f"{prefix}high"), estimate or [None] * 3, strict=True))


def stable(rows: Iterable[Mapping[str, Any]]) -> Rows:
    """As they will be read back, and without the last digits, which differ between machines."""

    def cell(value: Any) -> Any:
        value = value.item() if hasattr(value, "item") else value
        if isinstance(value, float):
            return float(f"{value:.10g}") + 0.0 if math.isfinite(value) else None
        return json.dumps(value) if isinstance(value, list) else value

    return [{name: cell(value) for name, value in row.items()} for row in rows]
