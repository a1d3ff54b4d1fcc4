"""The records of Dice World War: the packed rules with their world, and a war in progress.

An *empire* is the territory of one nation. It is stored under the number of one of its
countries, which need not be its ruler: when two join, the larger keeps its number whoever won,
so that few countries are renumbered.
"""

import numpy as np

from dicesim.games.dice_world_war.rules import MAX_BORDERS, MAX_COUNTRIES
from dicesim.kit import Array, Record, array

# Each has a spare record, so that a list can be joined, or read past its end, with no branch.
NO_COUNTRY = NO_LAND_MASS = NO_LINK = MAX_COUNTRIES

COUNTERS = ("clashes_survived", "clashes_won", "peak_size")
CLASHES_SURVIVED, CLASHES_WON, PEAK_SIZE = range(len(COUNTERS))

# Each border is listed from both sides, and each country's list starts with a blank link.
MAX_LINKS = 2 * MAX_BORDERS + MAX_COUNTRIES + 1
# An entry of `Packed.nearest` is a distance times this, plus a country.
COUNTRY_SPAN = MAX_COUNTRIES

_SHORT, _LONG = array(of=np.int16), array(of=np.int32)  # so that a large world stays in the cache


class ClashRules(Record):
    dice: int
    die_sides: int
    pairs_per_draw: int
    power_scale: float
    power_unit: int
    exponent: float
    whole_units: bool


class Might(Record):
    """A nation's people and, since it is slow to work out, the power that they give."""

    population: int
    power: float


class Odds(Record):
    """The two powers in a clash, and what they ask of the attacker's points over the defender's."""

    attack: float
    defence: float
    wins_over: float
    loses_under: float


class Empire(Record):
    might: Might
    ruler: int = _SHORT
    countries: int = _SHORT
    slot: int = _SHORT  # in `State.standing`
    land_mass: int = _SHORT  # any of its own. Each goes with its first country.
    links: int = _LONG  # in its list of borders, without the blank one
    last_link: int = _LONG


class Country(Record):
    ruler: int = _SHORT
    entrant: int = _SHORT  # the row of its nation in the results, if it rules itself


class Packed(Record):
    clash: ClashRules
    sea_rivals: int
    by_borders: bool
    country_count: int
    nations: int
    links: int
    land_masses: int
    countries: Array[Country] = array(MAX_COUNTRIES)
    empires: Array[Empire] = array(MAX_COUNTRIES)  # each country on its own
    # Country c's borders are a list that starts with the blank link c.
    next_link: Array[int] = array(MAX_LINKS, of=np.int32)
    across: Array[int] = array(MAX_LINKS, of=np.int16)
    # For each land mass, `country_count` entries: every country, from the nearest to the farthest.
    nearest: Array[int] = array(MAX_COUNTRIES * MAX_COUNTRIES)


class Bookmark(Record):
    """In a land mass's part of `Packed.nearest`."""

    place: int
    entry: int


class LandMass(Record):
    next: int  # round its empire, in a ring
    past_own: Bookmark  # All countries before it are its empire's.
    searched: Bookmark  # how far the current search has come


class State(Record):
    clashes: int
    nations: int
    odds: Odds
    empires: Array[Empire] = array(MAX_COUNTRIES)
    land_masses: Array[LandMass] = array(MAX_COUNTRIES + 1)
    standing: Array[int] = array(MAX_COUNTRIES, of=np.int16)  # the first `nations` are empires
    empire_of: Array[int] = array(MAX_COUNTRIES + 1, of=np.int16)
    next_country: Array[int] = array(MAX_COUNTRIES, of=np.int16)  # round its empire, in a ring
    passed_in: Array[int] = array(MAX_COUNTRIES + 1, of=np.int16)  # by empire: a clash's number
    counters: Array[Array[int]] = array(len(COUNTERS), MAX_COUNTRIES, of=np.int16)  # by ruler
    rivals: Array[int] = array(MAX_LINKS, of=np.int16)
    next_link: Array[int] = array(MAX_LINKS, of=np.int32)
