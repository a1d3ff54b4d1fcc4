"""The buffer of legal moves.

Moves are small integers. They are stored in groups, each a base plus a bit set, so that a game
offers "any of these cards" in one step and a bot picks the k-th move without listing the rest.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.backend.memory import is_checked
from dicesim.engine.backend.native.pointers import LISTINGS
from dicesim.engine.kernel import bitsets
from dicesim.engine.kernel.records import Array, Record, array

MAX_OFFERS = 512
MAX_SEATS = 8  # in a game with decisions
MAX_SHUNNED = 8  # features
NO_FEATURE = -1
_TOO_MANY = (
    f"a decision has more than the limit of {MAX_OFFERS} offers. "
    "Split it into smaller decisions, or use offer_each."
)


class _Offer(Record):
    first: int  # the move of member 0
    members: int
    before: int  # moves in the earlier offers


class Moves(Record):
    """The legal moves. A bot reads them with `len(moves)`, `moves[k]` and `for move in moves`."""

    count: int
    offered: int
    has_sets: bool  # If not, each offer is one move.
    made: int  # in the game so far. This and `turn` are for a bot that plays on from here.
    turn: int
    member: int  # of a panel of bots: the one that plays this game
    bans: Array[int] = array(MAX_SEATS)  # by seat: one more than the feature that it may not use
    shunned: Array[int] = array(MAX_SHUNNED)  # the same, of a bot that decides `without` them
    ban_met: int
    offers: Array[_Offer] = array(MAX_OFFERS + 1)  # `offer_if` writes one that it may drop.

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def __getitem__(self, position: int) -> int: ...
        def __iter__(self) -> Iterator[int]: ...


@kernel
def withdraw_all(moves: Moves) -> None:
    moves.count = 0
    moves.offered = 0
    moves.has_sets = False


@kernel
def offer_each(moves: Moves, base: int, members: int) -> None:
    """Offer the move `base + member` for each member of a bit set, which may be empty.

    >>> offer_each(moves, 100, 0b101)
    >>> list(moves)
    [100, 102]
    """
    moves.has_sets = True
    _add(moves, base, members, True)


@kernel
def _add(moves: Moves, base: int, members: int, is_kept: bool) -> None:
    if is_checked(moves) and moves.offered == MAX_OFFERS and is_kept:
        raise IndexError(_TOO_MANY)
    group = moves.offers[moves.offered]
    group.first = base
    group.members = members
    group.before = moves.count
    moves.offered += is_kept
    moves.count += is_kept * bitsets.size(members)


@kernel
def offer(moves: Moves, move: int) -> None:
    """Make a move legal. A move is any whole number that `apply` understands.

    >>> offer(moves, 7)
    >>> list(moves)
    [7]
    """
    _add(moves, move, 1, True)


@kernel
def offer_if(moves: Moves, is_legal: bool, move: int) -> None:
    """As `offer` under an `if`, and faster where the processor cannot guess the answer.

    >>> offer_if(moves, False, 7)
    >>> offer_if(moves, True, 8)
    >>> list(moves)
    [8]
    """
    _add(moves, move, 1, bool(is_legal))


@kernel
def move_at(moves: Moves, position: int) -> int:
    """The move at a position from 0 to `moves.count` - 1."""
    if not moves.has_sets:
        if moves.offered == 2:  # Read from fixed places, a yes and a no stay in registers.
            passive, other = moves.offers[0].first, moves.offers[1].first
            return other if position else passive
        return moves.offers[position].first
    found = 0
    for later in range(1, moves.offered):
        found += moves.offers[later].before <= position
    group = moves.offers[found]
    return group.first + bitsets.nth(group.members, position - group.before)


@kernel
def is_offered(moves: Moves, move: int) -> bool:
    found = False
    for group in range(moves.offered):
        member = move - moves.offers[group].first
        if 0 <= member < bitsets.CAPACITY:
            found |= bitsets.has(moves.offers[group].members, member)
    return found


@kernel
def banned(moves: Moves, seat: int) -> int:
    """The feature that `impact` keeps a seat from using, or NO_FEATURE.

    >>> banned(moves, 0) == NO_FEATURE
    True
    """
    return moves.bans[seat] + NO_FEATURE


@kernel
def banned_set(moves: Moves, seat: int, first: int = 0) -> int:
    """All the features that the seat to move may not use, as a bit set of those from `first` on.

    >>> banned_set(moves, 0)
    0
    """
    features = 0
    for k in range(MAX_SHUNNED + 1 if moves.bans[seat] else 0):
        member = (moves.shunned[k - 1] if k else moves.bans[seat]) + NO_FEATURE - first
        features |= bitsets.only(member) if 0 <= member < bitsets.CAPACITY else 0
    return features


@kernel
def has_bans(moves: Moves) -> bool:
    return any(moves.bans)


def _length(moves: Moves) -> int:
    return moves.count


def _item(moves: Moves, position: int) -> int:
    if is_checked(moves) and not 0 <= position < moves.count:
        raise IndexError("an index is outside the legal moves.")
    return move_at(moves, position)


AS_A_LISTING = LISTINGS[tuple(Moves.__annotations__)] = (_length, _item)
