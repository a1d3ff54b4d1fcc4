"""An afterstate: the position once a move is made, and before any chance has had its say."""

from collections.abc import Callable

from dicesim.engine.backend.by_type import like
from dicesim.engine.backend.compiling.copies import Copier
from dicesim.engine.backend.decorators import inlined, kernel
from dicesim.engine.game.contract import Packed, State
from dicesim.engine.kernel.bitsets import has, size
from dicesim.engine.kernel.dice import reroll
from dicesim.engine.kernel.piles import sort
from dicesim.engine.kernel.records import Array
from dicesim.engine.kernel.streams import Stream, bits

BLANK, NO_FACE = 0, -1  # a die that is about to be rolled: with numbers, and with words
HAS_KEPT_DICE = 2  # what `reroll` leaves in the stream's increment, which draws nothing here


@kernel
def _stop(chance: Stream) -> int:
    if chance.increment:  # It is never 0, but the compiler needs a path that returns.
        raise StopIteration
    return 0


@kernel
def _blank_and_stop(chance: Stream, dice: Array[int], which: int, sides: int) -> None:
    """What is left to be valued is the faces that were kept, wherever they lie."""
    if which:
        for die in range(min(len(dice), 63)):
            dice[die] = like(dice[die], NO_FACE, BLANK) if has(which, die) else dice[die]
        if size(which) < len(dice):
            sort(dice)
            chance.increment = HAS_KEPT_DICE
        _stop(chance)


def until_chance(apply: Callable[..., None]) -> Callable[[State, Packed, int, Stream], bool]:
    """An `apply` that stops at its first draw, and says whether it has.

    A move that breaks the game counts as stopped too. It is reported if it is ever really made.
    """
    stopping = Copier({bits: _stop, reroll: _blank_and_stop}).copy(apply)

    def apply_until_chance(state: State, rules: Packed, move: int, chance: Stream) -> bool:
        try:
            stopping(state, rules, move, chance)
        except Exception:
            return True
        return False

    return inlined(apply_until_chance)
