"""What the deck power is worth, and its best use."""

from dicesim.games.dice_wars import moves as dw
from dicesim.games.dice_wars.greedy import cards
from dicesim.games.dice_wars.greedy import front as fronts
from dicesim.games.dice_wars.greedy.front import Front, Target, larger
from dicesim.games.dice_wars.greedy.plans import Plans
from dicesim.games.dice_wars.greedy.tastes import Tastes
from dicesim.games.dice_wars.state import (
    AGGRO,
    CONTROL,
    NO_POWER,
    SUSTAIN,
    Deck,
    Packed,
    State,
    places_held,
    unplayed_gear,
    unplayed_units,
)
from dicesim.kit import kernel
from dicesim.kit.bits import either, has, highest, lowest, only, without_lowest
from dicesim.kit.custom import subroutine


@subroutine
def hope_for_doubles(state: State, rules: Packed, tastes: Tastes, plans: Plans) -> None:
    """Fill in roughly what each double would bring."""
    me, front = state.players[state.active], plans.front
    deck = rules.decks[me.entrant]
    can_use = not state.power_used and deck.power != NO_POWER
    for double in range(1, rules.die_sides + 1):
        plans.hopes[double] = 0.0
    if can_use and deck.power in (AGGRO, CONTROL):
        for k in range(front.count):
            _hope_for_a_blow(state, rules, tastes, deck, k, plans)
    if can_use and deck.power != AGGRO:
        own = me.discards if deck.power == SUSTAIN else unplayed_units(me)
        own = either(dw.has_room(state, me), own, 0)
        up_to, values = deck.units_up_to, deck.unit_value
        if deck.power == CONTROL:
            own = unplayed_gear(me) & dw.gear_with_a_host(state, rules)
            up_to, values = deck.gear_up_to, deck.gear_value
        base = tastes.hope[deck.power] + tastes.hope_enemy[deck.power] * (front.left != 0)
        base *= (deck.power == SUSTAIN) | (not front.is_a_crowd)
        for double in range(1, rules.die_sides + 1):
            within = own & up_to[dw.reach_of(deck, double)]
            hope = (
                base + tastes.hope_value[deck.power] * values[highest(within | 1)] * front.per_pip
            )
            plans.hopes[double] = larger(plans.hopes[double], hope * (within != 0))


@kernel
def _hope_for_a_blow(
    state: State, rules: Packed, tastes: Tastes, deck: Deck, k: int, plans: Plans
) -> None:
    front, unit = plans.front, state.units[plans.front.targets[k].place]
    needs, merit = unit.shield, front.targets[k].breaking + tastes.strip_shield
    if deck.power == AGGRO:
        needs = unit.value
        merit = _of_slaying(rules, tastes, front, front.targets[k], unit.shield, has(front.left, k))
    for double in range(1, rules.die_sides + 1):
        is_in_reach = (needs > 0) & (needs <= dw.reach_of(deck, double))
        plans.hopes[double] = larger(plans.hopes[double], tastes.double * merit * is_in_reach)


@subroutine
def best_use(state: State, rules: Packed, tastes: Tastes, plans: Plans) -> int:
    """Once the front is surveyed."""
    me, front = state.players[state.active], plans.front
    deck = rules.decks[me.entrant]
    reach = dw.reach_of(deck, state.dice[0])
    cards.set_terms(state, rules, tastes, me, front, plans.terms)
    if deck.power not in (AGGRO, CONTROL):
        return _best_unit(state, rules, tastes, reach, plans)
    best, move = _best_blow(state, rules, tastes, deck.power, reach, front)
    gear = unplayed_gear(me) & deck.gear_up_to[reach] if deck.power == CONTROL else 0
    own = places_held(state, me) if gear else 0
    while own:
        place, own = lowest(own), without_lowest(own)
        cards.see_unit(state, rules, tastes, front, place, plans.host)
        for kind in (deck.powers, deck.shields):
            fitting = gear & kind & state.units[place].takes
            if fitting:
                card = highest(fitting)
                cards.see_gear(state, rules, tastes, front, plans.terms, card, plans.gear[0])
                merit = cards.of_gear(front, plans.gear[0], plans.host)
                merit += tastes.from_pile * has(me.gear_pile, card)
                if merit > best:
                    best, move = merit, dw.move_of(dw.ATTACH, 0, place, card)
    return move


@kernel
def _best_unit(state: State, rules: Packed, tastes: Tastes, reach: int, plans: Plans) -> int:
    me, front, host = state.players[state.active], plans.front, plans.host
    deck, best, move = rules.decks[me.entrant], 0.0, dw.PASS
    units = me.discards if deck.power == SUSTAIN else unplayed_units(me)
    units &= deck.units_up_to[reach] if dw.has_room(state, me) else 0
    while units:
        card, units = lowest(units), without_lowest(units)
        cards.see_card(state, rules, tastes, front, plans.terms, card, host)
        merit = cards.of_one_unit(tastes, host)
        if deck.power == SUSTAIN:
            merit += tastes.revive + tastes.revive_value * host.value * front.per_pip
            merit += tastes.revive_crowd * front.is_a_crowd
        else:
            merit += tastes.tempo + tastes.from_pile * has(me.unit_pile, card)
            merit += cards.of_the_rest(rules, plans.terms, me, deck, only(card))
            merit -= cards.of_the_rest(rules, plans.terms, me, deck, 0)
        if merit > best:
            best, move = merit, dw.move_of(dw.FIELD, 0, 0, card)
    return move


@kernel
def _best_blow(
    state: State, rules: Packed, tastes: Tastes, power: int, reach: int, front: Front
) -> tuple[float, int]:
    best, move = 0.0, dw.PASS
    for k in range(front.count):
        target, stands = front.targets[k], has(front.left, k)
        unit = state.units[target.place]
        if power == AGGRO:
            merit, action = _of_slaying(rules, tastes, front, target, unit.shield, stands), dw.SLAY
            merit *= unit.value <= reach
        else:
            of_power = max(0.01, tastes.strip_power * unit.power * front.per_pip * stands)
            of_shield = max(0.01, target.breaking + tastes.strip_shield)
            of_power, of_shield = (
                of_power * (0 < unit.power <= reach),
                of_shield * (0 < unit.shield <= reach),
            )
            merit = max(of_power, of_shield)
            action = dw.STRIP_POWER if of_power > of_shield else dw.STRIP_SHIELD
        if merit > best:
            best, move = merit, dw.move_of(action, 0, 0, target.place)
    return best, move


@kernel
def _of_slaying(
    rules: Packed, tastes: Tastes, front: Front, target: Target, shield: int, stands: bool
) -> float:
    if shield and rules.shield_stops_aggro:
        return target.breaking
    worth = target.worth + (fronts.of_a_shield(tastes, front, shield) if shield else 0.0)
    return max(0.01, worth * (tastes.slay if stands else tastes.slay_spare))
