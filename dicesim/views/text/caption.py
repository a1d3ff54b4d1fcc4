"""The words that go with every table and plot: what was played, by which bots, and how often."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from dicesim.views.text.settings import setting
from dicesim.views.text.words import counted, joined

_LONGEST_CHANGE = 80
_SIDES = ("attacker", "defender")
_TRAINING = {
    "further": " Learned bots had the same further training for each variant.",
    "once": " Learned bots were not trained again for the changed rules.",
    "to confirm": " Learned bots had further training only for the edits that were confirmed.",
}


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
    players: int = 2  # of matchups

    @property
    def interval(self) -> str:
        return f"{100 * (self.confidence or 1):g}% interval"

    @property
    def footnote(self) -> str:
        return joined(self.method, self.changes, self.caveat)

    def whiskers(self, kind: str = "") -> str:
        """For the footnote of a plot. Exact odds have none."""
        return f"Whiskers: {joined(kind, self.interval)}s." if self.confidence else ""


class KindWords(NamedTuple):
    """How a kind of study is spoken of."""

    question: str  # in which {fight} stands for who attacks whom
    noun: str = "game"
    each: str = ""  # what the games are played for each of
    if_fixed: str = "fixed seats"


def caption_for(
    request: Mapping[str, Any],
    words: KindWords,
    *,
    title: str,
    length_unit: str,
    changes: Sequence[str],
    sides: Sequence[str],
    placeholders: Sequence[str] = (),
    each: str = "",  # what else the games are played for each of
) -> Caption:
    return Caption(
        title=title,
        question=_question(request, words, f"{sides[0]} attacks {sides[-1]}"),
        method=("Exact odds." if request.get("exact") else _method(request, words, each))
        + _exchanges(request)
        + _TRAINING.get(request.get("training", ""), ""),
        changes=changes_in_words(changes),
        confidence=None if request.get("exact") else request["confidence"],
        length_unit=length_unit,
        keys=tuple(request.get("vary", ())),
        seats_are_tied=request.get("seating") == "fixed"
        and len(set(zip(request["entrants"], request["bots"], strict=False))) > 1,
        caveat=caveat_on(placeholders),
        players=request.get("players", 2),
    )


def changes_in_words(changes: Sequence[str]) -> str:
    return f"Rules: {', '.join(map(_shortened, changes))}." if changes else ""


def caveat_on(placeholders: Sequence[str]) -> str:
    if not placeholders:
        return ""
    tables = f"{' and '.join(placeholders)} {'tables' if placeholders[1:] else 'table'}"
    return f"The figures in the {tables} are partly placeholders."


def _question(request: Mapping[str, Any], words: KindWords, fight: str) -> str:
    varied, is_a_fight = list(request.get("vary", ())), _SIDES[0] in request
    sides_varied = [key for key in varied if key in _SIDES and is_a_fight]
    when = f" when {fight}" if is_a_fight and not sides_varied else ""
    if "change" in request:
        changes = (_shortened(setting(*change)) for change in request["change"].items())
        return f"what does {' with '.join(changes) or 'the change'} do{when}?"
    if sides_varied and sides_varied == varied:
        if len(varied) == len(_SIDES):
            return "how does each fare against each?"
        first, second = ("each" if side in varied else request[side] for side in _SIDES)
        return f"what if {first} attacks {second}?"
    if varied:
        return f"what moves with {' and '.join(varied)}{when}?"
    return words.question.format(fight=fight)


def _method(request: Mapping[str, Any], words: KindWords, also: str) -> str:
    vary, bots = request.get("vary", {}), request.get("bots")
    count = counted(request["games"], words.noun)
    if vary and request["precision"]:
        count = f"Up to {count}"
    if each := " and ".join(filter(None, [words.each, "point" if vary else "", also])):
        count += f" for each {each}"
    parts = [count]
    if request["kind"] == "matchups" and ("players" in request or "players" in vary):
        copies = "copies" if "players" in vary else f"{request['players'] - 1} copies"
        parts.append(f"each entrant alone among {copies} of its opponent")
    if "change" in request:
        parts.append("before and after on the same dice")
    if bots and "bots" not in vary:
        parts.append(f"{bots[0]} bots" if len(set(bots)) == 1 else f"bots {'/'.join(bots)}")
    if bots:
        parts.append("seats rotated" if request["seating"] == "rotate" else words.if_fixed)
    return ", ".join([*parts, f"seed {request['seed']}."])


def _exchanges(request: Mapping[str, Any]) -> str:
    if "repeat" not in request or "repeat" in request.get("vary", ()):
        return ""
    return (
        " One exchange." if request["repeat"] == 1 else f" Up to {request['repeat']:,} exchanges."
    )


def _shortened(change: str) -> str:
    return change if len(change) <= _LONGEST_CHANGE else f"{change[:30]}...{change[-40:]}"
