"""Which change to the offensive dice helps a friend most, or hurts an opponent most."""

from dicesim.games.dice_throne import dice, move_codes, moves, tokens
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy import playing
from dicesim.games.dice_throne.greedy.keeping import best_reroll, by_keep, forget_the_aids, of_rolls
from dicesim.games.dice_throne.greedy.prospects import SET_TWO, Prospects
from dicesim.games.dice_throne.greedy.tastes import ATTEMPT, REROLL, SET, Tastes
from dicesim.games.dice_throne.rolls import DICE, FACES, FIRST_ROLL
from dicesim.games.dice_throne.state import Op, Packed, State
from dicesim.kit import kernel
from dicesim.kit.bits import has, lowest, only, size, without_lowest
from dicesim.kit.custom import subroutine

_DESPITE_BLIND = 2 / 3
_PRICE_STEP = 0.5  # Prices that are rounded find their tables again.


@subroutine
def count_on(state: State, rules: Packed, tastes: Tastes, cards: int, into: Prospects) -> None:
    """Note the price of each aid that these cards give the roller."""
    hero = rules.heroes[state.players[state.active].hero]
    forget_the_aids(into)
    while cards:
        op = playing.dice_op_of(hero, lowest(cards))
        aid = playing.aid_of(op)
        if aid <= REROLL or aid == ATTEMPT:
            price = playing.price_of(state, rules, tastes, into.own, lowest(cards))
            aid = SET_TWO if aid == SET and op.constant > 1 else min(aid, REROLL)
            into.aids[aid] = min(into.aids[aid], _PRICE_STEP * int(price / _PRICE_STEP + 1))
        cards = without_lowest(cards)


@kernel
def stake_in(state: State, rules: Packed, tastes: Tastes, seat: int, roller: int) -> float:
    """What a point for the roller is worth to a seat."""
    if state.players[seat].side == state.players[roller].side:
        return 1.0
    is_party = state.phase.target != dt.NONE and seat in (state.active, state.phase.target)
    rivals = 1 if rules.teams or is_party else size(state.alive) - 1  # It may hit someone else.
    return -tastes.spoiling / max(rivals, 1)


@subroutine
def best_card(
    state: State, rules: Packed, tastes: Tastes, choices: int, prospects: Prospects
) -> int:
    """Or a pass."""
    own = prospects.own
    hero = rules.heroes[state.players[own.seat].hero]
    sign = stake_in(state, rules, tastes, own.seat, state.active)
    sign *= _DESPITE_BLIND if has(state.players[state.active].held, tokens.BLIND) else 1.0
    now = sign * of_rolls(prospects)[FIRST_ROLL + dice.number_of(rules, state.dice[dt.OFFENCE])]
    best, move = 0.0, move_codes.PASS
    while choices:
        card, op = lowest(choices), playing.dice_op_of(hero, lowest(choices))
        choices = without_lowest(choices)
        gain = best_change(state, rules, op, op.constant, sign, prospects)[0] - now
        if gain > best:
            gain -= playing.price_of(state, rules, tastes, own, card)
        if gain > best:
            best, move = gain, move_codes.move_of(move_codes.PLAY, card)
    return move


@subroutine
def best_change(
    state: State, rules: Packed, op: Op, times: int, sign: float, prospects: Prospects
) -> tuple[float, int]:
    """What the roller then has, times `sign`, and the first answer towards it."""
    rolled, values = state.dice[dt.OFFENCE], of_rolls(prospects)
    roll = dice.number_of(rules, rolled)
    if op.code == dt.ATTEMPT:
        return sign * max(best_reroll(rules, roll, prospects)[0], values[FIRST_ROLL + roll]), 0
    best, chosen = -1e9, 0
    if op.code == dt.REROLL:
        for die in range(DICE):
            merit = _of_a_reroll(rules, rules.kept[roll][only(die)], times, sign, prospects)
            if merit > best and (die == 0 or rolled.faces[die] != rolled.faces[die - 1]):
                best, chosen = merit, die
        return best, chosen
    changes = moves.settings(rolled, op.subject)
    while changes:
        change = lowest(changes)
        changed = rules.grown[rules.kept[roll][only(change // FACES)]][change % FACES]
        merit = sign * values[changed]
        if times > 1 and op.subject == dt.TO_ANY:
            for die in range(DICE):
                for face in range(FACES):
                    changed_twice = rules.grown[rules.shrunk[changed][die]][face]
                    merit = max(merit, sign * values[changed_twice] - 0.01)
        if merit > best:
            best, chosen = merit, change
        changes = without_lowest(changes)
    return best, chosen


@kernel
def _of_a_reroll(rules: Packed, keep: int, times: int, sign: float, prospects: Prospects) -> float:
    total, values = 0.0, by_keep(rules, prospects) if times > 1 else of_rolls(prospects)
    for face in range(FACES):
        roll = rules.grown[keep][face]
        merit = sign * values[roll]
        if times > 1:
            for die in range(DICE):
                merit = max(merit, sign * values[rules.shrunk[roll][die]])
        total += merit
    return total / FACES
