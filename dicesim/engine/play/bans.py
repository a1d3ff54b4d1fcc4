"""Restricted play: takes the moves that use a banned feature off a seat's list."""

from collections.abc import Callable

from dicesim.engine.backend import return_checks
from dicesim.engine.game.contract import Packed, State
from dicesim.engine.game.moves import Moves
from dicesim.engine.kernel.bitsets import lowest, only, size, without_lowest

# A cell with bans has three more features. They count the decisions at which a ban has taken moves
# away, at which it has given way, and at which a bot has begun one of its own accord.
# `moves.ban_met` is the place of one, from the end.
TALLIED = ("(begins)", "(yields)", "(bars)")
BARRED, YIELDED, BEGUN = 1, 2, 3


def build_filter(feature_of: Callable[..., int]) -> Callable[[State, Packed, Moves, int], None]:
    """The offers keep their places, so that a bot finds them where it always does."""

    def allowed(state: State, rules: Packed, first: int, members: int, feature: int) -> int:
        rest = members
        while rest:
            if return_checks.whole(feature_of(state, rules, first + lowest(rest))) == feature:
                members &= ~only(lowest(rest))
            rest = without_lowest(rest)
        return members

    def take_out(state: State, rules: Packed, moves: Moves, feature: int) -> None:
        has_another = False
        for number in range(moves.offered):
            group = moves.offers[number]
            if allowed(state, rules, group.first, group.members, feature):
                has_another = True
                break
        if not has_another:
            moves.ban_met = YIELDED
            return
        count = 0
        for number in range(moves.offered):
            group = moves.offers[number]
            group.members = allowed(state, rules, group.first, group.members, feature)
            group.before, count = count, count + size(group.members)
        if count < moves.count:
            moves.count, moves.has_sets, moves.ban_met = count, True, BARRED

    return take_out
