"""Whole games between every two entrants, and between each and its own copy."""

import itertools
from typing import TYPE_CHECKING, Any

from dicesim.bots.choosing import BotOption
from dicesim.bots.roster import usual_rivals
from dicesim.engine.game.contract import Machine
from dicesim.errors import InputError, quoted
from dicesim.studies.kinds.simulate import POOLED, OneTable
from dicesim.studies.plan.cells import AnyCell, Labels, table_of
from dicesim.studies.plan.request import Request, Setup
from dicesim.views.tables.table import TableNamed
from dicesim.views.text.caption import Caption, KindWords

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_ENTRANTS = 64


class EveryPair(OneTable):
    name, by_entrant, is_paired = "matchups", "overall", True
    tables = ("table", "overall", *POOLED)
    words = KindWords(
        "who beats whom?", each="pair", if_fixed="fixed seats (the one listed first starts)"
    )

    def applies_to(self, game: Machine) -> bool:
        return game.is_seated and 2 in game.seats and bool(game.decisions or not game.all_alike)

    def _bots_as_entrants(
        self, game: Machine, entrants: list[BotOption] | None, bots: list[BotOption] | None
    ) -> list[BotOption] | None:
        bots = super()._bots_as_entrants(game, entrants, bots)
        if game.decisions and len(bots := bots or list(usual_rivals(game))) < 2:
            raise InputError(
                f"in {game.name}, matchups is between bots: list two or more in --bots."
            )
        return bots

    def _entrants(self, setup: Setup, named: list[str] | None, usual: list[str]) -> list[str]:
        game = setup.game
        if not self.applies_to(game):
            raise InputError(
                f"matchups does not apply to {game.name}, which has no games between two seats. "
                "Try simulate or combat."
            )
        if setup.players is not None:
            raise InputError("matchups always has two players. For more, use simulate.")
        if len(usual) > MAX_ENTRANTS:
            raise InputError(
                f"{game.name} has {len(usual):,} entrants, but matchups pairs at most "
                f"{MAX_ENTRANTS}. List some of them in --entrants."
            )
        return self._counted(game, named or usual, 2, MAX_ENTRANTS)

    def cells(self, request: Request) -> list[AnyCell]:
        everyone, seated = range(len(request.entrants)), dict[int, Any]()
        places = itertools.combinations_with_replacement(everyone, 2)
        pairs = [table_of(request, pair, seated) for pair in places]
        names = [cell.names[1] for cell in pairs[: len(everyone)]]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(
                f"duplicate entrant {quoted(twice[0])}. Mirror matches are played anyway."
            )
        return list(pairs)

    def size(self, entrants: int) -> tuple[int, int]:
        return entrants * (entrants + 1) // 2, entrants**2

    def subjects(self, labels: Labels) -> str:
        return self.by_entrant

    def draw(self, ax: "Axes | None", tables: TableNamed, caption: Caption) -> "Axes":
        from dicesim.views.plots import rate_plots  # matplotlib is slow to import

        return rate_plots.heat_map(ax, tables("table").frame, caption)


MATCHUPS = EveryPair()
