"""Which card to play or to sell, and which token to spend."""

from dicesim.games.dice_throne import cards, damage, move_codes, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy import tampering, worth
from dicesim.games.dice_throne.greedy.keeping import Prospects
from dicesim.games.dice_throne.state import Hero, Packed, Player, State
from dicesim.kit import kernel
from dicesim.kit.bits import has, lowest, size, without_lowest
from dicesim.kit.custom import subroutine

_UNSOLD = 0.7  # what a card in hand is worth beside the CP that it could be sold for
_TOKEN_SPENT = 0.85  # A token is spent for a little less than it is thought to be worth.
_DICE_CARD = 2.0  # what a card that changes dice may bring on a better day
_UPGRADE = 6.0  # early in a game


@kernel
def _price(state: State, rules: Packed, seat: int, card: int, rival: int) -> float:
    """Of the CP, the card or the token that it takes."""
    me = state.players[seat]
    hero = rules.heroes[me.hero]
    token, cp = hero.cards[card].token, worth.of_cp(me, hero)
    price = hero.cards[card].cost * cp + (_UNSOLD if has(me.hand, card) else 0.0)
    price += _TOKEN_SPENT * worth.TOKENS[token] if token != dt.NONE else 0.0
    return price * worth.lasting(state, seat, rival) + 0.01


@subroutine
def best_play(state: State, rules: Packed, seat: int, choices: int) -> int:
    """Among cards that change no dice; or a pass."""
    me, phase = state.players[seat], state.phase
    hero = rules.heroes[me.hero]
    rival = worth.weakest_opponent(state, seat)
    if state.stage in (dt.AIMED, dt.SETTLED) and phase.target != dt.NONE:
        rival = phase.target if me.side == state.players[state.active].side else state.active
    best, move = 0.0, move_codes.PASS
    while choices:
        number, card = lowest(choices), hero.cards[lowest(choices)]
        choices = without_lowest(choices)
        gain = worth.of_program(state, rules, seat, rival, card.start, card.end, phase.is_ultimate)
        if has(hero.at_commit, number):
            gain += worth.DEFENCE
        if has(hero.mods, number) and state.players[rival].pending.avoided:
            gain = 0.0
        if has(hero.guards_self | hero.guards_anyone, number):
            is_lethal = (
                damage.damage_to(state, rules, seat) >= state.health[me.side] + me.pending.healing
            )
            gain *= 4.0 if is_lethal else 1.0
        if card.token == tokens.EVASIVE:  # It goes before whatever it might make needless.
            gain += 0.5 * max(0.0, gain - _price(state, rules, seat, number, rival))
        # Chi that adds leaves none to prevent with, so only a surplus does.
        if has(hero.adds_chi, number) and me.tokens[tokens.CHI] < 3:
            gain *= 0.8
        gain -= _price(state, rules, seat, number, rival)
        if gain > best:
            best, move = gain, move_codes.move_of(move_codes.PLAY, number)
    return move


@subroutine
def best_tampering(
    state: State, rules: Packed, seat: int, choices: int, prospects: Prospects
) -> int:
    me = state.players[seat]
    sign = 1.0 if me.side == state.players[state.active].side else -1.0
    rival = worth.weakest_opponent(state, seat)
    if sign < 0 and state.seats > 2 and not rules.teams:  # The attack may fall on someone else.
        sign /= size(state.alive) - 1
    best, move = 0.0, move_codes.PASS
    while choices:
        card = lowest(choices)
        choices = without_lowest(choices)
        gain = tampering.gain_of(state, rules, seat, card, sign, prospects) - _price(
            state, rules, seat, card, rival
        )
        gain -= (
            _DICE_CARD * worth.lasting(state, seat, rival) * (1.0 if has(me.hand, card) else 0.25)
        )
        if gain > best:
            best, move = gain, move_codes.move_of(move_codes.PLAY, card)
    return move


@subroutine
def in_main_phase(state: State, rules: Packed, choices: int) -> int:
    """Sell what is dead, upgrade, play what pays, and sell to afford an upgrade or to get up."""
    seat, me = state.active, state.players[state.active]
    hero, rival = rules.heroes[me.hero], worth.weakest_opponent(state, state.active)
    is_early, wanted, best, upgrade = worth.lasting(state, seat, rival) >= 1, dt.NONE, 0.0, dt.NONE
    held = me.hand & hero.upgrades
    while held:
        number, card = lowest(held), hero.cards[lowest(held)]
        held = without_lowest(held)
        if card.level <= me.levels[card.ability] or not is_early:
            if me.cp < rules.max_cp:
                return move_codes.move_of(move_codes.SELL, number)
        elif has(choices, number):
            merit = _often(me, hero, card.ability, card.level) + card.level - 0.1 * card.cost
            if merit > best:
                best, upgrade = merit, number
        elif cards.cost_of(me, hero, card) == me.cp + 1:
            wanted = number
    choices &= ~hero.upgrades
    if upgrade != dt.NONE:
        choices &= hero.up_to_cp[0]
    free = best_play(state, rules, seat, choices)
    if free != move_codes.PASS or upgrade != dt.NONE:
        return free if free != move_codes.PASS else move_codes.move_of(move_codes.PLAY, upgrade)
    is_down = has(me.held, tokens.KNOCKDOWN) and state.phases == 0
    is_short = is_down and me.cp < tokens.KNOCKDOWN_CP <= me.cp + size(me.hand)
    spare = me.hand & ~hero.upgrades
    if is_short or (wanted != dt.NONE and size(spare) > 1 and me.cp < rules.max_cp):
        return move_codes.move_of(
            move_codes.SELL, least_needed(state, rules, me.hand if is_short else spare)
        )
    return move_codes.PASS


@kernel
def _often(me: Player, hero: Hero, ability: int, level: int) -> float:
    """How much of the play an upgrade touches."""
    variants, total = hero.levels[ability][level].variants, 0.0
    while variants:
        total += hero.variants[lowest(variants)].frequency
        variants = without_lowest(variants)
    return 4 * total


@subroutine
def least_needed(state: State, rules: Packed, hand: int) -> int:
    seat, me = state.active, state.players[state.active]
    hero, rival = rules.heroes[me.hero], worth.weakest_opponent(state, state.active)
    least, chosen = 1e9, 0
    while hand:
        number, card = lowest(hand), hero.cards[lowest(hand)]
        hand = without_lowest(hand)
        if card.level:
            keep = _UPGRADE if card.level > me.levels[card.ability] else 0.0
        elif has(
            hero.changes_dice | hero.guards_anyone | hero.guards_self | hero.conditional, number
        ):
            keep = 4.0 - 0.5 * card.cost
        else:
            keep = (
                2.0
                + worth.of_program(state, rules, seat, rival, card.start, card.end, False)
                - card.cost
            )
        if keep < least:
            least, chosen = keep, number
    return chosen
