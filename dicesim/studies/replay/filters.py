"""Finds the games that match a filter. The filter is parsed, and never run as code."""

import ast
import functools
import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.game.names import look_up, numbered
from dicesim.engine.game.outcome import DREW, STILL_IN, WON
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.runner import Crew, Job, play_all
from dicesim.errors import InputError, quoted, unknown

MOST_MATCHES = 10
_LONGEST = 1_000
_ARITHMETIC = {ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide}
_ORDERS = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_NAMES = (
    "winner",
    "first",
    "ending",
    "length",
    "index",
    "winner_seat",
    "draw",
    "unfinished",
    "score",
    "count",
)


class _Chunk(NamedTuple):
    kept: Any
    indices: Any
    seated: Any  # by game, the entrant in each seat


Values = Callable[[_Chunk], Any]


class _Term(NamedTuple):
    kind: str  # "number", "truth", "text", or "names": which of `names` each game has
    values: Values
    names: Mapping[str, tuple[int, ...]] = {}
    word: str = ""


def matching(text: str, cell: Cell, span: range, crew: Crew) -> list[int]:
    """The first indices."""
    holds, found = _Filter(cell).of(text), list[int]()
    for _, chunk, played in play_all([Job(cell, span, keep=True)], crew):
        indices, orders = np.arange(chunk.start, chunk.stop), cell.seatings.orders
        with np.errstate(all="ignore"):
            hits = holds(_Chunk(played.kept, indices, orders[indices % len(orders)]))
        found += indices[np.broadcast_to(hits, indices.shape)][:MOST_MATCHES].tolist()
        if len(found) >= MOST_MATCHES:
            break
    return found[:MOST_MATCHES]


class _Filter:
    def __init__(self, cell: Cell) -> None:
        self._cell = cell
        own = {name: (k,) for k, name in enumerate(numbered(cell.names))}
        self._entrants = {
            n: tuple(k for k, m in enumerate(cell.names) if m == n) for n in cell.names
        } | own

    def of(self, text: str) -> Values:
        try:
            if len(text) > _LONGEST:
                raise InputError(f"it is longer than the limit of {_LONGEST:,} letters.")
            return self._as("truth", ast.parse(" ".join(text.split()), mode="eval").body)
        except (SyntaxError, RecursionError, MemoryError, OverflowError, UnicodeError):
            raise InputError(
                f"where: {quoted(text)} cannot be read. Write as: winner == 'NAME' and length < 12"
            ) from None
        except InputError as error:
            raise InputError(f"where: {error}") from None

    def _as(self, kind: str, node: ast.expr) -> Values:
        term = self._term(node)
        if term.kind != kind:
            wanted = "true or false of a game" if kind == "truth" else "a number"
            raise InputError(f"{quoted(ast.unparse(node))} is not {wanted}.")
        return term.values

    def _term(self, node: ast.expr) -> _Term:
        match node:
            case ast.Constant(str(word)):
                return _Term("text", lambda _: word, word=word)
            case ast.Constant(bool(truth)):
                return _Term("truth", lambda _: truth)
            case ast.Constant(int(number) | float(number)):
                return _Term("number", functools.partial(lambda value, _: value, float(number)))
            case ast.Name(name):
                return self._named(name)
            case ast.Subscript(ast.Name("score" | "count" as name), keys):
                return self._indexed(name, keys.elts if isinstance(keys, ast.Tuple) else [keys])
            case ast.UnaryOp(ast.Not(), operand):
                return _combined("truth", np.logical_not, self._as("truth", operand))
            case ast.UnaryOp(ast.USub(), operand):
                return _combined("number", np.negative, self._as("number", operand))
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                return _combined(
                    "number",
                    _ARITHMETIC[type(sign)],
                    *(self._as("number", n) for n in (left, right)),
                )
            case ast.BoolOp(sign, operands):
                return _joined(isinstance(sign, ast.And), [self._as("truth", n) for n in operands])
            case ast.Compare(left, signs, rest):
                return _joined(True, list(map(self._compared, [left, *rest], signs, rest)))
        raise InputError(
            f"{quoted(ast.unparse(node))} is not part of a filter. It has {', '.join(_NAMES)}."
        )

    def _compared(self, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> Values:
        if (
            isinstance(sign, ast.In | ast.NotIn)
            and isinstance(right, ast.List | ast.Tuple)
            and right.elts
        ):
            found = _joined(False, [self._compared(left, ast.Eq(), item) for item in right.elts])
            if isinstance(sign, ast.NotIn):
                found = _combined("truth", np.logical_not, found.values)
            return found.values
        first, second = sorted(map(self._term, (left, right)), key=lambda term: term.kind == "text")
        if (first.kind, second.kind) == ("names", "text") and isinstance(sign, ast.Eq | ast.NotEq):
            places = list(look_up(first.word, [second.word], first.names)[0])
            return lambda chunk: (
                first.values(chunk)[:, places].any(axis=1) == isinstance(sign, ast.Eq)
            )
        if first.kind == second.kind in ("number", "truth") and type(sign) in _ORDERS:
            return _combined("truth", _ORDERS[type(sign)], first.values, second.values).values
        shown = quoted(ast.unparse(ast.Compare(left, [sign], [right])))
        raise InputError(f"{shown} cannot be compared. A name goes in quotes, after == or !=.")

    def _named(self, name: str) -> _Term:
        cell = self._cell
        endings = {ending: (k,) for k, ending in enumerate(cell.game.endings)}

        def winners_seat(chunk: _Chunk) -> Any:
            won = np.take_along_axis(chunk.kept.standing == WON, chunk.seated, axis=1)
            return (won.argmax(axis=1) + 1) * won.any(axis=1)

        terms = {
            "winner": _Term("names", lambda c: c.kept.standing == WON, self._entrants, "entrant"),
            "first": _Term(
                "names",
                lambda c: c.seated[:, :1] == range(len(cell.names)),
                self._entrants,
                "entrant",
            ),
            "ending": _Term(
                "names", lambda c: c.kept.ending[:, None] == range(len(endings)), endings, "ending"
            ),
            "length": _Term("number", lambda c: c.kept.length),
            "index": _Term("number", lambda c: c.indices),
            "winner_seat": _Term("number", winners_seat),
            "draw": _Term("truth", lambda c: (c.kept.standing == DREW).any(axis=1)),
            "unfinished": _Term("truth", lambda c: (c.kept.standing == STILL_IN).any(axis=1)),
        }
        if name in ("score", "count"):
            return self._indexed(name, [])
        if name not in terms:
            raise InputError(f"{unknown('name', name, _NAMES)} An entrant's name goes in quotes.")
        return terms[name]

    def _indexed(self, name: str, keys: list[ast.expr]) -> _Term:
        cell, words = self._cell, [self._term(key).word for key in keys]
        if not all(words) or len(words) not in ((0, 1) if name == "score" else (1, 2)):
            raise InputError(
                "write score, score['ENTRANT'], count['NAME'] or count['ENTRANT', 'NAME']."
            )
        places = list(range(len(cell.names)))
        if len(words) > (name == "count"):
            places = list(look_up("entrant", words[:1], self._entrants)[0])
        if name == "score":
            if not cell.lineup.scores:
                raise InputError(f"{cell.title} has no scores.")
            return _Term("number", lambda c: c.kept.score[:, places].max(axis=1))
        spots: dict[str, list[tuple[int, int]]] = {}
        for place in places:
            own = cell.lineup.own_names[place] if cell.lineup.own_names else {}
            for row, counted in enumerate(cell.game.rows_at(cell.lineup)):
                spots.setdefault(own.get(counted, counted), []).append((row, place))
        spots.pop("", None)
        rows, columns = zip(*look_up("counter or feature", words[-1:], spots)[0], strict=True)
        return _Term("number", lambda c: c.kept.counters[:, rows, columns].sum(axis=1))


def _combined(kind: str, function: Callable[..., Any], *parts: Values) -> _Term:
    return _Term(kind, lambda chunk: function(*(part(chunk) for part in parts)))


def _joined(needs_all: bool, parts: list[Values]) -> _Term:
    join = np.logical_and if needs_all else np.logical_or
    return _combined("truth", lambda *values: functools.reduce(join, values), *parts)
