"""What a player can expect of the rest of the game, and so what resources and faces are worth."""

from dicesim.games.dice_forge.bots.tastes import Tastes
from dicesim.games.dice_forge.rules import MAX_COST, MAX_KINDS, SIDES
from dicesim.games.dice_forge.state import (
    BOAR,
    CHOICE,
    EACH_TURN_MINOR,
    GAIN,
    GOLD,
    MIRROR,
    MOON,
    POINTS,
    SHIELD,
    SHIP,
    SUN,
    TRIPLE,
    Face,
    Packed,
    Player,
    State,
    face_of,
)
from dicesim.kit import Array, Record, array, kernel
from dicesim.kit.bits import lowest, without_lowest
from dicesim.kit.custom import subroutine, top

USUAL_ROLLS = 36  # in a game: the scale of `early`
NO_SIDE = -1
_MATCHED = 0.5  # how often a shield is taken to be matched


class Die(Record):
    worth: float  # of one roll
    triples: int
    weakest: int  # the side to replace, or NO_SIDE
    least: float  # its worth


class Outlook(Record):
    turns: int  # of the player's own, that have not begun
    rolls: float  # of each die, still to come
    early: float  # 1 at the start of a usual game, and 0 in the player's last turn
    held: Array[float] = array(4)  # the worth of a unit that is gained now
    spilled: float  # the share of that for one that will probably spill
    banned_faces: int  # bit sets
    banned_feats: int
    # The rest is filled in by `study_dice`.
    price: Array[float] = array(4)  # the worth of a unit that a face will yield
    income: Array[float] = array(4)  # of a divine blessing
    room: Array[float] = array(3)  # how much can be held to the next turn without spilling
    mirror: float  # the worth of one roll of it
    dice: Array[Die] = array(2)
    # For choosing among many
    worth: Array[float] = array(MAX_KINDS)
    best: Array[float] = array(MAX_COST + 1)
    basket: Array[int] = array(MAX_COST + 1)


@kernel
def look_ahead(state: State, rules: Packed, seat: int, tastes: Tastes, outlook: Outlook) -> None:
    to_last_turn = max(0, rules.turns - state.seats + seat + 1 - state.turn)
    outlook.turns = (to_last_turn + state.seats - 1) // state.seats
    outlook.rolls = (rules.turns - state.turn) * rules.blessings
    outlook.early = to_last_turn * rules.blessings / USUAL_ROLLS
    can_spend = outlook.turns > 0 or (seat == state.active and state.actions < 2)
    if can_spend:
        outlook.held[GOLD] = tastes.held_gold + tastes.held_gold_early * outlook.early
        outlook.held[SUN] = tastes.held_sun + tastes.held_sun_early * outlook.early
        outlook.held[MOON] = tastes.held_moon + tastes.held_moon_early * outlook.early
        if outlook.turns == 1:
            outlook.held[GOLD] *= tastes.last_gold
            outlook.held[SUN] *= tastes.last_sun
            outlook.held[MOON] *= tastes.last_moon
    else:
        outlook.held[GOLD] = outlook.held[SUN] = outlook.held[MOON] = 0.0
    outlook.held[POINTS], outlook.spilled = 1, tastes.spilled


@kernel
def worth_of_gain(
    me: Player, tastes: Tastes, outlook: Outlook, resource: int, amount: int
) -> float:
    """Of an amount that comes now, as far as the cap or a hammer takes it."""
    if resource == POINTS:
        return float(amount)
    kept = min(amount, me.caps[resource] - me.goods[resource])
    worth = kept * outlook.held[resource]
    if resource == GOLD and me.hammer_room:
        return max(amount * tastes.hammering, worth + (amount - kept) * tastes.hammering)
    return worth


@subroutine
def study_dice(state: State, rules: Packed, me: Player, tastes: Tastes, outlook: Outlook) -> None:
    for die in range(2):
        for side in range(SIDES):
            face = rules.faces[face_of(me.sides[die][side])]
            outlook.dice[die].triples += face.effect == TRIPLE
            share = (1.0 if face.effect == GAIN else 0.0 if face.effect == SHIP else 0.4) / SIDES
            for resource in range(4):
                outlook.income[resource] += share * face.gives[resource]
    useful = outlook.early * USUAL_ROLLS / max(outlook.rolls, 1)  # Later shards buy nothing.
    gold = useful * (tastes.gold + tastes.gold_early * outlook.early)
    outlook.price[GOLD] = max(gold, tastes.gold_with_hammer) if me.hammer_room else gold
    sun, moon = (
        tastes.sun + tastes.sun_early * outlook.early,
        tastes.moon + tastes.moon_early * outlook.early,
    )
    outlook.price[SUN] = useful * sun / (1 + tastes.glut * outlook.income[SUN])
    outlook.price[MOON] = useful * moon / (1 + tastes.moon_glut * outlook.income[MOON])
    outlook.price[POINTS] = tastes.points
    for resource in range(POINTS):
        coming = outlook.income[resource] * rules.blessings * state.seats
        spill = (tastes.spill_gold, tastes.spill, tastes.spill_moon)[resource]
        outlook.room[resource] = max(0.0, me.caps[resource] - spill * coming)
    held = me.held & rules.reinforcements
    while held:
        feat = rules.feats[lowest(held)]
        if feat.effect == EACH_TURN_MINOR:
            outlook.rolls += me.cards[lowest(held)] * feat.times * outlook.turns / 2
        held = without_lowest(held)
    outlook.mirror = _worth_of_a_mirror(state, rules, tastes, outlook)
    for die in range(2):
        _study_die(rules, me.sides[die], tastes, outlook, outlook.dice[die])


@kernel
def _worth_of_a_mirror(state: State, rules: Packed, tastes: Tastes, outlook: Outlook) -> float:
    """It copies the best of the rivals' dice, which lies between their mean and their best face."""
    total = most = 0.0
    for seat in range(state.seats):
        for die in range(2 if seat != top(state).seat else 0):
            for side in range(SIDES):
                face = rules.faces[face_of(state.players[seat].sides[die][side])]
                worth = worth_of_face(rules, face, tastes, outlook)
                total, most = total + worth, max(most, worth)
    dice = 2 * (state.seats - 1)
    mean, nearness = total / (dice * SIDES), (dice - 1) / (dice + 2)
    return tastes.mirror * (mean + nearness * (most - mean)) + tastes.mirror_early * outlook.early


@kernel
def _study_die(
    rules: Packed, sides: Array[int], tastes: Tastes, outlook: Outlook, die: Die
) -> None:
    die.weakest = NO_SIDE
    for side in range(SIDES):
        face = rules.faces[face_of(sides[side])]
        worth = worth_of_face(rules, face, tastes, outlook)
        die.worth += worth / SIDES
        if face.effect == TRIPLE:
            worth += 100  # Its worth lies in the other die.
        if face.effect != BOAR and (die.weakest == NO_SIDE or worth < die.least):
            die.weakest, die.least = side, worth


@kernel
def worth_of_face(rules: Packed, face: Face, tastes: Tastes, outlook: Outlook) -> float:
    """Of one roll of it, beside a die that is no x3."""
    total = most = 0.0
    for resource in range(4):
        total += face.gives[resource] * outlook.price[resource]
        most = max(most, face.gives[resource] * outlook.price[resource])
    if face.effect == GAIN:
        return total
    if face.effect in (CHOICE, BOAR):
        return most + 0.1 * (total - most)
    if face.effect == SHIELD:
        return _MATCHED * rules.shield_points * outlook.price[POINTS] + (1 - _MATCHED) * total
    if face.effect == MIRROR:
        return outlook.mirror
    return tastes.ship_early * outlook.early if face.effect == SHIP else 0.0


@subroutine
def best_forging(rules: Packed, face: Face, tastes: Tastes, outlook: Outlook) -> tuple[float, int]:
    """What a new face adds over all the rolls still to come, and the die to put it on."""
    worth, best, where = worth_of_face(rules, face, tastes, outlook), -1e9, 0
    for number in range(2):
        die, other = outlook.dice[number], outlook.dice[1 - number]
        own = 2 * other.worth * tastes.triple if face.effect == TRIPLE else worth
        gain = (own - die.least) * (1 + 2 * other.triples / SIDES)
        if die.worth > other.worth and face.effect != TRIPLE:
            gain += tastes.focus
        if die.weakest != NO_SIDE and gain > best:
            best, where = gain, number
    return best * outlook.rolls / SIDES, where


@kernel
def cost_of(outlook: Outlook, resource: int, held: int, spent: int) -> float:
    """Of spending in one's own turn. What would spill is cheap, and the last turn is free."""
    spilling = min(float(spent), max(0.0, held - outlook.room[resource]))
    units = spent - (1 - outlook.spilled) * spilling
    return units * outlook.held[resource] if outlook.turns else 0.0
