"""All that a game of your own is written with. The names in `__all__` are public.

Three more modules hold what few games need: `bits`, `custom` and `drawing`.

In the examples, `chance`, `moves` and `outcome` are as a game's functions get them. `state` has the
piles `hand`, which holds 5, 2 and 5, and `dice` and `units`, which are empty, as are its `tasks`.
"""

import importlib
from types import ModuleType

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.memory import clear, copy
from dicesim.engine.game.contract import NOBODY
from dicesim.engine.game.definition import Bot, Game
from dicesim.engine.game.fight_definition import AGAIN, ATTACKER, BOTH, DEFENDER, NEITHER
from dicesim.engine.game.move_kinds import move, offer_rerolls, some_of
from dicesim.engine.game.moves import NO_FEATURE, Moves, banned, offer
from dicesim.engine.game.outcome import DREW, LOST, STILL_IN, WON, Outcome, highest_score_wins
from dicesim.engine.kernel.dice import happens, pick, reroll, roll_face, roll_many, shuffle
from dicesim.engine.kernel.piles import count, draw, put, put_blank, sort, take
from dicesim.engine.kernel.pools import (
    count_successes,
    explode,
    keep_highest,
    keep_lowest,
    reroll_low,
)
from dicesim.engine.kernel.records import Array, Pile, Record, array, new, pile
from dicesim.engine.kernel.streams import Stream, below, next_turn, roll
from dicesim.engine.replay.narration import tell
from dicesim.engine.rules.data_tables import table
from dicesim.engine.rules.model import Rules, rule
from dicesim.kit import bits as bits
from dicesim.kit import custom as custom

__all__ = [
    "AGAIN",
    "ATTACKER",
    "BOTH",
    "DEFENDER",
    "DREW",
    "LOST",
    "NEITHER",
    "NOBODY",
    "NO_FEATURE",
    "STILL_IN",
    "WON",
    "Array",
    "Bot",
    "Game",
    "Moves",
    "Outcome",
    "Pile",
    "Record",
    "Rules",
    "Stream",
    "array",
    "banned",
    "below",
    "clear",
    "copy",
    "count",
    "count_successes",
    "draw",
    "explode",
    "happens",
    "highest_score_wins",
    "keep_highest",
    "keep_lowest",
    "kernel",
    "move",
    "new",
    "next_turn",
    "offer",
    "offer_rerolls",
    "pick",
    "pile",
    "put",
    "put_blank",
    "reroll",
    "reroll_low",
    "roll",
    "roll_face",
    "roll_many",
    "rule",
    "shuffle",
    "some_of",
    "sort",
    "table",
    "take",
    "tell",
]


def __getattr__(name: str) -> ModuleType:
    if name != "drawing":  # It waits until it is used, since matplotlib is slow to import.
        raise AttributeError(f"module 'dicesim.kit' has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.{name}")
