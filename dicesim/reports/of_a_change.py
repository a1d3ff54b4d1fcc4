"""The report on two sets of stored results: before and after."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from dicesim.batch.diff import Compared, compared_in, figures_block, has_moved
from dicesim.batch.gate.drift import Place
from dicesim.batch.gate.request_changes import ONLY_THE_CODE, Change
from dicesim.errors import InputError
from dicesim.reports import chapter_parts, concerns, judging, leads, verdict
from dicesim.reports.assumptions import assumptions_of
from dicesim.reports.concerns import Concern
from dicesim.reports.of_results import MOST_CARDS, in_its_game, title_of, unjudged
from dicesim.stats import intervals
from dicesim.studies.results.plot_choice import installed_game
from dicesim.views.pages.rendering import pictures_of
from dicesim.views.pages.report_page import MOST_ROWS, Card, Chapter, Dossier, Part
from dicesim.views.text.for_readers import figure_in_words
from dicesim.views.text.words import capitalised, counted, listed

BETTER, WORSE, NEW, UNCHANGED = "better", "worse", "new", "unchanged"
_TONES = {NEW: "firm", WORSE: "firm", BETTER: "good", UNCHANGED: "plain"}  # in order of urgency
_MOST_CHANGES = 8


class _Judged(NamedTuple):
    card: Card
    weight: float


def dossier_of(old: Path, new: Path, command: str) -> Dossier:
    compared = compared_in(old, new)
    both = [each for each in compared if each.sides]
    if not both:
        raise InputError(f"{old} and {new} hold no result of the same name.")
    games = list(dict.fromkeys(each.sides[1].answer.about.title for each in both))
    changed = [each for each in both if not _is_same(each)]
    judged = [entry for each in changed for entry in _cards(each, len(games) > 1)]
    judged.sort(key=lambda each: (each.card.badge not in (NEW, WORSE), -each.weight))
    cards = [each.card for each in judged[:MOST_CARDS]]
    remarks = [f"{each.name} is only in {each.only_in}." for each in compared if each.only_in]
    if same := [each.name for each in both if _is_same(each)]:
        remarks.append(f"The same games before and after: {', '.join(same)}.")
    if len(judged) > len(cards):
        remarks.append(f"The tables hold {counted(len(judged) - len(cards), 'more finding')}.")
    others = [e.name for e in changed if not all(judging.is_judged(s.answer) for s in e.sides)]
    return Dossier(
        title=f"{games[0]}: before and after" if len(games) == 1 else "Before and after",
        lede=f"Before: {old}. After: {new}. In brackets: each figure's interval.",
        verdict=[*_what_changed(changed), *_verdict(changed, [each.card for each in judged])],
        cards=cards,
        remarks=remarks + unjudged(others),
        chapters=list(map(_chapter, changed)),
        command=command,
    )


def _is_same(compared: Compared) -> bool:
    return bool(compared.twins) and all(twins.is_same for twins in compared.twins)


def _in_words(change: Change) -> str:
    if change.what.startswith("file "):
        return f"The {change.what} has changed."
    what = f"the {change.what}" if change.what.startswith("rule ") else change.what
    return f"{capitalised(what)} went from {change.old} to {change.new}."


def _what_changed(changed: Sequence[Compared]) -> list[str]:
    """The rules first."""
    changes = dict.fromkeys(change for each in changed for change in each.changes)
    lines = list(map(_in_words, sorted(changes, key=lambda c: not c.what.startswith("rule "))))
    if lines[_MOST_CHANGES:]:
        lines[_MOST_CHANGES:] = [
            f"The chapters list {counted(len(lines) - _MOST_CHANGES, 'more change')}."
        ]
    return lines or [ONLY_THE_CODE if changed else "Nothing has changed."]


def _verdict(changed: Sequence[Compared], cards: Sequence[Card]) -> list[str]:
    if not cards:
        measures = [m for each in changed for m in judging.measures_of(each.sides[1].answer)]
        return verdict.of_the_doubt(measures, has_findings=False)
    counts = Counter(card.badge for card in cards)
    tally = listed(f"{counts[badge]} {badge}" for badge in _TONES if counts[badge])
    return [f"Of {counted(len(cards), 'problem')}, before or after: {tally}."]


def _cards(compared: Compared, among_several: bool) -> Iterator[_Judged]:
    old, new = (judging.measures_of(side.answer) for side in compared.sides)
    olds, news = ({concern.key: concern for concern in side} for side in (old, new))
    for key in dict.fromkeys(c.key for side in (new, old) for c in concerns.worst_of(side)[0]):
        was, now = olds.get(key), news.get(key)
        worst = now if now and now.sign else was
        assert worst is not None
        before, after = (each.figure if each else "it is not there" for each in (was, now))
        size = f"Before, {before}. After, {after}{worst.context if worst is now else ''}."
        state = state_of(was, now)
        card = Card(
            concerns.begun(worst.headline), size, state, _TONES[state], source=compared.name
        )
        yield _Judged(in_its_game(card, compared.sides[1].answer, among_several), worst.weight)


def state_of(was: Concern | None, now: Concern | None) -> str:
    """By its figures alone: a problem is unchanged unless they differ by more than chance."""
    if was is None or now is None:
        return NEW if now else BETTER
    sign = now.sign or was.sign
    moved = intervals.independent(was.gap, now.gap).sign * sign
    if not moved:
        return UNCHANGED
    if moved > 0:
        return WORSE if was.sign == sign else NEW
    has_overshot = now.gap.value * sign < 0 and abs(now.gap.value) > abs(was.gap.value)
    return WORSE if has_overshot and now.kind != concerns.DEAD else BETTER


def _named(place: Place) -> str:
    return concerns.begun(figure_in_words(dict(place.row), place.column))


def _chapter(compared: Compared) -> Chapter:
    before, after = (side.answer for side in compared.sides)
    shown = [leads.lead_of(side.answer, compared.sides[1].show) for side in compared.sides]
    pictures = pictures_of(*map(chapter_parts.drawing, (before, after), shown))
    sides = [
        Part(heading, found.caption.footnote, pictures=[picture])
        for heading, found, picture in zip(
            ("Before", "After"), (before, after), pictures, strict=True
        )
    ]
    both = [twins for twins in compared.twins if twins.old and twins.new]
    moved = f"{sum(map(has_moved, both)):,} of {len(both):,} figures moved by more than chance."
    lines = [*map(_in_words, compared.changes), moved]
    for word, lone in (("New", lambda t: not t.old), ("Gone", lambda t: not t.new)):
        if names := [_named(twins.place) for twins in filter(lone, compared.twins)]:
            lines.append(f"{word}: {listed(names)}.")
    block = figures_block(compared, MOST_ROWS, _named)
    block = dataclasses.replace(
        block, title="What moved", header=["figure", "before", "after", *block.header[3:]]
    )
    return Chapter(
        name=compared.name,
        title=title_of(compared.sides[1]),
        parts=[Part("", sentences=lines), *sides, Part("", blocks=[block] if both else [])],
        notes=chapter_parts.for_readers(after.notes),
        assumptions=assumptions_of(after, installed_game(after.request)),
    )
