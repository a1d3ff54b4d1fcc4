"""A player's CP, cards and tokens as they come and go."""

from dicesim.games.dice_throne import tell, tokens
from dicesim.games.dice_throne.state import Packed, Player, State
from dicesim.kit import Stream, kernel
from dicesim.kit.bits import any_of, only, size
from dicesim.kit.custom import subroutine


@kernel
def gain_cp(rules: Packed, me: Player, amount: int) -> None:
    me.cp = max(0, min(me.cp + amount, rules.max_cp))


@subroutine
def draw(state: State, seat: int, cards: int, chance: Stream) -> None:
    me = state.players[seat]
    for _ in range(cards):
        if not me.deck:
            me.deck, me.discards = me.discards, 0
        if me.deck:
            card = any_of(chance, me.deck)
            me.deck ^= only(card)
            me.hand |= only(card)
            tell.draw(state, seat, card)


@kernel
def discard(me: Player, card: int) -> None:
    me.hand ^= only(card)
    me.discards |= only(card)


@kernel
def discard_at_random(state: State, seat: int, cards: int, chance: Stream) -> None:
    me = state.players[seat]
    for _ in range(min(cards, size(me.hand))):
        card = any_of(chance, me.hand)
        discard(me, card)
        tell.discard(state, seat, card)


@subroutine
def give(state: State, rules: Packed, seat: int, token: int, amount: int) -> int:
    """Up to the limit. Gives how many arrived."""
    me = state.players[seat]
    amount = min(amount, me.limits[token] - me.tokens[token])
    me.tokens[token] += amount
    me.held |= only(token)
    if token == tokens.CHI:
        me.fresh_chi += amount
    if token == tokens.SHADOWS and (amount or rules.shadows_refresh):
        me.shadows_run_out = False
    tell.give(seat, token, amount)
    return amount


@kernel
def movable_tokens(me: Player) -> int:
    """The set of the player's tokens that a card can remove or transfer: all but the Blessing."""
    return me.held & tokens.MOVABLE


@kernel
def take(me: Player, token: int, amount: int) -> None:
    me.tokens[token] -= min(amount, me.tokens[token])
    if not me.tokens[token]:
        me.held &= ~only(token)
    if token == tokens.CHI:  # Chi that cannot add yet goes first.
        me.fresh_chi = max(0, me.fresh_chi - amount)
