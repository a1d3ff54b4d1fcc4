"""What a designer writes down to make a fight, and the outcomes that it can have."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.kernel.records import Record

UNDECIDED = -1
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


@dataclass(frozen=True)
class Bout:
    """One fight, ready to be rolled: what a `Combat`'s `prepare` returns."""

    attacker: str
    defender: str
    packed: Any  # the record that `fight` reads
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
    exact: Callable[[Any], Sequence[float]] | None = None
    # A fight from its first 64 bits alone; or UNDECIDED, and `fight` then starts from the same
    # bits. With no loop and no branch in it, many fights are rolled at once.
    opening: Callable[[Any, int], int] | None = None
    default_games: int = 1_000_000
    has_chance: bool = True  # if not, it is worked out unless games are asked for
    scratch: type[Record] | None = None  # all zero at the start of each fight
    # What else a fight yields, such as damage, each from 0 to its most. `fight` then returns
    # `outcome + len(outcomes) * (first + (most_of_first + 1) * second)`, and so on.
    measures: Mapping[str, int] = field(default_factory=dict)
    repeats: bool = False  # whether `prepare` also takes the number of `--repeat`
    sides: Callable[[Any], Sequence[str]] | None = None  # what "all" stands for, from the rules
    examples: Callable[[Any], Sequence[str]] | None = None  # sides for `verify`, from the rules
