"""The twin of a pool whose kept dice are only added up. It has one way for each sum."""

from typing import Any

from dicesim.engine.backend.decorators import kernel, subroutine
from dicesim.engine.backend.memory import clear
from dicesim.engine.fights.exact import pool_odds
from dicesim.engine.fights.exact.path import MAX_SUMS, Path, Sums, branch, weigh
from dicesim.engine.kernel.piles import put


@subroutine
def roll_sum(
    path: Path, dice: Any, how_many: int, die: tuple[int, int, int], kept: int, highest: bool
) -> None:
    """As `roll_kept`, but the dice that it leaves have only the right number and the right sum."""
    kept = min(kept, how_many)
    sums = _sums_for(path, (how_many, die[0], die[1], die[2], kept, 1 if highest else 0))
    if not sums.count or how_many > len(dice._items):
        pool_odds.roll_kept(path, dice, how_many, die, kept, highest)
        return
    choice = branch(path, sums.count)
    weigh(path, sums.chances[choice])
    clear(dice)
    for place in range(kept):
        put(dice, (sums.values[choice] + place) // kept)


@kernel
def _sums_for(path: Path, pool: tuple[int, int, int, int, int, int]) -> Sums:
    """The last few are remembered, since each way of a fight rolls its pools again."""
    for sums in path.sums:
        differences = 0
        for place in range(len(pool)):
            differences |= sums.made_for[place] ^ pool[place]
        if not differences:
            return sums
    sums, path.oldest_sums = path.sums[path.oldest_sums], (path.oldest_sums + 1) % len(path.sums)
    for place in range(len(pool)):
        sums.made_for[place] = pool[place]
    how_many, sides, up_to, explodes, kept, highest = pool
    sums.count = 0
    if kept > 0 and pool_odds.has_faces(path, how_many, (sides, up_to, explodes), highest == 1):
        _add_up(path, sums, how_many, kept)
    return sums


@kernel
def _add_up(path: Path, sums: Sums, how_many: int, kept: int) -> None:
    """Face by face, from the best. Row k of the table has the sums of k dice with better faces."""
    faces, table = path.faces, path.partial_sums
    top = max(faces.values[0], faces.values[faces.count - 1])
    width = kept * top + 1
    if width > MAX_SUMS or (kept + 1) * width > len(table):
        return
    for place in range((kept + 1) * width):
        table[place] = 0.0
    table[0] = 1.0
    for face in range(faces.count - 1, -1, -1):
        for placed in range(kept - 1, -1, -1):
            left = how_many - placed
            for equal in range(1, kept - placed + 1):
                chance = pool_odds.binomial(left, equal, equal, faces.chances[face], 1.0)
                if placed + equal == kept:  # The other dice may be equal or worse.
                    chance = pool_odds.binomial(
                        left, equal, left, faces.chances[face], faces.sums[face]
                    )
                into = (placed + equal) * width + equal * faces.values[face]
                for total in range(placed * top + 1):
                    table[into + total] += chance * table[placed * width + total]
                path.effort += left + placed * top // 2
    for total in range(width):
        if table[kept * width + total] > 0:
            sums.values[sums.count], sums.chances[sums.count] = total, table[kept * width + total]
            sums.count += 1
