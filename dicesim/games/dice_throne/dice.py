"""Rolls and changes dice, and reads conditions and amounts off them."""

from dicesim.games.dice_throne import damage, tasks, tell, tokens
from dicesim.games.dice_throne.rolls import DICE, FACES, FIRST_ROLL
from dicesim.games.dice_throne.state import (
    HALF_DOWN,
    HALF_UP,
    OFFENCE,
    Dice,
    Hero,
    Op,
    Packed,
    Player,
    State,
    Test,
)
from dicesim.kit import Array, Stream, below, kernel
from dicesim.kit.bits import has, lowest, only, without_lowest
from dicesim.kit.custom import push, subroutine

_HIGH_BITS = 0x888888  # of the six counts of symbols, four bits each


@subroutine
def roll(state: State, which: int, seat: int, count: int, chance: Stream) -> None:
    state.dice[which].owner, state.dice[which].count = seat, count
    roll_again(state, which, only(count) - 1, chance)


@subroutine
def roll_again(state: State, which: int, again: int, chance: Stream) -> None:
    """`again` is a set of the dice."""
    dice = state.dice[which]
    while again:
        dice.faces[lowest(again)] = below(chance, FACES)
        again = without_lowest(again)
    _changed(state, which)


@kernel
def set_die(state: State, die: int, face: int) -> None:
    state.dice[state.open].faces[die] = face
    _changed(state, state.open)


@kernel
def _changed(state: State, which: int) -> None:
    if which == OFFENCE:
        _sort(state.dice[OFFENCE].faces)
        state.phase.is_changed = True
    tell.dice(state, which)


@kernel
def _sort(faces: Array[int]) -> None:
    """With the same swaps whatever the dice show, which leaves the processor nothing to guess."""
    for done in range(1, DICE):
        for die in range(done, 0, -1):
            first, second = faces[die - 1], faces[die]
            faces[die - 1], faces[die] = min(first, second), max(first, second)


@kernel
def leave_open(state: State, which: int) -> None:
    """Let everyone change some dice before the task below reads them."""
    push(state, tasks.CLOSE_DICE, state.active, state.open, 0)
    tasks.open_window(state, tasks.ON_DICE)
    state.open = which


@kernel
def number_of(rules: Packed, dice: Dice) -> int:
    """Of a whole roll, among all of them."""
    keep = 0
    for die in range(DICE):
        keep = rules.grown[keep][dice.faces[die]]
    return keep - FIRST_ROLL


@kernel
def amount_of(op: Op, me: Player, dice: Dice) -> int:
    amount = op.constant + op.per_token * me.tokens[op.token] + op.per_cp * me.cp
    for die in range(dice.count):
        amount += op.by_face[dice.faces[die]]
    return (
        (amount + 1) // 2 if op.half == HALF_UP else amount // 2 if op.half == HALF_DOWN else amount
    )


@kernel
def dice_meet(test: Test, hero: Hero, dice: Dice) -> bool:
    symbols = numbers = shown = total = alike = 0
    for die in range(dice.count):
        face = dice.faces[die]
        symbols += 1 << 4 * hero.symbol_of[face]
        numbers += 1 << 4 * face
        alike = max(alike, numbers >> 4 * face & 15)
        shown |= only(face)
        total += face + 1
    return (
        _has_at_least(symbols, test.symbols)
        and alike >= test.alike
        and _has_straight(shown, test.straight)
        and test.least_sum <= total <= test.most_sum
    )


@kernel
def _has_at_least(symbols: int, needed: int) -> bool:
    """Of each symbol. All six counts are subtracted at once, and one that is short borrows."""
    return ((symbols | _HIGH_BITS) - needed) & _HIGH_BITS == _HIGH_BITS


@kernel
def _has_straight(shown: int, length: int) -> bool:
    """Whether a set of faces holds so many in a row."""
    for _ in range(1, length):
        shown &= shown >> 1
    return shown != 0


@subroutine
def state_meets(state: State, rules: Packed, test: Test, seat: int) -> bool:
    phase = state.phase
    if test.holds != tokens.NO_TOKEN and not has(state.players[seat].held, test.holds):
        return False
    if test.attacked and not damage.is_attacked(state, seat):
        return False
    attack = phase.attack if rules.crit_base_only else damage.attack_total(state, rules)
    return attack >= test.attack and phase.dealt >= test.dealt
