"""Whole games, with all the entrants at one table."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from dicesim.bots.choosing import BotOption, choose_bots
from dicesim.engine.game.assembly import alike
from dicesim.engine.game.contract import Machine
from dicesim.errors import InputError
from dicesim.files.numbers import parse_count
from dicesim.studies.figures.game_tables import GameTables
from dicesim.studies.figures.panel_rows import panel_rows
from dicesim.studies.figures.rows import Level, Row
from dicesim.studies.kinds.kind import Kind
from dicesim.studies.plan.cells import AnyCell, Labels, table_of
from dicesim.studies.plan.option_values import bots_from, names_from
from dicesim.studies.plan.request import Request, Setup
from dicesim.views.tables.table import TableNamed
from dicesim.views.text.caption import Caption, KindWords

if TYPE_CHECKING:
    from matplotlib.axes import Axes

POOLED = ("summary", "seats", "lengths", "scores", "endings", "counters", "features")
_FEWEST_USUAL_GAMES = 24


class OneTable(Kind):
    name = "simulate"
    tables: ClassVar[tuple[str, ...]] = ("table", *POOLED)
    words = KindWords("who wins how often?")

    def request(self, setup: Setup) -> Request:
        game, rules = setup.game, setup.resolved_rules()
        if setup.exact:
            raise InputError(f"only combat has exact odds, not {self.name}.")
        if game.play is None:
            raise InputError(f"{game.name} is only a fight so far: it has no setup. Try combat.")
        named, bots = names_from(setup.entrants, "entrants"), bots_from(setup.bots)
        if game.all_alike:
            bots = self._bots_as_entrants(game, bots_from(setup.entrants), bots)
            named = alike(len(bots)) if bots and len(bots) > 1 else None
        usual = [] if named else list(game.default_entrants(rules))
        entrants = self._entrants(setup, named, usual)
        chosen = choose_bots(game, bots, len(entrants))
        if setup.repeat is not None:
            raise InputError(f"{self.name} of {game.name} has no exchanges to repeat.")
        cost = max((bot.cost for bot in chosen), default=1)
        return self._request(
            setup,
            max(game.default_games // cost, min(game.default_games, _FEWEST_USUAL_GAMES)),
            rules=rules,
            entrants=tuple(entrants),
            bots=tuple(chosen),
            unseated=len(usual[len(entrants) :]) if setup.players is None else 0,
        )

    def _bots_as_entrants(
        self, game: Machine, entrants: list[BotOption] | None, bots: list[BotOption] | None
    ) -> list[BotOption] | None:
        """Of a game in which all start alike."""
        if entrants and (bots or not game.decisions):
            advice = "their number in --players"
            advice = f"--bots, or {advice}" if game.decisions else advice
            raise InputError(
                f"all start alike in {game.name}, so it takes no entrants. Give {advice}."
            )
        return bots or entrants

    def _entrants(self, setup: Setup, named: list[str] | None, usual: list[str]) -> list[str]:
        game, (fewest, most) = setup.game, (setup.game.seats[0], setup.game.seats[-1])
        if setup.players is None:
            return self._counted(game, named or usual[:most], fewest, most)
        count = parse_count(setup.players, "players", fewest, most)
        named = alike(count) if game.all_alike else named
        if not game.is_seated or named is None or len(named) not in (1, count):
            copies = f", or name one to fill all {count} seats" if game.is_seated else ""
            raise InputError(
                f"the entrants of {game.name} differ: list them in --entrants{copies}."
            )
        return named * (count // len(named))

    def _counted(self, game: Machine, names: list[str], fewest: int, most: int) -> list[str]:
        if not fewest <= len(names) <= most:
            span = f"{fewest}" if fewest == most else f"{fewest} to {most:,}"
            raise InputError(
                f"{self.name} of {game.name} takes {span} entrants, not {len(names):,}."
            )
        return names

    def described(self, request: Request) -> dict[str, Any]:
        bots = [bot.name for bot in request.bots]
        entrants = bots if request.is_named_after_bots else request.entrants
        return {"entrants": list(entrants), "bots": bots, "seating": request.seating}

    def cells(self, request: Request) -> list[AnyCell]:
        return [table_of(request, range(len(request.entrants)))]

    def rows(
        self,
        table: str,
        labels: Sequence[Labels],
        tallies: Sequence[Any],
        level: Level,
        *,
        whole: bool = False,
    ) -> list[Row]:
        def rows_of(name: str, own: Sequence[Any], whole: bool = False) -> list[Row]:
            return GameTables(labels, own, level, paired=self.is_paired, whole=whole).rows(name)

        # Of a distribution, the members need only the rows that their games have had.
        of_a_member = functools.partial(rows_of, whole=whole and table not in ("lengths", "scores"))
        return panel_rows(of_a_member, table, tallies, level, rows_of(table, tallies, whole))

    def subjects(self, labels: Labels) -> str:
        names = list(labels.entrants)
        are_copies = len(set(names)) == 1 or names == alike(len(names))
        return "seats" if are_copies and len(set(labels.bots)) == 1 < len(labels.bots) else "table"

    def draw(self, ax: "Axes | None", tables: TableNamed, caption: Caption) -> "Axes":
        from dicesim.views.plots import rate_plots  # matplotlib is slow to import

        fair = tables("summary").frame.get("fair_share", [None])[0]
        return rate_plots.win_rates(ax, tables("table").frame, fair, caption)


SIMULATE = OneTable()
