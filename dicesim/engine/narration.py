"""How kernels tell what happens, at no cost to compiled code."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

from dicesim.engine.kernels import python_only
from dicesim.errors import InputError

if TYPE_CHECKING:
    from dicesim.engine.contract import Lineup

P = ParamSpec("P")
Rows = list[dict[str, Any]]


class Narrator:
    """Collects the story of one game. A game's subclass may also keep its positions."""

    resume_rule = ""  # the rule that takes a saved file

    def __init__(self, lineup: "Lineup", names: Sequence[str]) -> None:
        self.lineup = lineup
        self.names = names  # by seat
        self.turn = 0
        self.events: Rows = []

    def say(self, event: str, text: str, **facts: Any) -> None:
        self.events.append({"turn": self.turn, "event": event, "text": text, **facts})

    def position(self, turn: int) -> dict[str, Rows]:
        """Named tables of how the game stood after a turn."""
        return {}

    def saved(self, turn: int) -> str:
        """A CSV file from which play goes on after a turn."""
        raise InputError("a game of this kind cannot be saved part-way.")


_listening: ContextVar[Narrator | None] = ContextVar("narrator", default=None)


@contextmanager
def listening(narrator: Narrator) -> Iterator[None]:
    token = _listening.set(narrator)
    try:
        yield
    finally:
        _listening.reset(token)


def event(describe: Callable[Concatenate[Any, P], None]) -> Callable[P, None]:
    """Make a function that kernels call, with up to six arguments, to tell the narrator."""

    @functools.wraps(describe)
    def tell(*args: P.args, **kwargs: P.kwargs) -> None:
        narrator = _listening.get()
        if narrator is not None:
            describe(narrator, *args, **kwargs)

    return python_only(tell)
