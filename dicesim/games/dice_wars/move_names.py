"""A few words for each kind of move of Dice Wars."""

from dicesim.games.dice_wars import moves
from dicesim.games.dice_wars.field import outcome_of_attack
from dicesim.games.dice_wars.state import ATTACK, DECK_POWER, PLAY, REROLL, Packed, State
from dicesim.kit.bits import has

_PASSES = {
    DECK_POWER: "use no power",
    REROLL: "keep the dice",
    PLAY: "play no more",
    ATTACK: "attack no more",
}
_POWERS = {
    moves.SLAY: "destroy a unit",
    moves.STRIP_POWER: "destroy a Power",
    moves.STRIP_SHIELD: "destroy a Shield",
}


def name_of(state: State, rules: Packed, move: int) -> str:
    action, subject = moves.action_of(move), moves.subject_of(move)
    deck = rules.decks[state.players[state.active].entrant]
    if action == moves.ROLL_AGAIN:
        if subject == moves.BOTH_DICE:
            return "reroll both dice"
        is_higher = state.dice[subject - 1] > state.dice[2 - subject]
        return f"reroll the {'higher' if is_higher else 'lower'} die"
    if action == moves.FIELD:
        return f"field a {'Hero' if has(deck.heroes, subject) else 'Follower'}"
    if action == moves.ATTACH:
        return f"attach a {'Shield' if has(deck.shields, subject) else 'Power'}"
    if action == moves.STRIKE:
        units = state.units[moves.place_of(move)], state.units[subject]
        breaks, falls, is_lost = outcome_of_attack(rules, *units)
        if is_lost:
            return "trade units" if falls else "lose an attacker"
        return "attack and destroy" if falls else "break a Shield" if breaks else "attack in vain"
    return _POWERS.get(action) or _PASSES[state.step]
