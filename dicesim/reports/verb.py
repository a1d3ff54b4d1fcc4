"""How balanced is it? One page, for people who will never open a terminal."""

import inspect
import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from dicesim.batch.store import stored
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.games import GameOption, find_game, game_names
from dicesim.reports import of_a_change, of_a_game, of_results
from dicesim.studies.plan import options
from dicesim.studies.plan.command_line import command_for, listed_names
from dicesim.studies.plan.options import Bots, Count, FilePath, Names, RulesOption, SetOption
from dicesim.studies.results.result import Tables
from dicesim.studies.run.driver import warn_of
from dicesim.studies.run.playing import Means
from dicesim.views.formats import screen
from dicesim.views.pages.report_page import Dossier
from dicesim.views.tables.blocks import Block

_COLUMNS = ["finding", "size", "verdict", "details", "result"]
_OF_THE_MEANS = ("threads", "scheduler", "progress")


class Page(Tables):
    """What `report` wrote. `table` has a row for each finding, the worst first.

    >>> report("dice-world-war", entrants="Fiji,Peru", games=100).path.name
    'report.html'
    """

    __module__ = "dicesim"

    def __init__(self, dossier: Dossier, path: str) -> None:
        rows = [(c.headline, c.size, c.badge, " ".join(c.details), c.source) for c in dossier.cards]
        notes = dict.fromkeys(note for chapter in dossier.chapters for note in chapter.notes)
        makers = {"table": lambda: pd.DataFrame(rows, columns=_COLUMNS)}
        super().__init__({"kind": "report", "command": dossier.command}, makers, list(notes))
        self._dossier, self._path = dossier, Path(path)

    @property
    def path(self) -> Path:
        """The file."""
        return self._path

    def to_text(self, show: str = "table") -> str:
        """The findings, as the command prints them."""
        lines = [
            f"{row.finding}{f' ({row.verdict})' * bool(row.verdict)}. {row.size}"
            for row in self._table(show).itertuples()
        ]
        block = Block("", [], [], [], sentences=[*lines, *self._dossier.remarks])
        return "\n".join([screen.printable(self._dossier.title), *screen.bulleted(block)])


@guard.guarding()
def report(
    game: GameOption,
    after: FilePath | None = None,
    *,
    out: FilePath = "report.html",
    rivals: Bots | None = None,
    kind: str | None = None,
    entrants: Names | None = None,
    players: Count | None = None,
    bots: Bots | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    confidence: float | str = 0.95,
    seed: Count = 0,
    rules: RulesOption | None = None,
    set: SetOption | None = None,
    seating: str = "rotate",
    threads: Count | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> Page:
    """Write one page with the findings, the plots, the tables and the assumptions.

    The other options are those of `sweep`, and apply only to a game.

    Args:
        game: A game, which is played and put through `robustness` and `impact`. Or a stored
            result, or a folder of them.
        after: A second result or folder, for a page of before and after.
        out: The page.
        rivals: The other bots, as in `robustness`.
        games: For each cell of the main table. The two studies grow and shrink with it.

    >>> report("dice-wars", entrants="none,aggro", games=2000, rivals="random").table["finding"][0]
    'aggro is too strong'
    """
    given = dict(locals())
    path, usual = guard.claim(given.pop("out"), outputs.PAGE), _defaults()
    means = Means(*map(given.pop, _OF_THE_MEANS))
    folders = [
        stored.folder_of(str(each)) for each in (game, given.pop("after")) if _is_stored(each)
    ]
    if after is not None and len(folders) < 2:
        missing = after if _is_stored(game) else game
        raise InputError(f"{missing}: no such folder of results.")
    asked = {k: v for k, v in given.items() if k != "game" and str(v) != str(usual[k])}
    if folders and asked:
        raise InputError(
            f"stored results are not played again, so {next(iter(asked))} does not apply."
        )
    if folders:
        command = shlex.join(["dicesim", "report", *map(str, folders), "--out", Path(path).name])
        first, *second = folders
        dossier = (
            of_a_change.dossier_of(first, second[0], command)
            if second
            else of_results.dossier_of(first, command)
        )
    else:
        dossier = of_a_game.dossier_of(given, means, _command(game, asked, Path(path).name))
    guard.write(path, outputs.PAGE, dossier.to_html())
    page = Page(dossier, path)
    if not folders:
        warn_of(page.notes, stacklevel=4)
    return page


def _defaults() -> dict[str, Any]:
    return {name: each.default for name, each in inspect.signature(report).parameters.items()}


def _is_stored(given: Any) -> bool:
    """A game's name is the game, also beside a folder of that name."""
    if not isinstance(given, str | os.PathLike) or given in game_names():
        return False
    return stored.folder_of(given).is_dir()


def _command(game: GameOption, asked: Mapping[str, Any], out: str) -> str:
    layers = options.changes_from(asked.get("rules"), asked.get("set"))
    plain = {
        key: listed_names([getattr(v, "__name__", getattr(v, "name", v)) for v in value])
        if isinstance(value, list | tuple)
        else getattr(value, "__name__", value)
        for key, value in asked.items()
        if key not in ("rules", "set")
    }
    return command_for("report", find_game(game).given_as, plain, layers, out=out)
