"""The narrator, and how kernels tell it what happens at no cost to compiled code."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Concatenate, ParamSpec

from dicesim.engine.backend.decorators import python_only
from dicesim.engine.game.lineup import Lineup
from dicesim.engine.replay.scenes import Frame, Scene
from dicesim.errors import InputError

P = ParamSpec("P")
Rows = list[dict[str, Any]]


class Narrator:
    """Collects the story of a game that tells its own. A subclass may also keep its positions."""

    resume_rule = ""  # the rule that takes a saved file
    reason = ""  # why the game has ended, for its page. Default: the ending and the last scores
    _shoot: Callable[[Any, Any], None] | None = None  # is shown each position, for a page

    def __init__(self, lineup: Lineup, names: Sequence[str]) -> None:
        self.lineup = lineup
        self.names = names  # by seat
        self.turn = 0
        self.events: Rows = []

    def say(self, event: str, text: str, **facts: Any) -> None:
        """Add a line to the story, in the current `turn`. The facts become its table's columns."""
        self.events.append({"turn": self.turn, "event": event, "text": text, **facts})

    def position(self, turn: int) -> dict[str, Rows]:
        """Named tables of how the game stood after a turn."""
        return {}

    def saved(self, turn: int) -> str:
        """A CSV file from which play goes on after a turn."""
        raise InputError("a game of this kind cannot be saved part-way.")

    def name_of(self, state: Any, rules: Any, move: int) -> str:
        """A few words for a move that is on offer, under which `exploit` counts it."""
        return ""

    def scene(self) -> Scene | None:
        """The map on a replay's page. It is asked for once the game is over."""
        return None

    def frame(self, state: Any, rules: Any) -> Frame | None:
        """How that map stands. It is asked for at each decision, and at the end."""
        return None

    def frames(self) -> list[Frame]:
        """Or else all of them at once, when the game is over."""
        return []

    # What the engine tells of any game.

    def _began(self, state: Any) -> None:
        """It is about to be dealt."""

    def _reached(self, state: Any, rules: Any) -> None:
        """The game has run on to a decision, or to its end."""

    def _chose(self, state: Any, rules: Any, seat: int, moves: Any, move: int) -> None:
        """The move is about to be made."""

    def _rolled(self, die: int | str) -> None:
        """By `roll` or `roll_face`."""

    def _turned(self, turn: int) -> None:
        """By `next_turn`."""
        self.turn = turn

    def _rekeyed(self, moment: int) -> None:
        """By `rekey`."""


class Watcher(Narrator):
    """Follows a game for a check, and takes no part in its story."""


_listening: ContextVar[Narrator | None] = ContextVar("narrator", default=None)


@contextmanager
def listening(narrator: Narrator | None) -> Iterator[None]:
    token = _listening.set(narrator)
    try:
        yield
    finally:
        _listening.reset(token)


def event(describe: Callable[Concatenate[Any, P], None]) -> Callable[P, None]:
    """Make a function that kernels call, with up to six arguments, to tell the narrator.

    >>> @event
    ... def hit(narrator, seat, damage):
    ...     narrator.say("hit", f"{narrator.names[seat]} takes {damage}")
    >>> hit(0, 3)  # Outside a replay, nobody listens.
    """
    return _heard(describe, by_watchers=False)


def hook(describe: Callable[Concatenate[Any, P], None]) -> Callable[P, None]:
    """An event of the engine's own, which a `Watcher` hears too."""
    return _heard(describe, by_watchers=True)


def _heard(
    describe: Callable[Concatenate[Any, P], None], *, by_watchers: bool
) -> Callable[P, None]:
    @functools.wraps(describe)
    def told(*args: P.args, **kwargs: P.kwargs) -> None:
        narrator = _listening.get()
        if narrator is not None and (by_watchers or not isinstance(narrator, Watcher)):
            describe(narrator, *args, **kwargs)

    return python_only(told)


@event
def tell(narrator: Narrator, text: object) -> None:
    """Add a line to a replay. The call, with all that is in its brackets, is not compiled.

    >>> tell(f"holds {state.hand}")  # Outside a replay, nobody listens.
    """
    narrator.say("told", str(text))
