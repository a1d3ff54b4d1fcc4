"""TD(lambda): once a game is over, each of its afterstates is moved towards what followed it."""

import math
from typing import Any

import numpy as np

from dicesim.bots.learned import network as net
from dicesim.bots.learned import trail as trails
from dicesim.bots.learned.inputs import Lit, seats_after
from dicesim.bots.learned.network import Panel
from dicesim.bots.learned.trail import AMOUNT, ENTRIES, STEPS, Episode, Step
from dicesim.engine.backend.decorators import kernel, subroutine
from dicesim.engine.backend.lanes import ROW, Lanes, all_of, dot, load, plus_scaled, store, times
from dicesim.engine.backend.memory import copy
from dicesim.engine.game.moves import MAX_SEATS
from dicesim.engine.kernel.records import dtype_of
from dicesim.engine.kernel.streams import Stream, below, mix

FRESH_ROWS = 1_024
MARKS = 1 << 16

_TRACE = 0.4  # lambda
_OUTPUT_RATE = 0.02  # of the first layer's. Outputs that learn fast make the hidden units alike.
_MOST_BOOST = 4.0  # of a rare row's rate
_REPLAY = 0.7  # the effort for learning, against that for playing

PUPIL = np.dtype(
    [
        ("fresh", ROW, FRESH_ROWS),  # random, for the weights of a row that is first met
        ("rate", np.float64),
        ("effort", np.int64),
        ("wins", np.float64, MAX_SEATS),  # what the step under way has led to, by seat
        ("total", np.float64),
        ("uses", np.float64, net.MAX_ROWS),
        ("trail", dtype_of(trails.Trail)),
        ("is_met", np.bool_, net.MAX_ROWS),
        ("marks", np.bool_, MARKS),  # by a hash of each afterstate, to count the different ones
    ],
    align=True,
)
Pupil = Any


@subroutine
def note(
    pupil: Pupil, panel: Panel, lit: Lit, mover: int, in_hand: float, is_a_trial: bool
) -> None:
    mark = 0
    for k in range(lit.count):
        row = lit.rows[k]
        mark = (mark * 31 + row) & 0xFFFFFFFFFF
        if not pupil.is_met[row]:  # Until now it was 0, and added no noise.
            pupil.is_met[row] = True
            one, other = pupil.fresh[row % FRESH_ROWS], pupil.fresh[mix(row) & (FRESH_ROWS - 1)]
            store(panel.weights[row], plus_scaled(load(one), load(other), 0.5))
    pupil.marks[mix(mark) & (MARKS - 1)] = True
    trails.add_step(pupil.trail, lit, mover, in_hand, is_a_trial)


@subroutine
def learn(pupil: Pupil, panel: Panel, luck: Stream, is_over: bool, played: int) -> None:
    """From the open episode, and from earlier ones until that has had its share of the effort."""
    trail = pupil.trail
    trails.close_episode(trail, is_over)
    number = trail.episodes - 1
    while True:
        _learn_episode(pupil, panel, trails.episode_at(trail, number))
        if pupil.effort >= _REPLAY * played:
            return
        number = trail.oldest + below(luck, trail.episodes - trail.oldest)


@kernel
def _learn_episode(pupil: Pupil, panel: Panel, episode: Episode) -> None:
    copy(pupil.wins, episode.wins)
    pupil.total, is_known = episode.total, episode.is_over
    pupil.effort += 16
    for number in range(episode.end - 1, episode.begin - 1, -1):
        step = pupil.trail.each_step[number & (STEPS - 1)]
        _learn_step(pupil, panel, step, is_known)
        pupil.effort += 16 + 2 * (step.end - step.begin)
        is_known = not step.is_a_trial


@kernel
def _learn_step(pupil: Pupil, panel: Panel, step: Step, is_known: bool) -> None:
    """Where nothing is known of what followed, its own estimate stands for the step before."""
    trail, weights, seats = pupil.trail, panel.weights, panel.inputs.seats
    hidden, size = load(weights[net.BIAS]), 1.0
    for entry in range(step.begin, step.end):
        k = entry & (ENTRIES - 1)
        hidden = plus_scaled(hidden, load(weights[trail.rows[k]]), trail.amounts[k] * AMOUNT)
        size += (trail.amounts[k] * AMOUNT) ** 2
    active, blame = net.activated(panel, hidden), all_of(0.0)
    slopes = net.slopes(panel, hidden)
    for seat in range(seats if panel.settings.aim == net.WIN else int(panel.each[0].win_worth > 0)):
        number = seats_after(seat, step.mover, seats) if panel.settings.aim == net.WIN else 0
        guess = net.as_chance(net.output(panel, 0, active, number))
        error = pupil.wins[seat] - guess if is_known else 0.0
        pupil.wins[seat] = guess + _TRACE * error
        blame = _corrected(pupil, panel, net.OUTPUTS + number, active, slopes, blame, 4 * error)
    if panel.settings.aim != net.WIN:
        unit, guess = panel.each[0].unit, net.output(panel, 0, active, net.TO_COME)
        error = (pupil.total - step.in_hand) / unit - guess if is_known else 0.0
        pupil.total = step.in_hand + unit * (guess + _TRACE * error)
        blame = _corrected(pupil, panel, net.OUTPUTS + net.TO_COME, active, slopes, blame, error)
    if is_known:
        rate = pupil.rate / size
        _nudge(pupil, panel, net.BIAS, blame, rate)
        for entry in range(step.begin, step.end):
            k = entry & (ENTRIES - 1)
            _nudge(pupil, panel, trail.rows[k], blame, rate * trail.amounts[k] * AMOUNT)


@kernel
def _corrected(
    pupil: Pupil, panel: Panel, row: int, active: Lanes, slopes: Lanes, blame: Lanes, error: float
) -> Lanes:
    """Correct one output's weights, and add its error to the blame of the hidden units.

    Each step is divided by its gradient's square, so that one rate suits every game.
    """
    weights = load(panel.weights[row])
    gradient = times(weights, slopes)
    store(
        panel.weights[row],
        plus_scaled(weights, active, error * pupil.rate * _OUTPUT_RATE / (1 + dot(active, active))),
    )
    return plus_scaled(blame, gradient, error / (0.1 + dot(gradient, gradient)))


@kernel
def _nudge(pupil: Pupil, panel: Panel, row: int, gradient: Lanes, rate: float) -> None:
    pupil.uses[row] += 1
    boost = min(_MOST_BOOST, math.sqrt(pupil.uses[net.BIAS] / pupil.uses[row]))
    store(panel.weights[row], plus_scaled(load(panel.weights[row]), gradient, rate * boost))
