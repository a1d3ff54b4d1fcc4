"""The commands that work on experiments and stored results."""

import time
from typing import Annotated

import typer

import dicesim
from dicesim.cli import flags as o
from dicesim.cli import output
from dicesim.files.guard import was_written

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
    from dicesim.studies.run.playing import Means

    output.draw_without_windows()
    started = time.perf_counter()
    for ran in run_each(experiments, out, keep_games or False, Means(threads, scheduler)):
        output.emit(f"{ran.result.to_text(ran.experiment.show)}\n\n", for_people=True)
        if was_written(ran.folder):
            played = f"{ran.games - ran.reused:,} games played, {ran.reused:,} reused"
            output.remark(f"Stored {ran.folder}: {played}.")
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
    format: o.Format = None,
    out: o.TableOut = None,
) -> None:
    """Judge experiments against their results and targets.

    It plays each again. Exit status: 0 passed, 1 failed, 3 undecided.
    """
    given = dict(locals())
    outlet = output.Outlet.taken_from(given)
    checked = dicesim.check(given.pop("experiments"), **given)
    outlet.send(checked)
    raise typer.Exit(_STATUSES[checked.status])


def diff(
    old: Annotated[str, typer.Argument(help="A stored result, or a folder of them.")],
    new: Annotated[str, typer.Argument(help="The same.")],
    markdown: o.Markdown = None,
    format: o.Format = None,
    out: o.TableOut = None,
) -> None:
    """Show what moved between two stored results, and why."""
    output.Outlet(format, out).send(dicesim.diff(old, new, markdown=markdown))


def report(
    game: Annotated[str, typer.Argument(metavar="GAME|FOLDER", help="A game, or stored results.")],
    after: Annotated[
        str | None, typer.Argument(metavar="[AFTER]", help="Later results, for before and after.")
    ] = None,
    out: o.PageOut = "report.html",
    rivals: o.Rivals = None,
    kind: o.Kind = None,
    entrants: o.Entrants = None,
    players: o.Players = None,
    bots: o.Bots = None,
    rules: o.Rules = None,
    set: o.Set = None,
    seating: o.Seating = "rotate",
    seed: o.Seed = "0",
    games: o.Games = None,
    precision: o.Precision = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    confidence: o.Confidence = "0.95",
) -> None:
    """Write one page of findings, plots and tables, to share."""
    given, started = dict(locals()), time.perf_counter()
    output.draw_without_windows()
    output.emit(dicesim.report(**given).to_text(), for_people=True)
    output.remark(f"Done in {time.perf_counter() - started:.1f} s.")
    output.remark_on("report", out)


ALL = (report, run, check, diff)
