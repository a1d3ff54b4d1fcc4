"""Which rules matter?"""

import functools
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from dicesim.engine.play.pairs import PairedTally
from dicesim.games import GameOption
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.plan import options
from dicesim.studies.plan.knobs import Knob, knobs_of, picked
from dicesim.studies.plan.options import Bots, Count, Names, RulesOption, SetOption
from dicesim.studies.results.claims import names_of
from dicesim.studies.results.differences import Differences
from dicesim.studies.results.findings import Findings, Rows, columns
from dicesim.studies.results.tallied import are_alike
from dicesim.studies.run.budget import Work
from dicesim.studies.run.inquiry import Inquiry, inquire, skipping
from dicesim.views.text.settings import as_typed, setting
from dicesim.views.text.words import in_words, listed

_ASPECTS = ("win", "seat", "length", "score")
_IDLE = "no game altered"
_FEWEST_GAMES = 200
_LENGTH_OVER_RATE = 2  # For the ranking, 2% of a mean length or score count as a point of win rate.


def sensitivity(
    game: GameOption,
    *,
    only: Names | None = None,
    kind: str | None = None,
    entrants: Names | None = None,
    players: Count | None = None,
    bots: Bots | None = None,
    exact: bool = False,
    repeat: Count | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    budget: float | str | None = None,
    confidence: float | str = 0.95,
    seed: Count = 0,
    rules: RulesOption | None = None,
    set: SetOption | None = None,
    seating: str = "rotate",
    threads: Count | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> Findings:
    """Nudge each number by a step and flip each option, on the same dice, and rank the effects.

    The other options are those of `sweep`.

    Args:
        game: A name from `list_games`, the path of a Python file, or a `Game`.
        only: The rules to try, as keys or their beginnings, in which * stands for anything.
        budget: Instead of `games`: how long it may take, such as "10m".

    >>> found = sensitivity("dice-wars", only="max_units", entrants="tempo,aggro", games=2000)
    >>> sorted(found.table["changed_to"])
    ['2', '4']
    """
    return inquire(Sensitivity, locals())


class _Change(NamedTuple):
    key: str
    old: Any
    new: Any

    def __str__(self) -> str:
        return f"{setting(self.key, self.new)} (from {as_typed(self.old)})"


class _Effect(NamedTuple):
    aspect: str
    subject: str
    before: float
    gap: Estimate
    among_subjects: Estimate  # allows for its being picked as the largest
    sure: float  # its least size that allows for the whole table, as a win rate; or 0


class Sensitivity(Inquiry):
    name, own_options, tables = "sensitivity", ("only",), ("table", "effects", "skipped")

    def __init__(self, given: Mapping[str, Any]) -> None:
        super().__init__(given)
        with self.study.files.in_use():
            knobs = knobs_of(self.request)
        only = self.asked["only"] = options.names_from(self.own["only"], "only")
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

    def find(self) -> tuple[dict[str, Rows], list[str]]:
        times = len(self.base.cells) * (len(self._changes) + 2 + len(_ASPECTS))
        work = Work(self.base.cells, times, self.cost_of(self.request.bots))
        games, everyone = self.settle([work], _FEWEST_GAMES), range(len(self._changes))
        twins = self._twins(everyone, range(games))
        self.note_unfinished([tally.before for tally in twins[0]])
        effects = [self._effects(number, twins[number]) for number in everyone]
        tops = self._measure_again(effects)
        order = sorted(everyone, key=lambda k: _rank(effects[k]), reverse=True)
        idle = [are_alike(*zip(*(tally[:2] for tally in row), strict=True)) for row in twins]
        rows = [self._row(k, effects[k], idle[k]) for k in order]
        every = [
            {**self._keys(k), "figure": e.aspect, "entrant": e.subject, "before": e.before}
            | columns("difference", e.gap, main=True)
            | {"flagged": e.sure > 0}
            for k in order
            for e in effects[k]
        ]
        findings = self._findings(effects, tops, rows)
        return {"table": rows, "effects": every, "skipped": self._skipped}, findings

    def _twins(self, numbers: Sequence[int], span: range) -> list[list[PairedTally]]:
        def cells(change: _Change) -> Any:
            return self.twin({change.key: change.new}).cells

        makers = [functools.partial(cells, self._changes[number]) for number in numbers]
        return self.ledger.twins(self.base, makers, span)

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
        fresh = self._twins(numbers, range(self.games, 2 * self.games)) if numbers else []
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
        if self.kind != "combat":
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
            claims = (1, rivals, rivals if aspect in flagged else len(figures) * len(self._changes))
            plain, among, whole = (
                differences.gap(before, after, intervals.jointly(level, n)) for n in claims
            )
            value = before.estimate.value
            scale = _LENGTH_OVER_RATE * (abs(value) or 1) if aspect in ("length", "score") else 1
            sure = max(whole.low, -whole.high, 0) / scale
            effects.append(_Effect(aspect, name, value, plain, among, sure * (sure > 1e-12)))
        return effects

    def _keys(self, number: int) -> dict[str, str]:
        key, old, new = self._changes[number]
        return {"rule": key, "value": as_typed(old), "changed_to": as_typed(new)}

    def _row(self, number: int, effects: Sequence[_Effect], is_idle: bool) -> dict[str, Any]:
        row: dict[str, Any] = {**self._keys(number), "entrant": _largest(effects, "win")[0].subject}
        for aspect in _ASPECTS:
            for effect in _largest(effects, aspect):
                row |= columns(f"{aspect}_effect", effect.among_subjects, main=aspect == "win")
        flagged = [
            aspect for aspect in _ASPECTS if any(e.sure for e in effects if e.aspect == aspect)
        ]
        verdict = ", ".join(flagged) or (_IDLE if is_idle else "no clear effect")
        return row | {"flagged": bool(flagged), "moves": verdict}

    def _findings(
        self, effects: Sequence[Sequence[_Effect]], tops: Mapping[str, int], rows: Rows
    ) -> list[str]:
        unit, findings = self.study.tallied.about.length_unit, []
        for aspect, number in tops.items():
            (top,) = _largest(effects[number], aspect)
            if not top.sure:
                continue
            others = (own for k, own in enumerate(effects) if k != number)
            rivals = [_size(effect) for own in others for effect in _largest(own, aspect)]
            most = " most" if intervals.exceeds_all(_size(top), rivals) else ""
            what, whose, scale = {
                "win": ("Win rates move", f" for {top.subject}", "points"),
                "seat": ("The first seat's edge moves", "", "points"),
                "length": ("Length moves", "", unit),
                "score": ("Scores move", f" for {top.subject}" * bool(top.subject), ""),
            }[aspect]
            what = "The odds move" if self.kind == "combat" else what
            findings.append(
                f"{what}{most} with {self._changes[number]}: "
                f"{in_words(top.among_subjects, scale, signed=True)}{whose}."
            )
        flagged = sum(row["flagged"] for row in rows)
        findings.append(f"{flagged:,} of {len(rows):,} changes have a clear effect.")
        busy = {row["rule"] for row in rows if row["moves"] != _IDLE}
        if idle := listed(row["rule"] for row in rows if row["rule"] not in busy):
            findings.append(f"No game was altered by {idle}.")
        if untried := listed(
            r["rule"] for r in self._skipped if all(r["rule"] != c.key for c in self._changes)
        ):
            findings.append(f"Not tried: {untried}. The table skipped says why.")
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
    return sorted(own, key=lambda effect: -round(abs(effect.gap.value), 12))[:1]


def _size(effect: _Effect) -> Estimate:
    """Whichever way it goes."""
    value, low, high = effect.among_subjects
    return Estimate(value, low, high) if value >= 0 else Estimate(-value, -high, -low)


def _rank(effects: Sequence[_Effect]) -> tuple[float, float]:
    return max(e.sure for e in effects), abs(_largest(effects, "win")[0].gap.value)
