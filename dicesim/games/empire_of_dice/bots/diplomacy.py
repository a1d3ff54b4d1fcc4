"""A bot's dealings with the others: bids, offers, answers and peace."""

from dicesim.games.empire_of_dice import actions as do
from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice.bots import outlook as ol
from dicesim.games.empire_of_dice.bots.outlook import Outlook
from dicesim.games.empire_of_dice.bots.tastes import Tastes
from dicesim.games.empire_of_dice.state import GOODS, NONE, Packed, State, is_foe, wealth
from dicesim.kit import kernel
from dicesim.kit.bits import has
from dicesim.kit.custom import subroutine

_TRUCE_ROUNDS = 2
_WEARY_ROUND = 40  # from which a war that goes nowhere is given up
_GRAVE = 0.1  # a chance of losing the Capital that is worth a truce


@kernel
def _peril(view: Outlook, danger: float) -> float:
    return 1 - ol.safety(view, danger, view.guard) / view.aim.safety


@subroutine
def stake_in_the_order(state: State, rules: Packed, tastes: Tastes, view: Outlook) -> float:
    """The Gold that the last place is worth, or below 0 the first.

    Victories count when a round ends, so whoever moves last in that round cannot be answered.
    """
    nearest = view.needs[view.seat]
    for seat in range(state.seats):
        nearest = min(nearest, view.needs[seat])
    stake = tastes.last_word * max(0.0, 1 - nearest / tastes.last_rounds)
    stake -= tastes.first_defence * _peril(view, view.danger)
    if view.prey != NONE and is_foe(state, view.seat, view.prey):
        capital = state.players[view.prey].capital
        is_weak = state.tiles[capital].fighter.strength <= view.force
        if is_weak and ol.is_foe_near(state, rules, view.prey, capital):
            stake -= tastes.first_assault
    return stake + tastes.last_place


@kernel
def _wants_truce(state: State, view: Outlook, rival: int) -> bool:
    """With one who is dangerous, who is not its prey, and who would not win the race."""
    is_prey = view.goal == ed.CONQUEST and rival == view.prey
    is_ahead = view.needs[rival] < min(view.needs[view.seat], _TRUCE_ROUNDS + 2)
    is_a_menace = _peril(view, view.threats[rival]) > _GRAVE / 2
    is_possible = is_foe(state, view.seat, rival) and not has(view.banned, ed.TRUCE_TERMS)
    return is_possible and is_a_menace and not is_prey and not is_ahead


@subroutine
def offer_worth(state: State, view: Outlook, rival: int) -> float:
    if _wants_truce(state, view, rival):
        return 1 + view.threats[rival]
    has_it = (
        view.lacks != NONE and view.spare != NONE and state.players[rival].goods[view.lacks] > 2
    )
    return 0.5 if has_it else -1.0


@subroutine
def next_term(state: State, view: Outlook) -> int:
    """A truce, or else one spare resource for one that it lacks."""
    terms = state.offer
    if _wants_truce(state, view, terms.to):
        return do.move_of(do.TRUCE if terms.truce < _TRUCE_ROUNDS else do.AGREE)
    if view.lacks == NONE or view.spare == NONE:
        return do.PASS
    if not terms.gives[view.spare]:
        return do.move_of(do.GIVE, view.spare)
    return do.move_of(do.AGREE) if terms.gives[view.lacks] else do.move_of(do.ASK, view.lacks)


@subroutine
def accepts(state: State, rules: Packed, view: Outlook) -> bool:
    """A resource counts for more the fewer of it are held. A truce is judged like an own offer."""
    me, other, terms = state.players[view.seat], state.players[state.active], state.offer
    gain = 0.0
    for good in range(GOODS):
        middle = me.goods[good] + terms.gives[good] / 2
        gain += terms.gives[good] * (1 + 1 / (1 + middle))
    if wealth(other) < rules.treasury_goal <= wealth(other) - sum(terms.gives):
        return False
    if terms.truce:
        is_free = (
            state.seats > 2 and view.prey != state.active and terms.truce < view.needs[state.active]
        )
        gain += (
            2.0
            if _wants_truce(state, view, state.active)
            else 0.3
            if is_free
            else -5.0 * terms.truce
        )
    return gain > 0.1


@subroutine
def wants_peace(state: State, view: Outlook) -> bool:
    """Rather a share than nothing."""
    is_lost = False
    for seat in range(state.seats):
        is_lost |= view.needs[seat] < 1 and view.needs[view.seat] > 3
    return is_lost or (state.this_round >= _WEARY_ROUND and view.needs[view.seat] > 3)
