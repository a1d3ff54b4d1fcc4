"""A game as the engine runs it: a small state machine, with every part filled in."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.game.moves import Moves
from dicesim.engine.game.outcome import Outcome
from dicesim.engine.kernel.records import Array, Layout, Record
from dicesim.engine.kernel.streams import Stream
from dicesim.engine.replay.narration import Narrator, Rows
from dicesim.engine.rules.model import Rules

NOBODY = -1
UNDECIDED = -1
MAX_FEATURES = 256

FIGHT_OUTCOMES = ("attacker", "defender", "both", "neither")
# Far from 0, so that a count that is returned by mistake is not taken for one of them.
ATTACKER, DEFENDER, BOTH, NEITHER, AGAIN = range(10**9, 10**9 + 5)


@kernel
def who_stands(attacker: bool, defender: bool) -> int:
    """From whether each side is left: a position in FIGHT_OUTCOMES, where "both" have fallen.

    >>> FIGHT_OUTCOMES[who_stands(True, False)]
    'attacker'
    """
    winner = (NEITHER if defender else ATTACKER) if attacker else DEFENDER if defender else BOTH
    return winner - ATTACKER


# The game's own record types: its state, and its rules as packed for the kernels.
State = Any
Packed = Any


@dataclass(frozen=True)
class Lineup:
    """One table, ready to be played: what a game's own `line_up` returns."""

    entrants: tuple[str, ...]  # in the order asked for, as the game spells them
    packed: Packed
    lengths: range  # every length that a game can have
    scores: range = range(0)
    teams: tuple[tuple[int, ...], ...] = ()  # by position in `entrants`
    columns: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # facts for each row
    groups: Mapping[str, Sequence[int]] = field(default_factory=dict)  # shares for the summary
    notes: tuple[str, ...] = ()  # warnings about this table
    details: Any = None  # for the game's own narrator
    sketch: Any = None  # for the game's own plot: plain data, since it is stored with a result
    numbers: tuple[int, ...] = ()  # under which `setup` gets each entrant; by default its position
    features: tuple[str, ...] = ()  # the names for what `feature_of` gives
    counters: int | None = None  # how many of the game's apply, from the first; by default all
    # By entrant: its own names for some counters and features. With "" it has no such one.
    own_names: tuple[Mapping[str, str], ...] = ()
    unused: tuple[str, ...] = ()  # keys of the rules that nobody at this table reads


@dataclass(frozen=True)
class Bot:
    """A bot that needs more than its function: a name of its own, or a table.

    Attributes:
        choose: `choose(state, rules, moves, luck)` returns one of the moves, and reads only what
            the seat to move can see. It may go on to take `table`, `scratch`, `cache` and
            one number.
        table: Makes what the bot looks things up in, from the rules and, if it asks for it, the
            bot's number: a NumPy array, or a record made with `new`.
    """

    name: str
    choose: Callable[..., int]
    table: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Decisions:
    """The parts of a game in which seats make moves."""

    to_move: Callable[[State, Packed], int]  # in turn or out of it; NOBODY once it is over
    legal: Callable[[State, Packed, Moves], None]  # at least one move, the most passive first
    apply: Callable[[State, Packed, int, Stream], None]  # runs on to the next decision
    # Redraws all that a seat has not seen, from what that seat knows alone.
    redeal: Callable[[State, Packed, int, Stream], None] | None
    bots: tuple[Bot, ...]
    playouts: str  # the bot with which `search` plays games out
    max_moves: int
    feature_of: Callable[[State, Packed, int], int] | None = None


@dataclass(frozen=True)
class Bout:
    """One fight, ready to be rolled: what a `Combat`'s `prepare` returns."""

    attacker: str
    defender: str
    packed: Packed
    notes: tuple[str, ...] = ()  # warnings about this fight
    opens: bool = False  # whether `Combat.opening` holds for it
    # More figures for the summary, by name: a constant, and then a factor for each measure.
    sums: Mapping[str, Sequence[float]] = field(default_factory=dict)
    unused: tuple[str, ...] = ()  # as in `Lineup`


@dataclass(frozen=True)
class Combat:
    """A fight that needs more than one function. Outcomes are positions in `outcomes`."""

    outcomes: tuple[str, ...]
    prepare: Callable[..., Bout]  # from the rules, the attacker and the defender
    fight: Callable[..., int]  # of the bout's record and `chance`, and `scratch` if there is one
    # The chance of each number that `fight` can return. By default, its dice are walked.
    exact: Callable[[Packed], Sequence[float]] | None = None
    # A fight from its first 64 bits alone; or UNDECIDED, and `fight` then starts from the same
    # bits. With no loop and no branch in it, many fights are rolled at once.
    opening: Callable[[Packed, int], int] | None = None
    default_games: int = 1_000_000
    has_chance: bool = True  # if not, it is worked out unless games are asked for
    scratch: type[Record] | None = None  # all zero at the start of each fight
    # What else a fight yields, such as damage, each from 0 to its most. `fight` then returns
    # `outcome + len(outcomes) * (first + (most_of_first + 1) * second)`, and so on.
    measures: Mapping[str, int] = field(default_factory=dict)
    repeats: bool = False  # whether `prepare` also takes the number of `--repeat`
    sides: Callable[[Any], Sequence[str]] | None = None  # what "all" stands for, from the rules
    examples: Callable[[Any], Sequence[str]] | None = None  # sides for `verify`, from the rules


@dataclass(frozen=True)
class Play:
    """The parts of a game that play it from the deal to the result. Only these reach a cluster."""

    state: Layout
    most_seats: int
    # Deals a game, given the entrant in each seat, and runs on to the first decision.
    setup: Callable[[State, Packed, Array[int], Stream], None]
    decisions: Decisions | None  # without them a game has no bots
    result: Callable[[State, Packed, Outcome], None]
    endings: tuple[str, ...]
    counters: tuple[str, ...]
    checked: bool
    zeroed: bool  # whether the state and the counters are cleared for each game

    def counters_at(self, lineup: Lineup) -> tuple[str, ...]:
        return self.counters[: lineup.counters]

    def rows_at(self, lineup: Lineup) -> tuple[str, ...]:
        """Features are tallied as counters are, in the rows after theirs."""
        return (*self.counters_at(lineup), *lineup.features)


@dataclass(frozen=True)
class Machine:
    """Made from a designer's `Game`, whose fields are described there."""

    name: str
    title: str
    version: int
    given_as: str  # its name or its file, for a command that a message suggests
    rules: type[Rules]
    seats: range
    play: Play | None  # None in a game that is only a fight so far
    combat: Combat | None
    default_entrants: Callable[[Any], Sequence[str]]  # from the rules
    line_up: Callable[[Any, Sequence[str]], Lineup]  # from the rules and the entrants' names
    packs_itself: bool  # whether that `line_up` is the game's own
    all_alike: bool  # Its entrants are then named after their bots.
    is_seated: bool  # whether seats are rotated and reported
    length_unit: tuple[str, str]
    entrants_help: str
    default_games: int
    row_counters: tuple[str, ...]
    narrator: Callable[[Lineup, Sequence[str]], Narrator]
    plot: Callable[..., Any] | str | None
    odds: Callable[[Any, str, Sequence[int] | None], Rows] | None
    conserved: Callable[[State, Packed], Any] | None
    view: Callable[[State, Packed, int], Any] | None
    running_score: Callable[[State, Packed, int], float] | None
    readings: Mapping[str, Sequence[Any]]
    own_numbers: Callable[[Any, str], Mapping[str, Any]] | None
    secrets: bool

    @property
    def decisions(self) -> Decisions | None:
        return self.play.decisions if self.play else None
