"""How a bot sees the position: which victory is nearest, and how safe its Capital is."""

from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice import supply
from dicesim.games.empire_of_dice.bots.tastes import Aim, Tastes
from dicesim.games.empire_of_dice.rules import MAX_SEATS
from dicesim.games.empire_of_dice.state import NONE, Kind, Packed, State, Tiles, wealth
from dicesim.kit import Array, Record, array, copy, kernel
from dicesim.kit.bits import size
from dicesim.kit.custom import subroutine

WINNING = 200.0
_SIEGE_STEPS = 2  # From further off, rough ground is mostly in the way.
_NEVER, _FARTHEST_HORIZON = 99.0, 8.0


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
    carriers: Tiles
    supplied: Tiles


@subroutine
def look(state: State, rules: Packed, tastes: Tastes, view: Outlook) -> None:
    view.seat, view.lacks = state.asked, NONE
    me = state.players[view.seat]
    for tile in state.manned:
        unit = state.tiles[tile].fighter
        if unit.strength:
            kind = rules.kinds[unit.kind]
            view.troops[unit.owner] += kind.role == ed.MELEE
            if unit.owner != view.seat:
                steps = rules.apart[tile][me.capital]
                view.threats[unit.owner] += threat(tastes, kind, unit.strength, steps)
                is_near = kind.role == ed.MELEE and steps <= min(kind.steps, _SIEGE_STEPS)
                view.is_besieged |= is_near and ed.is_foe(state, view.seat, unit.owner)
            elif kind.role == ed.MELEE:
                view.force += unit.strength * kind.attack / 6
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
def _for_territory(rules: Packed, tastes: Tastes, player: ed.Player, troops: int) -> float:
    if rules.territory_goal > len(rules.places):
        return _NEVER
    return max(rules.territory_goal - player.flag_count, 0) / (0.8 * troops + tastes.recruits)


@kernel
def _for_treasury(rules: Packed, tastes: Tastes, player: ed.Player) -> float:
    income = max(player.income, rules.capital_yield) + tastes.growth
    return max(rules.treasury_goal - wealth(player), 0) / income


@kernel
def threat(tastes: Tastes, kind: Kind, divisions: int, steps: int) -> float:
    """The hits that a unit so many steps from a Capital could deal there in one turn."""
    hits = divisions * kind.attack / 6
    if kind.role == ed.RANGED:
        return hits / 2 if steps <= kind.range else 0.0  # It cannot take the tile.
    if steps <= kind.steps:
        return hits * (1 + 0.5 * (kind.steps - steps) if kind.moves_on else 1.0)
    return hits * tastes.looming if steps <= 2 * kind.steps else 0.0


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
    """A player's supplied flags, if this tile did or did not carry. The lines stay in `view`.

    They are traced over the tiles that the bot itself has seen.
    """
    supply.find_carriers(view.carriers, state, rules, seat, state.players[view.seat].seen)
    if is_open:
        ed.include(view.carriers, rules, tile)
    elif tile != state.players[seat].capital:
        ed.exclude(view.carriers, rules, tile)
    supply.trace(view.supplied, view.carriers, rules, state.players[seat].capital)
    return flags_in(rules, state.players[seat], view.supplied)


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
