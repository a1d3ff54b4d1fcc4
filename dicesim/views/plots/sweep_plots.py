"""Draws a sweep: curves with bands for one key, and a heat map for a grid."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from dicesim.engine.game.names import numbered
from dicesim.errors import InputError
from dicesim.views.plots import canvas
from dicesim.views.text.caption import Caption
from dicesim.views.text.number_format import figure, is_rate, places_for
from dicesim.views.text.settings import as_typed

_MOST_ANNOTATED = 100
_MOST_TICKS = 25
_MOST_MARKED = 30
_ROW_KEYS = (
    "entrant",
    "opponent",
    "outcome",
    "seat",
    "length",
    "score",
    "ending",
    "counter",
    "feature",
    "measure",
    "amount",
)


def sweep(
    ax: Axes | None, show: str, kind: str, frame: Callable[[str], pd.DataFrame], caption: Caption
) -> Axes:
    if len(caption.keys) > 1:
        if show not in ("table", "overall", "summary"):
            raise InputError(f"a grid's plot shows its spread. To draw {show}, vary one key.")
        means = _estimated(frame("summary"))
        if kind == "combat" and means:
            table, label = _long(frame("summary"), caption.keys, means[-1:]), means[-1]
            return _grid(ax, table, label.replace("_", " ").capitalize(), caption, percent=False)
        if kind == "combat":
            table = frame("table")
            table = table[table["outcome"] == "attacker"].assign(value=table["probability"])
            return _grid(ax, table, "The attacker's chance", caption)
        if "spread" not in frame("summary"):  # All win or lose together.
            table = _long(frame("summary"), caption.keys, ["win_rate"])
            return _grid(ax, table, "Win rate", caption)
        table = _long(frame("summary"), caption.keys, ["spread"])
        return _grid(ax, table, "Spread: the largest distance from the fair share", caption)
    (key,) = caption.keys
    if show == "summary" and not frame(show).empty:
        table = frame(show)
        names = [n for n in _estimated(table) if is_rate(n) and table[n].any()]
        label = "Rate" if names else "Mean"
        return _curves(ax, _long(table, [key], names or _estimated(table)), label, None, caption)
    table = frame("overall" if (kind, show) == ("matchups", "table") else show)
    if table.empty:
        raise InputError(f"{caption.title} has no {show} to draw.")
    column = table.columns[list(table.columns).index("low") - 1]
    label = column.replace("_", " ").capitalize()
    label += ", against all the others" * (kind == "matchups" and show in ("table", "overall"))
    fair = frame("summary").get("fair_share") if column == "win_rate" else None
    lines = _line_names(table, key)
    return _curves(ax, table.assign(line=lines, value=table[column]), label, fair, caption)


def _estimated(summary: pd.DataFrame) -> list[str]:
    return [name for name in summary.columns if f"{name}_low" in summary]


def _long(summary: pd.DataFrame, keys: Sequence[str], names: Sequence[str]) -> pd.DataFrame:
    return pd.concat(
        summary[list(keys)].assign(
            line=name.replace("_", " "),
            value=summary[name],
            low=summary[f"{name}_low"],
            high=summary[f"{name}_high"],
        )
        for name in names
    ).reset_index(drop=True)


def _line_names(table: pd.DataFrame, key: str) -> list[str]:
    columns = [name for name in _ROW_KEYS if name in table]
    names = [
        ", ".join(
            v if isinstance(v, str) else f"{c} {v}" for c, v in zip(columns, row, strict=True)
        )
        for row in table[columns].itertuples(index=False)
    ]
    points = pd.Series(names).groupby(table[key].to_numpy(), sort=False)
    return [name for _, point in points for name in numbered(point.tolist())]


def _curves(
    ax: Axes | None,
    table: pd.DataFrame,
    label: str,
    fair: "pd.Series[float] | None",
    caption: Caption,
) -> Axes:
    ax = canvas.axes_or_new(ax, 9, 5.2)
    (key,) = caption.keys
    values = table[key].unique().tolist()
    is_scale = all(type(value) in (int, float) for value in values)
    places = dict(zip(values, values if is_scale else range(len(values)), strict=True))
    moves = table.groupby("line", sort=False)["value"].agg(np.ptp)
    shown = [line for line in moves.index if line in moves.nlargest(len(canvas.PALETTE)).index]
    remark = f"The {len(shown)} of {len(moves):,} that move most. " * (len(shown) < len(moves))
    handles = []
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
    if label != "Mean":
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel(canvas.literal(key))
    ax.set_ylabel(label)
    canvas.open_frame(ax)
    canvas.legend_beside(ax, handles, shown)
    if caption.confidence:
        remark += f"{'Bands' if is_scale else 'Whiskers'}: {caption.interval}s. "
    return canvas.finish(ax, caption, remark + "Dashed: the fair share." * (fair is not None))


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
    widest = 100**percent * np.maximum(values - low, high - values).max()
    remark = f"Every {caption.interval} is within ±{widest:.2g}{' points' * percent}."
    if values.size <= _MOST_ANNOTATED and len(columns) <= 12:
        places = min(2, places_for((high - low).ravel(), percent=percent) or 2)
        for (row, column), value in np.ndenumerate(values):
            ink = "white" if abs(value) > 0.6 * reach else "black"
            text = figure(value, places, percent=percent, signed=least < 0)
            ax.text(column, row, text, ha="center", va="center", color=ink, fontsize=9)
    for set_ticks, names in ((ax.set_xticks, columns), (ax.set_yticks, rows)):
        step = 1 + len(names) // _MOST_TICKS
        set_ticks(range(0, len(names), step), [canvas.label(name) for name in names[::step]])
    ax.set_xlabel(canvas.literal(across))
    ax.set_ylabel(canvas.literal(", ".join(down)))
    scale = ax.figure.colorbar(image, ax=ax, format=PercentFormatter(1) if percent else None)
    scale.set_label(label)
    return canvas.finish(ax, caption, remark if caption.confidence else "")
