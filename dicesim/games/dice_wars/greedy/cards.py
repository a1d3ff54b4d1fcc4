"""What it is worth to field a unit or to attach gear, with the attack that follows."""

from dicesim.games.dice_wars.greedy import front as fronts
from dicesim.games.dice_wars.greedy.front import Front, larger
from dicesim.games.dice_wars.greedy.tastes import Tastes
from dicesim.games.dice_wars.state import (
    Deck,
    Packed,
    Player,
    State,
    free_places,
    places_held,
    unplayed_gear,
)
from dicesim.kit import Array, Record, array, kernel
from dicesim.kit.bits import CAPACITY, either, has, lowest, only, size

_HUNGRY_PILE = 2  # units, from which it thinks of the last ones that it will hold


class Terms(Record):
    """What is the same for every card of one decision."""

    fielding: float
    by_value: float
    by_exposure: float
    hero: float
    hunger: float
    last_unit: float
    gear: Array[float] = array(2)  # a Power, and a Shield


class Host(Record):
    """A unit on the field, or one that could be."""

    value: int
    strength: int
    is_hero: bool
    is_ready: bool
    outmatched_by: int  # a set of targets
    standing: float  # the worth of fielding it, apart from its attack and from those
    first: float  # the gain of its best attack
    target: int  # of that
    second: float  # and of its best on another target
    destroys: int  # the set of the targets that fall to its best attack
    takes: Array[float] = array(2)  # its part in the worth of a Power, and of a Shield


class Gear(Record):
    value: int
    is_a_shield: int
    worth: float  # apart from its host


@kernel
def set_terms(
    state: State, rules: Packed, tastes: Tastes, me: Player, front: Front, terms: Terms
) -> None:
    deck, theirs = rules.decks[me.entrant], fronts.rivals_deck(state, rules, front)
    is_late, is_a_crowd = me.unit_pile == 0, front.is_a_crowd
    base = tastes.fielding + tastes.field_company * size(places_held(state, me))
    base += tastes.field_last_place * (size(free_places(state, me)) == 1)
    base += (
        tastes.field_lead + tastes.field_crowd_lead * is_a_crowd
    ) * front.lead + tastes.field_late * is_late
    base += tastes.field_few_rivals * front.per_rivals_unit + tastes.field_crowd * is_a_crowd
    terms.fielding = base + tastes.field_as[deck.power] + tastes.field_against[theirs.power]
    by_value = tastes.field_value + tastes.field_late_value * is_late
    terms.by_value = front.per_pip * (by_value + tastes.field_crowd_value * is_a_crowd)
    has_powers = (unplayed_gear(state.players[front.rival]) & theirs.powers) != 0
    terms.by_exposure = tastes.field_exposure + tastes.field_rivals_gear * has_powers
    terms.hero = tastes.field_hero + tastes.field_crowd_hero * is_a_crowd
    terms.hunger = tastes.hunger + tastes.hunger_crowd * is_a_crowd
    terms.last_unit = tastes.last_unit + tastes.last_unit_crowd * is_a_crowd
    left = tastes.gear_left * size(unplayed_gear(me)) / max(1, size(deck.powers | deck.shields))
    terms.gear[0] = left + tastes.power + tastes.power_crowd * is_a_crowd
    terms.gear[1] = left + tastes.shield + tastes.shield_crowd * is_a_crowd


@kernel
def _outmatching(front: Front, value: int, is_hero: bool) -> int:
    found = 0
    for k in range(front.padded):
        enemy = front.targets[k]
        found |= fronts.beats(enemy.strength, enemy.is_hero, value, is_hero) << k
    return found & front.left


@kernel
def _as_a_host(tastes: Tastes, front: Front, exposed: float, has_shield: bool, host: Host) -> None:
    host.takes[0] = tastes.power_exposure * exposed + tastes.power_shielded * has_shield
    worth = tastes.shield_host * host.strength * front.per_pip + tastes.shield_exposure * exposed
    worth += tastes.shield_outmatched * ((host.outmatched_by & ~host.destroys) != 0)
    host.takes[1] = worth + tastes.shield_alone * ((front.left & ~host.destroys) == 0)


@kernel
def see_unit(
    state: State, rules: Packed, tastes: Tastes, front: Front, place: int, host: Host
) -> None:
    unit = state.units[place]
    host.strength, host.is_hero = unit.value + unit.power, unit.is_hero
    host.is_ready, host.first = has(state.ready, place), front.busy[place % len(front.busy)]
    host.outmatched_by, host.destroys = _outmatching(front, unit.value, unit.is_hero), 0
    exposed = fronts.exposure(state, rules, front, unit.value, unit.is_hero)
    _as_a_host(tastes, front, exposed, unit.shield > 0, host)


@kernel
def see_card(
    state: State, rules: Packed, tastes: Tastes, front: Front, terms: Terms, card: int, host: Host
) -> None:
    """A unit card of the bot's own, as it would stand on the field."""
    deck = rules.decks[state.players[front.seat].entrant]
    value, is_hero, is_ready = (
        deck.unit_value[card],
        has(deck.heroes, card),
        not rules.summoning_sickness,
    )
    exposed = fronts.exposure(state, rules, front, value, is_hero)
    loss, first, second, chosen = (
        fronts.loss_of(tastes, front, value, is_hero, exposed),
        0.0,
        0.0,
        0,
    )
    for k in range(front.padded if is_ready else 0):
        gain = fronts.gain(front.targets[k], value, is_hero, loss)
        chosen, second = (
            either(gain > first, k, chosen),
            larger(second, gain if gain < first else first),
        )
        first = larger(gain, first)
    host.value, host.strength, host.is_hero, host.is_ready = value, value, is_hero, is_ready
    host.first, host.second, host.target = first, second, chosen
    host.destroys = either((first > 0) & (front.targets[chosen].shield == 0), only(chosen), 0)
    host.outmatched_by = _outmatching(front, value, is_hero)
    host.standing = terms.fielding + terms.by_value * value + terms.hero * is_hero
    host.standing += terms.by_exposure * exposed + tastes.field_unbeatable * (exposed == 0)
    _as_a_host(tastes, front, exposed, False, host)


@kernel
def of_one_unit(tastes: Tastes, host: Host) -> float:
    is_outmatched = (host.outmatched_by & ~host.destroys) != 0
    return host.standing + host.first + tastes.field_outmatched * is_outmatched


@kernel
def of_two_units(tastes: Tastes, front: Front, one: Host, other: Host) -> float:
    apart = larger(one.first + other.second, other.first + one.second)
    attacks = larger(apart, (one.first + other.first) * (one.target != other.target))
    attacks = larger(attacks, larger(_in_turn(front, one, other), _in_turn(front, other, one)))
    left = ~(one.destroys | other.destroys)
    outmatched = int((one.outmatched_by & left) != 0) + int((other.outmatched_by & left) != 0)
    standing = one.standing + other.standing + tastes.field_both
    return standing + attacks + tastes.field_outmatched * outmatched


@kernel
def _in_turn(front: Front, breaker: Host, finisher: Host) -> float:
    """Where one breaks a Shield, and the other destroys the unit behind it."""
    target, breaks = front.targets[breaker.target], (breaker.first > 0) & (breaker.destroys == 0)
    finishes = fronts.beats(finisher.value, finisher.is_hero, target.value, target.is_hero)
    return target.worth + breaker.first if breaks & finishes else 0.0


@kernel
def see_gear(
    state: State, rules: Packed, tastes: Tastes, front: Front, terms: Terms, card: int, gear: Gear
) -> None:
    deck = rules.decks[state.players[front.seat].entrant]
    gear.value, gear.is_a_shield = deck.gear_value[card], int(has(deck.shields, card))
    weaker = fronts.rivals_deck(state, rules, front).units_up_to[max(gear.value - 1, 0)]
    holds = tastes.shield_holds * size(front.rivals_units & weaker) * front.per_rivals_unit
    by_value = tastes.shield_value if gear.is_a_shield else tastes.power_value
    gear.worth = terms.gear[gear.is_a_shield] + by_value * gear.value * front.per_pip
    gear.worth += holds * gear.is_a_shield


@kernel
def of_gear(front: Front, gear: Gear, host: Host) -> float:
    more = fronts.best_clean_gain(front, host.strength + gear.value, host.is_hero) - host.first
    adds_to_the_attack = host.is_ready & (gear.is_a_shield == 0)
    return gear.worth + host.takes[gear.is_a_shield] + larger(more * adds_to_the_attack, 0.0)


@kernel
def lowest_or_blank(cards: int) -> int:
    """So that a loop may run on past the last card."""
    return lowest(cards | only(CAPACITY - 1))


@kernel
def of_the_rest(rules: Packed, terms: Terms, me: Player, deck: Deck, fielded: int) -> float:
    """Of the units that it has yet to play, once this set of them is gone: will it starve?"""
    if size(me.unit_pile) > _HUNGRY_PILE:
        return 0.0
    rest = (me.unit_hand | me.unit_pile) & ~fielded
    misses = min(deck.unit_value[lowest_or_blank(rest)] - 1, rules.die_sides) / rules.die_sides
    starves = misses * misses * (misses * misses if rules.rerolls else 1.0)
    return terms.hunger * starves if rest else terms.last_unit
