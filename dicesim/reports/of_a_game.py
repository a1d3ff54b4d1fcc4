"""The report on a game, which is played for it."""

import contextlib
from collections.abc import Mapping
from typing import Any

from dicesim.errors import InputError
from dicesim.reports import chapter_parts, concerns, survival
from dicesim.reports.assumptions import assumptions_of
from dicesim.studies.impact import Impact
from dicesim.studies.plan import options
from dicesim.studies.plan.study import Study
from dicesim.studies.results.findings import Found
from dicesim.studies.results.rows import Level
from dicesim.studies.results.showing import result_of
from dicesim.studies.results.tallied import Tallied
from dicesim.studies.robustness import Robustness
from dicesim.studies.run.driver import play_study
from dicesim.studies.run.inquiry import Inapplicable, Inquiry
from dicesim.studies.run.playing import Means
from dicesim.views.pages.report_page import Chapter, Dossier, Part
from dicesim.views.text.words import counted, in_words


def dossier_of(given: Mapping[str, Any], means: Means, command: str) -> Dossier:
    shared = {key: value for key, value in given.items() if key not in ("game", "kind", "rivals")}
    study = Study(given["kind"], given["game"], shared)
    study.refuse_many_fights("a report")
    # The studies choose their own games, in step with those of the main table.
    shared |= {"game": study.game, "kind": study.kind, "games": None, "precision": None}
    inquiries: dict[str, Inquiry] = {}
    for kind, own in ((Robustness, {"rivals": given["rivals"]}), (Impact, {})):
        with contextlib.suppress(Inapplicable):
            inquiries[kind.name] = kind(shared | own)
    if (
        options.bots_from(given["rivals"], "rivals") not in (None, ["none"])
        and study.kind == "combat"
    ):
        raise InputError("a fight has no bots, so there are no rivals to try.")
    with means.crew() as crew:
        play_study(study, crew, means.progress)
    main, robustness = study.finished(), inquiries.get("robustness")
    if isinstance(robustness, Robustness):
        robustness.usual = concerns.balance_of(main)
    found: dict[str, Found] = {}
    for name, inquiry in inquiries.items():
        inquiry.share = main.request["games"] / (inquiry.request.games or 1)
        found[name] = inquiry.run(means)

    every: list[Tallied | Found] = [main, *found.values()]
    measures = [m for each in every for m in concerns.measures_of(each)]
    worst, left_out = concerns.worst_of(sorted(measures, key=lambda each: -each.weight))
    trials = robustness.played if isinstance(robustness, Robustness) else {}
    cards = [
        survival.card_of(
            concern,
            survival.from_tables(concern, found.get("robustness"))
            or survival.from_games(concern, trials, main.request["confidence"]),
            has_bots=bool(study.game.decisions),
        )
        for concern in worst
    ]
    result = result_of(main, None, study.game)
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
        assumptions=assumptions_of(main, study.game),
    )
    remarks = []
    if left_out:
        remarks.append(f"The tables hold {counted(left_out, 'more finding')} of these kinds.")
    remarks += _verdict(main, has_concerns=bool(cards))
    title, caption = f"{main.about.title}: how balanced is it?", result._caption
    lede = caption.footnote + f" In brackets: {caption.interval}s." * bool(caption.confidence)
    return Dossier(title, lede, cards, remarks, [chapter], command)


def _verdict(found: Tallied, *, has_concerns: bool) -> list[str]:
    """What there is to say where no entrant is out of line."""
    point, level = found.points[0], Level(found.request["confidence"])
    rows = found.rows("table", point, level)
    if found.kind == "combat":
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
