"""Twins of `roll_many` and the pool helpers, for a pool whose order nothing reads."""

from typing import Any

from dicesim.engine.backend.decorators import kernel, subroutine
from dicesim.engine.backend.memory import clear
from dicesim.engine.fights.exact.path import FAINT, MAX_FACES, Path, below, branch, weigh
from dicesim.engine.kernel import pools, streams
from dicesim.engine.kernel.piles import put
from dicesim.engine.kernel.records import Pile

EVERY_DIE = 1 << 62  # in place of a number to keep
WHOLE, ADDED, EXTRA = range(3)  # how a die explodes: not, on to itself, or into another die

_FEW_POOLS = 300
_MOST_AT_ONCE = 500  # dice, so that a binomial coefficient fits in a float


@subroutine
def roll_multiset(path: Path, dice: Pile[int], how_many: int, sides: int) -> None:
    """Each die is no higher than the last, and the pool has the chance of all its orders."""
    clear(dice)
    die, equal = sides, 0
    for rolled in range(how_many):
        streams.check_limit(path, sides)  # type: ignore[arg-type]
        lower = branch(path, die)
        die, equal = die - lower, 1 if lower else equal + 1
        put(dice, die)
        path.chance *= (rolled + 1) / (equal * sides)
    weigh(path, 1.0)


@subroutine
def begin_pool(path: Path, dice: Any, how_many: int, sides: int, is_plain: bool) -> int:
    """How many dice are left for `add_die`. A small, plain pool is quicker to roll at once."""
    _check_room(dice, how_many)
    count = 1.0
    for rolled in range(how_many if is_plain else 0):
        count *= (sides + rolled) / (rolled + 1)
    at_once = is_plain and count <= _FEW_POOLS
    roll_multiset(path, dice, how_many if at_once else 0, sides)
    return 0 if at_once else how_many


@subroutine
def add_die(path: Path, dice: Pile[int], sides: int, up_to: int, explodes: int) -> bool:
    """Whether it calls for an extra one."""
    die = last = below(path, sides) + 1
    if die <= up_to:
        die = last = below(path, sides) + 1
    if explodes != WHOLE:
        pools.check_can_explode(sides)
    while explodes == ADDED and last == sides:
        last = below(path, sides) + 1
        die += last
    put(dice, die)
    path.effort += len(dice)
    return explodes == EXTRA and die == sides


@subroutine
def roll_kept(
    path: Path, dice: Any, how_many: int, die: tuple[int, int, int], kept: int, highest: bool
) -> None:
    """Only the dice that are kept, from the best down. `die` is as `add_die` takes it."""
    sides, up_to, explodes = die
    _check_room(dice, how_many)
    pools.check_kept(kept)
    clear(dice)
    faces = path.faces
    if not has_faces(path, how_many, die, highest):
        for _ in range(how_many):
            add_die(path, dice, sides, up_to, explodes)
        if highest:
            pools.keep_highest(dice, kept)
        else:
            pools.keep_lowest(dice, kept)
        return
    left, wanted, limit = how_many, min(kept, how_many), faces.count
    while wanted:
        best = branch(path, _worth_trying(path, limit, left))
        equal = 1 + branch(path, wanted) if best else wanted
        most = equal if equal < wanted else left
        path.effort += 3 * most
        scale = 1 / faces.sums[limit]
        weigh(
            path,
            binomial(left, equal, most, faces.chances[best] * scale, faces.sums[best] * scale),
        )
        for _ in range(equal):
            put(dice, faces.values[best])
        left, wanted, limit = left - equal, wanted - equal, best


@kernel
def has_faces(path: Path, how_many: int, die: tuple[int, int, int], highest: bool) -> bool:
    """List them on the path, unless they or the dice are too many."""
    if not 0 < how_many <= _MOST_AT_ONCE:
        return False
    sides, up_to, explodes = die
    streams.check_limit(path, sides)  # type: ignore[arg-type]
    _list_faces(path, sides, min(max(up_to, 0), sides), explodes, 1 if highest else 0)
    return path.faces.count > 0


@kernel
def _worth_trying(path: Path, limit: int, dice: int) -> int:
    """How many faces. The last of a die that explodes are too faint to be the best of these."""
    faces = path.faces
    if path.depth >= path.known:  # Otherwise the path has its limit.
        least = FAINT * faces.sums[limit] / (path.chance * dice)
        while limit > 1 and faces.chances[limit - 1] < least:
            limit -= 1
    return limit


@kernel
def binomial(dice: int, least: int, most: int, hit: float, worse: float) -> float:
    """The chance that so many of the dice show one face, and all the others a worse one."""
    total, orders, hits = 0.0, 1.0, 1.0
    for count in range(1, most + 1):
        orders, hits = orders * ((dice + 1 - count) / count), hits * hit
        if count >= least:
            total += orders * hits * worse ** (dice - count)
    return total


@subroutine
def _list_faces(path: Path, sides: int, up_to: int, explodes: int, highest: int) -> None:
    faces, made = path.faces, path.faces.made_for
    if (made[0], made[1], made[2], made[3]) == (sides, up_to, explodes, highest):
        return
    if explodes:
        pools.check_can_explode(sides)
    made[0], made[1], made[2], made[3], faces.count = sides, up_to, explodes, highest, 0
    count, reach, total = 0, 1.0, 0
    while reach > FAINT:
        if count + sides > MAX_FACES:
            return
        chance = 0.0
        for face in range(1, sides + 1):
            chance = reach / sides if total else ((face > up_to) + up_to / sides) / sides
            if face < sides or not explodes:
                faces.values[count], faces.chances[count] = total + face, chance
                count += 1
        reach, total = chance if explodes else 0.0, total + sides
    for first in range(0 if highest else count // 2):
        last = count - 1 - first
        faces.values[first], faces.values[last] = faces.values[last], faces.values[first]
        faces.chances[first], faces.chances[last] = faces.chances[last], faces.chances[first]
    for place in range(count):
        faces.sums[place + 1] = faces.sums[place] + faces.chances[place]
    faces.count = count
    path.effort += count


@kernel
def _check_room(dice: Any, how_many: int) -> None:
    if how_many > len(dice._items):
        raise IndexError("the pile is full. Give it more room where it is declared.")
