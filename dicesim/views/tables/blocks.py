"""Tables as people read them: percentages, ranked and cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dicesim.views.tables.table import Table, label_of
from dicesim.views.text.caption import Caption
from dicesim.views.text.number_format import figure, places_for, span, with_margin
from dicesim.views.text.settings import as_typed
from dicesim.views.text.words import joined

_LONG, _LONG_SWEEP = 30, 64
_TOP, _BOTTOM = 15, 5
_TOP_OF_A_POINT = 3
_FIGURES_ACROSS = 4
_SELDOM = 0.001
_TIED = "includes who sits there, since seats are fixed"
_WHOLE = "CSV and JSON have all."
_COUNTS = ("bot", "games", "wins", "draws", "unfinished")
_TITLES = {
    "overall": "Overall, against all the others",
    "summary": "Summary",
    "distribution": "Distribution",
    "seats": "By seat",
    "lengths": "Lengths",
    "scores": "Scores",
    "endings": "How games end",
    "counters": "Counters, for each game",
    "features": "Features: uses in each game",
}

Column = tuple[str, list[str], bool]  # its heading, its cells, and whether they are text


@dataclass(frozen=True)
class Block:
    title: str = ""
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    is_text: Sequence[bool] = ()  # by column; numbers are set to the right
    remark: str = ""
    sentences: Sequence[str] = ()  # in place of a table


def of(table: Table, caption: Caption, most: int | None = None) -> list[Block]:
    """With `most`, so many rows are kept, where a screen would have far fewer."""
    title, frame = _TITLES.get(table.name, ""), table.frame
    if frame.empty:
        return [Block(title, remark=f"{caption.title} has no {table.name}.")]
    if not table.measures:
        return [plain(frame.head(_LONG), f"The first of {len(frame):,} {table.name}. {_WHOLE}")]
    if table.is_paired:
        return [_differences(table, caption)]
    if not table.main:
        return _summaries(table, caption) if caption.keys else [_summary(table, caption)]
    tied = f"A seat's rate {_TIED}." if "seat" in table.keys and caption.seats_are_tied else ""
    if most is None:
        frame, gap, cut = _cut(table.cut_to(_without_noise(frame)), caption)
    else:
        cut = f"The first {most:,} rows of {len(frame):,}. {_WHOLE}" if len(frame) > most else ""
        if len(frame) > _LONG and _can_rank(table, caption) and not caption.keys:
            frame = frame.sort_values(table.main, ascending=False, kind="stable")
        frame, gap = _rate_first(_without_noise(frame)).head(most), 0
    columns = _columns_of(table.cut_to(frame), caption)
    if gap:
        for number, (_, cells, _) in enumerate(columns):
            cells.insert(gap, "" if number else "...")
    return [of_columns(title, columns, joined(tied, cut))]


def plain(frame: pd.DataFrame, remark: str = "") -> Block:
    """A table that has no estimates in it."""
    return of_columns("", [_plain_column(frame, name) for name in frame.columns], remark)


def of_columns(title: str, columns: Sequence[Column], remark: str = "") -> Block:
    header, cells, is_text = zip(*columns, strict=True)
    return Block(title, header, list(zip(*cells, strict=True)), is_text, remark)


def _can_rank(table: Table, caption: Caption) -> bool:
    """Whether it has a row for each entrant."""
    return list(table.keys) == [*caption.keys, "entrant"]


def _cut(table: Table, caption: Caption) -> tuple[pd.DataFrame, int, str]:
    """The rows to show, where rows are left out between them, and what to say of that."""
    frame = table.frame
    if "amount" in table.keys and len(frame) > _LONG and not caption.keys:
        remark = f"Amounts under {_SELDOM:.1%} are left out. {_WHOLE}"
        likely = frame[frame[table.main] >= _SELDOM]
        if likely.empty:
            return frame.head(_LONG), 0, f"The first {_LONG} rows of {len(frame):,}. {_WHOLE}"
        return likely, 0, remark
    if not caption.keys:
        if len(frame) <= _LONG or not _can_rank(table, caption):
            return frame, 0, ""
        ranked = frame.sort_values(table.main, ascending=False, kind="stable")
        remark = f"The best {_TOP} and the worst {_BOTTOM} of {len(frame):,}. {_WHOLE}"
        return pd.concat([ranked.head(_TOP), ranked.tail(_BOTTOM)]), _TOP, remark
    rows, remarks = len(frame), []
    points = frame.groupby(list(caption.keys), sort=False)
    if _can_rank(table, caption) and points.size().max() > _LONG:
        frame = pd.concat([point.nlargest(_TOP_OF_A_POINT, table.main) for _, point in points])
        remarks.append(f"The best {_TOP_OF_A_POINT} at each point.")
    gap = _LONG // 2 if len(frame) > _LONG_SWEEP else 0
    if gap:
        frame = pd.concat([frame.head(gap), frame.tail(gap)])
    if len(frame) < rows:
        remarks.append(f"{len(frame)} rows of {rows:,}. {_WHOLE}")
    return frame, gap, " ".join(remarks)


def _without_noise(frame: pd.DataFrame) -> pd.DataFrame:
    """Drop the columns that say nothing here, or that the caption and the summary say."""
    if not set(_COUNTS) <= set(frame.columns):
        return frame
    idle = {name for name in ("games", "mean_length") if frame[name].nunique() == 1}
    idle |= {name for name in ("bot", "draws", "unfinished") if not frame[name].astype(bool).any()}
    if frame["bot"].equals(frame["entrant"]):
        idle.add("bot")
    return frame.drop(columns=list(idle))


def _rate_first(frame: pd.DataFrame) -> pd.DataFrame:
    """So that it shows on a phone."""
    later = [name for name in _COUNTS if name in frame]
    return frame[[*(name for name in frame if name not in later), *later]]


def _plain_column(frame: pd.DataFrame, name: str) -> Column:
    is_text = not pd.api.types.is_numeric_dtype(frame[name])
    return label_of(name), [_cell(value) for value in frame[name].tolist()], is_text


def _key_column(frame: pd.DataFrame, name: str) -> Column:
    """Of a varied key, which is shown as it is typed."""
    is_text = not pd.api.types.is_numeric_dtype(frame[name])
    return name, [as_typed(value) for value in frame[name].tolist()], is_text


def _columns_of(table: Table, caption: Caption) -> list[Column]:
    frame, columns = table.frame, []
    for name in frame.columns:
        if name in caption.keys:
            columns.append(_key_column(frame, name))
        elif name == table.main:
            percent, low, high = table.unit_of(name).is_rate, frame["low"], frame["high"]
            places = places_for(high - low, percent=percent) if percent or caption.confidence else 3
            values = [figure(value, places, percent=percent) for value in frame[name]]
            columns.append((label_of(name), values, False))
            if caption.confidence:
                spans = [
                    span(*ends, places, percent=percent) for ends in zip(low, high, strict=True)
                ]
                columns.append((caption.interval, spans, False))
        elif name not in table.ends:
            columns.append(_plain_column(frame, name))
    return columns


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return figure(value, 1, percent=False)
    return f"{value:,}" if isinstance(value, int) else str(value)


def _summary(table: Table, caption: Caption) -> Block:
    figures, rows = table.frame.iloc[0].to_dict(), []
    remarks = {
        "spread": f"largest distance from the fair {100 * figures.get('fair_share', 1):.3g}%",
        "first_seat_edge": _TIED if caption.seats_are_tied else "",
        "mean_length": caption.length_unit,
    }
    for name, measure in table.estimated.items():
        fair, style = figures.get(measure.fair), measure.unit.style
        if fair in (0, 1):
            continue
        low, high = figures[measure.low], figures[measure.high]
        places = places_for([high - low], percent=measure.unit.is_rate) if caption.confidence else 3
        remark = remarks.get(name, "") if fair is None else f"fair would be {100 * fair:.1f}%"
        shown = [figure(figures[name], places, **style), span(low, high, places, **style)]
        rows.append([label_of(name), *shown, remark])
    header = ["", "value", caption.interval, ""]
    if not caption.confidence:
        return Block(_TITLES["summary"], header[:2], [row[:2] for row in rows], [True, False])
    return Block(_TITLES["summary"], header, rows, [True, False, False, True])


def _summaries(table: Table, caption: Caption) -> list[Block]:
    """A row for each point of a sweep, and a few figures to a block."""
    frame, figures = table.frame, list[Column]()
    for name, measure in table.estimated.items():
        values, style, percent = frame[name], measure.unit.style, measure.unit.is_rate
        if not values.any():
            continue
        arms = pd.concat([values - frame[measure.low], frame[measure.high] - values], axis=1)
        widest = arms.max(axis=1)
        places = places_for(2 * widest, percent=percent)
        cells = [
            with_margin(figure(value, places, **style), arm, places, percent=percent)
            if caption.confidence
            else figure(value, 3, **style)
            for value, arm in zip(values, widest, strict=True)
        ]
        label = label_of(name)
        if measure.fair:
            label, fair = label.removesuffix(" share"), frame[measure.fair]
            label += f" (fair {fair.iloc[0]:.1%})" if fair.nunique() == 1 else ""
        figures.append((label, cells, False))
    keys = [_key_column(frame, key) for key in caption.keys]
    remark = joined(
        f"±: the {caption.interval}, for a rate in points." if caption.confidence else "",
        "Figures that are always 0 are left out.",
        f"The first seat's edge {_TIED}." if caption.seats_are_tied else "",
    )
    starts = range(0, len(figures), _FIGURES_ACROSS)
    return [
        of_columns(
            "" if start else _TITLES["summary"],
            [*keys, *figures[start : start + _FIGURES_ACROSS]],
            remark if start == starts[-1] else "",
        )
        for start in starts
    ]


def _differences(table: Table, caption: Caption) -> Block:
    frame, remark = table.frame, ""
    if len(frame) > _LONG and "opponent" not in table.keys:
        remark = f"The {_TOP + _BOTTOM} largest differences of {len(frame):,}. {_WHOLE}"
        frame = frame.loc[frame["difference"].abs().nlargest(_TOP + _BOTTOM).index]
    widths, is_mixed, cells = frame["high"] - frame["low"], "figure" in table.keys, []
    for index, row in frame.to_dict("index").items():
        percent = table.unit_of("difference", index).is_rate
        places = places_for([row["high"] - row["low"]] if is_mixed else widths, percent=percent)
        places = places if percent or caption.confidence else 3
        cells.append(
            [
                *(figure(row[side], places, percent=percent) for side in ("before", "after")),
                figure(row["difference"], places, percent=percent, signed=True),
                span(row["low"], row["high"], places, percent=percent, signed=True),
            ]
        )
    if is_mixed:
        frame = frame.assign(figure=frame["figure"].map(label_of))
    headings = ["before", "after", "difference"]
    if caption.confidence:
        headings.append(caption.interval)
    numbers = [(heading, [row[k] for row in cells], False) for k, heading in enumerate(headings)]
    keys = [_plain_column(frame, key) for key in table.keys]
    return of_columns(_TITLES.get(table.name, ""), [*keys, *numbers], remark)
