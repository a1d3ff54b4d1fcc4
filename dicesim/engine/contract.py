"""What a game gives the engine: its rules, written once, as a small state machine."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dicesim.engine.moves import Moves
from dicesim.engine.narration import Narrator
from dicesim.engine.outcome import Outcome
from dicesim.engine.records import Array, Record
from dicesim.engine.rules import Rules
from dicesim.engine.streams import Stream

NOBODY = -1
UNDECIDED = -1

# The game's own record types: its state, and its rules as packed for the kernels.
State = Any
Packed = Any


@dataclass(frozen=True)
class Lineup:
    """One table, ready to be played: who plays, under which rules."""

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


@dataclass(frozen=True)
class Bot:
    """`choose` returns one of the moves. It reads only what the seat to move can see."""

    name: str
    choose: Callable[[State, Packed, Moves, Stream], int]


@dataclass(frozen=True)
class Decisions:
    """The parts of a game in which seats make moves."""

    to_move: Callable[[State, Packed], int]  # in turn or out of it; NOBODY once it is over
    legal: Callable[[State, Packed, Moves], None]  # at least one move, the most passive first
    apply: Callable[[State, Packed, int, Stream], None]  # runs on to the next decision
    # Redraws all that a seat has not seen, from what that seat knows alone.
    redeal: Callable[[State, Packed, int, Stream], None] | None = None
    bots: tuple[Bot, ...] = ()


@dataclass(frozen=True)
class Bout:
    """One fight, ready to be rolled."""

    attacker: str
    defender: str
    packed: Packed
    notes: tuple[str, ...] = ()  # warnings about this fight
    opens: bool = False  # whether `Combat.opening` holds for it


@dataclass(frozen=True)
class Combat:
    """One fight on its own. Outcomes are positions in `outcomes`."""

    outcomes: tuple[str, ...]
    prepare: Callable[[Any, str, str], Bout]  # from the rules, the attacker and the defender
    fight: Callable[[Packed, Stream], int]
    exact: Callable[[Packed], Sequence[float]]
    # What `fight` gives if its first 64 bits settle it, else UNDECIDED. With no loop and no
    # branch in it, many fights are rolled at once.
    opening: Callable[[Packed, int], int] | None = None
    default_games: int = 1_000_000
    has_chance: bool = True  # if not, it is worked out unless games are asked for


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    version: int  # goes up when the same seed would play differently
    rules: type[Rules]
    state: type[Record]
    seats: range  # how many can play
    default_entrants: Callable[[Any], Sequence[str]]  # from the rules
    line_up: Callable[[Any, Sequence[str]], Lineup]  # from the rules and the entrants' names
    # Deals a game, given the entrant in each seat, and runs on to the first decision.
    setup: Callable[[State, Packed, Array[int], Stream], None]
    result: Callable[[State, Packed, Outcome], None]
    endings: tuple[str, ...]
    length_unit: tuple[str, str]  # singular and plural
    entrants_help: str
    default_games: int
    narrator: Callable[[Lineup, Sequence[str]], Narrator] = Narrator  # given each seat's name
    decisions: Decisions | None = None  # without them a game has no bots and is not rotated
    counters: tuple[str, ...] = ()
    row_counters: tuple[str, ...] = ()  # the counters whose means join the main table
    combat: Combat | None = None
    # Draws `simulate`, from the axes or None, the table, its caption and the lineup's `sketch`.
    plot: Callable[..., Any] | None = None
