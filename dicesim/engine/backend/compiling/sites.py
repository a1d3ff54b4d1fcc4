"""A number that stands for a line of a function, so that compiled code can say where it stopped.

Plain Python finds the line of most faults, but its whole numbers never overflow. The number
counts only lines with code, so a comment or a blank line compiles nothing again.
"""

import types
import zlib
from collections.abc import Iterable, Iterator

from dicesim.engine.game.source_lines import SourceLine

PAST_THE_LIMIT = (
    "a whole number passes the limit of 2^63, about 9.2 billion billion. "
    "Cap it with min, or use a float."
)
_LINES = 1 << 16  # in a function


class PastTheLimit(OverflowError):  # noqa: N818
    """Its one argument is the site."""


def site_of(code: types.CodeType, line: int) -> int:
    return _mark_of(code) * _LINES + sum(own < line for own in _lines_of(code))


def line_at(site: int, functions: Iterable[types.FunctionType]) -> SourceLine | None:
    mark, place = divmod(site, _LINES)
    codes = (function.__code__ for function in functions if _mark_of(function.__code__) == mark)
    return next((SourceLine(code.co_filename, _lines_of(code)[place]) for code in codes), None)


def layout_of(code: types.CodeType) -> list[tuple[int, int]]:
    """Where each line's instructions start, which is all that the sites depend on."""
    places = {line: place for place, line in enumerate(_lines_of(code))}
    return [(start, places[line]) for start, line in _starts(code)]


def _mark_of(code: types.CodeType) -> int:
    return zlib.crc32(f"{code.co_name} {code.co_names}".encode() + code.co_code)


def _lines_of(code: types.CodeType) -> list[int]:
    return sorted({line for _, line in _starts(code)})


def _starts(code: types.CodeType) -> Iterator[tuple[int, int]]:
    yield from ((start, line) for start, _, line in code.co_lines() if line is not None)
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from _starts(inner)
