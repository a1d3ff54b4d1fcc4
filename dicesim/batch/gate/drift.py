"""Lines up the guarded figures of two results."""

import functools
import json
from collections.abc import Collection, Iterator
from typing import NamedTuple

from dicesim.batch.experiments.tolerances import Tolerances
from dicesim.studies.figures.game_tables import fair_share
from dicesim.studies.figures.rows import Figure, Level, Row, RowName, described, side_by_side
from dicesim.studies.results.answer import Answer, Point

_SAME_VALUE = 1e-7  # The last digits may differ between machines.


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
    old: Answer,
    new: Answer,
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
    old: Answer,
    before: Point | None,
    new: Answer,
    number: int | None,
    tolerances: Tolerances,
    level: Level,
) -> Iterator[Twins]:
    after = None if number is None else new.points[number]

    @functools.cache
    def rows(table: str) -> list[tuple[RowName, Row | None, Row | None]]:
        first = old.rows(table, before, level) if before else []
        second = new.rows(table, after, level) if after else []
        if before and after:  # The varied keys may have been listed in another order.
            first = [Row(after.keys | row.keys, row.values, row.unlisted) for row in first]
        return list(side_by_side(first, second, level))

    main = new.view.guarded[0]
    unmatched = [(name, a, b) for name, a, b in rows(main) if not (a and b)]
    for name, a, b in () if new.view.asked else unmatched:
        stored, played = (row.main[1] if row else None for row in (a, b))
        yield Twins(Place(main, name, ""), number, stored, played)
    if before is None or after is None or old.kind is not new.kind:
        return
    has_sides = before.tallies and not old.kind.is_a_fight
    fair, judged = fair_share(before.tallies) if has_sides else 0.5, set()
    # With other entrants, the pooled figures are of other games.
    for table in [main] if unmatched else tolerances.tables:
        for name, first, second in rows(table):
            if first is None or second is None:
                continue
            for column, was in first.figures.items():
                tolerance = tolerances.of(table, first, column, fair)
                now = second.figures.get(column)
                if tolerance is None or now is None or (now.parts, tolerance) in judged:
                    continue
                if now.parts:  # A pair's length is in two rows, say.
                    judged.add((now.parts, tolerance))
                is_same = _games_of(was, old, before) == _games_of(now, new, after)
                is_same &= abs(was.estimate.value - now.estimate.value) <= _SAME_VALUE
                games = (before.games_behind(was), after.games_behind(now))
                place = Place(table, name, column)
                yield Twins(place, number, was, now, tolerance.around(was), is_same, games)


def _games_of(figure: Figure, answer: Answer, point: Point) -> object:
    tallies = [point.tallies[cell] for cell, _ in figure.parts]
    return sorted((tally.games, tally.digest) for tally in tallies) or answer.digest
