"""The tables of a comparison: each figure before and after, with a paired interval."""

from collections.abc import Sequence

from dicesim.engine.play.pairs import PairedTally
from dicesim.stats import intervals, panels
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures.fight_tables import UNPAIRED
from dicesim.studies.figures.rows import Figure, Level, Row, side_by_side
from dicesim.studies.kinds import Kind
from dicesim.studies.plan.cells import Labels
from dicesim.studies.results.findings import Rows, columns
from dicesim.studies.results.view import IS_RATE


class Differences:
    """Reads the tallies as they stand when a table is asked for."""

    def __init__(
        self,
        kind: Kind,
        labels: tuple[Sequence[Labels], Sequence[Labels]],
        tallies: Sequence[PairedTally],
        confidence: float,
    ) -> None:
        self._kind, self._labels, self._tallies = kind, labels, tallies
        self._confidence = confidence

    def rows(self, table: str) -> Rows:
        """The summary has a row for each of its figures."""
        records = []
        for old, new in self.pairs(table, self._confidence):
            shared = [column for column in old.figures if column in new.figures]
            for column in shared if table == "summary" else [old.main[0]]:
                before, after = old.figures[column], new.figures[column]
                gap = self._spread() if column == "spread" else self.gap(before, after)
                records.append(
                    ({"figure": column} if table == "summary" else old.keys)
                    | {"before": before.estimate.value, "after": after.estimate.value}
                    | columns("difference", gap)
                    | {IS_RATE: before.unit.is_rate}
                )
        return records

    def widest_margin(self) -> float:
        pairs = self.pairs(self._kind.of_rates(self._labels[0][0]), self._confidence)
        return max(self.gap(old.main[1], new.main[1]).margin for old, new in pairs)

    def pairs(self, name: str, confidence: float) -> list[tuple[Row, Row]]:
        level = Level(confidence)
        before, after = (
            self._kind.rows(name, self._labels[k], [t[k] for t in self._tallies], level)
            for k in (0, 1)
        )
        return [(old, new) for _, old, new in side_by_side(before, after, level) if old and new]

    def gap(self, before: Figure, after: Figure, confidence: float | None = None) -> Estimate:
        difference = after.estimate.value - before.estimate.value
        if before.estimate.margin == after.estimate.margin == 0:  # exact, or fixed by the rules
            return Estimate(difference, difference, difference)
        if before.parts[0][1][0] == UNPAIRED:
            arm = before.estimate.margin + after.estimate.margin
            return Estimate(difference, difference - arm, difference + arm)
        squares = sum(self._tallies[cell].gaps[address] for cell, address in before.parts)
        level = confidence or self._confidence
        reach = max(before.reach, after.reach)
        gap = intervals.paired(difference, squares / before.scale**2, before.games, level, reach)
        return panels.widened(gap, panels.gaps(before.votes, after.votes), level)

    def _spread(self) -> Estimate:
        """The spread is no mean, so it has two bounds, each with half of the allowed doubt.

        One follows from the two spreads' own intervals. The other is that it moves no further
        than the win rate that moves most, and the fair share.
        """
        half = intervals.jointly(self._confidence, 2)
        ((old, new),) = self.pairs("summary", intervals.jointly(half, 2))
        before, after = old.figures["spread"].estimate, new.figures["spread"].estimate
        rates = self.pairs("overall", half)
        each = intervals.jointly(half, len(rates))
        gaps = [self.gap(first.main[1], second.main[1], each) for first, second in rates]
        reach = max(max(gap.high, -gap.low) for gap in gaps)
        reach += abs(new.values["fair_share"] - old.values["fair_share"])
        low, high = max(after.low - before.high, -reach), min(after.high - before.low, reach)
        return Estimate(after.value - before.value, low, high)
