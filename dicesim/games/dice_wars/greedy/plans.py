"""The best one or two cards to play with each roll that may come.

A *plan* is one whole number, so that the largest is the best: its merit, then the value of its
first card, and then the move that plays that card with the first die.
"""

from dicesim.games.dice_wars import moves as dw
from dicesim.games.dice_wars.greedy import cards
from dicesim.games.dice_wars.greedy.cards import Gear, Host, Terms, lowest_or_blank
from dicesim.games.dice_wars.greedy.front import Front, larger
from dicesim.games.dice_wars.greedy.tastes import Tastes
from dicesim.games.dice_wars.rules import MAX_VALUE
from dicesim.games.dice_wars.state import Packed, Player, State, free_places, places_held
from dicesim.kit import Array, Record, array, kernel
from dicesim.kit.bits import either, has, lowest, more_bits, only, size, without_lowest
from dicesim.kit.custom import subroutine

_MOST_IN_HAND = 20
_MOVES, _VALUES, _STEPS_IN_A_UNIT = 1 << 16, 1 << 5, 1 << 16
_IMPOSSIBLE, _LEAST_MERIT = -1e6, -1e5
NO_PLAN = int(_LEAST_MERIT) * _STEPS_IN_A_UNIT * _VALUES * _MOVES


class _Play(Record):
    """One card on its own."""

    card: int
    value: int
    move: int
    missing: float  # _IMPOSSIBLE if the card is a blank, and else 0
    merit: float


class Plans(Record):
    front: Front
    terms: Terms
    position: int  # for which `best` holds
    # By the higher die and the lower, which is 0 once it is spent:
    best: Array[Array[int]] = array(MAX_VALUE + 1, MAX_VALUE + 1)
    hopes: Array[float] = array(MAX_VALUE + 1)  # by double
    host: Host
    new: Array[Host] = array(_MOST_IN_HAND)
    units: Array[_Play] = array(_MOST_IN_HAND)
    gear: Array[Gear] = array(_MOST_IN_HAND)
    attachments: Array[_Play] = array(_MOST_IN_HAND)


@kernel
def _plan(first: _Play, merit: float) -> int:
    return (int(merit * _STEPS_IN_A_UNIT) * _VALUES + first.value) * _MOVES + first.move


@kernel
def merit_of(plan: int) -> float:
    """0 where no card can be played."""
    return either(plan > NO_PLAN, plan, 0) * (1 / (_STEPS_IN_A_UNIT * _VALUES * _MOVES))


@kernel
def move_of(state: State, plan: int) -> int:
    """With the lower die, if that will do."""
    takes_the_lower = plan // _MOVES % _VALUES <= min(state.dice)
    die = (state.dice[1] < state.dice[0]) == takes_the_lower
    return plan % _MOVES | dw.move_of(0, int(die), 0, 0)


@subroutine
def best_card(
    state: State, rules: Packed, tastes: Tastes, reach: int, banned: int, plans: Plans
) -> int:
    """The plan of one card up to a value, once the front is surveyed."""
    me = state.players[state.active]
    deck, best = rules.decks[me.entrant], NO_PLAN
    units = me.unit_hand & deck.units_up_to[reach] & ~dw.banned_units(deck, banned)
    gear = me.gear_hand & deck.gear_up_to[reach] & ~dw.banned_gear(deck, banned)
    cards.set_terms(state, rules, tastes, me, plans.front, plans.terms)
    plans.terms.fielding -= cards.of_the_rest(rules, plans.terms, me, deck, 0)
    units = either(dw.has_room(state, me), units, 0)
    for k in range(size(units) if state.has_played else rules.hand_size):
        host, play, card = plans.new[k], plans.units[k], lowest_or_blank(units)
        cards.see_card(state, rules, tastes, plans.front, plans.terms, card, host)
        play.card, play.value, play.move = card, host.value, dw.move_of(dw.FIELD, 0, 0, card)
        play.missing, units = _IMPOSSIBLE * (units == 0), without_lowest(units)
        play.merit = cards.of_one_unit(tastes, host) + play.missing
        play.merit += cards.of_the_rest(rules, plans.terms, me, deck, only(card))
        best = max(best, _plan(play, play.merit))
    count = size(gear) if state.has_played else rules.hand_size
    for k in range(count):
        play, card = plans.attachments[k], lowest_or_blank(gear)
        cards.see_gear(state, rules, tastes, plans.front, plans.terms, card, plans.gear[k])
        play.card, play.value, play.move, play.merit = card, plans.gear[k].value, 0, _IMPOSSIBLE
        play.missing, gear = _IMPOSSIBLE * (gear == 0), without_lowest(gear)
    _find_hosts(state, rules, tastes, me, count, plans)
    for k in range(count):
        best = max(best, _plan(plans.attachments[k], plans.attachments[k].merit))
    return best


@kernel
def _find_hosts(
    state: State, rules: Packed, tastes: Tastes, me: Player, count: int, plans: Plans
) -> None:
    """For each gear card, the best of the units that are on the field."""
    own = either(count, places_held(state, me), 0)
    while own:
        place, own = lowest(own), without_lowest(own)
        cards.see_unit(state, rules, tastes, plans.front, place, plans.host)
        for k in range(count):
            play = plans.attachments[k]
            merit = cards.of_gear(plans.front, plans.gear[k], plans.host) + play.missing
            merit += _IMPOSSIBLE * (not has(state.units[place].takes, play.card))
            move = dw.move_of(dw.ATTACH, 0, place, play.card)
            play.move, play.merit = (
                either(merit > play.merit, move, play.move),
                larger(merit, play.merit),
            )


@subroutine
def make(state: State, rules: Packed, tastes: Tastes, banned: int, plans: Plans) -> None:
    """Fill in `best`, before the first card of a turn."""
    me, front, best = state.players[state.active], plans.front, plans.best
    deck, hand = rules.decks[me.entrant], rules.hand_size
    best_card(state, rules, tastes, rules.die_sides, banned, plans)
    for high in range(rules.die_sides + 1):
        for low in range(high + 1):
            best[high][low] = NO_PLAN
    no_room = _IMPOSSIBLE * (size(free_places(state, me)) < 2)
    no_room += cards.of_the_rest(
        rules, plans.terms, me, deck, 0
    )  # Each of two has had it taken off.
    for k in range(hand):
        play, host = plans.units[k], plans.new[k]
        _note(plans, play, 0, play.merit)
        for j in range(k):
            other = plans.units[j]
            merit = cards.of_two_units(tastes, front, host, plans.new[j]) + play.missing + no_room
            merit += cards.of_the_rest(
                rules, plans.terms, me, deck, only(play.card) | only(other.card)
            )
            _note(plans, play, other.value, merit)
        for j in range(hand):
            gear = plans.attachments[j]
            on_it = cards.of_gear(front, plans.gear[j], host) + tastes.gear_on_new + gear.missing
            _note(plans, play, gear.value, play.merit + larger(on_it, gear.merit))
    one_host = _IMPOSSIBLE * (size(places_held(state, me)) < 2)
    for k in range(hand if places_held(state, me) else 0):
        play = plans.attachments[k]
        _note(plans, play, 0, play.merit)
        for j in range(k):
            other, is_alike = (
                plans.attachments[j],
                plans.gear[j].is_a_shield == plans.gear[k].is_a_shield,
            )
            both = play.merit + other.merit + is_alike * (one_host + tastes.gear_alike)
            _note(plans, play, other.value, both)
    for high in range(1, rules.die_sides + 1):  # A roll allows all that a lower one does.
        so_far = NO_PLAN
        for low in range(high):
            so_far = best[high][low] = max(so_far, best[high][low], best[high - 1][low])
        best[high][high] = max(so_far, best[high][high])


@kernel
def _note(plans: Plans, first: _Play, second_value: int, merit: float) -> None:
    row, low = plans.best[max(first.value, second_value)], min(first.value, second_value)
    row[low] = max(row[low], _plan(first, merit))


@kernel
def position_of(state: State, me: Player, banned: int) -> int:
    """A mark that changes with all that the plans of a turn depend on, but not with the dice."""
    mark, places = state.turn * 8 + state.active, state.fielded
    for seat in range(state.seats):
        them = state.players[seat]
        mark = _mixed(
            _mixed(mark, them.unit_hand | them.unit_pile), them.gear_hand | them.gear_pile
        )
    while places:
        unit, place = state.units[lowest(places)], lowest(places)
        mark = _mixed(mark, ((place * 64 + unit.card) * 32 + unit.power) * 32 + unit.shield)
        places = without_lowest(places)
    return _mixed(_mixed(_mixed(mark, me.unit_hand), me.gear_hand), state.still_in * 256 + banned)


@kernel
def _mixed(mark: int, number: int) -> int:
    return more_bits(mark ^ number)
