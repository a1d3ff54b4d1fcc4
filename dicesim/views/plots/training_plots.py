"""The plots of `train`."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from dicesim.views.plots import canvas
from dicesim.views.tables.table import Table, TableNamed
from dicesim.views.text.caption import Caption


def training(ax: Axes | None, show: str, tables: TableNamed, caption: Caption) -> Axes:
    table = tables("table")
    if table.main:
        return _curve(ax, table, tables("gain").frame.iloc[0], caption)
    return _numbers(ax, table.frame, caption)


def _curve(ax: Axes | None, table: Table, gain: "pd.Series[float]", caption: Caption) -> Axes:
    ax, frame, is_rate = (
        canvas.axes_or_new(ax, 8, 5),
        table.frame,
        table.unit_of(table.main).is_rate,
    )
    ax.plot(frame["games"], frame["strength"], color=canvas.BLUE, marker="o", markersize=5)
    ax.fill_between(frame["games"], frame["low"], frame["high"], color=canvas.BLUE, alpha=0.2, lw=0)
    ax.axhline(gain["fair_share" if is_rate else "mean_against"], **canvas.FAIR_LINE)
    if is_rate:
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    measure = frame["measure"][0]
    ax.set(
        xscale="log",
        xlabel="Games of self-play, for each member",
        ylabel=measure.capitalize() if is_rate else f"Mean {measure}",
    )
    canvas.open_frame(ax)
    remark = f"Band: the {caption.interval}. Dashed: as well as {gain['against']} does."
    return canvas.finish(ax, caption, remark)


def _numbers(ax: Axes | None, frame: pd.DataFrame, caption: Caption) -> Axes:
    ax, rows = canvas.axes_or_new(ax, 8, 2.4 + 0.25 * len(frame)), np.arange(len(frame))
    before, after = (frame[name].astype(float) for name in ("before", "after"))
    size = before.abs().where(before != 0, after.abs()).replace(0, 1)
    ax.barh(rows, (after - before) / size, 0.6, color=canvas.BLUE)
    names = (f"{row.parameter}: {row.before:g} to {row.after:g}" for row in frame.itertuples())
    ax.set_yticks(rows, list(map(canvas.literal, names)))
    ax.set(ylim=(len(frame) - 0.4, -0.6), xlabel="Change", ylabel="Number")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.axvline(0, **canvas.FAIR_LINE)
    canvas.open_frame(ax)
    return canvas.finish(ax, caption, question="how have the bot's numbers moved?")
