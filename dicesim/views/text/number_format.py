"""Writes numbers with as many digits as their intervals support."""

import math
from collections.abc import Iterable

_MOST_PLACES = 6
_EXACT_PLACES = 4


def places_for(widths: Iterable[float], *, percent: bool) -> int:
    """Decimal places that show the widest of some intervals to about two digits.

    >>> places_for([0.02], percent=True)
    1
    """
    widest = max((width for width in widths if math.isfinite(width)), default=0)
    widest *= 100 if percent else 1
    if widest <= 0:
        return _EXACT_PLACES if percent else 0
    return max(1, min(_MOST_PLACES, math.ceil(-math.log10(widest / 2) + 0.5)))


def figure(value: float, places: int, *, percent: bool, signed: bool = False) -> str:
    """A number with so many decimal places.

    >>> figure(0.5347, 1, percent=True)
    '53.5%'
    """
    if not math.isfinite(value):
        return "unknown"
    return format(value, f"{'+' if signed else ''}z,.{places}{'%' if percent else 'f'}")


def span(low: float, high: float, places: int, *, percent: bool, signed: bool = False) -> str:
    """The ends of an interval.

    >>> span(0.52, 0.55, 0, percent=True)
    '52% to 55%'
    """
    least, most = (figure(end, places, percent=percent, signed=signed) for end in (low, high))
    if math.isfinite(low) == math.isfinite(high):
        return f"{least} to {most}" if math.isfinite(low) else "too few games"
    return f"at least {least}" if math.isfinite(low) else f"at most {most}"


def with_margin(value: str, margin: float, places: int, *, percent: bool) -> str:
    """Such as "53.5% ±1.2". A margin that too few games leave open is left out."""
    arm = figure(margin, places, percent=percent).rstrip("%")
    return f"{value} ±{arm}" if math.isfinite(margin) else value
