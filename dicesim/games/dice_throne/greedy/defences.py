"""What a defence roll does on average, for the defender who picks one and for the attacker."""

from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne import tokens
from dicesim.games.dice_throne.greedy.stance import Stance, of_token
from dicesim.games.dice_throne.greedy.tastes import Tastes
from dicesim.games.dice_throne.state import Packed, State, Variant
from dicesim.kit import kernel
from dicesim.kit.bits import has, lowest, without_lowest
from dicesim.kit.custom import subroutine


@subroutine
def expect_the_defence(state: State, rules: Packed, tastes: Tastes, stance: Stance) -> float:
    """Fill in the rival's best against a usual blow, and give its worth."""
    them = state.players[stance.rival]
    hero, best = rules.heroes[them.hero], 0.0
    variants = them.variants & hero.defences
    while variants:
        blocks, share, counters = _parts_of(
            state, rules, tastes, stance, hero.variants[lowest(variants)]
        )
        worth = blocks + share * tastes.usual_blow + counters
        if worth > best:
            best, stance.blocks, stance.blocked_share = worth, blocks, share
            stance.counters = tastes.counter * counters
        variants = without_lowest(variants)
    return best


@kernel
def _parts_of(
    state: State, rules: Packed, tastes: Tastes, stance: Stance, defence: Variant
) -> tuple[float, float, float]:
    """The damage that it blocks, the share that it blocks, and the worth of all else."""
    ops = rules.heroes[state.players[stance.rival].hero].ops
    blocks = share = counters = 0.0
    for at in range(defence.start, defence.end):
        op = ops[at]
        amount = op.chance * (op.constant + op.from_dice) * (1.0 if op.half == dt.WHOLE else 0.5)
        if op.code in (dt.PREVENT, dt.HEAL):
            blocks += amount
        elif op.code in (dt.HALVE, dt.AVOID) or (op.code, op.subject) == (dt.GIVE, tokens.SHADOWS):
            share += op.chance * (0.5 if op.code == dt.HALVE else 1.0)
        elif op.code == dt.TYPELESS:
            counters += amount
        elif op.code in (dt.GAIN_CP, dt.DRAW):
            counters += amount * stance.soon * (tastes.card if op.code == dt.DRAW else tastes.cp)
        elif op.code == dt.GIVE:
            holder = state.players[
                stance.seat if has(tokens.NEGATIVE, op.subject) else stance.rival
            ]
            room = holder.limits[op.subject] - holder.tokens[op.subject]
            counters += min(amount, room) * abs(of_token(tastes, stance, op.subject))
    return blocks, min(share, 1.0), counters
