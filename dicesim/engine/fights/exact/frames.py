"""A designer's function as one call of it sees it: what its names stand for, and what it calls."""

import ast
import contextlib
import inspect
import types
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from dicesim.engine.backend.compiling import reach
from dicesim.engine.backend.compiling.source_trees import tree_of
from dicesim.engine.fights.exact.places import CHANCE, GIVEN, Field, Place
from dicesim.engine.fights.syntax import bindings_in, value_of
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import allocate

_MOST_FRAMES = 200
# These bind or read variables in ways that the analysis does not follow.
_UNFOLLOWED = (
    *(ast.FunctionDef, ast.ClassDef, ast.Lambda, ast.comprehension, ast.NamedExpr, ast.Starred),
    *(ast.Try, ast.With, ast.Delete, ast.Global, ast.Nonlocal, ast.Import, ast.ImportFrom),
    *(ast.Yield, ast.YieldFrom, ast.MatchStar, ast.MatchMapping),
)


@dataclass
class Program:
    """What the frames of one fight share."""

    originals: dict[Any, Any]  # by their copies
    trusts_sums: bool  # whether what is added up is taken to be whole numbers, in any order
    escaped: set[Field] = field(default_factory=set)  # what unknown code may read at any time
    frames: int = 0

    def let_escape(self, place: Place | None) -> None:
        if isinstance(place, Field):
            self.escaped.update(place.leaves)

    def tree_of(self, function: Any) -> ast.FunctionDef | None:
        """None unless all of it can be followed."""
        original = self.originals.get(function)
        if original is None or not reach.is_designers(function) or self.frames >= _MOST_FRAMES:
            return None
        tree = tree_of(function)
        if tree is None and original.__code__ is function.__code__:
            tree = tree_of(original)
        if tree is None or tree.args.vararg or tree.args.kwarg:
            return None
        waiting: list[ast.AST] = list(tree.body)
        while waiting:
            node = waiting.pop()
            if isinstance(node, _UNFOLLOWED) or (isinstance(node, ast.MatchAs) and node.name):
                return None
            waiting += [] if is_remark(node, function) else ast.iter_child_nodes(node)
        return tree


def is_remark(node: ast.AST, function: Any) -> bool:
    """Whether it is a `tell` or a `print` that can change nothing."""
    if not isinstance(node, ast.Expr) or not isinstance(node.value, ast.Call):
        return False
    _, *inner = (each for each in ast.walk(node) if isinstance(each, ast.Call | ast.NamedExpr))
    is_harmless = all(isinstance(each, ast.Call) and _only_reads(each, function) for each in inner)
    return is_harmless and reach.is_remark(value_of(node.value.func, function))


def _only_reads(call: ast.Call, function: Any) -> bool:
    if isinstance(call.func, ast.Attribute) and isinstance(call.func.value, ast.Constant):
        return True  # a method of some text
    return getattr(value_of(call.func, function), "__module__", None) == "builtins"


class Frame:
    def __init__(
        self,
        program: Program,
        function: Any,
        tree: ast.FunctionDef,
        given: Mapping[str, Place],
        callers: tuple[Any, ...] = (),
    ) -> None:
        self.program, self.function, self.tree = program, function, tree
        self.parameters = [each.arg for each in ast.walk(tree.args) if isinstance(each, ast.arg)]
        self.places: dict[str, Place] = {}  # of the names that always stand for the same thing
        self.before: dict[ast.stmt, frozenset[Any]] = {}  # what is live, by statement
        self.after: dict[ast.stmt, frozenset[Any]] = {}
        self.sums: dict[ast.stmt, list[str]] = {}  # of the loops that only add up a pool
        self._callers, self._callees = (*callers, function), dict[ast.Call, "Frame | None"]()
        program.frames += 1
        bindings = bindings_in(tree.body)
        for name, place in given.items():
            if bindings[name]:
                program.let_escape(place)
            else:
                self.places[name] = place
        self.find_aliases()
        self._settle_callees()

    def _settle_callees(self) -> None:
        """A method is a function that one of our primitives picks by the type of its record."""
        for call in (node for node in ast.walk(self.tree) if isinstance(node, ast.Call)):
            picking = call.func
            picker = self.called(picking)
            if not isinstance(picking, ast.Call) or not hasattr(picker, "compiled_as"):
                continue
            record = self.reference(picking.args[0]) if picking.args else None
            others = [self._constant(each) for each in picking.args[1:]]
            if isinstance(record, Field) and record.dtype.names and None not in others:
                picked = None
                with contextlib.suppress(Exception):  # The compiler tells of a wrong name.
                    picked = picker(plain(allocate(record.dtype)), *others)
                if isinstance(picked, types.FunctionType):
                    self.function.__globals__[name := f"_method_{id(picked)}"] = picked
                    call.func = ast.copy_location(ast.Name(name, ast.Load()), picking)

    def _constant(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Tuple):
            items = tuple(map(self._constant, node.elts))
            return None if None in items else items
        return value_of(node, self.function)

    def find_aliases(self) -> None:
        bindings = bindings_in(self.tree.body)
        self.variables = {*bindings, *self.parameters}
        for node in ast.walk(self.tree):
            for target, value in assigned_in(node):
                if isinstance(target, ast.Name) and target.id not in self.parameters:
                    place = self.reference(value) if bindings[target.id] == 1 else None
                    self.places |= {target.id: place} if place else {}

    @property
    def chance(self) -> str | None:
        """The parameter that it is."""
        return next((name for name in self.parameters if self.places.get(name) == CHANCE), None)

    def place_of(self, node: ast.AST | None) -> Place | None:
        if isinstance(node, ast.Name):
            return self.places.get(node.id)
        owner = self.place_of(node.value) if isinstance(node, ast.Attribute) else None
        if isinstance(owner, Field) and isinstance(node, ast.Attribute):
            is_there = owner.is_a_record and node.attr in (owner.dtype.names or ())
            return owner.part(node.attr) if is_there else None
        return GIVEN if owner == GIVEN else None

    def reference(self, node: ast.AST | None) -> Place | None:
        """Its place, unless a variable would get only a copy of the number there."""
        place = self.place_of(node)
        return None if isinstance(place, Field) and place.is_a_number else place

    def rolls(self, node: ast.AST) -> bool:
        names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
        return any(self.places.get(name.id) == CHANCE for name in names)

    def called(self, node: ast.AST | None) -> Any:
        """The function of a call as the designer knows it, if that is known."""
        found = value_of(node.func, self.function) if isinstance(node, ast.Call) else None
        return self.program.originals.get(found, found) if callable(found) else None

    def arguments(self, call: ast.Call) -> dict[str, ast.expr] | None:
        """By parameter, for a call of a Python function."""
        function, named = self.called(call), {each.arg or "*": each.value for each in call.keywords}
        try:
            is_ours = isinstance(function, types.FunctionType)
            return (
                inspect.signature(function).bind(*call.args, **named).arguments if is_ours else None
            )
        except TypeError:
            return None

    def is_a_helper(self, node: ast.AST | None) -> bool:
        called = self.called(node)
        return isinstance(called, types.FunctionType) and reach.is_designers(called)

    def callee(self, call: ast.AST | None) -> "Frame | None":
        """The frame of a helper that is handed `chance` or some of the scratch."""
        if not isinstance(call, ast.Call) or not self.is_a_helper(call):
            return None
        if call not in self._callees:
            function, arguments = value_of(call.func, self.function), self.arguments(call) or {}
            given = {name: p for name, node in arguments.items() if (p := self.reference(node))}
            matters = function not in self._callers and set(given.values()) - {GIVEN}
            tree = self.program.tree_of(function) if matters else None
            found = Frame(self.program, function, tree, given, self._callers) if tree else None
            self._callees[call] = found
        return self._callees[call]


def assigned_in(node: ast.AST) -> list[tuple[ast.expr, ast.expr]]:
    """The targets of a plain assignment, each with its value."""
    if not isinstance(node, ast.Assign) or len(node.targets) > 1:
        return []
    target, value = node.targets[0], node.value
    match target, value:
        case ast.Tuple(elts=targets), ast.Tuple(elts=values) if len(targets) == len(values):
            return list(zip(targets, values, strict=True))
    return [(target, value)]


def own_call(statement: ast.stmt) -> ast.Call | None:
    """The call of a statement that is only that, or that puts its result in variables."""
    if not isinstance(statement, ast.Assign | ast.Expr) or not isinstance(
        statement.value, ast.Call
    ):
        return None
    targets = (node for each in getattr(statement, "targets", ()) for node in ast.walk(each))
    is_plain = all(isinstance(node, ast.Name | ast.Tuple | ast.Store) for node in targets)
    return statement.value if is_plain else None
