"""Random streams: every game has its own, made from the seed, the entrants and its index.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). As in that paper's `split`, each
stream has an increment of its own, so that no two games are shifted copies of one sequence.
"""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple

from dicesim.engine.kernels import kernel
from dicesim.engine.records import Record
from dicesim.engine.words import (
    add,
    count_ones,
    multiply,
    multiply_high,
    shift_right,
    signed,
)

_GOLDEN = signed(0x9E3779B97F4A7C15)
_MIX_FIRST = signed(0xBF58476D1CE4E5B9)
_MIX_SECOND = signed(0x94D049BB133111EB)
_ALTERNATING = signed(0xAAAAAAAAAAAAAAAA)
_FEWEST_FLIPS = 24  # an increment whose bits change less often than this mixes poorly

# A fraction keeps 57 bits, which leaves room to multiply it by up to 128 sides.
_FRACTION_BITS = 57
_FRACTION = (1 << _FRACTION_BITS) - 1


class Stream(Record):
    origin: int
    position: int
    increment: int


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
    stream.origin = _origin(key, index)
    stream.position = stream.origin
    stream.increment = _increment_from(mix(stream.origin ^ key.salt))


@kernel
def first_bits(key: Key, index: int) -> int:
    """What `bits` would first return for this game, without opening its stream."""
    return mix(_origin(key, index))


@kernel
def rekey(stream: Stream, moment: int) -> None:
    """Go to the part of the stream that belongs to a moment of the game, such as a turn.

    Two variants of the rules then meet the same dice at that moment, however many each has
    rolled before. A game uses each moment once.
    """
    stream.position = mix(add(stream.origin, multiply(moment + 1, _GOLDEN)))


@kernel
def bits(stream: Stream) -> int:
    """64 random bits."""
    position = stream.position
    stream.position = add(position, stream.increment)
    return mix(position)


@kernel
def below(stream: Stream, limit: int) -> int:
    """A number from 0 to `limit` - 1."""
    return multiply_high(bits(stream), limit)


@kernel
def roll(stream: Stream, sides: int) -> int:
    return below(stream, sides) + 1


@kernel
def fraction_of(word: int) -> int:
    """Random bits as a fraction, from which `roll_from` takes several dice."""
    return shift_right(word, 64 - _FRACTION_BITS)


@kernel
def roll_from(fraction: int, sides: int) -> tuple[int, int]:
    """A die, and what is left of the fraction for the next one.

    Six dice from one fraction are off uniform by at most sides ** 6 / 2 ** 57 in all.
    """
    face = shift_right(multiply(fraction & _FRACTION, sides), _FRACTION_BITS) + 1
    return face, multiply(fraction, sides)  # not yet masked, so the next die need not wait
