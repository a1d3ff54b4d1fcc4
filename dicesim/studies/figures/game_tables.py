"""Turns the tallies of a table, or of every pair, into the rows of a result's tables."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.game.outcome import DREW, STILL_IN, WON
from dicesim.engine.play.pairs import Address
from dicesim.engine.play.tally import WHOLE_WIN, Tally
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures.rows import Figure, Level, Row, mean_figure
from dicesim.studies.plan.cells import Labels
from dicesim.views.tables.table import EDGE

_ENDLESS = 10_000  # A limit of the length from here up only guards against endless games.
# Each table's columns, for when it has no rows.
EMPTY = {
    "summary": ["figure", "mean", "low", "high"],
    "distribution": ["measure", "amount", "probability", "low", "high"],
    "seats": ["seat", "games", "win_rate", "low", "high"],
    "scores": ["entrant", "score", "games", "share", "low", "high"],
    "counters": ["entrant", "counter", "mean", "low", "high"],
    "features": ["entrant", "feature", "mean", "low", "high"],
}


def fair_share(tallies: Sequence[Tally], table: str = "table") -> float:
    """What each entrant would win if all were equal; or of the table "seats", each seat.

    It is one over the number of sides. But where partners change from game to game, and sides may
    be of unequal size, equal players win what the average one does.
    """
    by_sides = [sum(games) for games in zip(*(t.sides.tolist() for t in tallies), strict=True)]
    total, seats = sum(by_sides), len(by_sides) - 1
    shares = [(t.seat_shares if table == "seats" else t.shares).tolist() for t in tallies]
    # Lasting partners win alike, so one of each side adds up to all the wins.
    are_lasting = all(
        sum(set(own)) == tally.games * WHOLE_WIN for own, tally in zip(shares, tallies, strict=True)
    )
    if total in (by_sides[1], by_sides[seats]) or (are_lasting and total in by_sides):
        return 1 / by_sides.index(total)
    return float(sum(map(sum, shares)) / (seats * total * WHOLE_WIN))


def unmirrored(labels: Sequence[Labels]) -> list[int]:
    """The cells that are pooled: of several pairs, those that are no mirror matches."""
    rivals = [k for k, each in enumerate(labels) if len(set(each.entrants)) > 1]
    return rivals or list(range(len(labels)))


def unfinished_rate(labels: Sequence[Labels], tallies: Sequence[Tally], level: Level) -> Estimate:
    pooled = [tallies[cell] for cell in unmirrored(labels)]
    games = sum(tally.games for tally in pooled)
    return level.rate(sum(tally.unfinished for tally in pooled) / games, games)


class _Side(NamedTuple):
    """One entrant's part in one cell."""

    cell: int
    place: int
    name: str
    tally: Tally


class GameTables:
    def __init__(
        self,
        labels: Sequence[Labels],
        tallies: Sequence[Tally],
        level: Level,
        *,
        paired: bool,
        whole: bool,
    ) -> None:
        self._labels, self._tallies, self._level = labels, tallies, level
        self._paired, self._whole = paired, whole
        self._cells = unmirrored(labels)
        self._every_cell = range(len(tallies))  # A mirror match tells of the seats, and no more.
        self._games = [tally.games for tally in tallies]
        self._mean_lengths: dict[tuple[int, ...], Figure] = {}
        sides = [
            _Side(cell, place, name, tallies[cell])
            for cell in self._every_cell
            for place, name in enumerate(labels[cell].entrants)
        ]
        self._pairings: dict[tuple[str, str], _Side] = {}
        self._entrants = [[side] for side in sides]  # for each entrant, the sides that it played
        if paired:
            for side in reversed(sides):  # so that a mirror match is listed for its first entrant
                table = labels[side.cell].entrants
                if len(table) == 2 or side.place == 0:  # In a crowd, the first plays alone.
                    self._pairings[side.name, table[1 - side.place]] = side
            names = list(dict.fromkeys(side.name for side in sides))
            pairs = ((a, b) for a in names for b in names if (a, b) in self._pairings)
            self._pairings = {pair: self._pairings[pair] for pair in pairs}
            self._entrants = [
                [side for (a, b), side in self._pairings.items() if a == name != b]
                for name in names
            ]

    def rows(self, table: str) -> list[Row]:
        makers: dict[str, Callable[[], list[Row]]] = {
            "table": self._matchups if self._paired else self._by_entrant,
            "overall": self._by_entrant,
            "summary": self._summary,
            "seats": self._seats,
            "lengths": self._lengths,
            "scores": self._scores,
            "endings": self._endings,
            "counters": lambda: self._counters("counter", self._labels[0].counters),
            "features": lambda: self._counters("feature", self._labels[0].features),
        }
        return makers[table]()

    def _by_entrant(self) -> list[Row]:
        return [Row({"entrant": sides[0].name}, self._record(sides)) for sides in self._entrants]

    def _matchups(self) -> list[Row]:
        return [
            Row({"entrant": a, "opponent": b}, self._record([side]), self._undecided([side.cell]))
            for (a, b), side in self._pairings.items()
        ]

    def _record(self, sides: Sequence[_Side]) -> dict[str, Any]:
        labels, place = self._labels[sides[0].cell], sides[0].place
        by_side = (side.tally.standings[:, side.place].tolist() for side in sides)
        standings = [sum(games) for games in zip(*by_side, strict=True)]
        win_rate = self._win_rate(sides)
        values = {
            "bot": labels.bots[place] if labels.bots else "",
            "games": win_rate.games,
            "wins": standings[WON],
            "draws": standings[DREW],
            "unfinished": standings[STILL_IN],
            "win_rate": win_rate,
            "mean_length": self._mean_length([side.cell for side in sides]),
        }
        if sides[0].tally.scores.size:
            scores = [side.tally.scores[side.place] for side in sides]
            total, squares = (_moment(scores, power, labels.lowest_score) for power in (1, 2))
            bounds = labels.lowest_score, labels.lowest_score + labels.scores - 1
            values["mean_score"] = self._mean(total, squares, _parts(sides, "score"), bounds)
        values |= {name: column[place] for name, column in labels.columns.items()}
        for name in labels.row_counters:
            if self._level.strict or self._whole:
                values[f"mean_{name}"] = self._counter(sides, name)
            else:  # Only a verdict reads this interval, which doubles the cost of a row.
                values[f"mean_{name}"] = self._counted(sides, name, "counter_sums") / win_rate.games
        return values

    def _games_in(self, parts: Iterable[tuple[int, Address]]) -> int:
        return sum([self._games[cell] for cell, _ in parts])

    def _rate(self, count: int, parts: Sequence[tuple[int, Address]], scale: int = 1) -> Figure:
        games = self._games_in(parts)
        return Figure(self._level.rate(count / (games * scale), games), games, tuple(parts), scale)

    def _mean(
        self,
        total: int,
        squares: int,
        parts: Sequence[tuple[int, Address]],
        bounds: tuple[float, float],
    ) -> Figure:
        return mean_figure((total, squares), self._games_in(parts), parts, bounds, self._level)

    def _everywhere(self, *address: Any) -> list[tuple[int, Address]]:
        return [(cell, address) for cell in self._cells]

    def _of_the_seats(self, count: int, *address: Any) -> Figure:
        return self._rate(count, [(cell, address) for cell in self._every_cell], WHOLE_WIN)

    def _win_rate(self, sides: Sequence[_Side]) -> Figure:
        shares = sum(int(side.tally.shares[side.place]) for side in sides)
        return self._rate(shares, _parts(sides, "share"), WHOLE_WIN)

    def _mean_length(self, cells: Sequence[int]) -> Figure:
        if tuple(cells) not in self._mean_lengths:
            lengths = [self._tallies[cell].lengths for cell in cells]
            least, most = self._labels[0].lengths
            if most >= _ENDLESS:
                longest = max(int(np.flatnonzero(own).max(initial=least)) for own in lengths)
                most = min(most, 2 * longest)
            parts = [(cell, ("length",)) for cell in cells]
            figure = self._mean(_moment(lengths, 1), _moment(lengths, 2), parts, (least, most))
            self._mean_lengths[tuple(cells)] = figure
        return self._mean_lengths[tuple(cells)]

    def _undecided(self, cells: Sequence[int]) -> dict[str, Figure]:
        return {
            column: self._rate(
                sum(getattr(self._tallies[cell], count) for cell in cells),
                [(cell, (count,)) for cell in cells],
            )
            for column, count in (("draw_rate", "drawn"), ("unfinished_rate", "unfinished"))
        }

    def _counter(self, sides: Sequence[_Side], name: str) -> Figure:
        total, squares = (self._counted(sides, name, f"counter_{f}") for f in ("sums", "squares"))
        parts = _parts(sides, "counter", name)
        return self._mean(total, squares, parts, intervals.bounds_of_a_count(total, squares))

    def _counted(self, sides: Sequence[_Side], name: str, field: str) -> int:
        counter = self._labels[0].rows.index(name)
        return sum([int(getattr(side.tally, field)[counter, side.place]) for side in sides])

    def _pooled(self, field: str) -> list[int]:
        cells = self._every_cell if field == "seat_shares" else self._cells
        rows = (getattr(self._tallies[cell], field).tolist() for cell in cells)
        return [sum(column) for column in zip(*rows, strict=True)]

    def _summary(self) -> list[Row]:
        labels, games = self._labels[0], sum(self._games[cell] for cell in self._cells)
        fair = fair_share(self._tallies)
        values: dict[str, Any] = {"games": games}
        if fair == 1:  # Solo or co-operative: there is no one to be fair to.
            first = sum(int(self._tallies[cell].seat_shares[0]) for cell in self._cells)
            values["win_rate"] = self._rate(first, self._everywhere("share", 0), WHOLE_WIN)
        else:
            values |= {"fair_share": fair, "spread": self._spread(fair)}
            if labels.bots:
                values["first_seat_edge"] = self._first_seat_edge()
        values |= self._undecided(self._cells) | {"mean_length": self._mean_length(self._cells)}
        for group, members in {}.items() if self._paired else labels.groups.items():
            shares = sum(int(self._tallies[0].shares[member]) for member in members)
            share = self._rate(shares, self._everywhere("group", group), WHOLE_WIN)
            estimate = share.estimate if members else Estimate(0.0, 0.0, 0.0)
            due = len(members) / len(labels.entrants)
            values[f"{group}_share"] = share._replace(estimate=estimate, fair=due)
        return [Row({}, values)]

    def _spread(self, fair: float) -> Figure:
        figures = [self._win_rate(sides) for sides in self._entrants]
        rates, games = [figure.estimate.value for figure in figures], figures[0].games
        spread = intervals.spread(rates, fair, games, self._level.confidence, self._level.rate)
        return Figure(spread, games, tuple(self._everywhere("spread")))

    def _first_seat_edge(self) -> Figure:
        seats, games = self._pooled("seat_shares"), sum(self._games)
        usual = sum(seats) / (len(seats) * games * WHOLE_WIN)  # not the fair share, if teams differ
        first = self._of_the_seats(seats[0], "edge")
        return first._replace(
            estimate=first.estimate.shifted(-usual), scale=len(seats) * WHOLE_WIN, unit=EDGE
        )

    def _seats(self) -> list[Row]:
        shares = self._pooled("seat_shares") if self._labels[0].bots else []
        rates = (self._of_the_seats(n, "seat", k) for k, n in enumerate(shares))
        return [
            Row({"seat": seat}, {"games": rate.games, "win_rate": rate})
            for seat, rate in enumerate(rates, start=1)
        ]

    def _share(self, keys: dict[str, Any], games: int, parts: Sequence[Any]) -> Row:
        return Row(keys, {"games": games, "share": self._rate(games, parts)})

    def _lengths(self) -> list[Row]:
        return [
            self._share({"length": length}, games, self._everywhere("lengths", length))
            for length, games in enumerate(self._pooled("lengths"))
            if games or self._whole
        ]

    def _endings(self) -> list[Row]:
        counts = zip(self._labels[0].endings, self._pooled("endings"), strict=True)
        return [
            self._share({"ending": name}, games, self._everywhere("endings", number))
            for number, (name, games) in enumerate(counts)
        ]

    def _scores(self) -> list[Row]:
        rows = []
        for sides in self._entrants:
            by_score = np.sum([side.tally.scores[side.place] for side in sides], axis=0).tolist()
            for score, games in enumerate(by_score, start=self._labels[0].lowest_score):
                if games or self._whole:
                    parts = [(side.cell, ("scores", side.place, score)) for side in sides]
                    rows.append(
                        self._share({"entrant": sides[0].name, "score": score}, games, parts)
                    )
        return rows

    def _counters(self, key: str, names: Sequence[str]) -> list[Row]:
        return [
            Row({"entrant": sides[0].name, key: own}, {"mean": self._counter(sides, name)})
            for sides in self._entrants
            for name in names
            if (own := self._labels[sides[0].cell].own_name(sides[0].place, name))
        ]


def _parts(sides: Iterable[_Side], *address: Any) -> list[tuple[int, Address]]:
    return [(side.cell, (*address, side.place)) for side in sides]


def _moment(histograms: Iterable[np.ndarray[Any, Any]], power: int, start: int = 0) -> int:
    """The sum of a power of the values counted, in Python's unbounded integers."""
    return sum(int(h[k]) * (int(k) + start) ** power for h in histograms for k in np.flatnonzero(h))
