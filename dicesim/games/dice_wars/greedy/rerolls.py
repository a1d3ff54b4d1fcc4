"""Which dice `greedy` rolls again."""

from dicesim.games.dice_wars import moves as dw
from dicesim.games.dice_wars.greedy.plans import Plans, merit_of
from dicesim.games.dice_wars.greedy.tastes import Tastes
from dicesim.games.dice_wars.state import Packed, State, could_starve
from dicesim.kit import kernel

_A_TIE = 1e-4
_STARVING_IN_A_CROWD = 5  # times as bad, since any card that it fields counts as a loss there


@kernel
def best_reroll(state: State, rules: Packed, tastes: Tastes, plans: Plans) -> int:
    """The choice with the best expected plan and deck power, as if it were the last reroll."""
    first, second, sides = state.dice[0], state.dice[1], rules.die_sides
    is_hungry = could_starve(state, state.players[state.active])
    again_first, again_second, again_both = plans.hopes[second], plans.hopes[first], 0.0
    for face in range(1, sides + 1):
        again_first += _of_a_roll(state, rules, tastes, plans, face, second, is_hungry)
        again_second += _of_a_roll(state, rules, tastes, plans, face, first, is_hungry)
        again_both += _of_a_roll(state, rules, tastes, plans, face, face, is_hungry)
        again_both += plans.hopes[face]
        for low in range(1, face):  # Unequal dice come in two orders.
            again_both += 2 * _of_a_roll(state, rules, tastes, plans, face, low, is_hungry)
    keep = _of_a_roll(state, rules, tastes, plans, first, second, is_hungry)
    which, best = 0, keep * sides + _A_TIE
    if again_first > best:
        which, best = dw.FIRST_DIE, again_first
    if again_second > best:
        which, best = dw.SECOND_DIE, again_second
    if again_both > best * sides:
        which = dw.BOTH_DICE
    return dw.move_of(dw.ROLL_AGAIN, 0, 0, which) if which else dw.PASS


@kernel
def _of_a_roll(
    state: State, rules: Packed, tastes: Tastes, plans: Plans, one: int, other: int, is_hungry: bool
) -> float:
    me = state.players[state.active]
    if is_hungry and not dw.holds_matching_unit(rules, me, rules.decks[me.entrant], one, other):
        return tastes.starving * (_STARVING_IN_A_CROWD if plans.front.is_a_crowd else 1)
    return merit_of(plans.best[max(one, other)][min(one, other)])
