"""What the learned bot sees of Dice Wars: its own cards, and the two sides of the field."""

import numpy as np

from dicesim.games.dice_wars import field
from dicesim.games.dice_wars.moves import enemies
from dicesim.games.dice_wars.rules import MAX_UNITS
from dicesim.games.dice_wars.state import (
    BEGIN,
    Packed,
    Player,
    State,
    places_held,
    rivals_left,
    unplayed_gear,
    unplayed_units,
)
from dicesim.kit import Pile, Record, kernel, pile, put
from dicesim.kit.bits import has, lowest, only, size, without_lowest

_ROOM = 2 * MAX_UNITS  # Of more units or cards than this, the rest are not shown.


class Side(Record):
    deck_power: int
    in_reserve: int  # units in hand and in the pile
    gear_left: int
    at_risk: int  # units that some enemy could destroy
    bare: Pile[int] = pile(_ROOM, of=np.int8)  # units with no Shield: see `_code_of`
    shielded: Pile[int] = pile(_ROOM, of=np.int8)
    shields: Pile[int] = pile(_ROOM, of=np.int8)
    strengths: Pile[int] = pile(_ROOM, of=np.int8)


class Observation(Record):
    step: int  # BEGIN in another's turn
    high_die: int
    low_die: int
    rerolls_left: int
    ready: int  # own units that may yet attack
    in_reach: int  # enemies that one of those could destroy
    lead: int  # in units of all kinds, over the average rival
    units_in_hand: Pile[int] = pile(_ROOM, of=np.int8)
    gear_in_hand: Pile[int] = pile(_ROOM, of=np.int8)
    mine: Side
    theirs: Side  # all the rivals' units, with the reserves of the first


@kernel
def observe(state: State, rules: Packed, seat: int, seen: Observation) -> None:
    me = state.players[seat]
    deck, own, others = rules.decks[me.entrant], places_held(state, me), enemies(state, me)
    rivals = rivals_left(state, me)
    _show_side(state, rules, me, own, others, seen.mine)
    if rivals:
        _show_side(state, rules, state.players[lowest(rivals)], others, own, seen.theirs)
        seen.lead = (
            seen.mine.in_reserve + size(own) - seen.theirs.in_reserve - size(others) // size(rivals)
        )
    if state.active == seat and state.step != BEGIN:
        seen.step, seen.rerolls_left = state.step, state.rerolls_left
        seen.high_die = max(state.dice[0], state.dice[1])
        seen.low_die = min(state.dice[0], state.dice[1])
        seen.ready = size(state.ready & own)
        seen.in_reach = _destroyable(state, rules, state.ready & own, others)
    cards = me.unit_hand
    while cards:
        card = lowest(cards)
        _show(seen.units_in_hand, _code_of(deck.unit_value[card], has(deck.heroes, card)))
        cards = without_lowest(cards)
    cards = me.gear_hand
    while cards:
        card = lowest(cards)
        _show(seen.gear_in_hand, _code_of(deck.gear_value[card], has(deck.shields, card)))
        cards = without_lowest(cards)


@kernel
def _show_side(
    state: State, rules: Packed, player: Player, own: int, others: int, side: Side
) -> None:
    side.deck_power = rules.decks[player.entrant].power
    side.in_reserve, side.gear_left = size(unplayed_units(player)), size(unplayed_gear(player))
    side.at_risk = _destroyable(state, rules, others, own)
    while own:
        unit = state.units[lowest(own)]
        own = without_lowest(own)
        _show(side.shielded if unit.shield else side.bare, _code_of(unit.value, unit.is_hero))
        _show(side.strengths, _code_of(unit.value + unit.power, unit.is_hero))
        if unit.shield:
            _show(side.shields, unit.shield)


@kernel
def _destroyable(state: State, rules: Packed, attackers: int, targets: int) -> int:
    """How many of the targets one of the attackers could destroy, and live."""
    found = 0
    while attackers:
        attacker, rest = state.units[lowest(attackers)], targets
        attackers = without_lowest(attackers)
        while rest:
            _, falls, is_lost = field.outcome_of_attack(rules, attacker, state.units[lowest(rest)])
            found |= only(lowest(rest)) if falls & (not is_lost) else 0
            rest = without_lowest(rest)
    return size(found)


@kernel
def _code_of(value: int, is_of_the_second_kind: bool) -> int:
    """A value with its kind: a Follower or a Hero, a Power or a Shield."""
    return 2 * value + is_of_the_second_kind


@kernel
def _show(items: Pile[int], item: int) -> None:
    if len(items) < _ROOM:
        put(items, min(item, 127))
