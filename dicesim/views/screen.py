"""Tables as people read them, in a terminal or a notebook: percentages, ranked and cut."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from dicesim.views.caption import Caption
from dicesim.views.figures import figure, places_for, span

_LONG = 30
_TOP, _BOTTOM = 15, 5
_RATES = ("win_rate", "share", "probability")
_TIED = "includes who sits there, since seats are fixed"
_TITLES = {
    "overall": "Overall, against all the others",
    "summary": "Summary",
    "seats": "By seat",
    "lengths": "Lengths",
    "scores": "Scores",
    "endings": "How games end",
    "counters": "Counters, for each game",
}


@dataclass(frozen=True)
class Block:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    is_text: Sequence[bool]  # by column; numbers are set to the right
    remark: str = ""


def block_of(name: str, table: pd.DataFrame, caption: Caption) -> Block:
    title = _TITLES.get(name, "")
    if table.empty:
        return Block(title, [], [], [], f"{caption.title} has no {name}.")
    if name == "summary":
        return _summary_block(title, table.iloc[0].to_dict(), caption)
    remark = f"A seat's rate {_TIED}." if name == "seats" and caption.seats_are_tied else ""
    is_cut = len(table) > _LONG and "win_rate" in table and "opponent" not in table
    if is_cut:
        remark = (
            f"The best {_TOP} and the worst {_BOTTOM} of {len(table):,}. CSV and JSON have all."
        )
        ranked = table.sort_values("win_rate", ascending=False, kind="stable")
        table = pd.concat([ranked.head(_TOP), ranked.tail(_BOTTOM)])
    columns = _columns_of(_without_noise(table), caption)
    rows = [list(row) for row in zip(*(cells for _, cells, _ in columns), strict=True)]
    if is_cut:
        rows.insert(_TOP, ["...", *[""] * (len(columns) - 1)])
    return Block(title, [c[0] for c in columns], rows, [c[2] for c in columns], remark)


def _without_noise(table: pd.DataFrame) -> pd.DataFrame:
    """Drop the columns that say nothing here, or that the caption and the summary say."""
    if "wins" not in table:
        return table
    same = [name for name in ("games", "mean_length") if table[name].nunique() == 1]
    empty = [name for name in ("bot", "draws", "unfinished") if not table[name].astype(bool).any()]
    return table.drop(columns=[*same, *empty])


def _columns_of(table: pd.DataFrame, caption: Caption | None) -> list[tuple[str, list[str], bool]]:
    """Each column's heading and cells, and whether it is text."""
    names = list(table.columns)
    columns = []
    for name, following in zip(names, [*names[1:], None], strict=True):
        heading, values = name.replace("_", " "), table[name].tolist()
        if caption and following == "low":
            percent = name in _RATES
            places = places_for(table["high"] - table["low"], percent=percent)
            columns.append((heading, [figure(v, places, percent=percent) for v in values], False))
            if caption.confidence:
                ends = zip(table["low"], table["high"], strict=True)
                spans = [span(*pair, places, percent=percent) for pair in ends]
                columns.append((caption.interval, spans, False))
        elif not caption or name not in ("low", "high"):
            is_text = not pd.api.types.is_numeric_dtype(table[name])
            columns.append((heading, [_cell(value) for value in values], is_text))
    return columns


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return figure(value, 1, percent=False)
    return f"{value:,}" if isinstance(value, int) else "" if pd.isna(value) else str(value)


def _summary_block(title: str, figures: dict[Any, float], caption: Caption) -> Block:
    rows = []
    for name, value in figures.items():
        fair = figures.get(f"{name}_fair")
        if f"{name}_low" not in figures or fair == 0:
            continue
        low, high = figures[f"{name}_low"], figures[f"{name}_high"]
        style = {"percent": not name.startswith("mean_"), "signed": name.endswith("_edge")}
        places = places_for([high - low], percent=style["percent"])
        remarks = {
            "spread": f"largest distance from the fair {100 * figures['fair_share']:.3g}%",
            "first_seat_edge": _TIED if caption.seats_are_tied else "",
            "mean_length": caption.length_unit,
        }
        remark = remarks.get(name, "") if fair is None else f"fair would be {100 * fair:.1f}%"
        shown = [figure(value, places, **style), span(low, high, places, **style)]
        rows.append([name.replace("_", " "), *shown, remark])
    return Block(title, ["", "value", caption.interval, ""], rows, [True, False, False, True])


def text_of(caption: Caption, blocks: Sequence[Block]) -> str:
    heading = [f"{caption.title}: {caption.question}", caption.method, caption.changes]
    parts = [heading, *([block.title, aligned(block), block.remark] for block in blocks)]
    return "\n\n".join("\n".join(filter(None, lines)) for lines in parts)


def plain_table(table: pd.DataFrame) -> str:
    """A table that has no estimates in it."""
    header, cells, is_text = zip(*_columns_of(table, None), strict=True)
    return aligned(Block("", header, list(zip(*cells, strict=True)), is_text))


def aligned(block: Block) -> str:
    from rich.cells import cell_len  # counts a wide character as two

    lines = [block.header, *block.rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def padded(cell: str, width: int, is_text: bool) -> str:
        space = " " * (width - cell_len(cell))
        return cell + space if is_text else space + cell

    return "\n".join("  ".join(map(padded, line, widths, block.is_text)).rstrip() for line in lines)


def html_of(caption: Caption, blocks: Sequence[Block], notes: Sequence[str]) -> str:
    def element(tag: str, text: str, style: str = "") -> str:
        return f'<{tag} style="{style}">{html.escape(text)}</{tag}>' if text or style else ""

    def row(tag: str, cells: Sequence[str], is_text: Sequence[bool]) -> str:
        styles = (f"text-align:{'left' if left else 'right'}" for left in is_text)
        return (
            f"<tr>{''.join(element(tag, *pair) for pair in zip(cells, styles, strict=True))}</tr>"
        )

    parts = [element("h4", f"{caption.title}: {caption.question}"), element("p", caption.footnote)]
    for block in blocks:
        head = row("th", block.header, block.is_text)
        body = "".join(row("td", cells, block.is_text) for cells in block.rows)
        table = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
        parts += [element("h5", block.title), table, element("p", block.remark)]
    parts += [element("p", f"Warning: {note}") for note in notes]
    # The classes keep a notebook from reading "$" in a name as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
