"""Copies of a designer's functions, each with the globals that it has at this moment.

numba remembers how it compiled a function, even after a notebook has redefined what that function
calls. A copy is new to it. Copies belong to no file, so they can also be sent to a cluster.
It is they that are rewritten: plain Python runs what the designer wrote.
"""

import builtins
import types
from collections.abc import Mapping
from typing import Any

import numpy as np

from dicesim.engine.backend.compiling import reach
from dicesim.engine.backend.compiling.source_trees import give_tree
from dicesim.engine.backend.native.choices import in_words
from dicesim.engine.backend.rewriting.rewriter import defaults_of, rewritten
from dicesim.engine.game.move_kinds import MoveKind
from dicesim.engine.game.source_lines import is_installed
from dicesim.engine.replay.narration import tell


class Copier:
    """With `swaps`, calls to those functions go to others, at any depth."""

    def __init__(self, swaps: Mapping[Any, Any] | None = None) -> None:
        self._swaps = swaps or {}
        self.made: dict[Any, Any] = {}  # the copies, by original
        self._own_packages: set[str] = set()

    def copy(self, function: Any) -> Any:
        if isinstance(function, types.FunctionType):
            self._own_packages.add(str(function.__module__).partition(".")[0])
        return self._value(function, [], {})

    def _value(self, value: Any, names: list[str], modules: dict[str, Any]) -> Any:
        value = getattr(value, "py_func", value) if hasattr(value, "__wrapped__") else value
        if isinstance(value, types.FunctionType) and hasattr(value, "builtin"):
            return value.builtin
        if isinstance(value, types.FunctionType | MoveKind):
            return self._function(value.make if isinstance(value, MoveKind) else value)
        if isinstance(value, types.ModuleType) and self._is_to_copy(value):
            if value.__name__ not in modules:
                modules[value.__name__] = module = _Module(value.__name__)
                scope = self._scope(vars(value), names, modules)
                vars(module).update(scope if reach.is_ours(value.__name__) else _in_words(scope))
            return modules[value.__name__]
        if type(value) in (list, tuple):  # numba reads a constant tuple, but not a list.
            return tuple(self._value(item, names, modules) for item in value)
        if isinstance(value, np.ndarray) and value.dtype.kind == "u" and value.itemsize < 8:
            return value.astype(np.int64)  # numba would keep 1 - 2 unsigned.
        return value

    def _is_to_copy(self, module: types.ModuleType) -> bool:
        if reach.is_ours(module.__name__):
            return bool(self._swaps) or isinstance(module, _Module)
        return not self._is_foreign(
            module, module.__name__, getattr(module, "__file__", None) or ""
        )

    def _is_foreign(self, thing: Any, module: str | None, file: str) -> bool:
        """Of a library that the designer has imported, rather than written."""
        is_theirs = str(module).partition(".")[0] in self._own_packages
        return reach.is_library(thing) or (is_installed(file) and not is_theirs)

    def _scope(self, scope: dict[str, Any], names: list[str], modules: dict[str, Any]) -> Any:
        return {name: self._value(scope[name], names, modules) for name in names if name in scope}

    def _function(self, function: types.FunctionType) -> Any:
        if function in self._swaps or function in self.made:
            return self._swaps.get(function) or self.made[function]
        if reach.is_settled(function):
            if not self._swaps or self._swaps.keys().isdisjoint(reach.reached_from(function)):
                return function
        elif hasattr(function, "vanishes"):
            return tell
        elif reach.is_designers(function) and self._is_foreign(
            function, function.__module__, function.__code__.co_filename
        ):
            return function
        module = reach.DESIGNERS if reach.is_designers(function) else function.__module__
        scope = {"__name__": module, "__builtins__": builtins}
        cells = tuple(types.CellType() for _ in function.__closure__ or ())
        made = types.FunctionType(function.__code__, scope, None, function.__defaults__, cells)
        made.__kwdefaults__ = function.__kwdefaults__
        vars(made).update(is_copy=True, is_inlined=getattr(function, "is_inlined", False))
        self.made[function] = made
        added = _rewrite(function, made)
        names = sorted(reach.names_in(made.__code__) - scope.keys())
        for cell, given in zip(cells, function.__closure__ or (), strict=True):
            if reach.is_designers(function):
                cell.cell_contents = in_words(self._value(given.cell_contents, names, {}))
            else:  # One of our loops, around the parts of a game.
                cell.cell_contents = part = self.copy(given.cell_contents)
                if hasattr(part, "is_copy") and reach.is_designers(part):
                    part.is_inlined = True
        used = self._scope(function.__globals__, names, {}) | self._scope(added, names, {})
        scope |= _in_words(used) if reach.is_designers(function) else used
        return made


def _rewrite(function: types.FunctionType, copy: types.FunctionType) -> dict[str, Any]:
    """It gives the globals that the copy has gained."""
    if hasattr(function, "tree"):
        vars(copy).update(tree=function.tree)
    is_new = reach.is_designers(function) and not hasattr(function, "is_copy")
    tree, added = (is_new and rewritten(function)) or (None, {})
    if tree:
        give_tree(copy, tree)
        copy.__defaults__, copy.__kwdefaults__ = defaults_of(function), None
    copy.__defaults__ = tuple(map(in_words, copy.__defaults__ or ())) or None
    return added


def _in_words(scope: dict[str, Any]) -> dict[str, Any]:
    return {name: in_words(value) for name, value in scope.items()}


class _Module(types.ModuleType):
    """Only the names that are used. It travels whole, where a real module would be imported."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.__file__ = "<copy>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _Module, (self.__name__,), vars(self)
