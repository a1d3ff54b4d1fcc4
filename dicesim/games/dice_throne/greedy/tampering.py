"""Which change to the offensive dice helps a friend most, or hurts an opponent most."""

from dicesim.games.dice_throne import dice, moves
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy.keeping import Prospects, best_reroll, by_keep
from dicesim.games.dice_throne.rolls import DICE, FACES, FIRST_ROLL
from dicesim.games.dice_throne.state import Op, Packed, State
from dicesim.kit import kernel
from dicesim.kit.bits import lowest, only, without_lowest
from dicesim.kit.custom import subroutine


@subroutine
def best_change(
    state: State, rules: Packed, op: Op, times: int, sign: float, prospects: Prospects
) -> tuple[float, int]:
    """What the roller then has, times `sign`, and the first answer towards it."""
    rolled, values = state.dice[dt.OFFENCE], by_keep(prospects)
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
    total = 0.0
    for face in range(FACES):
        roll = rules.grown[keep][face]
        merit = sign * by_keep(prospects)[roll]
        if times > 1:
            for die in range(DICE):
                merit = max(merit, sign * by_keep(prospects)[rules.shrunk[roll][die]])
        total += merit
    return total / FACES


@subroutine
def gain_of(
    state: State, rules: Packed, seat: int, card: int, sign: float, prospects: Prospects
) -> float:
    """Of a card that changes dice."""
    hero = rules.heroes[state.players[seat].hero]
    now = sign * by_keep(prospects)[FIRST_ROLL + dice.number_of(rules, state.dice[dt.OFFENCE])]
    for number in range(hero.cards[card].start, hero.cards[card].end):
        op = hero.ops[number]
        if op.code in (dt.SET_DIE, dt.REROLL, dt.ATTEMPT):
            return best_change(state, rules, op, op.constant, sign, prospects)[0] - now
    return 0.0
