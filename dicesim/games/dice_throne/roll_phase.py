"""Steps 11 to 23: the offensive roll, the target, the defence and the settlement."""

from dicesim.games.dice_throne import cards, damage, dice, effects, supplies, tasks, tell, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.rolls import DICE
from dicesim.games.dice_throne.state import NONE, Packed, State
from dicesim.kit import Stream, kernel
from dicesim.kit.bits import has, lowest, size
from dicesim.kit.custom import push, subroutine


@subroutine
def begin(state: State, rules: Packed, target: int) -> None:
    me = state.players[state.active]
    state.phases += 1
    if not has(me.held, tokens.KNOCKDOWN):
        push(state, tasks.FIRST_ATTEMPT, state.active, target, 0)
    elif me.cp >= tokens.KNOCKDOWN_CP:
        push(state, tasks.PAY_KNOCKDOWN, state.active, target, 0)
    else:
        get_up(state, rules, target, False)


@kernel
def get_up(state: State, rules: Packed, target: int, pays: bool) -> None:
    me = state.players[state.active]
    supplies.take(me, tokens.KNOCKDOWN, 1)
    tell.get_up(state.active, pays)
    if pays:
        me.cp -= tokens.KNOCKDOWN_CP
        push(state, tasks.FIRST_ATTEMPT, state.active, target, 0)
    elif rules.skip_clears_tokens:
        supplies.take(me, tokens.BLIND, 1)
        supplies.take(me, tokens.ENTANGLE, 1)


@subroutine
def first_attempt(state: State, rules: Packed, target: int, chance: Stream) -> None:
    me, phase = state.players[state.active], state.phase
    phase.attack = phase.mods = phase.recoil = phase.dealt = phase.inflicted = 0
    phase.aimed_count = phase.later_count = 0
    phase.is_cancelled = phase.was_answered = phase.goes_again = False
    phase.target, phase.variant, phase.defence, phase.kind = target, NONE, NONE, dt.NORMAL
    phase.attempts = max(0, rules.attempts - 1 - me.tokens[tokens.ENTANGLE])
    supplies.take(me, tokens.ENTANGLE, tokens.MAX_LIMIT)
    state.stage, state.open = dt.ROLLING, dt.OFFENCE
    dice.roll(state, dt.OFFENCE, state.active, DICE, chance)
    push(state, tasks.END_PHASE, state.active, 0, 0)
    push(state, tasks.OFFEND, state.active, 0, 0)


@kernel
def declare(state: State, rules: Packed, variant: int) -> None:
    phase = state.phase
    phase.variant, phase.is_changed = variant, False
    push(state, tasks.CHECK_DECLARATION, state.active, 0, 0)
    if not (rules.single_response and phase.was_answered):
        tasks.open_window(state, tasks.ON_DECLARATION)


@subroutine
def check_declaration(state: State, rules: Packed) -> None:
    """After a change, the roller declares anew. Otherwise it is committed, and Blind is checked."""
    me, phase = state.players[state.active], state.phase
    hero = rules.heroes[me.hero]
    if phase.is_changed:
        phase.was_answered = True
        push(state, tasks.OFFEND, state.active, 0, 0)
        return
    is_blind = has(me.held, tokens.BLIND)
    supplies.take(me, tokens.BLIND, 1)
    state.stage, state.open = dt.COMMITTED, NONE
    if phase.variant != NONE:
        push(state, tasks.ACTIVATE, state.active, 0, 0)
        if is_blind and (
            rules.blind_stops_ultimate or not hero.variants[phase.variant].is_ultimate
        ):
            tell.blind(state.active)
            push(
                state,
                tasks.RUN,
                state.active,
                hero.cards[hero.blind_roll].start,
                hero.cards[hero.blind_roll].end,
            )


@subroutine
def activate(state: State, rules: Packed) -> None:
    me, phase = state.players[state.active], state.phase
    hero = rules.heroes[me.hero]
    variant = hero.variants[phase.variant]
    if not phase.is_cancelled:
        phase.is_ultimate = variant.is_ultimate
        if variant.is_ultimate:
            me.counters[dt.ULTIMATES] += 1
        push(state, tasks.AIM, state.active, 0, 0)
        tasks.open_window(state, tasks.AT_COMMIT)
        push(state, tasks.RUN, state.active, variant.start, variant.end)
        cards.trigger(state, rules, hero.on_activation, variant.symbols)


@subroutine
def aim(state: State, rules: Packed, chance: Stream) -> None:
    phase, rivals = state.phase, damage.opponents(state, state.active)
    push(state, tasks.LAND, state.active, 0, 0)
    if phase.target != NONE or not _needs_a_target(state, rules):
        return
    if rules.teams:
        dice.roll(state, dt.SIDE_ROLL, state.active, 1, chance)
        push(state, tasks.READ_TARGET_DIE, state.active, 0, 0)
        if not phase.is_ultimate:
            dice.leave_open(state, dt.SIDE_ROLL)
    elif size(rivals) > 1:
        push(state, tasks.PICK_TARGET, state.active, 0, 0)
    else:
        take_aim(state, rules, lowest(rivals), chance)


@kernel
def _needs_a_target(state: State, rules: Packed) -> bool:
    phase, hero = state.phase, rules.heroes[state.players[state.active].hero]
    if phase.attack > 0 or phase.aimed_count > 0:
        return True
    for later in range(phase.later_count):
        for op in range(phase.later[later].op, hero.ops[phase.later[later].op].end):
            if hero.ops[op].who == dt.TARGET and hero.ops[op].code < dt.FIRST_WITHOUT_AMOUNT:
                return True
    return False


@kernel
def read_target_die(state: State, rules: Packed, chance: Stream) -> None:
    number, left = state.dice[dt.SIDE_ROLL].faces[0] + 1, (state.active + 1) % state.seats
    if number <= 4:
        take_aim(state, rules, left if number <= 2 else (left + 2) % state.seats, chance)
    else:
        push(state, tasks.PICK_TARGET, left if number == 5 else state.active, 0, 0)


@subroutine
def take_aim(state: State, rules: Packed, target: int, chance: Stream) -> None:
    state.phase.target = target
    tell.aim(state, target)
    if (
        state.seats > 2
        and not rules.teams
        and state.phase.attack
        and state.health[target] == max(state.health)
    ):
        supplies.draw(state, state.active, 1, chance)


@subroutine
def land(state: State, rules: Packed, chance: Stream) -> None:
    phase = state.phase
    state.stage = dt.AIMED
    for k in range(phase.aimed_count):
        waiting = phase.aimed[k]
        op = rules.heroes[state.players[waiting.seat].hero].ops[waiting.op]
        effects.perform(state, rules, waiting.seat, op, waiting.amount, chance)
    tasks.open_window(state, tasks.ANYTHING)
    if phase.attack and phase.kind == dt.NORMAL and not phase.is_ultimate:
        push(state, tasks.DEFEND, phase.target, 0, 0)
        tasks.open_window(state, tasks.ANYTHING)


@kernel
def defences(state: State, rules: Packed, seat: int) -> int:
    """The set of those that a player may roll now."""
    me = state.players[seat]
    if has(me.held, tokens.STUN) or has(me.held, tokens.SHADOWS) or state.phase.kind != dt.NORMAL:
        return 0
    return me.variants & rules.heroes[me.hero].defences


@kernel
def defend(state: State, rules: Packed, seat: int, number: int, chance: Stream) -> None:
    variant = rules.heroes[state.players[seat].hero].variants[number]
    state.phase.defence = variant.ability
    dice.roll(state, dt.DEFENCE, seat, variant.defence_dice, chance)
    push(state, tasks.RUN, seat, variant.start, variant.end)
    dice.leave_open(state, dt.DEFENCE)


@subroutine
def end(state: State, rules: Packed) -> None:
    """The settlement, and what has waited for it."""
    phase, me = state.phase, state.players[state.active]
    push(state, tasks.GO_AGAIN, state.active, 0, 0)
    tasks.open_window(state, tasks.AFTER_HIT)
    for k in range(phase.later_count - 1, -1, -1):
        op = phase.later[k].op
        push(state, tasks.RUN, state.active, op + 1, rules.heroes[me.hero].ops[op].end)
    damage.settle(state, rules)
    state.stage, phase.attack, phase.is_ultimate = dt.SETTLED, 0, False
    for seat in range(state.seats):
        if has(state.players[seat].held, tokens.STUN):
            supplies.take(state.players[seat], tokens.STUN, tokens.MAX_LIMIT)
            if seat == phase.target and has(state.alive, seat):
                phase.goes_again = True


@kernel
def go_again(state: State) -> None:
    phase = state.phase
    if phase.goes_again and state.phases < dt.MAX_PHASES_IN_A_TURN:
        tell.go_again(state.active)
        is_there = phase.target != NONE and has(state.alive, phase.target)
        push(state, tasks.BEGIN_PHASE, state.active, phase.target if is_there else NONE, 0)
    state.stage, phase.dealt, phase.goes_again, phase.inflicted = dt.MAIN, 0, False, 0
