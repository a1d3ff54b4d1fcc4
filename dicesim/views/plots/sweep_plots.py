"""Draws a sweep: curves with bands for one key, and a heat map for a grid."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from dicesim.engine.game.names import numbered
from dicesim.errors import InputError
from dicesim.views.plots import amount_plots, canvas, rate_plots
from dicesim.views.plots.dot_plots import dots, named_rows
from dicesim.views.tables.sides import has_many_line_ups, pooled_sides
from dicesim.views.tables.table import Table, TableNamed, label_of
from dicesim.views.text.caption import Caption
from dicesim.views.text.number_format import figure, places_for
from dicesim.views.text.settings import as_typed, setting
from dicesim.views.text.words import joined

_MOST_ANNOTATED = 100
_MOST_TICKS = 25
_MOST_MARKED = 30
_MOST_ACROSS, _MOST_DOWN = 4, 60  # values that are names


def sweep(
    ax: Axes | None, show: str, tables: TableNamed, caption: Caption, subjects: str = "table"
) -> Axes:
    """`subjects` is the table that is drawn for the main one."""
    if show == "distribution" and not tables(show).frame.empty:
        return amount_plots.across_a_sweep(ax, tables(show).frame, caption)
    if len(caption.keys) > 1 and show == "seats":
        return _seats_of_a_grid(ax, tables, caption)
    if len(caption.keys) > 1:
        if show not in ("table", "overall", "summary"):
            raise InputError(f"a grid's plot shows its spread. To draw {show}, vary one key.")
        return _grid_of(ax, tables("table"), tables("summary"), caption)
    table = tables(subjects if show == "table" else show)
    if table.frame.empty:
        raise InputError(f"{caption.title} has no {show} to draw.")
    if not table.main:
        rates = [n for n in table.estimated if table.unit_of(n).is_rate and table.frame[n].any()]
        lines = _long(table, rates or list(table.estimated))
        return _curves(ax, lines, "Rate" if rates else "Mean", None, caption, percent=bool(rates))
    if has_many_line_ups(table):
        shares = tables("summary").frame.get("fair_share", pd.Series())
        share = shares.iloc[0] if shares.nunique() == 1 else None
        caption = dataclasses.replace(caption, question="who wins most, over all its line-ups?")
        return rate_plots.win_rates(ax, pooled_sides(table).frame.assign(bot=""), share, caption)
    label = label_of(table.main).capitalize()
    if table.name == "overall":
        label += ", against all the others"
    fair = tables("summary").frame.get("fair_share") if table.main == "win_rate" else None
    lines = table.frame.assign(line=_line_names(table), value=table.frame[table.main])
    return _curves(ax, lines, label, fair, caption, percent=table.unit_of(table.main).is_rate)


def _seats_of_a_grid(ax: Axes | None, tables: TableNamed, caption: Caption) -> Axes:
    seats, summary = tables("seats").frame, tables("summary")
    if len(summary.frame) > _MOST_TICKS:
        return _grid(ax, _long(summary, ["first_seat_edge"]), "The first seat's edge", caption)
    keys = seats[list(caption.keys)].to_dict("records")
    points = [", ".join(setting(key, own[key]) for key in caption.keys) for own in keys]
    lines = seats.assign(point=points, line="seat " + seats["seat"].astype(str))
    fair = lines.groupby("point", sort=False)["win_rate"].mean()
    caption = dataclasses.replace(caption, keys=("point",), question="does the seat matter?")
    return _in_rows(ax, lines.assign(value=lines["win_rate"]), "Win rate", fair, caption, True)


def _grid_of(ax: Axes | None, main: Table, summary: Table, caption: Caption) -> Axes:
    if "spread" in summary.measures:
        label = "Spread: the largest distance from the fair share"
        return _grid(ax, _long(summary, ["spread"]), label, caption)
    if "win_rate" in summary.measures:  # All win or lose together.
        return _grid(ax, _long(summary, ["win_rate"]), "Win rate", caption)
    if summary.measures:  # of a fight
        *_, last = summary.estimated
        label = label_of(last).capitalize()
        return _grid(ax, _long(summary, [last]), label, caption, percent=False)
    table = main.frame[main.frame["outcome"] == "attacker"]
    return _grid(ax, table.assign(value=table[main.main]), "The attacker's chance", caption)


def _long(summary: Table, names: Sequence[str]) -> pd.DataFrame:
    frame, measures = summary.frame, summary.measures
    return pd.concat(
        frame[list(summary.keys)].assign(
            line=label_of(name),
            value=frame[name],
            low=frame[measures[name].low],
            high=frame[measures[name].high],
        )
        for name in names
    ).reset_index(drop=True)


def _line_names(table: Table) -> list[str]:
    varied, *columns = table.keys
    names = [
        ", ".join(
            v if isinstance(v, str) else f"{c} {v}" for c, v in zip(columns, row, strict=True)
        )
        for row in table.frame[columns].itertuples(index=False)
    ]
    points = pd.Series(names).groupby(table.frame[varied].to_numpy(), sort=False)
    return [name for _, point in points for name in numbered(point.tolist())]


def _lines_shown(table: pd.DataFrame) -> tuple[list[str], str]:
    """And what to say of those that are not."""
    moves = table.groupby("line", sort=False)["value"].agg(np.ptp)
    shown = [line for line in moves.index if line in moves.nlargest(len(canvas.PALETTE)).index]
    is_cut = len(shown) < len(moves)
    return shown, f"The {len(shown)} of {len(moves):,} that move most." if is_cut else ""


def _in_rows(
    ax: Axes | None,
    table: pd.DataFrame,
    label: str,
    fair: "pd.Series[float] | None",
    caption: Caption,
    is_rate: bool,
) -> Axes:
    """For values that are names, which have more room down the side."""
    (key,), (shown, remark), handles = caption.keys, _lines_shown(table), []
    every = table[key].unique().tolist()
    rows = {value: row for row, value in enumerate(every[:_MOST_DOWN])}
    ax = named_rows(ax, list(map(as_typed, rows)), max(0.3, 0.11 * len(shown)))
    for number, line in enumerate(shown):
        own = table[(table["line"] == line) & table[key].isin(list(rows))]
        places = own[key].map(rows) + 0.7 * ((number + 0.5) / len(shown) - 0.5)
        handles.append(dots(ax, own["value"], own["low"], own["high"], places, number))
    if fair is not None:
        middles = np.arange(len(rows))
        ax.vlines(fair.iloc[: len(rows)], middles - 0.5, middles + 0.5, **canvas.FAIR_LINE)
    if is_rate:
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel=label, ylabel=canvas.literal(key))
    canvas.legend_beside(ax, handles, shown)
    cut = f"The first {len(rows)} of {len(every):,} values." if len(rows) < len(every) else ""
    dashed = "" if fair is None else "Dashed: the fair share."
    return canvas.finish(ax, caption, joined(cut, remark, caption.whiskers(), dashed))


def _curves(
    ax: Axes | None,
    table: pd.DataFrame,
    label: str,
    fair: "pd.Series[float] | None",
    caption: Caption,
    *,
    percent: bool,
) -> Axes:
    (key,) = caption.keys
    values = table[key].unique().tolist()
    is_scale = all(type(value) in (int, float) for value in values)
    if not is_scale and len(values) > _MOST_ACROSS:
        return _in_rows(ax, table, label, fair, caption, percent)
    ax = canvas.axes_or_new(ax, 9, 5.2)
    places = dict(zip(values, values if is_scale else range(len(values)), strict=True))
    (shown, remark), handles = _lines_shown(table), []
    for number, (line, colour) in enumerate(zip(shown, canvas.PALETTE, strict=False)):
        rows = table[table["line"] == line].assign(x=table[key].map(places)).sort_values("x")
        style: dict[str, Any] = {"color": colour, "marker": canvas.MARKERS[number], "markersize": 5}
        if is_scale and len(values) > 1:
            ax.fill_between(rows["x"], rows["low"], rows["high"], color=colour, alpha=0.2, lw=0)
            style["markevery"] = 1 + len(values) // _MOST_MARKED
            handles += ax.plot(rows["x"], rows["value"], **style)
        else:
            arms = [rows["value"] - rows["low"], rows["high"] - rows["value"]]
            beside = 0.06 * (number - (len(shown) - 1) / 2)
            bars = ax.errorbar(rows["x"] + beside, rows["value"], arms, ls="", capsize=3, **style)
            handles.append(bars.lines[0])
    if not is_scale or len(values) == 1:
        ax.set_xticks(list(places.values()), [canvas.label(as_typed(value)) for value in values])
        ax.set_xlim(min(places.values()) - 0.5, max(places.values()) + 0.5)
    elif all(type(value) is int for value in values):
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if fair is not None:
        if fair.nunique() == 1:
            ax.axhline(fair.iloc[0], **canvas.FAIR_LINE)
        else:
            ax.plot(
                *zip(*sorted(zip(places.values(), fair, strict=True)), strict=True),
                **canvas.FAIR_LINE,
            )
    if percent:
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel(canvas.literal(key))
    ax.set_ylabel(label)
    canvas.open_frame(ax)
    canvas.legend_beside(ax, handles, shown)
    bands = (
        f"Bands: {caption.interval}s." if is_scale and caption.confidence else caption.whiskers()
    )
    dashed = "" if fair is None else "Dashed: the fair share."
    return canvas.finish(ax, caption, joined(remark, bands, dashed))


def _grid(
    ax: Axes | None, table: pd.DataFrame, label: str, caption: Caption, *, percent: bool = True
) -> Axes:
    """The last key goes across, and the others down."""
    *down, across = caption.keys
    columns = [as_typed(value) for value in table[across].unique().tolist()]
    heads = table[down].iloc[:: len(columns)].to_dict("records")
    rows = [", ".join(map(as_typed, head.values())) for head in heads]
    values, low, high = (
        table[name].to_numpy().reshape(len(rows), len(columns)) for name in ("value", "low", "high")
    )
    ax = canvas.axes_or_new(ax, min(4.5 + 0.7 * len(columns), 13), min(3.2 + 0.5 * len(rows), 11))
    reach = float(np.abs(values).max())
    colours, least = (canvas.DIVERGING, -reach) if values.min() < 0 else (canvas.SEQUENTIAL, 0)
    image = ax.imshow(values, cmap=colours, vmin=least, vmax=reach or 1, aspect="auto")
    widest = np.maximum(values - low, high - values).max()
    within = f"{100 * widest:.2g} points" if percent else f"{widest:.2g}"
    remark = f"Every {caption.interval} is within ±{within}."
    if values.size <= _MOST_ANNOTATED and len(columns) <= 12:
        places = min(2, places_for((high - low).ravel(), percent=percent) or 2)
        for (row, column), value in np.ndenumerate(values):
            text = figure(value, places, percent=percent, signed=least < 0)
            canvas.write_in_cell(ax, row, column, text)
    for set_ticks, names in ((ax.set_xticks, columns), (ax.set_yticks, rows)):
        step = 1 + len(names) // _MOST_TICKS
        set_ticks(range(0, len(names), step), [canvas.label(name) for name in names[::step]])
    ax.set_xlabel(canvas.literal(across))
    ax.set_ylabel(canvas.literal(", ".join(down)))
    canvas.colour_bar(ax, image, label, None, format=PercentFormatter(1) if percent else None)
    return canvas.finish(ax, caption, remark if caption.confidence else "")
