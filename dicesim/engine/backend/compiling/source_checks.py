"""Finds all that a game's kernels may not do, from their source, before numba has seen any."""

import ast
import builtins
import types
import typing
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from dicesim.engine.backend.compiling import mistakes, reach
from dicesim.engine.backend.compiling.source_kinds import Kind, Kinds
from dicesim.engine.backend.compiling.source_reach import compiled_nodes
from dicesim.engine.backend.compiling.source_trees import tree_of
from dicesim.engine.backend.compiling.use_checks import misuses_in
from dicesim.engine.backend.rewriting import lookups, loops, matching, reductions
from dicesim.engine.backend.rewriting.draft import LOCAL, Draft
from dicesim.engine.backend.rewriting.rewriter import in_a_loop
from dicesim.engine.game.move_kinds import MoveKind, offer_rerolls
from dicesim.engine.game.source_lines import SourceLine, is_installed
from dicesim.engine.kernel.records import dtype_of, is_record
from dicesim.errors import unknown

_NO_IMPORT = "a kernel cannot import. Move the import to the top of the file."
_REFUSED: dict[type, str] = {
    **dict.fromkeys((ast.List, ast.ListComp), mistakes.NO_LIST),
    **dict.fromkeys((ast.Dict, ast.DictComp), mistakes.NO_DICT),
    **dict.fromkeys((ast.Set, ast.SetComp), mistakes.NO_SET),
    **dict.fromkeys((ast.GeneratorExp, ast.Yield, ast.YieldFrom), mistakes.NO_GENERATOR),
    **dict.fromkeys((ast.Import, ast.ImportFrom), _NO_IMPORT),
    ast.JoinedStr: mistakes.NO_TEXT,
    ast.With: "a kernel cannot use with.",
}


def refuse_mistakes(
    parts: Iterable[types.FunctionType], given: Sequence[Kind] = (), *, alone: bool = False
) -> None:
    """In the parts and, unless `alone`, in what they call. `given` are their first arguments.

    It refuses only where it is sure, and leaves the rest to the compiler's own passes.
    """
    survey = _Survey(goes_on=not alone)
    for part in parts:
        records = {name: Kind(dtype_of(hint)) for name, hint in _scratch_of(part).items()}
        survey.check(part, records | dict(zip(part.__code__.co_varnames, given, strict=False)), ())
    if survey.found:
        raise mistakes.Mistakes(sorted(survey.found))


def _scratch_of(part: types.FunctionType) -> dict[str, Any]:
    hints = {name: part.__annotations__.get(name) for name in ("scratch", "cache")}
    return {name: hint for name, hint in hints.items() if is_record(hint)}


class _Survey:
    def __init__(self, *, goes_on: bool) -> None:
        self.found: set[tuple[SourceLine, str]] = set()
        self._goes_on = goes_on
        self._seen: set[Any] = set()

    def check(self, function: Any, given: Mapping[str, Kind], callers: tuple[Any, ...]) -> None:
        if function in callers:
            self.found.add((SourceLine.of_function(function), mistakes.calls_itself(function)))
        key = (function, *sorted(given.items()))
        tree = None if key in self._seen or function in callers else tree_of(function)
        self._seen.add(key)
        if tree is None:
            return
        draft = Draft(function, tree)
        kinds, nodes = Kinds(draft, tree, given), compiled_nodes(draft, tree)
        allowed = {part for node in nodes for part in _allowed_by(draft, node)}
        causes = [(node, _why_not(draft, node)) for node in nodes if node not in allowed]
        for node, cause in [
            *causes,
            *_in_cases(draft, nodes),
            *misuses_in(draft, kinds, nodes, allowed),
        ]:
            if cause:
                line = getattr(node, "lineno", tree.lineno)
                self.found.add((SourceLine(function.__code__.co_filename, line), cause))
        for callee, arguments in _calls_in(draft, kinds, nodes) if self._goes_on else ():
            is_theirs = not is_installed(callee.__code__.co_filename)
            if reach.is_designers(callee) and is_theirs:
                known = {name: kinds.of(node) for name, node in arguments.items()}
                sure = {name: kind for name, kind in known.items() if kind and kind.is_whole}
                self.check(callee, sure, (*callers, function))


def _calls_in(draft: Draft, kinds: Kinds, nodes: list[ast.AST]) -> Iterator[tuple[Any, Any]]:
    """Each function that is called or property that is read, with its arguments by name."""
    for node in nodes:
        callee, arguments, by_name = LOCAL, list[ast.expr](), {}
        if isinstance(node, ast.Call):
            callee, arguments = kinds.function_of(node)
            by_name = {keyword.arg: keyword.value for keyword in node.keywords}
        elif isinstance(node, ast.Attribute) and (holder := kinds.of(node.value)):
            callee, arguments = getattr(holder.members.get(node.attr), "fget", LOCAL), [node.value]
        if isinstance(callee, types.FunctionType):
            is_plain = not any(isinstance(each, ast.Starred) for each in arguments)
            names = callee.__code__.co_varnames[: callee.__code__.co_argcount] if is_plain else ()
            yield callee, dict(zip(names, arguments, strict=False)) | by_name


def _allowed_by(draft: Draft, node: ast.AST) -> Iterator[ast.AST]:
    """What would be refused elsewhere, but is rewritten here or turned into a tuple."""
    items = reductions.items_of(draft, node) or in_a_loop(draft, node)
    items = items or reductions.added_by(draft, node) or lookups.dict_of(draft, node)
    if isinstance(items, ast.BinOp):
        yield items.left
    if items and isinstance(items, ast.Call) and reductions.is_a_set(draft, items):
        yield items
        items = items.args[0]
    match node:
        case ast.For(iter=own) | ast.comprehension(iter=own):
            yield from loops.parts_of(draft, own)
            if isinstance(own, ast.List | ast.Set):
                yield own
        case ast.Starred(value=own) | ast.Compare(comparators=[*_, own]):
            if isinstance(own, ast.List | ast.Set):
                yield own
        case ast.Return(value=ast.Dict() as named):
            yield named  # A fight's amounts. Any other is refused as it is compiled.
        case ast.List(ctx=ast.Store()):
            yield node
        case ast.MatchClass(cls=kind):
            yield kind
        case ast.Call(func=name, args=arguments):
            callee = draft.value_of(name)
            if isinstance(callee, MoveKind):
                yield name
            elif callee is len:  # A generator in it has a message of its own.
                yield from (each for each in arguments if isinstance(each, ast.GeneratorExp))
            elif callee is offer_rerolls or callee is isinstance or _is_theirs(callee):
                yield from (a for a in arguments if isinstance(draft.value_of(a), MoveKind))
    if items:
        yield from [items, *loops.parts_of(draft, items)]


def _is_theirs(callee: Any) -> bool:
    return isinstance(callee, types.FunctionType) and reach.is_designers(callee)


def _why_not(draft: Draft, node: ast.AST) -> str | None:
    value = draft.value_of(node)
    match node:
        case ast.Call(args=[ast.GeneratorExp()]) if draft.callee_of(node) is len:
            return "len takes no generator. Put it in [brackets], or use sum."
        case ast.Delete(targets=targets):
            indices = [getattr(target, "slice", None) for target in targets]
            if any(indices) and (len(indices) > 1 or isinstance(indices[0], ast.Slice)):
                return "del takes one item out of a pile at a time."
        case ast.Global(names=names) if not draft.variables.isdisjoint(names):
            return "a kernel cannot change a global. What changes belongs in the state."
        case ast.While(test=ast.Constant(value=goes_on)) if goes_on:
            ways_out = ast.Break | ast.Return | ast.Raise | ast.Assert
            if not any(isinstance(part, ways_out) for part in ast.walk(node)):
                return "this loop never ends: it has no break and no return."
        case ast.Call():
            return mistakes.forbidden_call(draft.callee_of(node))
        case ast.Name() | ast.Attribute() if isinstance(value, MoveKind):
            written = f"{ast.unparse(node)}({', '.join(value.shown_as)})"
            return f"this is a kind of move, and not yet a move. Write {written}."
        case ast.Name(id=name) if value is LOCAL and name not in draft.variables:
            own = getattr(draft.function, "known_names", draft.function.__globals__)
            known = [*draft.variables, *own, *vars(builtins)]
            return unknown("name", name, known).partition(" Choose from")[0]
        case ast.Name(id=name) if isinstance(value, dict | set | frozenset):
            return mistakes.no_constant(name, value)
        case ast.Attribute(value=module, attr=name) if value is None:
            names = vars(draft.value_of(module))
            if name not in names:
                public = names.get("__all__", names)
                return unknown("name", name, public).partition(" Choose from")[0]
    return _REFUSED.get(type(node))


def _in_cases(draft: Draft, nodes: list[ast.AST]) -> Iterator[tuple[ast.AST, str]]:
    for node in nodes:
        if isinstance(node, ast.MatchAs) and node.name and node.pattern is None:
            value = draft.function.__globals__.get(node.name)
            if isinstance(value, MoveKind):
                yield node, f"without brackets this takes any move. Write {node.name}()."
            elif isinstance(value, int | str) and node.name.isupper():
                yield node, f"a name in a case takes any value. Write: case _ if ... == {node.name}"
        elif isinstance(node, ast.Match):
            try:
                matching.as_ifs(draft, node)
            except matching.Unmatchable as refused:
                yield typing.cast(tuple[ast.AST, str], refused.args)
