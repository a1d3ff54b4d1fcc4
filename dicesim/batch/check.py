"""Plays experiments again, and judges them against their stored results and their targets."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

from dicesim.batch.experiments.discovery import Paths, each_path
from dicesim.batch.experiments.experiment import Experiment, Trial, read_experiments
from dicesim.batch.gate.check_report import Checked, Report
from dicesim.batch.gate.judging import Finding, Gate, cell_fault, judge_findings
from dicesim.batch.gate.request_changes import changes_between
from dicesim.batch.store import owners, stored
from dicesim.batch.store.stored import Stored, StoredFindings
from dicesim.batch.store.stored_table import faults_in_findings, faults_in_table
from dicesim.engine.play.tally import MAX_GAMES
from dicesim.engine.rules.resolve import Changes
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.files.numbers import parse_count
from dicesim.files.outputs import RUN_FILE
from dicesim.files.toml import dotted
from dicesim.studies.plan import options
from dicesim.studies.plan.options import Count, FilePath, SetOption
from dicesim.studies.plan.study import Study
from dicesim.studies.results.rows import Level
from dicesim.studies.run.driver import play_study
from dicesim.studies.run.playing import Means, Playing

_USUAL_CAP = 16  # times an experiment's games


@guard.guarding()
def check(
    *experiments: Paths,
    against: FilePath = "results",
    until_sure: bool = False,
    max_games: Count | None = None,
    set: SetOption | None = None,
    seed: Count | None = None,
    games: Count | None = None,
    junit: FilePath | None = None,
    markdown: FilePath | None = None,
    threads: Count | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> Report:
    """Play experiments again, and judge their drift and their targets. Nothing is stored.

    Args:
        experiments: Files, or folders that are searched for them.
        against: The folder that `run` stored them in.
        until_sure: Add games to undecided cells.
        max_games: For each cell, with `until_sure`. Default: 16 times the experiment's.
        set: Changes to try, in each experiment whose game has the rule.
        seed: Another seed to try.
        games: Another number of games to play.
        junit: A file for the report as JUnit XML.
        markdown: A file for the report as Markdown.

    Raises:
        InputError: If an experiment or a stored result cannot be used. A failed check is no
            error: see the report's `status`.

    >>> results = dicesim.run("duel.toml")
    >>> check("duel.toml").status
    'pass'
    """
    means, cap = Means(threads, scheduler, progress), cap_from(until_sure, max_games)
    results = Path(against).expanduser()
    if (results / RUN_FILE).exists():  # one result's own folder
        results = results.parent
    names = sorted(stored.results_under(results))
    paths = each_path(experiments)
    chosen = read_experiments(paths, trial_of(set, seed, games), names)
    writers = (
        (junit, outputs.JUNIT, Report.to_junit),
        (markdown, outputs.MARKDOWN, Report.to_markdown),
    )
    files = [(guard.claim(path, kind), kind, text) for path, kind, text in writers if path]
    folders, checked = [path for path in paths if path.is_dir()], {e.name for e in chosen}
    others = [results / name for name in names if name not in checked and folders]
    orphans = [folder for folder in others if owners.is_orphan(folder, folders)]
    report = Report([*check_all(chosen, results, cap, means), *map(_orphan, orphans)])
    for file, kind, text_of in files:
        guard.write(file, kind, text_of(report))
    return report


def _orphan(folder: Path) -> Checked:
    fault = (
        f"{folder} is stored, but its experiment is gone, so nothing guards it. "
        "Put the experiment back, or delete that folder"
    )
    return Checked(folder.name, "", [cell_fault(fault)], 0)


def cap_from(until_sure: bool, max_games: Count | None) -> int | None:
    """None for no more games, and 0 for the usual cap."""
    if max_games is None:
        return 0 if until_sure else None
    if not until_sure:
        raise InputError("max_games caps until_sure, which was not given.")
    return parse_count(max_games, "max_games", 1, MAX_GAMES)


def trial_of(settings: SetOption | None, seed: Count | None, games: Count | None) -> Trial:
    layers = options.changes_from(None, settings)
    changes = [Changes({key: value}) for layer in layers for key, value in dotted(layer.values)]
    return Trial(changes, {k: v for k, v in (("seed", seed), ("games", games)) if v is not None})


def check_all(
    experiments: Sequence[Experiment], against: Path | None, cap: int | None, means: Means
) -> list[Checked]:
    """Without a folder, only the targets are judged."""
    baselines = [_baseline(against / e.name, e) if against else (None, []) for e in experiments]
    checked = []
    for experiment, (baseline, faults) in zip(experiments, baselines, strict=True):
        study, own, now = experiment.study, experiment.means_under(means), None
        if experiment.inquiry:
            found = experiment.inquiry.run(own)
            before = baseline.found if isinstance(baseline, StoredFindings) else None
            findings, level = judge_findings(found, before, experiment)
            now = StoredFindings(found, experiment.title, experiment.data_files)
        else:
            tallied = baseline.found if isinstance(baseline, Stored) else None
            gate = Gate(study.tallied, tallied, experiment.tolerances, experiment.targets)
            findings, level = play_and_judge(study, gate, cap, own)
        played = now or Stored(study.tallied, experiment.title, experiment.data_files)
        checked.append(
            Checked(
                name=experiment.name,
                title=experiment.title,
                findings=[*faults, *findings],
                confidence=level.confidence,
                changes=changes_between(baseline, played) if baseline else [],
                notes=study.tallied.notes,
                command=_accepting(experiment.file, against),
                is_a_trial=experiment.is_a_trial,
                was_until_sure=cap is not None,
                can_add_games=not experiment.inquiry,
            )
        )
    return checked


def play_and_judge(
    study: Study, gate: Gate, cap: int | None, means: Means
) -> tuple[list[Finding], Level]:
    with means.crew() as crew:
        play_study(study, crew, means.progress)
        study.finished()
        if cap is None:
            return gate.judge()
        tallies = [point.tallies for point in study.tallied.points]
        return gate.judge_until_sure(
            lambda first: max(first, cap or min(_USUAL_CAP * first, MAX_GAMES)),
            Playing(study.cells, tallies, crew, means.progress).play_to,
        )


def _baseline(
    folder: Path, experiment: Experiment
) -> tuple[Stored | StoredFindings | None, list[Finding]]:
    """The stored result, and what is wrong with it in itself."""
    if not (folder / RUN_FILE).exists():
        return None, [cell_fault(f"nothing is stored in {folder}")]
    baseline = stored.read_stored(folder)
    if baseline.found.request.get("study") != (experiment.inquiry and experiment.inquiry.name):
        return None, [cell_fault(f"{folder} holds another kind of study")]
    if isinstance(baseline, StoredFindings):
        return baseline, list(faults_in_findings(folder, baseline))
    twice = [
        cell_fault(f"the cell {name} is stored twice in {RUN_FILE}") for name in baseline.twice
    ]
    return baseline, [*twice, *faults_in_table(folder, baseline.found)]


def _accepting(file: str, against: Path | None) -> str:
    out = [] if against in (None, Path("results")) else ["--out", str(against)]
    words = ["dicesim", "run", file, *out]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
