"""Runs the pilot games, and trains the members of a panel for one stage."""

import dataclasses
import functools
import hashlib
import math
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from dicesim.bots.learned import encoding, learning, policy, self_play
from dicesim.bots.learned import network as net
from dicesim.bots.learned.panel import Panel
from dicesim.bots.learned.pilot import Pilot
from dicesim.engine.backend.compiling.compiler import compile_procedure, wait_for
from dicesim.engine.backend.lanes import LANES
from dicesim.engine.backend.native import type_of
from dicesim.engine.game.contract import Play
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import allocate, bytes_of, dtype_of
from dicesim.engine.kernel.streams import key_for
from dicesim.engine.play import faults
from dicesim.errors import InputError

_FIRST_GAMES, _PILOT_GAMES = 40, 400
_SLICE = 20_000_000  # of effort, between two looks at Ctrl-C
_WIN_WORTH = 10.0
_VISITS = 2_000  # of each afterstate on average, after which a game is learned out
KNOBS = {"rate": 0.3, "trace": 0.7, "trials": 0.03, "out": 0.1, "fresh": 0.1, "outs": 0.25, "boost": 1, "unit": 1, "relu": 0, "floor": 0, "lin": 1, "replay": 1}


@dataclass(frozen=True, eq=False)
class Lesson:
    """The games that a panel learns from."""

    title: str
    game: Play
    rules: Any  # packed
    seatings: Any  # rows of the entrants' numbers, by seat
    bans: Any  # the same rows, as in `Moves`
    has_scores: bool

    @property
    def seats(self) -> int:
        return int(self.seatings.shape[1])

    @functools.cached_property
    def _loop(self) -> Callable[..., None]:
        checked = self.game.checked
        work = type_of(self_play.work_for(self.game), checked=checked)
        rules = type_of(self.rules, checked=checked, frozen=True)
        kinds = (work, rules, *map(type_of, (net.PANEL, self.seatings, self.bans)))
        title = f"the self-play of {self.title}"
        return compile_procedure(self_play.loop_for(self.game), kinds, title, checked=checked)

    def new_work(self, *purpose: object) -> Any:
        _ = self._loop  # compiled on this thread, which hears Ctrl-C
        work = allocate(self_play.work_for(self.game))
        work["course"]["seed"] = key_for(0, list(map(str, purpose)), "self-play").start
        work["course"]["stage_effort"] = 1
        return work

    def play(self, work: Any, panel: Any, until: int) -> None:
        work["course"]["pause_at"] = until
        with faults.compiled_faults(lambda: int(work["course"]["index"])):
            self._loop(work, self.rules, panel, self.seatings, self.bans)

    def explain(self, fault: faults.Fault, work: Any, panel: Any) -> InputError:
        """Nothing is learned from a game until it is over, so it can be played again."""
        loop, parts = self_play.loop_for(self.game), vars(self.game) | vars(self.game.decisions)

        def play_plainly(_: range) -> None:
            work["course"]["pause_at"] = self_play.effort_of(plain(work)) + 1
            with faults.plain_faults(lambda: fault.index, parts):
                rest = map(plain, (panel, self.seatings, self.bans))
                loop(plain(work), plain(self.rules, frozen=True), *rest)

        cause = faults.traced(fault, play_plainly, loop).cause
        return InputError(f"{cause}\nThis was in a game from which the learned bot learns.")


def untrained(lesson: Lesson) -> Panel:
    """With the inputs and the aim that the pilot games suggest."""
    game, work, nobody = lesson.game, lesson.new_work("pilot"), allocate(net.PANEL)
    assert game.decisions is not None
    course = work["course"]
    course["is_a_pilot"] = True
    try:
        lesson.play(work, nobody, _FIRST_GAMES)
        expected = max(1, int(course["decisions"])) * _PILOT_GAMES / _FIRST_GAMES
        course["sampled"] = min(1.0, len(work["samples"]) / expected)
        while course["games"] < _FIRST_GAMES + _PILOT_GAMES:
            lesson.play(work, nobody, int(work["room"]["effort"]) + _FIRST_GAMES)
    except faults.Fault as fault:
        raise lesson.explain(fault, work, nobody) from None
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
    members["unit"] = max(1, spread if has_scores else course["longest"] / 2) * KNOBS["unit"]
    members["win_worth"] = _win_worth(settings, course)
    weights = np.zeros((net.MEMBERS, encoding.row_count_of(inputs, lesson.seats), LANES), "f4")
    for number, own in enumerate(weights):
        own[: net.OWN_SEAT] = KNOBS["outs"] * _random_rows(net.OWN_SEAT, "first", number)
        for k in range(8):
            own[net.OUTPUTS + k, :4] = 0
            own[net.OUTPUTS + k, k % 4] = KNOBS["lin"]
    settings["relu"], settings["floor"] = KNOBS["relu"], KNOBS["floor"]
    return Panel(settings, lesson.seats, inputs, members, weights)


def too_large(title: str, game: Play) -> InputError:
    assert game.decisions is not None
    if game.decisions.observe:
        return InputError(f"the observe of {title} gives too many numbers to learn from. Give fewer.")
    return InputError(
        f"the state of {title} is too large for the learned bot. Give the Game an observe, "
        "which sums up a position in up to a few hundred numbers."
    )


def _win_worth(settings: Any, course: Any) -> float:
    if settings["aim"] == net.WIN:
        return 1.0
    return _WIN_WORTH if 0 < course["won"] < course["games"] else 0.0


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
    is_called_off = threading.Event()

    def train(number: int, work: Any) -> tuple[Any, Any, Any]:
        record, course = panel.packed(number), work["course"]
        _prepare(work, panel, number, effort, pace)
        for done in range(0, effort, _SLICE):
            if is_called_off.is_set():
                break
            try:
                lesson.play(work, record, min(done + _SLICE, effort))
            except faults.Fault as fault:
                return fault, work, record
            advance(min(_SLICE, effort - done))
        record["each"][0]["win_worth"] = _win_worth(panel.settings, course)
        return None, work, record

    with ThreadPoolExecutor(threads, thread_name_prefix="dicesim") as pool:
        try:
            numbers = range(len(panel.members))
            works = [lesson.new_work(number, panel.games) for number in numbers]
            records = []
            for future in [pool.submit(train, *each) for each in enumerate(works)]:
                fault, work, record = wait_for(future)
                if fault:
                    is_called_off.set()
                    raise lesson.explain(fault, work, record)
                records.append(record)
        finally:
            is_called_off.set()
    members = np.array([record["each"][0] for record in records], panel.members.dtype)
    weights = np.array([record["weights"][: panel.weights.shape[1]] for record in records])
    return dataclasses.replace(
        panel,
        members=members,
        weights=weights,
        games=panel.games + sum(int(work["course"]["index"]) for work in works) // len(works),
        effort=effort,
        is_learned_out=all(map(_is_learned_out, works)),
    )


def _prepare(work: Any, panel: Panel, number: int, effort: int, pace: float) -> None:
    course, pupil = work["course"], work["pupil"]
    course["stage_effort"], course["first_rate"] = effort, pace * KNOBS["rate"]
    course["trials"], pupil["trace"], pupil["out_rate"] = KNOBS["trials"], KNOBS["trace"], KNOBS["out"]
    pupil["replay"] = KNOBS["replay"]
    pupil["boost"] = KNOBS["boost"]
    pupil["fresh"] = KNOBS["fresh"] * _random_rows(learning.FRESH_ROWS, "fresh", number)
    pupil["is_met"][: panel.weights.shape[1]] = panel.weights[number].any(axis=1)


def _is_learned_out(work: Any) -> bool:
    different = int(bytes_of(work["pupil"]["marks"]).sum())
    return bool(different < learning.MARKS // 4 and work["pupil"]["trail"]["steps"] >= _VISITS * different)
