"""A game that breaks down as it is played, and how it is traced to a line of the designer's."""

import bdb
import contextlib
import dis
import io
import sys
import types
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from dicesim.engine.backend.compiling.reach import is_designers, reached_from
from dicesim.engine.backend.compiling.sites import PAST_THE_LIMIT, line_at
from dicesim.engine.backend.decorators import kernel
from dicesim.engine.game.source_lines import SourceLine, is_designers_file
from dicesim.errors import InputError

MAX_LAPS = 100_000
ENDLESS_LOOP = f"a while loop never ends: it has gone round {MAX_LAPS:,} times."

_FOR = dis.opmap["FOR_ITER"]


class Fault(Exception):  # noqa: N818
    """`is_traced` once the cause has the designer's line, which plain Python or a `site` gives."""

    def __init__(
        self, index: int, cause: str, is_traced: bool = False, site: int | None = None
    ) -> None:
        super().__init__(index, cause, is_traced, site)
        self.index, self.cause, self.is_traced, self.site = index, cause, is_traced, site
        self.variant = 0  # which of two paired cells


@contextlib.contextmanager
def compiled_faults(index: Callable[[], int]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if error.args[:1] == (PAST_THE_LIMIT,):
            raise Fault(index(), PAST_THE_LIMIT, site=error.args[1]) from None
        raise Fault(index(), cause_of(error)) from None


@contextlib.contextmanager
def plain_faults(
    index: Callable[[], int], parts: Mapping[str, Any], details: Callable[[str], str]
) -> Iterator[None]:
    """A cause that the engine has found begins with the name of one of the `parts`."""
    try:
        with contextlib.ExitStack() as as_compiled:
            if _has_designers_code(parts):
                as_compiled.enter_context(_summing_in_order(parts))
                as_compiled.enter_context(_loops_limited())
            yield
    except bdb.BdbQuit:
        raise KeyboardInterrupt from None
    except InputError:
        raise
    except Exception as error:
        cause, place = cause_of(error), SourceLine.of_error(error)
        part = cause.partition(" ")[0]
        if place is None and isinstance(parts.get(part), types.FunctionType):
            place = SourceLine.of_function(parts[part])
        told = (place.saying(cause) if place else cause) + details(part)
        raise Fault(index(), told, is_traced=True) from error


def _has_designers_code(parts: Mapping[str, Any]) -> bool:
    """Watching for endless loops halves the speed, and the games in the box have none."""
    functions = (part for part in parts.values() if isinstance(part, types.FunctionType))
    return any(is_designers_file(function.__code__.co_filename) for function in functions)


def cause_of(error: Exception) -> str:
    if isinstance(error, ZeroDivisionError):
        return "a number is divided by 0."
    if isinstance(error, AssertionError):
        return f"an assert fails. {error}".strip()
    return str(error).removesuffix(".") + "." if str(error) else f"{type(error).__name__}."


def traced(fault: Fault, play_plainly: Callable[[range], object], *kernels: Any) -> Fault:
    """The same fault with its line: in one of the `kernels`, or from playing its game again."""
    if place := fault.site is not None and line_at(fault.site, reached_from(*kernels)):
        return Fault(fault.index, place.saying(fault.cause), is_traced=True)
    try:
        if not fault.is_traced:
            with hushed():
                play_plainly(range(fault.index, fault.index + 1))
    except Fault as again:
        return again
    return fault


@contextlib.contextmanager
def hushed() -> Iterator[None]:
    """Outside --debug, a game's `print` and `breakpoint` do nothing, as in compiled code."""
    usual, sys.breakpointhook = sys.breakpointhook, lambda *_, **__: None
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            yield
    finally:
        sys.breakpointhook = usual


@kernel
def _sum_in_order(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


@contextlib.contextmanager
def _summing_in_order(parts: Mapping[str, Any]) -> Iterator[None]:
    """As compiled code does. From Python 3.12 on, `sum` rounds fractions in another way."""
    functions = (part for part in parts.values() if isinstance(part, types.FunctionType))
    own = (function.__globals__ for function in reached_from(*functions) if is_designers(function))
    scopes = [scope for scope in own if scope.setdefault("sum", _sum_in_order) is _sum_in_order]
    try:
        yield
    finally:
        for scope in scopes:
            scope.pop("sum", None)


@contextlib.contextmanager
def _loops_limited() -> Iterator[None]:
    """As compiled code limits them, unless a debugger is watching."""
    if sys.gettrace() is None:
        sys.settrace(_on_call)
    try:
        yield
    finally:
        if sys.gettrace() is _on_call:
            sys.settrace(None)


def _on_call(frame: types.FrameType, *_: Any) -> Any:
    if not is_designers_file(frame.f_code.co_filename):
        return None
    laps: dict[int, int] = {}  # by where the loop starts
    last = -1

    def on_line(frame: types.FrameType, event: str, _: Any) -> Any:
        nonlocal laps, last
        now = frame.f_lasti
        if event == "line" and now <= last:
            laps = {start: n for start, n in laps.items() if start <= now}
            laps[now] = laps.get(now, 0) + 1
            if laps[now] >= MAX_LAPS and frame.f_code.co_code[now] != _FOR:
                raise ValueError(ENDLESS_LOOP)
        last = now
        return on_line

    return on_line
