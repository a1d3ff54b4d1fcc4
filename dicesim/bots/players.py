"""A bot that has been chosen, and the place where it takes a seat."""

from collections.abc import Callable
from dataclasses import dataclass, field

from dicesim.engine.backend.bot_calls import Choice, Mind
from dicesim.engine.game.contract import Machine
from dicesim.engine.game.definition import Bot
from dicesim.engine.game.lineup import Lineup
from dicesim.engine.rules.model import Rules


@dataclass(frozen=True)
class Venue:
    game: Machine
    rules: Rules
    lineup: Lineup
    rotate: bool
    bans: tuple[int, ...] = ()  # by entrant, as in a `Cell`
    home: "Venue | None" = None  # where a bot that learns is trained, if not here
    adapts: bool = False  # whether it then gets some further training here
    place: int = 0  # of the entrant whose bot it is, for one that `is_per_entrant`


@dataclass(frozen=True)
class Player:
    """A bot with its numbers, ready to take a seat under any rules."""

    name: str
    seated: Callable[[Venue], Mind | Choice] = field(compare=False)
    given_as: str = ""  # for a command that a message suggests
    cost: int = 1  # of a game, against the written bots'
    playouts: int = 0  # for each decision, of those that go on to the end of the game
    notes: tuple[str, ...] = ()
    has_a_panel: bool = False
    is_per_entrant: bool = False  # whether it takes each seat with another mind
    is_searching: bool = False
    training: float = 0  # in times the usual. A panel from a file gets none.
    written: Bot | None = None  # with all its numbers
