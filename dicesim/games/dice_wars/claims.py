"""What `verify` holds Dice Wars to: no unit is lost or made, and a seat keeps what it knows."""

from typing import Any

from dicesim.games.dice_wars.state import Packed, State, places_held
from dicesim.kit.bits import members_of, size


def units(state: State, rules: Packed) -> list[list[int]]:
    """Each player's unit cards, wherever they are. Gear leaves the game."""
    owned = []
    for seat in range(state.seats):
        player = state.players[seat]
        cards = [state.units[place].card for place in members_of(places_held(state, player))]
        for pile in (player.unit_hand, player.unit_pile, player.discards):
            cards += members_of(pile)
        owned.append(sorted(cards))
    return owned


def view(state: State, rules: Packed, seat: int) -> list[Any]:
    """Its own hands, and of the others which cards are unplayed and how many are held."""
    known: list[Any] = [state.dice, [state.units[place] for place in members_of(state.fielded)]]
    for other in range(state.seats):
        them = state.players[other]
        for hand, pile in ((them.unit_hand, them.unit_pile), (them.gear_hand, them.gear_pile)):
            known.append((hand if other == seat else size(hand), hand | pile))
    return known
