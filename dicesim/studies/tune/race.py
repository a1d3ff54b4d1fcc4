"""Finds the smallest edits that meet a target: by a race, after a search if they are many."""

import itertools
import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from dicesim.errors import InputError
from dicesim.stats.verdicts import FAIL, PASS, UNDECIDED
from dicesim.studies.tune.edits import Edit

LARGEST_RACE = 700  # edits
BEST_FEW = 3
_ROUND = 8  # A round plays this many times the last round's games, over all its runners.
_TRIALS, _ASKED_AT_ONCE, _RUNNERS_FROM_TRIALS = 320, 8, 40
# Spelled out, since optuna's defaults differ from release to release.
_SAMPLER = {
    "n_startup_trials": 10,
    "n_ei_candidates": 24,
    "multivariate": True,
    "group": False,
    "constant_liar": True,
}
_TRIAL_SHARE = 24  # A trial has this part of the last round's games.
_WEIGHT_OF_SIZE = 1.0  # The largest edit counts like a miss of half the target's width.
_FEWEST_GAMES = 48
_SECOND_LOOK = 40  # as `_ROUND`, for the edits that a race without a winner has left undecided


class Standing(NamedTuple):
    edit: Edit
    size: float
    verdict: str
    excess: float  # how far its worst figure is outside its range, in half ranges; inside, under 0
    games: int

    @property
    def miss(self) -> float:
        return max(self.excess, 0.0)


# Plays edits for so many games, and leaves out those that the game refuses.
Judge = Callable[[Sequence[Edit], int], list[Standing]]


def effort_of(edits: int) -> float:
    """At most, in times the last round's games."""
    runners = min(edits, LARGEST_RACE)
    racing = min(runners, _ROUND * (1 + math.log2(max(1, runners / _ROUND)) / 2))
    return racing + (_TRIALS / _TRIAL_SHARE if edits > LARGEST_RACE else 0)


def race(edits: Sequence[Edit], judge: Judge, last: int) -> list[Standing]:
    """The games double while the field shrinks. Gives the runners of the last round."""
    games = last
    while games // 2 >= _FEWEST_GAMES and games * len(edits) > _ROUND * last:
        games //= 2
    while True:
        standings = judge(edits, games)
        if games >= last:
            return standings
        games = last if 3 * games > last else 2 * games
        kept = _survivors(standings, max(_ROUND, _ROUND * last // games))
        if len(kept) >= BEST_FEW and all(runner.verdict == PASS for runner in kept):
            return kept
        edits = [runner.edit for runner in kept]


def look_again(undecided: Sequence[Standing], judge: Judge, last: int) -> list[Standing]:
    """Give more games to runners that were dropped for want of room, while they are few enough.

    Gives those that have still not been shown to miss.
    """
    hopeful, games = list(undecided), min((runner.games for runner in undecided), default=last)
    while games < last and min(last, 2 * games) * len(hopeful) <= _SECOND_LOOK * last:
        games = min(last, 2 * games)
        ahead = [runner for runner in hopeful if runner.games >= games]
        judged = judge([runner.edit for runner in hopeful if runner.games < games], games)
        hopeful = ahead + [runner for runner in judged if runner.verdict != FAIL]
    return hopeful


def _survivors(standings: Sequence[Standing], room: int) -> list[Standing]:
    """Half of the room goes to the nearest, and half to the smallest that may yet pass."""
    passed = sorted((s for s in standings if s.verdict == PASS), key=_by_size)[:BEST_FEW]
    limit = passed[-1].size if len(passed) == BEST_FEW else math.inf
    hopeful = [s for s in standings if s.verdict == UNDECIDED and s.size < limit]
    both = zip(sorted(hopeful, key=_by_miss), sorted(hopeful, key=_by_size), strict=True)
    kept = list(dict.fromkeys([*passed, *itertools.chain(*both)]))[:room]
    failed = sorted((s for s in standings if s.verdict == FAIL), key=_by_miss)
    return kept if passed else kept + failed[: max(0, _ROUND - len(kept))]


def _by_size(standing: Standing) -> tuple[float, float]:
    return standing.size, standing.excess


def _by_miss(standing: Standing) -> tuple[float, float]:
    return standing.miss, standing.size


def finalists(standings: Sequence[Standing]) -> list[Edit]:
    """The smallest that seem to pass, or else the nearest; and the one with the most room."""
    best = sorted(standings, key=lambda standing: (standing.miss, *_by_size(standing)))[:BEST_FEW]
    safest = sorted(standings, key=lambda standing: standing.excess)[:1]
    return list(dict.fromkeys(standing.edit for standing in [*best, *safest]))


def optuna_module() -> Any:
    try:
        import optuna
    except ImportError:
        raise InputError(
            f"more than {LARGEST_RACE} edits need optuna. Run: pip install optuna"
        ) from None
    return optuna


def searched(counts: Sequence[int], start: Edit, judge: Judge, last: int, seed: int) -> list[Edit]:
    """Runners from a grid too large to race: the best of optuna's trials, and their neighbours."""
    optuna = optuna_module()
    games = max(min(_FEWEST_GAMES, last), last // _TRIAL_SHARE)
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        with warnings.catch_warnings():  # optuna 4 calls some of these options experimental.
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            sampler = optuna.samplers.TPESampler(seed=seed % 2**32, **_SAMPLER)
        study = optuna.create_study(sampler=sampler)
        study.enqueue_trial({str(k): place for k, place in enumerate(start)})
        largest = sum(
            max(place, count - 1 - place) for place, count in zip(start, counts, strict=True)
        )
        losses: dict[Edit, float] = {}
        for _ in range(_TRIALS // _ASKED_AT_ONCE):
            trials = [study.ask() for _ in range(_ASKED_AT_ONCE)]
            edits = [
                tuple(t.suggest_int(str(k), 0, n - 1) for k, n in enumerate(counts)) for t in trials
            ]
            for standing in judge([e for e in dict.fromkeys(edits) if e not in losses], games):
                losses[standing.edit] = standing.miss + _WEIGHT_OF_SIZE * standing.size / largest
            for trial, edit in zip(trials, edits, strict=True):
                study.tell(trial, losses.get(edit, math.inf))
    finally:
        optuna.logging.set_verbosity(verbosity)
    best = sorted(losses, key=losses.__getitem__)[:_RUNNERS_FROM_TRIALS]
    near = [
        (*edit[:k], place, *edit[k + 1 :])
        for edit in best[: 2 * BEST_FEW]
        for k, count in enumerate(counts)
        for place in (edit[k] - 1, edit[k] + 1, start[k])
        if 0 <= place < count
    ]
    return list(dict.fromkeys([start, *best, *near]))
