"""One exchange of dice between two units."""

import numpy as np

from dicesim.games.empire_of_dice import tell
from dicesim.games.empire_of_dice.state import MELEE, Kind
from dicesim.kit import Stream, kernel
from dicesim.kit.bits import below_from, bits, more_bits

# One draw gives up to twelve dice, as the digits of a number in base 6. They are read in fours.
AT_ONCE, _FOUR = 12, 6**4
_ROLLS = 6 ** np.clip(np.arange(AT_ONCE + 1)[:, None] - [8, 4, 0], 0, 4)  # by dice, and by four
_FACES = 6 - np.arange(_FOUR)[:, None] // 6 ** np.arange(4) % 6  # A digit that is left 0 is a six.
_AT_OR_UNDER = np.array([(need >= _FACES).sum(axis=1) for need in range(7)], np.int8)


@kernel
def exchange(
    chance: Stream, attacker: Kind, attackers: int, defender: Kind, defenders: int
) -> tuple[int, int]:
    """The divisions that each side has left."""
    dealt = hits(chance, attackers, attacker.attack)
    taken = hits(chance, defenders, defender.defence) if is_answered(attacker) else 0
    return _left(attackers, taken), _left(defenders, dealt)


@kernel
def exchange_from(
    word: int, attacker: Kind, attackers: int, defender: Kind, defenders: int
) -> tuple[int, int]:
    """The same from one draw, where neither side has more than AT_ONCE divisions."""
    dealt = _hits_of_a_few(word, attackers, attacker.attack)
    answering = defenders if is_answered(attacker) else 0
    taken = _hits_of_a_few(more_bits(word), answering, defender.defence)
    return _left(attackers, taken), _left(defenders, dealt)


@kernel
def is_answered(attacker: Kind) -> bool:
    """A unit that is fired at does not roll back."""
    return attacker.role == MELEE


@kernel
def _left(divisions: int, hits: int) -> int:
    return max(divisions - hits, 0)


@kernel
def hits(chance: Stream, dice: int, need: int) -> int:
    found = _hits_of_a_few(bits(chance), min(dice, AT_ONCE), need)
    if dice > AT_ONCE:
        found += _hits_of_a_few(bits(chance), dice - AT_ONCE, need)
    tell.hits(found, need)
    return found


@kernel
def _hits_of_a_few(word: int, dice: int, need: int) -> int:
    """The masks change no index. They show the compiler that none is negative."""
    number = found = 0
    for part in range(3):
        four, word = below_from(word, int(_ROLLS[dice & 15, part]))
        number, found = _FOUR * number + four, found + int(_AT_OR_UNDER[need & 7, four & 2047])
    tell.dice(number, dice)
    return min(found, dice)
