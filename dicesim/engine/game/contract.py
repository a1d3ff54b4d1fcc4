"""A game as the engine runs it: a small state machine, with every part filled in."""

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dicesim.engine.game.definition import Bot, DecisionParts, Game, PlayParts
from dicesim.engine.game.fight_definition import Combat
from dicesim.engine.game.lineup import Lineup
from dicesim.engine.game.moves import Moves
from dicesim.engine.game.outcome import Outcome
from dicesim.engine.kernel.records import Array, Layout, dtype_of
from dicesim.engine.kernel.streams import Stream
from dicesim.engine.replay.narration import Narrator

NOBODY = -1
MAX_FEATURES = 256

# The game's own record types: its state, and its rules as packed for the kernels.
State = Any
Packed = Any


@dataclass(frozen=True, kw_only=True)
class Decisions(DecisionParts):
    """Of a game in which seats make moves, which therefore has these three parts."""

    to_move: Callable[[State, Packed], int]
    legal: Callable[[State, Packed, Moves], None]
    apply: Callable[[State, Packed, int, Stream], None]


@dataclass(frozen=True, kw_only=True)
class Play(PlayParts):
    """All that a game's loop is built from. Only this reaches a cluster."""

    setup: Callable[[State, Packed, Array[int], Stream], None]
    result: Callable[[State, Packed, Outcome], None]
    state: Layout
    most_seats: int
    decisions: Decisions | None  # without them a game has no bots

    def counters_at(self, lineup: Lineup) -> tuple[str, ...]:
        return tuple(self.counters[: lineup.counters])

    def rows_at(self, lineup: Lineup) -> tuple[str, ...]:
        """Features are tallied as counters are, in the rows after theirs."""
        return (*self.counters_at(lineup), *lineup.features)


@dataclass(frozen=True, kw_only=True, repr=False)
class Machine(Game):
    """A `Game` after `assemble`, which leaves each of the first fields with only this type."""

    seats: range
    bots: tuple[Bot, ...]
    playouts: str
    length_unit: tuple[str, str]
    line_up: Callable[[Any, Sequence[str]], Lineup]
    readings: Mapping[str, Sequence[Any]]
    narrator: Callable[[Lineup, Sequence[str]], Narrator]

    given_as: str  # its name or its file, for a command that a message suggests
    combat: Combat | None
    default_entrants: Callable[[Any], Sequence[str]]  # from the rules
    packs_itself: bool  # whether `line_up` is the game's own
    is_seated: bool  # whether seats are rotated and reported

    def __post_init__(self) -> None:
        """Its `Game` has been checked."""

    @property
    def all_alike(self) -> bool:
        """Its entrants are then named after their bots."""
        return self.entrants is None

    @functools.cached_property
    def decisions(self) -> Decisions | None:
        return None if self.to_move is None else Decisions(**self._fields_of(DecisionParts))

    @functools.cached_property
    def play(self) -> Play | None:
        """None in a game that is only a fight so far."""
        if self.state is None or self.setup is None:
            return None
        parts, state = self._fields_of(PlayParts), dtype_of(self.state)
        return Play(**parts, state=state, most_seats=self.seats[-1], decisions=self.decisions)

    def _fields_of(self, group: type) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(group)}
