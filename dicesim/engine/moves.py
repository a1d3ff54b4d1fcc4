"""The buffer of legal moves.

Moves are small integers. They are stored in groups, each a base plus a bit set, so that a game
offers "any of these cards" in one step and a bot picks the k-th move without listing the rest.
"""

from dicesim.engine import bitsets
from dicesim.engine.kernels import kernel
from dicesim.engine.records import Array, Record, array

MAX_OFFERS = 512


class _Offer(Record):
    base: int
    members: int
    before: int  # moves in the earlier offers


class Moves(Record):
    count: int
    offered: int
    offers: Array[_Offer] = array(MAX_OFFERS)


@kernel
def clear(moves: Moves) -> None:
    moves.count = 0
    moves.offered = 0


@kernel
def offer_each(moves: Moves, base: int, members: int) -> None:
    """Offer the move `base + member` for each member of a bit set, which may be empty."""
    group = moves.offers[moves.offered]
    group.base = base
    group.members = members
    group.before = moves.count
    moves.offered += 1
    moves.count += bitsets.size(members)


@kernel
def offer(moves: Moves, move: int) -> None:
    offer_each(moves, move, 1)


@kernel
def move_at(moves: Moves, position: int) -> int:
    """The move at a position from 0 to `moves.count` - 1."""
    found = 0
    for later in range(1, moves.offered):
        found += moves.offers[later].before <= position
    group = moves.offers[found]
    return group.base + bitsets.nth(group.members, position - group.before)
