"""What a one-function fight returns: an outcome, a whole number, or a few that have names."""

import ast
import types
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from dicesim.engine.backend import return_checks
from dicesim.engine.backend.compiling.source_trees import give_tree, tree_of
from dicesim.engine.backend.decorators import inlined, kernel
from dicesim.engine.fights.syntax import statements, value_of
from dicesim.engine.game.breaches import Breach, FaultCode
from dicesim.engine.game.fight_definition import AGAIN, ATTACKER, NEITHER
from dicesim.engine.game.source_lines import SourceLine
from dicesim.engine.kernel.records import Array

MAX_AMOUNT, MAX_NUMBERS = 1_000_000, 8
UNNAMED = "value"

_NOTHING = -(1 << 62)  # which no check lets pass
_NO_NUMBER = (
    "fight must return whole numbers on every path, or AGAIN. Round a fraction, as with //. "
    'To say who wins too, return {"outcome": kit.ATTACKER, "damage": damage}.'
)
_TOO_LARGE = (
    f"fight returns a number outside the limits of -{MAX_AMOUNT:,} and {MAX_AMOUNT:,}. "
    "Cap it with min, or count in larger units."
)


class Shape(NamedTuple):
    """Of a fight that returns numbers."""

    names: tuple[str, ...] = ()  # none for one bare number
    outcome: str = ""  # the name under which it returns an outcome, if it does

    @property
    def numbers(self) -> tuple[str, ...]:
        return tuple(name for name in self.names or [UNNAMED] if name != self.outcome)


def is_again(returned: Any) -> bool:
    return any(isinstance(value, int) and value == AGAIN for value in _named(returned).values())


def shape_of(returned: Any, place: SourceLine) -> Shape | None:
    """From what one fight has returned. None for an outcome, and for what is no number at all."""
    if type(returned) in (tuple, list):
        raise place.error('name the numbers that fight returns, as in {"damage": d, "left": n}.')
    if not isinstance(returned, tuple | Mapping):
        is_a_number = hasattr(returned, "__index__") or isinstance(returned, float)
        is_a_slip = isinstance(returned, bool) or not is_a_number
        return None if is_a_slip or _is_an_outcome(returned) else Shape()
    named = _named(returned)
    if not all(isinstance(name, str) and name.isidentifier() for name in named):
        raise place.error('name each number that fight returns in one word, such as "hits_taken".')
    outcome = next((name for name, value in named.items() if _is_an_outcome(value)), "")
    shape = Shape(tuple(named), outcome)
    if not named or not 0 < len(shape.numbers) <= MAX_NUMBERS:
        raise place.error(f"fight may return from 1 to {MAX_NUMBERS} named numbers.")
    if taken := {"index", "variant", "outcome" if outcome else ""} & {*shape.numbers}:
        raise place.error(f'"{min(taken)}" is a column of the kept games. Choose another name.')
    return shape


def _named(returned: Any) -> Mapping[str, Any]:
    if hasattr(returned, "_asdict"):
        return dict(returned._asdict())
    return returned if isinstance(returned, Mapping) else {UNNAMED: returned}


def _is_an_outcome(value: Any) -> bool:
    return isinstance(value, int) and ATTACKER <= value <= NEITHER


def returning_tuples(fight: Any, shape: Shape) -> Any:
    """The same function with a plain tuple in each `return`, since a kernel can make no dict."""
    tree = tree_of(fight) if shape.names else None
    if tree is None:
        return fight
    made = types.FunctionType(
        fight.__code__, fight.__globals__, fight.__name__, fight.__defaults__, fight.__closure__
    )
    tree.body.append(ast.copy_location(ast.Return(None), tree.body[-1]))
    give_tree(made, _Returns(fight, shape.names).generic_visit(tree))  # type: ignore[arg-type]
    return made


class _Returns(ast.NodeTransformer):
    def __init__(self, fight: Any, names: tuple[str, ...]) -> None:
        self._fight, self._names = fight, names

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        return self._returning(node.value, node)

    def _returning(self, value: ast.expr | None, at: ast.Return) -> list[ast.stmt]:
        names, known = self._names, value_of(value, self._fight) if value else None
        if isinstance(value, ast.IfExp):
            yes, no = (self._returning(part, at) for part in (value.body, value.orelse))
            return [ast.copy_location(ast.If(value.test, yes, no), at)]
        if value is None or (isinstance(known, int) and known == AGAIN):
            return statements(f"return {(known or _NOTHING,) * len(names)}", at)
        given = names
        if isinstance(value, ast.Dict):
            given = tuple(value_of(key, self._fight) if key else "" for key in value.keys)
            value = ast.copy_location(ast.Tuple(value.values, ast.Load()), at)
        if sorted(map(str, given)) != sorted(names) or isinstance(known, int):
            place = SourceLine(self._fight.__code__.co_filename, at.lineno)
            raise place.error(f"each return of this fight must give {', '.join(names)}, or AGAIN.")
        items = "".join(f"_returned[{given.index(name)}] + 0, " for name in names)
        return statements(f"_returned = VALUE\nreturn {items}", at, VALUE=value)


def storing_numbers(call: Callable[..., Any], shape: Shape) -> Callable[..., int]:
    """A kernel that gives the outcome's number, and leaves the other numbers in its scratch."""
    names, store = shape.names or shape.numbers, _store_nothing
    for slot, name in enumerate(shape.numbers):
        store = _storing(names.index(name), slot, store)
    has_outcome = bool(shape.outcome)
    deciding = names.index(shape.outcome) if has_outcome else 0
    returned = call if shape.names else _in_a_tuple(call)

    def outcome_of(bout: Any, chance: Any, scratch: Any) -> int:
        found = returned(bout, chance, scratch.own)
        outcome = return_checks.whole(found[deciding])
        if outcome == AGAIN:
            return AGAIN
        store(found, scratch.numbers)
        return outcome - ATTACKER if has_outcome else 0

    return inlined(outcome_of)


def _in_a_tuple(call: Callable[..., Any]) -> Callable[..., tuple[int]]:
    def alone(bout: Any, chance: Any, scratch: Any) -> tuple[int]:
        return (return_checks.whole(call(bout, chance, scratch)),)

    return inlined(alone)


def _storing(place: int, slot: int, store_others: Callable[..., None]) -> Any:
    """One for each place, since a tuple of mixed kinds takes only an index that is a constant."""

    def store(found: Any, numbers: Array[int]) -> None:
        store_others(found, numbers)
        numbers[slot] = _amount(return_checks.whole(found[place] + 0))

    return inlined(store)


@kernel
def _store_nothing(found: Any, numbers: Array[int]) -> None:
    pass


@kernel
def _amount(number: int) -> int:
    if number == _NOTHING or ATTACKER <= number <= AGAIN:
        raise Breach(FaultCode.CRASH, "fight", _NO_NUMBER)
    if not -MAX_AMOUNT <= number <= MAX_AMOUNT:
        raise Breach(FaultCode.CRASH, "fight", _TOO_LARGE)
    return number
