"""Dealing the map, and founding the Capitals on it."""

from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice import tell
from dicesim.games.empire_of_dice.economy import raise_unit
from dicesim.games.empire_of_dice.marching import plant
from dicesim.games.empire_of_dice.state import NONE, Packed, State, include
from dicesim.kit import Stream, below, clear, kernel
from dicesim.kit.custom import subroutine

# After so many deals that left a player no site, the Capitals go to sites that are sure to do.
MAX_FAILURES = 50


@subroutine
def deal(state: State, rules: Packed, chance: Stream) -> None:
    clear(state.flagged)
    clear(state.manned)
    for number in range(len(rules.places)):
        clear(state.tiles[number])
        state.tiles[number].terrain, state.tiles[number].flag = rules.places[number].terrain, NONE
    if rules.is_dealt:
        _shuffle_terrains(state, rules, chance)
        if state.failed_foundings >= MAX_FAILURES:
            for seat in range(state.seats):
                _bring_home_terrain(state, rules, seat)
    for seat in range(state.seats):
        clear(state.players[seat])
        for number in range(len(rules.places)):
            if not rules.pioneer or state.tiles[number].terrain == rules.home_terrain:
                include(state.players[seat].seen, rules, number)
    find_easy(state, rules)
    state.phase, state.asked, state.resource = ed.MIXING, 0, 0
    tell.dealt(state)


@kernel
def _shuffle_terrains(state: State, rules: Packed, chance: Stream) -> None:
    """The gaps in the map stay where they are."""
    for number in range(1, len(rules.places)):
        other = below(chance, number + 1)
        while state.tiles[other].terrain == NONE and other != number:
            other = below(chance, number + 1)
        if state.tiles[number].terrain != NONE:
            _swap(state, number, other)


@kernel
def _swap(state: State, first: int, second: int) -> None:
    one, other = state.tiles[first], state.tiles[second]
    one.terrain, other.terrain = other.terrain, one.terrain


@kernel
def _is_sure(state: State, rules: Packed, tile: int) -> bool:
    found = False
    for seat in range(state.seats):
        found |= rules.sure_sites[seat] == tile
    return found


@kernel
def _bring_home_terrain(state: State, rules: Packed, seat: int) -> None:
    site = rules.sure_sites[seat]
    for number in range(len(rules.places)):
        is_spare = state.tiles[number].terrain == rules.home_terrain
        for earlier in range(seat):
            is_spare &= rules.sure_sites[earlier] != number
        if is_spare and state.tiles[site].terrain != rules.home_terrain:
            _swap(state, site, number)


@subroutine
def find_easy(state: State, rules: Packed) -> None:
    clear(state.easy)
    for number in range(len(rules.places)):
        tile = state.tiles[number]
        if tile.terrain != NONE and (tile.has_road or rules.terrains[tile.terrain].is_open):
            include(state.easy, rules, number)


@subroutine
def is_a_site(state: State, rules: Packed, tile: int) -> bool:
    """For the Capital of the seat that is asked."""
    is_fit = state.tiles[tile].terrain == rules.home_terrain
    for seat in range(state.asked):
        is_fit &= rules.apart[tile][state.players[seat].capital] >= rules.capital_distance
    is_barred = state.failed_foundings >= MAX_FAILURES or ed.holds(state.barred, rules, tile)
    return is_fit and (not is_barred or _is_sure(state, rules, tile))


@kernel
def take_goods(state: State, rules: Packed, amount: int) -> None:
    """So many of one resource. What is left at the end is taken in Gold."""
    me = state.players[state.asked]
    me.goods[state.resource], state.resource = amount, state.resource + 1
    if state.resource == ed.GOLD:
        me.goods[ed.GOLD] = rules.starting_resources - ed.wealth(me)
        state.phase = ed.FOUNDING


@subroutine
def found(state: State, rules: Packed, tile: int, chance: Stream) -> None:
    state.players[state.asked].capital = tile
    plant(state, rules, state.asked, tile)
    raise_unit(state, rules, state.asked, rules.first_kind, tile)
    state.phase, state.asked, state.resource = ed.MIXING, state.asked + 1, 0
    has_site = state.asked == state.seats
    for number in range(len(rules.places)):
        has_site = has_site or is_a_site(state, rules, number)
    if not has_site:
        if not rules.is_dealt:  # It cannot be dealt again, so the site to blame is barred.
            for seat in range(state.asked):
                if not _is_sure(state, rules, state.players[seat].capital):
                    tile = state.players[seat].capital
            include(state.barred, rules, tile)
        state.failed_foundings += 1
        deal(state, rules, chance)
