"""Lines up the guarded figures of two results."""

import json
from collections.abc import Collection, Iterator
from typing import NamedTuple

from dicesim.batch.gate.tolerances import Tolerances
from dicesim.studies.results.game_tables import fair_share
from dicesim.studies.results.rows import Figure, Level, Row, RowName, described, side_by_side
from dicesim.studies.results.tallied import Point, Tallied


class Place(NamedTuple):
    table: str
    row: RowName
    column: str


def named(place: Place) -> str:
    """Such as "win_rate of aggro against tempo"."""
    table = f"{place.table}." if place.table not in ("table", "summary") else ""
    joint = " of " if "entrant" in dict(place.row) else " at "
    return joint.join(filter(None, [place.column and table + place.column, described(place.row)]))


class Twins(NamedTuple):
    """One figure in both results. If a result lacks the row, that side is None."""

    place: Place
    point: int | None  # of the new result
    old: Figure | None
    new: Figure | None
    tolerance: float = 0.0
    is_same: bool = False  # whether the same games gave the same value
    games: tuple[int, int] = (0, 0)  # for each cell, in the two results


def twins_of(
    old: Tallied,
    new: Tallied,
    tolerances: Tolerances,
    level: Level,
    only: Collection[int] | None = None,
) -> Iterator[Twins]:
    """With `only`, just those of some points of the new result."""
    olds = {_name_of(point): point for point in old.points}
    for number, point in enumerate(new.points):
        before = olds.pop(_name_of(point), None)
        if only is None or number in only:
            yield from _of_point(old, before, new, number, tolerances, level)
    for before in olds.values() if only is None else ():
        yield from _of_point(old, before, new, None, tolerances, level)


def _name_of(point: Point) -> str:
    return json.dumps(point.values, sort_keys=True)


def _of_point(
    old: Tallied,
    before: Point | None,
    new: Tallied,
    number: int | None,
    tolerances: Tolerances,
    level: Level,
) -> Iterator[Twins]:
    after = None if number is None else new.points[number]

    def rows(table: str) -> list[tuple[RowName, Row | None, Row | None]]:
        first = old.rows(table, before, level) if before else []
        second = new.rows(table, after, level) if after else []
        if before and after:  # The varied keys may have been listed in another order.
            first = [Row(after.keys | row.keys, row.values, row.unlisted) for row in first]
        return list(side_by_side(first, second, level))

    main = rows("table")
    unmatched = [(name, a, b) for name, a, b in main if not (a and b)]
    for name, a, b in unmatched:
        stored, played = (row.main[1] if row else None for row in (a, b))
        yield Twins(Place("table", name, ""), number, stored, played)
    if before is None or after is None or old.kind != new.kind:
        return
    # With other entrants, the pooled figures are of other games.
    tables = ["table"] if unmatched else tolerances.tables(new.kind)
    fair, judged = 0.5 if old.kind == "combat" else fair_share(before.tallies), set()
    for table in tables:
        for name, first, second in main if table == "table" else rows(table):
            if first is None or second is None:
                continue
            for column, was in first.figures.items():
                tolerance = tolerances.of(table, first, column, fair)
                now = second.figures.get(column)
                if tolerance is None or now is None or (now.parts, tolerance) in judged:
                    continue
                judged.add((now.parts, tolerance))  # A pair's length is in two rows, say.
                amount = tolerance.around(was)
                is_same = _marks(was, before) == _marks(now, after)
                games = (before.games_behind(was), after.games_behind(now))
                yield Twins(Place(table, name, column), number, was, now, amount, is_same, games)


def _marks(figure: Figure, point: Point) -> tuple[float, list[tuple[int, int]]]:
    tallies = (point.tallies[cell] for cell, _ in figure.parts)
    return figure.estimate.value, sorted((tally.games, tally.digest) for tally in tallies)
