"""How balanced is it? One page, for people who will never open a terminal."""

import os
import shlex
from pathlib import Path
from typing import Any

import pandas as pd

from dicesim.batch.store import stored
from dicesim.errors import InputError
from dicesim.files import guard, outputs
from dicesim.games import game_names
from dicesim.reports import of_a_change, of_a_game, of_results
from dicesim.reports.playing import asked_in
from dicesim.studies.results.notes import warn_of
from dicesim.studies.results.result import Tables
from dicesim.verbs.balancing import ReportOptions
from dicesim.views.formats import screen
from dicesim.views.pages.report_page import Advice, Dossier
from dicesim.views.tables.blocks import Block
from dicesim.views.text.words import joined

_COLUMNS = ["finding", "size", "verdict", "details", "result"]


class Page(Tables):
    """What `report` wrote. `table` has a row for each finding, the worst first.

    `advice` has one for each edit under "What to change".

    >>> dicesim.report("dice-world-war", entrants="Fiji,Peru", games=100).path.name
    'report.html'
    """

    __module__ = "dicesim"

    def __init__(self, dossier: Dossier, path: str) -> None:
        rows = [(c.headline, c.size, c.badge, " ".join(c.details), c.source) for c in dossier.cards]
        notes = dict.fromkeys(note for chapter in dossier.chapters for note in chapter.notes)
        makers = {
            "table": lambda: pd.DataFrame(rows, columns=_COLUMNS),
            "advice": lambda: pd.DataFrame(dossier.advice, columns=Advice._fields),
        }
        super().__init__({"kind": "report", "command": dossier.command}, makers, list(notes))
        self._dossier, self._path = dossier, Path(path)

    @property
    def path(self) -> Path:
        """The file."""
        return self._path

    def to_text(self, show: str = "table") -> str:
        """The verdict, the advice and the findings, as the command prints them."""
        dossier = self._dossier
        lines = [
            joined(
                f"{card.headline} ({card.badge})." if card.badge else f"{card.headline}.", card.size
            )
            for card in self._dossier.cards
        ]
        advice = [joined(f"{each.change}.", each.effect) for each in dossier.advice]
        parts = {
            dossier.title: dossier.verdict,
            "What to change": [*advice, *dossier.on_the_advice],
            "Findings": [*lines, *dossier.remarks],
        }
        return "\n\n".join(
            "\n".join([screen.printable(heading), *screen.bulleted(Block(sentences=sentences))])
            for heading, sentences in parts.items()
            if sentences
        )


def report_on(options: ReportOptions) -> Page:
    game, after, path = options.game, options.after, guard.claim(options.out, outputs.PAGE)
    folders = [stored.folder_of(str(each)) for each in (game, after) if _is_stored(each)]
    if after is not None and len(folders) < 2:
        missing = after if _is_stored(game) else game
        raise InputError(f"{missing}: no such folder of results.")
    if folders and (asked := asked_in(options)):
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
        dossier = of_a_game.dossier_of(options, Path(path).name)
    guard.write(path, outputs.PAGE, dossier.to_html())
    page = Page(dossier, path)
    if not folders:
        warn_of(page.notes)
    return page


def _is_stored(given: Any) -> bool:
    """A game's name is the game, also beside a folder of that name."""
    if not isinstance(given, str | os.PathLike) or given in game_names():
        return False
    return stored.folder_of(given).is_dir()
