"""Widens the intervals of a table's rows, where the members of a panel disagree."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dicesim.engine.play.tally import members_of
from dicesim.stats import panels
from dicesim.stats.intervals import Estimate
from dicesim.stats.panels import Vote
from dicesim.studies.figures.rows import Figure, Level, Row, by_name
from dicesim.views.tables.table import RATE

_SPREAD = "spread"

RowsOf = Callable[[str, Sequence[Any]], list[Row]]  # from a table's name and the tallies


def split(tallies: Sequence[Any]) -> list[tuple[list[Any], float]]:
    """For each member that has played: its tallies, and its share of the games.

    A cell that no panel has played is the same for all.
    """
    panelled = [tally for tally in tallies if members_of(tally)]
    each = zip(*map(members_of, panelled), strict=False)
    games = [min(own.games for own in cells) for cells in each]
    return [
        ([members_of(t)[k] if members_of(t) else t for t in tallies], count / sum(games))
        for k, count in enumerate(games)
        if count
    ]


def by_member(
    tallies: Sequence[Any], places: Mapping[int, int], total: Callable[[Any, int], float]
) -> list[Vote]:
    """The mean of what `total` sums for an entrant, who has these places by cell."""
    return [
        Vote(
            sum(total(own[cell], place) for cell, place in places.items())
            / sum(own[cell].games for cell in places),
            weight,
        )
        for own, weight in split(tallies)
    ]


def panel_rows(
    rows_of: RowsOf, table: str, tallies: Sequence[Any], level: Level, rows: list[Row]
) -> list[Row]:
    """The same `rows`, each figure with its members' values."""
    members = [(by_name(rows_of(table, own)), weight) for own, weight in split(tallies)]
    for name, row in by_name(rows).items() if members else ():
        for column, figure in row.figures.items():
            # A distribution has no row for what a member's games never had.
            values = [_value(own.get(name), column) for own, _ in members]
            votes = tuple(map(Vote, values, (weight for _, weight in members)))
            holder = row.values if column in row.values else row.unlisted
            if None not in values and column != _SPREAD:
                holder[column] = _widened(figure, votes, level)
    if members and table == "summary" and _SPREAD in rows[0].values:
        rates = panel_rows(rows_of, "overall", tallies, level, rows_of("overall", tallies))
        rows[0].values[_SPREAD] = _spread_beside(rows[0].values[_SPREAD], rates)
    return rows


def _value(row: Row | None, column: str) -> Any:
    if row is None:
        return 0.0
    return row.figures[column].estimate.value if column in row.figures else None


def _widened(figure: Figure, votes: tuple[Vote, ...], level: Level) -> Figure:
    bounds = (0, 1) if figure.unit == RATE else (-math.inf, math.inf)
    if min(vote.value for vote in votes) >= 0 and not figure.unit.is_signed:
        bounds = (0, bounds[1])
    wide = panels.widened(figure.estimate, votes, level.confidence, bounds)
    return _with(figure, wide)._replace(votes=votes)


def _with(figure: Figure, wide: Estimate) -> Figure:
    margin = figure.estimate.margin
    return figure._replace(estimate=wide, widening=wide.margin / margin if margin else 1)


def _spread_beside(spread: Figure, rates: Sequence[Row]) -> Figure:
    """It may move as far as any win rate may."""
    figures = [row.main[1] for row in rates]
    more = max(figure.estimate.margin * (1 - 1 / figure.widening) for figure in figures)
    value, low, high = spread.estimate
    return _with(spread, Estimate(value, max(0.0, low - more), min(1.0, high + more)))
