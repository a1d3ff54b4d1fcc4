"""The legal moves."""

from dicesim.games.empire_of_dice import actions as do
from dicesim.games.empire_of_dice import marching
from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice.actions import move_of, parts_of
from dicesim.games.empire_of_dice.economy import can_arrive
from dicesim.games.empire_of_dice.founding import is_a_site
from dicesim.games.empire_of_dice.rules import MAX_TRUCE
from dicesim.games.empire_of_dice.state import GOLD, GOODS, Packed, State, can_pay, holds, is_foe
from dicesim.kit import NO_FEATURE, Moves, kernel, offer
from dicesim.kit.bits import has, lowest, offer_if, without_lowest
from dicesim.kit.custom import subroutine


@subroutine
def legal(state: State, rules: Packed, moves: Moves) -> None:
    me, phase = state.players[state.asked], state.phase
    if phase == ed.MIXING:
        _amounts(moves, rules.starting_resources - ed.wealth(me))
    elif phase == ed.SPLITTING:
        _amounts(moves, rules.capital_yield)
    elif phase == ed.PLACING:
        _amounts(moves, state.seats - 1)
    elif phase == ed.FOUNDING:
        for tile in range(len(rules.places)):
            if is_a_site(state, rules, tile):
                offer(moves, move_of(do.CHOOSE, tile))
    elif phase == ed.BANKING:
        for given in range(GOODS):
            if me.goods[given] < rules.bank_rate:
                continue
            for taken in range(GOODS):
                if taken != given:
                    offer(moves, move_of(do.SWAP, taken, given))
    else:
        offer(moves, do.PASS)
        if phase == ed.MARCHING:
            _picks(state, rules, moves)
            _trades(state, rules, moves)
        elif phase == ed.ORDERING:
            _orders(state, rules, moves)
        elif phase == ed.BUILDING:
            if ed.has_capital(state, state.active):
                _units(state, rules, moves)
                _works(state, rules, moves)
            _trades(state, rules, moves)
        elif phase == ed.DRAFTING:
            _terms(state, moves)
        elif phase != ed.BIDDING:
            offer(moves, move_of(do.AGREE))
        elif me.bid < me.goods[GOLD]:
            offer(moves, move_of(do.RAISE))


@kernel
def _amounts(moves: Moves, most: int) -> None:
    for amount in range(most + 1):
        offer(moves, move_of(do.CHOOSE, amount))


@kernel
def _picks(state: State, rules: Packed, moves: Moves) -> None:
    for tile in state.manned:
        for is_worker in range(2):
            _offer_if(moves, _can_pick(state, rules, tile, is_worker), do.PICK, tile, is_worker)


@kernel
def _can_pick(state: State, rules: Packed, tile: int, is_worker: int) -> bool:
    """Each supplied unit takes one order in a turn."""
    unit = marching.unit_at(state, tile, is_worker)
    return ed.is_ready(unit, state.active) & holds(state.supplied, rules, tile)


@kernel
def _offer_if(moves: Moves, is_legal: bool, action: int, subject: int, detail: int = 0) -> None:
    offer_if(moves, is_legal, move_of(action, subject, detail))


@kernel
def _orders(state: State, rules: Packed, moves: Moves) -> None:
    march, kind = state.march, rules.kinds[marching.picked(state).kind]
    if kind.role == ed.MELEE:
        _attacks(state, rules, moves, march.tile)
    for tile in march.within_reach:
        if marching.can_stop(state, tile):
            offer(moves, move_of(do.GO, tile))
            if kind.role == ed.MELEE and tile != march.tile and holds(state.easy, rules, tile):
                _attacks(state, rules, moves, tile)
    if kind.role == ed.RANGED:
        _shots(state, rules, moves, kind)


@kernel
def _shots(state: State, rules: Packed, moves: Moves, kind: ed.Kind) -> None:
    for tile in range(len(rules.places)):
        there = state.tiles[tile]
        if rules.apart[state.march.tile][tile] > kind.range:
            continue
        if there.fighter.strength:
            if is_foe(state, state.active, there.fighter.owner):
                offer(moves, move_of(do.FIRE, tile))
        elif kind.shells and not there.is_shelled and is_foe(state, state.active, there.flag):
            offer(moves, move_of(do.SHELL, tile))


@subroutine
def _attacks(state: State, rules: Packed, moves: Moves, start: int) -> None:
    steps = marching.steps_before_attack(state, start)
    for target in rules.places[start].beside:
        unit = state.tiles[target].fighter
        is_a_rivals = (unit.strength > 0) & (unit.owner != state.active)  # Few tiles pass this.
        if is_a_rivals and _can_attack(state, rules, steps, target):
            offer(moves, move_of(do.ATTACK, target, start))


@kernel
def _can_attack(state: State, rules: Packed, steps_before: int, target: int) -> bool:
    """The tile has been seen, a foe's fighter stands on it, and the step onto it can be paid."""
    is_seen = holds(state.players[state.active].seen, rules, target)
    has_a_foe = ed.is_foes_unit(state, state.active, state.tiles[target].fighter)
    return has_a_foe & is_seen & marching.can_step(state, rules, steps_before, target)


@kernel
def _units(state: State, rules: Packed, moves: Moves) -> None:
    me = state.players[state.active]
    for kind in range(len(rules.kinds)):
        if me.owned[kind] < rules.max_each and can_pay(me, rules.kinds[kind].price):
            _offer_if(moves, can_arrive(state, rules, kind, me.capital), do.BUY, me.capital, kind)
            for tile in rules.places[me.capital].beside:
                _offer_if(moves, can_arrive(state, rules, kind, tile), do.BUY, tile, kind)
    if can_level(state, rules) and me.goods[GOLD] >= rules.level_gold:
        offer(moves, move_of(do.LEVEL))


@kernel
def can_level(state: State, rules: Packed) -> bool:
    worker = state.tiles[state.players[state.active].capital].worker
    return not state.has_levelled and 0 < worker.strength < rules.kinds[worker.kind].divisions


@kernel
def _works(state: State, rules: Packed, moves: Moves) -> None:
    """They are all on supplied tiles."""
    seat, me = state.active, state.players[state.active]
    pays_for_road, gold = can_pay(me, rules.road_price), me.goods[GOLD]
    for row in range(rules.rows):
        supplied = state.supplied.rows[row]
        while supplied:
            column, supplied = lowest(supplied), without_lowest(supplied)
            tile = row * rules.columns + column
            there = state.tiles[tile]
            if pays_for_road:
                is_rough = not has(state.easy.rows[row], column)
                _offer_if(moves, (there.flag == seat) & is_rough, do.ROAD, tile)
            if (there.flag == seat) & there.is_shelled and gold >= rules.repair_gold:
                offer(moves, move_of(do.REPAIR, tile))
            if _can_be_mended(rules, there.fighter, seat) and gold >= rules.mend_gold:
                offer(moves, move_of(do.MEND, tile))


@kernel
def _can_be_mended(rules: Packed, unit: ed.Unit, seat: int) -> bool:
    """An own unit that has lost divisions, and has rested in this turn."""
    is_hurt = (unit.strength > 0) & (unit.strength < rules.kinds[unit.kind].divisions)
    return is_hurt & (unit.owner == seat) & (not unit.has_acted)


@subroutine
def _trades(state: State, rules: Packed, moves: Moves) -> None:
    if max(state.players[state.active].goods) >= rules.bank_rate:
        offer(moves, move_of(do.BANK))
    if not state.has_offered:
        for seat in range(state.seats):
            if seat != state.active:
                offer(moves, move_of(do.OFFER, seat))


@kernel
def _terms(state: State, moves: Moves) -> None:
    terms = state.offer
    if terms.truce or any(terms.gives):
        offer(moves, move_of(do.AGREE))
    for good in range(GOODS):
        if 0 <= terms.gives[good] < state.players[state.active].goods[good]:
            offer(moves, move_of(do.GIVE, good))
        if 0 <= -terms.gives[good] < state.players[terms.to].goods[good]:
            offer(moves, move_of(do.ASK, good))
    if terms.truce < MAX_TRUCE:
        offer(moves, move_of(do.TRUCE))


@subroutine
def feature_of(state: State, rules: Packed, move: int) -> int:
    """A bid and a truce count at their first step; a deal when it is offered and when accepted."""
    action, _, detail = parts_of(move)
    if action == do.BUY:
        return ed.FIRST_KIND + detail
    if action == do.RAISE:
        return NO_FEATURE if state.players[state.asked].bid else ed.BIDS
    if action == do.TRUCE:
        return NO_FEATURE if state.offer.truce else ed.TRUCE_TERMS
    if action == do.GIVE or action == do.ASK:
        return NO_FEATURE if any(state.offer.gives) else ed.PLAYER_TRADES
    if action == do.AGREE and state.phase == ed.ANSWERING:
        return ed.TRUCE_TERMS if state.offer.truce else ed.PLAYER_TRADES
    if action == do.ROAD or action == do.SHELL:
        return ed.ROADS if action == do.ROAD else ed.SHELLING
    return ed.BANK_TRADES if action == do.BANK else ed.MENDING if action == do.MEND else NO_FEATURE
