"""Rewrites `sum(... for ...)` and its like as a function of their own, with a plain loop."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

import numpy as np

from dicesim.engine.backend.by_type import as_number
from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.rewriting.draft import COMPREHENSIONS, Draft
from dicesim.engine.backend.rewriting.loops import parts_of
from dicesim.engine.backend.stack_records import Template, fresh
from dicesim.engine.kernel.piles import put
from dicesim.engine.kernel.records import Pile, pile_dtype

MOST_DIFFERENT = 64
TALLY = "_kit_tally"  # begins the name of a total that starts at 0
_NONE_SEEN = Template(pile_dtype(np.int64, MOST_DIFFERENT), b"")
_TOO_MANY = f"a set in a kernel holds at most {MOST_DIFFERENT} numbers."
_BEST = """
RANK = KEY
if not FOUND:
    BEST, TOP, FOUND = ITEM, RANK, True
elif RANK {} TOP:
    BEST, TOP = ITEM, RANK
"""
_NO_BEST = "if not FOUND:\n {}\nreturn BEST"
# For each builtin: its keywords, what comes before the loop, at each item, and after the loop.
_FORMS: dict[Any, tuple[set[str], str, str, str]] = {
    sum: ({"start"}, "BEST = OTHER", "BEST = BEST + ITEM", "return BEST"),
    len: (set(), "BEST = 0", "BEST += True", "return BEST"),
    any: (set(), "BEST = False", "if ITEM:\n BEST = True\n STOP", "return BEST"),
    all: (set(), "BEST = True", "if not ITEM:\n BEST = False\n STOP", "return BEST"),
    max: ({"key", "default"}, "FOUND = False", _BEST.format(">"), _NO_BEST),
    min: ({"key", "default"}, "FOUND = False", _BEST.format("<"), _NO_BEST),
    next: (set(), "", "return ITEM", "{}"),
}


def items_of(draft: Draft, call: ast.AST) -> ast.expr | None:
    """What the call goes through, if it is one that is rewritten here."""
    callee = draft.callee_of(call)
    form = next((form for known, form in _FORMS.items() if known is callee), None)
    if form is None or not isinstance(call, ast.Call) or not call.args:
        return None
    items, most = call.args[0], 2 if callee in (sum, next) else 1
    if len(call.args) > most or not {keyword.arg for keyword in call.keywords} <= form[0]:
        return None
    if any(isinstance(node, ast.NamedExpr) for node in ast.walk(items)):
        return None  # It would set a variable of the caller's.
    if isinstance(items, ast.GeneratorExp):
        return None if callee is len else items
    if callee is next:
        return None
    needs_a_loop = call.keywords or parts_of(draft, items) or is_a_set(draft, items)
    return items if needs_a_loop or isinstance(items, ast.ListComp) else None


def is_a_set(draft: Draft, node: ast.expr) -> bool:
    is_a_call = isinstance(node, ast.Call) and len(node.args) == 1 and not node.keywords
    return isinstance(node, ast.SetComp) or (is_a_call and draft.callee_of(node) is set)


def as_a_call(draft: Draft, call: ast.Call) -> ast.expr:
    callee, items = draft.callee_of(call), call.args[0]
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    other = next(iter(call.args[1:]), given.get("start") or given.get("default"))
    names = {name: draft.variable() for name in ("item", "best", "found", "rank", "top", "seen")}
    spare = draft.variable()
    if other is None:
        names["best"] = ast.Name(TALLY + names["best"].id, ast.Load())
    _, before, step, after = _FORMS[callee]
    nothing = f"raise ValueError('{callee.__name__} is given nothing to choose from.')"
    stop = "return BEST" if isinstance(items, ast.GeneratorExp) else "pass"  # A list is made whole.
    parts: dict[str, Any] = {"other": spare if other else 0, **names}
    parts["key"] = _key(given.get("key"), names["item"])
    body = draft.statements(call, step.replace("STOP", stop), **parts)
    if is_a_set(draft, items):
        items = items.args[0] if isinstance(items, ast.Call) else items
        if callee in (sum, len):
            parts |= {"fresh": fresh, "none": _NONE_SEEN, "new": is_new}
            before += "\nSEEN = FRESH(NONE)"
            body = draft.statements(call, "if NEW(SEEN, ITEM): BODY", body=body, **parts)
    body = [
        *draft.statements(call, before, **parts),
        *_loops(draft, items, names["item"], body),
        *draft.statements(call, after.format("return OTHER" if other else nothing), **parts),
    ]
    return _lifted(draft, call, body, [items, *given.values()], {spare.id: other} if other else {})


def added_by(draft: Draft, call: ast.AST) -> ast.expr | None:
    """What `pile.extend` is given, if that is no row, and so needs a loop."""
    match call:
        case ast.Call(func=ast.Attribute(value=pile, attr="extend"), args=[items], keywords=[]):
            is_made_first = isinstance(items, ast.ListComp | ast.List | ast.BinOp)
            if is_made_first and ast.unparse(pile) in ast.unparse(items):
                return None  # It would see the pile grow.
            is_listed = isinstance(items, ast.GeneratorExp | ast.ListComp | ast.List)
            is_a_loop = draft.callee_of(items) is range or parts_of(draft, items)
            return items if is_listed or is_a_loop or _repeated(items) else None
    return None


def _repeated(items: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    """Of `[item] * times`."""
    match items:
        case ast.BinOp(ast.List(elts=[item]), ast.Mult(), times):
            return item, times
    return None


def as_appends(draft: Draft, call: ast.Call, items: ast.expr) -> ast.expr:
    assert isinstance(call.func, ast.Attribute)
    pile, item = draft.variable(), draft.variable()
    body = draft.statements(call, "PILE.append(ITEM)", pile=pile, item=item)
    if repeated := _repeated(items):
        parts = {"item": item, "value": repeated[0], "times": repeated[1], "k": draft.variable()}
        source = "ITEM = VALUE\nfor K in RANGE(TIMES): BODY"
        body = draft.statements(call, source, range=range, body=body, **parts)
    else:
        body = _loops(draft, items, item, body)
    return _lifted(draft, call, body, [items], {pile.id: call.func.value})


def _lifted(
    draft: Draft, call: ast.Call, body: list[ast.stmt], read: list[ast.expr], more: dict[str, Any]
) -> ast.expr:
    """The call of a function with this body. It is handed the variables of `read`, and `more`."""
    shared = sorted({name for part in read for name in _free_in(part)} & draft.variables)
    helper = draft.helper(call, [*shared, *more], body)
    arguments = [*(ast.Name(name, ast.Load()) for name in shared), *more.values()]
    made = ast.Call(draft.constant(helper), arguments, [])
    return ast.fix_missing_locations(ast.copy_location(made, call))


def _loops(draft: Draft, items: ast.expr, item: ast.Name, body: list[ast.stmt]) -> list[ast.stmt]:
    if not isinstance(items, ast.GeneratorExp | ast.ListComp | ast.SetComp):
        return draft.statements(items, "for ITEM in ITEMS: BODY", item=item, items=items, body=body)
    body = draft.statements(items.elt, "ITEM = VALUE\nBODY", item=item, value=items.elt, body=body)
    for clause in reversed(items.generators):
        for test in reversed(clause.ifs):
            body = draft.statements(test, "if TEST: BODY", test=test, body=body)
        parts = {"target": clause.target, "items": clause.iter, "body": body}
        body = draft.statements(clause.iter, "for TARGET in ITEMS: BODY", **parts)
    return body


def _key(key: ast.expr | None, item: ast.Name) -> ast.expr:
    """What an item is ranked by."""
    if key is None:
        return item
    if not isinstance(key, ast.Lambda) or len(key.args.args) != 1:
        return ast.fix_missing_locations(ast.copy_location(ast.Call(key, [item], []), key))
    body, name = copy.deepcopy(key.body), key.args.args[0].arg
    for node in ast.walk(body):
        if isinstance(node, ast.Name) and node.id == name:
            node.id = item.id
        elif isinstance(node, ast.arg) and node.arg == name:
            node.arg = item.id
    return body


def _free_in(node: ast.AST) -> Iterator[str]:
    """The names that it reads from the code around it."""
    if isinstance(node, ast.Name):
        yield node.id
    elif isinstance(node, ast.Lambda):
        yield from set(_free_in(node.body)) - {each.arg for each in node.args.args}
    elif isinstance(node, COMPREHENSIONS):
        own = {name for clause in node.generators for name in _free_in(clause.target)}
        yield from _free_in(node.generators[0].iter)
        yield from {name for part in ast.iter_child_nodes(node) for name in _free_in(part)} - own
    else:
        for part in ast.iter_child_nodes(node):
            yield from _free_in(part)


@kernel
def is_new(seen: Pile[int], number: Any) -> bool:
    """And note it."""
    key = as_number(number)
    if key in seen:
        return False
    if len(seen) == MOST_DIFFERENT:
        raise ValueError(_TOO_MANY)
    put(seen, key)
    return True
