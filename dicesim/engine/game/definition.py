"""What a designer writes down to make a game."""

import inspect
import re
import types
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dicesim.engine.game.fight_definition import Combat
from dicesim.engine.game.lineup import Lineup
from dicesim.engine.game.moves import MAX_SEATS
from dicesim.engine.game.source_lines import SourceLine
from dicesim.engine.kernel.records import Record, dtype_of, is_record
from dicesim.engine.replay.narration import Narrator
from dicesim.engine.rules.model import Rules, is_model
from dicesim.errors import InputError, quoted

Span = range | Callable[[Any], range]

_PARAMETERS = {
    "setup": "state, rules, seating, chance",
    "to_move": "state, rules",
    "legal": "state, rules, moves",
    "apply": "state, rules, move, chance",
    "result": "state, rules, outcome",
    "redeal": "state, rules, seat, chance",
    "observe": "state, rules, seat, inputs",
    "feature_of": "state, rules, move",
    "conserved": "state, rules",
    "view": "state, rules, seat",
    "running_score": "state, rules, seat",
    "prices": "rules, entrant",
}


@dataclass(frozen=True)
class Bot:
    """A bot that needs more than its function: a name of its own, or a table.

    Attributes:
        choose: `choose(state, rules, moves, luck)` returns one of the moves, and reads only what
            the seat to move can see. It may go on to take `table`, `scratch`, `cache` and
            numbers.
        table: Makes what the bot looks things up in, from the rules and, if it asks for them, the
            bot's numbers: a NumPy array, or a record made with `new`.
        numbers: Defaults for the bot's numbers, by name. Those that `choose` does not take are
            given to `table` as keywords.
    """

    name: str
    choose: Callable[..., int]
    table: Callable[..., Any] | None = None
    numbers: Mapping[str, float] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, kw_only=True)
class PlayParts:
    """The fields of a `Game` that are compiled into its loop."""

    setup: Callable[..., None] | None = None
    result: Callable[..., None] | None = None
    endings: Sequence[str] = ("over",)
    counters: Sequence[str] = ()
    checked: bool = True
    zeroed: bool = True


@dataclass(frozen=True, kw_only=True)
class DecisionParts:
    """Those that are compiled into it as well, in a game in which seats make moves."""

    to_move: Callable[..., int] | None = None
    legal: Callable[..., None] | None = None
    apply: Callable[..., None] | None = None
    redeal: Callable[..., None] | None = None
    observe: Callable[..., None] | None = None
    feature_of: Callable[..., int] | None = None
    max_moves: int = 10_000


@dataclass(frozen=True, kw_only=True)
class Game(DecisionParts, PlayParts):
    """A game's rules, written once as a small state machine. A file calls its game `GAME`.

    Attributes:
        name: As results name it.
        title: For captions. Default: made from the name.
        version: Raise it when the same seed would play differently.
        rules: A `Rules` class, with every number that may be tuned.
        state: A `Record` class, with all that changes in a game.
        seats: How many can play: a number or a range.
        entrants: Where sides differ: their names, or the name of the rules' table that lists
            them. With a `line_up`, a function of the rules that gives the usual ones.
        setup: `(state, rules, seating, chance)` deals, and runs on to the first decision.
            `seating` has the number of the entrant in each seat.
        to_move: `(state, rules)` gives the seat that decides next, or NOBODY once it is over.
        legal: `(state, rules, moves)` offers that seat's moves, the most passive first.
        apply: `(state, rules, move, chance)` makes a move, and runs on to the next decision.
        result: `(state, rules, outcome)` says who won.
        redeal: `(state, rules, seat, chance)` deals again all that a seat has not seen.
        secrets: False says that every player may see all of the state. A bot that looks ahead
            plays only a game that says so, or that has a `redeal`.
        observe: `(state, rules, seat, inputs: MyRecord)` fills in what `learned` is to see of a
            position. Default: the state.
        bots: Functions, or `Bot`s. One named `greedy` is the default, in place of `learned`.
        playouts: The bot with which `search` plays games out. Default: `learned`.
        fight: One function, or a `Combat`, for the `combat` command.
        odds: `(rules, entrant, dice)` gives the rows of the `odds` command, as dicts. `dice` is a
            list of numbers, or None. A `float` in a row is a chance.
        scores: Every score that a seat can have, or a function of the rules that gives them.
        lengths: The same for a game's length. Default: up to `max_moves`.
        length_unit: Singular and plural.
        endings: Names for the values of `outcome.ending`.
        counters: Names for the rows of `outcome.counters`.
        features: Names for the things that a move can use, or the rules' table that lists them.
        feature_of: `(state, rules, move)` gives the one that a move uses, or NO_FEATURE.
        basic_moves: The features that are no cards, such as attacking. Nobody is advised to change
            them. Default: of a list of features, those that a seat uses three times a game.
        prices: `(rules, entrant)` gives, for `price`, the features that each price pays for, by its
            key. Default: the rules named `cost` or `price` whose keys name a feature.
        move_names: For replays: by move, or a function of the state, the rules and the move.
        running_score: For a replay's chart, which it names: `(state, rules, seat)` gives how a seat
            stands. Default: the score that `result` would give.
        conserved: For `verify`: `(state, rules)` gives what never changes, such as all the cards.
        view: For `verify`: `(state, rules, seat)` gives all that a seat knows.
        max_moves: A game that takes more is reported as never ending.
        default_games: As many as take a few seconds.
        checked: False gives up the checks of indices, stores and outcomes, for speed.
        zeroed: False leaves the state and the counters as the last game left them, for speed.
        line_up: `(rules, names)` gives a `Lineup`, in a game that packs its own rules.
        entrants_help: For `dicesim games`.
        row_counters: The counters whose means join the main table.
        readings: For `robustness`: other values of the rules that are open points, by key. A switch
            or a choice that is marked `assumed` is one already.
        own_numbers: `(rules, entrant)` gives the numbers in an entrant's own file that `--set`
            reaches, by key, for `sensitivity` and `tune`.
        narrator: A `Narrator` class, in a game that tells its own story.
        plot: What `simulate` draws: "scores", or, if the lineup has a sketch, a function of
            `(ax, table, caption, sketch)`.
    """

    name: str
    title: str = ""
    version: int = 1
    rules: type[Rules] = Rules
    state: type[Record] | None = None
    seats: int | range = 2
    entrants: Sequence[str] | str | Callable[[Any], Sequence[str]] | None = None
    secrets: bool = True
    bots: Sequence[Bot | Callable[..., int]] = ()
    playouts: str | Bot | Callable[..., int] = ""
    fight: Callable[..., int] | Combat | None = None
    odds: Callable[..., Any] | None = None
    scores: Span = range(0)
    lengths: Span | None = None
    length_unit: tuple[str, str] | None = None
    features: Sequence[str] | str = ()
    basic_moves: Sequence[str] | None = None
    prices: Callable[[Any, str], Mapping[str, Sequence[str]]] | None = None
    move_names: Sequence[str] | Callable[..., str] = ()
    running_score: Callable[..., float] | None = None
    conserved: Callable[..., Any] | None = None
    view: Callable[..., Any] | None = None
    default_games: int = 200_000
    line_up: Callable[[Any, Sequence[str]], Lineup] | None = None
    entrants_help: str = ""
    row_counters: Sequence[str] = ()
    readings: Mapping[str, Sequence[Any]] | None = None
    own_numbers: Callable[[Any, str], Mapping[str, Any]] | None = None
    narrator: Callable[[Lineup, Sequence[str]], Narrator] | None = None
    plot: Callable[..., Any] | str | None = None

    def __post_init__(self) -> None:
        _check_parts(self)
        _check_values(self)

    def __repr__(self) -> str:
        return f"Game(name={self.name!r}, ...)"


def seats_of(game: Game) -> range:
    return range(game.seats, game.seats + 1) if isinstance(game.seats, int) else game.seats


def check_function(function: Any, what: str, parameters: str, *, more: bool = False) -> None:
    """With `more`, other parameters may follow."""
    if not isinstance(function, types.FunctionType):
        advice = " Take off @njit: dicesim compiles it." if hasattr(function, "py_func") else ""
        raise InputError(
            f"{what} must be a function, made with def, not {quoted(function)}.{advice}"
        )
    given, wanted = list(inspect.signature(function).parameters), parameters.split(", ")
    is_swapped = any(
        name in wanted and name != own for name, own in zip(given, wanted, strict=False)
    )
    if len(given) < len(wanted) or (len(given) > len(wanted) and not more) or is_swapped:
        raise SourceLine.of_function(function).error(
            f"{what} must take ({parameters}), not ({', '.join(given)})."
        )


def _check_parts(game: Game) -> None:
    given = [part for part in _PARAMETERS if getattr(game, part) is not None]
    for part in given:
        check_function(getattr(game, part), part, _PARAMETERS[part])
    needed = ["state", "setup", "result"] if given or game.fight is None else []
    if game.bots or {"to_move", "legal", "apply", "redeal", "observe", "feature_of"} & {*given}:
        needed += ["to_move", "legal", "apply"]
    if missing := [part for part in needed if getattr(game, part) is None]:
        raise InputError(f"the Game needs {', '.join(missing)}.")
    if not is_model(game.rules):
        raise InputError("rules must be a class made from Rules: the class itself, with no ().")
    if game.state is not None:
        if not is_record(game.state):
            raise InputError(
                "state must be a class made from Record: the class itself, with no ()."
            )
        dtype_of(game.state)


def _check_values(game: Game) -> None:
    if not isinstance(game.name, str) or not re.fullmatch(r"\w[\w .'-]{0,59}", game.name):
        raise InputError(
            f"a game's name is up to 60 letters, digits and -, not {quoted(game.name)}."
        )
    for name in ("version", "max_moves", "default_games"):
        if not isinstance(getattr(game, name), int) or getattr(game, name) < 1:
            raise InputError(f"{name} must be a whole number above 0.")
    if not isinstance(game.secrets, bool):
        raise InputError("secrets must be True or False. What is hidden is said by redeal.")
    seats = seats_of(game)
    if not isinstance(seats, range) or not seats or seats.step != 1 or seats[0] < 1:
        raise InputError("seats must be a number, or a range such as range(2, 5) for 2 to 4.")
    if seats[-1] > MAX_SEATS and (game.to_move or not game.line_up):
        raise InputError(f"seats goes up to {seats[-1]}, but the limit is {MAX_SEATS}.")
    listed = {name: getattr(game, name) for name in ("endings", "counters", "row_counters")}
    if not (game.entrants is None or isinstance(game.entrants, str) or callable(game.entrants)):
        listed["entrants"] = game.entrants
    if not isinstance(game.features, str):
        listed["features"] = game.features
    if game.basic_moves is not None:
        listed["basic_moves"] = game.basic_moves
    for name, names in listed.items():
        is_text = _is_a_list(names) and all(isinstance(n, str) and n for n in names)
        if not is_text or len(set(names)) < len(names) or (name == "endings" and not names):
            raise InputError(f'{name} must be a list of different names, such as ["a", "b"].')
    if not set(game.row_counters) <= set(game.counters):
        raise InputError("row_counters must be among the counters.")
    if not _is_a_list(game.bots) or any(isinstance(b, str) for b in game.bots):
        raise InputError("bots must be a list of functions, as in bots=[greedy].")
    if not all(
        isinstance(s, range) or callable(s) for s in (game.scores, game.lengths or range(0))
    ):
        raise InputError("scores and lengths must be ranges, such as range(0, 101).")
    unit = game.length_unit
    if unit is not None and not (_is_a_list(unit) and len(unit) == 2):
        raise InputError('length_unit must be a singular and a plural, as in ("round", "rounds").')
    if game.line_up is None and bool(game.features) != bool(game.feature_of):
        raise InputError("features and feature_of go together: the Game has only one of them.")
    readings = game.readings or {}
    if not isinstance(readings, Mapping) or not all(map(_is_a_list, readings.values())):
        raise InputError('readings must be a dict of lists, such as {"goal": [50, 200]}.')
    if not (game.plot is None or game.plot == "scores" or callable(game.plot)):
        raise InputError('plot must be "scores", or a function.')


def _is_a_list(value: object) -> bool:
    return isinstance(value, list | tuple)
