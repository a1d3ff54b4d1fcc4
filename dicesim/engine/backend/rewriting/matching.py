"""Rewrites a `match` on kinds of moves, words and numbers as a chain of `if`."""

import ast
import inspect
from typing import Any

from dicesim.engine.backend.rewriting.draft import Draft
from dicesim.engine.game.move_kinds import MoveKind, argument_in
from dicesim.engine.kernel.marks import words_of
from dicesim.engine.kernel.move_codes import ARGUMENT_BITS

_Bindings = list[tuple[str, ast.expr]]
UNKNOWN_PATTERN = (
    "a case in a kernel is a kind of move, a number, a word, several of these with |, a tuple "
    "of them, or _."
)


class Unmatchable(Exception):  # noqa: N818
    """Its arguments are the pattern and the cause."""


def as_ifs(draft: Draft, match: ast.Match) -> list[ast.stmt]:
    subject, chain = draft.variable(), list[ast.stmt]()
    for case in reversed(match.cases):
        tests, bindings = _tests_of(draft, case.pattern, subject)
        at, body = case.pattern, case.body
        parts = [{"name": ast.Name(name, ast.Load()), "value": value} for name, value in bindings]
        if case.guard:
            tests += [draft.expression(at, "((NAME := VALUE), True)[1]", **each) for each in parts]
            tests.append(case.guard)
        else:
            body = [draft.statements(at, "NAME = VALUE", **each)[0] for each in parts] + body
        choice = ast.copy_location(ast.If(_all(tests), body, chain), at) if tests else None
        chain = [choice] if choice else body
    return [*draft.statements(match, "NAME = VALUE", name=subject, value=match.subject), *chain]


def is_of_kind(draft: Draft, at: ast.AST, move: ast.expr, kind: MoveKind) -> ast.expr:
    parts = {"move": move, "bits": ARGUMENT_BITS, "code": kind.code}
    return draft.expression(at, "MOVE >> BITS == CODE", **parts)


def _all(tests: list[ast.expr]) -> ast.expr:
    if len(tests) > 1:
        return ast.BoolOp(ast.And(), tests)
    return tests[0] if tests else ast.Constant(True)


def _tests_of(
    draft: Draft, pattern: ast.pattern, subject: ast.expr
) -> tuple[list[ast.expr], _Bindings]:
    match pattern:
        case ast.MatchValue(value=value):
            return [draft.expression(pattern, "IT == VALUE", it=subject, value=value)], []
        case ast.MatchSingleton(value=single):
            return [draft.expression(pattern, f"IT is {single}", it=subject)], []
        case ast.MatchAs(pattern=inner, name=name):
            tests, bindings = _tests_of(draft, inner, subject) if inner else ([], [])
            return tests, [*bindings, (name, subject)] if name else bindings
        case ast.MatchOr(patterns=patterns):
            return _any_of([_tests_of(draft, each, subject) for each in patterns])
        case ast.MatchSequence(patterns=patterns):
            length = draft.expression(pattern, "LEN(IT) == N", len=len, it=subject, n=len(patterns))
            items = [draft.expression(p, "IT[K]", it=subject, k=k) for k, p in enumerate(patterns)]
            return _each_of(draft, length, list(zip(patterns, items, strict=True)))
        case ast.MatchClass(cls=name) if isinstance(kind := draft.value_of(name), MoveKind):
            pairs = _arguments_of(draft, pattern, subject, kind)
            return _each_of(draft, is_of_kind(draft, pattern, subject, kind), pairs)
    raise Unmatchable(pattern, UNKNOWN_PATTERN)


def _any_of(each: list[tuple[list[ast.expr], _Bindings]]) -> tuple[list[ast.expr], _Bindings]:
    values = dict(each[-1][1])
    for tests, bindings in reversed(each[:-1]):
        values = {name: ast.IfExp(_all(tests), own, values[name]) for name, own in bindings}
    return [ast.BoolOp(ast.Or(), [_all(tests) for tests, _ in each])], list(values.items())


def _each_of(
    draft: Draft, first: ast.expr, pairs: list[tuple[ast.pattern, ast.expr]]
) -> tuple[list[ast.expr], _Bindings]:
    each = [_tests_of(draft, *pair) for pair in pairs]
    tests = [first, *(test for own, _ in each for test in own)]
    return tests, [binding for _, own in each for binding in own]


def _arguments_of(
    draft: Draft, pattern: ast.MatchClass, move: ast.expr, kind: MoveKind
) -> list[tuple[ast.pattern, ast.expr]]:
    by_name: dict[str, Any] = dict(zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True))
    try:
        given = inspect.signature(kind.make).bind_partial(*pattern.patterns, **by_name).arguments
    except TypeError:
        has = ", ".join(kind.shown_as)
        raise Unmatchable(pattern, f"the move {kind.title} has the arguments ({has}).") from None
    return [(inner, _argument(draft, pattern, move, kind, name)) for name, inner in given.items()]


def _argument(draft: Draft, at: ast.AST, move: ast.expr, kind: MoveKind, name: str) -> ast.expr:
    parts = {"move": move, "shift": kind.shift_of(name), "width": kind.width}
    value = draft.expression(at, "READ(MOVE, SHIFT, WIDTH)", read=argument_in, **parts)
    words = words_of(kind.shown_as[name])
    return draft.expression(at, "WORDS[K]", words=words, k=value) if words else value


def reader_of(draft: Draft, attribute: ast.Attribute, kinds: list[MoveKind]) -> Any:
    """The function that `move.place` stands for, given the kinds that have a place."""
    move, body = ast.Name("move", ast.Load()), []
    for kind in kinds:
        test = is_of_kind(draft, attribute, move, kind)
        value = _argument(draft, attribute, move, kind, attribute.attr)
        body += draft.statements(attribute, "if TEST: return VALUE", test=test, value=value)
    body += draft.statements(
        attribute, f"raise AttributeError('this move has no {attribute.attr}.')"
    )
    return draft.helper(attribute, ["move"], body)
