"""The entrants of one game, with the rules packed for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Lineup:
    """One table, ready to be played: what a game's own `line_up` returns."""

    entrants: tuple[str, ...]  # in the order asked for, as the game spells them
    packed: Any  # the rules, as the record that kernels read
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
