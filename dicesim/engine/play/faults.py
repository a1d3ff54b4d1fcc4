"""A game that breaks down as it is played, and how it is traced to a line of the designer's."""

import bdb
import contextlib
import dis
import io
import sys
import traceback
import types
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from dicesim.engine.backend.compiling.copies import Copier
from dicesim.engine.backend.compiling.guards import ENDLESS_LOOP, MAX_LAPS
from dicesim.engine.backend.compiling.reach import is_designers, reached_from
from dicesim.engine.backend.compiling.sites import PAST_THE_LIMIT, PastTheLimit, line_at
from dicesim.engine.backend.decorators import kernel
from dicesim.engine.game.breaches import Breach, FaultCode
from dicesim.engine.game.source_lines import SourceLine, is_designers_file
from dicesim.engine.kernel.move_codes import Move, named
from dicesim.errors import InputError

_FOR = dis.opmap["FOR_ITER"]


@dataclass(eq=False)
class Fault(Exception):  # noqa: N818
    index: int  # of the game
    cause: str
    code: FaultCode = FaultCode.CRASH
    is_traced: bool = False  # whether the cause has the designer's line yet
    site: int | None = None  # which gives that line where plain Python cannot
    variant: int = 0  # which of two paired cells


@contextlib.contextmanager
def compiled_faults(index: Callable[[], int]) -> Iterator[None]:
    try:
        yield
    except PastTheLimit as error:
        raise Fault(index(), PAST_THE_LIMIT, site=error.args[0]) from None
    except Exception as error:
        raise Fault(index(), _cause_of(error), _code_of(error)) from None


@contextlib.contextmanager
def plain_faults(
    index: Callable[[], int], parts: Mapping[str, Any], details: Callable[[str], str] = lambda _: ""
) -> Iterator[None]:
    """`parts` has the designer's functions by name, for a `Breach` to be laid at."""
    functions = {name: f for name, f in parts.items() if isinstance(f, types.FunctionType)}
    try:
        with contextlib.ExitStack() as as_compiled:
            # Watching for endless loops halves the speed, and the games in the box have none.
            if any(is_designers_file(f.__code__.co_filename) for f in functions.values()):
                as_compiled.enter_context(_summing_in_order(*functions.values()))
                as_compiled.enter_context(_loops_limited())
            yield
    except bdb.BdbQuit:
        raise KeyboardInterrupt from None
    except InputError:
        raise
    except Exception as error:
        cause, place = _cause_of(error), SourceLine.of_error(error)
        part = error.part if isinstance(error, Breach) else ""
        if place is None and part in functions:
            place = SourceLine.of_function(functions[part])
        told = (place.saying(cause) if place else cause) + _move_in(error) + details(part)
        raise Fault(index(), told, _code_of(error), is_traced=True) from error


def _move_in(error: Exception) -> str:
    """The move of a kind that was being made, or that a bot has asked for."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    ours = (frame for frame in frames if not is_designers_file(frame.f_code.co_filename))
    given = (f.f_locals.get("move") for f in ours if f.f_code.co_name in ("with_move", "choose"))
    move = next((move for move in map(named, given) if isinstance(move, Move)), None)
    return "" if move is None else f"\nThe move: {move}"


def _code_of(error: Exception) -> FaultCode:
    return error.code if isinstance(error, Breach) else FaultCode.CRASH


def _cause_of(error: Exception) -> str:
    if isinstance(error, ZeroDivisionError):
        return "a number is divided by 0."
    if isinstance(error, AssertionError):
        return f"an assert fails. {error}".strip()
    return str(error).removesuffix(".") + "." if str(error) else f"{type(error).__name__}."


def traced(fault: Fault, play_plainly: Callable[[range], object], *kernels: Any) -> Fault:
    """The same fault with its line: in one of the `kernels`, or from playing its game again."""
    compiled = (Copier().copy(each) for each in kernels)
    if place := fault.site is not None and line_at(fault.site, reached_from(*compiled)):
        return Fault(fault.index, place.saying(fault.cause), fault.code, is_traced=True)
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


_sum_in_order.builtin = sum  # type: ignore[attr-defined]  # A bot may compile while it stands in.


@contextlib.contextmanager
def _summing_in_order(*functions: Any) -> Iterator[None]:
    """As compiled code does. From Python 3.12 on, `sum` rounds fractions in another way."""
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
                raise Breach(FaultCode.ENDLESS, "", ENDLESS_LOOP)
        last = now
        return on_line

    return on_line
