"""Which attack `greedy` makes."""

from dicesim.games.dice_wars import moves as dw
from dicesim.games.dice_wars.field import outcome_of_attack
from dicesim.games.dice_wars.greedy import front as fronts
from dicesim.games.dice_wars.greedy.front import Front, Target
from dicesim.games.dice_wars.greedy.tastes import Tastes
from dicesim.games.dice_wars.rules import MAX_SEATS, MAX_UNITS
from dicesim.games.dice_wars.state import Packed, State, places_held, rivals_left, units_of
from dicesim.kit import Stream, below, kernel
from dicesim.kit.bits import lowest, only, size, without_lowest

_VICTORY = 1e6
_LEAST = 0.01  # the gain of an attack that is made to break a standoff
_THRIFT, _WHIM = 1e-4, 1e-6  # to settle ties
# Rounds in which no new unit falls. After the first so many it trades units to break the
# standoff, and after the second it may give up its last.
_PATIENCE, _LONG_PATIENCE = 4, 8
_ONCE_IN = 4  # turns, so that it is not always the same seat that gives way


@kernel
def best_attack(state: State, rules: Packed, tastes: Tastes, luck: Stream, front: Front) -> int:
    ready = rest = state.ready & places_held(state, state.players[state.active])
    # Among equal targets it starts from a random seat, or a big table would gang up on one.
    first_seat = below(luck, state.seats) if state.seats > 2 else 0
    best, move = 0.0, dw.PASS
    while rest:
        place, rest = lowest(rest), without_lowest(rest)
        unit = state.units[place]
        for k in range(front.count):
            target = front.targets[k]
            breaks, falls, is_lost = outcome_of_attack(rules, unit, state.units[target.place])
            merit = target.worth if falls else target.breaking * breaks
            if is_lost and merit:
                merit -= fronts.loss_of_unit(state, rules, tastes, front, unit)
                merit = _at_a_cost(state, luck, target.place // MAX_UNITS, falls, merit)
            elif breaks and not falls:
                merit += _follow_up(state, target, ready & ~only(place))
            if merit > 0:  # Of two attackers that would do, keep the stronger.
                merit -= _THRIFT * (unit.value + unit.power + 3 * unit.is_hero)
                merit += _WHIM * ((first_seat - target.place // MAX_UNITS - 1) % MAX_SEATS)
            if merit > best:
                best, move = merit, dw.move_of(dw.STRIKE, 0, place, target.place)
    return move


@kernel
def _follow_up(state: State, target: Target, others: int) -> float:
    """Half of the unit behind a Shield, if another attacker could then destroy it."""
    found = False
    while others:
        unit, others = state.units[lowest(others)], without_lowest(others)
        found |= fronts.beats(unit.value + unit.power, unit.is_hero, target.value, target.is_hero)
    return found * target.worth / 2


@kernel
def _at_a_cost(state: State, luck: Stream, seat: int, target_falls: bool, balance: float) -> float:
    """Of an attack that loses the attacker. `balance` is what it destroys, less the attacker."""
    me, still_in = state.players[state.active], size(state.still_in)
    is_the_last = target_falls and units_of(state, state.players[seat]) == 1
    ends_game = is_the_last and rivals_left(state, me) == only(seat)
    waited = (state.turn - state.last_fall) / still_in
    if ends_game and (units_of(state, me) > 1 or still_in > 2):
        return _VICTORY
    if units_of(state, me) > 1:
        return max(balance, _LEAST) if waited > _PATIENCE else balance
    if ends_game:
        return _LEAST * (waited > _PATIENCE)  # It settles for a draw.
    return _LEAST * (target_falls and waited > _LONG_PATIENCE and below(luck, _ONCE_IN) == 0)
