"""Tables as people read them: percentages, ranked and cut."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dicesim.views.text.caption import Caption
from dicesim.views.text.number_format import figure, is_rate, places_for, span
from dicesim.views.text.settings import as_typed

_LONG, _LONG_SWEEP = 30, 64
_TOP, _BOTTOM = 15, 5
_TOP_OF_A_POINT = 3
_FIGURES_ACROSS = 4
_SELDOM = 0.001
_TIED = "includes who sits there, since seats are fixed"
_WHOLE = "CSV and JSON have all."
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
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    is_text: Sequence[bool]  # by column; numbers are set to the right
    remark: str = ""
    sentences: Sequence[str] = ()  # in place of a table


def of(name: str, table: pd.DataFrame, caption: Caption, most: int | None = None) -> list[Block]:
    """With `most`, so many rows are kept, where a screen would have far fewer."""
    title = _TITLES.get(name, "")
    if table.empty:
        return [Block(title, [], [], [], f"{caption.title} has no {name}.")]
    if name == "games":
        return [plain(table.head(_LONG), f"The first of {len(table):,} games. {_WHOLE}")]
    if "difference" in table:
        return [_differences(name, table, caption)]
    if name == "summary":
        if caption.keys:
            return _summaries(table, caption)
        return [_summary(table.iloc[0].to_dict(), caption)]
    remark = f"A seat's rate {_TIED}." if name == "seats" and caption.seats_are_tied else ""
    if most is None:
        table, gap, cut = _cut(_without_noise(table), caption)
    else:
        cut = f"The first {most:,} rows of {len(table):,}. {_WHOLE}" * (len(table) > most)
        if len(table) > _LONG and "wins" in table and "opponent" not in table and not caption.keys:
            table = table.sort_values("win_rate", ascending=False, kind="stable")
        table, gap = _rate_first(_without_noise(table)).head(most), 0
    columns = _columns_of(table, caption)
    for number, (_, cells, _) in enumerate(columns) if gap else ():
        cells.insert(gap, "" if number else "...")
    return [of_columns(title, columns, f"{remark} {cut}".strip())]


def plain(table: pd.DataFrame, remark: str = "") -> Block:
    """A table that has no estimates in it."""
    return of_columns("", _columns_of(table, None), remark)


def of_columns(title: str, columns: Sequence[Column], remark: str = "") -> Block:
    header, cells, is_text = zip(*columns, strict=True)
    return Block(title, header, list(zip(*cells, strict=True)), is_text, remark)


def _cut(table: pd.DataFrame, caption: Caption) -> tuple[pd.DataFrame, int, str]:
    """The rows to show, where rows are left out between them, and what to say of that."""
    if "measure" in table and len(table) > _LONG and not caption.keys:
        remark = f"Amounts under {_SELDOM:.1%} are left out. {_WHOLE}"
        return table[table["probability"] >= _SELDOM], 0, remark
    can_rank = "wins" in table and "opponent" not in table
    if not caption.keys:
        if len(table) <= _LONG or not can_rank:
            return table, 0, ""
        ranked = table.sort_values("win_rate", ascending=False, kind="stable")
        remark = f"The best {_TOP} and the worst {_BOTTOM} of {len(table):,}. {_WHOLE}"
        return pd.concat([ranked.head(_TOP), ranked.tail(_BOTTOM)]), _TOP, remark
    rows, remarks = len(table), []
    points = table.groupby(list(caption.keys), sort=False)
    if can_rank and points.size().max() > _LONG:
        table = pd.concat([point.nlargest(_TOP_OF_A_POINT, "win_rate") for _, point in points])
        remarks.append(f"The best {_TOP_OF_A_POINT} at each point.")
    gap = _LONG // 2 if len(table) > _LONG_SWEEP else 0
    if gap:
        table = pd.concat([table.head(gap), table.tail(gap)])
    if len(table) < rows:
        remarks.append(f"{len(table)} rows of {rows:,}. {_WHOLE}")
    return table, gap, " ".join(remarks)


def _without_noise(table: pd.DataFrame) -> pd.DataFrame:
    """Drop the columns that say nothing here, or that the caption and the summary say."""
    if "wins" not in table:
        return table
    same = [name for name in ("games", "mean_length") if table[name].nunique() == 1]
    empty = [name for name in ("bot", "draws", "unfinished") if not table[name].astype(bool).any()]
    repeated = ["bot"] * table["bot"].equals(table["entrant"])
    return table.drop(columns=list({*same, *empty, *repeated}))


def _rate_first(table: pd.DataFrame) -> pd.DataFrame:
    """So that it shows on a phone."""
    counts = ("bot", "games", "wins", "draws", "unfinished")
    later = [name for name in counts if name in table and "wins" in table]
    return table[[*(name for name in table if name not in later), *later]]


def _columns_of(table: pd.DataFrame, caption: Caption | None) -> list[Column]:
    names = list(table.columns)
    columns: list[Column] = []
    for name, following in zip(names, [*names[1:], None], strict=True):
        heading, values = name.replace("_", " "), table[name].tolist()
        is_text = not pd.api.types.is_numeric_dtype(table[name])
        if caption and name in caption.keys:
            columns.append((name, [as_typed(value) for value in values], is_text))
        elif caption and following == "low":
            percent = is_rate(name)
            places = places_for(table["high"] - table["low"], percent=percent)
            columns.append((heading, [figure(v, places, percent=percent) for v in values], False))
            if caption.confidence:
                ends = zip(table["low"], table["high"], strict=True)
                spans = [span(*pair, places, percent=percent) for pair in ends]
                columns.append((caption.interval, spans, False))
        elif not caption or name not in ("low", "high"):
            columns.append((heading, [_cell(value) for value in values], is_text))
    return columns


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return figure(value, 1, percent=False)
    return f"{value:,}" if isinstance(value, int) else str(value)


def _style_of(name: str) -> dict[str, bool]:
    return {"percent": is_rate(name), "signed": name.endswith("_edge") or "_net_" in name}


def _summary(figures: Mapping[Any, float], caption: Caption) -> Block:
    rows = []
    for name, value in figures.items():
        fair = figures.get(f"{name}_fair")
        if f"{name}_low" not in figures or fair in (0, 1):
            continue
        low, high, style = figures[f"{name}_low"], figures[f"{name}_high"], _style_of(name)
        places = places_for([high - low], percent=style["percent"]) if caption.confidence else 3
        remarks = {
            "spread": f"largest distance from the fair {100 * figures.get('fair_share', 1):.3g}%",
            "first_seat_edge": _TIED if caption.seats_are_tied else "",
            "mean_length": caption.length_unit,
        }
        remark = remarks.get(name, "") if fair is None else f"fair would be {100 * fair:.1f}%"
        shown = [figure(value, places, **style), span(low, high, places, **style)]
        rows.append([name.replace("_", " "), *shown, remark])
    header = ["", "value", caption.interval, ""]
    if not caption.confidence:
        return Block(_TITLES["summary"], header[:2], [row[:2] for row in rows], [True, False])
    return Block(_TITLES["summary"], header, rows, [True, False, False, True])


def _summaries(table: pd.DataFrame, caption: Caption) -> list[Block]:
    """A row for each point of a sweep, and a few figures to a block."""
    figures: list[Column] = []
    for name in (n for n in table.columns if f"{n}_low" in table and table[n].any()):
        values, style = table[name], _style_of(name)
        margins = pd.concat([values - table[f"{name}_low"], table[f"{name}_high"] - values], axis=1)
        arms = margins.max(axis=1)
        places = places_for(2 * arms, percent=style["percent"])
        cells = [
            f"{figure(value, places, **style)} ±{figure(arm, places, percent=style['percent'])}"
            for value, arm in zip(values, arms, strict=True)
        ]
        if not caption.confidence:
            cells = [figure(value, 3, **style) for value in values]
        fair = table.get(f"{name}_fair")
        note = f" (fair {fair.iloc[0]:.1%})" if fair is not None and fair.nunique() == 1 else ""
        figures.append((name.replace("_", " ").removesuffix(" share") + note, cells, False))
    keys = _columns_of(table[list(caption.keys)], caption)
    remark = f"±: the {caption.interval}. " * bool(caption.confidence)
    remark += "Figures that are always 0 are left out."
    remark += f" The first seat's edge {_TIED}." if caption.seats_are_tied else ""
    starts = range(0, len(figures), _FIGURES_ACROSS)
    return [
        of_columns(
            _TITLES["summary"] * (start == 0),
            [*keys, *figures[start : start + _FIGURES_ACROSS]],
            remark * (start == starts[-1]),
        )
        for start in starts
    ]


def _differences(name: str, table: pd.DataFrame, caption: Caption) -> Block:
    remark = ""
    if len(table) > _LONG and "opponent" not in table:
        remark = f"The {_TOP + _BOTTOM} largest differences of {len(table):,}. {_WHOLE}"
        table = table.loc[table["difference"].abs().nlargest(_TOP + _BOTTOM).index]
    widths = table["high"] - table["low"]
    cells = []
    for row, width in zip(table.to_dict("records"), widths, strict=True):
        percent = (
            is_rate(row["figure"]) if name == "summary" else name not in ("counters", "features")
        )
        places = places_for([width] if name == "summary" else widths, percent=percent)
        places = places if percent or caption.confidence else 3
        cells.append(
            [
                *(figure(row[side], places, percent=percent) for side in ("before", "after")),
                figure(row["difference"], places, percent=percent, signed=True),
                span(row["low"], row["high"], places, percent=percent, signed=True),
            ]
        )
    keys = table.iloc[:, :-5]
    if name == "summary":
        keys = keys.assign(figure=keys["figure"].str.replace("_", " "))
    headings = ["before", "after", "difference", *[caption.interval] * bool(caption.confidence)]
    numbers = [(heading, [row[k] for row in cells], False) for k, heading in enumerate(headings)]
    return of_columns(_TITLES.get(name, ""), [*_columns_of(keys, None), *numbers], remark)
