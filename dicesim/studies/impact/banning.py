"""Bans each feature in turn.

Restricted play (Jaffe and others, 2012): what a side loses when it alone may not use it.
"""

import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dicesim.engine.play.cell import Cell
from dicesim.engine.play.pairs import PairedTally
from dicesim.engine.play.tally import WHOLE_WIN
from dicesim.stats import intervals, panels
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures import game_tables
from dicesim.studies.figures.panel_rows import by_member
from dicesim.studies.impact import reading
from dicesim.studies.impact.reading import DEAD, HELPS, HURTS, NEVER_OFFERED, NO_MOVE, UNCLEAR
from dicesim.studies.plan import option_values
from dicesim.studies.plan.cells import Labels
from dicesim.studies.plan.knobs import picked
from dicesim.studies.plan.request import Setup
from dicesim.studies.results.findings import Rows, columns
from dicesim.studies.results.view import CLAIMS
from dicesim.studies.run.balance_study import BalanceStudy, Found
from dicesim.studies.run.budget import Work, rounded
from dicesim.studies.run.variants import Variant, added, gain_in_wins
from dicesim.verbs.balancing import ImpactOptions

_FEWEST_GAMES = 200
_PROBE = 10  # First a tenth of the games are played, to find what is never a move.
_REMEASURED = 3


class _Ban(NamedTuple):
    entrant: str
    feature: str
    number: int
    places: Mapping[int, int]  # the entrant's, by cell


def _features_of(labels: Labels, place: int) -> list[str]:
    return [labels.own_name(place, feature) for feature in labels.features]


def _sides_in(cells: Sequence[Labels]) -> dict[str, dict[int, int]]:
    """Each entrant's first place, by cell. Copies that differ in their bots count apart."""
    sides: dict[str, dict[int, int]] = {}
    for cell, labels in enumerate(cells):
        players = list(zip(labels.entrants, labels.bots, strict=True))
        for place, (name, bot) in enumerate(players):
            has_own_bot = any(other == name and its != bot for other, its in players)
            side = sides.setdefault(f"{name} ({bot})" if has_own_bot else name, {})
            side.setdefault(cell, place)
    return sides


class Impact(BalanceStudy[ImpactOptions]):
    name, view = "impact", reading.VIEW

    def adjusted(self, setup: Setup) -> Setup:
        return setup.taught_here(adapts=True)

    def prepare(self) -> None:
        self.needs_features()
        labels, self._is_cooperative = self.base.labels, False
        rivals = game_tables.unmirrored(labels)
        self._base = Variant(
            self.request, [self.base.cells[k] for k in rivals], [labels[k] for k in rivals]
        )
        sides = _sides_in(self._base.labels)
        self._bans = []
        for entrant, places in sides.items():
            cell, place = next(iter(places.items()))
            names = _features_of(self._base.labels[cell], place)
            self._bans += [_Ban(entrant, name, k, places) for k, name in enumerate(names) if name]
        if self.request.seating == "fixed" and len(sides) < len(self._base.labels[0].entrants):
            self.notes.append("seats are fixed, so of several copies only the first is banned.")
        only = self.asked["only"] = option_values.names_from(self.options.only, "only")
        if only:
            wanted = picked([ban.feature for ban in self._bans], only, "feature")
            self._bans = [ban for ban in self._bans if ban.feature in wanted]

    def find(self) -> Found:
        cells, bans = self._base.cells, self._bans
        times = 2 * len(cells) + sum(len(ban.places) for ban in bans + bans[:_REMEASURED])
        rivals = min((len(ban.places) for ban in bans), default=1)  # A ban plays each of them.
        fewest = min(_FEWEST_GAMES, max(2 * _FEWEST_GAMES // rivals, _FEWEST_GAMES // 5))
        games = self.settle([Work(cells, times, self.cost_of(self.request.bots))], fewest)
        first = min(games, rounded(max(games / _PROBE, _FEWEST_GAMES), cells[0].rotation))
        ((_, usual),) = self.variants.tallies([self._base], games)
        self.warn_of(self._base, usual)
        self._is_cooperative = game_tables.fair_share(usual) == 1
        twins = self._twins(bans, range(first))
        going_on = [
            k
            for k, ban in enumerate(bans)
            if first < games and self._may_be_a_move(ban, twins[k], usual)
        ]
        more = self._twins([bans[k] for k in going_on], range(first, games))
        for k, whole in zip(going_on, added([twins[k] for k in going_on], more), strict=True):
            twins[k] = whole
        rows = [self._row(ban, own, usual) for ban, own in zip(bans, twins, strict=True)]
        best = self._measure_again(rows)
        table = sorted(rows, key=lambda row: _rank(row["loss"]))
        return {"table": table}, reading.findings_of(table, best)

    def _measure_again(self, rows: Rows) -> Rows:
        """The largest of many losses is too large, so a few are measured on other games."""
        firsts: dict[str, int] = {}
        cards = [k for k, row in enumerate(rows) if not reading.is_basic(row)] or range(len(rows))
        for k in sorted(cards, key=lambda k: _rank(rows[k]["loss"])):
            if rows[k]["verdict"] == HELPS:
                firsts.setdefault(rows[k]["feature"], k)
        best, span = list(firsts.values())[:_REMEASURED], range(self.games, 2 * self.games)
        fresh = self._twins([self._bans[k] for k in best], span)
        for k, twins in zip(best, fresh, strict=True):
            loss = self._loss(self._bans[k], twins, 1)
            rows[k] |= columns("loss", loss) | {CLAIMS: 1}
            rows[k]["verdict"] = (UNCLEAR, HELPS, HURTS)[loss.sign]
        return [rows[k] for k in best]

    def _twins(self, bans: Sequence[_Ban], span: range) -> list[list[PairedTally]]:
        makers = [functools.partial(self._cells_under, ban) for ban in bans]
        return self.variants.twins(self._base, makers, span)

    def _cells_under(self, ban: _Ban) -> list[Any]:
        cells = list(self._base.cells)
        for number, place in ban.places.items():
            cell = cells[number]
            assert isinstance(cell, Cell)
            teams = [range(len(cell.names))] if self._is_cooperative else cell.lineup.teams
            side = next((team for team in teams if place in team), [place])
            labels = self._base.labels[number]
            # Under the same number a partner may have another feature, of its own.
            names = {k: _features_of(labels, k)[ban.number] for k in side}
            cells[number] = cell.banning(ban.number, [k for k in side if names[k] == ban.feature])
        return cells

    def _sum(
        self, ban: _Ban, tallies: Sequence[Any], row: int | None = None, field: str = "counter_sums"
    ) -> int:
        """Of a row of the counters: by default, the feature's own."""
        total = 0
        for cell, place in ban.places.items():
            own = len(self._base.labels[cell].counters) + ban.number
            total += int(getattr(tallies[cell], field)[own if row is None else row, place])
        return total

    def _met(self, ban: _Ban, twins: Sequence[PairedTally]) -> tuple[int, int]:
        """The decisions at which the ban gave way, and those at which it took moves away."""
        afters = [twin.after for twin in twins]
        return self._sum(ban, afters, -2), self._sum(ban, afters, -1)

    def _may_be_a_move(self, ban: _Ban, probe: Sequence[PairedTally], usual: Sequence[Any]) -> bool:
        is_rare = self._sum(ban, usual) > 0 and not self._sum(ban, [twin.before for twin in probe])
        return any(self._met(ban, probe)) or is_rare

    def _loss(self, ban: _Ban, twins: Sequence[PairedTally], claims: int) -> Estimate:
        return gain_in_wins(twins, ban.places, intervals.jointly(self.confidence, claims)).times(-1)

    def _is_basic(self, feature: str, uses: float) -> bool:
        if self.game.basic_moves is not None:
            return feature in self.game.basic_moves
        return uses >= reading.OFTEN and not isinstance(self.game.features, str)

    def _row(self, ban: _Ban, twins: Sequence[PairedTally], usual: Sequence[Any]) -> dict[str, Any]:
        total, squares = self._sum(ban, usual), self._sum(ban, usual, field="counter_squares")
        counted = self.games * len(ban.places)
        bounds = intervals.bounds_of_a_count(total, squares)
        uses = intervals.mean(total, squares, counted, self.confidence, bounds)
        row = len(self._base.labels[0].counters) + ban.number
        each = by_member(usual, ban.places, lambda tally, place: tally.counter_sums[row, place])
        uses = panels.widened(uses, each, self.confidence, (0, math.inf))
        (yields, bars), sure = self._met(ban, twins), self._loss(ban, twins, len(self._bans))
        games = sum(twins[cell].games for cell in ban.places)
        if not bars:
            verdict = NO_MOVE if uses.value else NEVER_OFFERED
        elif sure.low > 0 or sure.high < 0:
            verdict = HELPS if sure.low > 0 else HURTS
        else:
            # One that is used only where there is no other move alters no game by its ban.
            is_idle = all(twins[k].before.digest == twins[k].after.digest for k in ban.places)
            chosen = (0, games) if is_idle and yields else (total, counted)
            verdict = (
                DEAD if reading.is_dead(*chosen, len(self._bans), self.confidence) else UNCLEAR
            )
        won = sum(int(usual[cell].shares[place]) for cell, place in ban.places.items())
        return {
            "entrant": ban.entrant,
            "feature": ban.feature,
            **columns("loss", sure if bars else None),
            **columns("uses", uses, "uses_"),
            "yields": yields / games,
            "games": games,
            "verdict": verdict,
            CLAIMS: len(self._bans),
            reading.IS_BASIC: self._is_basic(ban.feature, uses.value),
            reading.WIN_RATE: won / (counted * WHOLE_WIN),
        }


def _rank(loss: float | None) -> float:
    """The largest loss first, and last what could not be banned."""
    return math.inf if loss is None else -loss
