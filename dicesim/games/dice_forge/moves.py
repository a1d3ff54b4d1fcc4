"""What a player of Dice Forge may do at each decision, and how a move is written as a number."""

from dicesim.games.dice_forge import tasks
from dicesim.games.dice_forge.rules import MAX_COST, SIDES
from dicesim.games.dice_forge.state import (
    BOAR,
    GOLD,
    MIRROR,
    MOON,
    SUN,
    Packed,
    Player,
    State,
    face_of,
)
from dicesim.kit import NO_FEATURE, Array, Moves, kernel
from dicesim.kit.bits import has, lowest, offer_each, only, without_lowest
from dicesim.kit.custom import Task, subroutine, top

# A move is an action and a subject. The subject of ANSWER is whatever the decision asks for.
PASS = 0
BUY, PERFORM, USE, TAKE, ANSWER = range(1, 6)
YES = ANSWER << 6 | 1


@kernel
def move_of(action: int, subject: int) -> int:
    return action << 6 | subject


@kernel
def action_of(move: int) -> int:
    return move >> 6


@kernel
def subject_of(move: int) -> int:
    return move & 63


@kernel
def feature_of(state: State, rules: Packed, move: int) -> int:
    if action_of(move) in (BUY, TAKE):
        return rules.faces[subject_of(move)].feature
    return rules.feats[subject_of(move)].feature if action_of(move) == PERFORM else NO_FEATURE


@subroutine
def legal(state: State, rules: Packed, moves: Moves) -> None:
    task = top(state)
    me, kind = state.players[task.seat], task.kind
    if kind == tasks.PICK_FACE:
        offer_each(moves, move_of(TAKE, 0), _left_in_gardens(state, rules, task.subject))
    elif kind in (
        tasks.ACT,
        tasks.OFFER_MORE,
        tasks.SAIL,
        tasks.REINFORCE,
        tasks.EXTRA,
        tasks.END_TURN,
    ):
        offer_each(moves, PASS, 1)
        offer_each(moves, move_of(BUY, 0), faces_on_sale(state, rules, task))
        offer_each(
            moves, move_of(PERFORM, 0), feats_in_reach(state, rules, me) if kind == tasks.ACT else 0
        )
        offer_each(moves, move_of(USE, 0), usable(state, rules, task))
        offer_each(moves, YES, int(kind == tasks.EXTRA and _can_pay_for_extra(rules, me)))
    else:
        offer_each(moves, move_of(ANSWER, 0), _answers(state, rules, task))


@subroutine
def has_choice(state: State, rules: Packed, task: Task) -> bool:
    """Of the decisions that are passed over without one."""
    me = state.players[task.seat]
    if task.kind == tasks.COPY:
        return mirror_targets(state, rules) != 0
    if task.kind == tasks.PICK_FACE:
        return _left_in_gardens(state, rules, task.subject) != 0 and can_forge(rules, me)
    if task.kind == tasks.REPEAT:
        return me.cerberus_tokens > 0
    if task.kind == tasks.EXTRA and _can_pay_for_extra(rules, me):
        return True
    return faces_on_sale(state, rules, task) != 0 or usable(state, rules, task) != 0


@kernel
def _left_in_gardens(state: State, rules: Packed, feat: int) -> int:
    """The set of the faces that a feat can still forge."""
    return state.in_temple & rules.feats[feat].faces


@kernel
def _can_pay_for_extra(rules: Packed, me: Player) -> bool:
    return me.goods[SUN] >= rules.extra_action_sun


@kernel
def _answers(state: State, rules: Packed, task: Task) -> int:
    """As a set. The first is the most passive."""
    kind, me = task.kind, state.players[task.seat]
    if kind == tasks.PICK:
        return _resources_in(rules.faces[face_of(state.roll.sides[task.subject])].gives)
    if kind == tasks.PICK_GIFT:
        return _resources_in(rules.feats[task.subject].gives)
    if kind == tasks.FORGE:
        return _replaceable(rules, me)
    if kind == tasks.SPLIT_GOLD:
        return _up_to(min(task.subject, me.hammer_room))
    if kind == tasks.COPY:
        return mirror_targets(state, rules)
    if kind == tasks.CONVERT and rules.convert_per_unit:
        return _up_to(state.roll.yields[task.subject][lowest(task.detail)])
    if kind == tasks.PICK_RIVAL:
        return _up_to(state.seats - 1) & ~only(task.seat)
    if kind == tasks.PICK_PAIR:
        places, pairs = _rivals_dice(state, task.seat), 0
        for first in range(2 * state.seats - 1):
            pairs |= (places & ~_up_to(first)) << 8 * first if has(places, first) else 0
        return pairs
    return 0b11  # no or yes; the light die or the dark one


@kernel
def _up_to(most: int) -> int:
    return only(most + 1) - 1


@kernel
def _own_dice(seat: int) -> int:
    """As a set of places."""
    return 0b11 << 2 * seat


@kernel
def _rivals_dice(state: State, seat: int) -> int:
    return _up_to(2 * state.seats - 1) & ~_own_dice(seat)


@kernel
def _resources_in(gives: Array[int]) -> int:
    resources = 0
    for resource in range(4):
        resources |= only(resource) if gives[resource] else 0
    return resources


@subroutine
def _replaceable(rules: Packed, me: Player) -> int:
    """The sides of both dice, without the boars. Of equal faces on a die, the first."""
    sides = 0
    for die in range(2):
        seen = 0
        for side in range(SIDES):
            face = face_of(me.sides[die][side])
            is_new = (not has(seen, face)) & (rules.faces[face].effect != BOAR)
            sides |= is_new << die * SIDES + side
            seen |= only(face)
    return sides


@kernel
def can_forge(rules: Packed, me: Player) -> bool:
    return rules.faces[face_of(me.sides[0][0])].effect != BOAR or _replaceable(rules, me) != 0


@kernel
def faces_for(state: State, rules: Packed, me: Player, gold: int) -> int:
    return state.in_temple & rules.faces_up_to[min(gold, MAX_COST)] if can_forge(rules, me) else 0


@kernel
def faces_on_sale(state: State, rules: Packed, task: Task) -> int:
    if task.kind not in (tasks.ACT, tasks.OFFER_MORE, tasks.SAIL):
        return 0
    me = state.players[task.seat]
    discount = task.subject if task.kind == tasks.SAIL else 0
    bought = task.subject if task.kind == tasks.OFFER_MORE else 0
    return faces_for(state, rules, me, me.goods[GOLD] + discount) & ~bought


@kernel
def can_sail(state: State, rules: Packed, seat: int, discount: int) -> bool:
    me = state.players[seat]
    can_buy = faces_for(state, rules, me, me.goods[GOLD] + discount) != 0
    return can_buy or tritons(state, rules, seat) != 0


@kernel
def feats_for(state: State, rules: Packed, sun: int, moon: int) -> int:
    affordable = rules.feats_by_sun[min(sun, MAX_COST)] & rules.feats_by_moon[min(moon, MAX_COST)]
    return state.on_islands & affordable


@kernel
def feats_in_reach(state: State, rules: Packed, me: Player) -> int:
    return feats_for(state, rules, me.goods[SUN], me.goods[MOON])


@kernel
def tritons(state: State, rules: Packed, seat: int) -> int:
    return state.players[seat].ready & ~rules.reinforcements if seat == state.active else 0


@kernel
def usable(state: State, rules: Packed, task: Task) -> int:
    """The tokens and the reinforcements."""
    me, feats = state.players[task.seat], tritons(state, rules, task.seat)
    waiting = me.ready & rules.reinforcements if task.kind == tasks.REINFORCE else 0
    while waiting:
        if rules.feats[lowest(waiting)].pays_gold <= me.goods[GOLD]:
            feats |= only(lowest(waiting))
        waiting = without_lowest(waiting)
    return feats


@kernel
def in_the_mirror(state: State, rules: Packed, place: int) -> int:
    return state.as_rolled[place] if rules.mirror_snapshot else state.showing[place]


@subroutine
def mirror_targets(state: State, rules: Packed) -> int:
    """A set of places."""
    faces = 0
    for place in range(2 * state.seats):
        if rules.faces[face_of(in_the_mirror(state, rules, place))].effect != MIRROR:
            faces |= only(place)
    rivals_mirrors = _rivals_dice(state, state.roll.seat) & ~faces
    if rules.mirror_no_chain or not rivals_mirrors:
        faces &= ~_own_dice(state.roll.seat)
    return faces & ~state.roll.copied if rules.mirror_distinct else faces
