"""What each command does with its options. Any question that is not here is simply `asked`."""

import shlex
import time
from collections.abc import Callable
from typing import Any

from dicesim.cli import output
from dicesim.cli.output import Answering, Outlet, Printing, Showing
from dicesim.errors import BrokenGame
from dicesim.files import guard, outputs
from dicesim.verbs.declaring import Verb

Command = Callable[[Verb, Any, Any], int | None]  # gives its exit status

_STATUSES = {"pass": 0, "fail": 1, "undecided": 3}


def asked(verb: Verb, options: Any, printing: Answering) -> None:
    """The options for the output are checked before any game is played."""
    outlet, plot = Outlet(printing), printing.plot
    if plot is not None:
        output.draw_without_windows()
        guard.claim(plot, outputs.PLOT)
    started = time.perf_counter()
    question = verb.work(options)
    show = question.table_named(printing.show)
    result = question.ask()
    seconds = time.perf_counter() - started
    try:
        if plot is not None:
            from dicesim.studies.results.plot_choice import has_a_plot

            result.save_plot(plot, show=show if has_a_plot(question.answer, show) else "table")
    finally:  # The games are not lost for want of a plot.
        outlet.send(result, show)
    output.remark(f"Done in {seconds:.1f} s.")
    output.remark_on("plot", plot)


def _games(verb: Verb, options: object, printing: Printing) -> None:
    Outlet(printing).send(verb.work())


def _printed(verb: Verb, options: Any, printing: Printing) -> None:
    outlet = Outlet(printing)
    outlet.send(verb.perform(options))


def _rules(verb: Verb, options: Any, _: None) -> None:
    output.emit(verb.perform(options), for_people=False)


def _replay(verb: Verb, options: Any, printing: Showing) -> None:
    outlet = Outlet(printing)
    try:
        told = verb.perform(options)
    except BrokenGame as broken:
        if outlet.format == "table":
            output.emit(broken.__notes__[0], for_people=True)
        raise
    has_a_page = options.html is not None and guard.was_written(options.html)
    if not has_a_page or printing.format or printing.out or options.out:
        outlet.send(told, printing.show.lower())
    output.remark_on("replay", options.html)
    if told.saved_as:
        output.remark(f"Saved as {told.saved_as}. To play on from there: {told._resuming()}")


def _report(verb: Verb, options: Any, _: None) -> None:
    started = time.perf_counter()
    output.draw_without_windows()
    output.emit(verb.perform(options).to_text(), for_people=True)
    output.remark(f"Done in {time.perf_counter() - started:.1f} s.")
    output.remark_on("report", options.out)


def _run(verb: Verb, options: Any, _: None) -> None:
    """An interrupted run goes on where it stopped."""
    from dicesim.batch.run import run_each

    started = time.perf_counter()
    output.draw_without_windows()
    for ran in run_each(options):
        output.emit(f"{ran.result.to_text(ran.experiment.show)}\n\n", for_people=True)
        if guard.was_written(ran.folder):
            games = f"{ran.played:,} games played, {ran.reused:,} reused"
            output.remark(f"Stored {ran.folder}: {games}.")
    output.remark(f"Done in {time.perf_counter() - started:.1f} s.")


def _check(verb: Verb, options: Any, printing: Printing) -> int:
    """It plays each again. Exit status: 0 passed, 1 failed, 3 undecided."""
    outlet = Outlet(printing)
    outlet.send(report := verb.perform(options))
    return _STATUSES[report.status]


def _new(verb: Verb, options: Any, _: None) -> None:
    file = verb.perform(options)
    lines = [
        f"Wrote {file}, with its cards, an experiment and a test. Try:",
        f"  cd {shlex.quote(str(file.parent))}",
        f"  dicesim simulate {file.name} --bots learned,random",
        f"  dicesim impact {file.name}",
        f"  dicesim replay {file.name}",
        f"  dicesim verify {file.name}",
        "  dicesim run balance.toml",
    ]
    output.emit("\n".join(lines), for_people=True)


def _verify(verb: Verb, options: Any, printing: Printing) -> int:
    """Exit status: 0 passed, 1 failed."""
    outlet = Outlet(printing)
    outlet.send(verification := verb.perform(options))
    return 0 if verification.passed else 1


# By verb: its command, whose docstring adds to the help, and the model of its options for output.
OWN: dict[str, tuple[Command, Any] | None] = {
    "games": (_games, Printing),
    "rules": (_rules, None),
    "odds": (_printed, Printing),
    "replay": (_replay, Showing),
    "report": (_report, None),
    "run": (_run, None),
    "check": (_check, Printing),
    "diff": (_printed, Printing),
    "new": (_new, None),
    "verify": (_verify, Printing),
    "explore": None,  # It needs a notebook.
}
