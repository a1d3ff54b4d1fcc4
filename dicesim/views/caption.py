"""The words that go with every table and plot: what was played, by which bots, and how often."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

_LONGEST_CHANGE = 80


@dataclass(frozen=True)
class Caption:
    title: str  # the game's
    question: str
    method: str  # the bots, the games and the seed
    changes: str  # the rules that differ from the defaults; may be empty
    confidence: float | None  # None for exact odds
    length_unit: str
    seats_are_tied: bool  # to entrants or bots that differ, so that a seat's rate is theirs too

    @property
    def interval(self) -> str:
        return f"{100 * (self.confidence or 1):g}% interval"

    @property
    def footnote(self) -> str:
        return " ".join(filter(None, [self.method, self.changes]))


def caption_for(
    request: Mapping[str, Any],
    *,
    title: str,
    length_unit: str,
    defaults: Mapping[str, Any],
    sides: Sequence[str],
) -> Caption:
    kind, games = request["kind"], request["games"]
    questions = {
        "simulate": "who wins how often?",
        "matchups": "who beats whom?",
        "combat": f"what if {sides[0]} attacks {sides[-1]}?",
    }
    if request.get("exact"):
        method = "Exact odds."
    else:
        noun = ("fight" if kind == "combat" else "game") + "s" * (games != 1)
        parts = [f"{games:,} {noun}" + " for each pair" * (kind == "matchups")]
        bots = request.get("bots")
        if bots:
            parts.append(f"{bots[0]} bots" if len(set(bots)) == 1 else f"bots {'/'.join(bots)}")
            parts.append("seats rotated" if request["seating"] == "rotate" else "fixed seats")
        method = ", ".join([*parts, f"seed {request['seed']}."])
    changes = ", ".join(
        change if len(change) <= _LONGEST_CHANGE else f"{change[:30]}...{change[-40:]}"
        for change in changed_rules(request["rules"], defaults)
    )
    return Caption(
        title=title,
        question=questions[kind],
        method=method,
        changes=changes and f"Rules: {changes}.",
        confidence=None if request.get("exact") else request["confidence"],
        length_unit=length_unit,
        seats_are_tied=request.get("seating") == "fixed"
        and len(set(zip(request["entrants"], request["bots"], strict=False))) > 1,
    )


def changed_rules(rules: Mapping[str, Any], defaults: Any, prefix: str = "") -> Iterator[str]:
    for key, value in rules.items():
        usual = defaults.get(key) if isinstance(defaults, Mapping) else None
        if isinstance(value, Mapping):
            yield from changed_rules(value, usual, f"{prefix}{key}.")
        elif value != usual:
            text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
            yield f"{prefix}{key}={text}"
