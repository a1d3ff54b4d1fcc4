"""Words for the reader of a report, who has no terminal and has not read the manual."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from dicesim.views.text.settings import setting
from dicesim.views.text.words import counted, joined

_FOR_A_TERMINAL = re.compile(r"(?<!\S)--[a-z]{2}|\bSee: dicesim\b|\bGive the Game\b")
_CLAUSE = re.compile(r"[:,;] (?!.*[:,;] )")
_COLUMNS = re.compile(
    r"\b(win_rate|mean_length|mean_score|first_seat_edge|(draw|unfinished)_rate)\b"
)
_FIGURES = {
    "first_seat_edge": "the first seat's edge",
    "spread": "the largest distance from a fair share",
    "draw_rate": "the share of draws",
    "unfinished_rate": "the share of unfinished games",
}
_BOTS = {
    "idle": "always makes the most passive move",
    "random": "picks any legal move at random",
    "greedy": "follows rules of thumb that were written for this game",
    "learned": "has taught itself the game by playing against itself",
    "sloppy": "is a careless player, who makes {share} of its moves at random",
    "search": "thinks ahead, by trying each decision out {number} times",
}


def without_flags(text: str) -> str:
    """What tells how to use the command line is cut from each sentence, or else that sentence.

    The names of columns become their labels.
    """
    kept = []
    for sentence in re.split(r"(?<=\.) (?=[A-Z-])", text):
        if advice := _FOR_A_TERMINAL.search(sentence):
            before, *rest = _CLAUSE.split(sentence[: advice.start()])
            kept.append(f"{before}." if rest and len(before.split()) > 2 else "")
        else:
            kept.append(sentence)
    return _COLUMNS.sub(lambda found: found[0].replace("_", " "), joined(*kept))


def figure_in_words(keys: Mapping[str, Any], column: str) -> str:
    """From the keys of its row, such as "the win rate of aggro against tempo"."""
    rest, label = dict(keys), _FIGURES.get(column, f"the {column.replace('_', ' ')}")
    who = " against ".join(str(rest.pop(key)) for key in ("entrant", "opponent") if key in rest)
    who = f"seat {rest.pop('seat')}" if "seat" in rest else who
    if "counter" in rest:
        words = f"{who}: {rest.pop('counter').replace('_', ' ')}, on average in a game"
    elif "feature" in rest and column == "mean":
        words = f"how often {who} uses {rest.pop('feature')} in a game"
    elif "ending" in rest:
        words = f"the share of games that end by {rest.pop('ending')}"
    elif "length" in rest:
        words = f"the share of games of length {rest.pop('length')}"
    elif "score" in rest:
        words = f"how often {who} scores {rest.pop('score')}"
    elif rest.get("outcome") in ("attacker", "defender"):
        words = f"the {rest.pop('outcome')}'s chance"
    elif "outcome" in rest:
        words = f"the chance of the outcome {rest.pop('outcome')}"
    elif not column:
        words = who or "a row"
    else:
        words = f"{label} of {who}" if who else label
    return f"{words}, {at_point(rest)}" if rest else words


def at_point(values: Mapping[str, Any]) -> str:
    """Of a sweep."""
    parts = (_value_in_words(key, value) for key, value in values.items())
    return f"with {' and '.join(parts)}" if values else ""


def _value_in_words(key: str, value: Any) -> str:
    if key == "entrants":
        names = str(value).split(",")
        return f"{names[0]} in every seat" if len(set(names)) == 1 else ", ".join(names)
    if key == "players":
        return counted(int(value), "player")
    return f"{value} bots" if key == "bots" else setting(key, value)


def bot_in_words(name: str) -> str:
    words = {"sloppy": "a careless player", "search": "a player who thinks ahead"}
    kind = name.partition(":")[0]
    return f"{words[kind]} ({name})" if kind in words else name


def bots_explained(texts: Iterable[str]) -> dict[str, str]:
    """Each of our bots that these name, with what it does."""
    found = {}
    for name, number in re.findall(rf"\b({'|'.join(_BOTS)})(:\d+(?:\.\d+)?)?\b", " ".join(texts)):
        if number or name not in ("sloppy", "search"):
            size = float(number[1:] or 0)
            found[name + number] = _BOTS[name].format(share=f"{size:.0%}", number=f"{size:,.0f}")
    return dict(sorted(found.items()))
