"""Supply lines, traced a whole row of the map at a time."""

from dicesim.games.empire_of_dice.state import Packed, State, Tiles, has_capital, include
from dicesim.kit import kernel
from dicesim.kit.bits import has, shift_left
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


@subroutine
def trace(supplied: Tiles, carriers: Tiles, rules: Packed, capital: int) -> None:
    for row in range(rules.rows):
        supplied.rows[row] = 0
    include(supplied, rules, capital)
    is_growing, is_upwards = True, 2 * rules.places[capital].row < rules.rows
    while is_growing:
        is_growing, is_upwards = False, not is_upwards
        for step in range(rules.rows):
            row = rules.rows - 1 - step if is_upwards else step
            above, below = rules.above[row], rules.below[row]
            level = supplied.rows[row] & carriers.rows[row]
            near = supplied.rows[above] & carriers.rows[above]
            near |= supplied.rows[below] & carriers.rows[below]
            slanted = _leftwards(rules, near) if row % 2 else _rightwards(rules, near)
            reached = near | slanted | _leftwards(rules, level) | _rightwards(rules, level)
            new = reached & rules.land.rows[row] & ~supplied.rows[row]
            supplied.rows[row] |= new
            is_growing |= (new & carriers.rows[row]) != 0


@kernel
def _rightwards(rules: Packed, columns: int) -> int:
    """A set of columns, each moved by one. With `wrap`, the last comes round to the first."""
    wrapped = 1 if rules.wrap and has(columns, rules.columns - 1) else 0
    return shift_left(columns, 1) | wrapped


@kernel
def _leftwards(rules: Packed, columns: int) -> int:
    wrapped = columns & 1 if rules.wrap else 0
    return columns >> 1 | shift_left(wrapped, rules.columns - 1)
