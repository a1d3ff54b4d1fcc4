"""Takes the concerns in order, and confirms an edit for each until there are enough."""

import contextlib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from dicesim.engine.kernel.streams import key_for
from dicesim.engine.rules.model import help_of
from dicesim.errors import InputError
from dicesim.reports import concerns
from dicesim.reports.advice import card_edits, effects
from dicesim.reports.advice.rule_edits import RuleEdits
from dicesim.reports.concerns import Concern
from dicesim.reports.playing import Session
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.compare import Compare
from dicesim.studies.plan.cells import rotation_of
from dicesim.studies.plan.knobs import knobs_of
from dicesim.studies.price.pricing import Price
from dicesim.studies.results.findings import estimate_in
from dicesim.studies.run.budget import rounded
from dicesim.verbs.balancing import ImpactOptions, SensitivityOptions
from dicesim.verbs.playing import CompareOptions
from dicesim.views.pages.report_page import Advice
from dicesim.views.text.settings import as_typed, setting
from dicesim.views.text.words import capitalised, in_words

MOST_ADVICE = 3

_MOST_SEARCHES, _MOST_CARDS = 2, 3
# Of what each study plays on its own, and for a comparison, of the main table's games.
_TO_SEARCH, _TO_TRY_A_CARD, _TO_COMPARE = 0.2, 0.015, 0.15
_FEWEST_COMPARED = 400
_OF_THE_RULES = (concerns.ENTRANT, concerns.SEAT, concerns.EDGE, concerns.PAIR, concerns.GROUP)

Changes = Mapping[str, Any]


class Adviser:
    def __init__(self, session: Session, prices: Price | None) -> None:
        self._session, self._prices = session, prices
        layout = session.main.layout
        with layout.files.in_use():
            self._knobs = {knob.key: knob for knob in knobs_of(layout.requests[0])}
        self._seed = key_for(layout.requests[0].seed, [], "confirm").start % 10**6
        self._tried: list[Changes] = []
        self.unmended: list[Concern] = []

    def advice_on(self, worst: Sequence[Concern]) -> list[Advice]:
        """The best edit for each concern comes before the second best for any."""
        found: list[Advice] = []
        searches = [(concern, self._advice_for(concern)) for concern in _distinct(worst)]
        for is_first in (True, False):
            for concern, search in searches:
                room = min(MOST_ADVICE - len(found), 1 if is_first else MOST_ADVICE)
                own = list(itertools.islice(search, room))
                self.unmended += [concern] if is_first and room and not own else []
                found += own
        return found

    def _advice_for(self, concern: Concern) -> Iterator[Advice]:
        if concern.kind == concerns.MISPRICED:
            return self._on_a_price(concern)
        return self._on_a_card(concern) if concern.cards else self._on_the_rules(concern)

    def _on_the_rules(self, concern: Concern) -> Iterator[Advice]:
        search = RuleEdits(self._session.options_for(SensitivityOptions))
        search.concern = concern
        self._session.play(search, _TO_SEARCH)
        for changes in search.edits:
            compared = self._compared(changes)
            if compared and (effect := effects.on_the_concern(compared, concern)):
                yield self._advice(changes, concern, compared, *effect)

    def _on_a_price(self, concern: Concern) -> Iterator[Advice]:
        assert self._prices is not None
        (priced,) = (each for each in self._prices.priced if each.item.name == concern.key[-1])
        changes = self._moving(priced.item.at(priced.better_step).parts)
        gains = self._prices.gains_before_and_after(priced) if changes else None
        if not gains or not gains[0].sign or abs(gains[1].value) >= abs(gains[0].value):
            return
        if compared := self._compared(changes):
            old, new = (in_words(gain, self._prices.unit, signed=True) for gain in gains)
            effect = f"Against the best other move, taking it gains {old} now, and {new} then."
            yield self._advice(changes, concern, compared, effect)

    def _on_a_card(self, concern: Concern) -> Iterator[Advice]:
        (_, feature), labels = concern.cards[0], self._session.main.answer.points[0].labels
        names = {each.own_name(k, f) for each in labels for k in (0, -1) for f in each.features}
        edits = card_edits.edits_of(feature, sorted(names - {""}), list(self._knobs.values()))
        for priced in self._prices.priced if self._prices else ():
            if priced.item.features == (feature,) and priced.better_step * concern.sign > 0:
                edits.insert(0, self._moving(priced.item.at(priced.better_step).parts))
        tried = [(own, self._weight_of(concern, own)) for own in edits]
        ranked = sorted(
            (p for p in tried if p[1]), key=lambda p: concern.sign * p[1].value if p[1] else 0
        )
        for changes, _ in ranked[:1]:
            old, new = (self._weight_of(concern, own, is_fresh=True) for own in ({}, changes))
            if not old or not new or intervals.independent(old, new).sign != -concern.sign:
                return
            if compared := self._compared(changes):
                yield self._advice(changes, concern, compared, _of_a_card(concern, old, new))

    def _weight_of(
        self, concern: Concern, changes: Changes, *, is_fresh: bool = False
    ) -> Estimate | None:
        """What it costs to do without a strong card, or how often a dead one is used."""
        (entrant, feature), seed = concern.cards[0], {"seed": self._seed} if is_fresh else {}
        options = self._session.options_for(ImpactOptions, only=[feature], **seed)
        try:
            study = card_edits.ImpactUnder(options, changes, adapts=is_fresh)
            self._session.play(study, _TO_TRY_A_CARD)
        except InputError:  # The game refuses the edit, or breaks under it.
            return None
        row = next(row for row in study.answer.tables["table"] if row["entrant"] == entrant)
        if concern.kind == concerns.DEAD:
            return estimate_in(row, "uses", "uses_")
        return None if row["loss"] is None else estimate_in(row, "loss")

    def _moving(self, changes: Changes) -> dict[str, Any]:
        return {key: new for key, new in changes.items() if new != self._knobs[key].value}

    def _compared(self, changes: Changes) -> Compare | None:
        """None for an edit that has had its turn, or under which the game breaks."""
        if changes in self._tried:
            return None
        self._tried.append(changes)
        main = self._session.main
        games = max(_TO_COMPARE * main.answer.request["games"], _FEWEST_COMPARED)
        games = rounded(games, rotation_of(main.layout.cells(0)))
        given = {"change": changes, "games": games, "seed": self._seed}
        with contextlib.suppress(InputError):
            compared = Compare(self._session.options_for(CompareOptions, **given))
            compared.play(self._session.ledger())
            return compared
        return None

    def _advice(
        self,
        changes: Changes,
        concern: Concern,
        compared: Compare,
        effect: str,
        told: Sequence[effects.Moved] = (),
    ) -> Advice:
        knobs = [self._knobs[key] for key in changes]
        edits = (f"{k.key} from {as_typed(k.value)} to {as_typed(changes[k.key])}" for k in knobs)
        meanings = {k.key: help_of(k.field) for k in knobs if k.field and k.field.description}
        own = {"games": compared.answer.request["games"], "seed": self._seed}
        return Advice(
            change=f"Change {', and '.join(edits)}",
            problem=concern.headline,
            meaning=" ".join(f"{key}: {words.rstrip('.')}." for key, words in meanings.items()),
            effect=capitalised(effect),
            side_effects=effects.side_effects(compared, told),
            command=self._session.command(
                "compare", own, change=[setting(*p) for p in changes.items()]
            ),
        )


def _distinct(worst: Sequence[Concern]) -> list[Concern]:
    """One search serves all the win rates. Pairs get one only where the entrants are even."""
    chosen: dict[object, Concern] = {}
    has_entrants = any(each.kind in (concerns.ENTRANT, concerns.GROUP) for each in worst)
    has_groups = any(each.kind == concerns.GROUP for each in worst)
    for concern in worst:
        of_the_rules = [each for each in chosen.values() if each.kind in _OF_THE_RULES]
        is_covered = (concern.kind == concerns.PAIR and has_entrants) or (
            concern.kind == concerns.ENTRANT and has_groups
        )
        if concern.cards or concern.kind == concerns.MISPRICED:
            if len(chosen) - len(of_the_rules) < _MOST_CARDS:
                chosen.setdefault(concern.key[-1], concern)
        elif concern.kind != concerns.RUNAWAY and not is_covered:
            is_slight = abs(concern.gap.value) < concerns.MARGIN * min(1, 2 * (concern.fair or 1))
            if len(of_the_rules) < _MOST_SEARCHES and not is_slight:
                chosen.setdefault(concern.kind, concern)
    return list(chosen.values())


def _of_a_card(concern: Concern, old: Estimate, new: Estimate) -> str:
    if concern.kind == concerns.DEAD:
        was, now = (in_words(uses.times(100), "times") for uses in (old, new))
        return f"In 100 games it is used {was} now, and {now} then."
    was, now = (in_words(loss, "points") for loss in (old, new))
    return f"A player who may not use it loses {was} now, and {now} then."
