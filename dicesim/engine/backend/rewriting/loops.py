"""Rewrites a loop over a slice, or over what is reversed or sorted, as one over indices."""

import ast
import math
from typing import Any, NamedTuple

from dicesim.engine.backend.by_type import as_it_is_now, own_copy
from dicesim.engine.backend.compiling import reach
from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.rewriting.draft import LOCAL, Draft
from dicesim.engine.game.move_kinds import MoveKind
from dicesim.engine.game.moves import offer
from dicesim.engine.kernel.python_proxies import SHRUNK
from dicesim.engine.kernel.streams import below, roll


class _Indexed(NamedTuple):
    setup: list[ast.stmt]
    length: ast.expr
    item: Any  # gives the item's expression from that of its position
    checks: list[ast.stmt]  # before each item


def parts_of(draft: Draft, iterable: ast.expr) -> list[ast.expr]:
    """The slices and calls in it that need indices. Empty if numba can loop over it as it is."""
    callee = draft.callee_of(iterable)
    if isinstance(iterable, ast.Subscript) and isinstance(iterable.slice, ast.Slice):
        return [iterable, *parts_of(draft, iterable.value)]
    if not isinstance(iterable, ast.Call) or not _is_plain(iterable, callee):
        return []
    inner = [part for each in iterable.args for part in parts_of(draft, each)]
    return [iterable, *inner] if callee is reversed or callee is sorted else inner


def _is_plain(call: ast.Call, callee: Any) -> bool:
    keywords = {sorted: {"reverse"}, enumerate: {"start"}, zip: {"strict"}, reversed: set()}
    allowed = next((own for known, own in keywords.items() if known is callee), None)
    are_simple = call.args and not any(isinstance(each, ast.Starred) for each in call.args)
    return allowed is not None and bool(are_simple) and {k.arg for k in call.keywords} <= allowed


def by_index(draft: Draft, loop: ast.For) -> list[ast.stmt]:
    indexed = _Builder(draft, _may_change_a_row(draft, loop)).indexed(loop.iter, is_sliced=False)
    place = draft.variable()
    parts = {"place": place, "length": indexed.length, "checks": indexed.checks}
    source = "for PLACE in RANGE(LENGTH):\n CHECKS\n TARGET = ITEM\n BODY"
    own = {"target": loop.target, "item": indexed.item(place), "body": loop.body}
    (made,) = draft.statements(loop.iter, source, range=range, **parts, **own)
    assert isinstance(made, ast.For)
    made.orelse = loop.orelse
    return [*indexed.setup, made]


def _may_change_a_row(draft: Draft, loop: ast.For) -> bool:
    for node in (node for part in (loop.target, *loop.body) for node in ast.walk(part)):
        if isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load):
            return True
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple):
            if any(isinstance(each, ast.Attribute) for each in node.targets[0].elts):
                return True  # It may swap two piles.
        elif isinstance(node, ast.Call) and not _is_harmless(draft.value_of(node.func)):
            return True
    return False


def _is_harmless(callee: Any) -> bool:
    if isinstance(callee, MoveKind) or any(callee is known for known in (offer, roll, below)):
        return True
    if hasattr(callee, "__code__"):
        return not reach.may_write(callee)
    return callee is not LOCAL and getattr(callee, "__module__", "") in ("builtins", math.__name__)


class _Builder:
    def __init__(self, draft: Draft, may_change: bool) -> None:
        self._draft, self._may_change = draft, may_change

    def indexed(self, node: ast.expr, *, is_sliced: bool) -> _Indexed:
        callee = self._draft.callee_of(node)
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            return self._sliced(node, self.indexed(node.value, is_sliced=True), node.slice)
        if isinstance(node, ast.Call) and callee is range:
            return self._held(node, node, "ROW.start + PLACE * ROW.step")
        if isinstance(node, ast.Call) and _is_plain(node, callee):
            given = {keyword.arg: keyword.value for keyword in node.keywords}
            if callee is sorted:
                return self._sorted(node, given.get("reverse", ast.Constant(False)))
            if callee is reversed:
                return self._reversed(node, self.indexed(node.args[0], is_sliced=False))
            if callee is zip:
                return self._zipped(node, given.get("strict"))
            return self._numbered(node, [*node.args[1:], *given.values(), ast.Constant(0)][0])
        if is_sliced and self._may_change:
            row = self._draft.expression(node, "NOW(ROW)", now=as_it_is_now, row=node)
            return self._held(node, row, "ROW[PLACE]")
        return self._held(node, node, "ROW[PLACE]")

    def _held(self, at: ast.expr, value: ast.expr, item: str) -> _Indexed:
        draft, row = self._draft, self._draft.variable()
        return _Indexed(
            draft.statements(at, "ROW = VALUE", row=row, value=value),
            draft.expression(at, "LEN(ROW)", len=len, row=row),
            lambda place: draft.expression(at, item, row=row, place=place),
            [],
        )

    def _sliced(self, at: ast.expr, whole: _Indexed, ends: ast.Slice) -> _Indexed:
        draft = self._draft
        names = {name: draft.variable() for name in ("had", "first", "step", "count")}
        given = {"low": ends.lower, "high": ends.upper, "stride": ends.step or 1}
        source = "HAD, STEP = LENGTH, STRIDE\nFIRST, COUNT = SPAN(HAD, LOW, HIGH, STEP)"
        setup = draft.statements(at, source, span=span, length=whole.length, **names, **given)
        check = "CHECK(HAD, LENGTH, STEP)"
        checks = draft.statements(at, check, check=check_in_place, length=whole.length, **names)
        index = "NTH(FIRST, STEP, PLACE)"
        return _Indexed(
            whole.setup + setup,
            names["count"],
            lambda k: whole.item(draft.expression(at, index, nth=nth_of, place=k, **names)),
            whole.checks + (checks if self._may_change else []),
        )

    def _reversed(self, at: ast.expr, whole: _Indexed) -> _Indexed:
        draft, count = self._draft, self._draft.variable()
        setup = draft.statements(at, "COUNT = LENGTH", count=count, length=whole.length)
        last = "COUNT - 1 - PLACE"
        return _Indexed(
            whole.setup + setup,
            count,
            lambda place: whole.item(draft.expression(at, last, count=count, place=place)),
            [],
        )

    def _sorted(self, call: ast.Call, reverse: ast.expr) -> _Indexed:
        """Of a copy of the row, the part that is asked for is sorted and moved to the front."""
        draft, whole, ends = self._draft, call.args[0], ast.Slice()
        if isinstance(whole, ast.Subscript) and isinstance(whole.slice, ast.Slice):
            ends, whole = whole.slice, whole.value
        row, count = draft.variable(), draft.variable()
        source = "ROW = COPY(WHOLE)\nCOUNT = SORT(ROW, LOW, HIGH, STEP, REVERSE)"
        given = {"whole": whole, "low": ends.lower, "high": ends.upper, "step": ends.step or 1}
        own = {"row": row, "count": count, "copy": own_copy, "sort": sort_part}
        return _Indexed(
            draft.statements(call, source, reverse=reverse, **given, **own),
            count,
            lambda place: draft.expression(call, "ROW[PLACE]", row=row, place=place),
            [],
        )

    def _zipped(self, call: ast.Call, strict: ast.expr | None) -> _Indexed:
        each = [self.indexed(node, is_sliced=False) for node in call.args]
        lengths = ast.Tuple([part.length for part in each], ast.Load())
        parts = {"shortest": shortest, "lengths": lengths, "strict": strict or ast.Constant(False)}
        return _Indexed(
            [statement for part in each for statement in part.setup],
            self._draft.expression(call, "SHORTEST(LENGTHS, STRICT)", **parts),
            lambda place: ast.Tuple([part.item(place) for part in each], ast.Load()),
            [statement for part in each for statement in part.checks],
        )

    def _numbered(self, call: ast.Call, start: ast.expr) -> _Indexed:
        draft, first = self._draft, self._draft.variable()
        whole, pair = self.indexed(call.args[0], is_sliced=False), "(FIRST + PLACE, ITEM)"
        return whole._replace(
            setup=whole.setup + draft.statements(call, "FIRST = START", first=first, start=start),
            item=lambda k: draft.expression(call, pair, first=first, place=k, item=whole.item(k)),
        )


@kernel
def span(length: int, low: int | None, high: int | None, step: int) -> tuple[int, int]:
    """The first index of a slice, and how many items it has."""
    if step == 0:
        raise ValueError("a slice's step cannot be 0.")
    least = 0 if step > 0 else -1
    most = length + least
    first = (least if step > 0 else most) if low is None else _within(low, length, least, most)
    end = (most if step > 0 else least) if high is None else _within(high, length, least, most)
    distance = end - first if step > 0 else first - end
    return first, (distance - 1) // abs(step) + 1 if distance > 0 else 0


@kernel
def _within(index: int, length: int, least: int, most: int) -> int:
    whole = index | 0  # A fraction is refused here.
    return max(whole + length, least) if whole < 0 else min(whole, most)


@kernel
def nth_of(first: int, step: int, position: int) -> int:
    return first + step * position


@kernel
def check_in_place(had: int, has: int, step: int) -> None:
    if has < had and step > 0:
        raise IndexError(SHRUNK)


@kernel
def shortest(lengths: Any, strict: bool) -> int:
    if strict and min(lengths) != max(lengths):
        raise ValueError("zip is given rows of different lengths.")
    return int(min(lengths))


@kernel
def sort_part(row: Any, low: int | None, high: int | None, step: int, reverse: bool) -> int:
    first, count = span(len(row), low, high, step)
    lowest = first if step > 0 else first + (count - 1) * step
    for done in range(count):
        item, place = row[lowest + done * abs(step)], done
        while place > 0 and (row[place - 1] < item if reverse else row[place - 1] > item):
            row[place] = row[place - 1]
            place -= 1
        row[place] = item
    return count
