"""The gate as assertions, for pytest. Whatever does not pass fails, undecided checks included."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from dicesim.batch.check import cap_from, judge_each
from dicesim.batch.experiments.experiment import Experiment, read_experiments
from dicesim.batch.experiments.tolerances import Tolerances
from dicesim.batch.gate.check_report import Report
from dicesim.errors import InputError, unknown
from dicesim.games import GameOption, game_names
from dicesim.studies.plan.option_values import fraction_from
from dicesim.studies.results.claims import fair_margin
from dicesim.studies.results.targets import Target, targets_from
from dicesim.studies.run.layout import Layout
from dicesim.studies.sweep import Sweep
from dicesim.verbs.declaring import options_of
from dicesim.verbs.playing import SweepOptions
from dicesim.verbs.shared import Count, FilePath, Running
from dicesim.verbs.storing import Paths, Trying, check

__all__ = ["assert_balanced", "assert_unchanged"]


def assert_unchanged(*experiments: Paths, against: FilePath = "results", **options: Any) -> Report:
    """Assert that experiments pass `dicesim.check`, which takes the same arguments.

    >>> results = dicesim.run("duel.toml")
    >>> assert_unchanged("duel.toml").passed
    True
    """
    __tracebackhide__ = True
    return _asserted(check(experiments, against=against, **options))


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
    running = Running(threads=threads, scheduler=scheduler, progress=progress)
    path = os.fspath(game) if isinstance(game, str | os.PathLike) else ""
    if not path.lower().endswith(".toml") and (not os.path.isdir(path) or path in game_names()):
        experiments = [_of_a_game(game, within, expect, options)]
    elif within is not None or expect:
        raise InputError("an experiment's targets are its [[expect]] tables.")
    else:
        experiments = _with_targets(path, options)
    return _asserted(
        Report(judge_each(experiments, None, cap_from(until_sure, max_games), running))
    )


def _with_targets(path: str, options: dict[str, Any]) -> list[Experiment]:
    if misplaced := sorted(options.keys() - {option.name for option in options_of(Trying)}):
        raise InputError(f"{misplaced[0]} goes in the experiment's file.")
    experiments = [each for each in read_experiments(path, Trying(**options)) if each.targets]
    if not experiments:
        raise InputError(f"{path}: there is no [[expect]] to hold it to.")
    return experiments


def _of_a_game(
    game: GameOption, within: float | str | None, expect: Any, options: dict[str, Any]
) -> Experiment:
    known = [o.name for o in options_of(SweepOptions) if o.name not in ("keep_games", "debug")]
    if slips := [name for name in options if name not in known]:
        raise InputError(unknown("option", slips[0], known))
    sweep = Sweep(SweepOptions(game, vary=options.pop("vary", None), **options))
    targets = targets_from(expect or (), sweep.answer)
    if within is not None or not targets:
        targets.append(_fair_target(sweep.layout, within))
    return Experiment(f"{sweep.layout.game.name}.toml", "", sweep, Tolerances(()), targets)


def _fair_target(layout: Layout, within: float | str | None) -> Target:
    if layout.kind.is_a_fight:
        raise InputError("a fight has no fair share. Give its targets as expect.")
    if any(request.unseated for request in layout.requests):
        raise InputError(f"{layout.game.name} has more entrants than seats. Name them in entrants.")
    entrants = max(len(point.labels[0].entrants) for point in layout.answer.points)
    distance = fair_margin(1 / entrants)
    if within is not None:
        distance = fraction_from(within, "within", 1e-6, 1)
    return Target(layout.kind.by_entrant, {}, {"win_rate": (-distance, distance)}, from_fair=True)


def _asserted(report: Report) -> Report:
    __tracebackhide__ = True
    if not report.passed:
        raise AssertionError(f"dicesim: {report.status}\n{report.to_text()}")
    return report
