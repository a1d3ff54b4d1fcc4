"""Whole games of each entrant against each, or alone among several copies of each."""

import dataclasses
import itertools
from typing import TYPE_CHECKING, Any

from dicesim.bots.choosing import BotOption
from dicesim.bots.roster import usual_rivals
from dicesim.engine.game.contract import Machine
from dicesim.errors import InputError, quoted
from dicesim.files.numbers import parse_count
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

    def applies_to(self, game: Machine, players: int = 2) -> bool:
        can_differ = bool(game.decisions or not game.all_alike)
        return game.is_seated and players in game.seats and can_differ

    def players_in(self, setup: Setup) -> int:
        seats = setup.game.seats
        if setup.players is None or seats[-1] < 2:
            return 2
        return parse_count(setup.players, "players", max(2, seats[0]), seats[-1])

    def request(self, setup: Setup) -> Request:
        return dataclasses.replace(super().request(setup), players=self.players_in(setup))

    def described(self, request: Request) -> dict[str, Any]:
        crowd = {"players": request.players} if request.players > 2 else {}
        return super().described(request) | crowd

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
        if not self.applies_to(game, self.players_in(setup)):
            has_more = game.seats[0] > 2 and self.applies_to(game, game.seats[0])
            raise InputError(
                f"matchups does not apply to {game.name}, which has no games between two seats. "
                + (f"Try --players {game.seats[0]}." if has_more else "Try simulate or combat.")
            )
        if len(usual) > MAX_ENTRANTS:
            raise InputError(
                f"{game.name} has {len(usual):,} entrants, but matchups pairs at most "
                f"{MAX_ENTRANTS}. List some of them in --entrants."
            )
        return self._counted(game, named or usual, 2, MAX_ENTRANTS)

    def cells(self, request: Request) -> list[AnyCell]:
        everyone, seated = range(len(request.entrants)), dict[int, Any]()
        places = list(itertools.combinations_with_replacement(everyone, 2))
        if request.players > 2:
            places = list(itertools.product(everyone, everyone))
        pairs = [table_of(request, [a, *[b] * (request.players - 1)], seated) for a, b in places]
        names = [cell.names[1] for cell in pairs[: len(everyone)]]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(
                f"duplicate entrant {quoted(twice[0])}. Mirror matches are played anyway."
            )
        if request.players > 2 and pairs[0].lineup.teams:
            raise InputError("in matchups an entrant plays alone, not in teams. Use simulate.")
        return list(pairs)

    def size(self, entrants: int, players: int) -> tuple[int, int]:
        return entrants**2 if players > 2 else entrants * (entrants + 1) // 2, entrants**2

    def subjects(self, labels: Labels) -> str:
        return self.by_entrant

    def draw(self, ax: "Axes | None", tables: TableNamed, caption: Caption) -> "Axes":
        from dicesim.views.plots import rate_plots  # matplotlib is slow to import

        return rate_plots.heat_map(ax, tables("table").frame, caption)


MATCHUPS = EveryPair()
