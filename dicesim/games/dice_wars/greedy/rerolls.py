"""Which dice `greedy` rolls again."""

from dicesim.games.dice_wars import moves as dw
from dicesim.games.dice_wars.greedy import worth
from dicesim.games.dice_wars.state import (
    AGGRO,
    CONTROL,
    NO_POWER,
    SUSTAIN,
    TEMPO,
    Deck,
    Packed,
    Player,
    State,
    could_starve,
    free_places,
    unplayed_gear,
    unplayed_units,
)
from dicesim.kit import kernel
from dicesim.kit.bits import either, highest, lowest, only, size, without_lowest

_STARVING = -2_000  # outweighs any cards


@kernel
def best_reroll(state: State, rules: Packed, me: Player, deck: Deck) -> int:
    """The choice with the best expected plays and deck power, as if it were the last reroll."""
    first, second, sides = state.dice[0], state.dice[1], rules.die_sides
    room = 0 if worth.holds_back(state, me) else size(free_places(state, me))
    hand = (me.unit_hand if room else 0, me.gear_hand, dw.gear_with_a_host(state, rules), room)
    is_hungry = could_starve(state, me)
    again_first = again_second = again_both = keep = 0
    for high in range(1, sides + 1):
        power = _worth_of_power(state, rules, me, deck, high)
        for low in range(1, high + 1):
            plays = _worth_of_plays(deck, hand, high, low)
            if is_hungry and not dw.holds_matching_unit(rules, me, deck, high, low):
                plays = _STARVING
            keep += either(_is_same_roll(high, low, first, second), plays, 0)
            roll = plays + either(low == high, power, 0)
            again_both += either(low == high, roll, 2 * roll)  # Unequal dice come in two orders.
            again_first += either(_shows(high, low, second), roll, 0)
            again_second += either(_shows(high, low, first), roll, 0)
    which, best = 0, keep * sides
    if again_first > best:
        which, best = dw.FIRST_DIE, again_first
    if again_second > best:
        which, best = dw.SECOND_DIE, again_second
    if again_both > best * sides:
        which = dw.BOTH_DICE
    return dw.move_of(dw.ROLL_AGAIN, 0, 0, which) if which else dw.PASS


@kernel
def _is_same_roll(high: int, low: int, first: int, second: int) -> bool:
    return (high == max(first, second)) & (low == min(first, second))


@kernel
def _shows(high: int, low: int, face: int) -> bool:
    return (low == face) | (high == face)


@kernel
def _worth_of_plays(deck: Deck, hand: tuple[int, int, int, int], high: int, low: int) -> int:
    """The best unit, or else the best gear, for the higher die and then for the lower."""
    units, gear, hosted, room = hand
    total = 0
    for die in (high, low):
        if units & deck.units_up_to[die]:
            card = highest(units & deck.units_up_to[die])
            total += worth.of_unit_card(deck, card)
            units = units & ~only(card) if room > 1 else 0
            hosted = gear  # A new unit takes any.
        elif gear & hosted & deck.gear_up_to[die]:
            card = highest(gear & hosted & deck.gear_up_to[die])
            total += worth.of_gear(deck.gear_value[card])
            gear &= ~only(card)
    return total


@kernel
def _worth_of_power(state: State, rules: Packed, me: Player, deck: Deck, double: int) -> int:
    if state.power_used or deck.power == NO_POWER:
        return 0
    if deck.power == TEMPO and worth.holds_back(state, me):
        return 0
    reach = dw.reach_of(deck, double)
    if deck.power not in (AGGRO, CONTROL):
        units = me.discards if deck.power == SUSTAIN else unplayed_units(me)
        units &= deck.units_up_to[reach] if dw.has_room(state, me) else 0
        return worth.of_unit_card(deck, highest(units)) if units else 0
    best = 0
    if deck.power == CONTROL:
        gear = unplayed_gear(me) & deck.gear_up_to[reach]
        gear &= dw.gear_with_a_host(state, rules)
        best = worth.of_gear(deck.gear_value[highest(gear)]) if gear else 0
    others = dw.enemies(state, me)
    while others:
        unit = state.units[lowest(others)]
        others = without_lowest(others)
        if deck.power == AGGRO:
            best = max(best, either(unit.value <= reach, worth.to_aggro(rules, unit), 0))
        else:
            best = max(best, either(unit.power <= reach, worth.of_gear(unit.power), 0))
            best = max(best, either(unit.shield <= reach, worth.of_gear(unit.shield), 0))
    return best
