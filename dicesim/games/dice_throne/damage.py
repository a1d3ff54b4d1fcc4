"""How much damage each player is about to take, and the settlement that makes it so."""

from dicesim.games.dice_throne import supplies, tasks, tell, tokens
from dicesim.games.dice_throne.state import (
    AIMED,
    DAMAGE_BY_ABILITY,
    NONE,
    PURE,
    UPKEEP,
    UPKEEP_DAMAGE,
    Packed,
    State,
)
from dicesim.kit import clear, kernel
from dicesim.kit.bits import has, lowest, only
from dicesim.kit.custom import push, subroutine


@kernel
def is_attacked(state: State, seat: int) -> bool:
    return state.stage == AIMED and state.phase.attack > 0 and state.phase.target == seat


@kernel
def attack_total(state: State, rules: Packed) -> int:
    """With its modifiers, Targeted among them."""
    phase = state.phase
    if state.stage != AIMED or phase.attack == 0 or phase.kind == PURE:
        return phase.attack
    is_targeted = has(state.players[phase.target].held, tokens.TARGETED) and not (
        rules.targeted_next_attack and has(phase.inflicted, tokens.TARGETED)
    )
    return phase.attack + phase.mods + (tokens.TARGETED_DAMAGE if is_targeted else 0)


@kernel
def _halved(subtotal: int, halvings: int) -> int:
    return max(0, subtotal - halvings * ((subtotal + 1) // 2))


@subroutine
def _received(state: State, rules: Packed, seat: int, more: int) -> tuple[int, int]:
    """The damage that gets through, and what Retribution returns."""
    me = state.players[seat]
    due, attack = me.pending, attack_total(state, rules) if is_attacked(state, seat) else 0
    if state.phase.is_ultimate and me.side != state.players[state.active].side:
        return attack + due.collateral + due.typeless, 0
    subtotal = max(0, attack + due.collateral + due.typeless + more - due.prevented)
    returned, is_hidden = due.reflections * ((subtotal + 1) // 2), has(me.held, tokens.SHADOWS)
    if due.avoided:
        return 0, returned if rules.retribution_always else 0
    if is_hidden and attack + due.collateral > 0:
        rest = due.typeless + more + (due.collateral if rules.shadows_attacks_only else 0)
        subtotal, returned = (
            max(0, rest - due.prevented),
            returned if rules.retribution_always else 0,
        )
    return _halved(subtotal, due.halvings), returned


@subroutine
def damage_to(state: State, rules: Packed, seat: int) -> int:
    """If the settlement came now."""
    more = 0
    if seat == state.active and is_attacked(state, state.phase.target):
        through, more = _received(state, rules, state.phase.target, 0)
        more += state.phase.recoil if through else 0
    return _received(state, rules, seat, more)[0]


@subroutine
def settle(state: State, rules: Packed) -> None:
    """All that has been dealt, prevented and healed lands at once."""
    for seat in range(state.seats):
        if has(state.alive, seat):
            me, taken = state.players[seat], damage_to(state, rules, seat)
            state.health[me.side] += me.pending.healing - taken
            me.taken += taken
            _count(state, rules, seat, taken)
            tell.settle(seat, taken, me.pending.healing)
    state.last_alive, state.is_unsettled = state.alive, False
    for seat in range(state.seats):
        me = state.players[seat]
        clear(me.pending)
        state.health[me.side] = min(state.health[me.side], rules.starting_health + rules.overheal)
        if state.health[me.side] <= 0 and has(me.held, tokens.BLESSING) and has(state.alive, seat):
            supplies.take(me, tokens.BLESSING, 1)
            state.health[me.side] = 1
            tell.blessing(seat)
    for seat in range(state.seats):
        if state.health[state.players[seat].side] <= 0 and has(state.alive, seat):
            state.alive ^= only(seat)
            tell.defeat(seat)
    if is_over(state) or not has(state.alive, state.active):
        state.depth = 0
        push(state, tasks.NEXT_TURN, 0, 0, 0)


@kernel
def _count(state: State, rules: Packed, seat: int, taken: int) -> None:
    me, active, phase = state.players[seat], state.players[state.active], state.phase
    if state.stage == UPKEEP:
        me.counters[UPKEEP_DAMAGE] += taken
    elif state.stage == AIMED and me.side != active.side:
        ability = rules.heroes[active.hero].variants[phase.variant].ability
        active.counters[DAMAGE_BY_ABILITY + ability] += taken
        if seat == phase.target:
            phase.dealt = min(taken, attack_total(state, rules))
    elif state.stage == AIMED and seat == state.active and phase.defence != NONE:
        returned = min(taken, me.pending.typeless)
        state.players[phase.target].counters[DAMAGE_BY_ABILITY + phase.defence] += returned


@kernel
def opponents(state: State, seat: int) -> int:
    """The set of those still in."""
    seats = 0
    for other in range(state.seats):
        seats |= only(other) if state.players[other].side != state.players[seat].side else 0
    return seats & state.alive


@kernel
def is_over(state: State) -> bool:
    return not state.alive or not opponents(state, lowest(state.alive))
