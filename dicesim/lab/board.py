"""The live table: each figure under the default rules, beside the same under the changed ones."""

import html
from collections.abc import Iterator

from dicesim.stats.intervals import Estimate
from dicesim.studies.plan.study import Study
from dicesim.studies.results.claims import names_of, subjects_of
from dicesim.studies.results.game_tables import fair_share
from dicesim.studies.results.rows import Level
from dicesim.studies.results.showing import caption_of
from dicesim.studies.results.tallied import unfinished_notes
from dicesim.views.text.number_format import figure, is_rate, places_for

_MOST_ROWS = 12
_SUMMARY = ("first_seat_edge", "draw_rate", "unfinished_rate", "mean_length")
_CELL = '<{0} style="padding:1px 10px 1px 0;text-align:{1};white-space:nowrap">{2}</{0}>'
_GREY, _BLUE = "#9aa3ad", "#0072B2"


def board_of(usual: Study, study: Study, *, is_final: bool) -> str:
    (olds, old_rest), (news, new_rest) = _figures(usual), _figures(study)
    names = list(news)
    if len(names) > _MOST_ROWS:
        names = sorted(names, key=lambda name: -news[name].value)[:_MOST_ROWS]
    tallies = study.tallied.tallies
    fair = None if study.kind == "combat" else fair_share(tallies, _subjects(study))
    scale = max(2 * (fair or 0), *(e.value for side in (olds, news) for e in side.values()))
    rows = [_row("th", "", "default", "now", "")]
    for name in names:
        old, new = olds.get(name), news[name]
        bars = _bars(old, new, fair, min(1, scale))
        rows.append(_row("td", name, _text(old, "rate"), _text(new, "rate"), bars))
    rows += [
        _row("td", name.replace("_", " "), _text(old_rest.get(name), name), _text(now, name), "")
        for name, now in new_rest.items()
        if now.value or (name in old_rest and old_rest[name].value)
    ]
    played = study.tallied.request | {"games": min(tally.games for tally in tallies)}
    caption = caption_of(study.tallied, played)
    remarks = [
        f"{caption.footnote}" + f" ±: the {caption.interval}." * bool(caption.confidence),
        *[f"The best {len(names)} of {len(news):,}."] * (len(names) < len(news)),
        *(f"Warning: {note}" for note in (*study.tallied.notes, *unfinished_notes(tallies))),
        *(f"{file} has changed. Run the cell again to play it." for file in study.files.edited()),
        "Done." if is_final else "Playing more...",
    ]
    lines = "".join(f'<div style="opacity:.75">{html.escape(text)}</div>' for text in remarks)
    title = html.escape(f"{caption.title}: {caption.question}")
    table = f'<table style="font-variant-numeric:tabular-nums">{"".join(rows)}</table>'
    return f'<div style="line-height:1.6"><b>{title}</b>{table}{lines}</div>'


def _subjects(study: Study) -> str:
    labels = study.tallied.points[0].labels[0]
    return "table" if study.kind == "combat" else subjects_of(study.kind, labels)


def _figures(study: Study) -> tuple[dict[str, Estimate], dict[str, Estimate]]:
    """The main rates, and the figures of the summary."""
    found = study.tallied
    point, level = found.points[0], Level(found.request["confidence"])
    is_a_fight = study.kind == "combat"
    rows = found.rows(_subjects(study), point, level)
    rates = dict(zip(names_of(rows), (row.main[1].estimate for row in rows), strict=True))
    rest = {
        name: value.estimate
        for row in found.rows("summary", point, level)
        for name, value in row.figures.items()
        if name in _SUMMARY or is_a_fight
    }
    return rates, rest


def _text(estimate: Estimate | None, name: str) -> str:
    if estimate is None:
        return ""
    percent = is_rate(name)
    places = min(2, places_for([estimate.high - estimate.low], percent=percent) or 2)
    arm = figure(estimate.margin, places, percent=percent).rstrip("%")
    value = figure(estimate.value, places, percent=percent, signed=name.endswith("edge"))
    return value + f" ±{arm}" * bool(estimate.margin)


def _row(tag: str, name: str, old: str, new: str, bars: str) -> str:
    cells = [*map(html.escape, (name, old, new)), bars]
    sides = ("left", "right", "right", "left")
    return (
        f"<tr>{''.join(_CELL.format(tag, *pair) for pair in zip(sides, cells, strict=True))}</tr>"
    )


def _bars(old: Estimate | None, new: Estimate, fair: float | None, scale: float) -> str:
    def marks() -> Iterator[str]:
        for estimate, top, height, colour in ((old, 0, 4, _GREY), (new, 5, 9, _BLUE)):
            width = 100 * estimate.value / scale if estimate else 0
            yield f"top:{top}px;height:{height}px;width:{width:.1f}%;background:{colour}"
        if fair and fair < 1:
            yield f"top:-3px;height:20px;left:{100 * fair / scale:.1f}%;border-left:1px dashed"

    inner = "".join(f'<div style="position:absolute;{mark}"></div>' for mark in marks())
    return f'<div style="position:relative;width:9em;height:14px">{inner}</div>'
