"""What a kind of study owns: who plays, its cells, its tables and its main plot."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from dicesim.files.numbers import parse_count
from dicesim.studies.figures.rows import Level, Row
from dicesim.studies.plan.cells import AnyCell, Labels
from dicesim.studies.plan.option_values import one_of
from dicesim.studies.plan.request import MAX_SEED, Request, Setup
from dicesim.views.tables.table import TableNamed
from dicesim.views.text.caption import Caption, KindWords

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Kind(ABC):
    name: ClassVar[str]
    tables: ClassVar[tuple[str, ...]]
    words: ClassVar[KindWords]
    by_entrant: ClassVar[str] = "table"  # the table that has a row for each
    is_a_fight: ClassVar[bool] = False
    is_paired: ClassVar[bool] = False

    @abstractmethod
    def request(self, setup: Setup) -> Request:
        """Check the options."""

    @abstractmethod
    def described(self, request: Request) -> dict[str, Any]:
        """Who plays, as plain data."""

    @abstractmethod
    def cells(self, request: Request) -> list[AnyCell]: ...

    @abstractmethod
    def rows(
        self,
        table: str,
        labels: Sequence[Labels],
        tallies: Sequence[Any],
        level: Level,
        *,
        whole: bool = False,
    ) -> list[Row]:
        """With `whole`, a distribution also has rows for the values that no game had."""

    @abstractmethod
    def draw(self, ax: "Axes | None", tables: TableNamed, caption: Caption) -> "Axes":
        """The main table's plot."""

    def size(self, entrants: int, players: int) -> tuple[int, int]:
        """The cells of so many entrants, and the rows of their main table."""
        return 1, entrants

    def subjects(self, labels: Labels) -> str:
        """The table of those who should win alike: the entrants or, among copies, the seats."""
        return self.by_entrant

    def of_rates(self, labels: Labels) -> str:
        """The table whose rates `--precision` is for."""
        return "table"

    def _request(self, setup: Setup, usual_games: int, **own: Any) -> Request:
        games, precision = setup.effort(usual_games)
        return Request(
            kind=self,
            game=setup.game,
            layers=setup.layers,
            teaching=setup.teaching,
            games=None if own.get("exact") else games,
            precision=None if own.get("exact") else precision,
            confidence=setup.level,
            seed=parse_count(setup.seed, "seed", 0, MAX_SEED),
            seating=one_of("seating", setup.seating, ("rotate", "fixed")),
            **own,
        )
