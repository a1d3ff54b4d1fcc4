"""The games in which a challenger takes one entrant's place, beside their twins without it."""

import dataclasses
import functools
import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

from dicesim.bots.players import Player, Venue
from dicesim.engine.game.assembly import alike
from dicesim.engine.game.names import numbered
from dicesim.engine.kernel.streams import key_for
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.kept_games import Kept
from dicesim.engine.play.pairs import PairedTally
from dicesim.engine.play.tally import WHOLE_WIN, Tally
from dicesim.errors import InputError
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures.game_tables import fair_share
from dicesim.studies.kinds import SIMULATE
from dicesim.studies.plan.cells import labels_of, table_of
from dicesim.studies.plan.command_line import replay_command
from dicesim.studies.plan.request import Request
from dicesim.studies.plan.venues import venue_for
from dicesim.studies.results.findings import Rows
from dicesim.studies.run.balance_study import BalanceStudy
from dicesim.studies.run.budget import rounded
from dicesim.studies.run.duels import LENGTH, SCORE, WIN_RATE, Seating, Showing
from dicesim.studies.run.variants import Variant, gain_in_wins

_NEIGHBOURS = 4  # on each side in the list. Of many entrants, each meets only those.
_GAMES_TO_SEE_THE_SIDES = 400
_SELDOM, _NEARLY_ALWAYS = 0.01, 0.95  # win rates outside which a lone side is judged otherwise
_COOPERATORS = "the players"

Twins = list[PairedTally]  # by the side's tables


class Side(NamedTuple):
    name: str
    entrants: tuple[int, ...]  # in the request's list: one, or all who play together
    tables: tuple[int, ...]
    copies: tuple[str, ...]  # the names of all for whom it stands


class Arena:
    def __init__(self, study: BalanceStudy[Any], request: Request) -> None:
        self.study, self.request, self.game = study, request, request.game
        count, seated = len(request.entrants), dict[int, Any]()
        self.tables: list[tuple[int, ...]] = [tuple(range(count))]
        if request.kind.is_paired:
            pairs = itertools.combinations(range(count), 2)
            self.tables = [(a, b) for a, b in pairs if min(b - a, count - b + a) <= _NEIGHBOURS]
        with study.layout.files.in_use():
            self.cells = [table_of(request, places, seated) for places in self.tables]
        self.labels = [labels_of(cell, self.game) for cell in self.cells]
        self._venues = list(map(self._venue_at, range(len(self.tables))))
        self.is_cooperative, self.measure = False, WIN_RATE
        self.skipped = Rows()
        self.sides = self._sides()

    def look(self) -> None:
        """Play a few games, to see whether all are on one side, and what can then be gained."""
        cell = self.cells[0]
        variant = Variant(self.request, [cell], self.labels[:1])
        games = rounded(_GAMES_TO_SEE_THE_SIDES / self.cost_of(self.request.bots), cell.rotation)
        ((_, tallies),) = self.study.variants.tallies([variant], games)
        self.is_cooperative = fair_share(tallies) == 1
        if self.is_cooperative:
            everyone, won = self.tables[0], int(tallies[0].shares[0]) / WHOLE_WIN / games
            name = _COOPERATORS if everyone[1:] else cell.names[0]
            self.sides = [Side(name, everyone, (0,), ())]
            if not _SELDOM < won < _NEARLY_ALWAYS:
                has_scores = (tallies[0].scores.sum(axis=0) > 0).sum() > 1
                self.measure = SCORE if has_scores else LENGTH if won > _SELDOM else WIN_RATE

    def _sides(self) -> list[Side]:
        """Where seats are rotated, one of several copies stands for them all."""
        request, names = self.request, dict[int, str]()
        for places, cell in zip(self.tables, self.cells, strict=True):
            names |= dict(zip(places, cell.names, strict=True))
        everyone = range(len(request.entrants))
        shown, groups = numbered([names[k] for k in everyone]), dict[Any, list[int]]()
        is_alone = request.seating == "fixed" or bool(self.cells[0].lineup.teams)
        for k in everyone:
            groups.setdefault(k if is_alone else (names[k], request.bots[k].name), []).append(k)
        sides = []
        for group in groups.values():
            first, copies = group[0], tuple(shown[k] for k in group)
            has_them_all = list(names.values()).count(names[first]) == len(group)
            tables = tuple(t for t, places in enumerate(self.tables) if first in places)
            sides.append(
                Side(names[first] if has_them_all else copies[0], (first,), tables, copies)
            )
        return sides

    def bot_of(self, side: Side) -> Player:
        return self.request.bots[side.entrants[0]]

    def rivals_of(self, side: Side) -> list[Player]:
        """Their different bots."""
        others = (k for table in side.tables for k in self.tables[table] if k not in side.entrants)
        return list({self.request.bots[k].name: self.request.bots[k] for k in others}.values())

    def place_of(self, side: Side, table: int) -> int:
        return self.tables[table].index(side.entrants[0])

    def cost_of(self, bots: Sequence[Player]) -> float:
        return self.study.cost_of(bots)

    def cost_with(self, side: Side, player: Player) -> float:
        """Of a game with a challenger."""
        bots = self._request_with(side, player).bots
        return self.cost_of([bots[k] for k in self.tables[side.tables[0]]])

    def _request_with(self, side: Side, player: Player) -> Request:
        bots = (player if k in side.entrants else bot for k, bot in enumerate(self.request.bots))
        return dataclasses.replace(self.request, bots=tuple(bots))

    def cell(self, side: Side, table: int, player: Player | None, purpose: str) -> Cell:
        """Each purpose has seeds of its own. Without a player, the usual bot plays."""
        usual, places = self.cells[table], self.tables[table]
        seed = key_for(self.request.seed, [side.name, str(table)], purpose).start % 10**9
        request = self._request_with(side, player or self.bot_of(side))
        bots, minds = [request.bots[k] for k in places], list(usual.bots)
        if player:
            venue = self._venues[table]
            for place in (places.index(k) for k in side.entrants):
                minds[place] = player.seated(dataclasses.replace(venue, place=place))
        replay = functools.partial(replay_command, request, places, seed)
        return dataclasses.replace(
            usual,
            seed=seed,
            bots=minds,
            bot_names=tuple(bot.name for bot in bots),
            replay_command=replay if usual.replay_command else None,
        )

    def _venue_at(self, table: int) -> Venue:
        request, places = self.request, self.tables[table]
        names = alike(len(places)) if self.game.all_alike else [request.entrants[k] for k in places]
        with self.study.layout.files.in_use():
            return venue_for(request, names, request.bots)

    def games_at_a_table(self, side: Side, games: float) -> int:
        return rounded(games / len(side.tables), self.cells[0].rotation)

    def twins(
        self, side: Side, players: Sequence[Player], span: range, purpose: str
    ) -> list[Twins | None]:
        """By player. None for one under whom the game breaks, which is listed in `skipped`."""

        def cells_of(player: Player | None) -> list[Cell]:
            return [self.cell(side, table, player, purpose) for table in side.tables]

        base = Variant(self.request, cells_of(None), [self.labels[t] for t in side.tables])
        makers = [functools.partial(cells_of, player) for player in players]
        try:
            return list(self.study.variants.twins(base, makers, span))
        except InputError as error:
            if players[1:]:
                return [self.twins(side, [player], span, purpose)[0] for player in players]
            self.study.variants.twins(base, [lambda: base.cells], span)  # The fault may be here.
            self.skip(side, players[0].name, str(error))
            return [None]

    def skip(self, side: Side, challenger: str, reason: str) -> None:
        self.skipped.append({"entrant": side.name, "challenger": challenger, "reason": reason})

    def merit(self, side: Side, table: int, tally: Tally) -> float:
        """The side's mean in the study's measure. More is better."""
        if self.measure == WIN_RATE:
            return int(tally.shares[self.place_of(side, table)]) / WHOLE_WIN / tally.games
        mean = self._figure([tally], self.study.confidence).value
        return -mean if self.measure == LENGTH else mean

    def merits_in(self, kept: Kept, place: int) -> Any:
        """The same for each game."""
        if self.measure == WIN_RATE:
            return kept.share[:, place]
        return -kept.length if self.measure == LENGTH else kept.score.sum(axis=1)

    def _figure(self, tallies: Sequence[Tally], level: float) -> Estimate:
        request = dataclasses.replace(self.request, kind=SIMULATE)
        seating = Seating(Variant(request, self.cells[:1], self.labels[:1]), 0)
        return Showing([seating], tallies).figure(self.measure, level)

    def gain(self, side: Side, twins: Twins, level: float) -> Estimate:
        sides = [twin.before for twin in twins], [twin.after for twin in twins]
        if self.measure != WIN_RATE:
            figures = [self._figure(tallies, level) for tallies in sides]
            return intervals.independent(*figures[:: -1 if self.measure == LENGTH else 1])
        places = dict(enumerate(self.place_of(side, table) for table in side.tables))
        return gain_in_wins(twins, places, level)
