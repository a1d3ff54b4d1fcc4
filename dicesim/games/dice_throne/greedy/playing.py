"""Which card to play, to keep or to sell, and which token to spend."""

from dicesim.games.dice_throne import cards, move_codes, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy import tastes as aid
from dicesim.games.dice_throne.greedy import upgrades, worth
from dicesim.games.dice_throne.greedy.prospects import Prospects
from dicesim.games.dice_throne.greedy.stance import Stance, of_cp, of_token
from dicesim.games.dice_throne.greedy.tastes import Tastes
from dicesim.games.dice_throne.state import Hero, Op, Packed, State
from dicesim.kit import kernel
from dicesim.kit.bits import has, lowest, only, size, without_lowest
from dicesim.kit.custom import subroutine

_A_TIE = 0.01  # Nothing is spent for no gain.
_EVASIVE_FIRST = 0.5  # of its gain, so that it goes before whatever it might make needless


@kernel
def dice_op_of(hero: Hero, card: int) -> Op:
    """The first effect of a card that changes dice."""
    at = hero.cards[card].start
    while hero.ops[at].code < dt.SET_DIE:
        at += 1
    return hero.ops[at]


@kernel
def aid_of(op: Op) -> int:
    if op.code == dt.SET_DIE:
        return op.subject
    if op.code == dt.ATTEMPT:
        return aid.ATTEMPT if op.subject == dt.OFFENCE else aid.DEFENCE_ATTEMPT
    return aid.SPOIL if op.whose == dt.OPPONENT else aid.REROLL


@subroutine
def price_of(state: State, rules: Packed, tastes: Tastes, own: Stance, number: int) -> float:
    """Of the CP that it takes, and of the card or the token, which could be put to other use."""
    me = state.players[own.seat]
    card = rules.heroes[me.hero].cards[number]
    price = _A_TIE - of_cp(state, rules, tastes, own, -card.cost)
    if has(me.hand, number):
        sold = of_cp(state, rules, tastes, own, 1)
        return price + max(sold, _worth_later(state, rules, tastes, own, number))
    if card.token != dt.NONE:
        price += tastes.spending * of_token(tastes, own, card.token)
    return price


@subroutine
def cheaper_than(
    state: State, rules: Packed, tastes: Tastes, own: Stance, choices: int, gain: float
) -> int:
    """The set of the cards among these that such a gain would pay for."""
    rest = choices
    while rest:
        if price_of(state, rules, tastes, own, lowest(rest)) >= gain:
            choices &= ~only(lowest(rest))
        rest = without_lowest(rest)
    return choices


@subroutine
def _worth_later(state: State, rules: Packed, tastes: Tastes, own: Stance, number: int) -> float:
    """Of a card that is no upgrade, and is kept for a better day, less the CP that it takes."""
    hero = rules.heroes[state.players[own.seat].hero]
    card = hero.cards[number]
    if has(hero.changes_dice, number):
        op = dice_op_of(hero, number)
        gain = tastes.aids[aid_of(op)] * (1 + tastes.second_die * max(0, op.constant - 1))
        gain *= 1 + tastes.aids_that_hit * hero.hits_per_cp
    else:
        own.is_imagined = True
        gain = tastes.patience * worth.of_program(state, rules, tastes, own, card.start, card.end)
        own.is_imagined = False
    return gain * min(1.0, own.turns / tastes.kept_run) + of_cp(
        state, rules, tastes, own, -card.cost
    )


@subroutine
def _net_gain(state: State, rules: Packed, tastes: Tastes, own: Stance, number: int) -> float:
    """Of playing a card now that changes no dice, and is no upgrade."""
    hero = rules.heroes[state.players[own.seat].hero]
    card = hero.cards[number]
    own.can_wait = has(hero.instant | hero.in_roll_phase, number)
    gain = worth.of_program(state, rules, tastes, own, card.start, card.end)
    if state.stage == dt.COMMITTED:  # The attack so far is no gain of the card's.
        gain -= worth.of_program(state, rules, tastes, own, 0, 0)
    if gain <= 0:
        return gain
    if has(hero.adds_chi, number):  # Chi that adds leaves none to prevent with.
        gain *= tastes.adding_chi if state.players[own.seat].tokens[tokens.CHI] < 3 else 1.0
    gain -= price_of(state, rules, tastes, own, number)
    return gain * (1 + _EVASIVE_FIRST) if card.token == tokens.EVASIVE else gain


@subroutine
def best_play(state: State, rules: Packed, tastes: Tastes, own: Stance, choices: int) -> int:
    """Among cards that change no dice; or a pass."""
    best, move = 0.0, move_codes.PASS
    while choices:
        gain = _net_gain(state, rules, tastes, own, lowest(choices))
        if gain > best:
            best, move = gain, move_codes.move_of(move_codes.PLAY, lowest(choices))
        choices = without_lowest(choices)
    return move


@subroutine
def _worth_kept(
    state: State, rules: Packed, tastes: Tastes, number: int, prospects: Prospects
) -> float:
    """Of a card in the active player's hand, less the CP that it will take."""
    me, own = state.players[state.active], prospects.own
    hero = rules.heroes[me.hero]
    card = hero.cards[number]
    if has(prospects.banned, dt.FIRST_CARD_FEATURE + number):
        return -_A_TIE
    if not card.level:
        return _worth_later(state, rules, tastes, own, number)
    cost = cards.cost_of(me, hero, card)
    if card.level <= me.levels[card.ability] or cost > rules.max_cp:
        return -_A_TIE
    turns = own.turns - max(0, cost - me.cp - size(me.hand))  # It may have to save up.
    gain = turns * upgrades.gain_of(state, rules, tastes, card, prospects)
    return gain + of_cp(state, rules, tastes, own, -cost)


@subroutine
def least_needed(
    state: State, rules: Packed, tastes: Tastes, hand: int, prospects: Prospects
) -> tuple[float, int]:
    least, chosen = 1e9, dt.NONE
    while hand:
        kept = _worth_kept(state, rules, tastes, lowest(hand), prospects)
        if kept < least:
            least, chosen = kept, lowest(hand)
        hand = without_lowest(hand)
    return least, chosen


@subroutine
def in_main_phase(
    state: State, rules: Packed, tastes: Tastes, choices: int, prospects: Prospects
) -> int:
    """Sell what is worth less than its CP, and play what gains most, selling more to afford it."""
    me, own = state.players[state.active], prospects.own
    hero, sold = rules.heroes[me.hero], of_cp(state, rules, tastes, own, 1)
    is_down = has(me.held, tokens.KNOCKDOWN) and state.phases == 0
    to_get_up = tokens.KNOCKDOWN_CP if is_down else 0
    gain, wanted = _most_wanted(state, rules, tastes, choices, to_get_up, prospects)
    cost = cards.cost_of(me, hero, hero.cards[wanted]) if wanted != dt.NONE else 0
    if wanted != dt.NONE and has(choices, wanted) and (not cost or cost + to_get_up <= me.cp):
        return move_codes.move_of(move_codes.PLAY, wanted)
    spare = me.hand & ~only(wanted) if wanted != dt.NONE else me.hand
    if not spare or me.cp == rules.max_cp:
        return move_codes.PASS
    least, card = least_needed(state, rules, tastes, spare, prospects)
    if me.cp < to_get_up <= me.cp + size(me.hand):
        return move_codes.move_of(move_codes.SELL, card)
    if wanted != dt.NONE:
        sold += gain / (cost + to_get_up - me.cp)
    elif spare & ~only(card) & _for_rolls(hero) & ~hero.up_to_cp[max(0, me.cp - to_get_up)]:
        sold *= tastes.cp_in_reserve
    return move_codes.move_of(move_codes.SELL, card) if least < sold else move_codes.PASS


@kernel
def _for_rolls(hero: Hero) -> int:
    """The set of the cards that are paid for at times when nothing can be sold."""
    return hero.changes_dice | hero.in_roll_phase | hero.mods | hero.instant


@kernel
def _most_wanted(
    state: State, rules: Packed, tastes: Tastes, choices: int, to_get_up: int, prospects: Prospects
) -> tuple[float, int]:
    """The card that gains most for its CP, among those that it can pay for if it sells others."""
    me, own = state.players[state.active], prospects.own
    hero, sold = rules.heroes[me.hero], of_cp(state, rules, tastes, own, 1)
    most = min(me.cp + size(me.hand) - 1, rules.max_cp)
    dear = (hero.main | hero.instant) & ~hero.up_to_cp[me.cp] & ~hero.conditional
    rest = choices | (me.hand & (hero.upgrades | dear) & ~hero.changes_dice)
    best, best_gain, wanted = 0.0, 0.0, dt.NONE
    while rest and state.plays < dt.MAX_PLAYS_IN_A_TURN:
        number, card = lowest(rest), hero.cards[lowest(rest)]
        rest, cost = without_lowest(rest), cards.cost_of(me, hero, card)
        is_barred = not has(choices, number) and cost <= me.cp
        is_banned = has(prospects.banned, dt.FIRST_CARD_FEATURE + number)
        if is_barred or is_banned or (cost and cost + to_get_up > max(most, me.cp)):
            continue
        if not card.level:
            gain = _net_gain(state, rules, tastes, own, number)
        elif _can_wait(state, rules, number):
            continue
        else:
            gain = _worth_kept(state, rules, tastes, number, prospects) - sold
        if gain / (cost + 0.5) > best:
            best, best_gain, wanted = gain / (cost + 0.5), gain, number
    return best_gain, wanted


@kernel
def _can_wait(state: State, rules: Packed, upgrade: int) -> bool:
    """CP are kept for the rolls in between, until the main phase before an upgrade is needed."""
    me = state.players[state.active]
    hero = rules.heroes[me.hero]
    if upgrades.is_of_a_defence(hero, hero.cards[upgrade]):
        return state.phases == 0 and me.cp < rules.max_cp - 2
    return state.phases > 0 and size(me.hand) <= rules.hand_limit and me.cp < rules.max_cp - 2
