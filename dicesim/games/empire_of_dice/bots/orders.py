"""What it is worth to a bot to move a unit, to attack with it or to fire."""

import math

import numpy as np

from dicesim.games.empire_of_dice import actions as do
from dicesim.games.empire_of_dice import marching
from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice.bots import outlook as ol
from dicesim.games.empire_of_dice.bots.outlook import Outlook
from dicesim.games.empire_of_dice.bots.shopping import best_guard, line_of_fire
from dicesim.games.empire_of_dice.bots.tastes import Tastes
from dicesim.games.empire_of_dice.rules import MAX_DIVISIONS
from dicesim.games.empire_of_dice.state import NONE, Packed, State, holds
from dicesim.kit import kernel
from dicesim.kit.custom import subroutine

_DESERTION = ol.WINNING / 2  # Only a victory is worth leaving a besieged Capital weaker.
_MOST_FOR_A_CUT = ol.WINNING / 3
_SIZES = range(MAX_DIVISIONS + 1)
_EXACTLY = np.array(
    [
        [[math.comb(n, k) * p**k * (1 - p) ** max(n - k, 0) for k in _SIZES] for n in _SIZES]
        for p in np.arange(7) / 6
    ]
)
# By the number needed, the dice and the divisions that they are rolled at
_WIPES_OUT = np.ascontiguousarray(_EXACTLY[..., ::-1].cumsum(axis=2)[..., ::-1])
_REMOVES = _WIPES_OUT.cumsum(axis=2) - 1  # on average


@kernel
def urgency(state: State, rules: Packed, tile: int, is_worker: int) -> float:
    """Guns go first, and the Capital's guard last, when it is known what is left to replace it."""
    kind = rules.kinds[marching.unit_at(state, tile, is_worker).kind]
    if is_worker:
        return 3.0 if tile == state.players[state.active].capital else 2.0
    if tile == state.players[state.active].capital:
        return 1.0
    return 6.0 if kind.role == ed.RANGED else 5.0 - kind.moves_on


@kernel
def staying(state: State, rules: Packed, tastes: Tastes, view: Outlook) -> float:
    if state.march.is_worker:
        return _workplace(state, rules, view, state.march.tile)
    return _post(state, rules, tastes, view, state.march.tile)


@subroutine
def order_worth(state: State, rules: Packed, tastes: Tastes, view: Outlook, move: int) -> float:
    """Against staying put."""
    action, tile, start = do.parts_of(move)
    if action == do.FIRE:
        return _blow(state, rules, tastes, view, tile)
    if action == do.SHELL:
        return _shelling(state, rules, view, tile)
    if action == do.ATTACK:
        return _attack(state, rules, tastes, view, start, tile)
    fare = marching.fare(state, rules, state.march.steps_to[tile] - 1, tile)
    gain = -ol.cost(state, rules, view, fare)
    if state.march.is_worker:
        return gain + _workplace(state, rules, view, tile) - view.staying
    if rules.kinds[marching.picked(state).kind].role == ed.MELEE:
        gain += _capture(state, rules, tastes, view, tile)
    capital = state.players[view.seat].capital
    if capital in (tile, state.march.tile) and tile != state.march.tile:
        guarding = _guarding(state, rules, tastes, view, fare)
        gain += guarding if tile == capital else -guarding
    return gain + _post(state, rules, tastes, view, tile) - view.staying


@subroutine
def _guarding(state: State, rules: Packed, tastes: Tastes, view: Outlook, fare: int) -> float:
    """Of having the picked fighter on the Capital, and not the guard that it could then build."""
    unit = marching.picked(state)
    divisions, price = best_guard(state, rules, view, rules.kinds[unit.kind].fuel, fare)
    relieved = ol.safety(view, view.danger, divisions) - tastes.relief * price
    unguarded = ol.safety(view, view.danger, 0)
    worth = ol.safety(view, view.danger, unit.strength) - max(unguarded, relieved)
    return worth + (_DESERTION if view.is_besieged and divisions < unit.strength else 0.0)


@subroutine
def _post(state: State, rules: Packed, tastes: Tastes, view: Outlook, tile: int) -> float:
    """Of having the picked fighter on a tile, apart from guarding the Capital."""
    kind, worth = rules.kinds[marching.picked(state).kind], 0.0
    if not holds(state.supplied, rules, tile):
        worth -= tastes.stranding
    if kind.role == ed.RANGED:
        return worth + view.aim.gun * line_of_fire(state, rules, view, kind, tile)
    if view.prey != NONE:
        worth -= view.aim.advance * rules.apart[tile][state.players[view.prey].capital]
    for other in rules.places[tile].beside:
        worth += tastes.room * view.aim.flag / 5 * _room_on(state, rules, view.seat, other)
    return worth


@kernel
def _room_on(state: State, rules: Packed, seat: int, tile: int) -> int:
    """1 if the tile is supplied and unguarded, and lacks the seat's flag. Otherwise 0."""
    is_free = (state.tiles[tile].flag != seat) & (not state.tiles[tile].fighter.strength)
    return int(is_free & holds(state.supplied, rules, tile))


@subroutine
def _capture(state: State, rules: Packed, tastes: Tastes, view: Outlook, tile: int) -> float:
    """Of planting a flag, with the lines of supply that it cuts or mends."""
    me, there = state.players[view.seat], state.tiles[tile]
    if there.flag == view.seat:
        return 0.0
    pays = 1 + there.worker.strength if holds(state.supplied, rules, tile) else 0.3
    worth = view.aim.flag + ol.earnings(view, pays)
    if me.flag_count + 1 == rules.territory_goal:
        worth += ol.WINNING / 2
    for seat in range(state.seats):
        if tile == state.players[seat].capital:
            worth += ol.WINNING
    if there.flag != NONE:
        worth += tastes.denial * (1 + there.worker.strength + 4 / (1 + view.needs[there.flag]))
        if holds(state.easy, rules, tile):
            cut = ol.in_supply(state, rules, view, there.flag, tile, True)
            cut -= ol.in_supply(state, rules, view, there.flag, tile, False)
            mended = ol.in_supply(state, rules, view, view.seat, tile, True)
            mended -= ol.flags_in(rules, me, state.supplied)
            worth += min(tastes.cutting * cut, _MOST_FOR_A_CUT) + ol.earnings(view, mended)
    return worth


@subroutine
def _blow(state: State, rules: Packed, tastes: Tastes, view: Outlook, target: int) -> float:
    """Of the picked unit's dice."""
    mine, theirs = marching.picked(state), state.tiles[target].fighter
    kind, capital = rules.kinds[theirs.kind], state.players[view.seat].capital
    dealt = float(_REMOVES[rules.kinds[mine.kind].attack, mine.strength, theirs.strength])
    worth = dealt * tastes.killing * view.aim.thrift * kind.worth / kind.divisions
    eased = ol.threat(tastes, theirs.kind, theirs.strength, rules.apart[target][capital])
    eased *= dealt / theirs.strength
    worth += ol.safety(view, view.danger - eased, view.guard) - ol.safety(
        view, view.danger, view.guard
    )
    if target == state.players[theirs.owner].capital:
        is_last_chance = view.needs[theirs.owner] < min(2.0, view.needs[view.seat])
        worth += dealt * (view.aim.siege + (2 if is_last_chance else 0))
    return worth


@subroutine
def _attack(
    state: State, rules: Packed, tastes: Tastes, view: Outlook, start: int, target: int
) -> float:
    mine, theirs = marching.picked(state), state.tiles[target].fighter
    kind, defence = rules.kinds[mine.kind], rules.kinds[theirs.kind].defence
    lives = 1 - float(_WIPES_OUT[defence, theirs.strength, mine.strength])
    wins = lives * float(_WIPES_OUT[kind.attack, mine.strength, theirs.strength])
    taken = float(_REMOVES[defence, theirs.strength, mine.strength])
    fare = marching.fare(state, rules, marching.steps_before_attack(state, start), target)
    worth = _blow(state, rules, tastes, view, target) - ol.cost(state, rules, view, fare)
    worth -= taken * tastes.losing * view.aim.thrift * kind.worth / kind.divisions
    capital = state.players[view.seat].capital
    if state.march.tile == capital:
        stays = lives - wins if start == capital else 0.0
        weakened = ol.safety(view, view.danger, mine.strength) - ol.safety(
            view, view.danger, max(mine.strength - taken, 1.0)
        )
        worth -= stays * weakened + (1 - stays) * _guarding(state, rules, tastes, view, fare)
    for tile, chance in ((target, wins), (start, lives - wins)):
        if chance > 0.001:
            gain = _capture(state, rules, tastes, view, tile) + _post(
                state, rules, tastes, view, tile
            )
            worth += chance * gain
    return worth - view.staying * (1.0 if view.staying > 0 else lives)


@kernel
def _shelling(state: State, rules: Packed, view: Outlook, tile: int) -> float:
    there = state.tiles[tile]
    is_capital = tile == state.players[there.flag].capital
    stopped = there.worker.strength + (rules.capital_yield if is_capital else 1)
    return view.aim.thrift * (stopped + min(rules.repair_gold, stopped * view.horizon)) / 2


@kernel
def _workplace(state: State, rules: Packed, view: Outlook, tile: int) -> float:
    """A worker belongs on the Capital until it has every level, and then anywhere safe."""
    unit, there = marching.picked(state), state.tiles[tile]
    pays = holds(state.supplied, rules, tile) and not there.is_shelled
    pays = pays and rules.terrains[there.terrain].resource != ed.NOTHING
    worth = ol.earnings(view, unit.strength) if pays else 0.0
    if tile == state.players[view.seat].capital:
        schooling = max(ol.earnings(view, view.horizon / 2) - rules.level_gold, 0.0)
        return worth + (
            schooling if unit.strength < rules.kinds[unit.kind].divisions else -schooling / 2
        )
    is_exposed = not there.fighter.strength and ol.is_foe_near(state, rules, view.seat, tile)
    return worth / 2 if is_exposed else worth
