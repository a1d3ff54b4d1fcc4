"""What a fight may still read at each statement: its live variables, and uses of its scratch.

It may say that too much is live, which costs time. Whatever it cannot follow escapes: it is then
live, and read in order, everywhere.
"""

import ast
import itertools
import types
from typing import Any, NamedTuple

from dicesim.engine.backend.by_type import as_it_is_now, own_copy
from dicesim.engine.backend.compiling import reach
from dicesim.engine.backend.memory import clear, copy
from dicesim.engine.backend.rewriting.loops import sort_part
from dicesim.engine.fights.exact.flattening import flatten
from dicesim.engine.fights.exact.frames import Frame, assigned_in, is_remark, own_call
from dicesim.engine.fights.exact.gathering import sums_in
from dicesim.engine.fights.exact.places import Field
from dicesim.engine.fights.exact.uses import IN_ORDER, MULTISET, Use, total_in
from dicesim.engine.fights.syntax import bindings_in
from dicesim.engine.kernel import dice, piles, pools

Live = frozenset[Any]  # the names of variables, and `Use`s

_SORTS = (piles.sort, pools.keep_highest, pools.keep_lowest)
_IN_ANY_ORDER = (piles.put, pools.explode, pools.reroll_low)


class _Exits(NamedTuple):
    """What is live after each statement that jumps."""

    returned: Live
    broken: Live = frozenset()
    continued: Live = frozenset()


def analyse(frame: Frame, returned: Live = frozenset()) -> Live:
    """Fill in the frame's `before` and `after`, and give the uses that are live as it is called."""
    if not frame.before:
        flatten(frame)
    live = _Liveness(frame)
    return _uses(
        live.assigning(frame.parameters, live.block(frame.tree.body, returned, _Exits(returned)))
    )


def _uses(live: Live) -> Live:
    return frozenset(each for each in live if isinstance(each, Use))


def _without(fields: list[Field], live: Live) -> Live:
    return live - {use for use in _uses(live) if use.field in fields}


def _keeps_nothing(called: Any) -> bool:
    """Whether it is one of our kernels, and returns nothing that could point into a row."""
    if called in (own_copy, as_it_is_now):
        return True
    is_ours = isinstance(called, types.FunctionType) and reach.is_ours(called.__module__)
    return is_ours and called.__annotations__.get("return", Any) in (int, bool, float, None)


def _sorts_a_whole_copy(first: ast.stmt, second: ast.stmt, frame: Frame) -> bool:
    sorting = own_call(second)
    if not isinstance(first, ast.Assign) or frame.called(own_call(first)) is not own_copy:
        return False
    whole = [ast.unparse(first.targets[0]), "None", "None", "1"]
    given = [ast.unparse(each) for each in sorting.args[:4]] if sorting else []
    return frame.called(sorting) is sort_part and given == whole


class _Liveness:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._sorted: set[ast.AST | None] = set()  # the copies that `sorted` makes

    def block(self, block: list[ast.stmt], live: Live, exits: _Exits) -> Live:
        frame = self._frame
        for statement, following in itertools.pairwise(block):
            if _sorts_a_whole_copy(statement, following, frame):
                self._sorted.add(own_call(statement))
        for statement in reversed(block):
            frame.after[statement] = live = live | frame.after.get(statement, frozenset())
            frame.before[statement] = live = self._statement(statement, live, exits)
        return live

    def assigning(self, names: Any, live: Live) -> Live:
        """What is live before these variables are set. A total that reads one is not yet known."""
        stale = {u for u in _uses(live) if u.frame is self._frame and not u.names.isdisjoint(names)}
        return live - {*names} - stale | {Use(use.field, MULTISET) for use in stale}

    def _statement(self, node: ast.stmt, live: Live, exits: _Exits) -> Live:
        match node:
            case ast.If():
                ways = (self.block(block, live, exits) for block in (node.body, node.orelse))
                return self._reading([node.test], frozenset().union(*ways))
            case ast.While() | ast.For():
                return self._loop(node, live, exits)
            case ast.Match():
                for case in node.cases:
                    live |= self.block(case.body, self._frame.after[node], exits)
                guards = (case.guard for case in node.cases if case.guard)
                patterns = (case.pattern for case in node.cases)
                return self._reading([node.subject, *guards, *patterns], live)
            case ast.Break() | ast.Continue():
                return exits.broken if isinstance(node, ast.Break) else exits.continued
            case ast.Return():
                return self._reading([node], exits.returned)
            case ast.Assign():
                return self._assignment(node, live)
            case ast.AugAssign(target=ast.Name(id=name)):
                return self._reading([node.value], self.assigning([name], live) | {name})
            case ast.Expr(value=ast.Call() as call):
                return live if is_remark(node, self._frame.function) else self._call(call, live)
        changed = bindings_in([node])
        return self._reading([node], self.assigning(changed, live) | (live & {*changed}))

    def _loop(self, loop: ast.While | ast.For, live: Live, exits: _Exits) -> Live:
        frame, ended = self._frame, self.block(loop.orelse, live, exits)
        is_endless = isinstance(loop, ast.While) and getattr(loop.test, "value", None) is True
        head: Live = frozenset() if is_endless else ended
        pool = frame.place_of(loop.iter) if isinstance(loop, ast.For) else None
        if not isinstance(pool, Field) or not pool.holds_numbers:
            pool = None
        while True:
            again = self.block(loop.body, head, _Exits(exits.returned, live, head))
            if isinstance(loop, ast.While):
                again = self._reading([loop.test], again | head)
            else:
                again = self._storing([loop.target], again) | head
                if pool:
                    again |= {Use(pool, self._order_in(loop, live))}
            if again == head:
                break
            head = again
        if isinstance(loop, ast.While):
            return head
        return head | self._roots(loop.iter) if pool else self._reading([loop.iter], head)

    def _order_in(self, loop: ast.For, live: Live) -> str:
        sums = sums_in(loop, live, self._frame)
        self._frame.sums[loop] = sums or []
        return IN_ORDER if sums is None else MULTISET

    def _assignment(self, node: ast.Assign, live: Live) -> Live:
        frame, live = self._frame, self._storing(node.targets, live)
        if call := own_call(node):
            return self._call(call, live)
        pairs = assigned_in(node) or [(node.targets[0], node.value)]
        aliases = [v for t, v in pairs if isinstance(t, ast.Name) and t.id in frame.places]
        live = live.union(*map(self._roots, aliases))
        return self._reading([value for _, value in pairs if value not in aliases], live)

    def _storing(self, targets: list[ast.expr], live: Live) -> Live:
        for target in reversed(targets):
            place = self._frame.place_of(target)
            if isinstance(target, ast.Tuple | ast.List):
                live = self._storing(target.elts, live)
            elif isinstance(target, ast.Name):
                live = self.assigning([target.id], live)
            elif isinstance(place, Field) and place.is_a_number:
                live = _without([place], live) | self._roots(target)
            else:
                live = self._reading([target], live)
        return live

    def _call(self, call: ast.Call, live: Live) -> Live:
        """Of one that is sure to be made, and is the last thing that its statement does."""
        frame, called = self._frame, self._frame.called(call)
        if callee := frame.callee(call):
            return self._handing(call, live - _uses(live) | analyse(callee, _uses(live)))
        arguments = frame.arguments(call) or {}
        given = next(
            (arguments[n] for n in ("dice", "items", "pile", "target") if n in arguments), None
        )
        pool = frame.reference(given)
        if given is None or not isinstance(pool, Field):
            return self._reading([call], live)
        ways = {use.how for use in _uses(live) if use.field == pool}
        if called is clear or (called is dice.roll_many and pool.is_a_pile):
            live = _without(pool.leaves, live)
        elif called is copy and isinstance(source := frame.reference(arguments["source"]), Field):
            roots = self._roots(given) | self._roots(arguments["source"])
            return _without(pool.leaves, live) | roots | set(map(Use, source.leaves))
        elif called in _SORTS and pool.holds_numbers:
            if IN_ORDER in ways or called is not piles.sort:
                live = _without([pool], live) | {Use(pool, MULTISET)}
        elif called in _IN_ANY_ORDER and pool.holds_numbers:
            live |= {Use(pool, MULTISET)}
        else:
            return self._reading([call], live)
        others = [each for each in arguments.values() if each is not given]
        return self._reading(others, live | self._roots(given))

    def _handing(self, call: ast.Call, live: Live) -> Live:
        """What is live before the arguments of a helper that is followed."""
        given = [*call.args, *(each.value for each in call.keywords)]
        references = [each for each in given if self._frame.reference(each)]
        live = live.union(*map(self._roots, references))
        return self._reading([each for each in given if each not in references], live)

    def _reading(self, nodes: list[Any], live: Live) -> Live:
        """They may be worked out in any order, or not at all. So nothing dies in them."""
        while True:
            more = live.union(*(self._read(node, live) for node in nodes))
            if more == live:
                return live
            live = more

    def _read(self, node: ast.AST, live: Live) -> Live:
        frame, place = self._frame, self._frame.place_of(node)
        if isinstance(place, Field):
            frame.program.let_escape(None if place.is_a_number else place)
            return self._roots(node) | set(map(Use, place.leaves))
        if isinstance(node, ast.Name):
            return self._roots(node) if isinstance(node.ctx, ast.Load) else frozenset()
        if isinstance(node, ast.Call) and (callee := frame.callee(node)):
            return self._handing(node, live | analyse(callee, _uses(live)))
        known = self._known_uses(node)
        parts = (
            self._roots(part) | {known[part]} if part in known else self._read(part, live)
            for part in ast.iter_child_nodes(node)
        )
        return frozenset().union(*parts)

    def _known_uses(self, node: ast.AST) -> dict[ast.AST, Use]:
        """Those of its parts that are rows of numbers, and that it does not let escape."""
        frame, how, parts = self._frame, IN_ORDER, list[ast.expr]()
        match node:
            case ast.Subscript(value=row, slice=index) if not isinstance(index, ast.Slice):
                parts = [row]
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=parts):
                how = MULTISET
            case ast.Call(args=given):
                if total := total_in(node, frame):
                    return {given[0]: total}
                how = MULTISET if node in self._sorted else IN_ORDER
                parts = given if _keeps_nothing(frame.called(node)) else []
        rows = ((part, frame.place_of(part)) for part in parts)
        return {p: Use(row, how) for p, row in rows if isinstance(row, Field) and row.holds_numbers}

    def _roots(self, node: ast.AST) -> Live:
        names = (each.id for each in ast.walk(node) if isinstance(each, ast.Name))
        return frozenset(names) & self._frame.variables
