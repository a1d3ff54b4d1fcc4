"""What is usually done with a pool: a pile of dice that were rolled together."""

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.kernel.piles import draw, put, sort
from dicesim.engine.kernel.records import Array, Pile
from dicesim.engine.kernel.streams import Stream, roll


@kernel
def keep_highest(dice: Pile[int], how_many: int) -> None:
    """Sort a pool with the highest die first, and drop all but so many.

    >>> keep_highest(state.hand, 2)
    >>> state.hand
    [5, 5]
    """
    sort(dice, True)
    _keep_first(dice, how_many)


@kernel
def keep_lowest(dice: Pile[int], how_many: int) -> None:
    """Sort a pool with the lowest die first, and drop all but so many.

    >>> keep_lowest(state.hand, 2)
    >>> state.hand
    [2, 5]
    """
    sort(dice, False)
    _keep_first(dice, how_many)


@kernel
def count_successes(dice: Array[int], at_least: int) -> int:
    """How many dice show this number or more.

    >>> state.hand, count_successes(state.hand, 4)
    ([5, 2, 5], 2)
    """
    found = 0
    for die in dice:
        found += die >= at_least
    return found


@kernel
def explode(chance: Stream, dice: Pile[int], sides: int, extra: bool = False) -> None:
    """Roll again for each die that shows its highest face, for as long as that comes up.

    The new roll is added to that die. With `extra`, it joins the pool as a die of its own.

    >>> explode(chance, state.hand, 5)
    >>> [die > 5 for die in state.hand]
    [True, False, True]
    """
    check_can_explode(sides)
    for place in range(len(dice)):
        last = dice[place]
        while last == sides:
            last = roll(chance, sides)
            if extra:
                put(dice, last)
            else:
                dice[place] += last


@kernel
def reroll_low(chance: Stream, dice: Array[int], up_to: int, sides: int) -> None:
    """Roll again, once, each die that shows `up_to` or less. The new roll stands.

    >>> reroll_low(chance, state.hand, 2, 1)
    >>> state.hand
    [5, 1, 5]
    """
    for place in range(len(dice)):
        if dice[place] <= up_to:
            dice[place] = roll(chance, sides)


@kernel
def check_can_explode(sides: int) -> None:
    if sides < 2:
        raise ValueError("a die with one side would explode for ever.")


@kernel
def check_kept(how_many: int) -> None:
    if how_many < 0:
        raise ValueError("the number of dice to keep is below 0.")


@kernel
def _keep_first(dice: Pile[int], how_many: int) -> None:
    check_kept(how_many)
    while len(dice) > how_many:
        draw(dice)
