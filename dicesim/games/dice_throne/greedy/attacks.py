"""What damage is worth: how much of an attack gets through, and whether it ends the game."""

from dicesim.games.dice_throne import damage, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy.stance import Stance, of_token
from dicesim.games.dice_throne.greedy.tastes import Tastes
from dicesim.games.dice_throne.state import Packed, Player, State
from dicesim.kit import kernel
from dicesim.kit.bits import has
from dicesim.kit.custom import subroutine

_CRIT_NEEDS, _CRIT_ADDS, _SNEAK_ATTACK_ADDS = 5, 4, 3.5
_EVADES = 1 / 3
_OVERKILL = 4  # damage past the rival's health that still counts, since the rival may guard


@subroutine
def of_an_attack(
    state: State, tastes: Tastes, stance: Stance, attack: float, direct: float, is_sure: bool
) -> float:
    """Before it is aimed. `direct` damage comes beside it, and is counted by the caller."""
    me, them, worth = state.players[stance.seat], state.players[stance.rival], 0.0
    if attack <= 0 or (has(them.held, tokens.SHADOWS) and not stance.is_ultimate):
        return _lethal(state, tastes, stance) if direct >= stance.rivals_health else 0.0
    attack += tokens.TARGETED_DAMAGE * them.tokens[tokens.TARGETED]
    spare = _spare_damage(me, attack)
    if not stance.is_ultimate:
        for _ in range(them.tokens[tokens.EVASIVE]):
            attack -= max(0.0, _EVADES * attack - of_token(tastes, stance, tokens.EVASIVE))
        if has(them.held, tokens.PROTECT):
            attack -= max(0.0, attack / 2 - of_token(tastes, stance, tokens.PROTECT))
        if has(them.held, tokens.RETRIBUTION):
            worth -= max(0.0, attack / 2 - of_token(tastes, stance, tokens.RETRIBUTION))
    if not is_sure:
        attack = max(0.0, attack * (1 - stance.blocked_share) - stance.blocks)
        spare, worth = spare * (1 - stance.blocked_share), worth - stance.counters
    margin = attack + direct + spare - stance.rivals_health + 0.5
    chance = 0.5 + margin / (tastes.sure_doubt if is_sure else tastes.defended_doubt)
    worth += min(attack, stance.rivals_health + _OVERKILL)
    return worth + _lethal(state, tastes, stance) * min(1.0, max(0.0, chance))


@subroutine
def of_more_damage(
    state: State, rules: Packed, tastes: Tastes, stance: Stance, added: float, direct: float
) -> float:
    """Of adding to an attack that is aimed. The caller counts the `direct` damage itself."""
    me, them = state.players[stance.seat], state.players[stance.rival]
    if not stance.is_ultimate:
        is_safe = them.pending.avoided or has(them.held, tokens.SHADOWS)
        added *= 0.0 if is_safe else max(0.0, 1 - them.pending.halvings / 2)
    is_attacking = stance.seat == state.active and damage.is_attacked(state, stance.rival)
    spare = _spare_damage(me, state.phase.attack) if is_attacking else 0.0
    if 0 < stance.rivals_health <= max(added, spare) + direct + 0.5:
        share = min(1.0, (added + direct) / stance.rivals_health)
        return added + share * _lethal(state, tastes, stance)
    return added


@kernel
def _spare_damage(me: Player, attack: float) -> float:
    """That its tokens could add."""
    crit = _CRIT_ADDS * me.tokens[tokens.CRIT] if attack >= _CRIT_NEEDS else 0
    chi = me.tokens[tokens.CHI] - me.fresh_chi
    return crit + chi + _SNEAK_ATTACK_ADDS * me.tokens[tokens.SNEAK_ATTACK]


@kernel
def _lethal(state: State, tastes: Tastes, stance: Stance) -> float:
    if has(state.players[stance.rival].held, tokens.BLESSING) or stance.rivals_health <= 0:
        return 0.0
    return tastes.lethal + tastes.lethal_in_peril * stance.peril


@kernel
def of_health(tastes: Tastes, stance: Stance, saved: float) -> float:
    """Of damage that the seat is spared now."""
    is_fatal = stance.health <= 0 < stance.incoming and not stance.is_imagined
    return saved * (tastes.rescue if is_fatal else 1.0)


@kernel
def is_attacked_now(state: State, stance: Stance) -> bool:
    return state.stage == dt.AIMED and stance.seat != state.active and stance.incoming > 0
