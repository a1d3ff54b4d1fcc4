"""A game of Dice Wars from the deal to the result, turn by turn."""

from dicesim.games.dice_wars import field, moves, tell
from dicesim.games.dice_wars.moves import action_of, place_of, subject_of
from dicesim.games.dice_wars.rules import MAX_UNITS, MAX_VALUE
from dicesim.games.dice_wars.state import (
    ATTACK,
    BEGIN,
    BOTH_FELL,
    COUNTERS,
    DECK_POWER,
    END,
    LAST_STARVED,
    NO_POWER,
    OVER,
    PLAY,
    POWER_USES,
    REROLL,
    STARVATION,
    STARVED,
    TURN_LIMIT,
    Deck,
    Packed,
    Player,
    State,
    could_starve,
    places_held,
    rivals_left,
    unplayed_gear,
    unplayed_units,
)
from dicesim.kit import DREW, NOBODY, STILL_IN, WON, Array, Outcome, Stream, kernel
from dicesim.kit.bits import (
    any_of,
    bits,
    either,
    halves_of,
    lowest,
    next_after,
    only,
    rekey,
    roll_from,
    shift_left,
    size,
)

_COUNTERS = len(COUNTERS)


@kernel
def setup(state: State, rules: Packed, seating: Array[int], chance: Stream) -> None:
    state.seats = len(seating)
    state.still_in = only(state.seats) - 1
    state.fielded = state.turn = state.last_fall = state.active = 0
    for seat in range(state.seats):
        player, deck = state.players[seat], rules.decks[seating[seat]]
        player.entrant = seating[seat]
        player.unit_pile, player.gear_pile = deck.units_up_to[MAX_VALUE], deck.gear_up_to[MAX_VALUE]
        player.unit_hand = player.gear_hand = player.discards = player.fallen = 0
        player.places = shift_left(only(rules.max_units) - 1, seat * MAX_UNITS)
        for counter in range(_COUNTERS):
            player.counters[counter] = 0
        for slot in range(rules.max_units):
            state.units[seat * MAX_UNITS + slot].takes = 0
        _refill(rules, player, chance)
        tell.deal(seat, player, deck)
    _take_sides(state, rules)
    state.step = BEGIN
    _run_on(state, rules, chance)


@kernel
def to_move(state: State, rules: Packed) -> int:
    return NOBODY if state.step == OVER else state.active


@kernel
def apply(state: State, rules: Packed, move: int, chance: Stream) -> None:
    me = state.players[state.active]
    deck = rules.decks[me.entrant]
    if state.step == REROLL:
        _reroll(state, rules, subject_of(move), chance)
    elif move == moves.PASS:
        tell.pass_up(state)
        state.step += 1
    elif state.step == ATTACK:
        field.attack(state, rules, me, place_of(move), subject_of(move))
    else:
        _play(state, rules, me, deck, move)
    _run_on(state, rules, chance)


@kernel
def _run_on(state: State, rules: Packed, chance: Stream) -> None:
    """Go through the steps of the turn until one of them needs a decision."""
    while True:
        me = state.players[state.active]
        deck = rules.decks[me.entrant]
        if state.step == BEGIN:
            _begin_turn(state, rules, me, chance)
        if state.step == DECK_POWER:
            if state.dice[0] == state.dice[1] and deck.power != NO_POWER and not state.power_used:
                return
            state.step = REROLL
        if state.step == REROLL:
            if state.rerolls_left:
                return
            state.step = STARVATION
        if state.step == STARVATION:
            state.step = END if _starves(state, rules, me, deck) else PLAY
        if state.step == PLAY:
            highest = max(state.dice[0], state.dice[1])
            if moves.can_play(
                state, rules, me, deck.units_up_to[highest], deck.gear_up_to[highest]
            ):
                return
            state.step = ATTACK
        if state.step == ATTACK and state.ready and moves.enemies(state, me):
            return
        if _ends_game(state, rules):
            state.step = OVER
            return
        _pass_turn(state, rules)


@kernel
def _begin_turn(state: State, rules: Packed, me: Player, chance: Stream) -> None:
    state.turn += 1
    rekey(chance, state.turn)
    # The dice are drawn first, so that they do not depend on how many cards are.
    state.dice[0], state.dice[1] = _two_dice(rules, chance)
    _refill(rules, me, chance)
    state.ready = places_held(state, me)
    state.rerolls_left = rules.rerolls
    state.power_used = state.has_played = False
    state.step = DECK_POWER
    tell.begin_turn(state, rules)


@kernel
def _two_dice(rules: Packed, chance: Stream) -> tuple[int, int]:
    first, second = halves_of(bits(chance))
    return roll_from(first, rules.die_sides)[0], roll_from(second, rules.die_sides)[0]


@kernel
def _refill(rules: Packed, me: Player, chance: Stream) -> None:
    me.unit_hand, me.unit_pile = _draw(me.unit_hand, me.unit_pile, rules.hand_size, chance)
    me.gear_hand, me.gear_pile = _draw(me.gear_hand, me.gear_pile, rules.hand_size, chance)


@kernel
def _draw(hand: int, pile: int, up_to: int, chance: Stream) -> tuple[int, int]:
    for _ in range(min(up_to - size(hand), size(pile))):
        card = only(any_of(chance, pile))
        hand |= card
        pile ^= card
    return hand, pile


@kernel
def _reroll(state: State, rules: Packed, which: int, chance: Stream) -> None:
    # The dice are picked up before any is rolled, so that the learned bot sees which are kept.
    state.dice[0] = either(which & moves.FIRST_DIE, 0, state.dice[0])
    state.dice[1] = either(which & moves.SECOND_DIE, 0, state.dice[1])
    if which:
        rekey(chance, -(state.turn * 16 + rules.rerolls - state.rerolls_left))
        first, second = _two_dice(rules, chance)
        state.dice[0] = either(which & moves.FIRST_DIE, first, state.dice[0])
        state.dice[1] = either(which & moves.SECOND_DIE, second, state.dice[1])
    tell.reroll(state, which)
    state.rerolls_left = either(which, state.rerolls_left - 1, 0)
    state.step = DECK_POWER if which else STARVATION


@kernel
def _starves(state: State, rules: Packed, me: Player, deck: Deck) -> bool:
    has_a_match = moves.holds_matching_unit(rules, me, deck, state.dice[0], state.dice[1])
    if not could_starve(state, me) or has_a_match:
        return False
    tell.starve(state)
    me.counters[STARVED] = 1
    state.still_in &= ~only(state.active)
    state.ending = LAST_STARVED
    return True


@kernel
def _play(state: State, rules: Packed, me: Player, deck: Deck, move: int) -> None:
    """Play a card with a die, or use the deck's power."""
    action, subject = action_of(move), subject_of(move)
    if action == moves.FIELD:
        field.field_unit(state, rules, me, deck, subject)
    elif action == moves.ATTACH:
        field.attach(state, me, deck, subject, place_of(move))
    elif action == moves.STRIP_POWER:
        tell.strip(state, subject, False)
        field.strip_power(state, rules, subject)
    elif action == moves.STRIP_SHIELD or (rules.shield_stops_aggro and state.units[subject].shield):
        tell.strip(state, subject, True)
        field.break_shield(state, rules, me, subject)
    else:
        tell.slay(state, subject)
        field.destroy(state, subject, me)
    if state.step == PLAY:
        tell.spend(state, moves.die_of(move))
        state.dice[moves.die_of(move)] = 0
        state.has_played = True
    else:
        state.power_used = True
        me.counters[POWER_USES] += 1
        state.step = END if _one_side_is_left(state) else REROLL


@kernel
def _one_side_is_left(state: State) -> bool:
    return not state.still_in or not rivals_left(state, state.players[lowest(state.still_in)])


@kernel
def _ends_game(state: State, rules: Packed) -> bool:
    if not state.still_in:
        state.ending = BOTH_FELL
    elif not _one_side_is_left(state):
        if state.turn < rules.max_turns:
            return False
        state.ending = TURN_LIMIT
    return True


@kernel
def _pass_turn(state: State, rules: Packed) -> None:
    if state.turn == rules.alliance_turns:
        tell.dissolve(state)
        _take_sides(state, rules)
    state.active = next_after(state.still_in, state.active)
    state.step = BEGIN


@kernel
def _take_sides(state: State, rules: Packed) -> None:
    allied = state.turn < rules.alliance_turns
    for seat in range(state.seats):
        me = state.players[seat]
        me.partners = me.enemy_places = 0
        for other in range(state.seats):
            them = state.players[other]
            same_team = rules.decks[them.entrant].team == rules.decks[me.entrant].team
            if other == seat or (allied and same_team):
                me.partners |= only(other)
            else:
                me.enemy_places |= them.places


@kernel
def result(state: State, rules: Packed, outcome: Outcome) -> None:
    outcome.ending = state.ending
    outcome.length = state.turn
    left, standing = state.still_in, STILL_IN if state.ending == TURN_LIMIT else WON
    if state.ending == BOTH_FELL:
        left, standing = state.last_in, DREW
    for seat in range(state.seats):
        player = state.players[seat]
        outcome.side[seat] = lowest(player.partners)
        side_is_left = (player.partners & left) != 0
        if side_is_left:
            outcome.standing[seat] = standing
        for counter in range(_COUNTERS):
            outcome.counters[counter][seat] = player.counters[counter]


@kernel
def redeal(state: State, rules: Packed, seat: int, chance: Stream) -> None:
    """Draw the other hands again, each from the cards that its player has not yet shown."""
    for other in range(state.seats):
        if other != seat:
            them = state.players[other]
            units, gear = unplayed_units(them), unplayed_gear(them)
            them.unit_hand, them.unit_pile = _draw(0, units, size(them.unit_hand), chance)
            them.gear_hand, them.gear_pile = _draw(0, gear, size(them.gear_hand), chance)
