"""Finds a `roll_many` with the pool helpers that follow it, which are then rolled as one."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from dicesim.engine.fights.exact import pool_odds
from dicesim.engine.fights.exact.frames import Frame
from dicesim.engine.fights.exact.places import Field
from dicesim.engine.fights.exact.uses import IN_ORDER, MULTISET, TOTALS, Use, is_settled
from dicesim.engine.kernel import dice, pools

_IN_TURN = ([pools.reroll_low], [pools.explode], [pools.keep_highest, pools.keep_lowest])


class Pool(NamedTuple):
    statements: list[ast.stmt]
    field: Field
    parts: dict[str, ast.expr]  # POOL, HOW_MANY, SIDES, UP_TO and KEPT
    explodes: int
    keeps: str  # "highest", "lowest" or nothing
    is_plain: bool  # whether no helper follows
    is_summed: bool  # whether nothing is read of the kept dice but their sum and number
    reading: list[str]  # IN_ORDER, or MULTISET, or all the totals that are read of it


def pool_at(block: list[ast.stmt], frame: Frame) -> Pool | None:
    """At the start of these statements."""
    first = _arguments(block[0], frame, [dice.roll_many])
    field = frame.reference(first["dice"]) if first else None
    if not first or not isinstance(field, Field) or not (field.is_a_pile and field.holds_numbers):
        return None
    if frame.rolls(first["how_many"]) or frame.rolls(first["sides"]):
        return None
    steps, count = list[dict[str, ast.expr]](), 1
    for helpers in _IN_TURN:
        step = _arguments(block[count], frame, helpers) if block[count:] else {}
        steps.append(step if step and _goes_with(step, first, frame) else {})
        count += bool(steps[-1])
    rerolled, exploded, kept = steps
    is_extra = getattr(exploded.get("extra"), "value", False)
    parts = {
        "POOL": first["dice"],
        "HOW_MANY": first["how_many"],
        "SIDES": first["sides"],
        "UP_TO": rerolled.get("up_to", ast.Constant(0)),
        "KEPT": kept.get("how_many", ast.Constant(pool_odds.EVERY_DIE)),
    }
    explodes = pool_odds.EXTRA if is_extra else pool_odds.ADDED if exploded else pool_odds.WHOLE
    is_highest = frame.called(getattr(block[count - 1], "value", None)) is pools.keep_highest
    keeps = "highest" if is_highest else "lowest" if kept else ""
    reading = _reading(field, block[count - 1], frame)
    is_summed = bool(kept) and {*reading} <= {TOTALS[sum], TOTALS[len]}
    reading = [MULTISET] if kept else reading
    return Pool(block[:count], field, parts, explodes, keeps, count == 1, is_summed, reading)


def _arguments(statement: ast.stmt, frame: Frame, of: Sequence[object]) -> dict[str, ast.expr]:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return (
        (frame.arguments(call) or {})
        if isinstance(call, ast.Call) and frame.called(call) in of
        else {}
    )


def _goes_with(step: dict[str, ast.expr], first: dict[str, ast.expr], frame: Frame) -> bool:
    numbers = (step[name] for name in ("sides", "up_to", "how_many") if name in step)
    return (
        frame.reference(step["dice"]) == frame.reference(first["dice"])
        and all(is_settled(number, frame) for number in numbers)
        and ast.dump(step.get("sides", first["sides"])) == ast.dump(first["sides"])
        and isinstance(step.get("extra", ast.Constant(False)), ast.Constant)
    )


def _reading(field: Field, last: ast.stmt, frame: Frame) -> list[str]:
    uses = [use for use in frame.after[last] if isinstance(use, Use) and use.field == field]
    if field in frame.program.escaped or any(use.how == IN_ORDER for use in uses):
        return [IN_ORDER]
    if any(use.how == MULTISET or use.frame not in (None, frame) for use in uses):
        return [MULTISET]
    return sorted({use.how for use in uses})
