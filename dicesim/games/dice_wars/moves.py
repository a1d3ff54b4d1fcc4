"""What a player of Dice Wars may do at each decision, and how a move is written as a number."""

from dicesim.games.dice_wars.rules import MAX_UNITS, MAX_VALUE
from dicesim.games.dice_wars.state import (
    AGGRO,
    ATTACK,
    CONTROL,
    PLAY,
    REROLL,
    SUSTAIN,
    Deck,
    Packed,
    Player,
    State,
    free_places,
    unplayed_gear,
    unplayed_units,
)
from dicesim.kit import NO_FEATURE, Array, Moves, kernel, offer
from dicesim.kit.bits import either, has, lowest, offer_each, only, without_lowest

# A move has an action, a die, a place of the player's own, and a subject: a card, an enemy's
# place, or the set of dice to reroll.
PASS = 0
ROLL_AGAIN, FIELD, ATTACH, STRIKE, SLAY, STRIP_POWER, STRIP_SHIELD = range(1, 8)
FIRST_DIE, SECOND_DIE, BOTH_DICE = 1, 2, 3

FEATURES = (
    "cards.heroes",
    "cards.followers",
    "cards.powers",
    "cards.shields",
    "reroll",
    "attack",
    "deck-power",
)
_HEROES, _FOLLOWERS, _POWERS, _SHIELDS, _REROLLS, _ATTACKS, _DOUBLES = range(len(FEATURES))


@kernel
def move_of(action: int, die: int, place: int, subject: int) -> int:
    return action << 13 | die << 12 | place << 6 | subject


@kernel
def action_of(move: int) -> int:
    """What a move does.

    >>> action_of(move_of(ATTACH, 1, 2, 9)) == ATTACH
    True
    """
    return move >> 13


@kernel
def die_of(move: int) -> int:
    """The die that it spends: 0 or 1.

    >>> die_of(move_of(ATTACH, 1, 2, 9))
    1
    """
    return move >> 12 & 1


@kernel
def place_of(move: int) -> int:
    """The place of the player's own unit that takes the gear, or attacks.

    >>> place_of(move_of(ATTACH, 1, 2, 9))
    2
    """
    return move >> 6 & 63


@kernel
def subject_of(move: int) -> int:
    """The card, the enemy's place, or the set of dice to reroll.

    >>> subject_of(move_of(ATTACH, 1, 2, 9))
    9
    """
    return move & 63


@kernel
def feature_of(state: State, rules: Packed, move: int) -> int:
    """A card that a deck power brings out counts as the power."""
    action, deck = action_of(move), rules.decks[state.players[state.active].entrant]
    if move == PASS:
        return NO_FEATURE
    if state.step != PLAY:
        return _REROLLS if state.step == REROLL else _ATTACKS if state.step == ATTACK else _DOUBLES
    if action == FIELD:
        return _HEROES if has(deck.heroes, subject_of(move)) else _FOLLOWERS
    return _POWERS if has(deck.powers, subject_of(move)) else _SHIELDS


@kernel
def banned_units(deck: Deck, features: int) -> int:
    """The set of the unit cards that a ban of these features keeps from being played."""
    followers = either(has(features, _FOLLOWERS), ~deck.heroes, 0)
    return either(has(features, _HEROES), deck.heroes, 0) | followers


@kernel
def banned_gear(deck: Deck, features: int) -> int:
    shields = either(has(features, _SHIELDS), deck.shields, 0)
    return either(has(features, _POWERS), deck.powers, 0) | shields


@kernel
def legal(state: State, rules: Packed, moves: Moves) -> None:
    me = state.players[state.active]
    deck = rules.decks[me.entrant]
    if state.step == REROLL:
        offer(moves, PASS)
        choices = only(FIRST_DIE) | only(SECOND_DIE) | only(BOTH_DICE)
        offer_each(moves, move_of(ROLL_AGAIN, 0, 0, 0), choices)
    elif state.step == PLAY:
        offer_each(moves, PASS, int(not must_play(state, rules, me, deck)))
        for die in range(2):
            shown = state.dice[die]
            _offer_units(state, moves, me, die, me.unit_hand & deck.units_up_to[shown])
            _offer_gear(state, rules, moves, die, me.gear_hand & deck.gear_up_to[shown])
    elif state.step == ATTACK:
        offer(moves, PASS)
        for slot in range(rules.max_units):
            place = state.active * MAX_UNITS + slot
            targets = either(state.ready & only(place), enemies(state, me), 0)
            offer_each(moves, move_of(STRIKE, 0, place, 0), targets)
    else:
        offer(moves, PASS)
        _offer_deck_power(state, rules, moves, me, deck)


@kernel
def enemies(state: State, me: Player) -> int:
    return state.fielded & me.enemy_places


@kernel
def has_room(state: State, me: Player) -> bool:
    return free_places(state, me) != 0


@kernel
def gear_with_a_host(state: State, rules: Packed) -> int:
    cards = 0
    for slot in range(rules.max_units):
        cards |= state.units[state.active * MAX_UNITS + slot].takes
    return cards


@kernel
def can_play(state: State, rules: Packed, me: Player, units: int, gear: int) -> bool:
    """Whether any of these cards is in hand and has somewhere to go."""
    playable_units = units & either(has_room(state, me), me.unit_hand, 0)
    playable_gear = gear & me.gear_hand & gear_with_a_host(state, rules)
    return (playable_units | playable_gear) != 0


@kernel
def matching(rules: Packed, up_to: Array[int], first: int, second: int) -> int:
    """The cards that match a die, given a deck's table of the cards up to each value."""
    if rules.exact_match:
        return _of_value(up_to, first) | _of_value(up_to, second)
    return up_to[first] | up_to[second]


@kernel
def _of_value(up_to: Array[int], value: int) -> int:
    return up_to[value] & ~up_to[value - 1]


@kernel
def holds_matching_unit(rules: Packed, me: Player, deck: Deck, first: int, second: int) -> bool:
    """Whether a unit in hand matches one of two dice."""
    return (me.unit_hand & matching(rules, deck.units_up_to, first, second)) != 0


@kernel
def must_play(state: State, rules: Packed, me: Player, deck: Deck) -> bool:
    if state.has_played:
        return False
    units = matching(rules, deck.units_up_to, state.dice[0], state.dice[1])
    gear = matching(rules, deck.gear_up_to, state.dice[0], state.dice[1])
    return can_play(state, rules, me, units, gear)


@kernel
def reach_of(deck: Deck, double: int) -> int:
    return max(0, min(double + deck.bonus, MAX_VALUE))


@kernel
def _offer_units(state: State, moves: Moves, me: Player, die: int, cards: int) -> None:
    offer_each(moves, move_of(FIELD, die, 0, 0), either(has_room(state, me), cards, 0))


@kernel
def _offer_gear(state: State, rules: Packed, moves: Moves, die: int, cards: int) -> None:
    for slot in range(rules.max_units):
        place = state.active * MAX_UNITS + slot
        offer_each(moves, move_of(ATTACH, die, place, 0), cards & state.units[place].takes)


@kernel
def _offer_deck_power(state: State, rules: Packed, moves: Moves, me: Player, deck: Deck) -> None:
    reach = reach_of(deck, state.dice[0])
    if deck.power in (AGGRO, CONTROL):
        units = powers = shields = 0
        others = enemies(state, me)
        while others:
            place = lowest(others)
            others = without_lowest(others)
            unit = state.units[place]
            units |= only(place) if unit.value <= reach else 0
            powers |= only(place) if 0 < unit.power <= reach else 0
            shields |= only(place) if 0 < unit.shield <= reach else 0
        if deck.power == AGGRO:
            offer_each(moves, move_of(SLAY, 0, 0, 0), units)
        else:
            offer_each(moves, move_of(STRIP_POWER, 0, 0, 0), powers)
            offer_each(moves, move_of(STRIP_SHIELD, 0, 0, 0), shields)
            gear = unplayed_gear(me) & deck.gear_up_to[reach]
            _offer_gear(state, rules, moves, 0, gear)
    else:
        units = me.discards if deck.power == SUSTAIN else unplayed_units(me)
        _offer_units(state, moves, me, 0, units & deck.units_up_to[reach])
