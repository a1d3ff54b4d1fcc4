"""Supply lines, traced a whole row of the map at a time."""

from dicesim.games.empire_of_dice.state import Packed, State, Tiles, has_capital, include
from dicesim.kit import clear, kernel
from dicesim.kit.bits import either, has, lowest, only, shift_left, without_lowest
from dicesim.kit.custom import subroutine


@subroutine
def resupply(state: State, rules: Packed) -> None:
    """Work out the active player's supply, after a flag, a road or a newly seen tile."""
    me = state.players[state.active]
    find_carriers(state.carriers, state, rules, state.active, me.seen)
    trace(state.supplied, state.carriers, rules, me.capital)
    if not has_capital(state, state.active) and me.fell_in < state.this_round:
        for row in range(rules.rows):
            state.supplied.rows[row] = 0


@kernel
def find_carriers(carriers: Tiles, state: State, rules: Packed, seat: int, seen: Tiles) -> None:
    """The tiles through which a player's supply may pass."""
    me = state.players[seat]
    for row in range(rules.rows):
        rivals = state.flagged.rows[row] & ~me.flagged.rows[row]
        carriers.rows[row] = state.easy.rows[row] & seen.rows[row] & ~rivals
    include(carriers, rules, me.capital)


@kernel
def trace(supplied: Tiles, carriers: Tiles, rules: Packed, capital: int) -> None:
    clear(supplied)
    include(supplied, rules, capital)
    spread(supplied, carriers, rules, capital)


@subroutine
def spread(supplied: Tiles, carriers: Tiles, rules: Packed, start: int) -> None:
    """From a supplied tile that has begun to carry."""
    waiting = only(rules.places[start].row)  # the rows that have gained a supplied carrier
    while waiting:
        row, waiting = lowest(waiting), without_lowest(waiting)
        sources = supplied.rows[row] & carriers.rows[row]
        left, right = _leftwards(rules, sources), _rightwards(rules, sources)
        slanted = sources | either(row % 2, right, left)
        waiting |= _reach(supplied, carriers, rules, row, left | right)
        waiting |= _reach(supplied, carriers, rules, rules.above[row], slanted)
        waiting |= _reach(supplied, carriers, rules, rules.below[row], slanted)


@kernel
def _reach(supplied: Tiles, carriers: Tiles, rules: Packed, row: int, columns: int) -> int:
    """It gives the set of this row if that gains a supplied carrier, and else an empty one."""
    new = columns & rules.land.rows[row] & ~supplied.rows[row]
    supplied.rows[row] |= new
    return shift_left((new & carriers.rows[row]) != 0, row)


@kernel
def _rightwards(rules: Packed, columns: int) -> int:
    """A set of columns, each moved by one. With `wrap`, the last comes round to the first."""
    wrapped = 1 if rules.wrap and has(columns, rules.columns - 1) else 0
    return shift_left(columns, 1) | wrapped


@kernel
def _leftwards(rules: Packed, columns: int) -> int:
    wrapped = columns & 1 if rules.wrap else 0
    return columns >> 1 | shift_left(wrapped, rules.columns - 1)
