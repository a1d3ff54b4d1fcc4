"""What a study returns: its tables, its plot and how it shows itself."""

import copy
import dataclasses
import functools
import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from dicesim.engine.game.contract import Machine
from dicesim.errors import InputError, unknown
from dicesim.studies.results.answer import Answer
from dicesim.studies.results.view import CLAIMS
from dicesim.verbs.shared import FilePath
from dicesim.views.formats import export, screen
from dicesim.views.tables import blocks, study_blocks
from dicesim.views.tables.blocks import Block
from dicesim.views.tables.table import Table
from dicesim.views.text.words import joined

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Maker = Callable[[], pd.DataFrame]


class Tables:
    """Named tables, each made when it is first asked for, with their request and their exports."""

    def __init__(
        self,
        request: Mapping[str, Any],
        makers: Mapping[str, Maker],
        notes: Sequence[str] = (),
    ) -> None:
        self._request = request
        self._makers = makers
        self._made: dict[str, pd.DataFrame] = {}
        self._notes = tuple(notes)

    @property
    def request(self) -> dict[str, Any]:
        """The options and every rule in force, as plain data."""
        return copy.deepcopy(dict(self._request))

    @property
    def notes(self) -> tuple[str, ...]:
        """Warnings for the reader."""
        return self._notes

    @property
    def table(self) -> pd.DataFrame:
        """The main table."""
        return self._table("table")

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_") or name not in self._makers:
            hint = " Pass keep_games=True." if name == "games" else ""
            raise AttributeError(f"this result has no table {name!r}.{hint}")
        return self._table(name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._makers})

    def __repr__(self) -> str:
        return self.to_text()

    def to_text(self, show: str = "table") -> str:
        raise NotImplementedError

    def to_csv(self, show: str = "table") -> str:
        """A table as CSV text."""
        return export.csv_of(self._table(show))

    def to_json(self, show: str = "table") -> str:
        """A JSON object with the request, the notes and a table's rows."""
        return export.json_of(self._about(), self._table(show))

    def save_xlsx(self, path: FilePath, *, show: str = "table") -> None:
        """Write a table as a workbook, whose second sheet has the request and the notes."""
        from dicesim.views.formats import workbook  # openpyxl is slow to import

        workbook.save(path, show, self._table(show), self._about())

    def _about(self) -> dict[str, Any]:
        return {"request": self._request, "notes": self._notes}

    def _table(self, name: str) -> pd.DataFrame:
        if name not in self._makers:
            raise InputError(unknown("table", name, self._makers))
        if name not in self._made:
            self._made[name] = self._makers[name]()
        return self._made[name]


class Result(Tables):
    """The tables of a study. `table` is the main one, and the others are attributes too.

    >>> import dicesim
    >>> result = dicesim.simulate("dice-wars", entrants=["tempo", "aggro"], games=1000)
    >>> result.seats["seat"].tolist()
    [1, 2]
    """

    __module__ = "dicesim"

    def __init__(self, answer: Answer, game: Machine | None, games: Maker | None) -> None:
        self._answer, self._game, self._caption = answer, game, answer.caption
        self._tables: dict[str, Table] = {}
        makers: dict[str, Maker] = {
            name: functools.partial(self._frame, name) for name in answer.table_names
        }
        super().__init__(answer.request, makers | ({"games": games} if games else {}), answer.notes)

    @property
    def digest(self) -> str | None:
        """A hash of every game's index and result. Equal digests mean the same games."""
        return self._answer.digest

    def plot(self, ax: "Axes | None" = None, *, show: str = "table") -> "Axes":
        """Draw on `ax` or in a new figure, and return the axes.

        Of a sweep or a comparison, `show` names another table to draw. Of other results,
        "overall", "seats", "lengths" or "scores".
        """
        if isinstance(ax, str | os.PathLike):
            raise InputError("plot draws on matplotlib axes. For a file, use save_plot.")
        from dicesim.studies.results.plot_choice import draw  # matplotlib is slow to import

        self._table(show)
        return draw(ax, show, self._answer, self._described, self._game)

    def save_plot(self, path: FilePath, *, show: str = "table") -> None:
        """Write the plot as a file, in the format that its ending names."""
        from dicesim.views.plots import files

        files.save(os.fspath(path), lambda: self.plot(show=show))

    def to_text(self, show: str = "table") -> str:
        """A table as the command line prints it."""
        return screen.text_of(self._caption, self._screen(show))

    def _repr_html_(self) -> str:
        from dicesim.views.pages.rendering import fragment  # jinja2 is slow to import

        shown = self._screen("table")
        return fragment("notebook", caption=self._caption, blocks=shown, notes=self._notes)

    def _frame(self, name: str) -> pd.DataFrame:
        return self._described(name).frame

    def _described(self, name: str) -> Table:
        if name not in self._answer.table_names:
            return Table(name, self._table(name))
        if name not in self._tables:
            self._tables[name] = self._answer.table(name)
        return self._tables[name]

    def _screen(self, show: str) -> list[Block]:
        """The main table is followed by a few others."""
        followers = self._answer.view.followers if show == "table" else ()
        return [b for name in (show, *filter(self._follows, followers)) for b in self._blocks(name)]

    def _follows(self, name: str) -> bool:
        is_too_long = name == "distribution" and self._caption.keys
        if name == "summary" and "measure" in self._table("table"):  # It has the same means.
            return False
        return name in self._makers and not is_too_long and not self._table(name).empty

    def _blocks(self, name: str, most: int | None = None) -> list[Block]:
        is_own = name in self._answer.table_names and self._answer.has_copies
        table = self._answer.with_copies_numbered().table(name) if is_own else self._described(name)
        return blocks.of(table, self._caption, most)


class Findings(Result):
    """A `Result` with `findings`, which put it in words. Each study's page has its tables.

    >>> import dicesim
    >>> dicesim.metagame("dice-wars", entrants="sustain,aggro", games=5000).findings[0]
    'Everyone should pick sustain: no other choice does as well against it.'
    """

    __module__ = "dicesim"

    @property
    def findings(self) -> list[str]:
        """A few plain sentences, the most telling first."""
        return self._answer.sentences

    def _about(self) -> dict[str, Any]:
        return {"request": self._request, "findings": self.findings, "notes": self._notes}

    def _screen(self, show: str) -> list[Block]:
        return [Block(sentences=self.findings), *super()._screen(show)]

    def _blocks(self, name: str, most: int | None = None) -> list[Block]:
        view, table, most = self._answer.view, self._described(name), most or study_blocks.MOST_ROWS
        table = table.cut_to(table.frame.drop(columns=list(view.tables[name].hidden)))
        is_joint = any(row.get(CLAIMS, 1) > 1 for row in self._answer.tables[name])
        joint = "The intervals hold all at once." if is_joint and self._caption.confidence else ""
        if name != "table":
            (block,) = study_blocks.of(table, self._caption, joint, most)
            return [dataclasses.replace(block, title=view.tables[name].title or block.title)]
        remark = joined(view.remark, joint) if self._caption.confidence else ""
        return view.main_blocks(table, self._caption, remark, most)


def result_of(answer: Answer, game: Machine | None = None, games: Maker | None = None) -> Result:
    """`games` gives those that were kept."""
    return (Findings if answer.view.sentences else Result)(answer, game, games)
