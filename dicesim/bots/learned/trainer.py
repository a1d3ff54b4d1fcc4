"""Runs the pilot games, and trains the members of a panel for one stage."""

import dataclasses
import functools
import hashlib
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from dicesim.bots.learned import encoding, learning, policy
from dicesim.bots.learned import network as net
from dicesim.bots.learned.lesson import Lesson, too_large
from dicesim.bots.learned.panel import Panel
from dicesim.bots.learned.pilot import Pilot
from dicesim.engine.backend.compiling.compiler import wait_for
from dicesim.engine.backend.lanes import LANES
from dicesim.engine.game.moves import MAX_SEATS
from dicesim.engine.kernel.records import allocate, bytes_of, dtype_of
from dicesim.engine.play import faults
from dicesim.errors import InputError

_FIRST_GAMES, _PILOT_GAMES = 40, 400
_SLICE = 10_000_000  # of effort, between two looks at Ctrl-C
_RATE = 0.15
_UNIT = 0.3  # of their range in the pilot games
_FIRST_OUTPUT, _FIRST_LINEAR_OUTPUT, _FIRST_INPUT = 0.25, 0.8, 0.05  # the sizes of the weights
_VISITS = 10_000  # of each afterstate on average, after which a game is learned out
_EARLY_STAGES, _GAMES_OF_A_TOY = 4, 200_000  # So is one so short that so many fit into those.


class _Trained(NamedTuple):
    """One member, after a stage."""

    member: Any
    weights: Any
    games: int
    is_learned_out: bool


def untrained(lesson: Lesson) -> Panel:
    """With the inputs and the aim that the pilot games suggest."""
    game, work = lesson.game, _pilot_games(lesson)
    assert game.decisions is not None
    course = work["course"]
    pilot = Pilot(np.asarray(work["samples"])[: max(1, course["samples"])], lesson.seats)
    most_seats = 0 if game.decisions.observe else game.most_seats
    inputs, sees_secrets = encoding.inputs_for(policy.position_of(game), pilot, most_seats)
    if inputs is None:
        raise too_large(lesson.title, game)
    settings = np.zeros((), dtype_of(net.Settings))
    has_scores = lesson.has_scores and course["lowest_score"] != course["highest_score"]
    settings["aim"] = net.WIN if course["rivalries"] else net.SCORE if has_scores else net.SPEED
    settings["slowest"] = 2 * course["longest"]
    settings["patience"] = max(game.decisions.max_moves // 2, 2 * course["most_moves"])
    settings["sees_secrets"] = sees_secrets
    settings["knows_own_seat"] = lesson.seats > len(set(pilot.openers))
    members = np.zeros(net.MEMBERS, dtype_of(net.Member))
    spread = (course["highest_score"] - course["lowest_score"]) / lesson.seats
    members["unit"] = _UNIT * max(1, spread if has_scores else course["longest"] / 2)
    members["win_worth"] = _win_worth(settings, course)
    weights = _first_weights(encoding.row_count_of(inputs, lesson.seats))
    return Panel(settings, lesson.seats, inputs, members, weights)


def _pilot_games(lesson: Lesson) -> Any:
    work, nobody = lesson.new_work("pilot"), allocate(net.PANEL)
    course = work["course"]
    course["is_a_pilot"] = True
    try:
        lesson.play(work, nobody, _FIRST_GAMES)
        expected = max(1, int(course["decisions"])) * _PILOT_GAMES / int(course["games"])
        course["sampled"] = min(1.0, len(work["samples"]) / expected)
        while course["games"] < _FIRST_GAMES + _PILOT_GAMES:
            lesson.play(work, nobody, int(work["room"]["effort"]) + _FIRST_GAMES)
    except faults.Fault as fault:
        raise lesson.explain(fault, work, nobody) from None
    return work


def _first_weights(rows: int) -> Any:
    """Each output starts with one linear unit of its own."""
    weights = np.zeros((net.MEMBERS, rows, LANES), np.float32)
    for number, own in enumerate(weights):
        own[: net.OWN_SEAT] = _FIRST_OUTPUT * _random_rows(net.OWN_SEAT, "first", number)
        for seat in range(MAX_SEATS):
            own[net.OUTPUTS + seat, : net.LINEAR_LANES] = 0
            own[net.OUTPUTS + seat, seat % net.LINEAR_LANES] = _FIRST_LINEAR_OUTPUT
    return weights


def _win_worth(settings: Any, course: Any) -> float:
    if settings["aim"] == net.WIN:
        return 1.0
    return net.WIN_WORTH if 0 < course["won"] < course["games"] else 0.0


def _random_rows(count: int, *purpose: object) -> Any:
    """From -1 to 1, and the same with any NumPy."""
    noise = np.frombuffer(hashlib.shake_256(repr(purpose).encode()).digest(count * LANES), np.int8)
    return (noise.reshape(count, LANES).astype(np.float32) + np.float32(0.5)) / np.float32(128)


def trained(
    lesson: Lesson,
    panel: Panel,
    effort: int,
    pace: float,
    threads: int,
    advance: Callable[[int], object],
) -> Panel:
    """After one more stage, in which the rate falls from `pace` times the usual to nearly 0."""
    is_called_off, each = threading.Event(), list[_Trained]()

    def train(number: int) -> _Trained | Callable[[], InputError]:
        """A fault is explained on the caller's thread, since that hushes standard output."""
        work, record = _work_for(lesson, panel, number, effort, pace), panel.packed(number)
        for done in range(0, effort, _SLICE):
            if is_called_off.is_set():
                break
            try:
                lesson.play(work, record, min(done + _SLICE, effort))
            except faults.Fault as fault:
                return functools.partial(lesson.explain, fault, work, record)
            advance(min(_SLICE, effort - done))
        learned, course = np.asarray(record), work["course"]
        member, weights = learned["each"][:1].copy(), learned["weights"][: panel.weights.shape[1]]
        return _Trained(member, weights.copy(), int(course["index"]), _is_learned_out(work))

    lesson.prepare()
    with ThreadPoolExecutor(threads, thread_name_prefix="dicesim") as pool:
        try:
            futures = [pool.submit(train, number) for number in range(len(panel.members))]
            for one in map(wait_for, futures):
                if callable(one):
                    is_called_off.set()
                    raise one()
                each.append(one)
        finally:
            is_called_off.set()
    games = panel.games + sum(one.games for one in each) // len(each)
    is_a_toy = panel.stages < _EARLY_STAGES and games >= _GAMES_OF_A_TOY
    has_seen_it_all = panel.stages > 0 and all(one.is_learned_out for one in each)
    return dataclasses.replace(
        panel,
        members=np.concatenate([one.member for one in each], dtype=panel.members.dtype),
        weights=np.array([one.weights for one in each]),
        games=games,
        stages=panel.stages + 1,
        effort=effort,
        is_learned_out=is_a_toy or has_seen_it_all,
    )


def _work_for(lesson: Lesson, panel: Panel, number: int, effort: int, pace: float) -> Any:
    """Its dice do not depend on the rules, so that two variants learn from the same."""
    work = lesson.new_work(number, panel.stages)
    course, pupil = work["course"], work["pupil"]
    course["stage_effort"], course["first_rate"] = effort, pace * _RATE
    pupil["fresh"] = _FIRST_INPUT * _random_rows(learning.FRESH_ROWS, "fresh", number)
    pupil["is_met"][: panel.weights.shape[1]] = panel.weights[number].any(axis=1)
    return work


def _is_learned_out(work: Any) -> bool:
    different = int(bytes_of(work["pupil"]["marks"]).sum())
    return bool(
        different < learning.MARKS // 4 and work["pupil"]["trail"]["steps"] >= _VISITS * different
    )
