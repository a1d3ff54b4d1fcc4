"""The report on two sets of stored results: before and after."""

from collections.abc import Iterator
from pathlib import Path

from dicesim.batch.diff import Compared, compared_in, figures_block, section_of
from dicesim.errors import InputError
from dicesim.reports import chapter_parts, concerns
from dicesim.reports.assumptions import assumptions_of
from dicesim.reports.concerns import Concern
from dicesim.reports.of_results import MOST_CARDS, in_its_game, title_of, unjudged
from dicesim.studies.results.plot_choice import installed_game
from dicesim.studies.results.result import result_of
from dicesim.views.pages.report_page import MOST_ROWS, Card, Chapter, Dossier, Part
from dicesim.views.text.words import counted

_NEW, _REMAINS, _MENDED = "new", "still so", "mended"
_UNCLEAR, _TURNED, _GONE = "no longer clear", "now the other way", "gone"
_TONES = {_NEW: "firm", _REMAINS: "firm", _MENDED: "good", _TURNED: "shaky"}


def dossier_of(old: Path, new: Path, command: str) -> Dossier:
    compared = compared_in(old, new)
    both = [each for each in compared if each.sides]
    if not both:
        raise InputError(f"{old} and {new} hold no result of the same name.")
    games = list(dict.fromkeys(each.sides[1].answer.about.title for each in both))
    weighed = [entry for each in both for entry in _cards(each, len(games) > 1)]
    cards = [card for _, card in sorted(weighed, key=lambda pair: pair[0])[:MOST_CARDS]]
    changes = dict.fromkeys(str(change) for each in both for change in each.changes)
    remarks = [f"Changed: {'; '.join(changes)}."] if changes else []
    remarks += [f"{each.name} is only in {each.only_in}." for each in compared if each.only_in]
    if same := [each.name for each in both if _is_same(each)]:
        remarks.append(f"The same games before and after: {', '.join(same)}.")
    if len(weighed) > len(cards):
        remarks.append(f"The tables hold {counted(len(weighed) - len(cards), 'more finding')}.")
    changed = [each for each in both if not _is_same(each)]
    others = [e.name for e in changed if not all(concerns.is_judged(s.answer) for s in e.sides)]
    if not cards and len(others) < len(changed):
        remarks.append("The changed results that were judged show nothing wrong, before or after.")
    remarks += unjudged(others)
    title = f"{games[0]}: before and after" if len(games) == 1 else "Before and after"
    lede = f"Before: {old}. After: {new}. In brackets: each figure's interval."
    chapters = list(map(_chapter, changed))
    return Dossier(title, lede, cards, remarks, chapters, command)


def _is_same(compared: Compared) -> bool:
    return bool(compared.twins) and all(twins.is_same for twins in compared.twins)


def _cards(compared: Compared, among_several: bool) -> Iterator[tuple[tuple[bool, float], Card]]:
    """Each under its rank: what is wrong now comes first."""
    if _is_same(compared):
        return
    old, new = (concerns.measures_of(side.answer) for side in compared.sides)
    olds, news = ({concern.key: concern for concern in side} for side in (old, new))
    for key in dict.fromkeys(c.key for side in (new, old) for c in concerns.worst_of(side)[0]):
        was, now = olds.get(key), news.get(key)
        worst = now if now and now.is_wrong else was
        assert worst is not None
        before, after = (each.figure if each else "it is not there" for each in (was, now))
        size = f"Before, {before}. After, {after}{worst.context if worst is now else ''}."
        state, headline = _state(was, now), concerns.begun(worst.headline)
        card = Card(headline, size, state, _TONES.get(state, "plain"), source=compared.name)
        found = compared.sides[1].answer
        yield (worst is not now, -worst.weight), in_its_game(card, found, among_several)


def _state(was: Concern | None, now: Concern | None) -> str:
    if now is None:
        return _GONE
    if now.is_wrong:
        signs = {each.claim.sign if each and each.claim else 1 for each in (was, now)}
        return _REMAINS if was and was.is_wrong and len(signs) == 1 else _NEW
    if now.claim and was and was.claim and now.claim.sign == -was.claim.sign:
        return _TURNED
    return _MENDED if now.is_right else _UNCLEAR


def _chapter(compared: Compared) -> Chapter:
    before, after = compared.sides
    table = [figures_block(compared, MOST_ROWS)] if compared.twins else []
    sides = [
        Part(heading, result._caption.footnote, pictures=[chapter_parts.picture(result)])
        for heading, result in (
            ("Before", result_of(before.answer)),
            ("After", result_of(after.answer)),
        )
    ]
    return Chapter(
        name=compared.name,
        title=title_of(after),
        parts=[
            Part("", sentences=section_of(compared).lines),
            *sides,
            Part("What moved", blocks=table),
        ],
        notes=after.answer.notes,
        assumptions=assumptions_of(after.answer, installed_game(after.answer.request)),
    )
