"""The live table: each figure under the default rules, beside the same under the changed ones."""

import dataclasses
from typing import NamedTuple

from dicesim.studies.figures.game_tables import fair_share
from dicesim.studies.figures.rows import Figure, Level
from dicesim.studies.results.claims import names_of
from dicesim.studies.results.notes import unfinished_notes
from dicesim.studies.run.layout import Layout
from dicesim.views.pages.rendering import fragment
from dicesim.views.tables.table import label_of
from dicesim.views.text.number_format import figure, places_for
from dicesim.views.text.words import joined

_MOST_ROWS = 12
_SUMMARY = ("first_seat_edge", "draw_rate", "unfinished_rate", "mean_length")


class _Row(NamedTuple):
    name: str
    old: str
    new: str
    bars: tuple[float, ...] = ()  # their widths, in percent


def board_of(usual: Layout, study: Layout, *, is_final: bool) -> str:
    (olds, old_rest), (news, new_rest) = _figures(usual), _figures(study)
    names, answer = list(news), study.answer
    if len(names) > _MOST_ROWS:
        names = sorted(names, key=lambda name: -_value(news[name]))[:_MOST_ROWS]
    fair = 0 if study.kind.is_a_fight else fair_share(answer.tallies, _subjects(study))
    scale = 100 / min(1, max(2 * fair, *map(_value, (*olds.values(), *news.values()))))
    rows = []
    for name in names:
        old, new = olds.get(name), news[name]
        rows.append(_Row(name, _text(old), _text(new), (scale * _value(old), scale * _value(new))))
    rows += [
        _Row(label_of(name), _text(old_rest.get(name)), _text(now))
        for name, now in new_rest.items()
        if _value(now) or _value(old_rest.get(name))
    ]
    played = answer.request | {"games": min(tally.games for tally in answer.tallies)}
    caption = dataclasses.replace(answer, request=played).caption
    remarks = [
        joined(caption.footnote, f"±: the {caption.interval}." if caption.confidence else "")
    ]
    if len(names) < len(news):
        remarks.append(f"The best {len(names)} of {len(news):,}.")
    remarks += [f"Warning: {note}" for note in (*answer.notes, *unfinished_notes(answer.tallies))]
    remarks += [f"{f} has changed. Run the cell again to play it." for f in study.files.edited()]
    remarks.append("Done." if is_final else "Playing more...")
    title, mark = f"{caption.title}: {caption.question}", scale * fair if fair < 1 else 0
    return fragment("board", title=title, rows=rows, fair=mark, remarks=remarks)


def _subjects(study: Layout) -> str:
    return study.kind.subjects(study.answer.points[0].labels[0])


def _figures(study: Layout) -> tuple[dict[str, Figure], dict[str, Figure]]:
    """The main rates, and the figures of the summary."""
    answer = study.answer
    point, level = answer.points[0], Level(answer.request["confidence"])
    rows = answer.rows(_subjects(study), point, level)
    rates = dict(zip(names_of(rows), (row.main[1] for row in rows), strict=True))
    rest = {
        name: value
        for row in answer.rows("summary", point, level)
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
    arm = figure(estimate.margin, places, percent=percent).rstrip("%")
    value = figure(estimate.value, places, **shown.unit.style)
    return f"{value} ±{arm}" if estimate.margin else value
