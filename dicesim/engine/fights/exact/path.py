"""Stands in for `chance`: the choices of one run of a fight, which count up like an odometer."""

from collections.abc import Sequence

import numpy as np

from dicesim.engine.backend.decorators import kernel
from dicesim.engine.kernel import dice, streams
from dicesim.engine.kernel.records import Array, Record, array

MAX_DEPTH = 4_096  # choices in one run
MAX_SITES, MAX_REGIONS, MAX_STATE, MAX_FACES, MAX_SUMS = 128, 1_024, 4_096, 1_024, 2_048
# A way or a state that is less likely than this is not followed. That ends an exploding die.
FAINT = 1e-18
# In place of a site: where a fight begins, where it has returned, and where it was given up.
START, END, LOST = 0, -1, -2
ROUND = -3  # of an entry that stands for all the states from which a round goes alike


class Stop(Exception):  # noqa: N818
    """Ends a run before the fight has returned."""


class Region(Record):
    """A field of the scratch record, in words."""

    start: int
    size: int
    item: int  # the bytes of an item if it is a pile, which is saved only as far as its top
    is_example: bool  # It is saved, but states that differ in it alone are equal.


class Faces(Record):
    """The values of one die of a pool, from the first to be dropped to the last."""

    made_for: Array[int] = array(4)
    count: int
    values: Array[int] = array(MAX_FACES)
    chances: Array[float] = array(MAX_FACES)
    sums: Array[float] = array(MAX_FACES + 1)  # of the chances before each


class Sums(Record):
    """What the kept dice of a pool can add up to."""

    made_for: Array[int] = array(6)
    count: int
    values: Array[int] = array(MAX_SUMS, of=np.int16)
    chances: Array[float] = array(MAX_SUMS)


class Path(Record):
    origin: int  # These take what `next_turn` writes.
    position: int
    ahead: int
    turn: int

    depth: int
    given: int  # how many choices lead to the state that is being left
    known: int  # how many are settled
    chance: float  # of those after the given ones
    faint: float
    has_stopped: bool
    effort: int  # of this run, beyond its choices: words that are moved, and laps of loops
    least_effort: int  # which clears the scratch

    merges: bool
    saves_turn: bool
    scratch: int  # These four are addresses.
    scratch_end: int
    bout: int
    bout_end: int
    top: int  # of the stack
    unsaved: int  # variables that could not be put on it
    unread: int  # where what a round reads begins on the stack; 0 if none begins here
    key_size: int  # the words of a state that tell it from others
    resumed_at: int  # a depth
    link: int
    links: int
    script: Array[int] = array(MAX_SITES)  # the addresses of the states to resume, in order
    first_regions: Array[int] = array(MAX_SITES + 1)  # by site
    regions: Array[Region] = array(MAX_REGIONS)
    stack: Array[int] = array(MAX_STATE)  # the site, the turn, the variables, and then the regions
    choices: Array[int] = array(MAX_DEPTH)
    limits: Array[int] = array(MAX_DEPTH)
    faces: Faces
    oldest_sums: int
    sums: Array[Sums] = array(6)
    partial_sums: Array[float] = array(8 * MAX_SUMS)


@kernel
def rewind(path: Path) -> None:
    path.depth, path.turn, path.chance, path.has_stopped = 0, 0, 1.0, False
    path.effort = path.least_effort
    path.top, path.unsaved, path.unread, path.link, path.resumed_at = 2, 0, 0, 0, -1


@kernel
def advance(path: Path) -> bool:
    """To the next way that the dice can fall, if there is one."""
    for step in range(path.depth - 1, path.given - 1, -1):
        if path.choices[step] + 1 < path.limits[step]:
            path.choices[step] += 1
            path.known = step + 1
            return True
    return False


@kernel
def _give_up(path: Path) -> None:
    path.stack[0], path.top, path.key_size, path.has_stopped = LOST, 1, 1, True
    raise Stop


@kernel
def branch(path: Path, limit: int) -> int:
    step = path.depth
    if step == MAX_DEPTH:
        _give_up(path)
    if step >= path.known:
        path.choices[step], path.limits[step] = 0, limit
    path.depth = step + 1
    return path.choices[step]


@kernel
def weigh(path: Path, chance: float) -> None:
    path.chance *= chance
    if path.chance < path.faint:
        _give_up(path)


@kernel
def below(path: Path, limit: int) -> int:
    streams.check_limit(path, limit)  # type: ignore[arg-type]
    choice = branch(path, limit)
    weigh(path, 1 / limit)
    return choice


@kernel
def pick(path: Path, weights: Sequence[float]) -> int:
    total, possible = dice.total_weight(weights), 0
    for weight in weights:
        possible += weight > 0
    left, chosen = branch(path, possible), 0
    for index in range(len(weights)):
        if weights[index] > 0 and left >= 0:
            chosen = index
            left -= 1
    path.effort += len(weights)
    weigh(path, weights[chosen] / total)
    return chosen


@kernel
def happens(path: Path, probability: float) -> bool:
    dice.check_probability(probability)
    return pick(path, (1.0 - probability, 1.0 * probability)) == 1


SWAPS = {streams.below: below, dice.pick: pick, dice.happens: happens}
