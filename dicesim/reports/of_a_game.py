"""The report on a game, which is played for it."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any

from dicesim.errors import InputError
from dicesim.reports import chapter_parts, concerns, judging, survival, verdict
from dicesim.reports.advice.adviser import Adviser
from dicesim.reports.assumptions import assumptions_of
from dicesim.reports.concerns import Concern
from dicesim.reports.playing import Session
from dicesim.studies.impact import reading
from dicesim.studies.impact.banning import Impact
from dicesim.studies.plan.option_values import bots_from
from dicesim.studies.plan.request import Setup
from dicesim.studies.price.items import Item
from dicesim.studies.price.pricing import Price
from dicesim.studies.results.answer import Answer
from dicesim.studies.robustness import Robustness
from dicesim.studies.run.balance_study import BalanceStudy, Inapplicable
from dicesim.studies.run.ledger import open_ledger
from dicesim.studies.runaway import Runaway
from dicesim.verbs import VERBS
from dicesim.verbs.balancing import ReportOptions
from dicesim.views.pages.report_page import Advice, Card, Chapter, Dossier
from dicesim.views.text.words import capitalised, counted, joined, listed

_MOST_PRICED = 6

Studies = dict[str, BalanceStudy[Any]]


class _FewPrices(Price):
    """Training for each price would take minutes. A learned bot still sees what it pays."""

    def adjusted(self, setup: Setup) -> Setup:
        return setup.taught_here(adapts=False)


# Each with its share of what it plays on its own, in the order of play.
_STUDIES: dict[type[BalanceStudy[Any]], float] = {
    Impact: 0.15,
    _FewPrices: 0.15,
    Runaway: 0.5,
    Robustness: 0.15,
}


def dossier_of(options: ReportOptions, out: str) -> Dossier:
    session, studies = Session(options), Studies()
    main, game = session.main.answer, session.main.layout.game
    if main.kind.is_a_fight and bots_from(options.rivals, "rivals") not in (None, ["none"]):
        raise InputError("a fight has no bots, so there are no rivals to try.")
    for study in _STUDIES:
        with contextlib.suppress(Inapplicable):
            studies[study.name] = study(session.options_for(VERBS[study.name].model))
    with open_ledger(options) as ledger:
        session.crew = ledger.crew
        session.main.play(ledger)
        _play(session, studies)
        found = {name: study.answer for name, study in studies.items()}
        of_the_table = judging.measures_of(main)
        measures = [
            *of_the_table,
            *(m for each in found.values() for m in judging.measures_of(each)),
        ]
        worst, left_out = concerns.worst_of(_without_repeats(measures))
        advice, on_the_advice = _advice(session, studies.get("price"), worst)
    lines = verdict.of_the_rest(main, of_the_table, has_findings=bool(worst))
    if worst:
        lines.insert(0, verdict.of_the_findings(worst[0], worst[0].headline, len(worst)))
    remarks = (
        [f"The tables hold {counted(left_out, 'more finding')} of these kinds."] if left_out else []
    )
    remarks += _unsafe(found.get("robustness"), worst)
    parts = [
        chapter_parts.part_of(each, heading=capitalised(each.caption.question))
        for each in (main, *found.values())
    ]
    notes = chapter_parts.for_readers(n for each in (main, *found.values()) for n in each.notes)
    caption = main.caption
    brackets = f"In brackets: {caption.interval}s." if caption.confidence else ""
    return Dossier(
        title=f"{main.about.title}: how balanced is it?",
        lede=joined(caption.footnote, brackets),
        verdict=lines,
        advice=advice,
        on_the_advice=on_the_advice,
        cards=_cards(worst, studies.get("robustness"), main, has_bots=bool(game.decisions)),
        remarks=remarks,
        chapters=[Chapter("", "", parts, notes, assumptions_of(main, game))],
        command=session.command("report", {}, out=out),
    )


def _play(session: Session, studies: Studies) -> None:
    """One that turns out not to apply is dropped."""
    main = session.main.answer
    for name, study in list(studies.items()):
        if isinstance(study, Robustness):
            study.usual = concerns.balance_of(main, main.points[0])
        if isinstance(study, Price):
            study.items = _suspects(study.items, studies["impact"].answer)
        try:
            session.play(study, _STUDIES[type(study)])
        except Inapplicable:
            del studies[name]


def _suspects(items: Sequence[Item], impact: Answer) -> list[Item]:
    """In turn, the cards that cost most to do without, and those that are used least."""
    rows = [row for row in impact.tables["table"] if row["verdict"] != reading.NO_MOVE]
    in_turn = zip(rows, sorted(rows, key=lambda row: row["uses"]), strict=True)
    ranked: list[Item] = []
    for row in (row for pair in in_turn for row in pair):
        own = [item for item in items if row["feature"] in item.features]
        own = [item for item in own if row["entrant"] in item.owners] or own
        ranked += [item for item in own[:1] if item not in ranked]
    return (ranked or list(items))[:_MOST_PRICED]


def _without_repeats(measures: Sequence[Concern]) -> list[Concern]:
    """A card that is dead or too strong has its price in that finding's advice."""
    carded = {feature for each in measures if each.sign for _, feature in each.cards}
    return [m for m in measures if m.kind != concerns.MISPRICED or m.key[-1] not in carded]


def _advice(
    session: Session, prices: BalanceStudy[Any] | None, worst: Sequence[Concern]
) -> tuple[list[Advice], list[str]]:
    if not worst:
        return [], ["These games give no ground to change anything."]
    adviser = Adviser(session, prices if isinstance(prices, Price) else None)
    advice = adviser.advice_on(worst)
    how = "Each stands on its own, and was confirmed on fresh seeds. Its command plays it again."
    remarks = [how] if advice else []
    if problems := [concern.headline for concern in adviser.unmended]:
        remarks.append(f"No small edit was shown to mend this: {'; '.join(problems)}.")
    return advice, remarks or ["The findings are too slight, or too general, for a small edit."]


def _cards(
    worst: Sequence[Concern], study: BalanceStudy[Any] | None, main: Answer, *, has_bots: bool
) -> list[Card]:
    trials: Mapping[Any, Any] = study.played if isinstance(study, Robustness) else {}
    robustness = study.answer if study else None
    return [
        survival.card_of(
            concern,
            survival.from_tables(concern, robustness)
            or survival.from_games(concern, trials, main.request["confidence"]),
            has_bots=has_bots,
            shifts=survival.shifts_in(robustness),
        )
        for concern in worst
    ]


def _unsafe(robustness: Answer | None, shown: Sequence[Concern]) -> list[str]:
    """Of the findings that have no card, such as that an entrant is fair."""
    unsafe = survival.shifts_in(robustness).keys() - {c.claim.code for c in shown if c.claim}
    rows = robustness.tables["table"] if robustness else ()
    names = [row["finding"] for row in rows if row["claim"] in unsafe]
    why = "since the entrants gain unequally from better play"
    return [f"It is unsafe to say that {listed(names)}, {why}."] if names else []
