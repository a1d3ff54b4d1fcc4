"""How one player stands against one rival: the time that is left, and so what a CP is worth."""

from dicesim.games.dice_throne import damage, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy.tastes import Tastes
from dicesim.games.dice_throne.state import Dice, Packed, Player, State
from dicesim.kit import Record, kernel
from dicesim.kit.bits import has, lowest, size, without_lowest
from dicesim.kit.custom import subroutine

_MOST_TURNS = 12
_OUT_OF_THE_GAME = 1_000


class Stance(Record):
    seat: int
    rival: int
    health: int  # of each, once what is under way has landed
    rivals_health: int  # and after the rival's upkeep
    incoming: int  # the damage that is under way to the seat
    turns: float  # of its own, that seem to be left
    soon: float  # from 1 down to 0: how much still counts that pays off in a turn or two
    peril: float  # from 0 up to 1, as its health runs out
    is_ultimate: bool
    is_imagined: bool  # whether a card is priced for a later day, not for now
    can_wait: bool  # whether the card can also be played in answer to an attack
    known: int  # the set of dice that has been rolled, or NONE
    dice: Dice  # as those are taken to lie
    declared: float  # the worth of the ability that Blind may cancel
    # The rival's best defence, as far as it has been looked at:
    blocks: float
    blocked_share: float
    counters: float  # the worth of all else that it does


@subroutine
def take(state: State, rules: Packed, tastes: Tastes, seat: int, rival: int, into: Stance) -> None:
    me, them = state.players[seat], state.players[rival]
    into.seat, into.rival, into.known, into.incoming = seat, rival, dt.NONE, 0
    into.is_ultimate = state.phase.is_ultimate and seat == state.active
    into.is_imagined = into.can_wait = False
    into.blocks = into.blocked_share = into.counters = into.declared = 0.0
    into.health, into.rivals_health = state.health[me.side], health_after_upkeep(state, rival)
    if state.stage == dt.AIMED or state.is_unsettled:
        into.incoming = damage.damage_to(state, rules, seat)
        into.health += me.pending.healing - into.incoming
        into.rivals_health += them.pending.healing - damage.damage_to(state, rules, rival)
    lower, higher = min(into.health, into.rivals_health), max(into.health, into.rivals_health)
    health = lower + tastes.comeback * (higher - lower) if lower > 0 else 0.0
    if rules.teams:
        health /= 2
    elif size(state.alive) > 2:
        health = float(max(into.health, 0))
    into.turns = min(int(2 * health / tastes.pace + 0.5), 2 * _MOST_TURNS) / 2  # in halves
    into.soon = min(1.0, into.turns / tastes.short_run)
    into.peril = min(1.0, max(0.0, 1 - into.health / tastes.peril))


@kernel
def upkeep_damage(me: Player) -> int:
    return tokens.BURN_DAMAGE * me.tokens[tokens.BURN] + me.tokens[tokens.POISON]


@kernel
def health_after_upkeep(state: State, seat: int) -> int:
    """The next one, which for the active player is too far off to count."""
    me = state.players[seat]
    return state.health[me.side] - (0 if seat == state.active else upkeep_damage(me))


@kernel
def is_doomed(state: State, seat: int) -> bool:
    is_blessed = has(state.players[seat].held, tokens.BLESSING)
    return health_after_upkeep(state, seat) <= 0 and not is_blessed


@kernel
def weakest_opponent(state: State, seat: int) -> int:
    """One who will fall at upkeep anyway comes last."""
    rest, weakest, least = damage.opponents(state, seat), seat, 2 * _OUT_OF_THE_GAME
    while rest:
        other = lowest(rest)
        health = _OUT_OF_THE_GAME if is_doomed(state, other) else health_after_upkeep(state, other)
        if health < least:
            weakest, least = other, health
        rest = without_lowest(rest)
    return weakest


@kernel
def rival_of(state: State, seat: int) -> int:
    """The other party of the attack that is under way, or else the weakest opponent."""
    if state.stage < dt.ROLLING or state.phase.target == dt.NONE:
        return weakest_opponent(state, seat)
    is_attacking = state.players[seat].side == state.players[state.active].side
    return state.phase.target if is_attacking else state.active


@kernel
def of_cp(state: State, rules: Packed, tastes: Tastes, stance: Stance, change: float) -> float:
    """Of gaining so many CP, or of spending them."""
    me = state.players[stance.seat]
    change = min(change, rules.max_cp - me.cp)
    held = max(0.0, me.cp + change / 2)
    each = stance.soon * tastes.cp / (1 + tastes.cp_glut * held)
    hits = rules.heroes[me.hero].hits_per_cp
    if hits:
        turns = min(stance.turns, 0.5 + (rules.max_cp - held) / tastes.cp_growth)
        each += (tastes.cp_that_hits if change > 0 else tastes.spent_that_hits) * hits * turns
    return change * each


@kernel
def of_token(tastes: Tastes, stance: Stance, token: int) -> float:
    """To its holder."""
    if token in (tokens.STUN, tokens.SHADOWS, tokens.BLESSING):
        return tastes.tokens[token]
    if token in (tokens.BURN, tokens.POISON, tokens.TARGETED):
        return tastes.tokens[token] * min(1.0, (stance.turns + 0.5) / tastes.long_run)
    return tastes.tokens[token] * stance.soon
