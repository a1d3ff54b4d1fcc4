"""The records of Empire of Dice: the packed rules, and all that changes in a game.

The busiest predicates of this game write "and" as `&` and "or" as `|`, since a branch on a tile is
a guess that the processor often gets wrong.
"""

import numpy as np

from dicesim.games.empire_of_dice.rules import (
    MAX_KINDS,
    MAX_SEATS,
    MAX_SIDE,
    MAX_TERRAINS,
    MAX_TILES,
)
from dicesim.kit import Array, Pile, Record, array, kernel, pile

FOOD, WOOD, IRON, STONE, OIL, GOLD, NOTHING = range(7)
GOODS = 6
MELEE, RANGED, WORKER = range(3)
NONE = -1  # for a seat, a tile or a terrain
NO_ROW = MAX_SIDE  # beyond the edge of the map; it stays empty

# What is being decided.
MIXING, FOUNDING, BIDDING, PLACING, SPLITTING = range(5)
MARCHING, ORDERING, BUILDING, BANKING, DRAFTING, ANSWERING, VOTING, OVER = range(5, 13)

ENDINGS = ("territory", "conquest", "treasury", "score", "peace", "unfinished")
TERRITORY, CONQUEST, TREASURY, SCORE, PEACE, UNFINISHED = range(6)

COUNTERS = (
    *(f"won_by_{ending}" for ending in ENDINGS[:PEACE]),
    *("income_from_capital", "income_from_tiles", "income_from_workers"),
    *("units_built", "units_lost", "divisions_lost", "workers_lost"),
    *("unit_turns_out_of_supply", "tile_turns_out_of_supply"),
    *("gold_bid", "deals", "truces_made", "flags", "foundings_failed"),
)
FROM_CAPITAL, FROM_TILES, FROM_WORKERS = range(4, 7)
UNITS_BUILT, UNITS_LOST, DIVISIONS_LOST, WORKERS_LOST = range(7, 11)
UNITS_CUT_OFF, TILES_CUT_OFF, GOLD_BID, DEALS, TRUCES, FLAGS, FOUNDINGS_FAILED = range(11, 18)

# A feature for each kind of unit follows these.
FEATURES = ("roads", "shelling", "bidding", "bank-trades", "player-trades", "truces", "mending")
ROADS, SHELLING, BIDS, BANK_TRADES, PLAYER_TRADES, TRUCE_TERMS, MENDING, FIRST_KIND = range(8)


class Tiles(Record):
    """A set of tiles: for each row of the map, a bit set of its columns."""

    rows: Array[int] = array(MAX_SIDE + 1)


class Kind(Record):
    role: int
    divisions: int
    attack: int
    defence: int
    range: int
    steps: int
    step_cost: int
    fuel: int  # the resource in which steps are paid
    moves_on: bool
    shells: bool
    price: Array[int] = array(GOODS)
    worth: int  # the price in all


class Terrain(Record):
    is_open: bool
    resource: int


class Place(Record):
    row: int
    bit: int  # of its column
    beside: Pile[int] = pile(6, of=np.int16)
    terrain: int  # on a designer's map; on a dealt one, a tile of the pack. NONE for no tile


class Packed(Record):
    wrap: bool
    pioneer: bool
    peace: bool
    capital_tile_pays: bool
    fallen_cannot_win: bool
    is_dealt: bool
    has_limit: bool
    starting_resources: int
    capital_distance: int
    capital_yield: int
    max_each: int
    bank_rate: int
    level_gold: int
    mend_gold: int
    repair_gold: int
    territory_goal: int
    treasury_goal: int
    last_round: int
    home_terrain: int
    first_kind: int
    road_price: Array[int] = array(GOODS)
    kinds: Pile[Kind] = pile(MAX_KINDS)
    terrains: Array[Terrain] = array(MAX_TERRAINS)
    rows: int
    columns: int
    above: Array[int] = array(MAX_SIDE)
    below: Array[int] = array(MAX_SIDE)
    land: Tiles
    sure_sites: Array[int] = array(MAX_SEATS)  # far enough apart for every Capital
    places: Pile[Place] = pile(MAX_TILES)
    apart: Array[Array[int]] = array(MAX_TILES, MAX_TILES, of=np.int8)  # as the crow flies


class Unit(Record):
    strength: int  # its divisions, or a worker's level; 0 where there is no unit
    kind: int
    owner: int
    is_done: bool  # for this turn
    has_acted: bool  # by moving or fighting, in this turn


class Tile(Record):
    terrain: int
    flag: int
    has_road: bool
    is_shelled: bool
    fighter: Unit
    worker: Unit


class Player(Record):
    goods: Array[int] = array(GOODS)
    capital: int
    fell_in: int  # the round in which it was last taken
    bid: int
    income: int  # in the last turn
    flag_count: int
    owned: Array[int] = array(MAX_KINDS)
    truce_until: Array[int] = array(MAX_SEATS)  # the last round of it, by seat
    flagged: Tiles
    seen: Tiles
    counters: Array[int] = array(len(COUNTERS))


class Offer(Record):
    to: int
    gives: Array[int] = array(GOODS)  # What is asked for is negative.
    truce: int


class March(Record):
    """The unit that has been picked, and where it can go."""

    tile: int
    is_worker: bool
    steps_left: int
    within_reach: Pile[int] = pile(MAX_TILES, of=np.int16)  # the nearest first
    steps_to: Array[int] = array(MAX_TILES, of=np.int8)  # 0 for any other tile
    came_from: Array[int] = array(MAX_TILES, of=np.int16)


class State(Record):
    seats: int
    phase: int
    asked: int  # the seat that decides
    active: int  # the seat whose turn it is
    resumes: int  # the phase that a trade has interrupted
    resource: int  # of the opening mix, the one that is being taken
    failed_foundings: int
    barred: Tiles  # on a designer's map, the sites that have left no room for the rest
    this_round: int
    turns_taken: int
    order: Pile[int] = pile(MAX_SEATS)
    has_offered: bool
    has_levelled: bool
    ending: int
    winners: int  # a bit set
    offer: Offer
    march: March
    easy: Tiles  # open, or with a road
    flagged: Tiles
    carriers: Tiles  # of the active player's supply
    supplied: Tiles
    manned: Pile[int] = pile(MAX_TILES, of=np.int16)  # in order; a unit on one may have fallen
    face_down: Pile[int] = pile(MAX_TILES, of=np.int8)  # room for `redeal`, which empties it
    players: Array[Player] = array(MAX_SEATS)
    tiles: Array[Tile] = array(MAX_TILES)


@kernel
def holds(tiles: Tiles, rules: Packed, tile: int) -> bool:
    place = rules.places[tile]
    return (tiles.rows[place.row] & place.bit) != 0


@kernel
def include(tiles: Tiles, rules: Packed, tile: int) -> None:
    tiles.rows[rules.places[tile].row] |= rules.places[tile].bit


@kernel
def exclude(tiles: Tiles, rules: Packed, tile: int) -> None:
    tiles.rows[rules.places[tile].row] &= ~rules.places[tile].bit


@kernel
def wealth(me: Player) -> int:
    return sum(me.goods)


@kernel
def has_capital(state: State, seat: int) -> bool:
    return state.tiles[state.players[seat].capital].flag == seat


@kernel
def is_foe(state: State, seat: int, other: int) -> bool:
    """Whether the other is a rival with whom there is no truce."""
    is_at_war = state.players[seat].truce_until[max(other, 0)] < state.this_round
    return is_at_war & (other != NONE) & (other != seat)


@kernel
def is_foes_unit(state: State, seat: int, unit: Unit) -> bool:
    return (unit.strength > 0) & is_foe(state, seat, unit.owner)


@kernel
def is_ready(unit: Unit, seat: int) -> bool:
    """Whether there is a unit of this seat that has yet to take its order in this turn."""
    return (unit.strength > 0) & (unit.owner == seat) & (not unit.is_done)


@kernel
def has_rivals_flag(tile: Tile, seat: int) -> bool:
    return (tile.flag != NONE) & (tile.flag != seat)


@kernel
def can_pay(me: Player, price: Array[int]) -> bool:
    short = False
    for good in range(GOODS):
        short |= me.goods[good] < price[good]
    return not short
