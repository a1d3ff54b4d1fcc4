"""The interpreter of the heroes' programs."""

from dicesim.games.dice_throne import damage, dice, supplies, tasks, tell, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.state import Op, Packed, Player, State, Waiting
from dicesim.kit import Array, Stream, kernel
from dicesim.kit.bits import has, only
from dicesim.kit.custom import push, subroutine

_TOO_MANY = (
    f"an ability with its passives and cards has more than the limit of {dt.MAX_WAITING} effects "
    "that wait for a target, or for the damage."
)


@subroutine
def run(state: State, rules: Packed, seat: int, start: int, end: int, chance: Stream) -> None:
    """Up to the end, or to an op that has to wait: then the rest is left as a task."""
    me = state.players[seat]
    hero, at = rules.heroes[me.hero], start
    while at < end:
        op, number = hero.ops[at], at
        at += 1
        if op.code < dt.FIRST_WITHOUT_AMOUNT:
            amount = dice.amount_of(op, me, state.dice[op.dice])
            if (
                amount
                and op.who == dt.TARGET
                and op.code != dt.DAMAGE
                and state.stage == dt.COMMITTED
            ):
                _wait(state.phase.aimed, state.phase.aimed_count, seat, number, amount)
                state.phase.aimed_count += 1
            elif amount:
                perform(state, rules, seat, op, amount, chance)
        elif op.code < dt.IF:
            _switch(state, op.code, _recipient(state, seat, op))
        elif op.code == dt.IF:
            test = hero.tests[op.subject]
            fails = test.reads_dice and not dice.dice_meet(test, hero, state.dice[op.dice])
            if fails or (test.reads_state and not dice.state_meets(state, rules, test, seat)):
                at = op.end
        elif op.code == dt.JUMP:
            at = op.end
        elif op.code == dt.AFTER:
            if not rules.after_immediate:
                _wait(state.phase.later, state.phase.later_count, seat, number, 0)
                state.phase.later_count += 1
                at = op.end
        else:
            push(state, tasks.RUN, seat, op.end if op.code in (dt.CHOOSE, dt.SPEND) else at, end)
            _ask(state, rules, seat, number, chance)
            return


@kernel
def _wait(queue: Array[Waiting], count: int, seat: int, op: int, amount: int) -> None:
    if count == dt.MAX_WAITING:
        raise ValueError(_TOO_MANY)
    waiting = queue[count]
    waiting.seat, waiting.op, waiting.amount = seat, op, amount


@kernel
def _recipient(state: State, seat: int, op: Op) -> int:
    if op.who == dt.SELF:
        return seat
    if op.who >= dt.CHOSEN:
        return state.players[seat].foe if op.who == dt.FOE else state.players[seat].chosen
    return state.active if op.who == dt.ATTACKER else state.phase.target


@subroutine
def perform(state: State, rules: Packed, seat: int, op: Op, amount: int, chance: Stream) -> None:
    """An op that has an amount."""
    me, phase, other = state.players[seat], state.phase, _recipient(state, seat, op)
    tell.effect(seat, other, op, amount)
    if op.code == dt.DAMAGE:
        phase.attack += amount
        phase.kind = max(phase.kind, op.subject)
    elif op.code == dt.ADD:
        phase.mods += amount
    elif op.code == dt.RECOIL:
        phase.recoil += amount
    elif op.code == dt.COLLATERAL:
        for rival in range(state.seats):
            if state.players[rival].side != me.side:
                state.players[rival].pending.collateral += amount
    elif other != dt.NONE:
        _to_a_player(state, rules, seat, other, op, amount, chance)


@kernel
def _to_a_player(
    state: State, rules: Packed, seat: int, other: int, op: Op, amount: int, chance: Stream
) -> None:
    me, them = state.players[seat], state.players[other]
    if op.code in (dt.TYPELESS, dt.PREVENT, dt.HEAL):
        state.is_unsettled = True
    if op.code == dt.GIVE:
        given = supplies.give(state, rules, other, op.subject, amount)
        me.given[op.subject] += given
        if given and seat == state.active and other == state.phase.target:
            state.phase.inflicted |= only(op.subject)
    elif op.code == dt.TYPELESS:
        them.pending.typeless += amount
    elif op.code == dt.PREVENT:
        them.pending.prevented += amount
    elif op.code == dt.HEAL:
        them.pending.healing += amount
    elif op.code == dt.GAIN_CP:
        supplies.gain_cp(rules, them, amount)
    elif op.code == dt.DRAW:
        supplies.draw(state, other, amount, chance)
    elif op.code == dt.DISCARD:
        supplies.discard_at_random(state, other, amount, chance)
    elif op.code == dt.RAISE_LIMIT:
        them.limits[op.subject] = min(them.limits[op.subject] + amount, tokens.MAX_LIMIT)
    else:
        supplies.gain_cp(rules, me, min(amount, them.cp) if op.code == dt.STEAL_CP else 0)
        supplies.gain_cp(rules, them, -amount)


@kernel
def _switch(state: State, code: int, seat: int) -> None:
    phase, due = state.phase, state.players[seat].pending
    tell.switch(seat, code)
    state.is_unsettled = True
    if code == dt.MAKE_UNDEFENDABLE:
        phase.kind = max(phase.kind, dt.UNDEFENDABLE)
    elif code == dt.HALVE:
        due.halvings += 1
    elif code == dt.REFLECT:
        due.reflections += 1
    elif code == dt.AVOID:
        due.avoided = True
    elif code == dt.CANCEL:
        phase.is_cancelled = True
    elif code == dt.EXTRA_PHASE:
        phase.goes_again = True


@kernel
def _ask(state: State, rules: Packed, seat: int, number: int, chance: Stream) -> None:
    op = rules.heroes[state.players[seat].hero].ops[number]
    if op.code == dt.ROLL:
        dice.roll(state, dt.SIDE_ROLL, seat, op.subject, chance)
        if not rules.main_rolls_only:
            dice.leave_open(state, dt.SIDE_ROLL)
        push(state, tasks.REROLL_DIE, seat, number, op.constant)
    elif op.code in (dt.SET_DIE, dt.REROLL):
        push(
            state,
            tasks.SET_DIE if op.code == dt.SET_DIE else tasks.REROLL_DIE,
            seat,
            number,
            op.constant,
        )
    elif op.code == dt.ATTEMPT:
        if op.subject == dt.OFFENCE:
            state.phase.attempts += 1
            state.phase.is_changed = True
        else:
            push(state, tasks.ROLL_SOME_AGAIN, state.dice[dt.DEFENCE].owner, 0, 0)
    elif op.code == dt.PICK_PLAYER:
        pick(state.players[seat], op, _only_one(state, seat, op))
        push(state, tasks.PICK_PLAYER, seat, number, 0)
    else:
        kind = (
            tasks.CHOOSE
            if op.code == dt.CHOOSE
            else tasks.SPEND
            if op.code == dt.SPEND
            else tasks.PICK_TOKEN
        )
        push(state, kind, seat, number, 0)


@kernel
def pick(me: Player, op: Op, seat: int) -> None:
    if op.subject == dt.OPPONENT:
        me.foe = seat
    else:
        me.chosen = seat


@kernel
def candidates(state: State, seat: int, op: Op) -> int:
    """The players that an op may pick."""
    return damage.opponents(state, seat) if op.subject == dt.OPPONENT else state.alive


@kernel
def _only_one(state: State, seat: int, op: Op) -> int:
    """Who is picked if there is no one else."""
    for other in range(state.seats):
        if has(candidates(state, seat, op), other):
            return other
    return seat
