"""Random streams: every game has its own, made from the seed, the entrants and its index.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). As in that paper's `split`, each
stream has an increment of its own, so that no two games are shifted copies of one sequence.
"""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.int64 import (
    add,
    count_ones,
    multiply,
    multiply_high,
    shift_right,
    signed,
)
from dicesim.engine.backend.memory import is_checked
from dicesim.engine.kernel.records import Array, Record
from dicesim.engine.replay.narration import Narrator, hook

_GOLDEN = signed(0x9E3779B97F4A7C15)
_MIX_FIRST = signed(0xBF58476D1CE4E5B9)
_MIX_SECOND = signed(0x94D049BB133111EB)
_ALTERNATING = signed(0xAAAAAAAAAAAAAAAA)
_FEWEST_FLIPS = 24  # an increment whose bits change less often than this mixes poorly

_HALF = (1 << 32) - 1
# The most outcomes of the dice that are taken from half a word. Their chances are then off
# uniform by under 1 in 10^7 in all, which the largest run could not detect.
OUTCOMES_PER_HALF = 1_024


class Stream(Record):
    """A source of chance: `chance` for a game's dice, and `luck` for a bot's whims."""

    origin: int
    position: int
    increment: int
    ahead: int  # the next bits, made early so that a branch on them is settled sooner
    turn: int  # as `next_turn` counts them


class Key(NamedTuple):
    """Names a family of streams, one for each game index."""

    start: int
    stride: int
    salt: int


def key_for(seed: int, entrants: Sequence[str], purpose: str) -> Key:
    text = json.dumps([seed, list(entrants), purpose])
    digest = hashlib.blake2b(text.encode(), digest_size=24).digest()
    start, stride, salt = (signed(int.from_bytes(digest[i : i + 8], "little")) for i in (0, 8, 16))
    return Key(start, _increment_from(stride), salt)


@kernel
def mix(word: int) -> int:
    word = multiply(word ^ shift_right(word, 30), _MIX_FIRST)
    word = multiply(word ^ shift_right(word, 27), _MIX_SECOND)
    return word ^ shift_right(word, 31)


@kernel
def _increment_from(word: int) -> int:
    word |= 1
    flips = count_ones(word ^ shift_right(word, 1))
    return word ^ _ALTERNATING if flips < _FEWEST_FLIPS else word


@kernel
def _origin(key: Key, index: int) -> int:
    return add(key.start, multiply(index, key.stride))


@kernel
def open_stream(stream: Stream, key: Key, index: int) -> None:
    open_at(stream, _origin(key, index), key.salt)


@kernel
def open_at(stream: Stream, origin: int, salt: int) -> None:
    stream.origin = origin
    _go_to(stream, origin)
    stream.increment = _increment_from(mix(origin ^ salt))
    stream.turn = 0


@kernel
def fill_with_first_bits(row: Array[int], key: Key, index: int) -> None:
    """What `bits` would first return for each game from this index on, with no stream opened."""
    origin = _origin(key, index)
    for game in range(len(row)):
        row[game] = mix(origin)
        origin = add(origin, key.stride)


@kernel
def rekey(chance: Stream, moment: int) -> None:
    """Go to the part of the stream that belongs to a moment of the game, such as a turn.

    Two variants of the rules then meet the same dice at that moment, however many each has
    rolled before. A game uses each moment once.

    >>> rekey(chance, 5)
    >>> first = bits(chance)
    >>> rekey(chance, 5)
    >>> bits(chance) == first
    True
    """
    _go_to(chance, mix(add(chance.origin, multiply(moment + 1, _GOLDEN))))
    _tell_moment(moment)


@kernel
def next_turn(chance: Stream) -> None:
    """Begin a turn, before its dice are rolled.

    It counts the game's length, heads the turn in a replay, and keeps the dice of two variants
    of the rules in step, which narrows the intervals of `compare`.

    >>> next_turn(chance)
    >>> chance.turn
    1
    """
    chance.turn += 1
    rekey(chance, chance.turn)
    _tell_turn(chance.turn)


@kernel
def bits(chance: Stream) -> int:
    """64 random bits.

    >>> -(2**63) <= bits(chance) < 2**63
    True
    """
    word = chance.ahead
    _go_to(chance, add(chance.position, chance.increment))
    return word


@kernel
def _go_to(stream: Stream, position: int) -> None:
    stream.position, stream.ahead = position, mix(position)


@kernel
def below(chance: Stream, limit: int) -> int:
    """A number from 0 to `limit` - 1.

    >>> {below(chance, 3) for _ in range(99)}
    {0, 1, 2}
    """
    check_limit(chance, limit)
    return multiply_high(bits(chance), limit)


@kernel
def check_limit(chance: Stream, limit: int) -> None:
    if is_checked(chance) and limit < 1:
        raise ValueError("there is nothing to choose from: a die needs at least one side.")


@kernel
def roll(chance: Stream, sides: int) -> int:
    """One die, from 1 to `sides`.

    >>> {roll(chance, 4) for _ in range(99)}
    {1, 2, 3, 4}
    """
    die = below(chance, sides) + 1
    tell_die(die)
    return die


@hook
def tell_die(narrator: Narrator, die: int | str) -> None:
    narrator._rolled(die)


@hook
def _tell_turn(narrator: Narrator, turn: int) -> None:
    narrator._turned(turn)


@hook
def _tell_moment(narrator: Narrator, moment: int) -> None:
    narrator._rekeyed(moment)


@kernel
def more_bits(word: int) -> int:
    """64 other random bits, made from these.

    >>> more_bits(7) == more_bits(7) != more_bits(8)
    True
    """
    return mix(add(word, _GOLDEN))


@kernel
def halves_of(word: int) -> tuple[int, int]:
    """Random bits as two fractions, from each of which `roll_from` takes a few dice.

    >>> [roll_from(half, 6)[0] for half in halves_of(1 << 31)]
    [4, 1]
    """
    return word, shift_right(word, 32)


@kernel
def roll_from(fraction: int, sides: int) -> tuple[int, int]:
    """A die, and what is left of the fraction for the next one. See OUTCOMES_PER_HALF.

    >>> die, rest = roll_from(1 << 30, 6)  # a quarter of the way
    >>> die, roll_from(rest, 6)[0]
    (2, 4)
    """
    product = multiply(fraction & _HALF, sides & _HALF)  # Masked, it is one vector instruction.
    return shift_right(product, 32) + 1, product


@kernel
def below_from(word: int, limit: int) -> tuple[int, int]:
    """From 64 random bits: a number under `limit`, and what is left of them for the next one.

    >>> below_from(1 << 62, 10)[0]  # a quarter of the way
    2
    """
    return multiply_high(word, limit), multiply(word, limit)
