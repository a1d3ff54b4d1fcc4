"""One fight, on its own."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dicesim.engine.fights.preparing import cell_of
from dicesim.engine.game import loading
from dicesim.errors import InputError
from dicesim.files.numbers import parse_count
from dicesim.studies.figures import fight_tables
from dicesim.studies.figures.rows import Level, Row
from dicesim.studies.kinds.kind import Kind
from dicesim.studies.plan.cells import AnyCell, Labels
from dicesim.studies.plan.option_values import names_from
from dicesim.studies.plan.request import Request, Setup
from dicesim.views.tables.table import TableNamed
from dicesim.views.text.caption import Caption, KindWords

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SIDES = ("attacker", "defender")
MAX_REPEAT = 10_000


class OneFight(Kind):
    name, is_a_fight = "combat", True
    tables = ("table", "summary", "distribution")
    words = KindWords("what if {fight}?", noun="fight")

    def request(self, setup: Setup) -> Request:
        game, rules = setup.game, setup.resolved_rules()
        sides, repeat = names_from(setup.entrants, "entrants") or [], None
        if game.combat is None:
            raise InputError(f"combat does not apply to {game.name}: it has no fights.")
        if len(sides) != len(SIDES):
            raise InputError("combat needs two entrants: the attacker and the defender.")
        if setup.bots is not None or setup.players is not None:
            raise InputError("combat takes neither bots nor players.")
        if game.combat.repeats:
            asked = 1 if setup.repeat is None else setup.repeat
            repeat = parse_count(asked, "repeat", 1, MAX_REPEAT)
        elif setup.repeat is not None:
            raise InputError(f"combat of {game.name} has no exchanges to repeat.")
        exact = bool(setup.exact) or not (game.combat.has_chance or setup.names_its_games)
        usual = game.combat.default_games
        return self._request(
            setup, usual, rules=rules, entrants=tuple(sides), exact=exact, repeat=repeat
        )

    def described(self, request: Request) -> dict[str, Any]:
        sides = {**dict(zip(SIDES, request.entrants, strict=True)), "exact": request.exact}
        return sides | ({"repeat": request.repeat} if request.repeat else {})

    def cells(self, request: Request) -> list[AnyCell]:
        game, combat = request.game, request.game.combat
        assert combat is not None
        repeat = [request.repeat] if request.repeat else []
        with loading.explained():
            bout = combat.prepare(request.rules, *request.entrants, *repeat)
        checked = game.play is None or game.play.checked
        return [cell_of(f"combat in {game.name}", combat, bout, request.seed, checked=checked)]

    def of_rates(self, labels: Labels) -> str:
        return "table" if labels.endings else "distribution"

    def rows(
        self,
        table: str,
        labels: Sequence[Labels],
        tallies: Sequence[Any],
        level: Level,
        *,
        whole: bool = False,
    ) -> list[Row]:
        return fight_tables.rows_of(table, labels[0], tallies[0], level, whole=whole)

    def draw(self, ax: "Axes | None", tables: TableNamed, caption: Caption) -> "Axes":
        from dicesim.views.plots import amount_plots, rate_plots  # slow to import

        outcomes, amounts = tables("table").frame, tables("distribution").frame
        if amounts.empty:
            return rate_plots.outcome_bars(ax, outcomes, caption)
        return amount_plots.amounts(ax, amounts, outcomes, caption)


COMBAT = OneFight()
