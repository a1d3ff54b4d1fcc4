"""What cards on the field are worth to `greedy`, and when it would rather keep them off it."""

from dicesim.games.dice_wars.state import (
    Deck,
    Packed,
    Player,
    State,
    Unit,
    could_starve,
    rivals_left,
)
from dicesim.kit import kernel
from dicesim.kit.bits import either, has, lowest

UNIT_POINT = 4
_UNIT, _HERO = 24, 8
_GEAR, _GEAR_POINT = 8, 3


@kernel
def of_unit(unit: Unit) -> int:
    gear = of_gear(unit.power) + of_gear(unit.shield)
    return _UNIT + UNIT_POINT * unit.value + _HERO * unit.is_hero + gear


@kernel
def of_unit_card(deck: Deck, card: int) -> int:
    return _UNIT + UNIT_POINT * deck.unit_value[card] + _HERO * has(deck.heroes, card)


@kernel
def of_gear(value: int) -> int:
    return either(value > 0, _GEAR, 0) + _GEAR_POINT * value


@kernel
def to_aggro(rules: Packed, target: Unit) -> int:
    is_stopped = rules.shield_stops_aggro and target.shield > 0
    return of_gear(target.shield) if is_stopped else of_unit(target)


@kernel
def is_in_a_crowd(state: State, me: Player) -> bool:
    """Whether more than one rival side is left, so that a fight between two helps a third."""
    rivals = rivals_left(state, me)
    third_side = rivals & ~state.players[lowest(rivals)].partners
    return third_side != 0


@kernel
def holds_back(state: State, me: Player) -> bool:
    """In a crowd a unit on the field seldom sees another turn, and one in hand is safe."""
    return is_in_a_crowd(state, me) and not could_starve(state, me)
