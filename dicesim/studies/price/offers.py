"""Measures what it gains to take an item when it is on offer, at one price."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.bots import one_offer, written
from dicesim.bots.one_offer import OneOffer, Orders
from dicesim.engine.backend.bot_calls import Choice, Mind
from dicesim.engine.game.assembly import as_bot
from dicesim.engine.game.moves import NO_FEATURE
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.pairs import PairedTally
from dicesim.engine.play.tally import Tally
from dicesim.errors import InputError
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.price.items import Item
from dicesim.studies.run.arena import Arena, Side
from dicesim.studies.run.budget import rounded
from dicesim.studies.run.duels import LENGTH, WIN_RATE
from dicesim.studies.run.variants import Variant, gain_in_wins

_TO_COUNT, _FEWEST_TO_COUNT = 1 / 10, 200  # games, in which the offers are first counted
_SELDOM_WANTED = 1 / 50  # of the games with an offer. Then any offer will do.


class Trial(NamedTuple):
    gain: Estimate  # of taking it, for each offer that was tried
    offers: int
    is_of_any_offer: bool


class _Table(NamedTuple):
    cell: Cell
    takers: Mapping[int, OneOffer]  # by place

    def under(self, orders: Orders) -> Cell:
        bots = [
            self.takers[place].mind(orders) if place in self.takers else bot
            for place, bot in enumerate(self.cell.bots)
        ]
        return dataclasses.replace(self.cell, bots=bots)

    def counted(self, tally: Tally, row: int, field: str = "counter_sums") -> int:
        return int(getattr(tally, field)[-row].sum())


class Offers:
    """Of one item, under rules with some `changes`. Each `purpose` has seeds of its own."""

    def __init__(self, usual: Arena, item: Item, changes: Mapping[str, Any], purpose: str) -> None:
        self._usual, self._study, self._item = usual, usual.study, item
        self._changes, self._purpose = changes, purpose
        owners = [k for k, name in enumerate(usual.request.entrants) if name in item.owners]
        self._sides = [side for side in usual.sides if set(side.entrants) & set(owners)]
        self._owners, self.lowest = owners, item.lowest_step
        while (free := self._arena_at(self.lowest)) is None:
            self.lowest += 1
        self._free = free

    def trial_at(self, steps: int, games: int, level: float) -> Trial | None:
        """None if the game refuses that price, or if nobody is ever offered it."""
        arena = self._free if steps == self.lowest else self._arena_at(steps)
        if arena is None:
            return None
        tables = [self._table(arena, side, k) for side in self._sides for k in side.tables]
        orders = self._orders(arena, tables, games)
        if orders is None:
            return None
        leaving, taking = (
            [table.under(orders._replace(task=task)) for table in tables]
            for task in (one_offer.LEAVES, one_offer.TAKES)
        )
        span = range(rounded(games / len(tables), leaving[0].rotation))
        base = Variant(arena.request, leaving, [arena.labels[0]] * len(tables))
        (twins,) = self._study.variants.twins(base, [lambda: taking], span)
        tried = (t.counted(w.before, one_offer.TRIED) for t, w in zip(tables, twins, strict=True))
        played = len(span) * len(tables)
        if not (offers := min(sum(tried), played)):
            return None
        gain = self._gain(tables, twins, level).times(played / offers)
        return Trial(gain, offers, orders.tries_any)

    def _arena_at(self, steps: int) -> Arena | None:
        try:
            request = self._study.request_with({**self._changes, **self._item.at(steps).parts})
            return Arena(self._study, request)
        except InputError:
            if steps == 0:
                raise
            return None

    def _table(self, arena: Arena, side: Side, table: int) -> _Table:
        cell, free = arena.cell(side, table, None, self._purpose), self._free.cells[table]
        cell = dataclasses.replace(cell, bots_under=None).banning(NO_FEATURE, ())
        labels, takers = arena.labels[table], {}
        for entrant in (entrant for entrant in side.entrants if entrant in self._owners):
            place = arena.tables[table].index(entrant)
            names = [labels.own_name(place, feature) for feature in labels.features]
            usual = self._mind(cell.bots[place])
            # A learned bot sees a price in the position that a move leads to.
            eager = usual if usual.members > 1 else self._mind(free.bots[place])
            features = list(map(names.index, self._item.features))
            takers[place] = OneOffer(cell.game, features, usual, eager, free.packed)
        return _Table(cell, takers)

    def _mind(self, bot: Mind | Choice) -> Mind:
        if isinstance(bot, Mind):
            return bot
        return written.mind_of(as_bot(bot), bot.__name__, self._usual.request.rules, checked=False)

    def _orders(self, arena: Arena, tables: Sequence[_Table], games: int) -> Orders | None:
        """A chance with which most games try an offer, and late ones have their turn too."""
        cells = [table.under(Orders()) for table in tables]
        count = max(games * _TO_COUNT, min(games, _FEWEST_TO_COUNT))
        each = rounded(count / len(cells), cells[0].rotation)
        ((_, tallies),) = self._study.variants.tallies([Variant(arena.request, cells, ())], each)
        wanted, unwanted, *squares = (
            sum(t.counted(tally, row, field) for t, tally in zip(tables, tallies, strict=True))
            for field in ("counter_sums", "counter_squares")
            for row in (one_offer.WANTED, one_offer.UNWANTED)
        )
        if not wanted + unwanted:
            return None
        if wanted >= _SELDOM_WANTED * min(each * len(cells), wanted + unwanted):
            return Orders(chance=wanted / squares[0])
        return Orders(chance=unwanted / squares[1], tries_any=True)

    def _gain(
        self, tables: Sequence[_Table], twins: Sequence[PairedTally], level: float
    ) -> Estimate:
        """For each game, in the arena's measure."""
        if self._usual.measure == WIN_RATE:
            places = {number: min(table.takers) for number, table in enumerate(tables)}
            return gain_in_wins(twins, places, level)
        ((before, after, gaps),) = twins  # All are on one side.
        if self._usual.measure == LENGTH:
            moved, squares = before.lengths - after.lengths, float(gaps["length",])
        else:  # The mean of the seats' scores varies no more than they do on average.
            seats = range(len(before.shares))
            moved = (after.scores - before.scores).mean(axis=0)
            squares = sum(gaps["score", place] for place in seats) / len(seats)
        total = float(moved @ np.arange(len(moved)))
        return intervals.paired(total / before.games, squares, before.games, level)
