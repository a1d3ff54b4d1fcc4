"""Plays experiments again, and judges them against their stored results and their targets."""

import functools
import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

from dicesim.batch import owners
from dicesim.batch.experiments.discovery import each_path
from dicesim.batch.experiments.experiment import Experiment, read_experiments
from dicesim.batch.gate.check_report import Checked, Report
from dicesim.batch.gate.judging import Gate, Ruling, cell_fault
from dicesim.batch.gate.request_changes import changes_between
from dicesim.batch.gate.stored_table import faults_in_table
from dicesim.batch.store import stored
from dicesim.batch.store.stored import Stored
from dicesim.engine.play.tally import MAX_GAMES
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.files.numbers import parse_count
from dicesim.files.outputs import RUN_FILE
from dicesim.studies.run.ledger import open_ledger
from dicesim.verbs.shared import Count, Running
from dicesim.verbs.storing import CheckOptions

_USUAL_CAP = 16  # times an experiment's games


def check_all(options: CheckOptions) -> Report:
    cap, results = (
        cap_from(options.until_sure, options.max_games),
        Path(options.against).expanduser(),
    )
    if (results / RUN_FILE).exists():  # one result's own folder
        results = results.parent
    names = sorted(stored.results_under(results))
    paths = each_path(options.experiments)
    chosen = read_experiments(paths, options, names)
    writers = (
        (options.junit, outputs.JUNIT, Report.to_junit),
        (options.markdown, outputs.MARKDOWN, Report.to_markdown),
    )
    files = [(guard.claim(path, kind), kind, text) for path, kind, text in writers if path]
    folders, checked = [path for path in paths if path.is_dir()], {e.name for e in chosen}
    others = [results / name for name in names if name not in checked and folders]
    orphans = [folder for folder in others if owners.is_orphan(folder, folders)]
    report = Report([*judge_each(chosen, results, cap, options), *map(_orphan, orphans)])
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


def judge_each(
    experiments: Sequence[Experiment], against: Path | None, cap: int | None, running: Running
) -> list[Checked]:
    """Without a folder, only the targets are judged."""
    baselines = [_baseline(against / e.name, e) if against else (None, []) for e in experiments]
    checked = []
    for experiment, (baseline, faults) in zip(experiments, baselines, strict=True):
        question, before = experiment.question, baseline.answer if baseline else None
        question.keep_games = False
        with open_ledger(experiment.running(running)) as ledger:
            question.play(ledger)
            gate = Gate(question.answer, before, experiment.tolerances, experiment.targets)
            if cap is None or not question.can_add_games:
                rulings, level = gate.judge()
            else:
                rulings, level = gate.judge_until_sure(
                    lambda first: max(first, cap or min(_USUAL_CAP * first, MAX_GAMES)),
                    functools.partial(question.add_games, ledger),
                )
        checked.append(
            Checked(
                name=experiment.name,
                title=experiment.title,
                rulings=[*faults, *rulings],
                confidence=level.confidence,
                changes=changes_between(baseline, experiment.stored) if baseline else [],
                notes=question.answer.notes,
                command=_accepting(experiment.file, against) if against else "",
                is_a_trial=experiment.is_a_trial,
                was_until_sure=cap is not None,
                can_add_games=question.can_add_games,
            )
        )
    return checked


def _baseline(folder: Path, experiment: Experiment) -> tuple[Stored | None, list[Ruling]]:
    """The stored result, and what is wrong with it in itself."""
    if not (folder / RUN_FILE).exists():
        return None, [cell_fault(f"nothing is stored in {folder}")]
    baseline = stored.read_stored(folder)
    if baseline.answer.view is not experiment.question.view:
        return None, [cell_fault(f"{folder} holds another kind of study")]
    twice = [
        cell_fault(f"the cell {name} is stored twice in {RUN_FILE}") for name in baseline.twice
    ]
    return baseline, [*twice, *faults_in_table(folder, baseline.answer)]


def _accepting(file: str, against: Path) -> str:
    out = [] if against == Path("results") else ["--out", str(against)]
    words = ["dicesim", "run", file, *out]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
