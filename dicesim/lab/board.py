"""The live table: each figure under the default rules, beside the same under the changed ones."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from dicesim.studies.figures.game_tables import fair_share
from dicesim.studies.figures.rows import Figure, Level, Row
from dicesim.studies.results.claims import names_of
from dicesim.studies.results.differences import Differences
from dicesim.studies.results.notes import unfinished_notes
from dicesim.studies.run.layout import Layout
from dicesim.views.pages.rendering import fragment
from dicesim.views.tables.table import label_of
from dicesim.views.text.number_format import figure, places_for, with_margin
from dicesim.views.text.words import joined

_MOST_ROWS = 12
_SUMMARY = ("first_seat_edge", "draw_rate", "unfinished_rate", "mean_length")


class _Row(NamedTuple):
    name: str
    old: str
    new: str
    difference: str
    bars: tuple[float, ...] = ()  # their widths, in percent


def board_of(
    usual: Layout, study: Layout, differences: Differences | None, *, is_final: bool
) -> str:
    answer, subjects = study.answer, _subjects(study)
    level = Level(answer.request["confidence"])
    if differences:
        pairs = [differences.pairs(name, level.confidence) for name in (subjects, "summary")]
        sides = [[[pair[k] for pair in own] for own in pairs] for k in (0, 1)]
    else:
        sides = [
            [s.answer.rows(name, s.answer.points[0], level) for name in (_subjects(s), "summary")]
            for s in (usual, study)
        ]
    (olds, old_rest), (news, new_rest) = (_figures(study, *own) for own in sides)
    names = list(news)
    if len(names) > _MOST_ROWS:
        names = sorted(names, key=lambda name: -_value(news[name]))[:_MOST_ROWS]
    fair = 0 if study.kind.is_a_fight else fair_share(answer.tallies, subjects)
    scale = 100 / min(1, max([2 * fair, *map(_value, (*olds.values(), *news.values()))]) or 1)

    def row(name: str, old: Figure | None, new: Figure, *bars: float) -> _Row:
        gap = differences.gap(old, new) if differences and old else None
        moved = gap and new._replace(estimate=gap, unit=new.unit._replace(is_signed=True))
        return _Row(name, _text(old), _text(new), _text(moved), bars)

    rows = [
        row(name, olds.get(name), news[name], *(scale * _value(s.get(name)) for s in (olds, news)))
        for name in names
    ]
    rows += [
        row(label_of(name), old_rest.get(name), now)
        for name, now in new_rest.items()
        if _value(now) or _value(old_rest.get(name))
    ]
    played = answer.request | {"games": min(tally.games for tally in answer.tallies)}
    caption = dataclasses.replace(answer, request=played).caption
    remarks = [
        joined(caption.footnote, f"±: the {caption.interval}." if caption.confidence else "")
    ]
    if differences:
        remarks.append("The difference is between games on the same dice.")
    if len(names) < len(news):
        remarks.append(f"The best {len(names)} of {len(news):,}.")
    remarks += [f"Warning: {note}" for note in (*answer.notes, *unfinished_notes(answer.tallies))]
    remarks += [f"{f} has changed. Run the cell again to play it." for f in study.files.edited()]
    remarks.append("Done." if is_final else "Playing more...")
    title, mark = f"{caption.title}: {caption.question}", scale * fair if fair < 1 else 0
    return fragment("board", title=title, rows=rows, fair=mark, remarks=remarks)


def _subjects(study: Layout) -> str:
    return study.kind.subjects(study.answer.points[0].labels[0])


def _figures(
    study: Layout, rows: Sequence[Row], summary: Sequence[Row]
) -> tuple[dict[str, Figure], dict[str, Figure]]:
    """The main rates, and the figures of the summary."""
    rates = dict(zip(names_of(rows), (row.main[1] for row in rows), strict=True))
    rates = {name: rate for name, rate in rates.items() if rate.unit.is_rate}
    rest = {
        name: value
        for row in summary
        for name, value in row.figures.items()
        if name in _SUMMARY or study.kind.is_a_fight
    }
    return rates, rest


def _value(shown: Figure | None) -> float:
    return shown.estimate.value if shown else 0


def _text(shown: Figure | None) -> str:
    if shown is None:
        return ""
    estimate, percent = shown.estimate, shown.unit.is_rate
    places = min(2, places_for([estimate.high - estimate.low], percent=percent) or 2)
    value = figure(estimate.value, places, **shown.unit.style)
    return (
        with_margin(value, estimate.margin, places, percent=percent) if estimate.margin else value
    )
