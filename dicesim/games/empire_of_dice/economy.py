"""Producing, building and trading."""

from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice import tell
from dicesim.games.empire_of_dice.marching import list_manned, reveal, unit_at
from dicesim.games.empire_of_dice.state import GOODS, Packed, Player, State, Unit, holds
from dicesim.games.empire_of_dice.supply import resupply
from dicesim.kit import Array, kernel
from dicesim.kit.custom import subroutine


@subroutine
def produce(state: State, rules: Packed) -> None:
    """All but the Capital's yield, which is a decision. Units are made ready on the way."""
    seat, me = state.active, state.players[state.active]
    from_tiles = from_workers = 0
    for number in range(len(rules.places)):
        tile, is_supplied = state.tiles[number], holds(state.supplied, rules, number)
        _make_ready(me, seat, tile.fighter, is_supplied)
        if tile.flag != seat:
            continue
        _make_ready(me, seat, tile.worker, is_supplied)
        me.counters[ed.TILES_CUT_OFF] += not is_supplied
        resource = rules.terrains[tile.terrain].resource
        if is_supplied and not tile.is_shelled and resource != ed.NOTHING:
            pays = 1 if number != me.capital or rules.capital_tile_pays else 0
            me.goods[resource] += pays + tile.worker.strength
            from_tiles, from_workers = from_tiles + pays, from_workers + tile.worker.strength
    me.income = from_tiles + from_workers
    me.counters[ed.FROM_TILES] += from_tiles
    me.counters[ed.FROM_WORKERS] += from_workers
    tell.produces(state, from_tiles, from_workers)


@kernel
def _make_ready(me: Player, seat: int, unit: Unit, is_supplied: bool) -> None:
    if unit.strength and unit.owner == seat:
        unit.is_done = unit.has_acted = False
        me.counters[ed.UNITS_CUT_OFF] += not is_supplied


@kernel
def split_yield(me: Player, rules: Packed, gold: int) -> None:
    me.goods[ed.GOLD] += gold
    me.goods[ed.FOOD] += rules.capital_yield - gold
    me.income += rules.capital_yield
    me.counters[ed.FROM_CAPITAL] += rules.capital_yield


@kernel
def can_arrive(state: State, rules: Packed, kind: int, tile: int) -> bool:
    """Whether a new unit may stand on this tile, which is the Capital or beside it."""
    role, flag = rules.kinds[kind].role, state.tiles[tile].flag
    is_vacant = unit_at(state, tile, role == ed.WORKER).strength == 0
    return _may_be_built_under(flag, state.active, role) & is_vacant


@kernel
def _may_be_built_under(flag: int, seat: int, role: int) -> bool:
    """Any unit under its own flag, and a melee unit on a neutral tile too."""
    return (flag == seat) | ((flag == ed.NONE) & (role == ed.MELEE))


@kernel
def raise_unit(state: State, rules: Packed, seat: int, kind: int, tile: int) -> None:
    is_worker = rules.kinds[kind].role == ed.WORKER
    unit = unit_at(state, tile, is_worker)
    unit.kind, unit.owner, unit.is_done, unit.has_acted = kind, seat, True, False
    unit.strength = 1 if is_worker else rules.kinds[kind].divisions
    state.players[seat].owned[kind] += 1
    list_manned(state, rules)
    reveal(state, rules, seat, tile)


@subroutine
def buy(state: State, rules: Packed, kind: int, tile: int) -> None:
    _pay(state.players[state.active], rules.kinds[kind].price)
    state.players[state.active].counters[ed.UNITS_BUILT] += 1
    raise_unit(state, rules, state.active, kind, tile)
    if rules.pioneer:
        resupply(state, rules)


@kernel
def lay_road(state: State, rules: Packed, tile: int) -> None:
    _pay(state.players[state.active], rules.road_price)
    state.tiles[tile].has_road = True
    ed.include(state.easy, rules, tile)
    resupply(state, rules)


@kernel
def _pay(me: Player, price: Array[int]) -> None:
    for good in range(GOODS):
        me.goods[good] -= price[good]


@kernel
def close_deal(state: State) -> None:
    offer = state.offer
    me, other = state.players[state.active], state.players[offer.to]
    for good in range(GOODS):
        me.goods[good] -= offer.gives[good]
        other.goods[good] += offer.gives[good]
    until = max(me.truce_until[offer.to], state.this_round + offer.truce - 1)
    me.truce_until[offer.to] = other.truce_until[state.active] = until
    for party in (me, other):
        party.counters[ed.DEALS] += 1
        if offer.truce:
            party.counters[ed.TRUCES] += 1
