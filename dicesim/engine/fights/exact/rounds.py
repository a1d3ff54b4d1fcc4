"""Finds a round: some rolls, and the statements that use them up.

A round often reads little of the state. It may roll `min(3, armies)` dice, and then only subtract
from `armies`. From all the states that agree in what it reads, the same ways of the dice have the
same effect. So its ways are walked once, and from the other states one way for each effect.
"""

import ast
from typing import NamedTuple

from dicesim.engine.fights.exact.frames import Frame, own_call
from dicesim.engine.fights.exact.uses import Use, is_settled
from dicesim.engine.fights.syntax import bindings_in, names_in
from dicesim.engine.kernel import dice, piles, pools, streams

ONE_DRAW = (streams.roll, streams.below, dice.roll_face, dice.pick, dice.happens)

_OF_A_POOL = (
    *(dice.roll_many, piles.sort, pools.reroll_low, pools.explode),
    *(pools.keep_highest, pools.keep_lowest),
)


class Round(NamedTuple):
    last: ast.stmt
    unread: set[str]  # variables that it leaves alone, or only adds to
    added_to: list[str]
    sizes: list[ast.expr]  # all that its rolls read of those


def round_at(block: list[ast.stmt], frame: Frame, *, is_held: bool) -> Round | None:
    """The longest at the start of these statements. `is_held` if callers have variables too."""
    rolls = 0
    while block[rolls:] and _is_a_roll(block[rolls], frame):
        rolls += 1
    end = rolls or 1
    while block[end:] and not frame.rolls(block[end]):
        end += 1
    nodes = [node for each in block[: rolls or 1] for node in ast.walk(each)]
    has_many = any(
        frame.called(n) is dice.roll_many or _is_a_rolling_helper(n, frame) for n in nodes
    )
    is_worth_it = has_many or sum(frame.called(node) in ONE_DRAW for node in nodes) > 1
    inner = (node for node in nodes if isinstance(node, ast.stmt) and node not in block)
    if not is_worth_it or any(map(frame.rolls, inner)) or not frame.program.trusts_sums:
        return None
    for count in range(end, (rolls or 1) - 1, -1):
        if not any(map(_jumps, block[:count])) and _uses_up(block[:count], rolls, frame):
            found = _round_of(block[:count], rolls, frame)
            if is_held or found.unread:
                return found
    return None


def _is_a_roll(statement: ast.stmt, frame: Frame) -> bool:
    call = own_call(statement)
    return frame.called(call) in (*_OF_A_POOL, *ONE_DRAW) or _is_a_rolling_helper(call, frame)


def _is_a_rolling_helper(node: ast.AST | None, frame: Frame) -> bool:
    return node is not None and frame.is_a_helper(node) and frame.rolls(node)


def _jumps(node: ast.AST) -> bool:
    if isinstance(node, ast.For | ast.While):
        is_left = any(isinstance(each, ast.Return) for each in ast.walk(node))
        return is_left or any(map(_jumps, node.orelse))
    is_a_jump = isinstance(node, ast.Return | ast.Break | ast.Continue)
    return is_a_jump or any(map(_jumps, ast.iter_child_nodes(node)))


def _uses_up(block: list[ast.stmt], rolls: int, frame: Frame) -> bool:
    """Whether none of the dice themselves are read later."""
    live = frame.after[block[-1]]
    fields = {use.field for use in live if isinstance(use, Use)} | frame.program.escaped
    nodes = (node for each in block[:rolls] for node in ast.walk(each))
    pooled = {frame.reference(node) for node in nodes}
    drawn = (each for each in block[:rolls] if frame.called(own_call(each)) in ONE_DRAW)
    return fields.isdisjoint(pooled) and live.isdisjoint(bindings_in(drawn))


def _round_of(block: list[ast.stmt], rolls: int, frame: Frame) -> Round:
    drawn = bindings_in(block[:rolls])
    calls = (call for each in block[:rolls] if (call := own_call(each)))
    sizes: list[ast.expr] = [
        given
        for call in calls
        for given in call.args
        if isinstance(given, ast.Call)
        and is_settled(given, frame)
        and not names_in(given) & {*drawn}
    ]
    nodes = [node for each in block for node in ast.walk(each)]
    adding = (n for n in nodes if isinstance(n, ast.AugAssign) and type(n.op) in (ast.Add, ast.Sub))
    targets = [node.target for node in adding if isinstance(node.target, ast.Name)]
    spared = {*targets, *(node for size in sizes for node in ast.walk(size))}
    read = {node.id for node in nodes if isinstance(node, ast.Name) and node not in spared}
    for live in (frame.after[each] for each in block):  # A total may tell states apart.
        read.update(*(use.names for use in live if isinstance(use, Use) and use.frame is frame))
    unread = (frame.before[block[0]] & frame.variables) - read - {*frame.places}
    return Round(block[-1], set(unread), sorted(unread & {name.id for name in targets}), sizes)
