"""For speed: sets of the numbers 0 to 63 held in one integer, and several dice from one draw."""

from dicesim.engine.backend.decorators import in_bulk
from dicesim.engine.backend.int64 import either, shift_left
from dicesim.engine.game.moves import banned_set, offer_each, offer_if
from dicesim.engine.kernel.bitsets import (
    CAPACITY,
    has,
    highest,
    lowest,
    members_of,
    next_after,
    nth,
    only,
    set_of,
    size,
    without_lowest,
)
from dicesim.engine.kernel.dice import any_of
from dicesim.engine.kernel.streams import (
    OUTCOMES_PER_HALF,
    below_from,
    bits,
    halves_of,
    more_bits,
    rekey,
    roll_from,
)

__all__ = [
    "CAPACITY",
    "OUTCOMES_PER_HALF",
    "any_of",
    "banned_set",
    "below_from",
    "bits",
    "either",
    "halves_of",
    "has",
    "highest",
    "in_bulk",
    "lowest",
    "members_of",
    "more_bits",
    "next_after",
    "nth",
    "offer_each",
    "offer_if",
    "only",
    "rekey",
    "roll_from",
    "set_of",
    "shift_left",
    "size",
    "without_lowest",
]
