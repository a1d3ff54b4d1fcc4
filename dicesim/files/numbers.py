"""Reads numbers as people and spreadsheets in any country write them."""

import re
from decimal import Decimal

from dicesim.errors import InputError, quoted

_SPACERS = re.compile(r"[\s_'\N{RIGHT SINGLE QUOTATION MARK}]")
_COUNT = re.compile(r"(\d+(?:\.\d+)?(?:e\+?\d{1,3})?)([kmb]?)", re.ASCII)
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_LONGEST = 60
_LARGEST = 10**15
_GROUPED_BY_A_DOT = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}", re.ASCII)


class TwoWayNumber(float):
    """Such as 100.000, which much of the world writes for a hundred thousand. It keeps its text."""

    def __str__(self) -> str:
        return f"{self:.3f}"


def typed_float(text: str) -> float:
    return TwoWayNumber(text) if _GROUPED_BY_A_DOT.fullmatch(text.strip()) else float(text)


def refuse_two_way(value: object, what: str) -> None:
    """Where a whole number is wanted, the dot of 100.000 is more likely to group the digits."""
    text = str(value).strip()
    if type(value) is not float and _GROUPED_BY_A_DOT.fullmatch(text):
        raise InputError(f"{what} {quoted(text)} {could_be(float(text), text.replace('.', ''))}.")


def could_be(small: float, large: object) -> str:
    return f"could be {small:g} or {large}. Write the one that is meant"


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    mark, group = re.escape(decimal), f"[{re.escape(grouping)} ]"
    western, indian = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+", r"[1-9]\d?(?:,\d\d)+,\d{3}"
    whole = rf"\d+|{western}|{indian}" if decimal == "." else rf"\d+|{western}"
    return re.compile(
        rf"[+-]?(?:(?:{whole})(?:{mark}\d*)?|{mark}\d+)(?:[eE][+-]?\d{{1,3}})?", re.ASCII
    )


_STYLES = {".": (_pattern(".", ","), ","), ",": (_pattern(",", "."), ".")}


def readings(text: str) -> dict[str, Decimal]:
    """What the text means under each decimal mark that it could have been written with."""
    text = _SPACERS.sub(" ", text.replace("\N{MINUS SIGN}", "-")).strip()
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    return {
        mark: Decimal(text.replace(grouping, "").replace(" ", "").replace(mark, "."))
        for mark, (pattern, grouping) in _STYLES.items()
        if len(text) <= _LONGEST and pattern.fullmatch(text)
    }


def parse_fraction(text: str) -> float:
    """Such as 0.45 or 45%. Raises `ValueError` for any other text."""
    return float(f"{text[:-1]}e-2" if text.endswith("%") else text)


def typed_number(text: str, what: str, *, whole: bool) -> float | None:
    """None if the text is no such number."""
    if whole:
        refuse_two_way(text, what)
    try:
        number = parse_fraction(text)
    except ValueError:
        return None
    return number if abs(number) <= _LARGEST and (number.is_integer() or not whole) else None


def looks_like_count(text: str) -> bool:
    """Whether the text is meant as a number, also one that `parse_count` would refuse.

    >>> looks_like_count("10k"), looks_like_count("Peru")
    (True, False)
    """
    return re.fullmatch(r"[+-]?[\d_,.\s]+(e[+-]?\d+)?[kmb]?", text.strip().lower()) is not None


def parse_count(value: object, what: str, low: int, high: int) -> int:
    """A whole number, which may be written as 1e6, 1_000_000, 1,000,000 or 1M.

    >>> parse_count("1.5M", "people", 0, 10**9)
    1500000
    """
    refuse_two_way(value, what)
    value = str(value).strip()
    text = value.lower().replace("_", "")
    digits = text.removeprefix("-")
    if re.fullmatch(r"\d{1,3}([, ]\d{3})+", digits):
        digits = re.sub("[, ]", "", digits)
    match = _COUNT.fullmatch(digits) if len(digits) <= _LONGEST else None
    number = Decimal(match[1]) * _MULTIPLES[match[2]] if match else None
    if number is None or number != number.to_integral_value():
        raise InputError(f"{what} must be a whole number, not {quoted(value)}.")
    if text.startswith("-"):
        number = -number
    if not low <= number <= high:
        raise InputError(f"{what} must be from {low:,} to {high:,}, not {quoted(value)}.")
    return int(number)
