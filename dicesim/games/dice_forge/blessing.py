"""Rolls dice, and resolves a pair of faces in the order of the rules, from mirrors to Cerberus."""

from dicesim.games.dice_forge import goods, moves, tasks, tell
from dicesim.games.dice_forge.state import (
    BLANK,
    BOAR,
    BOTH_DICE,
    CHOICE,
    CYCLOPS,
    FROM_DICE,
    FROM_EFFECTS,
    GAIN,
    GOLD,
    INCOME,
    MIRROR,
    MOON,
    NO_FEAT,
    POINTS,
    SENTINEL,
    SHIELD,
    SHIP,
    SUN,
    TRIPLE,
    Face,
    Packed,
    State,
    card_of,
    face_of,
    holder_of,
    is_tied,
)
from dicesim.kit import Array, Stream, kernel, roll_face
from dicesim.kit.bits import has, only
from dicesim.kit.custom import push, subroutine

_SHARDS, _GOLD = 1 << SUN | 1 << MOON, 1 << GOLD


@kernel
def roll_dice(state: State, seat: int, which: int, chance: Stream) -> None:
    for die in range(2):
        if which in (die, BOTH_DICE):
            state.showing[2 * seat + die] = roll_face(chance, state.players[seat].sides[die])
    for place in range(2 * state.seats):  # `copy` would wait for the two stores above.
        state.as_rolled[place] = state.showing[place]
    tell.roll(state, seat, which)


@subroutine
def roll_around(state: State, first: int, task: int, chance: Stream) -> None:
    """All roll, from `first` seats after the active one, and then each does the task in turn."""
    for later in range(first, state.seats):
        roll_dice(state, _seat_after(state, later), BOTH_DICE, chance)
    for later in range(state.seats - 1, first - 1, -1):
        if task != tasks.PICK_PAIR:  # which the Satyrs' buyer does for them
            push(state, task, _seat_after(state, later), BOTH_DICE, NO_FEAT)


@kernel
def _seat_after(state: State, later: int) -> int:
    seat = state.active + later
    return seat if seat < state.seats else seat - state.seats


@kernel
def resolve(state: State, rules: Packed, seat: int, which: int, feat: int, is_loss: bool) -> None:
    roll = state.roll
    roll.seat, roll.converting, roll.is_loss, roll.may_repeat = seat, feat, is_loss, not is_loss
    for die in range(2):
        roll.rolled[die] = state.showing[2 * seat + die] if which in (die, BOTH_DICE) else BLANK
    settle_mirrors(state, rules)


@kernel
def resolve_borrowed(state: State, rules: Packed, seat: int, first: int, second: int) -> None:
    """The dice at two places, for the buyer of the Satyrs."""
    roll = state.roll
    roll.seat, roll.converting, roll.is_loss, roll.may_repeat = seat, NO_FEAT, False, False
    roll.rolled[0], roll.rolled[1] = state.showing[first], state.showing[second]
    settle_mirrors(state, rules)


@kernel
def settle_mirrors(state: State, rules: Packed) -> None:
    roll = state.roll
    roll.copied = 0
    push(state, tasks.READ_FACES, roll.seat, 0, 0)
    for die in (1, 0):
        roll.sides[die] = roll.rolled[die]
        if rules.faces[face_of(roll.rolled[die])].effect == MIRROR:
            roll.sides[die] = BLANK  # unless there is something to copy
            push(state, tasks.COPY, roll.seat, die, 0)


@kernel
def copy_face(state: State, rules: Packed, die: int, place: int) -> None:
    state.roll.sides[die] = moves.in_the_mirror(state, rules, place)
    state.roll.copied |= only(place)


@kernel
def read_faces(state: State, rules: Packed) -> None:
    """Note any x3, and ask for the choices."""
    roll = state.roll
    first, second = rules.faces[face_of(roll.sides[0])], rules.faces[face_of(roll.sides[1])]
    roll.times = 3 if TRIPLE in (first.effect, second.effect) else 1
    push(state, tasks.WEIGH_SHIELDS, roll.seat, 0, 0)
    for die in (1, 0):
        face = second if die else first
        for resource in range(4):
            roll.yields[die][resource] = face.gives[resource] * roll.times * (face.effect == GAIN)
        if face.effect in (CHOICE, BOAR):
            for _ in range(roll.times if rules.triple_split else 1):
                push(state, tasks.PICK, roll.seat, die, 1 if rules.triple_split else roll.times)


@kernel
def pick(state: State, rules: Packed, die: int, resource: int, times: int) -> None:
    face = rules.faces[face_of(state.roll.sides[die])]
    state.roll.yields[die][resource] += face.gives[resource] * times


@kernel
def weigh_shields(state: State, rules: Packed) -> None:
    """And then ask what is to be converted."""
    roll = state.roll
    for die in range(2):
        face, other = rules.faces[face_of(roll.sides[die])], face_of(roll.sides[1 - die])
        if face.effect == SHIELD:
            if rules.faces[other].effect != SHIELD and _matches(face, roll.yields[1 - die]):
                tell.match_shield(roll, die)
                roll.yields[die][POINTS] = rules.shield_points
            else:
                for resource in range(4):
                    roll.yields[die][resource] = face.gives[resource] * roll.times
    push(state, tasks.COLLECT, roll.seat, 0, 0)
    if roll.converting != NO_FEAT:
        _ask_to_convert(state, rules)


@kernel
def _matches(shield: Face, yields: Array[int]) -> bool:
    """Whether the other die yields the shield's resource."""
    is_matched = False
    for resource in range(4):
        is_matched |= shield.gives[resource] > 0 and yields[resource] > 0
    return is_matched


@subroutine
def _ask_to_convert(state: State, rules: Packed) -> None:
    roll = state.roll
    effect = rules.feats[roll.converting].effect
    eligible = _SHARDS if effect == SENTINEL else _GOLD if effect == CYCLOPS else 0
    for die in (1, 0):
        given = 0
        for resource in (MOON, SUN, GOLD):
            if has(eligible, resource) and roll.yields[die][resource] > 0:
                given |= only(resource)
                if rules.convert_per_unit:
                    push(state, tasks.CONVERT, roll.seat, die, only(resource))
        if given and not rules.convert_per_unit:
            push(state, tasks.CONVERT, roll.seat, die, given)


@kernel
def convert(state: State, rules: Packed, die: int, resources: int, all_or_units: int) -> None:
    yields = state.roll.yields[die]
    for resource in range(POINTS):
        if has(resources, resource):
            units = all_or_units * (1 if rules.convert_per_unit else yields[resource])
            yields[resource] -= units
            yields[POINTS] += units * rules.feats[state.roll.converting].gives[POINTS]


@kernel
def collect(state: State, rules: Packed) -> None:
    roll = state.roll
    if roll.may_repeat and state.players[roll.seat].cerberus_tokens:
        push(state, tasks.REPEAT, roll.seat, 0, 0)
    for die in (1, 0):
        side = roll.sides[die]
        if is_tied(side):
            for _ in range(roll.times):
                push(state, tasks.PICK_GIFT, holder_of(side), card_of(side), FROM_EFFECTS)
    for die in (1, 0):
        face = rules.faces[face_of(roll.sides[die])]
        if face.effect == SHIP and not roll.is_loss:
            discount = face.gives[GOLD] * roll.times
            if roll.yields[1 - die][GOLD] and moves.can_sail(state, rules, roll.seat, discount):
                push(state, tasks.ORDER, roll.seat, discount, 0)
                return
            push(state, tasks.SAIL, roll.seat, discount, 0)
    push(state, tasks.TAKE_YIELDS, roll.seat, 0, 0)


@kernel
def put_in_order(state: State, seat: int, discount: int, ship_first: bool) -> None:
    push(state, tasks.TAKE_YIELDS if ship_first else tasks.SAIL, seat, discount, 0)
    push(state, tasks.SAIL if ship_first else tasks.TAKE_YIELDS, seat, discount, 0)


@kernel
def take_yields(state: State) -> None:
    roll, me = state.roll, state.players[state.roll.seat]
    tell.collect(roll, me)
    for resource in range(4):
        amount = roll.yields[0][resource] + roll.yields[1][resource]
        if roll.is_loss:
            goods.lose(me, resource, amount)
        else:
            me.counters[INCOME + 4 * state.this_round + resource] += amount
            goods.gain(state, roll.seat, resource, amount, FROM_DICE)


@kernel
def repeat(state: State, rules: Packed) -> None:
    state.players[state.roll.seat].cerberus_tokens -= 1
    state.roll.may_repeat = rules.cerberus_stack
    settle_mirrors(state, rules)
