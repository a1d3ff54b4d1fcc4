"""What it is worth to a bot to found and build, and what it would trade for in order to."""

from dicesim.games.empire_of_dice import actions as do
from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice.bots import outlook as ol
from dicesim.games.empire_of_dice.bots.outlook import Outlook
from dicesim.games.empire_of_dice.bots.tastes import Tastes
from dicesim.games.empire_of_dice.economy import can_arrive
from dicesim.games.empire_of_dice.moves import can_level
from dicesim.games.empire_of_dice.state import GOLD, GOODS, NONE, Kind, Packed, State, holds, is_foe
from dicesim.kit import Array, kernel
from dicesim.kit.bits import either, has, size
from dicesim.kit.custom import subroutine

_OUT_OF_REACH = 10_000
_RAIDERS_STEP = 1.5  # against 1 for open ground beside a site
_STURDY = 12  # divisions times defence, of a unit that can stand alone
_SHELLING = 0.4  # of a round's fire at a unit


@subroutine
def site_worth(state: State, rules: Packed, tastes: Tastes, site: int) -> float:
    """Room to grow, and open ground for supply. Only the raider minds where its rivals are."""
    seen, worth, nearest = state.players[state.asked].seen, 0.0, len(rules.places)
    for tile in range(len(rules.places)):
        steps = rules.apart[site][tile]
        if 0 < steps <= 2 and holds(rules.land, rules, tile):
            is_open = holds(seen, rules, tile) and holds(state.easy, rules, tile)
            worth += (1.0 if is_open else tastes.site_rough) / steps
    for seat in range(state.asked):
        nearest = min(nearest, rules.apart[site][state.players[seat].capital])
    return worth - (_RAIDERS_STEP * nearest if tastes.goal == ed.CONQUEST else 0.0)


@subroutine
def build_worth(state: State, rules: Packed, view: Outlook, move: int) -> float:
    action, tile, kind = do.parts_of(move)
    if action == do.BUY:
        return _unit(state, rules, view, kind, tile) - ol.cost(
            state, rules, view, rules.kinds[kind].worth
        )
    if action == do.LEVEL:
        return ol.earnings(view, 1) - ol.cost(state, rules, view, rules.level_gold)
    if action == do.ROAD:
        return _road(state, rules, view, tile) - ol.cost(state, rules, view, sum(rules.road_price))
    there, is_capital = state.tiles[tile], tile == state.players[view.seat].capital
    if action == do.REPAIR:
        lost = there.worker.strength + (rules.capital_yield if is_capital else 1)
        return ol.earnings(view, lost) - ol.cost(state, rules, view, rules.repair_gold)
    worth = view.aim.punch * rules.kinds[there.fighter.kind].attack / 6 * min(view.horizon, 3)
    if is_capital:
        worth += ol.safety(view, view.danger, view.guard + 1) - ol.safety(
            view, view.danger, view.guard
        )
    return worth - ol.cost(state, rules, view, rules.mend_gold)


@subroutine
def _unit(state: State, rules: Packed, view: Outlook, number: int, tile: int) -> float:
    me, kind, there = state.players[view.seat], rules.kinds[number], state.tiles[tile]
    if kind.role == ed.WORKER:
        if tile == me.capital:
            levels = min(view.horizon / 2, kind.divisions - 1)
            return ol.earnings(view, 1) + levels * max(
                ol.earnings(view, 0.7) - rules.level_gold * view.aim.thrift, 0.0
            )
        if there.is_shelled or rules.terrains[there.terrain].resource == ed.NOTHING:
            return 0.0
        return ol.earnings(view, 0.5 if ol.is_foe_near(state, rules, view.seat, tile) else 1.0)
    hits, rounds = kind.divisions * kind.attack / 6, min(view.horizon, 4)
    if kind.role == ed.RANGED:
        worth = view.aim.gun * rounds * line_of_fire(state, rules, view, kind, tile)
        worth -= view.aim.escort * max(0.0, 1 - kind.divisions * kind.defence / _STURDY)
    else:
        fuel = me.goods[kind.fuel] - kind.price[kind.fuel]
        is_fuelled = kind.fuel in (ed.FOOD, GOLD) or fuel >= 2 * kind.step_cost
        blows = hits * (1.5 if kind.moves_on else 1.0)
        worth = rounds * (view.aim.troop * min(kind.steps, 1) + view.aim.punch * blows / 2)
        worth = (worth - rounds * view.aim.thrift * kind.step_cost) * (1.0 if is_fuelled else 0.5)
        if there.flag == view.seat and tile != me.capital:
            worth += view.aim.flag / 20
        if view.prey != NONE:
            target = state.players[view.prey].capital
            worth += (
                view.aim.advance * (rules.apart[me.capital][target] - rules.apart[tile][target]) / 2
            )
    # A unit beside the Capital takes some of the blows that would fall on it.
    helped = view.guard + hits / 2 if view.guard else 0.0
    guard = kind.divisions if tile == me.capital else helped
    return worth + ol.safety(view, view.danger, guard) - ol.safety(view, view.danger, view.guard)


@subroutine
def line_of_fire(state: State, rules: Packed, view: Outlook, kind: Kind, tile: int) -> float:
    """The hits that a ranged unit could hope to deal from a tile in a round."""
    best, beyond = 0.0, _OUT_OF_REACH  # the fewest steps by which a foe is out of range
    for number in range(view.other_count):
        other = view.board.others[number]
        owner, gap = state.tiles[other].fighter.owner, rules.apart[tile][other] - kind.range
        gap = either(is_foe(state, view.seat, owner), gap, _OUT_OF_REACH)
        if gap <= 0:
            best = max(best, 1.0 + view.aim.siege if other == state.players[owner].capital else 0.7)
        else:
            beyond = min(beyond, gap)
    if beyond < _OUT_OF_REACH:
        best = max(best, 0.3 / beyond)
    if kind.shells and best < _SHELLING and _has_flag_to_shell(state, rules, view.seat, kind, tile):
        best = _SHELLING
    return best * kind.divisions * kind.attack / 6


@kernel
def _has_flag_to_shell(state: State, rules: Packed, seat: int, kind: Kind, tile: int) -> bool:
    for other in range(len(rules.places)):
        is_in_range = rules.apart[tile][other] <= kind.range
        if is_in_range & is_foe(state, seat, state.tiles[other].flag):
            return True
    return False


@kernel
def _road(state: State, rules: Packed, view: Outlook, tile: int) -> float:
    me = state.players[view.seat]
    regained = ol.in_supply(state, rules, view, view.seat, tile, True) - ol.flags_in(
        rules, me, state.supplied
    )
    opened = free = 0
    for row in range(rules.rows):
        opened += size(view.board.supplied.rows[row] & ~state.supplied.rows[row])
        free += size(state.supplied.rows[row] & ~me.flagged.rows[row])
    worth = ol.earnings(view, regained) + view.aim.flag * (opened - regained) / (1 + free)
    for number in range(view.own_count):
        other = view.board.own[number]
        if holds(view.board.supplied, rules, other) & (not holds(state.supplied, rules, other)):
            worth += min(view.horizon, 3) * (view.aim.troop + view.aim.punch)
    if view.prey != NONE:
        target = state.players[view.prey].capital
        is_on_the_way = (
            rules.apart[me.capital][tile] + rules.apart[tile][target]
            == rules.apart[me.capital][target]
        )
        if is_on_the_way:
            worth += view.aim.advance
    return worth * min(view.horizon, 1)


@kernel
def _may_buy(me: ed.Player, rules: Packed, view: Outlook, kind: int) -> bool:
    return me.owned[kind] < rules.max_each and not has(view.banned, ed.FIRST_KIND + kind)


@subroutine
def _bill(me: ed.Player, rules: Packed, price: Array[int], fuel: int, spent: int) -> int:
    """All that a price takes, if what is missing comes from the bank after some fuel is spent."""
    missing = swaps = 0
    for good in range(GOODS):
        missing += max(price[good] + either(good == fuel, spent, 0) - me.goods[good], 0)
    for good in range(GOODS if missing else 0):
        over = me.goods[good] - price[good] - either(good == fuel, spent, 0)
        swaps += max(over, 0) // rules.bank_rate
    return sum(price) + missing * (rules.bank_rate - 1) if missing <= swaps else _OUT_OF_REACH


@subroutine
def best_guard(
    state: State, rules: Packed, view: Outlook, fuel: int, fare: int
) -> tuple[int, float]:
    """The divisions and the cost of the best fighter that it could raise after paying a fare."""
    me, divisions, price = state.players[view.seat], 0, 0.0
    for number in range(len(rules.kinds)):
        kind = rules.kinds[number]
        is_better = kind.role != ed.WORKER and kind.divisions > divisions
        if is_better and _may_buy(me, rules, view, number):
            bill = _bill(me, rules, kind.price, fuel, fare)
            is_barred = bill > kind.worth and has(view.banned, ed.BANK_TRADES)
            if bill < _OUT_OF_REACH and not is_barred:
                divisions, price = kind.divisions, ol.cost(state, rules, view, bill)
    return divisions, price


@subroutine
def find_wish(state: State, rules: Packed, tastes: Tastes, view: Outlook, phase: int) -> float:
    """The gain from the best thing that needs a trade first. It sets `lacks` and `spare`."""
    me, best, bought = state.players[view.seat], 0.0, NONE
    if phase == ed.MARCHING:
        best = _fuel_wish(state, rules, view)
    elif ed.has_capital(state, view.seat):
        short = rules.level_gold - me.goods[GOLD]
        if short > 0 and can_level(state, rules):
            best = ol.earnings(view, 1) - ol.cost(
                state, rules, view, me.goods[GOLD] + short * rules.bank_rate
            )
            view.lacks = GOLD
        for number in range(len(rules.kinds)):
            price = rules.kinds[number].price
            bill = _bill(me, rules, price, GOLD, 0) if _may_buy(me, rules, view, number) else 0
            if sum(price) < bill < _OUT_OF_REACH:
                gain = _best_placed(state, rules, view, number) - ol.cost(state, rules, view, bill)
                if gain > max(best, 0.0):
                    best, bought = gain, number
    most = -1
    if best <= 0:
        return 0.0
    if phase == ed.MARCHING:
        _add_up_fares(state, rules, view)
    for good in range(GOODS):
        over = me.goods[good] - (0 if bought == NONE else rules.kinds[bought].price[good])
        over -= view.fares[good]
        if bought != NONE and over < 0:
            view.lacks = good
        elif over >= rules.bank_rate and (bought != NONE or good != view.lacks):
            over = 0 if good == GOLD else over  # It goes last, or it may have to be bought back.
            if over > most:
                view.spare, most = good, over
    return best if view.spare != NONE else 0.0


@kernel
def _best_placed(state: State, rules: Packed, view: Outlook, kind: int) -> float:
    capital, best = state.players[view.seat].capital, 0.0
    if can_arrive(state, rules, kind, capital):
        return _unit(state, rules, view, kind, capital)
    for tile in rules.places[capital].beside:
        if can_arrive(state, rules, kind, tile):
            best = max(best, _unit(state, rules, view, kind, tile))
    return best


@kernel
def _is_yet_to_march(state: State, rules: Packed, seat: int, tile: int) -> bool:
    unit = state.tiles[tile].fighter
    is_melee = rules.kinds[unit.kind].role == ed.MELEE
    return ed.is_ready(unit, seat) & is_melee & holds(state.supplied, rules, tile)


@kernel
def _shortfall(state: State, rules: Packed, seat: int, tile: int) -> int:
    """Of fuel for two steps, if the own fighter on this tile is to march."""
    me, kind = state.players[seat], rules.kinds[state.tiles[tile].fighter.kind]
    is_to_march = _is_yet_to_march(state, rules, seat, tile) & (tile != me.capital)
    return either(is_to_march, max(2 * kind.step_cost - me.goods[kind.fuel], 0), 0)


@kernel
def lacks_fuel(state: State, rules: Packed, view: Outlook) -> bool:
    short = 0
    for number in range(view.own_count):
        short += _shortfall(state, rules, view.seat, view.board.own[number])
    return short > 0


@kernel
def _fuel_wish(state: State, rules: Packed, view: Outlook) -> float:
    me, best = state.players[view.seat], 0.0
    for number in range(view.own_count):
        tile = view.board.own[number]
        kind = rules.kinds[state.tiles[tile].fighter.kind]
        short = _shortfall(state, rules, view.seat, tile)
        if short:
            gain = view.aim.flag + ol.earnings(view, 1) + 2 * view.aim.siege
            gain -= ol.cost(state, rules, view, short * rules.bank_rate + me.goods[kind.fuel])
            if gain > best:
                best, view.lacks = gain, kind.fuel
    return best


@subroutine
def _add_up_fares(state: State, rules: Packed, view: Outlook) -> None:
    for number in range(view.own_count):
        tile = view.board.own[number]
        kind = rules.kinds[state.tiles[tile].fighter.kind]
        view.fares[kind.fuel] += (
            2 * kind.step_cost * _is_yet_to_march(state, rules, view.seat, tile)
        )


@subroutine
def _gold_for_works(state: State, rules: Packed, view: Outlook) -> int:
    """What it would like to spend in this turn's building, if it had all else that it needs."""
    me, gold = state.players[view.seat], rules.level_gold if can_level(state, rules) else 0
    if view.guard:
        guard = rules.kinds[state.tiles[me.capital].fighter.kind]
        gold += rules.mend_gold * (guard.divisions - view.guard)
    for number in range(len(rules.kinds)):
        kind = rules.kinds[number]
        if kind.price[GOLD] and _may_buy(me, rules, view, number):
            bill = _bill(me, rules, kind.price, GOLD, -rules.capital_yield)
            if _best_placed(state, rules, view, number) > ol.cost(state, rules, view, bill):
                gold += kind.price[GOLD]
    return gold


@subroutine
def gold_to_take(state: State, rules: Packed, tastes: Tastes, view: Outlook) -> int:
    """Of the Capital's yield: first what this turn's steps and works need, then a store of each."""
    me = state.players[view.seat]
    _add_up_fares(state, rules, view)
    food = me.goods[ed.FOOD] - view.fares[ed.FOOD]
    gold = me.goods[GOLD] - view.fares[GOLD] - _gold_for_works(state, rules, view)
    taken = 0
    for _ in range(rules.capital_yield):
        is_short_of_food = food < 0 or (
            gold >= tastes.gold_in_store and food < tastes.food_in_store
        )
        if is_short_of_food and (gold >= 0 or tastes.food_needed > tastes.gold_needed):
            food += 1
        else:  # The bank takes Gold for anything else as it takes Food.
            gold, taken = gold + 1, taken + 1
    return taken
