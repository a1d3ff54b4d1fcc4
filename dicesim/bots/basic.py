"""The two bots that know nothing of the game, and are compiled into its loop."""

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.game.contract import Packed, State
from dicesim.engine.game.definition import Bot
from dicesim.engine.game.moves import Moves, move_at
from dicesim.engine.kernel.streams import Stream, below


@kernel
def first_move(state: State, rules: Packed, moves: Moves, luck: Stream) -> int:
    return move_at(moves, 0)


@kernel
def any_move(state: State, rules: Packed, moves: Moves, luck: Stream) -> int:
    return move_at(moves, below(luck, moves.count))


IDLE = Bot("idle", first_move)
RANDOM = Bot("random", any_move)
INLINE = (first_move, any_move)
