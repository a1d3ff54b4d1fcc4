"""Keeps a plot's labels off one another, whatever their number and the plot's width."""

import itertools
import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.text import Annotation, Text
from matplotlib.ticker import FixedLocator, MaxNLocator
from matplotlib.transforms import Bbox

# Marks, as a `gid`: of a figure that may grow, of a number in a heat map, and of a point's name.
OWN_FIGURE, CELL, NAME = "dicesim", "cell", "name"

_GROWTH, _MOST_GROWINGS = 1.15, 8
_SMALLEST_FONT = 7
_LEADER = "leader"
_LEADER_LINE: dict[str, Any] = {
    "textcoords": "offset points",
    "arrowprops": {"arrowstyle": "-", "linewidth": 0.6, "color": "0.2", "shrinkA": 0, "shrinkB": 3},
}
_LETTERS_PER_INCH = 12
_AROUND = [(0, 7), (0, -13), *itertools.product((22, -22, 44, -44), (7, -13)), (0, 19), (0, -25)]


def spread_out(ax: Axes) -> None:
    lay_out(ax)
    _space_across(ax)
    _space_down(ax)
    for axis, inches in zip((ax.xaxis, ax.yaxis), inches_of(ax), strict=True):
        axis.label.set_text(wrapped(axis.label.get_text(), int(inches * _LETTERS_PER_INCH)))


def fit_inside(ax: Axes) -> None:
    """Once the axes have their last size."""
    cells, names = ([text for text in ax.texts if text.get_gid() == gid] for gid in (CELL, NAME))
    if cells or names:
        lay_out(ax)
        _fit_cells(ax, cells)
        _place_names(ax, names)


def lay_out(ax: Axes) -> None:
    figure = ax.get_figure(root=True)
    if figure is not None and (layout := figure.get_layout_engine()) is not None:
        layout.execute(figure)
    ax.apply_aspect()


def inches_of(ax: Axes) -> tuple[float, float]:
    return ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi


def wrapped(text: str, letters: int) -> str:
    return textwrap.fill(text, max(letters, 12), break_long_words=False)


def _boxes(texts: Sequence[Text]) -> list[Bbox]:
    return [text.get_window_extent() for text in texts if text.get_visible() and text.get_text()]


def _is_crowded(axis: Axis, gap: float) -> bool:
    pairs = itertools.pairwise(_boxes(axis.get_ticklabels()))
    return any(first.padded(gap).overlaps(second) for first, second in pairs)


def _has_names(axis: Axis) -> bool:
    return isinstance(axis.get_major_locator(), FixedLocator)


def _thin(axis: Axis, gap: float) -> None:
    for step in range(2, 50):
        if not _is_crowded(axis, gap):
            return
        locator = axis.get_major_locator()
        if isinstance(locator, MaxNLocator):
            locator.set_params(nbins=max(1, 8 - step))
        else:
            for number, tick in enumerate(axis.get_major_ticks()):
                tick.label1.set_visible(number % step == 0)


def _space_across(ax: Axes) -> None:
    if _has_names(ax.xaxis) and _is_crowded(ax.xaxis, 4):
        names = [text.get_text() for text in ax.get_xticklabels()]
        ax.set_xticks(ax.get_xticks(), [textwrap.fill(n, 7, break_long_words=False) for n in names])
        if _is_crowded(ax.xaxis, 4):
            ax.set_xticks(ax.get_xticks(), names, rotation=90)
        lay_out(ax)
    _thin(ax.xaxis, 0 if _has_names(ax.xaxis) else 4)


def _space_down(ax: Axes) -> None:
    figure: Any = ax.get_figure(root=True)
    for _ in range(_MOST_GROWINGS if figure.get_gid() == OWN_FIGURE else 0):
        if not _is_crowded(ax.yaxis, 2) and inches_of(ax)[1] > 0.8:
            break
        figure.set_figheight(_GROWTH * figure.get_figheight())
        lay_out(ax)
    _thin(ax.yaxis, 0)


def _fit_cells(ax: Axes, cells: Sequence[Text]) -> None:
    """In a smaller font, or else not at all. The colours and the table still tell."""
    if not (boxes := _boxes(cells)):
        return
    corner, opposite = ax.transData.transform([(0, 0), (1, 1)])
    width, height = 0.9 * abs(opposite - corner)
    scale = min(1, *(min(width / box.width, height / box.height) for box in boxes))
    for text in cells:
        size = scale * float(text.get_fontsize())
        text.set(fontsize=size, visible=size >= _SMALLEST_FONT)


def _place_names(ax: Axes, names: Sequence[Text]) -> None:
    """Each takes the first free place around its point. One that finds none is left out."""
    taken: list[Bbox] = []
    for line in [text for text in ax.texts if text.get_gid() == _LEADER]:
        line.remove()
    for name in names:
        assert isinstance(name, Annotation)
        name.set_in_layout(False)
        for offset in _AROUND:
            name.xyann = offset
            box = name.get_window_extent()
            is_inside = ax.bbox.contains(box.x0, box.y0) and ax.bbox.contains(box.x1, box.y1)
            if is_inside and not any(box.padded(2).overlaps(other) for other in taken):
                taken.append(box)
                if offset not in _AROUND[:2]:  # It may now lie nearer to another point.
                    end = (0.6 * offset[0], offset[1] + (8 if offset[1] < 0 else 0))
                    ax.annotate("", name.xy, end, gid=_LEADER, in_layout=False, **_LEADER_LINE)
                break
        else:
            name.set_visible(False)
