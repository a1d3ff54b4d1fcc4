"""What happens on the field of Dice Wars: units arrive, take gear, attack and fall."""

from dicesim.games.dice_wars import tell
from dicesim.games.dice_wars.rules import MAX_UNITS
from dicesim.games.dice_wars.state import (
    ATTACKS,
    GEAR_PLAYED,
    LAST_STANDING,
    SHIELDS_BROKEN,
    UNITS_DESTROYED,
    UNITS_LOST,
    UNITS_PLAYED,
    Deck,
    Packed,
    Player,
    State,
    Unit,
    free_places,
    has_units,
)
from dicesim.kit import kernel
from dicesim.kit.bits import either, has, lowest, only


@kernel
def outcome_of_attack(rules: Packed, attacker: Unit, target: Unit) -> tuple[bool, bool, bool]:
    """Whether the Shield breaks, whether the target falls, and whether the attacker does.

    Its predicates write "and" as `&` and "or" as `|`, since a branch on a random card is a guess
    that the processor often gets wrong.
    """
    strength = attacker.value + attacker.power
    past_shield = strength - target.shield
    return (
        _breaks_shield(strength, target),
        _target_falls(rules, attacker, past_shield, target),
        _attacker_falls(rules, attacker, past_shield, target),
    )


@kernel
def _breaks_shield(strength: int, target: Unit) -> bool:
    return (target.shield > 0) & (strength >= target.shield)


@kernel
def _reaches_unit(rules: Packed, past_shield: int, target: Unit) -> bool:
    """A Shield stops the whole attack, unless the strength that is left overflows."""
    return (target.shield == 0) | (rules.shield_overflow & (past_shield > 0))


@kernel
def _is_hero_against_follower(attacker: Unit, target: Unit) -> bool:
    return attacker.is_hero & (not target.is_hero)


@kernel
def _target_falls(rules: Packed, attacker: Unit, strength: int, target: Unit) -> bool:
    """A Follower falls to any Hero, and any unit to a strength of at least its value."""
    is_beaten = _is_hero_against_follower(attacker, target) | (strength >= target.value)
    return _reaches_unit(rules, strength, target) & is_beaten


@kernel
def _attacker_falls(rules: Packed, attacker: Unit, strength: int, target: Unit) -> bool:
    """It falls on a tie, or if it is weaker. A Hero never falls to a Follower."""
    falls_as_weaker = (strength < target.value) & (not rules.weaker_survives)
    is_beaten = falls_as_weaker | (strength == target.value)
    is_at_risk = not _is_hero_against_follower(attacker, target)
    return _reaches_unit(rules, strength, target) & (is_at_risk & is_beaten)


@kernel
def attack(state: State, rules: Packed, me: Player, place: int, target: int) -> None:
    breaks_shield, target_falls, attacker_falls = outcome_of_attack(
        rules, state.units[place], state.units[target]
    )
    tell.attack(state, place, target, breaks_shield, target_falls, attacker_falls)
    me.counters[ATTACKS] += 1
    state.ready &= ~only(place)
    state.last_in = state.still_in
    if breaks_shield:
        break_shield(state, rules, me, target)
    if target_falls:
        destroy(state, target, me)
    if attacker_falls:
        destroy(state, place, state.players[target // MAX_UNITS])


@kernel
def field_unit(state: State, rules: Packed, me: Player, deck: Deck, card: int) -> None:
    """Put a unit on the field, from wherever the card is."""
    place = lowest(free_places(state, me))
    unit = state.units[place]
    unit.card = card
    unit.value = deck.unit_value[card]
    unit.is_hero = has(deck.heroes, card)
    unit.power = unit.shield = 0
    unit.takes = deck.powers | deck.shields
    tell.field(state, me, unit)
    me.unit_hand &= ~only(card)
    me.unit_pile &= ~only(card)
    me.discards &= ~only(card)
    me.counters[UNITS_PLAYED] += 1
    state.fielded |= only(place)
    if not rules.summoning_sickness:
        state.ready |= only(place)


@kernel
def attach(state: State, me: Player, deck: Deck, card: int, place: int) -> None:
    host = state.units[place]
    tell.attach(state, me, deck, card, host)
    is_shield = has(deck.shields, card)
    host.shield += either(is_shield, deck.gear_value[card], 0)
    host.power += either(is_shield, 0, deck.gear_value[card])
    host.takes &= deck.powers if is_shield else deck.shields
    me.gear_hand &= ~only(card)
    me.gear_pile &= ~only(card)
    me.counters[GEAR_PLAYED] += 1


@kernel
def break_shield(state: State, rules: Packed, breaker: Player, place: int) -> None:
    state.units[place].shield = 0
    state.units[place].takes |= _deck_at(state, rules, place).shields
    breaker.counters[SHIELDS_BROKEN] += 1


@kernel
def strip_power(state: State, rules: Packed, place: int) -> None:
    state.units[place].power = 0
    state.units[place].takes |= _deck_at(state, rules, place).powers


@kernel
def _deck_at(state: State, rules: Packed, place: int) -> Deck:
    return rules.decks[state.players[place // MAX_UNITS].entrant]


@kernel
def destroy(state: State, place: int, victor: Player) -> None:
    seat = place // MAX_UNITS
    owner = state.players[seat]
    card = only(state.units[place].card)
    state.last_fall = state.last_fall if owner.fallen & card else state.turn
    owner.fallen |= card
    owner.discards |= card
    owner.counters[UNITS_LOST] += 1
    victor.counters[UNITS_DESTROYED] += 1
    state.units[place].takes = 0
    state.fielded &= ~only(place)
    if not has_units(state, owner):
        tell.out_of_units(seat)
        state.still_in &= ~only(seat)
        state.ending = LAST_STANDING
