"""Turns tallies into a result's tables."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dicesim.engine.fights import FightTally
from dicesim.engine.outcome import DREW, STILL_IN, WON
from dicesim.engine.tally import WHOLE_WIN, Tally
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.cells import Labels

Row = dict[str, Any]
NAMES = ("table", "overall", "summary", "seats", "lengths", "scores", "endings", "counters")


class _Side(NamedTuple):
    """One entrant's part in one cell."""

    labels: Labels
    tally: Tally
    place: int

    @property
    def name(self) -> str:
        return self.labels.entrants[self.place]


class GameTables:
    """The tables of `simulate`, from its one cell, or of `matchups`, from a cell for each pair."""

    def __init__(
        self, labels: Sequence[Labels], tallies: Sequence[Tally], confidence: float, *, paired: bool
    ) -> None:
        self._labels, self._tallies, self._confidence = labels[0], tallies, confidence
        self._games = sum(tally.games for tally in tallies)
        self._paired = paired
        sides = [
            _Side(cell, tally, place)
            for cell, tally in zip(labels, tallies, strict=True)
            for place in range(len(cell.entrants))
        ]
        self._pairings: dict[tuple[str, str], _Side] = {}
        self._entrants = [[side] for side in sides]  # for each entrant, the sides that it played
        if paired:
            for side in reversed(sides):  # so that a mirror match is listed for its first entrant
                self._pairings[side.name, side.labels.entrants[1 - side.place]] = side
            self._names = list(dict.fromkeys(side.name for side in sides))
            self._entrants = [
                [self._pairings[name, other] for other in self._names if other != name]
                for name in self._names
            ]

    def makers(self) -> dict[str, Callable[[], pd.DataFrame]]:
        return {
            "table": self._matchups if self._paired else self._by_entrant,
            **({"overall": self._by_entrant} if self._paired else {}),
            "summary": self._summary,
            "seats": self._seats,
            "lengths": self._lengths,
            "scores": self._scores,
            "endings": self._endings,
            "counters": self._counters,
        }

    def _by_entrant(self) -> pd.DataFrame:
        return pd.DataFrame([{"entrant": s[0].name, **self._record(s)} for s in self._entrants])

    def _matchups(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"entrant": name, "opponent": other, **self._record([self._pairings[name, other]])}
            for name in self._names
            for other in self._names
        )

    def _record(self, sides: Sequence[_Side]) -> Row:
        labels, _, place = sides[0]
        games = sum(side.tally.games for side in sides)
        standings = sum(side.tally.standings[:, side.place] for side in sides)
        row = {
            "bot": labels.bots[place] if labels.bots else "",
            "games": games,
            "wins": int(standings[WON]),  # type: ignore[index]
            "draws": int(standings[DREW]),  # type: ignore[index]
            "unfinished": int(standings[STILL_IN]),  # type: ignore[index]
            **_columns("win_rate", self._win_rate(sides)),
            "mean_length": _moment([side.tally.lengths for side in sides], 1) / games,
        }
        if sides[0].tally.scores.size:
            above = _moment([side.tally.scores[side.place] for side in sides], 1)
            row["mean_score"] = (above + labels.lowest_score * games) / games
        row |= {name: values[place] for name, values in (labels.columns or {}).items()}
        return row | {f"mean_{c}": self._counter(sides, c).value for c in labels.row_counters}

    def _win_rate(self, sides: Sequence[_Side]) -> Estimate:
        shares = sum(int(side.tally.shares[side.place]) for side in sides)
        return self._rate(shares, sum(side.tally.games for side in sides), WHOLE_WIN)

    def _rate(self, count: int, games: int, unit: int = 1) -> Estimate:
        return intervals.rate(count / (games * unit), games, self._confidence)

    def _counter(self, sides: Sequence[_Side], name: str) -> Estimate:
        counter = self._labels.counters.index(name)
        total = sum(int(side.tally.counter_sums[counter, side.place]) for side in sides)
        squares = sum(int(side.tally.counter_squares[counter, side.place]) for side in sides)
        games = sum(side.tally.games for side in sides)
        return intervals.mean(total, squares, games, self._confidence, (0, np.inf))

    def _pooled(self, field: str) -> list[int]:
        rows = (getattr(tally, field).tolist() for tally in self._tallies)
        return [sum(column) for column in zip(*rows, strict=True)]

    def _fair_share(self) -> float:
        """One win over the number of sides, which an alliance can change from game to game."""
        by_sides = enumerate(self._pooled("sides"))
        return sum(games / self._games / sides for sides, games in by_sides if games)

    def _summary(self) -> pd.DataFrame:
        fair, games = self._fair_share(), self._games
        rates = [self._win_rate(sides).value for sides in self._entrants]
        each = sum(side.tally.games for side in self._entrants[0])
        figures = {"spread": intervals.spread(rates, fair, each, self._confidence)}
        if self._labels.bots:
            seats = self._pooled("seat_shares")
            usual = sum(seats) / (len(seats) * games * WHOLE_WIN)  # not `fair` if teams are uneven
            figures["first_seat_edge"] = self._rate(seats[0], games, WHOLE_WIN).shifted(-usual)
        figures["draw_rate"] = self._rate(sum(t.drawn for t in self._tallies), games)
        figures["unfinished_rate"] = self._rate(sum(t.unfinished for t in self._tallies), games)
        total, squares = (_moment([t.lengths for t in self._tallies], power) for power in (1, 2))
        least, most = self._labels.lengths
        figures["mean_length"] = intervals.mean(
            total, squares, games, self._confidence, (least, most)
        )
        row: Row = {"games": games, "fair_share": fair}
        for name, estimate in figures.items():
            row |= _columns(name, estimate, f"{name}_")
        for group, members in ({} if self._paired else self._labels.groups or {}).items():
            shares = sum(int(self._tallies[0].shares[member]) for member in members)
            share = self._rate(shares, games, WHOLE_WIN) if members else Estimate(0.0, 0.0, 0.0)
            row |= _columns(f"{group}_share", share, f"{group}_share_")
            row[f"{group}_share_fair"] = len(members) / len(self._labels.entrants)
        return pd.DataFrame([row])

    def _seats(self) -> pd.DataFrame:
        shares = self._pooled("seat_shares") if self._labels.bots else []
        rows = (
            (seat, self._games, *self._rate(share, self._games, WHOLE_WIN))
            for seat, share in enumerate(shares, start=1)
        )
        return pd.DataFrame(rows, columns=["seat", "games", "win_rate", "low", "high"])

    def _distribution(self, keys: list[str], counts: Iterable[tuple[Any, ...]]) -> pd.DataFrame:
        """From rows of the keys, a count of games, and the games in all."""
        rows = [(*key, games, *self._rate(games, total)) for *key, games, total in counts]
        return pd.DataFrame(rows, columns=[*keys, "games", "share", "low", "high"])

    def _lengths(self) -> pd.DataFrame:
        counts = enumerate(self._pooled("lengths"))
        return self._distribution(["length"], ((k, n, self._games) for k, n in counts if n))

    def _endings(self) -> pd.DataFrame:
        counts = zip(self._labels.endings, self._pooled("endings"), strict=True)
        return self._distribution(["ending"], ((name, n, self._games) for name, n in counts))

    def _scores(self) -> pd.DataFrame:
        counts = []
        for sides in self._entrants:
            by_score = np.sum([side.tally.scores[side.place] for side in sides], axis=0).tolist()
            scores = enumerate(by_score, start=self._labels.lowest_score)
            counts += [(sides[0].name, score, n, sum(by_score)) for score, n in scores if n]
        return self._distribution(["entrant", "score"], counts)

    def _counters(self) -> pd.DataFrame:
        rows = [
            (sides[0].name, counter, *self._counter(sides, counter))
            for sides in self._entrants
            for counter in self._labels.counters
        ]
        return pd.DataFrame(rows, columns=["entrant", "counter", "mean", "low", "high"])


def rolled_fight_table(labels: Labels, tally: FightTally, confidence: float) -> pd.DataFrame:
    rates = (intervals.rate(int(n) / tally.games, tally.games, confidence) for n in tally.counts)
    return fight_table(labels, rates)


def fight_table(labels: Labels, chances: Iterable[Estimate]) -> pd.DataFrame:
    rows = [(outcome, *chance) for outcome, chance in zip(labels.endings, chances, strict=True)]
    return pd.DataFrame(rows, columns=["outcome", "probability", "low", "high"])


def _columns(name: str, estimate: Estimate, prefix: str = "") -> Row:
    return {name: estimate.value, f"{prefix}low": estimate.low, f"{prefix}high": estimate.high}


def _moment(histograms: Iterable[np.ndarray[Any, Any]], power: int) -> int:
    """The sum of a power of the values counted, in Python's unbounded integers."""
    return sum(int(h[k]) * int(k) ** power for h in histograms for k in np.flatnonzero(h))
