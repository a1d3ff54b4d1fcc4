"""What runs at a checkpoint: it saves the fight's state and stops, or resumes a saved one.

Compiled code cannot be entered in the middle. So to resume a state, the fight is run along the
choices that first led to that checkpoint, and there its variables are overwritten.
"""

from typing import Any

from dicesim.engine.backend.decorators import kernel, subroutine
from dicesim.engine.backend.saved_values import (
    MOST_WORDS,
    WORD,
    address_of,
    is_whole,
    pointed_at,
    restored,
    save,
    set_word,
    word_at,
    words_in,
)
from dicesim.engine.fights.exact.path import MAX_STATE, Path, Region, Stop

IN_DOUBT = "a short cut does not hold for this fight."
MAX_SCRATCH = MAX_STATE // 2  # words of a state. The rest is for variables.


@subroutine
def push(path: Path, value: Any) -> None:
    size, address = words_in(value), pointed_at(value)
    if address and not (
        path.scratch <= address < path.scratch_end or path.bout <= address < path.bout_end
    ):
        size = 0  # What lies there is part of no state.
    if not size or path.top + MOST_WORDS > MAX_STATE - MAX_SCRATCH or path.unsaved:
        path.unsaved += 1
    else:
        save(address_of(path.stack) + WORD * path.top, value)
        path.top += size


@subroutine
def pop(path: Path, value: Any) -> Any:
    """The value that was pushed, or that of the state that has been resumed since."""
    if path.unsaved:
        path.unsaved -= 1
        return value
    path.top -= words_in(value)
    return restored(address_of(path.stack) + WORD * path.top, value)


@kernel
def begin_round(path: Path) -> None:
    """The round reads none of the variables that are on the stack so far."""
    path.unread = path.top


@subroutine
def arrive(path: Path, site: int, always: bool) -> None:
    """With no die rolled since the last state, this one is as a rule only another name for it."""
    if path.merges and not path.unsaved and (always or path.depth != path.resumed_at):
        if path.link < path.links:
            _resume(path, site)
        else:
            _save(path, site)
            raise Stop
    path.unread = 0


@kernel
def end_round(path: Path) -> None:
    """Its ways are told apart by the checkpoint at its end, which must therefore be taken."""
    if path.merges and path.unsaved:
        raise ArithmeticError(IN_DOUBT)


@kernel
def expect_whole(total: Any) -> None:
    """Fractions round differently when they are added in another order."""
    if not is_whole(total):
        raise ArithmeticError(IN_DOUBT)


@subroutine
def _save(path: Path, site: int) -> None:
    path.stack[0], path.stack[1] = site, path.turn if path.saves_turn else 0
    top = path.key_size = path.top
    for number in range(path.first_regions[site], path.first_regions[site + 1]):
        region = path.regions[number]
        source = path.scratch + WORD * region.start
        for word in range(_size_of(region, source)):
            path.stack[top] = word_at(source + WORD * word)
            top += 1
        if not region.is_example:
            path.key_size = top
    path.top, path.has_stopped = top, True


@subroutine
def _resume(path: Path, site: int) -> None:
    source = path.script[path.link]
    for word in range(path.top):
        path.stack[word] = word_at(source + WORD * word)
    source += WORD * path.top
    for number in range(path.first_regions[site], path.first_regions[site + 1]):
        region = path.regions[number]
        size = _size_of(region, source)
        for word in range(size):
            set_word(path.scratch + WORD * (region.start + word), word_at(source + WORD * word))
        source += WORD * size
    path.effort += (source - path.script[path.link]) // WORD
    path.turn, path.chance, path.resumed_at = path.stack[1], 1.0, path.depth
    path.link += 1


@kernel
def _size_of(region: Region, address: int) -> int:
    return 1 + (word_at(address) * region.item + WORD - 1) // WORD if region.item else region.size
