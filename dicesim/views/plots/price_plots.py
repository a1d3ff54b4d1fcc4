"""The plots of `price`: each fair price against the printed one, and the gains behind it."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from dicesim.views.plots import canvas
from dicesim.views.plots.dot_plots import MOST_ROWS, dots, named_rows, nothing
from dicesim.views.tables.table import Table, TableNamed
from dicesim.views.text.caption import Caption

_LOOKS = {  # by verdict: a colour and a marker
    "too cheap": ("#D55E00", "^"),
    "too dear": (canvas.BLUE, "v"),
    "fair": ("#009E73", "o"),
    "unsure": ("#8A8A8A", "s"),
}
_FAN = 0.5  # of the gap between two prices, over which items of one price are set side by side


def prices(ax: Axes | None, show: str, tables: TableNamed, caption: Caption) -> Axes:
    if show == "gains":
        return _gains(ax, tables(show), caption)
    table = tables(show).frame.dropna(subset="fair_price")
    if table.empty:
        return nothing(ax, caption)
    table = table.astype(dict.fromkeys(("fair_price", "low", "high"), float))
    ax, ends = canvas.axes_or_new(ax, 8.5, 6.2), table[["price", "fair_price", "low", "high"]]
    room = 0.08 * (np.nanmax(ends) - np.nanmin(ends)) + 0.5
    bottom, top = np.nanmin(ends) - room, np.nanmax(ends) + room
    table = table.assign(x=_side_by_side(table)).fillna({"low": bottom, "high": top})
    verdicts, handles = [v for v in _LOOKS if v in set(table["verdict"])], []
    for verdict in verdicts:
        own, (colour, marker) = table[table["verdict"] == verdict], _LOOKS[verdict]
        arms = [own["fair_price"] - own["low"], own["high"] - own["fair_price"]]
        handles.append(ax.errorbar(own["x"], own["fair_price"], arms, fmt=marker, color=colour))
        for row in own.itertuples():
            name = canvas.label(str(row.item).rpartition(".")[2] or str(row.item))
            canvas.name_point(ax, name, (row.x, row.fair_price))
    ax.axline((0, 0), slope=1, **canvas.FAIR_LINE)
    margin = 0.1 * np.ptp(table["x"]) + 0.7
    ax.set(xlim=(table["x"].min() - margin, table["x"].max() + margin), ylim=(bottom, top))
    ax.set(xlabel="Printed price", ylabel="Fair price")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    canvas.open_frame(ax)
    canvas.legend_beside(ax, handles, verdicts)
    remark = f"Whiskers: {caption.interval}s that hold all at once. Dashed: a fair price."
    return canvas.finish(ax, caption, remark)


def _side_by_side(table: pd.DataFrame) -> "pd.Series[float]":
    gap = np.diff(np.unique(table["price"])).min(initial=1)
    alike = table.groupby("price")["price"]
    places = (alike.cumcount() + 0.5) / alike.transform("size") - 0.5
    return table["price"].add(_FAN * gap * places)


def _gains(ax: Axes | None, whole: Table, caption: Caption) -> Axes:
    table = whole.frame.head(2 * MOST_ROWS)
    if table.empty:
        return nothing(ax, caption)
    ax = named_rows(ax, [f"{row.item} at {row.price:g}" for row in table.itertuples()], 0.25)
    scale = 100 if all(whole.rates) else 1
    dots(ax, scale * table["gain"], scale * table["low"], scale * table["high"], range(len(table)))
    ax.axvline(0, **canvas.FAIR_LINE)
    unit = "points of win rate" if scale > 1 else f"score, or in {caption.length_unit} saved"
    ax.set(xlabel=f"Gain from taking it, in {unit}", ylabel="Item and price")
    return canvas.finish(ax, caption, caption.whiskers("paired"))
