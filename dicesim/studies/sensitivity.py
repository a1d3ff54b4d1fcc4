"""Which rules matter?"""

import functools
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from dicesim.engine.play.pairs import PairedTally
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.plan import option_values
from dicesim.studies.plan.knobs import Knob, picked
from dicesim.studies.plan.request import Setup
from dicesim.studies.results.claims import names_of
from dicesim.studies.results.differences import Differences
from dicesim.studies.results.findings import Finding, Rows, columns
from dicesim.studies.results.notes import are_alike
from dicesim.studies.results.view import CLAIMS, IS_RATE, Shape, View
from dicesim.studies.run.balance_study import BalanceStudy, Found, skipping
from dicesim.studies.run.budget import Work
from dicesim.verbs.balancing import SensitivityOptions
from dicesim.views.tables.table import AMOUNT, CHANGE, EDGE, Measure
from dicesim.views.text.settings import as_typed

_ASPECTS = ("win", "seat", "length", "score")
_AMOUNTS = ("length", "score")
_IDLE = "no game altered"
_FEWEST_GAMES = 200
_LENGTH_OVER_RATE = 2  # For the ranking, 2% of a mean length or score count as a point of win rate.


_CHANGE = "{subject[0]}={subject[2]} (from {subject[1]}): {size:+{unit}}"
_VIEW = View(
    question="which rules matter?",
    tables={
        "table": Shape(
            ("rule", "changed_to"),
            {
                "win_effect": Measure(EDGE, ""),
                "seat_effect": Measure(EDGE, "seat_"),
                "length_effect": Measure(CHANGE, "length_"),
                "score_effect": Measure(CHANGE, "score_"),
            },
            hidden=["flagged"],
        ),
        "effects": Shape(
            ("rule", "changed_to", "figure", "entrant"),
            {
                "before": Measure(AMOUNT, is_by_row=True),
                "difference": Measure(CHANGE, "", is_by_row=True),
            },
            title="Every effect",
        ),
        "skipped": Shape(("rule", "changed_to", "reason")),
    },
    sentences={
        "win": f"Win rates move with {_CHANGE} for {{entrant}}.",
        "win.most": f"Win rates move most with {_CHANGE} for {{entrant}}.",
        "odds": f"The odds move with {_CHANGE} for {{entrant}}.",
        "odds.most": f"The odds move most with {_CHANGE} for {{entrant}}.",
        "seat": f"The first seat's edge moves with {_CHANGE}.",
        "seat.most": f"The first seat's edge moves most with {_CHANGE}.",
        "length": f"Length moves with {_CHANGE}.",
        "length.most": f"Length moves most with {_CHANGE}.",
        "score": f"Scores move with {_CHANGE} for {{entrant}}.",
        "score.most": f"Scores move most with {_CHANGE} for {{entrant}}.",
        "all scores": f"Scores move with {_CHANGE}.",
        "all scores.most": f"Scores move most with {_CHANGE}.",
        "count": "{flagged:,} of {changes:,} changes have a clear effect.",
        "idle": "No game was altered by {subject:listed}.",
        "skipped": "Not tried: {subject:listed}. The table skipped says why.",
    },
    plot="study_plots:sensitivity",
    each="change",
    remark="The win effect is that of the entrant that moves most.",
    guarded=[
        "effects"
    ],  # The main table shows only the largest of several, which may trade places.
)


class _Change(NamedTuple):
    key: str
    old: Any
    new: Any


class _Effect(NamedTuple):
    aspect: str
    subject: str
    before: float
    gap: Estimate  # with an interval that holds among so many `claims` at once
    claims: int
    sure: float  # its least size, as a win rate; or 0


class Sensitivity(BalanceStudy[SensitivityOptions]):
    name, view = "sensitivity", _VIEW

    def adjusted(self, setup: Setup) -> Setup:
        return setup.taught_here(adapts=False)

    def prepare(self) -> None:
        if self.kind.is_a_fight and not self.layout.answer.points[0].labels[0].endings:
            raise self.refusal("its fight returns no outcome. For its numbers, use sweep")
        knobs = self.knobs()
        only = self.asked["only"] = option_values.names_from(self.options.only, "only")
        self._changes: list[_Change] = []
        self._labels, self._skipped = [], Rows()
        for knob in _chosen(knobs, only):
            if knob.value is None:
                reason = "it is unset. Give it a value with --set."
                self._skipped.append({"rule": knob.key, "changed_to": "", "reason": reason})
            for new in knob.others:
                with skipping(self._skipped, rule=knob.key, changed_to=as_typed(new)):
                    self._labels.append(self.twin({knob.key: new}).labels)
                    self._changes.append(_Change(knob.key, knob.value, new))
        if not self._changes:
            why = f": {self._skipped[0]['reason'].rstrip('.')}" if self._skipped else ""
            raise self.refusal(f"it has no number or option to change{why}")
        if self.game.own_numbers and not only:
            own = knobs[-1].key.split(".")[:2]
            self.notes.append(f"the entrants' own numbers are left out. Try --only {'.'.join(own)}")

    def find(self) -> Found:
        times = len(self.base.cells) * (len(self._changes) + 2 + len(_ASPECTS))
        work = Work(self.base.cells, times, self.cost_of(self.request.bots))
        games, everyone = self.settle([work], _FEWEST_GAMES), range(len(self._changes))
        twins = self._twins(everyone, range(games))
        self.warn_of(self.base, [tally.before for tally in twins[0]])
        effects = [self._effects(number, twins[number]) for number in everyone]
        tops = self._measure_again(effects)
        order = sorted(everyone, key=lambda k: _rank(effects[k]), reverse=True)
        idle = [are_alike(*zip(*(tally[:2] for tally in row), strict=True)) for row in twins]
        rows = [self._row(k, effects[k], idle[k]) for k in order]
        every = [
            {**self._keys(k), "figure": e.aspect, "entrant": e.subject, "before": e.before}
            | columns("difference", e.gap)
            | {"flagged": e.sure > 0, CLAIMS: e.claims, IS_RATE: e.aspect not in _AMOUNTS}
            for k in order
            for e in effects[k]
        ]
        findings = self._findings(effects, tops, rows)
        return {"table": rows, "effects": every, "skipped": self._skipped}, findings

    def _twins(self, numbers: Sequence[int], span: range) -> list[list[PairedTally]]:
        def cells(change: _Change) -> Any:
            return self.twin({change.key: change.new}).cells

        makers = [functools.partial(cells, self._changes[number]) for number in numbers]
        return self.variants.twins(self.base, makers, span)

    def _measure_again(self, effects: list[list[_Effect]]) -> dict[str, int]:
        """The change that moves each aspect most. The largest of many effects is too large, so
        those changes' effects are replaced by those of other games.
        """
        tops = {}
        for aspect in _ASPECTS:
            sizes = [
                max((abs(e.gap.value) for e in own if e.aspect == aspect and e.sure), default=0)
                for own in effects
            ]
            if max(sizes):
                tops[aspect] = sizes.index(max(sizes))
        numbers = sorted(set(tops.values()))
        fresh = self._twins(numbers, range(self.games, 2 * self.games))
        for number, tallies in zip(numbers, fresh, strict=True):
            flagged = {effect.aspect for effect in effects[number] if effect.sure}
            effects[number] = self._effects(number, tallies, flagged)
        return tops

    def _effects(
        self, number: int, tallies: Sequence[PairedTally], flagged: Collection[str] = ()
    ) -> list[_Effect]:
        """An aspect that other games have `flagged` has passed the whole table's test already."""
        level, labels = self.confidence, (self.base.labels, self._labels[number])
        differences, figures = Differences(self.kind, labels, tallies, level), []
        pairs = differences.pairs(self.subjects, level)
        for name, (old, new) in zip(names_of([old for old, _ in pairs]), pairs, strict=True):
            figures.append(("win", name, old.main[1], new.main[1]))
        if not self.kind.is_a_fight:
            ((old, new),) = differences.pairs("summary", level)
            for aspect, column in (("seat", "first_seat_edge"), ("length", "mean_length")):
                is_told = aspect == "seat" and self.subjects == "seats" and len(pairs) == 2
                if column in old.figures and column in new.figures and not is_told:
                    figures.append((aspect, "", old.figures[column], new.figures[column]))
            pairs = differences.pairs("overall", level)
            names = [""] if self.subjects == "seats" else names_of([old for old, _ in pairs])
            for name, (old, new) in zip(names, pairs, strict=False):  # Of copies, one will do.
                if "mean_score" in old.figures:
                    figures.append(
                        ("score", name, old.figures["mean_score"], new.figures["mean_score"])
                    )
        effects = []
        for aspect, name, before, after in figures:
            rivals = sum(other == aspect for other, *_ in figures)
            claims = rivals if aspect in flagged else len(figures) * len(self._changes)
            gap = differences.gap(before, after, intervals.jointly(level, claims))
            value = before.estimate.value
            scale = _LENGTH_OVER_RATE * (abs(value) or 1) if aspect in _AMOUNTS else 1
            sure = max(gap.low, -gap.high, 0) / scale
            effects.append(_Effect(aspect, name, value, gap, claims, sure if sure > 1e-12 else 0))
        return effects

    def _keys(self, number: int) -> dict[str, str]:
        key, old, new = self._changes[number]
        return {"rule": key, "value": as_typed(old), "changed_to": as_typed(new)}

    def _row(self, number: int, effects: Sequence[_Effect], is_idle: bool) -> dict[str, Any]:
        row: dict[str, Any] = {**self._keys(number), "entrant": _largest(effects, "win")[0].subject}
        for aspect in _ASPECTS:
            for effect in _largest(effects, aspect):
                bounds = "" if aspect == "win" else f"{aspect}_"
                row |= columns(f"{aspect}_effect", effect.gap, bounds)
        flagged = [
            aspect for aspect in _ASPECTS if any(e.sure for e in effects if e.aspect == aspect)
        ]
        verdict = ", ".join(flagged) or (_IDLE if is_idle else "no clear effect")
        claims = _largest(effects, "win")[0].claims
        return row | {"flagged": bool(flagged), "moves": verdict, CLAIMS: claims}

    def _findings(
        self, effects: Sequence[Sequence[_Effect]], tops: Mapping[str, int], rows: Rows
    ) -> list[Finding]:
        findings = []
        for aspect, number in tops.items():
            (top,) = _largest(effects[number], aspect)
            if not top.sure:
                continue
            others = (own for k, own in enumerate(effects) if k != number)
            rivals = [_size(effect) for own in others for effect in _largest(own, aspect)]
            verdict = "most" if intervals.exceeds_all(_size(top), rivals) else ""
            kind = "odds" if self.kind.is_a_fight else aspect
            kind = "all scores" if aspect == "score" and not top.subject else kind
            unit = {"length": self.answer.about.length_unit, "score": ""}.get(aspect, "points")
            change, facts = self._keys(number).values(), {"entrant": top.subject, "unit": unit}
            findings.append(Finding(kind, list(change), top.gap, verdict, facts))
        counts = {"flagged": sum(row["flagged"] for row in rows), "changes": len(rows)}
        findings.append(Finding("count", facts=counts))
        busy = {row["rule"] for row in rows if row["moves"] != _IDLE}
        tried = {change.key for change in self._changes}
        if idle := [row["rule"] for row in rows if row["rule"] not in busy]:
            findings.append(Finding("idle", idle))
        if untried := [row["rule"] for row in self._skipped if row["rule"] not in tried]:
            findings.append(Finding("skipped", untried))
        return findings


def _chosen(knobs: Sequence[Knob], only: Sequence[str] | None) -> list[Knob]:
    """A table's empty cells and its choices are tried only if they are named in full."""
    if not only:
        return [knob for knob in knobs if knob.is_usual]
    keys, named = picked([knob.key for knob in knobs], only, "rule"), set(map(str.casefold, only))

    def is_filled(knob: Knob) -> bool:
        return knob.is_usual or (type(knob.value) in (int, float, list) and bool(knob.value))

    return [k for k in knobs if k.key in keys and (is_filled(k) or k.key.casefold() in named)]


def _largest(effects: Sequence[_Effect], aspect: str) -> list[_Effect]:
    """One, or none."""
    own = [effect for effect in effects if effect.aspect == aspect]
    return sorted(own, key=lambda effect: (not effect.sure, -round(abs(effect.gap.value), 12)))[:1]


def _size(effect: _Effect) -> Estimate:
    """Whichever way it goes."""
    value, low, high = effect.gap
    return Estimate(value, low, high) if value >= 0 else Estimate(-value, -high, -low)


def _rank(effects: Sequence[_Effect]) -> tuple[float, float]:
    return max(e.sure for e in effects), abs(_largest(effects, "win")[0].gap.value)
