"""The gate as assertions, for pytest. Whatever does not pass fails, undecided checks included."""

import inspect
import os
from collections.abc import Mapping, Sequence
from typing import Any

from dicesim.batch import check as _check
from dicesim.batch.experiments.discovery import Paths
from dicesim.batch.experiments.experiment import read_experiments
from dicesim.batch.gate.check_report import Checked, Report
from dicesim.batch.gate.judging import Gate
from dicesim.batch.gate.tolerances import Tolerances
from dicesim.errors import InputError, unknown
from dicesim.games import GameOption, game_names
from dicesim.studies.plan import options as _options
from dicesim.studies.plan.grid import grid_from
from dicesim.studies.plan.options import Count, FilePath
from dicesim.studies.plan.study import Study
from dicesim.studies.results.claims import fair_margin
from dicesim.studies.results.targets import Target, targets_from
from dicesim.studies.run.playing import Means
from dicesim.studies.sweep import sweep

__all__ = ["assert_balanced", "assert_unchanged"]


def assert_unchanged(*experiments: Paths, against: FilePath = "results", **options: Any) -> Report:
    """Assert that experiments pass `dicesim.check`, which takes the same arguments.

    >>> results = dicesim.run("duel.toml")
    >>> assert_unchanged("duel.toml").passed
    True
    """
    __tracebackhide__ = True
    return _asserted(_check.check(*experiments, against=against, **options))


def assert_balanced(
    game: GameOption,
    *,
    within: float | str | None = None,
    expect: Sequence[Mapping[str, Any]] | Mapping[str, Any] | None = None,
    until_sure: bool = False,
    max_games: Count | None = None,
    threads: Count | None = None,
    scheduler: str | None = None,
    progress: bool | None = False,
    **options: Any,
) -> Report:
    """Play a game, or an experiment, and assert that it meets its targets. No result is needed.

    Args:
        game: A game, as `simulate` takes it; or an experiment file or folder, whose
            `[[expect]]` are the targets.
        within: Of a game: how far each entrant's win rate, overall, may be from the fair share.
            Without `expect`, the default is 0.02, or a fifth of the fair share if that is less.
        expect: Of a game: targets, each a dict written as `[[expect]]` is.
        options: Of a game, those of `sweep`. Of an experiment, `set`, `seed` and `games`.

    >>> assert_balanced("dice-wars", entrants="aggro,aggro", games=20_000).status
    'pass'
    """
    __tracebackhide__ = True
    means, cap = Means(threads, scheduler, progress), _check.cap_from(until_sure, max_games)
    path = os.fspath(game) if isinstance(game, str | os.PathLike) else ""
    if path.lower().endswith(".toml") or (os.path.isdir(path) and path not in game_names()):
        if within is not None or expect:
            raise InputError("an experiment's targets are its [[expect]] tables.")
        tried = (options.pop(name, None) for name in ("set", "seed", "games"))
        experiments = read_experiments([path], _check.trial_of(*tried))
        if options:
            raise InputError(f"{next(iter(options))} goes in the experiment's file.")
        with_targets = [experiment for experiment in experiments if experiment.targets]
        if not with_targets:
            raise InputError(f"{game}: there is no [[expect]] to hold it to.")
        return _asserted(Report(_check.check_all(with_targets, None, cap, means)))
    known = [
        name for name in inspect.signature(sweep).parameters if name not in ("keep_games", "debug")
    ]
    for name in (name for name in options if name not in known):
        raise InputError(unknown("option", name, known))
    grid = grid_from(options.pop("vary")) if "vary" in options else None
    study = Study(options.pop("kind", None), game, options, grid)
    targets = targets_from(expect or (), study.tallied)
    if within is not None or not targets:
        targets.append(_fair_target(study, within))
    gate = Gate(study.tallied, None, Tolerances({}), targets)
    findings, level = _check.play_and_judge(study, gate, cap, means)
    checked = Checked(
        study.game.name,
        "",
        findings,
        level.confidence,
        notes=study.tallied.notes,
        was_until_sure=until_sure,
    )
    return _asserted(Report([checked]))


def _fair_target(study: Study, within: float | str | None) -> Target:
    if study.kind == "combat":
        raise InputError("a fight has no fair share. Give its targets as expect.")
    if any(request.unseated for request in study.requests):
        raise InputError(f"{study.game.name} has more entrants than seats. Name them in entrants.")
    entrants = max(len(point.labels[0].entrants) for point in study.tallied.points)
    distance = fair_margin(1 / entrants)
    if within is not None:
        distance = _options.fraction_from(within, "within", 1e-6, 1)
    table = "overall" if study.kind == "matchups" else "table"
    return Target(table, {}, {"win_rate": (-distance, distance)}, from_fair=True)


def _asserted(report: Report) -> Report:
    __tracebackhide__ = True
    if not report.passed:
        raise AssertionError(f"dicesim: {report.status}\n{report.to_text()}")
    return report
