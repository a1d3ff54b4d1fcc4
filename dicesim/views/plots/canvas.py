"""What every plot shares: its axes, colours, title and footnote."""

import contextlib
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.ticker import FixedLocator

from dicesim.views.plots import spacing
from dicesim.views.text.caption import Caption

# From Okabe and Ito's palette, and a blue-to-red scale; both are safe for colour-blind readers.
BLUE, GREY = "#0072B2", "#595959"
PALETTE = (BLUE, "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#999933")
MARKERS = "os^Dv<>P"
DIVERGING, SEQUENTIAL = "RdBu_r", "Blues"
FAIR_LINE: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 1}
FOOTNOTE = "footnote"  # its `gid`

_LONGEST_LABEL = 28
_FOOTNOTE_LETTERS_PER_INCH = 15
_PHONE_INCHES, _PHONE_FONT, _PHONE_LETTERS = 3.7, 9, 18
_DARK = 0.5  # the brightness of a cell, under which its number is white

_is_narrow: ContextVar[bool] = ContextVar("narrow", default=False)


@contextlib.contextmanager
def for_a_phone() -> Iterator[None]:
    """Plots in the block are narrow, and leave their titles and footnotes to the page."""
    token = _is_narrow.set(True)
    try:
        with plt.rc_context({"font.size": _PHONE_FONT}):
            yield
    finally:
        _is_narrow.reset(token)


def axes_or_new(ax: Axes | None, width: float, height: float) -> Axes:
    """The axes that the caller gave, or those of a new figure of so many inches.

    >>> axes_or_new(None, 8, 5).figure.get_figwidth()
    np.float64(8.0)
    """
    if ax is not None:
        return ax
    if _is_narrow.get():
        width, height = _PHONE_INCHES, 3.2 if width > 11 else height - 0.8
    figure, new = plt.subplots(figsize=(width, height), layout="constrained")
    figure.set_gid(spacing.OWN_FIGURE)
    return new


def open_frame(ax: Axes) -> None:
    ax.spines[["top", "right"]].set_visible(False)


def legend_beside(ax: Axes, handles: Sequence[Any], names: Sequence[str]) -> None:
    if _is_narrow.get():
        across = 1 if max(map(len, names)) > _PHONE_LETTERS else 2
        below: dict[str, Any] = {"loc": "outside lower center", "ncols": across, "frameon": False}
        ax.figure.legend(handles, list(map(label, names)), **below)
    else:
        beside: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
        ax.legend(handles, [label(name, 2 * _LONGEST_LABEL) for name in names], **beside)


def colour_bar(
    ax: Axes, scale: ScalarMappable, name: str, fair: float | None, **look: Any
) -> Colorbar:
    """The scale of a map's colours, with a line at the value that is fair.

    >>> ax = axes_or_new(None, 8, 5)
    >>> colour_bar(ax, ax.imshow([[0, 1]]), "Win rate", 0.5).ax.get_ylabel()
    'Win rate'
    """
    is_below = _is_narrow.get()
    look |= {"location": "bottom", "shrink": 1, "pad": 0.04} if is_below else {}
    bar = ax.figure.colorbar(scale, ax=ax, **look)
    bar.set_label(spacing.wrapped(name, 32 if is_below else 44))
    if fair is not None:
        (bar.ax.axvline if is_below else bar.ax.axhline)(fair, color="black", linewidth=1)
    return bar


def name_point(ax: Axes, name: str, point: Any, **look: Any) -> None:
    """Write a name beside a point, where there is room. Those that are given first have it first.

    >>> name_point(axes_or_new(None, 8, 5), "Peru", (0.5, 0.5))
    """
    look = {"ha": "center", "fontsize": 8, **look}
    ax.annotate(name, point, (0, 0), textcoords="offset points", gid=spacing.NAME, **look)


def write_in_cell(ax: Axes, row: int, column: int, text: str) -> None:
    ax.text(column, row, text, ha="center", va="center", fontsize=9, gid=spacing.CELL)


def ink_cells(ax: Axes) -> None:
    """Black or white, as a heat map's colours call for."""
    for text in (text for text in ax.texts if text.get_gid() == spacing.CELL):
        (column, row), image = text.get_position(), ax.images[0]
        colours: Any = image.to_rgba(np.asarray(image.get_array())[int(row), int(column)])
        is_dark = 0.3 * colours[0] + 0.59 * colours[1] + 0.11 * colours[2] < _DARK
        text.set_color("white" if is_dark else "black")


def share_scales(plots: Sequence[Axes]) -> None:
    """So that the same colour, or the same length, means the same in each."""
    if all(ax.images for ax in plots):
        ends = [end for ax in plots for end in ax.images[0].get_clim()]
        for ax in plots:
            ax.images[0].set_clim(min(ends), max(ends))
            ink_cells(ax)
    for axes in ([ax.xaxis for ax in plots], [ax.yaxis for ax in plots]):
        has_names = any(isinstance(axis.get_major_locator(), FixedLocator) for axis in axes)
        if not has_names and all(ax.axison for ax in plots):
            ends = [end for axis in axes for end in axis.get_view_interval()]
            for axis in axes:
                axis.set_view_interval(min(ends), max(ends), ignore=True)


def literal(text: str) -> str:
    """Text that matplotlib will not read as mathematics."""
    return text.replace("$", r"\$")


def label(name: str, longest: int = _LONGEST_LABEL) -> str:
    """A name as a plot can show it: cut short, and never read as mathematics.

    >>> len(label("a very long name " * 9))
    28
    """
    return literal(name if len(name) <= longest else f"{name[: longest - 1]}…")


def finish(ax: Axes, caption: Caption, remark: str = "", question: str = "") -> Axes:
    """Add the title and the footnote.

    >>> caption = Caption("Pig", "who wins?", "9 games.", "", 0.95, "turns", (), False)
    >>> finish(axes_or_new(None, 8, 5), caption).get_title("left")
    'Pig: who wins?'
    """
    if _is_narrow.get():
        _narrow_the_names(ax)
    ink_cells(ax)
    spacing.spread_out(ax)  # Text that is wider than the axes would squeeze them further.
    if not _is_narrow.get():
        _add_the_words(ax, caption, remark, question)
    spacing.fit_inside(ax)
    return ax


def _narrow_the_names(ax: Axes) -> None:
    if isinstance(ax.yaxis.get_major_locator(), FixedLocator):
        ax.set_yticks(
            ax.get_yticks(), [_in_lines(text.get_text()) for text in ax.get_yticklabels()]
        )
        ax.set_ylabel(ax.get_ylabel() if ax.images else "")


def _in_lines(name: str) -> str:
    """A rule's key, or a list of names, may also break after a dot or a comma."""
    marked = re.sub(r"(?<=[a-z][.,])(?=\w)", "\0 ", name)
    return re.sub("\0 ?", "", spacing.wrapped(marked, _PHONE_LETTERS + 2))


def _add_the_words(ax: Axes, caption: Caption, remark: str, question: str) -> None:
    inches = max(spacing.inches_of(ax)[0], 3)
    title = textwrap.fill(f"{caption.title}: {question or caption.question}", int(inches * 9))
    ax.set_title(literal(title), loc="left", fontweight="bold")
    footnote = textwrap.fill(
        f"{caption.footnote} {remark}", int(inches * _FOOTNOTE_LETTERS_PER_INCH)
    )
    ax.annotate(
        literal(footnote),
        xy=(0, 0),
        xycoords=("axes fraction", ax.xaxis.label) if ax.get_xlabel() else "axes fraction",
        xytext=(0, -8),
        textcoords="offset points",
        va="top",
        fontsize=8,
        color=GREY,
        annotation_clip=False,
        gid=FOOTNOTE,
    )
