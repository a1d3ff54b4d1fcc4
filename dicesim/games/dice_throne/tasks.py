"""The kinds of task on the stack of what is still to happen."""

from dicesim.games.dice_throne.state import Op, Packed, State
from dicesim.kit import kernel
from dicesim.kit.custom import Task, push

# Tasks that need nobody, with their subject and their detail.
RUN = 0  # the first op; the end
RUN_OFTEN = 1  # the op that opens the block; how many times
NEXT_TURN = 2
INCOME = 3
BEGIN_PHASE = 4  # the target that it must have, or NONE
FIRST_ATTEMPT = 5
CHECK_DECLARATION = 6
ACTIVATE = 7
AIM = 8
READ_TARGET_DIE = 9
LAND = 10
CLOSE_DICE = 11  # the dice that were open before
END_PHASE = 12
GO_AGAIN = 13
END_TURN = 14
PUT_AWAY = 15  # the card, which is discarded once it has been resolved

# Decisions. Those from WINDOW on are passed over where there is nothing to decide.
MAIN_PHASE = 16
OFFEND = 17
PAY_KNOCKDOWN = 18
CHOOSE = 19  # the op
WINDOW = 20  # how many must yet pass; the kind of window
DEFEND = 21
DISCARD = 22
PICK_TARGET = 23
PICK_PLAYER = 24  # the op
PICK_TOKEN = 25  # the op
PICK_RECEIVER = 26  # the giver; the token
SPEND = 27  # the op
SET_DIE = 28  # the op; how many times more
REROLL_DIE = 29  # the same
ROLL_SOME_AGAIN = 30

# The kinds of window. The last two are the active player's alone.
ANYTHING, ON_DICE, ON_DECLARATION, AT_COMMIT, AFTER_HIT = range(5)
OWN_MAIN_PHASE = 5  # in place of a window


@kernel
def open_window(state: State, kind: int) -> None:
    """Each seat in turn, from the active one, may act or pass."""
    push(state, WINDOW, state.active, 1 if kind >= AT_COMMIT else state.seats, kind)


@kernel
def op_of(state: State, rules: Packed, task: Task) -> Op:
    return rules.heroes[state.players[task.seat].hero].ops[task.subject]
