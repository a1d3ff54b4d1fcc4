"""The records of Dice Wars: the packed rules, and a game in progress.

A card is its number within its deck's units or its deck's gear, counted from the lowest value
up, and a hand or a pile is a bit set of these. A pile has no order: a draw picks at random,
which is the same as shuffling. A unit's *place* is its seat times MAX_UNITS plus its slot.
"""

import numpy as np

from dicesim.games.dice_wars.rules import MAX_PILE, MAX_SEATS, MAX_UNITS, MAX_VALUE
from dicesim.kit import Array, Record, array, kernel
from dicesim.kit.bits import size

NO_POWER, CONTROL, TEMPO, SUSTAIN, AGGRO = range(5)

# The steps of a turn. The players decide in four of them.
BEGIN, DECK_POWER, REROLL, STARVATION, PLAY, ATTACK, END, OVER = range(8)

LAST_STANDING, LAST_STARVED, BOTH_FELL, TURN_LIMIT = range(4)
ENDINGS = ("destroyed", "starved", "draw", "unfinished")

COUNTERS = (
    "units_played",
    "gear_played",
    "power_uses",
    "attacks",
    "units_destroyed",
    "units_lost",
    "shields_broken",
    "starved",
)
(
    UNITS_PLAYED,
    GEAR_PLAYED,
    POWER_USES,
    ATTACKS,
    UNITS_DESTROYED,
    UNITS_LOST,
    SHIELDS_BROKEN,
    STARVED,
) = range(len(COUNTERS))

_COUNTER_ROOM = 12  # so that a player takes 128 bytes, and is found with a shift
_BYTE = array(of=np.int8)  # for one number. A bot that looks ahead copies the state often.


class Deck(Record):
    power: int
    bonus: int
    team: int  # the same number for partners
    heroes: int  # a set of unit cards; the other units are Followers
    powers: int  # a set of gear cards
    shields: int
    units_up_to: Array[int] = array(MAX_VALUE + 1)  # by value: the cards at or under it
    gear_up_to: Array[int] = array(MAX_VALUE + 1)
    unit_value: Array[int] = array(MAX_PILE, of=np.int8)
    gear_value: Array[int] = array(MAX_PILE, of=np.int8)


class Packed(Record):
    hand_size: int
    die_sides: int
    rerolls: int
    max_units: int
    max_turns: int
    alliance_turns: int  # past max_turns if the teams last
    exact_match: bool
    weaker_survives: bool
    shield_overflow: bool
    summoning_sickness: bool
    shield_stops_aggro: bool
    decks: Array[Deck] = array(MAX_SEATS)  # by entrant


class Unit(Record):
    card: int = _BYTE
    value: int = _BYTE
    is_hero: bool
    power: int = _BYTE  # the value of its Power card, or 0
    shield: int = _BYTE
    takes: int  # the owner's gear cards for which it has room; none in an empty place


class Player(Record):
    entrant: int
    unit_pile: int
    gear_pile: int
    unit_hand: int
    gear_hand: int
    discards: int  # units only, since gear never comes back
    fallen: int  # the units that have ever been discarded
    places: int  # the set of the places on this player's field
    partners: int  # a set of seats, with the player's own
    enemy_places: int
    counters: Array[int] = array(_COUNTER_ROOM, of=np.int32)


class State(Record):
    seats: int
    active: int
    turn: int
    step: int
    still_in: int  # a set of seats
    last_in: int  # those that were in before the latest attack
    ending: int
    last_fall: int  # the latest turn in which a unit fell that had never fallen before
    fielded: int  # the set of the places that hold a unit
    ready: int  # the active player's units that may yet attack
    rerolls_left: int
    power_used: bool
    has_played: bool
    dice: Array[int] = array(2)  # 0 once used
    players: Array[Player] = array(MAX_SEATS)
    units: Array[Unit] = array(MAX_SEATS * MAX_UNITS)


@kernel
def places_held(state: State, me: Player) -> int:
    """The set of the places in which the player has a unit."""
    return state.fielded & me.places


@kernel
def free_places(state: State, me: Player) -> int:
    return me.places & ~state.fielded


@kernel
def unplayed_units(me: Player) -> int:
    """The set of the unit cards in hand and in the pile."""
    return me.unit_hand | me.unit_pile


@kernel
def unplayed_gear(me: Player) -> int:
    return me.gear_hand | me.gear_pile


@kernel
def units_of(state: State, me: Player) -> int:
    """How many are on the field, in hand and in the pile."""
    return size(unplayed_units(me)) + size(places_held(state, me))


@kernel
def has_units(state: State, me: Player) -> bool:
    """Whether any is on the field, in hand or in the pile."""
    return (unplayed_units(me) | places_held(state, me)) != 0


@kernel
def rivals_left(state: State, me: Player) -> int:
    """The set of the seats that are still in, and not on the player's side."""
    return state.still_in & ~me.partners


@kernel
def could_starve(state: State, me: Player) -> bool:
    """Whether the player's field and unit pile are both empty."""
    return (me.unit_pile | places_held(state, me)) == 0
