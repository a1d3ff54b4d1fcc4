"""What tokens, CP, cards and whole programs are worth, in points of damage."""

from dicesim.games.dice_throne import damage, dice, supplies, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.state import Hero, Op, Packed, Player, State
from dicesim.kit import kernel
from dicesim.kit.bits import has, lowest, without_lowest
from dicesim.kit.custom import subroutine

_TO_ITS_HOLDER = {
    "blind": -2.5,
    "burn": -5.0,
    "concussion": -2.0,
    "entangle": -2.0,
    "knockdown": -2.0,
    "poison": -3.5,
    "stun": -7.0,
    "targeted": -5.0,
    "accuracy": 2.0,
    "blessing": 6.0,
    "chi": 1.0,
    "cleanse": 2.0,
    "crit": 3.5,
    "evasive": 2.2,
    "fire-mastery": 1.0,
    "protect": 3.8,
    "retribution": 3.4,
    "shadows": 7.0,
    "sneak-attack": 3.3,
}
TOKENS = tuple(_TO_ITS_HOLDER[name] for name in tokens.NAMES)
CARD = 1.3
DEFENCE = 2.5  # what a defence roll usually saves or returns
_CP, _CP_THAT_HITS, _LIMIT, _LETHAL, _LATE = 0.8, 1.15, 1.0, 12.0, 12


@kernel
def of_cp(me: Player, hero: Hero) -> float:
    return _CP_THAT_HITS if hero.cp_scales else _CP if me.cp < 6 else _CP / 2


@kernel
def weakest_opponent(state: State, seat: int) -> int:
    rest = damage.opponents(state, seat)
    weakest = lowest(rest) if rest else seat
    while rest:
        if (
            state.health[state.players[lowest(rest)].side]
            < state.health[state.players[weakest].side]
        ):
            weakest = lowest(rest)
        rest = without_lowest(rest)
    return weakest


@subroutine
def most_hurt(state: State, rules: Packed, seat: int) -> int:
    """Of the seat and its teammate, by the next settlement."""
    partner = (seat + 2) % state.seats if rules.teams else seat
    is_worse = damage.damage_to(state, rules, partner) > damage.damage_to(state, rules, seat)
    return partner if is_worse else seat


@kernel
def lasting(state: State, seat: int, rival: int) -> float:
    """From 1 down to 0, as the game nears its end: how much that pays off later still counts."""
    lower = min(state.health[state.players[seat].side], state.health[state.players[rival].side])
    return min(1.0, lower / _LATE)


@subroutine
def of_program(
    state: State, rules: Packed, seat: int, rival: int, start: int, end: int, is_ultimate: bool
) -> float:
    """On average over its dice. What it gains on the way counts towards its later amounts."""
    me, them = state.players[seat], state.players[rival]
    hero, later = rules.heroes[me.hero], 0.4 + 0.6 * lasting(state, seat, rival)
    worth = attack = more_cp = more_tokens = 0.0
    at, gained, times, until, is_sure = start, tokens.NO_TOKEN, 1.0, 0, is_ultimate
    while at < end:
        op = hero.ops[at]
        weight = op.chance * (times if at < until else 1.0)
        at += 1
        if op.code < dt.FIRST_WITHOUT_AMOUNT:
            amount = op.constant + op.from_dice + op.per_cp * min(me.cp + more_cp, rules.max_cp)
            amount += op.per_token * (
                me.tokens[op.token] + (more_tokens if op.token == gained else 0.0)
            )
            amount = (
                amount
                if op.half == dt.WHOLE
                else amount / 2 + (0.25 if op.half == dt.HALF_UP else -0.25)
            )
            if op.code == dt.GIVE:
                is_negative = has(tokens.NEGATIVE, op.subject)
                holder = them if is_negative else me
                room = holder.limits[op.subject] - holder.tokens[op.subject]
                amount = min(amount, room + (0.2 if op.subject == tokens.FIRE_MASTERY else 0.0))
                worth += (
                    weight
                    * amount
                    * abs(TOKENS[op.subject])
                    * (1.0 if op.subject == tokens.STUN else later)
                )
                if not is_negative:
                    gained, more_tokens = op.subject, weight * amount
            elif op.code in (dt.DAMAGE, dt.ADD):
                attack += weight * amount
                is_sure |= op.code == dt.ADD or op.subject != dt.NORMAL
            else:
                if op.code == dt.GAIN_CP:
                    more_cp += weight * amount
                worth += weight * _of_an_amount(state, rules, seat, op, amount, later)
        elif op.code == dt.IF:
            test = hero.tests[op.subject]
            if test.reads_state and not dice.state_meets(state, rules, test, seat):
                at = op.end
        elif op.code == dt.JUMP:
            at = op.end if op.subject else at
        elif op.code == dt.SPEND:
            is_cp = op.subject == tokens.CP
            held = (
                me.cp
                if is_cp
                else me.tokens[op.subject] + (more_tokens if op.subject == gained else 0.0)
            )
            times, until = 0.0 if is_cp else min(float(op.constant), held), op.end
            worth -= 0.0 if is_cp else weight * times * TOKENS[op.subject] * later
        else:
            is_sure |= op.code == dt.MAKE_UNDEFENDABLE and op.chance > 0.5
            worth += weight * _of_a_switch(state, rules, seat, op)
    if attack <= 0 or (has(them.held, tokens.SHADOWS) and not is_ultimate):
        return worth
    if state.stage != dt.AIMED:
        attack += tokens.TARGETED_DAMAGE * them.tokens[tokens.TARGETED]
        attack -= 0.0 if is_sure else min(DEFENCE, 0.9 * attack)
    return worth + attack + (_LETHAL if attack >= state.health[them.side] else 0.0)


@kernel
def _of_an_amount(
    state: State, rules: Packed, seat: int, op: Op, amount: float, later: float
) -> float:
    me = state.players[seat]
    if op.code == dt.HEAL:
        return 0.9 * min(amount, rules.starting_health + rules.overheal - state.health[me.side])
    if op.code == dt.GAIN_CP:
        return min(amount, rules.max_cp - me.cp) * of_cp(me, rules.heroes[me.hero]) * later
    if op.code in (dt.DRAW, dt.DISCARD):
        return amount * CARD * later
    if op.code in (dt.LOSE_CP, dt.STEAL_CP):
        return amount * _CP * later * (1.0 if op.code == dt.STEAL_CP else 0.5)
    if op.code == dt.PREVENT:
        guarded = most_hurt(state, rules, seat) if op.who == dt.CHOSEN else seat
        return min(amount, damage.damage_to(state, rules, guarded))
    return amount * (_LIMIT if op.code == dt.RAISE_LIMIT else -1.0 if op.code == dt.RECOIL else 1.0)


@kernel
def _of_a_switch(state: State, rules: Packed, seat: int, op: Op) -> float:
    if op.code == dt.REFLECT:
        me = state.players[seat]
        subtotal = max(0, damage.attack_total(state, rules) - me.pending.prevented)
        return 0.0 if me.pending.avoided or has(me.held, tokens.SHADOWS) else (subtotal + 1) // 2
    if op.code in (dt.HALVE, dt.AVOID):
        return damage.damage_to(state, rules, seat) * (1.0 if op.code == dt.AVOID else 0.5)
    if op.code in (dt.REMOVE, dt.TRANSFER):
        return best_removal(state, seat, op)[0]
    return -TOKENS[tokens.STUN] if op.code == dt.EXTRA_PHASE else 0.0


@subroutine
def best_removal(state: State, seat: int, op: Op) -> tuple[float, int, int]:
    """Its gain, the holder and the token."""
    best, whose, which = 0.0, dt.NONE, 0
    is_own = op.code == dt.REMOVE and op.subject in (dt.ONE_OWN, dt.ONE_INFLICTED)
    for holder in range(state.seats):
        them = state.players[holder]
        is_in_reach = has(state.alive, holder) and (holder == seat or not is_own)
        held = supplies.movable_tokens(them) if is_in_reach else 0
        if op.code == dt.REMOVE and op.subject == dt.ONE_INFLICTED:
            held &= state.phase.inflicted
        first, total = lowest(held), 0.0
        sign = -1.0 if them.side == state.players[seat].side else 1.0
        while held:
            token, gain = lowest(held), sign * TOKENS[lowest(held)]
            total += gain * them.tokens[token]
            gain *= 1.8 if op.code == dt.TRANSFER else 1.0
            if gain > best and (op.code == dt.TRANSFER or op.subject != dt.ALL_OF_ONE):
                best, whose, which = gain, holder, token
            held = without_lowest(held)
        if op.code == dt.REMOVE and op.subject == dt.ALL_OF_ONE and total > best:
            best, whose, which = total, holder, first
    return best, whose, which
