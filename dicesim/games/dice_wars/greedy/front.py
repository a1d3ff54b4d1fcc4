"""The enemies on the field, what each is worth, and what its ready units will do to them.

The loops of this bot have a fixed length where they can, and it writes "and" as `&`, since a
branch on a random card is a guess that the processor often gets wrong.
"""

from dicesim.games.dice_wars.greedy.tastes import Tastes
from dicesim.games.dice_wars.moves import enemies
from dicesim.games.dice_wars.rules import MAX_SEATS, MAX_UNITS, MAX_VALUE
from dicesim.games.dice_wars.state import (
    Deck,
    Packed,
    Player,
    State,
    Unit,
    places_held,
    rivals_left,
    units_of,
    unplayed_units,
)
from dicesim.kit import Array, Record, array, clear, kernel
from dicesim.kit.bits import either, has, lowest, next_after, only, size, without_lowest

_MOST_LEAD = 4  # units
_LEAST = 0.01  # that a target is worth
_NEVER = 99  # a strength
_IN_A_GROUP = 3  # targets. Blanks fill up the last group.


class Target(Record):
    place: int
    value: int
    strength: int
    is_hero: bool
    shield: int  # once the ready units have attacked
    worth: float
    breaking: float  # the worth of breaking that Shield
    # For the next attack on it:
    prize: float
    needs: Array[int] = array(2)  # the strength that wins it, for a Follower and for a Hero
    ties_at: int


class Front(Record):
    seat: int
    rival: int  # the next to play
    is_a_crowd: bool  # whether more than one rival side is left, so that a fight helps a third
    lead: int  # in units of all kinds
    per_pip: float  # one over the sides of a die
    rivals_units: int  # the set of those that it has yet to play
    per_rivals_unit: float
    count: int
    padded: int  # with the blanks
    left: int  # the set of the targets that the ready units will leave standing
    busy: Array[float] = array(MAX_UNITS)  # by slot: what that unit's attack gains
    targets: Array[Target] = array((MAX_SEATS - 1) * MAX_UNITS + _IN_A_GROUP)


@kernel
def survey(state: State, rules: Packed, tastes: Tastes, me: Player, front: Front) -> None:
    rivals, mine = rivals_left(state, me), units_of(state, me)
    front.seat, front.rival = state.active, next_after(rivals, state.active)
    rival = state.players[front.rival]
    front.is_a_crowd = (rivals & ~rival.partners) != 0
    front.lead = max(-_MOST_LEAD, min(mine - units_of(state, rival), _MOST_LEAD))
    front.per_pip, front.rivals_units = 1 / rules.die_sides, unplayed_units(rival)
    front.per_rivals_unit = 1 / max(size(front.rivals_units), 1)
    own, weakest, has_a_follower = places_held(state, me), _NEVER, False
    while own:
        unit, own = state.units[lowest(own)], without_lowest(own)
        weakest, has_a_follower = min(weakest, unit.value), has_a_follower | (not unit.is_hero)
    others, front.count = enemies(state, me), 0
    while others:
        place, target = lowest(others), front.targets[front.count]
        unit, others, front.count = state.units[place], without_lowest(others), front.count + 1
        target.place, target.value, target.is_hero = place, unit.value, unit.is_hero
        target.strength, target.shield = unit.value + unit.power, unit.shield
        target.worth = 1 + tastes.prey_hero * unit.is_hero
        target.worth += front.per_pip * (
            tastes.prey_value * unit.value + tastes.prey_power * unit.power
        )
        target.worth += tastes.prey_menace * beats(
            target.strength, unit.is_hero, weakest, not has_a_follower
        )
        if front.is_a_crowd:
            ahead = units_of(state, state.players[place // MAX_UNITS]) - mine
            leading = tastes.prey_leader * max(-_MOST_LEAD, min(ahead, _MOST_LEAD))
            target.worth = larger(target.worth + tastes.prey_crowd + leading, _LEAST)
        target.breaking = of_a_shield(tastes, front, unit.shield)
    front.left = only(front.count) - 1


@kernel
def of_a_shield(tastes: Tastes, front: Front, shield: int) -> float:
    """Of breaking it, which always beats standing by."""
    return max(_LEAST, tastes.breaking + tastes.breaking_value * front.per_pip * shield)


@kernel
def beats(strength: int, is_hero: bool, value: int, is_on_a_hero: bool) -> bool:
    """Whether an attacker destroys a unit that has no Shield, and lives."""
    return (is_hero & (not is_on_a_hero)) | (strength > value)


@kernel
def larger(first: float, second: float) -> float:
    """As one instruction, which `max` is not."""
    return first if first > second else second


@kernel
def rivals_deck(state: State, rules: Packed, front: Front) -> Deck:
    return rules.decks[state.players[front.rival].entrant]


@kernel
def exposure(state: State, rules: Packed, front: Front, value: int, is_hero: bool) -> float:
    deck = rivals_deck(state, rules, front)
    beating = ~deck.units_up_to[min(value, MAX_VALUE)] | either(is_hero, 0, deck.heroes)
    return size(front.rivals_units & beating) * front.per_rivals_unit


@kernel
def loss_of(tastes: Tastes, front: Front, value: int, is_hero: bool, exposed: float) -> float:
    """Of an own unit, without its gear."""
    loss = tastes.loss + tastes.loss_value * value * front.per_pip + tastes.loss_hero * is_hero
    loss += tastes.loss_exposure * exposed + tastes.loss_lead * front.lead
    return loss + tastes.loss_crowd * front.is_a_crowd


@kernel
def loss_of_unit(state: State, rules: Packed, tastes: Tastes, front: Front, unit: Unit) -> float:
    exposed = 0.0 if unit.shield else exposure(state, rules, front, unit.value, unit.is_hero)
    gear = tastes.loss_gear * (unit.power + unit.shield) * front.per_pip
    return loss_of(tastes, front, unit.value, unit.is_hero, exposed) + gear


@kernel
def _set_the_prize(rules: Packed, target: Target) -> None:
    is_bare = (target.shield == 0) | rules.shield_overflow
    by_a_hero = either(target.is_hero, target.value, 0)
    target.needs[0] = target.shield + either(is_bare, target.value + 1, 0)
    target.needs[1] = target.shield + either(is_bare, by_a_hero + 1, 0)
    target.prize = target.worth if is_bare else target.breaking
    target.ties_at = either(is_bare, target.shield + target.value, _NEVER)


@kernel
def gain(target: Target, strength: int, is_hero: bool, loss: float) -> float:
    """Of the next attack on it. `loss` is the attacker's worth, which a tie costs."""
    trade = (target.prize - loss) * ((strength == target.ties_at) & (target.prize > 0))
    return larger(target.prize * (strength >= target.needs[int(is_hero)]), trade)


@kernel
def best_clean_gain(front: Front, strength: int, is_hero: bool) -> float:
    best = 0.0
    for k in range(front.padded):
        target = front.targets[k]
        best = larger(target.prize * (strength >= target.needs[int(is_hero)]), best)
    return best


@kernel
def let_the_ready_attack(state: State, rules: Packed, tastes: Tastes, front: Front) -> None:
    """Each takes the best that is left. One that finds nothing waits for a Shield to break."""
    front.padded = _IN_A_GROUP * max(1, (front.count + _IN_A_GROUP - 1) // _IN_A_GROUP)
    for k in range(front.padded):
        _set_the_prize(rules, front.targets[k])
        front.targets[k].prize = front.targets[k].prize if k < front.count else 0.0
    ready = state.ready & places_held(state, state.players[front.seat])
    clear(front.busy)
    while ready and front.left:
        place, ready = lowest(ready), without_lowest(ready)
        unit, best, chosen = state.units[place], 0.0, 0
        strength, loss = unit.value + unit.power, loss_of_unit(state, rules, tastes, front, unit)
        for k in range(front.padded):
            own = gain(front.targets[k], strength, unit.is_hero, loss)
            best, chosen = larger(own, best), either(own > best, k, chosen)
        front.busy[place % MAX_UNITS], target = best, front.targets[chosen]
        if not best:
            _wait_for_a_shield(rules, front, strength, unit.is_hero)
        elif target.shield and not rules.shield_overflow:
            target.shield = 0
            _set_the_prize(rules, target)
        else:
            front.left, target.prize = front.left & ~only(chosen), 0.0


@kernel
def _wait_for_a_shield(rules: Packed, front: Front, strength: int, is_hero: bool) -> None:
    for k in range(front.count):
        target = front.targets[k]
        if target.shield and has(front.left, k):
            finish = target.worth * beats(strength, is_hero, target.value, target.is_hero)
            target.breaking = larger(target.breaking, finish)
            _set_the_prize(rules, target)
