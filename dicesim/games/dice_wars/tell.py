"""The story of a game of Dice Wars, in words."""

from dicesim.games.dice_wars.moves import FIRST_DIE, SECOND_DIE
from dicesim.games.dice_wars.rules import MAX_UNITS
from dicesim.games.dice_wars.state import (
    ATTACK,
    DECK_POWER,
    PLAY,
    Deck,
    Packed,
    Player,
    State,
    Unit,
    places_held,
    units_of,
)
from dicesim.kit.bits import has, members_of
from dicesim.kit.custom import Narrator, event


def unit_name(unit: Unit) -> str:
    """A unit as `combat` takes it, such as hero4+power2."""
    gear = [
        f"+{kind}{value}"
        for kind, value in (("power", unit.power), ("shield", unit.shield))
        if value
    ]
    return f"{'hero' if unit.is_hero else 'follower'}{unit.value}{''.join(gear)}"


def _gear_name(deck: Deck, card: int) -> str:
    return f"{'shield' if has(deck.shields, card) else 'power'}{deck.gear_value[card]}"


def _hand(player: Player, deck: Deck) -> str:
    units = [
        f"{'hero' if has(deck.heroes, card) else 'follower'}{deck.unit_value[card]}"
        for card in members_of(player.unit_hand)
    ]
    gear = [_gear_name(deck, card) for card in members_of(player.gear_hand)]
    return ", ".join(units + gear) or "nothing"


def _enemy(log: Narrator, state: State, place: int) -> str:
    return f"{log.names[place // MAX_UNITS]}'s {unit_name(state.units[place])}"


def _act(log: Narrator, state: State, kind: str, text: str) -> None:
    player = log.names[state.active]
    if state.step == DECK_POWER:
        kind, text = "power", f"uses its power on the double {state.dice[0]}: {text}"
    log.say(kind, f"{player} {text}.", player=player)


@event
def deal(log: Narrator, seat: int, player: Player, deck: Deck) -> None:
    name = log.names[seat]
    log.say("deal", f"{name} takes seat {seat + 1} and draws {_hand(player, deck)}.", player=name)


@event
def begin_turn(log: Narrator, state: State, rules: Packed) -> None:
    log.turn = state.turn
    me, name = state.players[state.active], log.names[state.active]
    units = ", ".join(unit_name(state.units[p]) for p in members_of(places_held(state, me)))
    hand = _hand(me, rules.decks[me.entrant])
    piles = f"{len(members_of(me.unit_pile))} units, {len(members_of(me.gear_pile))} gear"
    log.say(
        "refill", f"{name} holds {hand}. Field: {units or 'empty'}. Piles: {piles}.", player=name
    )
    log.say("roll", f"{name} rolls {state.dice[0]} and {state.dice[1]}.", player=name)


@event
def reroll(log: Narrator, state: State, which: int) -> None:
    dice = {FIRST_DIE: "the first die", SECOND_DIE: "the second die"}.get(which, "both dice")
    text = f"rerolls {dice} and has" if which else "keeps"
    _act(log, state, "reroll", f"{text} {state.dice[0]} and {state.dice[1]}")


@event
def pass_up(log: Narrator, state: State) -> None:
    name = log.names[state.active]
    text = {PLAY: "plays no more", ATTACK: "attacks no more"}.get(state.step, "uses no power")
    log.say("pass", f"{name} {text}.", player=name)


@event
def field(log: Narrator, state: State, me: Player, unit: Unit) -> None:
    source = "hand" if has(me.unit_hand, unit.card) else "pile"
    source = "discards" if has(me.discards, unit.card) else source
    where = f" from its {source}" if state.step == DECK_POWER else ""
    _act(log, state, "field", f"fields {unit_name(unit)}{where}")


@event
def attach(log: Narrator, state: State, me: Player, deck: Deck, card: int, host: Unit) -> None:
    source = "hand" if has(me.gear_hand, card) else "pile"
    where = f" from its {source}" if state.step == DECK_POWER else ""
    _act(log, state, "attach", f"attaches {_gear_name(deck, card)}{where} to {unit_name(host)}")


@event
def spend(log: Narrator, state: State, die: int) -> None:
    played = log.events[-1]
    played["text"] = f"{played['text'][:-1]} with the {state.dice[die]}."


@event
def strip(log: Narrator, state: State, place: int, is_shield: bool) -> None:
    gear = "Shield" if is_shield else "Power"
    _act(log, state, "power", f"destroys the {gear} of {_enemy(log, state, place)}")


@event
def slay(log: Narrator, state: State, place: int) -> None:
    _act(log, state, "power", f"destroys {_enemy(log, state, place)}")


@event
def attack(
    log: Narrator, state: State, place: int, target: int, breaks: bool, kills: bool, dies: bool
) -> None:
    effects = ["the Shield breaks"] if breaks else []
    if kills or dies:
        effects.append(
            "both fall" if kills and dies else f"the {'target' if kills else 'attacker'} falls"
        )
    text = f"attacks {_enemy(log, state, target)} with {unit_name(state.units[place])}"
    _act(log, state, "attack", f"{text}: {' and '.join(effects) or 'nothing happens'}")


@event
def starve(log: Narrator, state: State) -> None:
    _act(log, state, "out", "starves, with no unit to match the dice, and is out")
    log.reason = f"{log.names[state.active]} has starved, with no unit to match the dice."


@event
def out_of_units(log: Narrator, seat: int) -> None:
    log.say("out", f"{log.names[seat]} has no units left and is out.", player=log.names[seat])
    log.reason = f"{log.names[seat]} has no units left."


@event
def dissolve(log: Narrator, state: State) -> None:
    log.say("alliance", "The alliances end.")


def units_left(state: State, rules: Packed, seat: int) -> int:
    return units_of(state, state.players[seat]) if has(state.still_in, seat) else 0
