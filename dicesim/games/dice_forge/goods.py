"""Gold, shards and points as they come and go: caps, hammers, and faces bought and forged."""

from dicesim.games.dice_forge import tasks, tell
from dicesim.games.dice_forge.rules import SIDES
from dicesim.games.dice_forge.state import (
    FORGINGS,
    FROM_HAMMERS,
    GOLD,
    LOST_TO_CAP,
    POINTS,
    POINTS_LOST,
    Packed,
    Player,
    State,
)
from dicesim.kit import kernel
from dicesim.kit.bits import only
from dicesim.kit.custom import push, subroutine


@subroutine
def gain(state: State, seat: int, resource: int, amount: int, source: int) -> None:
    """`source` is the counter for points. The holder of a hammer is asked where gold goes."""
    me = state.players[seat]
    if resource == POINTS:
        me.goods[POINTS] += amount
        me.counters[source] += amount
    elif resource == GOLD and (amount > 0) & (me.hammer_room > 0):
        push(state, tasks.SPLIT_GOLD, seat, amount, 0)
    else:
        _store(me, seat, resource, amount)


@kernel
def _store(me: Player, seat: int, resource: int, amount: int) -> None:
    kept = min(amount, me.caps[resource] - me.goods[resource])
    me.goods[resource] += kept
    me.counters[LOST_TO_CAP + resource] += amount - kept
    tell.overflow(seat, resource, amount - kept)


@kernel
def lose(me: Player, resource: int, amount: int) -> None:
    lost = min(amount, me.goods[resource])
    me.goods[resource] -= lost
    if resource == POINTS:
        me.counters[POINTS_LOST] += lost


@kernel
def split_gold(state: State, rules: Packed, seat: int, gold: int, to_hammer: int) -> None:
    me = state.players[seat]
    points = hammer_points(rules, me.hammered, to_hammer)
    me.hammered += to_hammer
    me.hammer_room -= to_hammer
    me.goods[POINTS] += points
    me.counters[FROM_HAMMERS] += points
    tell.hammer(rules, seat, me, to_hammer, points)
    _store(me, seat, GOLD, gold - to_hammer)


@kernel
def hammer_points(rules: Packed, hammered: int, more: int) -> int:
    """For the stages that some more gold completes."""
    points = 0
    for stage in range(hammered // rules.hammer_stage, (hammered + more) // rules.hammer_stage):
        points += rules.hammer_points[stage % 2]
    return points


@kernel
def take_face(state: State, face: int) -> None:
    state.faces_left[face] -= 1
    if state.faces_left[face] == 0:
        state.in_temple &= ~only(face)


@kernel
def buy_face(state: State, rules: Packed, seat: int, face: int, discount: int) -> None:
    state.players[seat].goods[GOLD] -= max(0, rules.faces[face].cost - discount)
    take_face(state, face)
    push(state, tasks.FORGE, seat, face, 0)


@kernel
def forge(state: State, seat: int, side: int, where: int) -> None:
    """`where` counts the sides of both dice."""
    me, die = state.players[seat], where // SIDES
    me.sides[die][where % SIDES] = state.showing[2 * seat + die] = side
    me.counters[FORGINGS] += 1
