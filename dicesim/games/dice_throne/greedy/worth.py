"""What a whole program is worth to the player who runs it, in points of damage."""

from dicesim.games.dice_throne import damage, dice, supplies, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy import attacks
from dicesim.games.dice_throne.greedy.stance import Stance, of_cp, of_token
from dicesim.games.dice_throne.greedy.tastes import Tastes
from dicesim.games.dice_throne.state import Op, Packed, State
from dicesim.kit import kernel
from dicesim.kit.bits import has, lowest, without_lowest
from dicesim.kit.custom import subroutine

_SPILLING_FIRE = 0.2  # Fire Mastery past the limit makes up for the next upkeep.


@subroutine
def most_hurt(state: State, rules: Packed, seat: int) -> int:
    """Of the seat and its teammate, by the next settlement."""
    partner = (seat + 2) % state.seats if rules.teams else seat
    is_worse = damage.damage_to(state, rules, partner) > damage.damage_to(state, rules, seat)
    return partner if is_worse else seat


@subroutine
def of_program(
    state: State, rules: Packed, tastes: Tastes, stance: Stance, start: int, end: int
) -> float:
    """On average over the dice that are not known. Its gains count towards its later amounts."""
    me, them = state.players[stance.seat], state.players[stance.rival]
    hero = rules.heroes[me.hero]
    worth = attack = direct = more_cp = more_tokens = 0.0
    at, gained, times, until, is_sure = start, tokens.NO_TOKEN, 1.0, 0, stance.is_ultimate
    while at < end:
        op = hero.ops[at]
        is_known = op.dice == stance.known
        weight = (1.0 if is_known else op.chance) * (times if at < until else 1.0)
        at += 1
        if op.code < dt.FIRST_WITHOUT_AMOUNT:
            amount = op.constant + op.per_cp * min(me.cp + more_cp, rules.max_cp)
            amount += op.per_token * (
                me.tokens[op.token] + (more_tokens if op.token == gained else 0.0)
            )
            amount = _with_its_dice(op, stance, amount, is_known)
            if op.code == dt.GIVE:
                is_negative = has(tokens.NEGATIVE, op.subject)
                holder = them if is_negative else me
                room = holder.limits[op.subject] - holder.tokens[op.subject]
                spilling = _SPILLING_FIRE if op.subject == tokens.FIRE_MASTERY else 0.0
                amount = weight * min(amount, room + spilling)
                worth += amount * _of_giving(state, tastes, stance, op.subject)
                if not is_negative:
                    gained, more_tokens = op.subject, amount
                elif op.subject == tokens.STUN:
                    is_sure |= weight > 0.5
                elif op.subject in (tokens.BURN, tokens.POISON) and stance.rival != state.active:
                    direct += amount * (tokens.BURN_DAMAGE if op.subject == tokens.BURN else 1)
            elif op.code in (dt.DAMAGE, dt.ADD):
                attack += weight * amount
                is_sure |= op.code == dt.DAMAGE and op.subject != dt.NORMAL
            else:
                if op.code == dt.GAIN_CP:
                    more_cp += weight * amount
                elif op.code in (dt.TYPELESS, dt.COLLATERAL):
                    direct += weight * amount
                worth += weight * _of_an_amount(state, rules, tastes, stance, op, amount)
        elif op.code == dt.IF:
            test = hero.tests[op.subject]
            fails = is_known and test.reads_dice and not dice.dice_meet(test, hero, stance.dice)
            if fails or (
                test.reads_state and not dice.state_meets(state, rules, test, stance.seat)
            ):
                at = op.end
        elif op.code == dt.JUMP:
            at = op.end if op.subject or is_known else at
        elif op.code == dt.CHOOSE:
            if is_known:
                times, until = 1 / op.subject, op.end
        elif op.code == dt.SPEND:
            times, until = 0.0, op.end
            if op.subject != tokens.CP:
                held = me.tokens[op.subject] + (more_tokens if op.subject == gained else 0.0)
                times = min(float(op.constant), held)
                worth -= weight * times * of_token(tastes, stance, op.subject)
        else:
            is_sure |= op.code == dt.MAKE_UNDEFENDABLE and weight > 0.5
            worth += weight * _of_a_switch(state, rules, tastes, stance, op)
    if stance.is_imagined:
        return worth + attack
    if state.stage == dt.AIMED:
        return worth + attacks.of_more_damage(state, rules, tastes, stance, attack, direct)
    if state.stage == dt.COMMITTED:
        attack += state.phase.attack
        is_sure |= state.phase.kind != dt.NORMAL
    return worth + attacks.of_an_attack(state, tastes, stance, attack, direct, is_sure)


@kernel
def _with_its_dice(op: Op, stance: Stance, amount: float, is_known: bool) -> float:
    if not is_known:
        amount += op.from_dice
        rounding = 0.25 if op.half == dt.HALF_UP else -0.25
        return amount if op.half == dt.WHOLE else amount / 2 + rounding
    for die in range(stance.dice.count):
        amount += op.by_face[stance.dice.faces[die]]
    return amount if op.half == dt.WHOLE else float(int(amount + (op.half == dt.HALF_UP)) // 2)


@kernel
def _of_giving(state: State, tastes: Tastes, stance: Stance, token: int) -> float:
    """Shadows are worth most against an attack that is known, so a card for them waits for one."""
    if token == tokens.SHADOWS:
        if stance.is_imagined:
            return tastes.shadows_kept
        if attacks.is_attacked_now(state, stance):
            return attacks.of_health(tastes, stance, stance.incoming)
        if stance.can_wait:
            return 0.0
    return abs(of_token(tastes, stance, token))


@kernel
def _incoming(tastes: Tastes, stance: Stance) -> float:
    return tastes.blow if stance.is_imagined else float(stance.incoming)


@kernel
def _of_an_amount(
    state: State, rules: Packed, tastes: Tastes, stance: Stance, op: Op, amount: float
) -> float:
    if op.code == dt.HEAL:
        healed = min(amount, rules.starting_health + rules.overheal - stance.health)
        healed *= tastes.heal + tastes.heal_in_peril * stance.peril
        return attacks.of_health(tastes, stance, healed)
    if op.code == dt.GAIN_CP:
        return of_cp(state, rules, tastes, stance, amount)
    if op.code == dt.DRAW:
        hits = rules.heroes[state.players[stance.seat].hero].hits_per_cp
        return amount * (stance.soon * tastes.card + tastes.card_that_hits * hits * stance.turns)
    if op.code == dt.DISCARD:
        return amount * stance.soon * tastes.rivals_card
    if op.code in (dt.LOSE_CP, dt.STEAL_CP):
        taken = min(amount, state.players[stance.rival].cp)
        own = of_cp(state, rules, tastes, stance, taken) if op.code == dt.STEAL_CP else 0.0
        return own + taken * tastes.rivals_cp * stance.soon
    if op.code == dt.PREVENT:
        incoming = _incoming(tastes, stance)
        if op.who == dt.CHOSEN and rules.teams and not stance.is_imagined:
            incoming = float(damage.damage_to(state, rules, most_hurt(state, rules, stance.seat)))
        return attacks.of_health(tastes, stance, min(amount, incoming))
    if op.code == dt.RECOIL:
        return -amount - (tastes.lethal if amount >= stance.health else 0.0)
    return amount * (tastes.limit * stance.soon if op.code == dt.RAISE_LIMIT else 1.0)


@kernel
def _of_a_switch(state: State, rules: Packed, tastes: Tastes, stance: Stance, op: Op) -> float:
    if op.code == dt.REFLECT:
        me = state.players[stance.seat]
        subtotal = max(0, damage.attack_total(state, rules) - me.pending.prevented)
        if stance.is_imagined:
            return tastes.blow / 2
        return 0.0 if me.pending.avoided or has(me.held, tokens.SHADOWS) else (subtotal + 1) // 2
    if op.code in (dt.HALVE, dt.AVOID):
        share = 1.0 if op.code == dt.AVOID else 0.5
        return attacks.of_health(tastes, stance, share * _incoming(tastes, stance))
    if op.code in (dt.REMOVE, dt.TRANSFER):
        gain = best_removal(state, tastes, stance, op)[0]
        hope = tastes.removal * (tastes.transfer if op.code == dt.TRANSFER else 1.0)
        return max(gain, hope) if stance.is_imagined else gain
    if op.code == dt.CANCEL:
        return -stance.declared
    return -tastes.tokens[tokens.STUN] if op.code == dt.EXTRA_PHASE else 0.0


@subroutine
def best_removal(state: State, tastes: Tastes, stance: Stance, op: Op) -> tuple[float, int, int]:
    """Its gain, the holder and the token."""
    best, whose, which = 0.0, dt.NONE, 0
    is_own = op.code == dt.REMOVE and op.subject in (dt.ONE_OWN, dt.ONE_INFLICTED)
    takes_all = op.code == dt.REMOVE and op.subject == dt.ALL_OF_ONE
    for holder in range(state.seats):
        them = state.players[holder]
        is_in_reach = has(state.alive, holder) and (holder == stance.seat or not is_own)
        held = supplies.movable_tokens(them) if is_in_reach else 0
        if op.code == dt.REMOVE and op.subject == dt.ONE_INFLICTED:
            held &= state.phase.inflicted
        first, total = lowest(held), 0.0
        sign = -1.0 if them.side == state.players[stance.seat].side else 1.0
        while held:
            token, gain = lowest(held), sign * of_token(tastes, stance, lowest(held))
            total += gain * them.tokens[token]
            gain *= tastes.transfer if op.code == dt.TRANSFER else 1.0
            if gain > best and not takes_all:
                best, whose, which = gain, holder, token
            held = without_lowest(held)
        if takes_all and total > best:
            best, whose, which = total, holder, first
    return best, whose, which
