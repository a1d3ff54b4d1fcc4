"""The afterstates of the latest games, kept so that each is learned from several times."""

import numpy as np

from dicesim.bots.learned.inputs import MAX_LIT, Lit
from dicesim.engine.backend.decorators import kernel
from dicesim.engine.game.moves import MAX_SEATS
from dicesim.engine.kernel.records import Array, Record, array

# The three are rings. A count runs on for ever, and gives the place in its ring by a mask.
ENTRIES, STEPS, EPISODES = 1 << 22, 1 << 18, 1 << 14
AMOUNT = 1 / 1_024  # the unit in which amounts are kept

_LONGEST = 512  # steps of an episode


class Step(Record):
    mover: int
    begin: int  # its first entry
    end: int
    in_hand: float  # of the score or the speed
    is_a_trial: bool  # a random move, so that what follows says nothing of the steps before


class Episode(Record):
    """A game, or a part of one."""

    begin: int  # its first step
    end: int
    first_entry: int
    is_over: bool
    wins: Array[float] = array(MAX_SEATS)  # by seat
    total: float  # the score or the speed


class Trail(Record):
    entries: int
    steps: int
    episodes: int  # that are closed
    oldest: int  # of those, the first that is still whole
    each_episode: Array[Episode] = array(EPISODES)
    each_step: Array[Step] = array(STEPS)
    rows: Array[int] = array(ENTRIES, of=np.int16)
    amounts: Array[int] = array(ENTRIES, of=np.int16)


@kernel
def episode_at(trail: Trail, number: int) -> Episode:
    return trail.each_episode[number & (EPISODES - 1)]


@kernel
def is_long(trail: Trail) -> bool:
    """Whether the open episode must be closed."""
    episode = episode_at(trail, trail.episodes)
    return (
        trail.steps - episode.begin == _LONGEST
        or trail.entries - episode.first_entry > ENTRIES // 4 - MAX_LIT
    )


@kernel
def add_step(trail: Trail, lit: Lit, mover: int, in_hand: float, is_a_trial: bool) -> None:
    step = trail.each_step[trail.steps & (STEPS - 1)]
    step.mover, step.in_hand, step.is_a_trial = mover, in_hand, is_a_trial
    step.begin, step.end = trail.entries, trail.entries + lit.count
    for k in range(lit.count):
        place = (step.begin + k) & (ENTRIES - 1)
        trail.rows[place] = lit.rows[k]
        trail.amounts[place] = int(min(max(lit.amounts[k], -16.0), 16.0) / AMOUNT)
    trail.steps, trail.entries = trail.steps + 1, step.end


@kernel
def close_episode(trail: Trail, is_over: bool) -> None:
    """Open the next, and forget those that have been written over."""
    episode = episode_at(trail, trail.episodes)
    episode.end, episode.is_over = trail.steps, is_over
    trail.episodes += 1
    following = episode_at(trail, trail.episodes)
    following.begin, following.first_entry = trail.steps, trail.entries
    trail.oldest = max(trail.oldest, trail.episodes - EPISODES + 1)
    while _is_written_over(trail, episode_at(trail, trail.oldest)):
        trail.oldest += 1


@kernel
def _is_written_over(trail: Trail, episode: Episode) -> bool:
    return trail.steps - episode.begin > STEPS or trail.entries - episode.first_entry > ENTRIES
