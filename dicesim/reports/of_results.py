"""The report on stored results. Nothing is played."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from dicesim.batch.store import stored
from dicesim.batch.store.stored import Stored
from dicesim.errors import InputError
from dicesim.files.outputs import RUN_FILE
from dicesim.reports import chapter_parts, concerns, survival
from dicesim.reports.assumptions import assumptions_of
from dicesim.studies.results.answer import Answer
from dicesim.studies.results.plot_choice import installed_game
from dicesim.studies.robustness import Robustness
from dicesim.views.pages.report_page import Card, Chapter, Dossier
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
    weighed: list[tuple[float, Card]] = []
    count = 0
    for name, result in results.items():
        found = result.answer
        worst, left_out = concerns.worst_of(concerns.measures_of(found))
        count += len(worst) + left_out
        robustness = _robustness_of(result, results.values())
        for concern in worst:
            verdicts = survival.from_tables(concern, robustness)
            has_bots = any(found.request.get("bots", ()))
            shift = survival.shift_of(concern, robustness)
            card = survival.card_of(concern, verdicts, has_bots=has_bots, source=name, shift=shift)
            weighed.append((concern.weight, in_its_game(card, found, len(games) > 1)))
    cards = [card for _, card in sorted(weighed, key=lambda pair: -pair[0])[:MOST_CARDS]]
    others = [name for name, result in results.items() if not concerns.is_judged(result.answer)]
    remarks = []
    if count > len(cards):
        remarks.append(f"The tables hold {counted(count - len(cards), 'more finding')}.")
    if not cards and len(others) < len(results):
        remarks.append("The results that were judged show nothing wrong.")
    remarks += unjudged(others)
    lede = f"{counted(len(results), 'stored result')}. In brackets: each figure's interval."
    title = f"{games[0]}: how balanced is it?" if len(games) == 1 else "How balanced are the games?"
    return Dossier(title, lede, cards, remarks, _chapters(results), command)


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
            parts=[chapter_parts.part_of(result.answer)],
            notes=result.answer.notes,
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
    kinds = "Sweeps, fights, co-operative games and most studies are not judged here"
    return [f"{kinds}. See the chapters on {listed(names)}."] if names else []
