"""Plays experiments and stores their results."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from dicesim.batch.experiments.discovery import Paths
from dicesim.batch.experiments.experiment import Experiment, read_experiments
from dicesim.batch.gate import judging
from dicesim.batch.store import owners
from dicesim.batch.store.checkpoint import Checkpoint, workroom
from dicesim.batch.store.stored import Stored, StoredFindings, texts_of
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.files.writing import replace_together
from dicesim.studies.plan.options import Count, FilePath
from dicesim.studies.results.findings import Findings
from dicesim.studies.results.result import Result
from dicesim.studies.results.showing import result_of
from dicesim.studies.run import game_log
from dicesim.studies.run.driver import play_study, warn_of
from dicesim.studies.run.playing import Means


class Ran(NamedTuple):
    experiment: Experiment
    result: Result
    folder: Path
    games: int
    reused: int  # of these, from the checkpoint


def run(
    *experiments: Paths,
    out: FilePath = "results",
    keep_games: bool | FilePath = False,
    threads: Count | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> dict[str, Result]:
    """Play experiments, store each as `table.csv` and `run.json`, and return them by name.

    Every file is checked before anything is played. Progress is saved, so the same call goes on
    where an interrupted one stopped, and more games cost only the new ones.

    Args:
        experiments: Files, or folders that are searched for them.
        out: Each result goes to a folder in this one, named after its file.
        keep_games: As in `simulate`. With several experiments, each adds its name to the file's.

    Raises:
        InputError: If an experiment cannot be used, or a result cannot be written.

    >>> run("duel.toml")["duel"].table["entrant"][0]
    'tempo'
    """
    with guard.guarding():
        every = run_each(experiments, out, keep_games, Means(threads, scheduler, progress))
        return {ran.experiment.name: ran.result for ran in every}


def run_each(
    paths: Sequence[Paths], out: FilePath, keep_games: bool | FilePath, means: Means
) -> Iterator[Ran]:
    experiments, results = read_experiments(paths), Path(out).expanduser()
    keeps = [_where_to_keep(e, keep_games, len(experiments) > 1) for e in experiments]
    for experiment, keep in zip(experiments, keeps, strict=True):
        _claim_outputs(experiment, results / experiment.name, keep)
    for experiment, keep in zip(experiments, keeps, strict=True):
        own = experiment.means_under(means)
        yield (
            _inquire(experiment, results, own)
            if experiment.inquiry
            else _run(experiment, results, keep, own)
        )


def _where_to_keep(
    experiment: Experiment, given: bool | FilePath, several: bool
) -> bool | FilePath:
    if given and several and (experiment.inquiry or experiment.study.requests[0].exact):
        return False
    if isinstance(given, str | os.PathLike) and several:
        return Path(given).with_stem(f"{Path(given).stem}-{experiment.name}")
    return given or experiment.keep_games or False


def _claim_outputs(experiment: Experiment, folder: Path, keep: bool | FilePath) -> None:
    if keep and experiment.inquiry:
        raise InputError(f"{experiment.file}: {experiment.inquiry.name} keeps no games.")
    if keep and experiment.study.requests[0].exact:
        raise InputError(f"{experiment.file}: exact odds have no games to keep.")
    game_log.claim(keep)
    if experiment.plot:
        guard.claim(experiment.plot, outputs.PLOT)
    if experiment.inquiry:
        experiment.inquiry.claim_outputs()
    owners.check_may_store(folder, experiment)


def _store(result: Stored | StoredFindings, file: str, folder: Path, room: Path) -> None:
    with guard.attempting(folder):
        replace_together(folder, texts_of(result, owners.label_of(file, folder)), room)


def _run(experiment: Experiment, out: Path, keep: bool | FilePath, means: Means) -> Ran:
    study, folder = experiment.study, out / experiment.name
    told = list(study.tallied.notes)
    warn_of(f"{experiment.name}: {note}" for note in told)
    with workroom(out, experiment.name) as room:
        checkpoint = Checkpoint(room, study)
        reused = 0 if keep else checkpoint.restore()  # Games that are kept have to be played.
        with means.crew() as crew, contextlib.nullcontext() if keep else checkpoint.saving():
            listener = None if keep else checkpoint.save_if_due
            games = play_study(study, crew, means.progress, keep, listener)
        if keep:
            checkpoint.save()
        found = study.finished()
        _store(
            Stored(found, experiment.title, experiment.data_files), experiment.file, folder, room
        )
    result = result_of(found, games, study.game)
    if experiment.plot:
        result.save_plot(experiment.plot)
    later = [note for note in found.notes if note not in told] + judging.forewarnings(experiment)
    warn_of(f"{experiment.name}: {note}" for note in later)
    return Ran(experiment, result, folder, sum(tally.games for tally in found.tallies), reused)


def _inquire(experiment: Experiment, out: Path, means: Means) -> Ran:
    assert experiment.inquiry is not None
    folder = out / experiment.name
    with workroom(out, experiment.name) as room:
        found = experiment.inquiry.run(means)
        findings = StoredFindings(found, experiment.title, experiment.data_files)
        _store(findings, experiment.file, folder, room)
    warn_of(f"{experiment.name}: {note}" for note in found.notes)
    result = Findings(found)
    if experiment.plot:
        result.save_plot(experiment.plot, show=experiment.show)
    judged, _ = judging.judge_findings(found, None, experiment)  # Only now can a slip be seen.
    warn_of(f"{experiment.name}: {note}" for note in judging.missed_targets(judged))
    return Ran(experiment, result, folder, experiment.inquiry.ledger.games, 0)
