"""The verbs for experiments and their stored results."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from dicesim.verbs import shared
from dicesim.verbs.declaring import Form, option, option_model, verb
from dicesim.verbs.shared import Count, FilePath, SetOption

if TYPE_CHECKING:
    from dicesim.batch.diff import Diff
    from dicesim.batch.gate.check_report import Report
    from dicesim.studies.results.result import Result

Paths = FilePath | Iterable["Paths"]


@option_model
class Experiments(shared.Running):
    experiments: Paths = option(
        "Files, or folders that are searched for them.",
        "EXPERIMENT...",
        Form.REPEATED,
        kw_only=False,
    )


@option_model
class RunOptions(shared.Keeping, Experiments):
    out: FilePath = option("Each result gets a folder in this one.", "FOLDER", default="results")


@verb(RunOptions, "dicesim.batch.run:run_all")
def run(options: RunOptions) -> dict[str, Result]:
    """Play experiments, and store their results.

    Every file is checked before anything is played. Progress is saved, so the same call goes on
    where an interrupted one stopped. It returns each result by its name.

    >>> run("duel.toml")["duel"].table["entrant"][0]
    'tempo'
    """


@option_model
class Marking:
    markdown: FilePath | None = option("Also write the report as Markdown.", "FILE", default=None)


@option_model
class Trying:
    """What `check` tries on top of an experiment's file."""

    set: SetOption | None = option(
        "Try a change, in each game that has the rule.", "KEY=VALUE", Form.REPEATED, default=None
    )
    seed: Count | None = option("Try another seed.", "S", default=None)
    games: Count | None = option("Try another number of games.", "N", default=None)


@option_model
class CheckOptions(Trying, Marking, Experiments):
    against: FilePath = option("The stored results.", "FOLDER", default="results")
    until_sure: bool = option("Add games to undecided cells.", form=Form.SWITCH, default=False)
    max_games: Count | None = option(
        "The cap on those, for each cell. Default: 16 times the games.", "N", default=None
    )
    junit: FilePath | None = option("Also write the report as JUnit XML.", "FILE", default=None)


@verb(CheckOptions, "dicesim.batch.check:check_all")
def check(options: CheckOptions) -> Report:
    """Judge experiments against their stored results and their targets.

    Each is played again, and nothing is stored. A failed check is no error: see its `status`.

    >>> results = run("duel.toml")
    >>> check("duel.toml").status
    'pass'
    """


@option_model
class DiffOptions(Marking):
    old: FilePath = option("A stored result, or a folder of them.", kw_only=False)
    new: FilePath = option("The same.", kw_only=False)


@verb(DiffOptions, "dicesim.batch.diff:diff_of")
def diff(options: DiffOptions) -> Diff:
    """Show what moved between two stored results, and why.

    >>> results = run("duel.toml")
    >>> diff("results", "results").table["moved"].any()
    np.False_
    """
