"""The report on stored results. Nothing is played."""

import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from dicesim.batch.store import stored
from dicesim.batch.store.stored import Stored
from dicesim.errors import InputError
from dicesim.files.outputs import RUN_FILE
from dicesim.reports import chapter_parts, concerns, judging, survival, verdict
from dicesim.reports.assumptions import assumptions_of
from dicesim.reports.concerns import Concern
from dicesim.stats.verdicts import PASS
from dicesim.studies.results.answer import Answer
from dicesim.studies.results.plot_choice import installed_game
from dicesim.studies.robustness import Robustness
from dicesim.studies.tune import reading as tune
from dicesim.views.pages.report_page import Advice, Card, Chapter, Dossier
from dicesim.views.text.words import counted, listed

MOST_CARDS = 15
_SAME_TABLE = ("game", "version", "kind", "entrants", "bots", "seating", "rules")


def results_in(folder: Path) -> dict[str, Stored]:
    folders = stored.results_in(folder)
    if not folders:
        raise InputError(f"{folder} holds no result: {RUN_FILE} is missing.")
    return {name: stored.read_whole(folders[name]) for name in sorted(folders)}


def dossier_of(folder: Path, command: str) -> Dossier:
    results = results_in(folder)
    games = list(dict.fromkeys(each.answer.about.title for each in results.values()))
    carded: list[tuple[Concern, Card]] = []
    every, count = list[Concern](), 0
    for name, result in results.items():
        found, robustness = result.answer, _robustness_of(result, results.values())
        every += (measures := judging.of_the_game(found))
        worst, left_out = concerns.worst_of(measures)
        count += len(worst) + left_out
        has_bots, shifts = any(found.request.get("bots", ())), survival.shifts_in(robustness)
        for concern in worst:
            verdicts = survival.from_tables(concern, robustness)
            card = survival.card_of(
                concern, verdicts, has_bots=has_bots, source=name, shifts=shifts
            )
            carded.append((concern, in_its_game(card, found, len(games) > 1)))
    carded = _worst_of_each(carded)
    others = [name for name, result in results.items() if not judging.is_judged(result.answer)]
    lines = [verdict.of_the_findings(c, card.headline, len(carded)) for c, card in carded[:1]]
    lines = lines or verdict.of_the_doubt(every, has_findings=False)
    remarks = []
    if count > len(carded):
        remarks.append(f"The tables hold {counted(count - len(carded), 'more finding')}.")
    advice = [each for name, result in results.items() for each in _advice_in(name, result)]
    search = "These results hold no search for a change. A report on the game itself makes one."
    return Dossier(
        title=f"{games[0]}: how balanced is it?"
        if len(games) == 1
        else "How balanced are the games?",
        lede=f"{counted(len(results), 'stored result')}. In brackets: each figure's interval.",
        verdict=lines or ["These results show no fault, but they do not tell if the game is fair."],
        advice=advice,
        on_the_advice=[] if advice else [search],
        cards=[card for _, card in carded],
        remarks=remarks + unjudged(others),
        chapters=_chapters(results),
        command=command,
    )


def _worst_of_each(carded: Sequence[tuple[Concern, Card]]) -> list[tuple[Concern, Card]]:
    """Each result's worst finding has a place before any result's second."""
    seen, ranked = Counter[str](), []
    for concern, card in carded:
        seen[card.source] += 1
        ranked.append((seen[card.source], -concern.weight))
    kept = sorted(range(len(carded)), key=ranked.__getitem__)[:MOST_CARDS]
    return sorted((carded[k] for k in kept), key=lambda pair: -pair[0].weight)


def _advice_in(name: str, result: Stored) -> list[Advice]:
    """Of a stored search for an edit, or for prices."""
    found, command = result.answer, shlex.join(["dicesim", "run", f"{name}.toml"])
    sentences = chapter_parts.for_readers(found.sentences)
    if found.view is tune.VIEW:
        best = found.tables["table"][0]
        if best["size"] and best["verdict"] == tune.WORDS[PASS]:
            change = f"{found.about.title}: set {best['edit']}"
            return [Advice(change, "", "", " ".join(sentences[:-1]), "", command)]
    rows = found.tables.get("confirmed", ())
    if edits := listed(f"{row['item']} at {row['price']:g}" for row in rows):
        change = f"{found.about.title}: price {edits}"
        return [Advice(change, "", "", "Confirmed together on fresh seeds.", "", command)]
    return []


def in_its_game(card: Card, found: Answer, among_several: bool) -> Card:
    """With what it holds for, since that differs from result to result."""
    headline = f"{found.about.title}: {card.headline}" if among_several else card.headline
    return card._replace(headline=headline, details=[*card.details, found.caption.footnote])


def title_of(result: Stored) -> str:
    caption = result.answer.caption
    return f"{caption.title}: {result.title or caption.question}"


def _chapters(results: Mapping[str, Stored]) -> list[Chapter]:
    return [
        Chapter(
            name=name,
            title=title_of(result),
            parts=[chapter_parts.part_of(result.answer, result.show)],
            notes=chapter_parts.for_readers(result.answer.notes),
            assumptions=assumptions_of(result.answer, installed_game(result.answer.request)),
            command=shlex.join(["dicesim", "run", f"{name}.toml"]),
        )
        for name, result in results.items()
    ]


def _robustness_of(result: Stored, every: Iterable[Stored]) -> Answer | None:
    def table(each: Stored) -> list[object]:
        return [each.data_files, *map(each.answer.request.get, _SAME_TABLE)]

    alike = (each.answer for each in every if table(each) == table(result))
    return next((f for f in alike if f.view is Robustness.view), None)


def unjudged(names: Sequence[str]) -> list[str]:
    kinds = "Fights, co-operative games and some studies are not judged here"
    return [f"{kinds}. See the chapters on {listed(names)}."] if names else []
