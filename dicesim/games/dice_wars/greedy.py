"""The `greedy` bot of Dice Wars: the rules of thumb of a sensible player.

It takes the move that does most for the worth of the cards on the field, and looks no further.
It reads the field, its own hand and which cards are in its own piles, never another hand.
"""

from dicesim.engine.bitsets import has, highest, lowest, only, size, without_lowest
from dicesim.engine.contract import Bot
from dicesim.engine.kernels import kernel
from dicesim.engine.moves import Moves
from dicesim.engine.streams import Stream, below
from dicesim.games.dice_wars import moves as dw
from dicesim.games.dice_wars.field import outcome_of_attack
from dicesim.games.dice_wars.moves import action_of, die_of, place_of, subject_of
from dicesim.games.dice_wars.rules import MAX_SEATS, MAX_UNITS
from dicesim.games.dice_wars.state import (
    AGGRO,
    ATTACK,
    CONTROL,
    NO_POWER,
    PLAY,
    REROLL,
    SUSTAIN,
    Deck,
    Packed,
    Player,
    State,
    Unit,
)

# What cards on the field are worth.
_UNIT, _UNIT_POINT, _HERO = 24, 4, 8
_GEAR, _GEAR_POINT = 8, 3
# A gain is scaled up by this, to leave room for preferences among equal gains.
_FINE = 128


@kernel
def _choose(state: State, rules: Packed, moves: Moves, luck: Stream) -> int:
    me = state.players[state.active]
    deck = rules.decks[me.entrant]
    if state.step == REROLL:
        return _best_reroll(state, rules, me, deck)
    # Among equal targets it starts from a random seat, or a big table would gang up on one.
    first_seat = below(luck, state.seats) if state.seats > 2 else 0
    best, best_merit = dw.PASS, -(1 << 62)
    for group in range(moves.offered):
        members = moves.offers[group].members
        while members:
            move = moves.offers[group].base + lowest(members)
            members = without_lowest(members)
            merit = _merit(state, rules, me, deck, move) * MAX_SEATS
            if action_of(move) >= dw.STRIKE:
                merit += (first_seat - subject_of(move) // MAX_UNITS - 1) % MAX_SEATS
            if merit > best_merit:
                best, best_merit = move, merit
    return best


@kernel
def _worth(unit: Unit) -> int:
    gear = _gear_worth(unit.power) + _gear_worth(unit.shield)
    return _UNIT + _UNIT_POINT * unit.value + _HERO * unit.is_hero + gear


@kernel
def _card_worth(deck: Deck, card: int) -> int:
    return _UNIT + _UNIT_POINT * deck.unit_value[card] + _HERO * has(deck.heroes, card)


@kernel
def _gear_worth(value: int) -> int:
    return _GEAR * (value > 0) + _GEAR_POINT * value


@kernel
def _merit(state: State, rules: Packed, me: Player, deck: Deck, move: int) -> int:
    action, subject = action_of(move), subject_of(move)
    if move == dw.PASS:
        return 0
    if state.step == ATTACK:
        return _merit_of_attack(state, rules, me, place_of(move), subject)
    # Of two dice that would do, spend the lower.
    thrift = state.step == PLAY and state.dice[die_of(move)] < state.dice[1 - die_of(move)]
    if action == dw.FIELD:
        return _FINE * _card_worth(deck, subject) + thrift
    if action == dw.ATTACH:
        host = state.units[place_of(move)]
        return _FINE * _gear_worth(deck.gear_value[subject]) + 2 * host.value + thrift
    target = state.units[subject]
    if action == dw.STRIP_POWER:
        return _FINE * _gear_worth(target.power)
    if action == dw.STRIP_SHIELD:
        return _FINE * _gear_worth(target.shield)
    return _FINE * _worth_to_aggro(rules, target)


@kernel
def _worth_to_aggro(rules: Packed, target: Unit) -> int:
    is_stopped = rules.shield_stops_aggro and target.shield > 0
    return _gear_worth(target.shield) if is_stopped else _worth(target)


@kernel
def _merit_of_attack(state: State, rules: Packed, me: Player, place: int, enemy: int) -> int:
    attacker, target = state.units[place], state.units[enemy]
    breaks_shield, target_falls, attacker_falls = outcome_of_attack(rules, attacker, target)
    gain = _worth(target) if target_falls else breaks_shield * _gear_worth(target.shield)
    if attacker_falls:
        # Trading units is worth more to the player who has more of them left.
        mine, theirs = _units_left(state, me), _units_left(state, state.players[enemy // MAX_UNITS])
        gain += target_falls * _UNIT_POINT * (mine - theirs) - _worth(attacker)
        if mine == 1:
            return -1
    # Of two attackers that would do, keep the stronger for the next attack.
    strength = attacker.value + attacker.power + 3 * attacker.is_hero
    return _FINE * gain - strength if gain > 0 else -1


@kernel
def _units_left(state: State, player: Player) -> int:
    return size(player.unit_hand | player.unit_pile) + size(state.fielded & player.places)


@kernel
def _best_reroll(state: State, rules: Packed, me: Player, deck: Deck) -> int:
    """The choice with the best expected plays and deck power, as if it were the last reroll."""
    first, second, sides = state.dice[0], state.dice[1], rules.die_sides
    room = size(me.places & ~state.fielded)
    # A unit that is about to be played can take any gear.
    hosted = -1 if room and me.unit_hand else dw.gear_with_a_host(state, rules)
    hand = (me.unit_hand if room else 0, me.gear_hand & hosted, room)
    again_first = again_second = again_both = 0
    for high in range(1, sides + 1):
        power = _worth_of_power(state, rules, me, deck, high)
        for low in range(1, high + 1):
            worth = _worth_of_plays(deck, hand, high, low) + power * (low == high)
            again_both += worth * (1 + (low != high))
            again_first += worth * ((low == second) | (high == second))
            again_second += worth * ((low == first) | (high == first))
    which, best = 0, _worth_of_plays(deck, hand, max(first, second), min(first, second)) * sides
    if again_first > best:
        which, best = dw.FIRST_DIE, again_first
    if again_second > best:
        which, best = dw.SECOND_DIE, again_second
    if again_both > best * sides:
        which = dw.BOTH_DICE
    return dw.move_of(dw.ROLL_AGAIN, 0, 0, which) if which else dw.PASS


@kernel
def _worth_of_plays(deck: Deck, hand: tuple[int, int, int], high: int, low: int) -> int:
    """The best unit, or else the best gear, for the higher die and then for the lower."""
    units, gear, room = hand
    worth = 0
    for die in (high, low):
        if units & deck.units_up_to[die]:
            card = highest(units & deck.units_up_to[die])
            worth += _card_worth(deck, card)
            units = units & ~only(card) if room > 1 else 0
        elif gear & deck.gear_up_to[die]:
            card = highest(gear & deck.gear_up_to[die])
            worth += _gear_worth(deck.gear_value[card])
            gear &= ~only(card)
    return worth


@kernel
def _worth_of_power(state: State, rules: Packed, me: Player, deck: Deck, double: int) -> int:
    if state.power_used or deck.power == NO_POWER:
        return 0
    reach = dw.reach_of(deck, double)
    if deck.power not in (AGGRO, CONTROL):
        units = me.discards if deck.power == SUSTAIN else me.unit_hand | me.unit_pile
        units &= deck.units_up_to[reach] if dw.has_room(state, me) else 0
        return _card_worth(deck, highest(units)) if units else 0
    best = 0
    if deck.power == CONTROL:
        gear = (me.gear_hand | me.gear_pile) & deck.gear_up_to[reach]
        gear &= dw.gear_with_a_host(state, rules)
        best = _gear_worth(deck.gear_value[highest(gear)]) if gear else 0
    others = dw.enemies(state, me)
    while others:
        unit = state.units[lowest(others)]
        others = without_lowest(others)
        if deck.power == AGGRO:
            best = max(best, _worth_to_aggro(rules, unit) * (unit.value <= reach))
        else:
            best = max(best, _gear_worth(unit.power) * (unit.power <= reach))
            best = max(best, _gear_worth(unit.shield) * (unit.shield <= reach))
    return best


GREEDY = Bot("greedy", _choose)
