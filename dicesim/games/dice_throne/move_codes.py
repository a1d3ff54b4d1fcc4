"""How a move of Dice Throne is written as a number."""

from dicesim.kit import kernel

# A move is an action and a subject. The subject of ANSWER is whatever the decision asks for.
PASS = 0
PLAY, SELL, DECLARE, ROLL_AGAIN, ANSWER = range(1, 6)
TOKENS_OF_A_SEAT = 32  # A token that is picked is its holder's seat times this, plus its kind.


@kernel
def move_of(action: int, subject: int) -> int:
    return action << 8 | subject


@kernel
def action_of(move: int) -> int:
    return move >> 8


@kernel
def subject_of(move: int) -> int:
    return move & 255
