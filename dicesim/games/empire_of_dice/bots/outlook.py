"""How a bot sees the position: which victory is nearest, and how safe its Capital is."""

import numpy as np

from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice import supply
from dicesim.games.empire_of_dice.bots.tastes import OUT_OF_RANGE, Aim, Tastes
from dicesim.games.empire_of_dice.rules import MAX_SEATS, MAX_TILES
from dicesim.games.empire_of_dice.state import NONE, Packed, State, Tiles, wealth
from dicesim.kit import Array, Record, array, clear, copy, kernel
from dicesim.kit.bits import either, has, only, size
from dicesim.kit.custom import subroutine

WINNING = 200.0
_SIEGE_STEPS = 2  # From further off, rough ground is mostly in the way.
_MOST_FIGHTERS = MAX_TILES + 1  # One more is written than is listed.
_NEVER, _FARTHEST_HORIZON = 99.0, 8.0


class Board(Record):
    """What takes room, and is written anew before it is read. Clearing it would take long."""

    own: Array[int] = array(_MOST_FIGHTERS, of=np.int16)  # the tiles of its fighters, in order
    others: Array[int] = array(_MOST_FIGHTERS, of=np.int16)
    lines: Array[Tiles] = array(MAX_SEATS)  # of supply, over the tiles that the bot has seen
    carriers: Tiles
    supplied: Tiles


class Outlook(Record):
    seat: int
    banned: int  # a set of features
    goal: int
    aim: Aim
    horizon: float  # the rounds that seem to be left after this one
    needs: Array[float] = array(MAX_SEATS)  # the rounds that each seems to need for a victory
    threats: Array[float] = array(MAX_SEATS)  # the hits that each could deal at the Capital
    danger: float  # the same from all with whom there is no truce
    is_besieged: bool  # whether a foe could take the Capital in one move
    guard: int  # the divisions on the Capital
    prey: int  # the seat whose Capital is the easiest to take, or NONE
    force: float  # the hits that the own melee units deal in one attack each
    troops: Array[int] = array(MAX_SEATS)  # melee units
    staying: float  # the worth of the picked unit's own tile
    lacks: int  # the resource that it would trade for, or NONE
    spare: int  # the one that it would give
    own_count: int
    other_count: int
    fares: Array[int] = array(ed.GOODS)  # what the melee units that have yet to move will need
    traced: int  # the set of the seats whose lines are on the board
    board: Board


@subroutine
def begin(state: State, view: Outlook) -> None:
    """Forget the last decision, and list the fighters. A branch on each would be guessed wrong."""
    view.seat, view.lacks, view.spare = state.asked, NONE, NONE
    view.danger, view.traced = 0.0, 0
    clear(view.threats)
    clear(view.troops)
    clear(view.fares)
    own = others = 0
    for tile in state.manned:
        unit = state.tiles[tile].fighter
        view.board.own[own] = view.board.others[others] = tile
        own += (unit.strength > 0) & (unit.owner == view.seat)
        others += (unit.strength > 0) & (unit.owner != view.seat)
    view.own_count, view.other_count = own, others


@subroutine
def look(state: State, rules: Packed, tastes: Tastes, view: Outlook) -> None:
    me = state.players[view.seat]
    _count_fighters(state, rules, tastes, view)
    view.guard = state.tiles[me.capital].fighter.strength if ed.has_capital(state, view.seat) else 0
    view.prey, conquest = NONE, _NEVER
    for seat in range(state.seats):
        rival = state.players[seat]
        view.needs[seat] = min(
            _for_territory(rules, tastes, rival, view.troops[seat]),
            _for_treasury(rules, tastes, rival),
        )
        if seat != view.seat:
            steps, truce = (
                rules.apart[me.capital][rival.capital],
                me.truce_until[seat] - state.this_round,
            )
            view.threats[seat] += tastes.lurking * 3 / max(steps, 3)
            view.danger += view.threats[seat] * (1.0 if truce < 1 else 0.0)
            rounds = (
                1 + steps / 2 + 2 * state.tiles[rival.capital].fighter.strength / (view.force + 2)
            )
            if rounds + max(truce + 1, 0) < conquest:
                view.prey, conquest = seat, rounds + max(truce + 1, 0)
    ways = (
        _for_territory(rules, tastes, me, view.troops[view.seat]),
        conquest,
        _for_treasury(rules, tastes, me),
    )
    view.goal = tastes.goal
    if view.goal == NONE:
        view.goal = ed.TREASURY
        for goal in range(ed.TREASURY):
            if (
                ways[goal] * tastes.aims[goal].doubt
                < ways[view.goal] * tastes.aims[view.goal].doubt
            ):
                view.goal = goal
    copy(view.aim, tastes.aims[view.goal])
    view.needs[view.seat] = ways[view.goal]
    view.horizon = min(ways[view.goal], _FARTHEST_HORIZON, rules.last_round - state.this_round)


@kernel
def _count_fighters(state: State, rules: Packed, tastes: Tastes, view: Outlook) -> None:
    capital, force, is_besieged = state.players[view.seat].capital, 0.0, False
    for number in range(view.own_count):
        unit = state.tiles[view.board.own[number]].fighter
        is_melee = rules.kinds[unit.kind].role == ed.MELEE
        view.troops[view.seat] += is_melee
        force += tastes.hits[unit.kind][either(is_melee, unit.strength, 0)]
    for number in range(view.other_count):
        tile = view.board.others[number]
        unit, steps = state.tiles[tile].fighter, rules.apart[capital][tile]
        kind = rules.kinds[unit.kind]
        view.troops[unit.owner] += kind.role == ed.MELEE
        view.threats[unit.owner] += threat(tastes, unit.kind, unit.strength, steps)
        if steps <= _SIEGE_STEPS:
            is_near = (kind.role == ed.MELEE) & (steps <= kind.steps)
            is_besieged |= is_near & ed.is_foe(state, view.seat, unit.owner)
    view.force, view.is_besieged = force, is_besieged


@kernel
def _for_territory(rules: Packed, tastes: Tastes, player: ed.Player, troops: int) -> float:
    if rules.territory_goal > len(rules.places):
        return _NEVER
    return max(rules.territory_goal - player.flag_count, 0) / (0.8 * troops + tastes.recruits)


@kernel
def _for_treasury(rules: Packed, tastes: Tastes, player: ed.Player) -> float:
    income = max(player.income, rules.capital_yield) + tastes.growth
    return max(rules.treasury_goal - wealth(player), 0) / income


@kernel
def threat(tastes: Tastes, kind: int, divisions: int, steps: int) -> float:
    """The hits that a unit so many steps from a Capital could deal there in one turn."""
    return tastes.hits[kind][divisions] * tastes.reach[kind][min(steps, OUT_OF_RANGE)]


@kernel
def safety(view: Outlook, danger: float, guard: float) -> float:
    """The worth of the Capital, times a rough chance that it holds."""
    attack, defence = max(danger, 0.0), guard + 0.5
    attack, defence = attack * attack * attack, defence * defence * defence
    return view.aim.safety * defence / (attack + defence)


@kernel
def cost(state: State, rules: Packed, view: Outlook, amount: int) -> float:
    held = wealth(state.players[view.seat])
    loses_the_win = held - amount < rules.treasury_goal <= held
    return amount * view.aim.thrift + (WINNING / 4 if loses_the_win else 0.0)


@kernel
def earnings(view: Outlook, each_round: float) -> float:
    return each_round * view.horizon * view.aim.income


@subroutine
def in_supply(
    state: State, rules: Packed, view: Outlook, seat: int, tile: int, is_open: bool
) -> int:
    """A player's supplied flags, if this tile did or did not carry. The lines stay on the board."""
    player, now = state.players[seat], view.board.lines[seat]
    carriers, supplied = view.board.carriers, view.board.supplied
    supply.find_carriers(carriers, state, rules, seat, state.players[view.seat].seen)
    if not has(view.traced, seat):
        supply.trace(now, carriers, rules, player.capital)
        view.traced |= only(seat)
    copy(supplied, now)
    is_a_change = ed.holds(carriers, rules, tile) != is_open and tile != player.capital
    if is_a_change and ed.holds(now, rules, tile):
        if is_open:
            ed.include(carriers, rules, tile)
            supply.spread(supplied, carriers, rules, tile)
        else:
            ed.exclude(carriers, rules, tile)
            supply.trace(supplied, carriers, rules, player.capital)
    return flags_in(rules, player, supplied)


@kernel
def flags_in(rules: Packed, player: ed.Player, tiles: Tiles) -> int:
    count = 0
    for row in range(rules.rows):
        count += size(player.flagged.rows[row] & tiles.rows[row])
    return count


@kernel
def is_foe_near(state: State, rules: Packed, seat: int, tile: int) -> bool:
    found = False
    for other in rules.places[tile].beside:
        found |= ed.is_foes_unit(state, seat, state.tiles[other].fighter)
    return found
