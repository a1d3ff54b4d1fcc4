"""Which functions a kernel reaches, and whose they are."""

import dis
import functools
import sys
import types
from collections.abc import Collection, Iterator
from typing import Any

from dicesim.engine.backend.compiling.members import Member, members_in
from dicesim.engine.game.move_kinds import MoveKind
from dicesim.engine.game.source_lines import is_installed

# The module that copies of a designer's functions claim, so that any process can load them.
DESIGNERS = "dicesim.engine.backend.compiling"

_IN_THE_BOX = "dicesim.games."
_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]

CHANGING_METHODS = frozenset({"append", "insert", "extend", "pop", "remove", "clear", "sort"})

# Their versions stand for their code.
_LIBRARIES = frozenset({"numba", "llvmlite", "numpy", *sys.stdlib_module_names})


def is_library(thing: Any) -> bool:
    """Of a function or a module. A designer's own wave.py is none."""
    scope = vars(thing) if isinstance(thing, types.ModuleType) else thing.__globals__
    name = thing.__name__ if isinstance(thing, types.ModuleType) else thing.__module__
    file = scope.get("__file__")
    return (name or "").partition(".")[0] in _LIBRARIES and (not file or is_installed(file))


def is_ours(module: str | None) -> bool:
    return (module or "").partition(".")[0] == "dicesim" and module != DESIGNERS


def is_designers(function: Any) -> bool:
    """Or written as a designer would: in a game in the box, but with no decorator."""
    if is_ours(function.__module__):
        return function.__module__.startswith(_IN_THE_BOX) and not vars(function)
    return not is_library(function)


def is_settled(function: types.FunctionType) -> bool:
    """Whether it is part of the installed code, which cannot change while a process runs."""
    is_made = function.__closure__ or hasattr(function, "is_copy") or is_designers(function)
    return is_library(function) or (
        is_ours(function.__module__) and (not is_made or hasattr(function, "compiled_as"))
    )


def is_remark(callee: Any) -> bool:
    """Whether a call of it is left out of compiled code, with all that is in its brackets."""
    return callee is print or callee is breakpoint or hasattr(callee, "vanishes")


@functools.lru_cache(maxsize=4_096)
def names_in(code: types.CodeType) -> frozenset[str]:
    inner = (names_in(const) for const in code.co_consts if isinstance(const, types.CodeType))
    return frozenset(code.co_names).union(*inner)


@functools.lru_cache(maxsize=4_096)
def _globals_in(code: types.CodeType) -> frozenset[str]:
    """Of its names, those that are no attributes. Only these travel to a cluster."""
    own, high = set(), 0
    for operation, low in zip(code.co_code[::2], code.co_code[1::2], strict=True):  # dis is slow
        if operation == _LOAD_GLOBAL:
            own.add(code.co_names[(high | low) >> 1])
        high = (high | low) << 8 if operation == dis.EXTENDED_ARG else 0
    inner = (_globals_in(const) for const in code.co_consts if isinstance(const, types.CodeType))
    return frozenset(own).union(*inner)


def used_by(function: types.FunctionType) -> list[Any]:
    """The values of its closure and of the globals that it names, and the methods."""
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    names, entered = sorted(names_in(function.__code__)), set[str]()
    held = (m for m in cells if isinstance(m, types.ModuleType) and not is_library(m))
    scope = function.__globals__
    scopes = [{n: scope[n] for n in _globals_in(function.__code__) if n in scope}, *map(vars, held)]
    named = (value for scope in scopes for value in _looked_up(names, scope, entered))
    members = (part for m in members_named_by(function) for part in (m.mark, m.function))
    return [*cells, *named, *members, *moves_named_by(function)]


def members_named_by(function: types.FunctionType) -> list[Member]:
    members, names = members_in(_in_sight_of(function)), names_in(function.__code__)
    return sorted((m for m in members if m.name in names), key=lambda m: (m.name, m.mark.title))


def moves_named_by(function: types.FunctionType) -> list[MoveKind]:
    """The kinds with an argument that it may read, as in `move.place`."""
    kinds = {each.code: each for each in _in_sight_of(function) if isinstance(each, MoveKind)}
    names = names_in(function.__code__)
    return [kinds[code] for code in sorted(kinds) if not names.isdisjoint(kinds[code].shown_as)]


def _in_sight_of(function: types.FunctionType) -> list[type]:
    """The classes of its file and its annotations. A copy needs none, as it is rewritten."""
    if hasattr(function, "is_copy") or not is_designers(function):
        return []
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    values = [*function.__globals__.values(), *cells, *function.__annotations__.values()]
    for module in [value for value in values if isinstance(value, types.ModuleType)]:
        file = vars(module).get("__file__")
        if file and not is_ours(module.__name__) and not is_installed(file):
            values += vars(module).values()
    return [value for value in values if isinstance(value, type)]


def _looked_up(names: list[str], scope: dict[str, Any], entered: set[str]) -> Iterator[Any]:
    """What the names stand for in a scope, and in the modules that they reach."""
    for name in names:
        if name in scope:
            value = scope[name]
            yield value
            is_module = isinstance(value, types.ModuleType)
            if is_module and not is_library(value) and value.__name__ not in entered:
                entered.add(value.__name__)
                yield from _looked_up(names, vars(value), entered)


def reached_from(*roots: Any, short_of: Collection[Any] = ()) -> list[types.FunctionType]:
    """The roots, and every function that compiled code may call from them."""
    found = {root: None for root in roots if isinstance(root, types.FunctionType)}
    waiting = list(found)
    while waiting:
        function = waiting.pop()
        is_a_leaf = hasattr(function, "compiled_as") or function in short_of
        if not is_a_leaf and not is_library(function):
            called = (f for f in used_by(function) if isinstance(f, types.FunctionType))
            fresh = dict.fromkeys(f for f in called if f not in found)
            found |= fresh
            waiting += fresh
    return list(found)


def designers_parts(*roots: Any) -> list[types.FunctionType]:
    """The designer's functions that are called by the loops that the engine makes as it runs."""
    ends = [each for each in reached_from(*roots) if is_settled(each) or is_designers(each)]
    return list(filter(is_designers, reached_from(*roots, short_of=set(ends))))


def may_write(function: types.FunctionType) -> bool:
    """Whether a call may change a record. Rolling a die does."""
    stores = {dis.opmap[name] for name in ("STORE_ATTR", "STORE_SUBSCR", "DELETE_SUBSCR")}
    return any(
        hasattr(f, "writes")
        if hasattr(f, "compiled_as")
        else stores & {*f.__code__.co_code[::2]} or CHANGING_METHODS & names_in(f.__code__)
        for f in reached_from(function)
        if not is_library(f)
    )
