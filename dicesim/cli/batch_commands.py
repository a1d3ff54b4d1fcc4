"""The commands that work on experiments and stored results."""

import os
import time
from typing import TYPE_CHECKING, Annotated

import typer

import dicesim
from dicesim.cli import options as o
from dicesim.cli import output

if TYPE_CHECKING:
    from dicesim import Diff, Report

_STATUSES = {"pass": 0, "fail": 1, "undecided": 3}


def run(
    experiments: o.Experiments,
    out: o.Results = "results",
    keep_games: o.KeepGames = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Play experiments and store their results. An interrupted run goes on where it stopped."""
    from dicesim.batch.run import run_each
    from dicesim.studies.playing import Means

    os.environ["MPLBACKEND"] = "agg"  # no window, whatever the user's settings
    started = time.perf_counter()
    for ran in run_each(experiments, out, keep_games or False, Means(threads, scheduler)):
        output.emit(f"{ran.result.to_text(ran.experiment.show)}\n\n", for_people=True)
        output.remark(
            f"Stored {ran.folder}: {ran.games - ran.reused:,} games played, {ran.reused:,} reused."
        )
    output.remark(f"Done in {time.perf_counter() - started:.1f} s.")


def check(
    experiments: o.Experiments,
    against: o.Against = "results",
    until_sure: o.UntilSure = False,
    max_games: o.MaxGames = None,
    set: o.TrySet = None,
    seed: o.TrySeed = None,
    games: o.TryGames = None,
    junit: o.Junit = None,
    markdown: o.Markdown = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    format: o.Format = "table",
) -> None:
    """Judge experiments against their results and targets.

    It plays each again. Exit status: 0 passed, 1 failed, 3 undecided.
    """
    given = dict(locals())
    format = output.check_format(given.pop("format"))
    report = dicesim.check(given.pop("experiments"), **given)
    _print(report, format)
    raise typer.Exit(_STATUSES[report.status])


def diff(
    old: Annotated[str, typer.Argument(help="A stored result, or a folder of them.")],
    new: Annotated[str, typer.Argument(help="The same.")],
    markdown: o.Markdown = None,
    format: o.Format = "table",
) -> None:
    """Show what moved between two stored results, and why."""
    format = output.check_format(format)
    _print(dicesim.diff(old, new, markdown=markdown), format)


def _print(outcome: "Report | Diff", format: str) -> None:
    render = {"table": outcome.to_text, "csv": outcome.to_csv, "json": outcome.to_json}[format]
    output.emit(render(), for_people=format == "table")


ALL = (run, check, diff)
