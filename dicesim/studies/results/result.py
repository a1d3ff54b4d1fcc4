"""What a study returns: its tables, its plot and how it shows itself."""

import copy
import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from dicesim.errors import InputError, unknown
from dicesim.views.formats import export, screen
from dicesim.views.tables import blocks
from dicesim.views.text.caption import Caption

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Drawing = Callable[["Axes | None", str], "Axes"]
Makers = dict[str, Callable[[], pd.DataFrame]]


class Tables:
    """Named tables, each made when it is first asked for, and the request behind them."""

    def __init__(
        self,
        request: Mapping[str, Any],
        makers: Mapping[str, Callable[[], pd.DataFrame]],
        notes: Sequence[str],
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

    def save_xlsx(self, path: str | os.PathLike[str], *, show: str = "table") -> None:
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

    def __init__(
        self,
        request: Mapping[str, Any],
        makers: Mapping[str, Callable[[], pd.DataFrame]],
        notes: Sequence[str],
        caption: Caption,
        digest: str | None,
        drawing: Drawing,
    ) -> None:
        super().__init__(request, makers, notes)
        self._caption = caption
        self._digest = digest
        self._drawing = drawing

    @property
    def digest(self) -> str | None:
        """A hash of every game's index and result. Equal digests mean the same games."""
        return self._digest

    def plot(self, ax: "Axes | None" = None, *, show: str = "table") -> "Axes":
        """Draw on `ax` or in a new figure, and return the axes.

        Of a sweep or a comparison, `show` names another table to draw. Of other results,
        "overall", "seats", "lengths" or "scores".
        """
        if isinstance(ax, str | os.PathLike):
            raise InputError("plot draws on matplotlib axes. For a file, use save_plot.")
        self._table(show)
        return self._drawing(ax, show)

    def save_plot(self, path: str | os.PathLike[str], *, show: str = "table") -> None:
        """Write the plot as a file, in the format that its ending names."""
        from dicesim.views.plots import canvas

        canvas.save(os.fspath(path), lambda: self.plot(show=show))

    def to_text(self, show: str = "table") -> str:
        """A table as the command line prints it."""
        return screen.text_of(self._caption, self._blocks(show))

    def _repr_html_(self) -> str:
        return screen.html_of(self._caption, self._blocks("table"), self._notes)

    def _blocks(self, show: str) -> list[blocks.Block]:
        extra = ("overall", "summary", *["distribution"] * (not self._caption.keys))
        known = [name for name in extra if name in self._makers and show == "table"]
        followers = [name for name in known if not self._table(name).empty]
        names = [show, *followers]
        return [b for name in names for b in blocks.of(name, self._table(name), self._caption)]
