"""How a field of the scratch is read later: in order, as a multiset, or only for a total."""

import ast
from typing import Any, NamedTuple

from dicesim.engine.fights.exact.frames import Frame
from dicesim.engine.fights.exact.places import GIVEN, Field
from dicesim.engine.fights.syntax import names_in, value_of
from dicesim.engine.kernel import piles, pools

IN_ORDER, MULTISET = "in order", "as a multiset"
# Each is a total that can be kept as the dice come. A checkpoint has them under these names.
TOTALS: dict[Any, str] = {
    len: "len(POOL)",
    sum: "sum(POOL)",
    max: "(max(POOL) if len(POOL) else 0)",
    min: "(min(POOL) if len(POOL) else 0)",
    piles.count: "_count(POOL, {})",
    pools.count_successes: "_count_successes(POOL, {})",
}


class Use(NamedTuple):
    field: Field
    how: str = IN_ORDER  # or the text of a total
    frame: Frame | None = None  # whose names that text has
    names: frozenset[str] = frozenset()


def total_in(call: ast.Call, frame: Frame) -> Use | None:
    """If the call is one that reads its first argument without regard to order."""
    called, pool = frame.called(call), frame.place_of(call.args[0]) if call.args else None
    if not isinstance(pool, Field) or not pool.holds_numbers or called not in (*TOTALS, any, all):
        return None
    others = [*call.args[1:], *(each.value for each in call.keywords)]
    if called not in TOTALS or len(others) != TOTALS[called].count("{}"):
        return Use(pool, MULTISET)
    if not others:
        return Use(pool, TOTALS[called])
    if isinstance(constant := value_of(others[0], frame.function), int):
        return Use(pool, TOTALS[called].format(int(constant)))
    if not is_settled(others[0], frame):
        return Use(pool, MULTISET)
    text = TOTALS[called].format(ast.unparse(others[0]))
    return Use(pool, text, frame, frozenset(names_in(others[0])))


def is_settled(node: ast.expr, frame: Frame) -> bool:
    """Whether it can be worked out early: it reads only variables and rules, and cannot fail."""
    match node:
        case ast.Constant() | ast.Name():
            return not isinstance(frame.place_of(node), Field)
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Mult(), right=right):
            return is_settled(left, frame) and is_settled(right, frame)
        case ast.UnaryOp(operand=only):
            return is_settled(only, frame)
        case ast.Call(args=[_, _, *_] as given, keywords=[]) if frame.called(node) in (min, max):
            return all(is_settled(each, frame) for each in given)
    return frame.place_of(node) == GIVEN or value_of(node, frame.function) is not None
