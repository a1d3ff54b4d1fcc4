"""Finds the rules whose change evens a game out: nudged as in `sensitivity`, raced as in `tune`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from dicesim.errors import InputError
from dicesim.reports import concerns
from dicesim.reports.concerns import Concern
from dicesim.studies.figures.rows import Level
from dicesim.studies.plan.cells import rotation_of
from dicesim.studies.plan.knobs import Knob
from dicesim.studies.plan.request import Setup
from dicesim.studies.price.items import feature_named_in
from dicesim.studies.results.claims import FIRST_SEAT, Balance, fair_margin
from dicesim.studies.run.balance_study import BalanceStudy, Found
from dicesim.studies.run.budget import Work, rounded
from dicesim.studies.run.variants import Variant

_MOST_NUDGES, _MOST_OWN_NUMBERS, _STRIDE_OF_AN_OWN_NUMBER = 64, 12, 3
_RACED, _MOST_STEPS = 2, 6
_FOR_A_ROUND, _FOR_A_FINALIST = 0.1, 0.025  # of the games
_FEWEST_GAMES = 48
_WORTH_A_STEP = 0.1  # of the miss as the rules stand
_MORE_UNDECIDED = 0.05  # Games that nobody wins would even any game out.

Changes = Mapping[str, Any]


class _Nudge(NamedTuple):
    knob: Knob
    new: Any

    def times(self, steps: int) -> Changes | None:
        """None for a choice, which goes no further."""
        old, new = self.knob.value, self.new
        if steps == 1:
            return {self.knob.key: new}
        if isinstance(old, list):
            return {self.knob.key: [a + steps * (b - a) for a, b in zip(old, new, strict=True)]}
        if type(new) not in (int, float):
            return None
        return {self.knob.key: round(old + steps * (new - old), 9)}


class RuleEdits(BalanceStudy[Any]):
    """Give it a `concern`. Once it is played, it has `edits`, the most promising first."""

    name = "the search for a change"
    concern: Concern

    def adjusted(self, setup: Setup) -> Setup:
        return setup.taught_here(adapts=False)

    def find(self) -> Found:
        self._unit = self.allowance / self.cost_of(self.request.bots) / len(self.base.cells)
        self.go_on_with([Work(self.base.cells, len(self.base.cells))], round(self._unit))
        self._full = self._games_for(_FOR_A_FINALIST)
        ((_, usual),) = self.variants.tallies([self.base], self._full)
        self._undecided = _undecided_in(usual)
        (self._start,) = self._misses([{}], self._full)
        nudges = list(self._nudges())[:_MOST_NUDGES]
        own = [nudge for nudge in nudges if self._is_its_own(nudge.knob.key)]
        finalists = self._raced({}, own, 1) + self._raced({}, [n for n in nudges if n not in own])
        stretched = (self._stretched({}, nudge) for nudge in finalists)
        singles = [pair for pair in stretched if pair[0] < (1 - _WORTH_A_STEP) * self._start]
        # An edit of the faulty entrant alone is smaller than one of a rule for all.
        singles.sort(key=lambda pair: (not any(map(self._is_its_own, pair[1])), pair[0]))
        self.edits = [changes for _, changes in singles]
        for least, best in singles[:1] if self._is_still_off(singles) else ():
            others = [nudge for nudge in nudges if nudge.knob.key not in best]
            for miss, both in (self._stretched(best, n) for n in self._raced(best, others, 1)):
                if miss < least - _WORTH_A_STEP * self._start:
                    self.edits.insert(1, both)
        return {}, []

    def _is_its_own(self, key: str) -> bool:
        return (
            bool(feature_named_in(key, self.concern.key[:1]))
            and self.concern.kind == concerns.ENTRANT
        )

    def _is_still_off(self, singles: Sequence[tuple[float, Changes]]) -> bool:
        return bool(singles) and singles[0][0] > fair_margin(self.concern.fair or 0.5)

    def _games_for(self, share: float) -> int:
        return rounded(max(self._unit * share, _FEWEST_GAMES), rotation_of(self.base.cells))

    def _nudges(self) -> Iterator[_Nudge]:
        """The faulty entrant's own numbers, the rules and the tables' cells, but no reading."""
        knobs = self.knobs()
        plain = [knob for knob in knobs if knob.is_usual and not knob.is_in_table]
        cells = [knob for knob in knobs if knob.is_usual and knob.is_in_table]
        cells.sort(key=lambda knob: not self._is_its_own(knob.key))
        own = [k for k in knobs if not k.field and self._is_its_own(k.key) and type(k.value) is int]
        for knob in sorted(own, key=lambda knob: -knob.value)[:_MOST_OWN_NUMBERS]:
            for new in knob.others:
                yield _Nudge(knob, knob.value + _STRIDE_OF_AN_OWN_NUMBER * (new - knob.value))
        for knob in (*plain, *cells):
            yield from (_Nudge(knob, new) for new in knob.others if not knob.is_open)

    def _raced(self, edit: Changes, nudges: Sequence[_Nudge], few: int = _RACED) -> list[_Nudge]:
        """The best third goes on, until a few are left, each of another rule."""
        left = list(nudges)
        while len(left) > few:
            games = min(self._full, self._games_for(_FOR_A_ROUND / len(left)))
            misses = self._misses([{**edit, nudge.knob.key: nudge.new} for nudge in left], games)
            best: dict[str, _Nudge] = {}
            for k in sorted(range(len(left)), key=misses.__getitem__):
                best.setdefault(left[k].knob.key, left[k])
            left = list(best.values())[: max(few, len(left) // 3)]
        return left

    def _stretched(self, edit: Changes, nudge: _Nudge) -> tuple[float, Changes]:
        """It goes a step further for as long as that is worth a step."""
        least, best = math.inf, edit
        for steps in range(1, _MOST_STEPS + 1):
            if (more := nudge.times(steps)) is None:
                break
            (miss,) = self._misses([{**edit, **more}], self._full)
            if miss > least - _WORTH_A_STEP / 2 * self._start or math.isinf(miss):
                break
            least, best = miss, {**edit, **more}
        return least, best

    def _misses(self, edits: Sequence[Changes], games: int) -> list[float]:
        """How far from fair each leaves the game. One that the game refuses is endlessly far."""
        misses = []
        for edit in edits:
            try:
                ((variant, tallies),) = self.variants.tallies([self.twin(edit)], games)
                misses.append(self._miss(variant, tallies))
            except InputError:
                misses.append(math.inf)
        return misses

    def _miss(self, variant: Variant, tallies: Sequence[Any]) -> float:
        concern, level = self.concern, Level(self.confidence)
        if _undecided_in(tallies) > self._undecided + _MORE_UNDECIDED:
            return math.inf
        is_fixed = self.request.seating == "fixed"
        balance = Balance(self.kind, self.subjects, variant.labels, tallies, is_fixed)
        if concern.kind in (concerns.ENTRANT, concerns.SEAT, concerns.PAIR):
            size = 2 if concern.kind == concerns.PAIR else 1
            gaps = balance.gaps(level).items()
            own = [gap.value for key, gap in gaps if len(key) == size and key != (FIRST_SEAT,)]
            return math.sqrt(sum(gap**2 for gap in own) / len(own)) if own else math.inf
        figure = balance.rows("summary", level)[0].figures.get(column_of(concern))
        return abs(figure.estimate.value - concern.fair) if figure else math.inf


def column_of(concern: Concern) -> str:
    """In the summary. Empty for a concern about win rates."""
    columns = {concerns.EDGE: "first_seat_edge", concerns.UNFINISHED: "unfinished_rate"}
    return concern.key[-1] if concern.kind == concerns.GROUP else columns.get(concern.kind, "")


def _undecided_in(tallies: Sequence[Any]) -> float:
    return float(sum(t.drawn + t.unfinished for t in tallies) / sum(t.games for t in tallies))
