"""A plot with a named row for each thing, and a dot with whiskers for each of its figures."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from dicesim.views.plots import canvas
from dicesim.views.text.caption import Caption

MOST_ROWS = 24
_LABEL_WIDTH = 44


def nothing(ax: Axes | None, caption: Caption) -> Axes:
    ax = canvas.axes_or_new(ax, 8, 2)
    ax.set_axis_off()
    ax.text(0, 0.5, "Too few games to show anything.")
    return canvas.finish(ax, caption)


def named_rows(ax: Axes | None, names: Sequence[str], height: float = 0.3) -> Axes:
    ax = canvas.axes_or_new(ax, 9.5, 2.4 + height * len(names))
    labels = (textwrap.fill(name, _LABEL_WIDTH, max_lines=4, placeholder=" …") for name in names)
    ax.set_yticks(range(len(names)), [canvas.literal(label) for label in labels])
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.set_yticks(np.arange(len(names) - 1) + 0.5, minor=True)
    ax.tick_params(axis="y", which="minor", length=0)
    ax.grid(axis="y", which="minor", color="#eeeeee")
    canvas.open_frame(ax)
    return ax


def dots(
    ax: Axes, values: Any, low: Any, high: Any, rows: Any, series: int = 0, **more: Any
) -> Any:
    values, low, high = (np.asarray(numbers, float) for numbers in (values, low, high))
    colour = canvas.PALETTE[series % len(canvas.PALETTE)]
    marker = canvas.MARKERS[series % len(canvas.MARKERS)]
    arms = np.maximum([values - low, high - values], 0)
    return ax.errorbar(values, rows, xerr=arms, fmt=marker, color=colour, markersize=5, **more)
