"""Which change to a defence roll, or to the dice of an effect, is worth a card."""

from dicesim.games.dice_throne import move_codes, moves, tasks
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy import defences, playing, stance, tampering, worth
from dicesim.games.dice_throne.greedy.prospects import Prospects
from dicesim.games.dice_throne.greedy.tastes import Tastes
from dicesim.games.dice_throne.rolls import FACES
from dicesim.games.dice_throne.state import Dice, Op, Packed, State
from dicesim.kit import clear, copy, kernel
from dicesim.kit.bits import lowest, only, without_lowest
from dicesim.kit.custom import subroutine

_NOTHING = 1e-9


@subroutine
def weigh(state: State, rules: Packed, tastes: Tastes, which: int, into: Prospects) -> None:
    """Fill in what each change to one of these dice would gain the seat that decides."""
    rolled, roller, reader = state.dice[which], into.rollers, _reader_of(state, which)
    clear(into.changes)
    if reader == dt.NONE:
        return
    seat, start, end = rolled.owner, state.tasks[reader].subject, state.tasks[reader].detail
    stance.take(state, rules, tastes, seat, stance.rival_of(state, seat), roller)
    if state.stage == dt.COMMITTED and seat == state.active:
        defences.expect_the_defence(state, rules, tastes, roller)
        variant = rules.heroes[state.players[seat].hero].variants[state.phase.variant]
        roller.declared = worth.of_program(state, rules, tastes, roller, variant.start, variant.end)
    roller.known = which
    copy(roller.dice, rolled)
    sign = tampering.stake_in(state, rules, tastes, into.own.seat, seat)
    now = worth.of_program(state, rules, tastes, roller, start, end)
    for die in range(rolled.count):
        twin = 0
        while rolled.faces[twin] != rolled.faces[die]:
            twin += 1
        if twin < die:
            copy(into.changes[die], into.changes[twin])
            continue
        for face in range(FACES):
            if face != rolled.faces[die]:
                roller.dice.faces[die] = face
                changed = worth.of_program(state, rules, tastes, roller, start, end)
                into.changes[die][face] = sign * (changed - now)
        roller.dice.faces[die] = rolled.faces[die]


@kernel
def _reader_of(state: State, which: int) -> int:
    """The place on the stack of the program that waits for these dice, or NONE."""
    at = state.depth - 1
    if which != state.open:  # No card may change them, but their effect has rerolls of its own.
        return at - 1
    while at > 0 and state.tasks[at].kind != tasks.CLOSE_DICE:
        at -= 1
    return at - 1 if at > 0 and state.tasks[at - 1].kind == tasks.RUN else dt.NONE


@kernel
def of_a_reroll(prospects: Prospects, die: int) -> float:
    return sum(prospects.changes[die]) / FACES


@kernel
def best_attempt(rolled: Dice, prospects: Prospects) -> tuple[float, int]:
    """The gain from rolling all the poor dice again, and their set."""
    gain, again = 0.0, 0
    for die in range(rolled.count):
        if of_a_reroll(prospects, die) > -_NOTHING:
            gain, again = gain + of_a_reroll(prospects, die), again | only(die)
    return gain, again


@subroutine
def best_change(rolled: Dice, op: Op, prospects: Prospects) -> tuple[float, int]:
    """The gain from the best change to one die, and the answer that makes it."""
    if op.code == dt.ATTEMPT:
        return best_attempt(rolled, prospects)
    best, chosen = -1e9, 0
    if op.code != dt.SET_DIE:
        for die in range(rolled.count):
            if of_a_reroll(prospects, die) > best:
                best, chosen = of_a_reroll(prospects, die), die
        return best, chosen
    changes = moves.settings(rolled, op.subject)
    while changes:
        change = lowest(changes)
        if prospects.changes[change // FACES][change % FACES] > best:
            best, chosen = prospects.changes[change // FACES][change % FACES], change
        changes = without_lowest(changes)
    return best, chosen


@subroutine
def best_card(
    state: State, rules: Packed, tastes: Tastes, choices: int, prospects: Prospects
) -> int:
    """For the dice that lie open; or a pass."""
    own, rolled = prospects.own, state.dice[state.open]
    hero = rules.heroes[state.players[own.seat].hero]
    if state.players[rolled.owner].side != state.players[own.seat].side:
        choices &= ~hero.needs_attempt_at[dt.DEFENCE]
    best, move = 0.0, move_codes.PASS
    if choices:
        weigh(state, rules, tastes, state.open, prospects)
    while choices:
        card, op = lowest(choices), playing.dice_op_of(hero, lowest(choices))
        choices = without_lowest(choices)
        gain = best_change(rolled, op, prospects)[0]
        if gain > best:
            gain -= playing.price_of(state, rules, tastes, own, card)
        if gain > best:
            best, move = gain, move_codes.move_of(move_codes.PLAY, card)
    return move
