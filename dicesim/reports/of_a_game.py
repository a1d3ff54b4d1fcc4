"""The report on a game, which is played for it."""

import contextlib
import dataclasses
from collections.abc import Sequence
from typing import Any

from dicesim.errors import InputError
from dicesim.reports import chapter_parts, concerns, survival
from dicesim.reports.assumptions import assumptions_of
from dicesim.studies.figures.rows import Level
from dicesim.studies.impact import Impact
from dicesim.studies.plan.option_values import bots_from
from dicesim.studies.results.answer import Answer
from dicesim.studies.robustness import Robustness
from dicesim.studies.run.balance_study import BalanceStudy, Inapplicable
from dicesim.studies.run.ledger import open_ledger
from dicesim.studies.sweep import Sweep
from dicesim.verbs.balancing import ImpactOptions, ReportOptions, RobustnessOptions
from dicesim.views.pages.report_page import Chapter, Dossier, Part
from dicesim.views.text.words import counted, in_words, joined, listed


def _studies_beside(sweep: Sweep) -> dict[str, BalanceStudy[Any]]:
    """Those that apply. They choose their own games, in step with those of the main table."""
    given = vars(sweep.options) | {"game": sweep.layout.game, "kind": sweep.layout.kind.name}
    given |= {"games": None, "precision": None}
    studies: dict[str, BalanceStudy[Any]] = {}
    for study, model in ((Robustness, RobustnessOptions), (Impact, ImpactOptions)):
        own: Any = {f.name: given[f.name] for f in dataclasses.fields(model) if f.name in given}
        options: Any = model(**own)
        with contextlib.suppress(Inapplicable):
            studies[study.name] = study(options)
    return studies


def dossier_of(options: ReportOptions, command: str) -> Dossier:
    sweep = Sweep(options)
    sweep.layout.refuse_many_fights("a report")
    game, main, studies = sweep.layout.game, sweep.answer, _studies_beside(sweep)
    if main.kind.is_a_fight and bots_from(options.rivals, "rivals") not in (None, ["none"]):
        raise InputError("a fight has no bots, so there are no rivals to try.")
    with open_ledger(options) as ledger:
        sweep.play(ledger)
    robustness = studies.get("robustness")
    if isinstance(robustness, Robustness):
        robustness.usual = concerns.balance_of(main)
    for study in studies.values():
        study.share = main.request["games"] / (study.request.games or 1)
        with open_ledger(options) as ledger:
            study.play(ledger)
    found = {name: study.answer for name, study in studies.items()}
    every = [main, *found.values()]
    measures = [m for each in every for m in concerns.measures_of(each)]
    worst, left_out = concerns.worst_of(sorted(measures, key=lambda each: -each.weight))
    trials = robustness.played if isinstance(robustness, Robustness) else {}
    cards = [
        survival.card_of(
            concern,
            survival.from_tables(concern, found.get("robustness"))
            or survival.from_games(concern, trials, main.request["confidence"]),
            has_bots=bool(game.decisions),
            shift=survival.shift_of(concern, found.get("robustness")),
        )
        for concern in worst
    ]
    result = sweep.result()
    notes = (note for each in every for note in each.notes)
    chapter = Chapter(
        name="",
        title="",
        parts=[
            Part("Plots", pictures=chapter_parts.plots_of(main, result)),
            Part("Tables", blocks=chapter_parts.tables_of(main, result)),
            *(chapter_parts.part_of(each, headed=True) for each in reversed(found.values())),
        ],
        notes=list(dict.fromkeys(notes)),
        assumptions=assumptions_of(main, game),
    )
    remarks = []
    if left_out:
        remarks.append(f"The tables hold {counted(left_out, 'more finding')} of these kinds.")
    remarks += _verdict(main, has_concerns=bool(cards))
    remarks += _unsafe(found.get("robustness"), worst)
    title, caption = f"{main.about.title}: how balanced is it?", main.caption
    lede = joined(
        caption.footnote, f"In brackets: {caption.interval}s." if caption.confidence else ""
    )
    return Dossier(title, lede, cards, remarks, [chapter], command)


def _unsafe(robustness: Answer | None, shown: Sequence[concerns.Concern]) -> list[str]:
    """Of the findings that have no card, such as that an entrant is fair."""
    carded = {concern.claim.code for concern in shown if concern.claim}
    rows = robustness.tables["table"] if robustness else ()
    names = [
        r["finding"] for r in rows if r["better_play"] is not None and r["claim"] not in carded
    ]
    why = "since the entrants gain unequally from better play"
    return [f"It is unsafe to say that {listed(names)}, {why}."] if names else []


def _verdict(found: Answer, *, has_concerns: bool) -> list[str]:
    """What there is to say where no entrant is out of line."""
    point, level = found.points[0], Level(found.request["confidence"])
    rows = found.rows("table", point, level)
    if found.kind.is_a_fight:
        chances = (f"{row.keys['outcome']} {in_words(row.main[1].estimate)}" for row in rows)
        return [f"A fight has no fair share to judge by. Its outcomes: {', '.join(chances)}."]
    summary = found.rows("summary", point, level)[0]
    if "spread" not in summary.figures:
        return [f"All win or lose together, and they win {in_words(rows[0].main[1].estimate)}."]
    if has_concerns:
        return []
    bound = 100 * summary.figures["spread"].estimate.high
    return [
        f"These games show nothing wrong, and no entrant more than {bound:.2g} points from fair."
    ]
