"""A function as it is being rewritten: what its names stand for, and what is added to it."""

import ast
import builtins
import copy
import itertools
import types
from collections.abc import Iterator
from typing import Any

from dicesim.engine.backend.compiling.reach import DESIGNERS
from dicesim.engine.backend.compiling.source_trees import give_tree

LOCAL = object()  # stands for what is known only as the game runs
COMPREHENSIONS = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp


class Draft:
    def __init__(self, function: types.FunctionType, tree: ast.FunctionDef) -> None:
        self.function = function
        self.variables = set(_bound_in(tree))
        cells = (cell.cell_contents for cell in function.__closure__ or ())
        self.closure = dict(zip(function.__code__.co_freevars, cells, strict=True))
        self.added: dict[str, Any] = {}  # globals
        self._numbers = itertools.count()

    def value_of(self, node: ast.AST) -> Any:
        """What a name or a module's attribute stands for, or LOCAL."""
        if isinstance(node, ast.Attribute):
            owner = self.value_of(node.value)
            return getattr(owner, node.attr, None) if isinstance(owner, types.ModuleType) else LOCAL
        if not isinstance(node, ast.Name) or node.id in self.variables:
            return LOCAL
        scopes = (self.added, self.closure, self.function.__globals__, vars(builtins))
        value = next((scope[node.id] for scope in scopes if node.id in scope), LOCAL)
        return vars(value).get("builtin", value) if isinstance(value, types.FunctionType) else value

    def callee_of(self, node: ast.AST) -> Any:
        return self.value_of(node.func) if isinstance(node, ast.Call) else LOCAL

    def variable(self) -> ast.Name:
        name = self._new_name()
        self.variables.add(name)
        return ast.Name(name, ast.Load())

    def constant(self, value: Any) -> ast.Name:
        name = next((name for name, known in self.added.items() if known is value), "")
        self.added[name := name or self._new_name()] = value
        return ast.Name(name, ast.Load())

    def _new_name(self) -> str:
        names = (f"_kit_{number}" for number in self._numbers)
        taken = (self.variables, self.function.__globals__)
        return next(name for name in names if not any(name in each for each in taken))

    def statements(self, at: ast.AST, source: str, **parts: Any) -> list[ast.stmt]:
        """The source, on the line of `at`, with its names in capitals replaced by the parts.

        A part is a node, a list of statements, a whole number, or any other value as a global.
        """
        tree = ast.parse(source)
        for node in ast.walk(tree):
            ast.copy_location(node, at)
        nodes = {name.upper(): self._as_node(part) for name, part in parts.items()}
        filled: list[ast.stmt] = _Filler(nodes, at).visit(tree).body
        return filled

    def expression(self, at: ast.AST, source: str, **parts: Any) -> ast.expr:
        (statement,) = self.statements(at, source, **parts)
        assert isinstance(statement, ast.Expr)
        return statement.value

    def _as_node(self, part: Any) -> Any:
        if isinstance(part, ast.AST | list):
            return part
        return ast.Constant(part) if part is None or type(part) is int else self.constant(part)

    def once(self, node: ast.expr) -> tuple[ast.expr, ast.expr]:
        """For a value that is needed twice: how it is written first, and how after that."""
        if not any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(node)):
            return node, copy.deepcopy(node)
        name = self.variable()
        return self.expression(node, "(NAME := VALUE)", name=name, value=node), name

    def helper(self, at: ast.AST, parameters: list[str], body: list[ast.stmt]) -> Any:
        """A new function of the designer's file, which is compiled into this one."""
        (tree,) = self.statements(at, f"def helper({', '.join(parameters)}): BODY", body=body)
        assert isinstance(tree, ast.FunctionDef)
        own, scope = self.function, {**self.function.__globals__, **self.closure, **self.added}
        blank = _blank.__code__.replace(co_filename=own.__code__.co_filename, co_name=own.__name__)
        made = types.FunctionType(blank, scope)
        give_tree(made, tree)
        made.__annotations__, made.__module__ = own.__annotations__, DESIGNERS
        vars(made).update(is_inlined=True)
        return made


def _blank() -> None:
    """Its code is replaced."""


def _bound_in(tree: ast.AST) -> Iterator[str]:
    """Its variables, with those of the functions and comprehensions in it."""
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                yield name
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                yield name
            case ast.FunctionDef(name=name) | ast.ExceptHandler(name=str(name)) if node is not tree:
                yield name


class _Filler(ast.NodeTransformer):
    def __init__(self, parts: dict[str, Any], at: ast.AST) -> None:
        self._parts, self._at = parts, at

    def visit_Expr(self, node: ast.Expr) -> Any:
        part = self._parts.get(getattr(node.value, "id", ""))
        return part if isinstance(part, list) else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> Any:
        if node.id not in self._parts:
            return node
        part = self._parts[node.id]
        if isinstance(part, ast.Name):
            return ast.copy_location(ast.Name(part.id, node.ctx), self._at)
        return part if hasattr(part, "lineno") else ast.copy_location(copy.copy(part), self._at)
