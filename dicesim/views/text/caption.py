"""The words that go with every table and plot: what was played, by which bots, and how often."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dicesim.views.text.settings import setting

_LONGEST_CHANGE = 80


@dataclass(frozen=True)
class Caption:
    title: str  # the game's
    question: str
    method: str  # the bots, the games and the seed
    changes: str  # the rules that differ from the defaults; may be empty
    confidence: float | None  # None for exact odds
    length_unit: str
    keys: tuple[str, ...]  # those that a sweep varies
    seats_are_tied: bool  # to entrants or bots that differ, so that a seat's rate is theirs too
    caveat: str = ""  # on the game's own figures

    @property
    def interval(self) -> str:
        return f"{100 * (self.confidence or 1):g}% interval"

    @property
    def footnote(self) -> str:
        return " ".join(filter(None, [self.method, self.changes, self.caveat]))


def caption_for(
    request: Mapping[str, Any],
    *,
    title: str,
    length_unit: str,
    changes: Sequence[str],
    sides: Sequence[str],
    placeholders: Sequence[str] = (),
    each: str = "",  # what else the games are played for each of
) -> Caption:
    rules = ", ".join(map(_shortened, changes))
    return Caption(
        title=title,
        question=_question(request, sides),
        method=("Exact odds." if request.get("exact") else _method(request, each))
        + _exchanges(request),
        changes=rules and f"Rules: {rules}.",
        confidence=None if request.get("exact") else request["confidence"],
        length_unit=length_unit,
        keys=tuple(request.get("vary", ())),
        seats_are_tied=request.get("seating") == "fixed"
        and len(set(zip(request["entrants"], request["bots"], strict=False))) > 1,
        caveat=caveat_on(placeholders),
    )


def caveat_on(placeholders: Sequence[str]) -> str:
    tables = f"{' and '.join(placeholders)} table{'s' * (len(placeholders) > 1)}"
    return f"The figures in the {tables} are partly placeholders." * bool(placeholders)


def _question(request: Mapping[str, Any], sides: Sequence[str]) -> str:
    fight = f"{sides[0]} attacks {sides[-1]}"
    sides_varied = [key for key in request.get("vary", ()) if key in ("attacker", "defender")]
    when = f" when {fight}" if request["kind"] == "combat" and not sides_varied else ""
    if "change" in request:
        changes = (_shortened(setting(*change)) for change in request["change"].items())
        return f"what does {' with '.join(changes) or 'the change'} do{when}?"
    if request["kind"] == "combat" and sides_varied and sides_varied == list(request["vary"]):
        first, second = (
            "each" if k in sides_varied else request[k] for k in ("attacker", "defender")
        )
        is_table = first == second == "each"
        return (
            "how does each fare against each?" if is_table else f"what if {first} attacks {second}?"
        )
    if "vary" in request:
        return f"what moves with {' and '.join(request['vary'])}{when}?"
    return {
        "simulate": "who wins how often?",
        "matchups": "who beats whom?",
        "combat": f"what if {fight}?",
    }[request["kind"]]


def _method(request: Mapping[str, Any], also: str) -> str:
    kind, games, vary = request["kind"], request["games"], request.get("vary", {})
    noun = ("fight" if kind == "combat" else "game") + "s" * (games != 1)
    each = " and ".join(
        ["pair"] * (kind == "matchups") + ["point"] * bool(vary) + [also] * bool(also)
    )
    count = f"{'Up to ' * bool(vary and request['precision'])}{games:,} {noun}"
    parts = [count + (f" for each {each}" if each else "")]
    parts += ["before and after on the same dice"] * ("change" in request)
    bots = request.get("bots")
    if bots and "bots" not in vary:
        parts.append(f"{bots[0]} bots" if len(set(bots)) == 1 else f"bots {'/'.join(bots)}")
    if bots:
        fixed = "fixed seats" + " (the one listed first starts)" * (kind == "matchups")
        parts.append("seats rotated" if request["seating"] == "rotate" else fixed)
    return ", ".join([*parts, f"seed {request['seed']}."])


def _exchanges(request: Mapping[str, Any]) -> str:
    if "repeat" not in request or "repeat" in request.get("vary", ()):
        return ""
    return (
        " One exchange." if request["repeat"] == 1 else f" Up to {request['repeat']:,} exchanges."
    )


def _shortened(change: str) -> str:
    return change if len(change) <= _LONGEST_CHANGE else f"{change[:30]}...{change[-40:]}"
