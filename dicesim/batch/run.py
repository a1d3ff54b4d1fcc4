"""Plays experiments and stores their results."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dicesim.batch import owners
from dicesim.batch.experiments.experiment import Experiment, read_experiments
from dicesim.batch.gate.judging import forewarnings
from dicesim.batch.store.checkpoint import checkpoint_in, workroom
from dicesim.batch.store.stored import texts_of
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.files.writing import replace_together
from dicesim.studies.results.notes import warn_of
from dicesim.studies.results.result import Result
from dicesim.studies.run.ledger import open_ledger
from dicesim.verbs.storing import RunOptions


class Ran(NamedTuple):
    experiment: Experiment
    result: Result
    folder: Path
    played: int
    reused: int  # from the checkpoint


def run_all(options: RunOptions) -> dict[str, Result]:
    return {ran.experiment.name: ran.result for ran in run_each(options)}


def run_each(options: RunOptions) -> Iterator[Ran]:
    experiments, results = read_experiments(options.experiments), Path(options.out).expanduser()
    for experiment in experiments:
        _claim_outputs(experiment, options, is_alone=len(experiments) == 1)
        owners.check_may_store(results / experiment.name, experiment)
    for experiment in experiments:
        yield _run(experiment, results, options)


def _claim_outputs(experiment: Experiment, options: RunOptions, *, is_alone: bool) -> None:
    """Of several experiments, each that can keep its games adds its name to the file's."""
    question, keep = experiment.question, options.keep_games
    if isinstance(keep, str | os.PathLike) and not is_alone:
        keep = Path(keep).with_stem(f"{Path(keep).stem}-{experiment.name}")
    if keep and (is_alone or question.can_keep_games):
        question.keep_games = keep
    try:
        question.claim_outputs()
    except InputError as error:
        raise InputError(f"{experiment.file}: {error}") from None
    if experiment.plot:
        guard.claim(experiment.plot, outputs.PLOT)


def _run(experiment: Experiment, results: Path, options: RunOptions) -> Ran:
    question, folder = experiment.question, results / experiment.name
    told = list(question.answer.notes)
    warn_of(f"{experiment.name}: {note}" for note in told)
    with workroom(results, experiment.name) as room:
        with (
            checkpoint_in(room) as saved,
            open_ledger(experiment.running(options), saved) as ledger,
        ):
            question.play(ledger)
        label = owners.label_of(experiment.file, folder)
        with guard.attempting(folder):
            replace_together(folder, texts_of(experiment.stored, label), room)
    result = question.result()
    if experiment.plot:
        result.save_plot(experiment.plot, show=experiment.drawn)
    later = [note for note in question.answer.notes if note not in told]
    warn_of(f"{experiment.name}: {note}" for note in (*later, *forewarnings(experiment)))
    return Ran(experiment, result, folder, ledger.games - ledger.recalled, ledger.recalled)
