"""The plots of distributions: of lengths and of scores."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from dicesim.engine.game.names import numbered
from dicesim.errors import InputError
from dicesim.stats import intervals
from dicesim.views.plots import canvas
from dicesim.views.text.caption import Caption

_MOST_BINS = 70
_WIDTHS = (1, 2, 4, 10, 20, 100, 1_000, 10_000, 100_000)  # even, to hide the ripple of parity
_SELDOM = 0.001


def lengths(ax: Axes | None, table: pd.DataFrame, caption: Caption) -> Axes:
    ax = canvas.axes_or_new(ax, 7.5, 4.2)
    shown = table[table["share"].cumsum().shift(fill_value=0) <= 1 - _SELDOM]
    edges, width = _bins(shown["length"])
    shares, low, high = _binned(table, "length", edges, caption)
    arms = np.maximum([shares - low, high - shares], 0)
    look: dict[str, Any] = {"color": canvas.BLUE, "error_kw": {"linewidth": 0.8}}
    ax.bar(edges[:-1] + width / 2, shares, 0.85 * width, yerr=arms, **look)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel(_in_steps(caption.length_unit.capitalize(), width))
    ax.set_ylabel("Share of games")
    canvas.open_frame(ax)
    longer = f" Under {_SELDOM:.1%} are longer." if table["length"].max() > edges[-1] else ""
    return canvas.finish(
        ax, caption, f"Whiskers: {caption.interval}s.{longer}", "how long is a game?"
    )


def scores(ax: Axes | None, table: pd.DataFrame, caption: Caption) -> Axes:
    """A curve for each entrant."""
    if table.empty:
        raise InputError(f"{caption.title} has no scores to draw.")
    ax = canvas.axes_or_new(ax, 8, 5)
    # An entrant may be listed twice. Its rows end where its shares add up to 1.
    starts = table["share"].cumsum().shift().round(12).mod(1) == 0
    groups = [rows for _, rows in table.groupby(starts.cumsum())]
    edges, width = _bins(table["score"])
    names = numbered([rows["entrant"].iloc[0] for rows in groups])
    for k, (name, rows) in enumerate(zip(names, groups, strict=True)):
        mean = float(rows["score"] @ rows["share"])
        shares, low, high = _binned(rows, "score", edges, caption)
        color, middles = canvas.PALETTE[k % len(canvas.PALETTE)], edges[:-1] + width / 2
        shares = np.where(
            (middles + width > rows["score"].min()) & (middles - width < rows["score"].max()),
            shares,
            np.nan,
        )
        style: dict[str, Any] = {
            "color": color,
            "marker": canvas.MARKERS[k % len(canvas.MARKERS)],
            "markersize": 3,
        }
        ax.plot(middles, shares, label=f"{name[:16]} (mean {mean:.1f})", **style)
        ax.fill_between(middles, low, high, color=color, alpha=0.25, linewidth=0)
    canvas.legend_beside(ax, ax.lines, [str(line.get_label()) for line in ax.lines])
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set_ylim(bottom=0)
    ax.set_xlabel(_in_steps("Score", width))
    ax.set_ylabel("Share of games")
    return canvas.finish(ax, caption, f"Bands: {caption.interval}s.", "who scores how much?")


def _bins(values: "pd.Series[int]") -> tuple[Any, int]:
    """Their edges, and their width."""
    low, high = int(values.min()), int(values.max())
    width = next(width for width in _WIDTHS if (high - low) / width <= _MOST_BINS)
    return np.arange(low // width * width, high + width + 1, width) - 0.5, width


def _binned(rows: pd.DataFrame, column: str, edges: Any, caption: Caption) -> tuple[Any, Any, Any]:
    """Each bin's share of the games, and the two ends of its interval."""
    games = int(rows["games"].sum())
    shares = np.histogram(rows[column], edges, weights=rows["share"])[0].clip(0, 1)
    bounds = np.array([intervals.rate(s, games, caption.confidence or 0.95) for s in shares])
    return shares, bounds[:, 1], bounds[:, 2]


def _in_steps(label: str, width: int) -> str:
    return f"{label}, in steps of {width:,}" if width > 1 else label
