"""Turns plots into files, and into the pictures of a page."""

import contextlib
import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager

from dicesim.errors import ResultWarning
from dicesim.files import guard
from dicesim.files.outputs import PLOT
from dicesim.views.plots.canvas import FOOTNOTE, share_scales

# For the scripts that the usual font lacks: on Linux, macOS and Windows.
_FALLBACKS = ("Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic")


def save(path: str, draw: Callable[[], Axes]) -> None:
    """In the format that the file's ending names."""
    kind, image = Path(guard.check(path, PLOT)).suffix.lower().removeprefix("."), io.BytesIO()
    with _lettering():
        _write(image, kind, draw(), 150)
    guard.write(path, PLOT, image.getvalue())


class Drawn(NamedTuple):
    png: bytes
    title: str
    footnote: str


def drawn_alike(draws: Sequence[Callable[[], Axes]], dots_per_inch: int) -> list[Drawn]:
    """On the same scales."""
    with _lettering():
        plots, found = [draw() for draw in draws], []
        if plots[1:]:
            share_scales(plots)
        for ax in plots:
            _write(image := io.BytesIO(), "png", ax, dots_per_inch)
            footnote = "".join(text.get_text() for text in ax.texts if text.get_gid() == FOOTNOTE)
            words = (
                " ".join(t.replace(r"\$", "$").split()) for t in (ax.get_title("left"), footnote)
            )
            found.append(Drawn(image.getvalue(), *words))
    return found


def _write(file: io.BytesIO, kind: str, ax: Axes, dots_per_inch: int) -> None:
    figure = ax.get_figure(root=True)
    assert figure is not None
    try:
        figure.savefig(file, format=kind, dpi=dots_per_inch, bbox_inches="tight")
    finally:
        plt.close(figure)


@contextlib.contextmanager
def _lettering() -> Iterator[None]:
    """With the fonts for other scripts, and one warning if none has a letter."""
    installed = {font.name for font in fontManager.ttflist}
    fonts = [*plt.rcParams["font.family"], *(name for name in _FALLBACKS if name in installed)]
    with plt.rc_context({"font.family": fonts}), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph")
        yield
    no_font = "no installed font has all the letters of these names, so some are drawn as boxes."
    texts = (no_font if "Glyph" in str(one.message) else str(one.message) for one in caught)
    for text in dict.fromkeys(texts):
        warnings.warn(text, ResultWarning, stacklevel=5)
