"""Which card `greedy` plays, and which attack it makes."""

from dicesim.games.dice_wars import moves as dw
from dicesim.games.dice_wars.field import outcome_of_attack
from dicesim.games.dice_wars.greedy import worth
from dicesim.games.dice_wars.greedy.rerolls import best_reroll
from dicesim.games.dice_wars.moves import action_of, die_of, place_of, subject_of
from dicesim.games.dice_wars.rules import MAX_SEATS, MAX_UNITS
from dicesim.games.dice_wars.state import (
    ATTACK,
    PLAY,
    REROLL,
    SUSTAIN,
    Deck,
    Packed,
    Player,
    State,
    rivals_left,
    units_of,
)
from dicesim.kit import Moves, Stream, below, kernel
from dicesim.kit.bits import either, lowest, only, size, without_lowest

# A gain is scaled up by this, to leave room for preferences among equal gains.
_FINE = 128
_VICTORY = 1 << 30
_PATIENCE = 4  # rounds in which no new unit falls, after which it pays to break the standoff


@kernel
def choose(state: State, rules: Packed, moves: Moves, luck: Stream) -> int:
    """The move of `greedy`, for a bot of your own to fall back on.

    >>> dicesim.simulate("dice-wars", bots=choose, games=10).table["games"][0]
    np.int64(10)
    """
    me = state.players[state.active]
    deck = rules.decks[me.entrant]
    if state.step == REROLL:
        return best_reroll(state, rules, me, deck)
    # Among equal targets it starts from a random seat, or a big table would gang up on one.
    first_seat = below(luck, state.seats) if state.seats > 2 else 0
    best, best_merit = dw.PASS, -(1 << 62)
    for group in range(moves.offered):
        members = moves.offers[group].members
        while members:
            move = moves.offers[group].first + lowest(members)
            members = without_lowest(members)
            merit = _merit(state, rules, me, deck, move) * MAX_SEATS
            if action_of(move) >= dw.STRIKE:
                merit += (first_seat - subject_of(move) // MAX_UNITS - 1) % MAX_SEATS
            if merit > best_merit:
                best, best_merit = move, merit
    return best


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
        is_free = state.step != PLAY and deck.power == SUSTAIN
        sign = -1 if worth.holds_back(state, me) and not is_free else 1
        return sign * _FINE * worth.of_unit_card(deck, subject) + thrift
    if action == dw.ATTACH:
        host = state.units[place_of(move)]
        return _FINE * worth.of_gear(deck.gear_value[subject]) + 2 * host.value + thrift
    target = state.units[subject]
    if action == dw.STRIP_POWER:
        return _FINE * worth.of_gear(target.power)
    if action == dw.STRIP_SHIELD:
        return _FINE * worth.of_gear(target.shield)
    return _FINE * worth.to_aggro(rules, target)


@kernel
def _merit_of_attack(state: State, rules: Packed, me: Player, place: int, enemy: int) -> int:
    attacker, target = state.units[place], state.units[enemy]
    breaks_shield, target_falls, attacker_falls = outcome_of_attack(rules, attacker, target)
    shield = either(breaks_shield, worth.of_gear(target.shield), 0)
    gain = worth.of_unit(target) if target_falls else shield
    if attacker_falls and gain:
        balance = gain - worth.of_unit(attacker)
        gain = _gain_at_a_cost(state, me, enemy // MAX_UNITS, target_falls, balance)
    # Of two attackers that would do, keep the stronger for the next attack.
    strength = attacker.value + attacker.power + 3 * attacker.is_hero
    return _FINE * gain - strength if gain > 0 else -1


@kernel
def _gain_at_a_cost(state: State, me: Player, seat: int, target_falls: bool, balance: int) -> int:
    """Of an attack that loses the attacker. `balance` is what it destroys, less the attacker."""
    mine, theirs = units_of(state, me), units_of(state, state.players[seat])
    ends_game = target_falls and theirs == 1 and rivals_left(state, me) == only(seat)
    is_impatient = state.turn - state.last_fall > _PATIENCE * size(state.still_in)
    if ends_game and (mine > 1 or size(state.still_in) > 2):
        return _VICTORY
    if mine == 1:
        return int(ends_game and is_impatient)  # It settles for a draw.
    if is_impatient:
        return max(1, balance)
    if worth.is_in_a_crowd(state, me):
        return 0
    # Trading units is worth more to the player who has more of them left.
    return balance + either(target_falls, worth.UNIT_POINT * (mine - theirs), 0)
