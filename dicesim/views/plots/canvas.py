"""What every plot shares: its axes, colours, title, footnote and file."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager

from dicesim.errors import ResultWarning
from dicesim.files import guard
from dicesim.files.outputs import PLOT
from dicesim.views.text.caption import Caption

# From Okabe and Ito's palette, and a blue-to-red scale; both are safe for colour-blind readers.
BLUE, GREY = "#0072B2", "#595959"
PALETTE = (BLUE, "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#999933")
MARKERS = "os^Dv<>P"
DIVERGING, SEQUENTIAL = "RdBu_r", "Blues"
FAIR_LINE: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 1}
BESIDE: dict[str, Any] = {"frameon": False, "loc": "upper left", "bbox_to_anchor": (1, 1)}

# For the scripts that the usual font lacks: on Linux, macOS and Windows.
_FALLBACKS = ("Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic")
_LONGEST_LABEL = 28
_FOOTNOTE_LETTERS_PER_INCH = 15


def axes_or_new(ax: Axes | None, width: float, height: float) -> Axes:
    """The axes that the caller gave, or those of a new figure of so many inches.

    >>> axes_or_new(None, 8, 5).figure.get_figwidth()
    np.float64(8.0)
    """
    return ax if ax is not None else plt.subplots(figsize=(width, height), layout="constrained")[1]


def open_frame(ax: Axes) -> None:
    ax.spines[["top", "right"]].set_visible(False)


def legend_beside(ax: Axes, handles: Sequence[Any], names: Sequence[str]) -> None:
    ax.legend(handles, list(map(label, names)), **BESIDE)


def literal(text: str) -> str:
    """Text that matplotlib will not read as mathematics."""
    return text.replace("$", r"\$")


def label(name: str) -> str:
    """A name as a plot can show it: cut short, and never read as mathematics.

    >>> len(label("a very long name " * 9))
    28
    """
    return literal(name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 1]}…")


def finish(ax: Axes, caption: Caption, remark: str = "", question: str = "") -> Axes:
    """Add the title and the footnote.

    >>> caption = Caption("Pig", "who wins?", "9 games.", "", 0.95, "turns", (), False)
    >>> finish(axes_or_new(None, 8, 5), caption).get_title("left")
    'Pig: who wins?'
    """
    figure = ax.get_figure(root=True)
    if figure is not None and (layout := figure.get_layout_engine()) is not None:
        layout.execute(figure)  # Text that is wider than the axes would squeeze them further.
    inches = ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi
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
    )
    return ax


def save(path: str, draw: Callable[[], Axes]) -> None:
    """In the format that the file's ending names."""
    kind, image = Path(guard.check(path, PLOT)).suffix.lower().removeprefix("."), io.BytesIO()
    write(image, kind, draw, 150)
    guard.write(path, PLOT, image.getvalue())


def write(file: io.BytesIO, kind: str, draw: Callable[[], Axes], dots_per_inch: int) -> str:
    """Gives the plot's title."""
    installed = {font.name for font in fontManager.ttflist}
    fonts = [*plt.rcParams["font.family"], *(name for name in _FALLBACKS if name in installed)]
    with plt.rc_context({"font.family": fonts}), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph")
        ax = draw()
        figure = ax.get_figure(root=True)
        assert figure is not None
        try:
            figure.savefig(file, format=kind, dpi=dots_per_inch, bbox_inches="tight")
        finally:
            plt.close(figure)
    no_font = "no installed font has all the letters of these names, so some are drawn as boxes."
    texts = (no_font if "Glyph" in str(one.message) else str(one.message) for one in caught)
    for text in dict.fromkeys(texts):
        warnings.warn(text, ResultWarning, stacklevel=4)
    return ax.get_title("left").replace(r"\$", "$")
