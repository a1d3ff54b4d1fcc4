"""Puts checkpoints into a copy of a fight, before each statement that rolls.

Each call of a helper that rolls gets a copy of its own, so that a site has one chain of callers.
Those put their live variables on the path's stack, which is part of the state.
"""

import ast
import types
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from dicesim.engine.backend.compiling.source_trees import give_tree
from dicesim.engine.backend.decorators import kernel
from dicesim.engine.fights.exact import kept_sums, pool_odds, saving
from dicesim.engine.fights.exact.frames import Frame, Program, own_call
from dicesim.engine.fights.exact.liveness import Live, analyse
from dicesim.engine.fights.exact.path import START
from dicesim.engine.fights.exact.places import Field, Place
from dicesim.engine.fights.exact.plan import Plan, Site
from dicesim.engine.fights.exact.pool_steps import Pool, pool_at
from dicesim.engine.fights.exact.rounds import ONE_DRAW, Round, round_at
from dicesim.engine.fights.exact.uses import IN_ORDER, MULTISET, Use
from dicesim.engine.fights.syntax import bindings_in, statements
from dicesim.engine.game.source_lines import SourceLine
from dicesim.engine.kernel import piles, pools, streams

_DIE_BY_DIE = """
_sides, _up_to, _kept, _is_extra = SIDES, UP_TO, KEPT, False
_left = _begin_pool({chance}, POOL, HOW_MANY, _sides, {pool.is_plain})
while _left > 0:
    _is_extra = _add_die({chance}, POOL, _sides, 0 if _is_extra else _up_to, {pool.explodes})
    _left -= not _is_extra
    {tidy}
"""


def instrument(fight: Any, given: Mapping[str, Place], program: Program) -> Plan:
    """The fight, which is a copy, is changed in place."""
    plan, tree = Plan([], {}, {}), program.tree_of(fight)
    if tree is None:
        return Plan.without_sites(fight)
    frame = Frame(program, fight, tree, given)
    analyse(frame)
    _Writer(frame, plan, [], START).write(fight, merges=True)
    return plan


@kernel
def _first_and_stop(start: int, stop: int, step: int) -> tuple[int, int]:
    """Of a range, with a stop that its steps meet exactly."""
    return start, start + step * len(range(start, stop, step))


_CALLED = (
    *(saving.push, saving.pop, saving.arrive, saving.expect_whole, piles.count, _first_and_stop),
    *(pools.count_successes, pools.keep_highest, pools.keep_lowest, pool_odds.roll_multiset),
    *(pool_odds.roll_kept, pool_odds.begin_pool, pool_odds.add_die),
    *(saving.begin_round, saving.end_round, kept_sums.roll_sum),
)


def _may_roll_and_go_on(node: ast.If, frame: Frame) -> bool:
    ways = (block for block in (node.body, node.orelse) if _goes_on(block))
    return any(frame.rolls(each) for block in ways for each in block)


def _goes_on(block: list[ast.stmt]) -> bool:
    return not (block and isinstance(block[-1], ast.Return | ast.Break | ast.Continue | ast.Raise))


class _Writer:
    def __init__(self, frame: Frame, plan: Plan, held: list[str], site: int) -> None:
        self._frame, self._plan, self._held = frame, plan, held
        self._chance, self._site = frame.chance, site  # the last that was written
        self._breaks: list[set[str]] = []  # what is set at each, in the loops being written
        self._scope = {f"_{called.__name__.lstrip('_')}": called for called in _CALLED}

    def write(self, function: Any, *, merges: bool) -> None:
        tree = self._frame.tree
        tree.body = self._block(tree.body, set(self._frame.parameters), merges)
        function.__globals__.update(self._scope)
        give_tree(function, tree)

    def _block(
        self, block: list[ast.stmt], known: set[str], merges: bool, fresh: object = None
    ) -> list[ast.stmt]:
        """`known` has the variables that are sure to be set, and gains those of the block.

        `fresh` holds the last dice as they fell. While it is live, no two ways can have merged.
        """
        made: list[ast.stmt] = []
        last, ending = None, list[ast.stmt]()  # of the round under way
        while block:
            pool = pool_at(block, self._frame) if self._chance else None
            node, live = block[0], self._frame.before[block[0]]
            if fresh not in {*live, *self._fields(live)}:
                if merges and not last and (found := self._round_at(block, known)):
                    last, beginning, ending = found
                    made += beginning
                elif self._rolls_itself(node):
                    made += self._checkpoint(node, live, known, merges)
            if pool and pool.reading != [IN_ORDER]:
                made += self._pool(pool, known, merges)
                block, fresh = block[len(pool.statements) :], pool.field
            else:
                if pool:
                    self._plan.ordered.setdefault(self._site, (self._line(node), pool.field))
                later = pool.field if pool else self._fresh_after(node, fresh)
                goes_on = not (isinstance(node, ast.If) and _may_roll_and_go_on(node, self._frame))
                made += self._statement(node, known, merges, later)
                block, fresh = block[1:], later if goes_on else None
            if last and last not in block:
                made, last = made + ending, None
        return made

    def _round_at(
        self, block: list[ast.stmt], known: set[str]
    ) -> tuple[ast.stmt, list[ast.stmt], list[ast.stmt]] | None:
        """Its last statement, and the checkpoints at its ends, if it can have both."""
        frame = self._frame
        found = round_at(block, frame, is_held=bool(self._held)) if self._chance else None
        if found is None:
            return None
        inside = block[: block.index(found.last) + 1]
        sure = known | {*bindings_in(each for each in inside if isinstance(each, ast.Assign))}
        before, after = frame.before[block[0]], frame.after[found.last]
        if self._variables(before, known) is None or self._variables(after, sure) is None:
            return None
        if not self._plan.has_room(self._fields(before | after), 2):
            return None
        beginning = self._checkpoint(block[0], before, known, True, begun=found)
        checks = statements("\n".join(f"_expect_whole({n})" for n in found.added_to), found.last)
        ending = self._checkpoint(block[0], after, sure, True, is_an_end=True)
        return found.last, beginning, checks + ending

    def _fresh_after(self, node: ast.stmt, fresh: object) -> object:
        frame, called = self._frame, self._frame.called(own_call(node))
        if called in ONE_DRAW and isinstance(node, ast.Assign):
            return ast.unparse(node.targets[0])
        if frame.rolls(node.test if isinstance(node, ast.If) else node):
            return None
        is_kept = isinstance(fresh, str) and fresh not in bindings_in([node])
        return fresh if is_kept or called is piles.sort else None

    def _rolls_itself(self, node: ast.stmt) -> bool:
        """Rather than in a block or a helper, which have their own checkpoints."""
        frame, call = self._frame, own_call(node)
        if call and frame.callee(call):
            given = (*call.args, *(each.value for each in call.keywords))
            return any(frame.rolls(each) and not frame.reference(each) for each in given)
        if isinstance(node, ast.If | ast.While):
            return frame.rolls(node.test)
        return frame.called(call) is not streams.next_turn and frame.rolls(node)

    def _statement(self, node: Any, known: set[str], merges: bool, fresh: object) -> list[ast.stmt]:
        frame, call = self._frame, own_call(node)
        if isinstance(node, ast.If | ast.While | ast.For | ast.Match):
            return self._compound(node, known, merges, fresh if isinstance(node, ast.If) else None)
        if isinstance(node, ast.Break):
            self._breaks.append(set(known))
        held = self._variables(frame.after[node] - {*bindings_in([node])}, known)
        callee = frame.callee(call)
        can_hold = merges and held is not None and self._chance and callee and callee.chance
        known.update(() if isinstance(node, ast.AnnAssign) else bindings_in([node]))
        self._copy_helpers(node, call if can_hold else None, held or [])
        return self._holding(held or [], [node], node) if can_hold else [node]

    def _compound(self, node: Any, known: set[str], merges: bool, fresh: object) -> list[ast.stmt]:
        self._copy_helpers(
            getattr(node, "test", None) or getattr(node, "iter", None) or node.subject
        )
        if isinstance(node, ast.Match):
            for case in node.cases:
                case.body = self._block(case.body, set(known), merges)
            return [node]
        inside, otherwise, outer = set(known), set(known), len(self._breaks)
        if isinstance(node, ast.For):  # What is left of its items is in no variable.
            inside.update(bindings_in([node.target]))
            if self._frame.rolls(node):
                self._plan.unmerged.setdefault(self._site, self._line(node))
        ways = [(node.body, inside), (node.orelse, otherwise)]
        node.body = self._block(node.body, inside, merges and not isinstance(node, ast.For), fresh)
        if not isinstance(node, ast.If):
            if self._chance:
                node.body[:0] = statements(f"{self._chance}.effort += 1", node)
            self._breaks, breaks = self._breaks[:outer], self._breaks[outer:]
            if breaks and getattr(getattr(node, "test", None), "value", None) is True:
                known |= set.intersection(*breaks)
        node.orelse = self._block(node.orelse, otherwise, merges, fresh)
        if isinstance(node, ast.If):
            going_on = [own for block, own in ways if _goes_on(block)]
            known |= set.intersection(*going_on or [known])
        checks = (f"_expect_whole({name})" for name in self._frame.sums.get(node, ()))
        return [node, *statements("\n".join(checks), node)]

    def _copy_helpers(self, node: ast.AST, merging: Any = None, held: Sequence[str] = ()) -> None:
        for call in [each for each in ast.walk(node) if isinstance(each, ast.Call)]:
            callee = self._frame.callee(call)
            if not callee and self._frame.is_a_helper(call) and self._frame.rolls(call):
                self._plan.unmerged.setdefault(self._site, self._line(call))
            if callee and callee.before:
                old = callee.function
                scope, name = dict(old.__globals__), f"_helper_{len(self._scope)}"
                made = types.FunctionType(
                    old.__code__, scope, None, old.__defaults__, old.__closure__
                )
                made.__kwdefaults__ = old.__kwdefaults__
                vars(made).update(vars(old))
                _Writer(callee, self._plan, [*self._held, *held], self._site).write(
                    made, merges=call is merging
                )
                self._scope[name] = made
                call.func = ast.copy_location(ast.Name(name, ast.Load()), call.func)

    def _pool(self, pool: Pool, known: set[str], merges: bool) -> list[ast.stmt]:
        at, chance, is_whole = pool.statements[0], self._chance, pool.reading == [MULTISET]
        if is_whole and pool.is_plain:
            return statements(f"_roll_multiset({chance}, POOL, HOW_MANY, SIDES)", at, **pool.parts)
        if is_whole and pool.explodes != pool_odds.EXTRA:
            die, highest = f"(SIDES, UP_TO, {pool.explodes})", pool.keeps != "lowest"
            twin = "_roll_sum" if pool.is_summed else "_roll_kept"
            text = f"{twin}({chance}, POOL, HOW_MANY, {die}, KEPT, {highest})"
            return statements(text, at, **pool.parts)
        tidy = f"_keep_{pool.keeps or 'highest'}(POOL, _kept)" if is_whole else "pass"
        made = statements(_DIE_BY_DIE.format(chance=chance, pool=pool, tidy=tidy), at, **pool.parts)
        own = {"_sides", "_up_to", "_kept", "_is_extra", "_left"}
        live = self._frame.after[pool.statements[-1]] | own | {Use(pool.field)}
        made[-1].body[:0] = self._checkpoint(
            at, live, known | own, merges, summed=None if is_whole else pool
        )
        return made

    def _checkpoint(
        self,
        at: ast.stmt,
        live: Live,
        known: set[str],
        merges: bool,
        *,
        summed: Pool | None = None,
        begun: Round | None = None,
        is_an_end: bool = False,
    ) -> list[ast.stmt]:
        plan, chance = self._plan, self._chance
        variables, fields = self._variables(live, known), self._fields(live)
        if not (merges and chance and plan.has_room(fields, 1)) or variables is None:
            plan.unmerged.setdefault(self._site, self._line(at))
            return []
        example = summed.field if summed else None
        fields.sort(key=lambda field: field == example)
        plan.sites.append(Site(self._line(at), [*self._held, *variables], fields, example))
        self._site = self._site if is_an_end else len(plan.sites)
        keys = summed.reading if summed else list(map(ast.unparse, begun.sizes)) if begun else []
        lines = [f"_push({chance}, {key})" for key in keys]
        lines += [f"_end_round({chance})"] if is_an_end else []
        lines.append(f"_arrive({chance}, {len(plan.sites)}, {bool(begun or is_an_end)})")
        lines += [f"_pop({chance}, {key})" for key in reversed(keys)]
        made = statements("\n".join(lines), at, **summed.parts if summed else {})
        if begun:
            read = self._holding([name for name in variables if name not in begun.unread], made, at)
            made, variables = statements(f"_begin_round({chance})", at) + read, sorted(begun.unread)
        return self._holding(variables, made, at)

    def _holding(self, names: list[str], inner: list[ast.stmt], at: ast.stmt) -> list[ast.stmt]:
        pushes = (f"_push({self._chance}, {name})" for name in names)
        pops = (f"{name} = _pop({self._chance}, {name})" for name in reversed(names))
        return [*statements("\n".join(pushes), at), *inner, *statements("\n".join(pops), at)]

    def _variables(self, live: Live, known: Collection[str]) -> list[str] | None:
        """Those to save. None if one of them may not have been set."""
        names = sorted(each for each in live if isinstance(each, str))
        if not all(name in known for name in names):
            return None
        return [name for name in names if name not in self._frame.places]

    def _fields(self, live: Live) -> list[Field]:
        used = {use.field for use in live if isinstance(use, Use)}
        return sorted(used | self._frame.program.escaped, key=lambda field: field.offset)

    def _line(self, node: ast.stmt | ast.expr) -> SourceLine:
        return SourceLine(self._frame.function.__code__.co_filename, node.lineno)
