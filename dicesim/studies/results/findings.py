"""What a study has found, as data. Its sentence is made last, from its study's templates."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dicesim.stats.intervals import Estimate
from dicesim.views.text.sentences import sentence_of

Rows = list[dict[str, Any]]
VERBATIM = "verbatim"  # the kind of a finding of which only the sentence is known


@dataclass(frozen=True)
class Finding:
    kind: str
    subject: Sequence[Any] = ()  # who or what it is about
    size: Estimate | None = None
    verdict: str = ""
    facts: Mapping[str, Any] = field(default_factory=dict)  # more, as plain data or estimates

    def sentence(self, templates: Mapping[str, str]) -> str:
        """A template is filed under KIND.VERDICT, or else under KIND."""
        if self.kind == VERBATIM:
            return str(self.subject[0])
        template = templates.get(f"{self.kind}.{self.verdict}") or templates[self.kind]
        return sentence_of(template, {**vars(self), **self.facts})

    def as_data(self) -> dict[str, Any]:
        return {name: _as_data(value) for name, value in vars(self).items() if value}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Finding":
        return cls(**_from_data(data))


def _as_data(value: Any) -> Any:
    if isinstance(value, Estimate | Mapping):
        named = value._asdict() if isinstance(value, Estimate) else value
        return {name: _as_data(item) for name, item in named.items()}
    return list(map(_as_data, value)) if isinstance(value, list | tuple) else _stable(value)


def _from_data(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    if value.keys() == set(Estimate._fields):
        return estimate_in(value, "value")
    return {name: _from_data(item) for name, item in value.items()}


def columns(name: str, estimate: Estimate | None, bounds: str = "") -> dict[str, Any]:
    """The cells of a figure and of its interval, whose names begin with `bounds`."""
    return dict(zip((name, f"{bounds}low", f"{bounds}high"), estimate or [None] * 3, strict=True))


def estimate_in(row: Mapping[str, Any], name: str, bounds: str = "") -> Estimate:
    """The reverse. An end that too few games leave open is stored as missing."""
    low, high = row[f"{bounds}low"], row[f"{bounds}high"]
    return Estimate(
        row[name], -math.inf if low is None else low, math.inf if high is None else high
    )


def stable(rows: Iterable[Mapping[str, Any]]) -> Rows:
    """As they will be read back."""
    return [
        {k: json.dumps(v) if isinstance(v, list) else _stable(v) for k, v in row.items()}
        for row in rows
    ]


def _stable(value: Any) -> Any:
    """Without the last digits, which differ between machines."""
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, float):
        return float(f"{value:.10g}") + 0.0 if math.isfinite(value) else None
    return value
