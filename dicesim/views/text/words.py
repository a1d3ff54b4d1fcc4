"""The parts of a sentence: an estimate, a list of names, a count."""

import math
from collections.abc import Iterable

from dicesim.stats.intervals import Estimate
from dicesim.views.text.number_format import figure, places_for, span

_MOST_NAMED = 6


def in_words(estimate: Estimate, unit: str = "%", *, signed: bool = False) -> str:
    """Such as "+3.1 points (+2.6 to +3.6)". The units "%" and "points" are of fractions."""
    scale = 100 if unit in ("%", "points") else 1
    value, low, high = (scale * number for number in estimate)
    arms = [arm for arm in (high - low, high - value, value - low) if math.isfinite(arm)]
    places = min(3, places_for(arms[:1], percent=False) or 2)
    main = figure(value, places, percent=False, signed=signed)
    main += unit if unit in ("%", "") else f" {unit}"
    if math.isinf(high - low) and value in (low, high):
        return f"{main} or {'more' if value == low else 'less'}"
    interval = span(low, high, places, percent=False, signed=signed)
    return f"{main} ({interval})" if high > low else main


def listed(names: Iterable[str]) -> str:
    """Such as "a, b and c": each once, and only the first of many."""
    every = list(dict.fromkeys(names))
    if len(every) > _MOST_NAMED:
        every[_MOST_NAMED - 1 :] = [f"{len(every) - _MOST_NAMED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(every[:-1]), *every[-1:]]))


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or f'{singular}s'}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the names further on as they are."""
    return text[:1].upper() + text[1:]


def joined(*sentences: str) -> str:
    """Those that are not empty."""
    return " ".join(filter(None, sentences))
