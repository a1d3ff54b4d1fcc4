"""Moves with a kind and arguments, which a game offers and matches by name."""

import functools
import keyword
import operator
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dicesim.engine.backend.decorators import kernel, typed_primitive
from dicesim.engine.backend.memory import is_checked
from dicesim.engine.backend.native.choices import in_words
from dicesim.engine.game.adapters import kernel_from
from dicesim.engine.game.moves import Moves, offer
from dicesim.engine.kernel import bitsets
from dicesim.engine.kernel.marks import words_of
from dicesim.engine.kernel.move_codes import ARGUMENT_BITS, CODE_BITS, KINDS, Move, named
from dicesim.engine.kernel.records import Array
from dicesim.errors import InputError, quoted

MOST_ARGUMENTS = 4
SEAT = "seat"
_TOO_LARGE = (
    "a move's argument is too large. Of two, each must be from -524,288 to 524,287; of three, "
    "from -4,096 to 4,095; and of four, from -512 to 511."
)


class MoveKind(type):
    """What `move` makes. It is a class, since `case Buy(place)` needs one."""

    title: str
    code: int
    shown_as: Mapping[str, Any]  # by argument
    make: Any  # the kernel that stands for the class in compiled code

    def __call__(cls, *arguments: Any, **by_name: Any) -> int:
        return Move(cls.make(*arguments, **by_name))

    def __instancecheck__(cls, value: Any) -> bool:
        return isinstance(value, int) and value >> ARGUMENT_BITS == cls.code

    @property
    def width(cls) -> int:
        return ARGUMENT_BITS // max(len(cls.shown_as), 1)

    def shift_of(cls, argument: str) -> int:
        return list(reversed(list(cls.shown_as))).index(argument) * cls.width

    def arguments_of(cls, move: int) -> dict[str, Any]:
        numbers = {name: argument_in(move, cls.shift_of(name), cls.width) for name in cls.shown_as}
        words = {name: words_of(shown) for name, shown in cls.shown_as.items()}
        return {name: words[name][n] if words[name] else n for name, n in numbers.items()}

    def name_of(cls, move: int, state: Any = None, rules: Any = None) -> str:
        """Such as "buy, place 2". Without the position, what depends on it stays a number."""
        parts = (
            f"{name.replace('_', ' ')} {_shown(cls.shown_as[name], state, rules, value)}"
            for name, value in cls.arguments_of(move).items()
        )
        return ", ".join([cls.title, *parts])


def move(name: str, /, *numbers: str, **shown_as: Any) -> Any:
    """A kind of move, with up to four arguments. Call it to make a move, and `match` on it.

    An argument is a whole number. As a keyword, it says how replays show that number: a list of
    names, the name of a table in the rules, "seat", `some_of`, or a function of the state, the
    rules and the number. With a `Literal`, the argument is one of its words.

    >>> Buy = move("buy", "place")
    >>> match Buy(2):
    ...     case Buy(place):
    ...         print(place)
    2
    >>> move("paint", colour=["red", "blue"])(1)
    paint, colour blue
    """
    _check(name, [*numbers, *shown_as], shown_as)
    shown = dict.fromkeys(numbers) | shown_as
    said = [(key, "" if callable(how) and not words_of(how) else how) for key, how in shown.items()]
    hashed = zlib.crc32(repr((name, said)).encode()) % (1 << CODE_BITS)
    kind = MoveKind(name, (), {"__match_args__": tuple(shown)})
    kind.title, kind.code, kind.shown_as = name, (1 << CODE_BITS) + hashed, shown
    if (other := KINDS.get(kind.code, kind)).title != name or list(other.shown_as) != list(shown):
        raise InputError(f"the moves {name} and {other.title} happen to share a code. Rename one.")
    kind.make, KINDS[kind.code] = _maker_of(kind), kind
    return kind


def _check(name: Any, arguments: list[Any], shown_as: Mapping[str, Any]) -> None:
    if not isinstance(name, str) or not name:
        raise InputError(f'a move needs a name, as in move("buy", "place"), not {quoted(name)}.')
    are_names = all(
        isinstance(each, str) and each.isidentifier() and not keyword.iskeyword(each)
        for each in arguments
    )
    if not are_names or len(set(arguments)) < len(arguments) or len(arguments) > MOST_ARGUMENTS:
        raise InputError(f'a move has up to {MOST_ARGUMENTS} arguments, each a name like "place".')
    for argument in arguments:
        how = shown_as.get(argument, "")
        if argument.startswith("_") or hasattr(int, argument):
            raise InputError(f"a move's argument cannot be called {argument}.")
        if not (callable(how) or isinstance(how, str | list | tuple)):
            raise InputError(f"{argument} must be a list of names, a table's name or a function.")


def _maker_of(kind: MoveKind) -> Callable[..., int]:
    words = {f"_{name}": in_words(words_of(how)) for name, how in kind.shown_as.items()}
    numbers = {n: f"_position({n}, _{n})" if words[f"_{n}"] else n for n in kind.shown_as}
    parts = (f"_fit({numbers[n]}, {kind.width}) << {kind.shift_of(n)}" for n in numbers)
    body = f"return {' | '.join([str(kind.code << ARGUMENT_BITS), *parts])}"
    values = {"_fit": _fit, "_position": _position, **words}
    made = kernel_from("move", ", ".join(numbers), [body], values)
    made.__qualname__ = kind.title
    return made


@kernel
def _fit(number: int, width: int) -> int:
    if not -(1 << width - 1) <= number < 1 << width - 1:
        raise ValueError(_TOO_LARGE)
    return number & (1 << width) - 1


@kernel
def _position(word: Any, words: Any) -> int:
    for position in range(len(words)):
        if words[position] == word:
            return position
    raise ValueError("a move is given a word that is not among its choices.")


@kernel
def argument_in(move: int, shift: int, width: int) -> int:
    half = 1 << width - 1
    return ((move >> shift) + half & 2 * half - 1) - half


@typed_primitive(lambda number: number, lambda _, __, ___, args: args[0])
def _named(number: int) -> int:
    move: int = named(number)
    return move


@functools.lru_cache(maxsize=256)
def given_named_moves(part: Callable[..., Any], parameters: str) -> Callable[..., Any]:
    """A part of a game, which in plain Python is given its move as one that `match` can read."""
    call = f"return part({parameters.replace('move', 'named(move)')})"
    made = kernel_from("with_move", parameters, [call], {"part": part, "named": _named})
    made.stands_for = part  # type: ignore[attr-defined]
    return made


def _shown(how: Any, state: Any, rules: Any, value: Any) -> Any:
    if how == SEAT:
        return f"in seat {value + 1}"
    if isinstance(how, str) and rules is not None:
        how = [row.name for row in getattr(rules, how)]
    if isinstance(how, list | tuple):
        return how[value] if 0 <= value < len(how) else value
    if callable(how) and not words_of(how) and state is not None:
        return how(state, rules, value)
    return value


def some_of(dice: str | Callable[[Any], Sequence[Any]]) -> Callable[..., str]:
    """For `move`: the argument has a bit for each of these dice, and is shown as their faces.

    `dice` is a field of the state, or a function of the state that gives the dice.

    >>> some_of("hand")(state, None, 0b011)
    '2 5'
    """
    find = operator.attrgetter(dice) if isinstance(dice, str) else dice

    def faces(state: Any, rules: Any, which: int) -> str:
        chosen = sorted(face for die, face in enumerate(find(state)) if which >> die & 1)
        return " ".join(map(str, chosen)) or "none"

    return faces


@kernel
def offer_rerolls(
    moves: Moves, kind: Callable[[int], int], dice: Array[Any], at_least: int = 0
) -> None:
    """Offer `kind(which)` once for each different set of faces that can be kept.

    `which` has a bit for each die to roll again, as `reroll` takes it. The first is 0, which keeps
    all, unless `at_least` so many dice must be rolled.

    >>> offer_rerolls(moves, move("reroll", "which"), state.hand)
    >>> state.hand, [each.which for each in moves]
    ([5, 2, 5], [0, 1, 5, 2, 3, 7])
    """
    if is_checked(moves) and len(dice) >= ARGUMENT_BITS:
        raise ValueError("offer_rerolls takes at most 39 dice.")
    which = 0
    while True:
        if bitsets.size(which) >= at_least:
            offer(moves, kind(which))
        which = _next_reroll(dice, which)
        if not which:
            return


@kernel
def _next_reroll(dice: Array[Any], which: int) -> int:
    """It counts like an odometer, with a wheel for each face. After the last comes 0."""
    left = (1 << len(dice)) - 1
    while left:
        alike = 0
        for die in range(len(dice)):
            alike |= (dice[die] == dice[bitsets.lowest(left)]) << die
        kept = alike & ~which
        if kept:
            return which | kept & -kept
        which, left = which & ~alike, left & ~alike
    return 0
