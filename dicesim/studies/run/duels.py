"""Measures one bot against another: at one table or, with no rival, each at a table of its own."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from dicesim.bots.choosing import BotOption
from dicesim.engine.kernel.streams import key_for
from dicesim.engine.play.tally import WHOLE_WIN, Tally
from dicesim.stats import intervals, panels
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures.panel_rows import by_member
from dicesim.studies.figures.rows import Level
from dicesim.studies.kinds import SIMULATE
from dicesim.studies.results.findings import columns
from dicesim.studies.results.view import CLAIMS, IS_RATE, Shape
from dicesim.studies.run.balance_study import BalanceStudy
from dicesim.studies.run.budget import rounded
from dicesim.studies.run.variants import Variant
from dicesim.views.tables.table import AMOUNT, EDGE, RATE, Measure

WIN_RATE, SCORE, LENGTH = "win rate", "score", "length"
BETTER, WORSE, UNCLEAR = "better", "worse", "no clear edge"
SHAPE = Shape(
    ("bot", "against"),
    {
        "win_rate": Measure(RATE),
        "fair_share": Measure(RATE),
        "mean": Measure(AMOUNT),
        "mean_against": Measure(AMOUNT),
        "edge": Measure(EDGE, "", is_by_row=True),
    },
)

_EVERY_PAIR_UP_TO = 6  # entrants; more meet only their neighbours in the list
_NEARLY_ALWAYS = 0.95  # Where more games are lost, a short one may be no gain.


class Seating(NamedTuple):
    variant: Variant
    place: int  # of the bot that is measured


@dataclass(frozen=True)
class Showing:
    """How a bot has done."""

    seatings: Sequence[Seating]
    tallies: Sequence[Tally]

    @property
    def games(self) -> int:
        return sum(tally.games for tally in self.tallies)

    @property
    def fair_share(self) -> float:
        usual = sum(int(tally.shares.sum()) / len(tally.shares) for tally in self.tallies)
        return usual / (self.games * WHOLE_WIN)

    def figure(self, measure: str, level: float = 0.95) -> Estimate:
        """A score is the mean of all the seats'."""
        if measure == WIN_RATE:
            places = dict(enumerate(seating.place for seating in self.seatings))
            won = sum(int(self.tallies[cell].shares[place]) for cell, place in places.items())
            votes = by_member(self.tallies, places, lambda own, k: int(own.shares[k]) / WHOLE_WIN)
            rate = intervals.rate(won / (self.games * WHOLE_WIN), self.games, level)
            return panels.widened(rate, votes, level, (0, 1))
        rows = self.seatings[0].variant.rows("table", [self.pooled], Level(level))
        each = [row.figures[f"mean_{measure}"].estimate for row in rows]
        return Estimate(*np.mean(each, axis=0).tolist())

    @functools.cached_property
    def pooled(self) -> Tally:
        return functools.reduce(lambda first, second: first.plus(second), self.tallies)

    def rank(self) -> tuple[float, ...]:
        """Of a side with no rival: the win, then the score, then the speed."""
        score = self.figure(SCORE).value if self.pooled.scores.size else 0
        won = self.figure(WIN_RATE).value
        return won, score, -self.figure(LENGTH).value if won >= _NEARLY_ALWAYS else -np.inf


def measure_for(weaker: Showing, stronger: Showing, level: float) -> str:
    """The first of the win, the score and the speed that can tell two lone sides apart."""
    rates = [each.figure(WIN_RATE, level) for each in (weaker, stronger)]
    gap = intervals.independent(*rates)
    if gap.low > 0 or gap.high < 0:
        return WIN_RATE
    if np.count_nonzero((weaker.pooled.scores + stronger.pooled.scores).sum(axis=0)) > 1:
        return SCORE
    return LENGTH if min(rate.value for rate in rates) >= _NEARLY_ALWAYS else WIN_RATE


class Duels:
    def __init__(self, study: BalanceStudy[Any]) -> None:
        self._study = study

    def seatings(
        self,
        others: BotOption,
        own: BotOption,
        *,
        everywhere: bool = False,
        purpose: str = "ladder",
    ) -> list[Seating]:
        """The bot takes each entrant in turn, so that its fair share is the usual one."""
        study, seatings = self._study, []
        for number, (entrants, place) in enumerate(self._places()):
            bots = [own if everywhere or k == place else others for k in range(len(entrants))]
            seed = (
                key_for(study.request.seed, [str(number), str(everywhere)], purpose).start % 10**9
            )
            variant = study.variant(kind=SIMULATE, bots=bots, seed=seed, **study.seated(entrants))
            seatings.append(Seating(variant, place))
        return seatings

    def _places(self) -> list[tuple[Sequence[str], int]]:
        names, count = self._study.request.entrants, len(self._study.request.entrants)
        if not self._study.kind.is_paired:
            return [(names, place) for place in range(1 if self._study.game.all_alike else count)]
        return [
            ((names[first], names[second]), 0)
            for first, second in itertools.permutations(range(count), 2)
            if count <= _EVERY_PAIR_UP_TO or (first - second) % count in (1, count - 1)
        ]

    def play(self, seatings: Sequence[Seating], games: float) -> Showing:
        each = rounded(games / len(seatings), seatings[0].variant.cells[0].rotation)
        played = self._study.variants.tallies((seating.variant for seating in seatings), each)
        return Showing(seatings, [tally for _, (tally,) in played])

    def row(
        self,
        weaker: BotOption,
        stronger: BotOption,
        games: float,
        *,
        is_cooperative: bool,
        claims: int = 1,
        rival: BotOption | None = None,
    ) -> dict[str, Any]:
        """All but the bots' names. With a `rival`, each meets that in place of the other.

        The interval and the verdict allow for so many `claims`.
        """
        study = self._study
        own = self.play(self.seatings(rival or weaker, stronger, everywhere=is_cooperative), games)
        study.warn_of(own.seatings[0].variant, own.tallies[:1])
        study.disputed &= {"table"}  # No other is shown.
        row: dict[str, Any] = {"games": own.games, "win_rate": own.figure(WIN_RATE).value}
        claims *= 2 if is_cooperative else 1
        level = intervals.jointly(study.confidence, claims)
        if is_cooperative or rival:
            others = weaker if is_cooperative else rival or weaker
            other = self.play(self.seatings(others, weaker, purpose="before"), games)
            measure = measure_for(other, own, level) if is_cooperative else WIN_RATE
            means = [None if measure == WIN_RATE else s.figure(measure).value for s in (own, other)]
            row |= {"fair_share": other.figure(WIN_RATE).value, "measure": measure}
            row |= {"mean": means[0], "mean_against": means[1], IS_RATE: measure == WIN_RATE}
            order = (own, other) if measure == LENGTH else (other, own)
            edge = intervals.independent(*(showing.figure(measure, level) for showing in order))
        else:
            row["fair_share"] = own.fair_share
            edge = own.figure(WIN_RATE, level).shifted(-own.fair_share)
        verdict = (UNCLEAR, BETTER, WORSE)[edge.sign]
        return row | columns("edge", edge) | {"verdict": verdict, CLAIMS: claims}

    def unit_of(self, row: dict[str, Any]) -> dict[str, str]:
        """The fact of a finding that gives a row's edge in words."""
        units = {SCORE: "in score", LENGTH: f"{self._study.answer.about.length_unit} sooner"}
        return {"unit": units.get(row.get("measure", ""), "points")}
