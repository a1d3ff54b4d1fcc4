"""Fills the templates, with every text escaped and every style, script and picture inside."""

import base64
import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import jinja2

from dicesim.views.formats.screen import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TEMPLATES = Path(__file__).parent / "templates"
_DOTS_PER_INCH, _DOTS_ON_A_PHONE = 130, 190


class Picture(NamedTuple):
    source: str  # a data URL
    narrow: str  # the same for a phone, without the title and the footnote
    title: str
    footnote: str
    width: int  # in CSS pixels


def pictures_of(*draws: Callable[[], "Axes"]) -> list[Picture]:
    """On the same scales."""
    from dicesim.views.plots import canvas, files  # matplotlib is slow to import

    wide = files.drawn_alike(draws, _DOTS_PER_INCH)
    with canvas.for_a_phone():
        narrow = files.drawn_alike(draws, _DOTS_ON_A_PHONE)
    return [
        Picture(
            _as_url(png),
            _as_url(small.png),
            title,
            footnote,
            int.from_bytes(png[16:20]) * 96 // _DOTS_PER_INCH,
        )
        for (png, title, footnote), small in zip(wide, narrow, strict=True)
    ]


def _as_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def render(name: str, **facts: Any) -> str:
    """The page may run its own script and no other, whatever slipped into it."""
    script = (_TEMPLATES / f"{name}.js").read_text("utf-8")
    style = "".join((_TEMPLATES / f"{n}.css").read_text("utf-8") for n in ("page", name))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    template = _environment().get_template(f"{name}.html")
    return template.render(script=script, style=style, script_hash=digest, **facts)


def fragment(name: str, **facts: Any) -> str:
    """For a notebook."""
    return _environment().get_template(f"{name}.html").render(**facts)


def _clean(value: Any) -> Any:
    return printable(value) if type(value) is str else value


@functools.cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_clean,
        trim_blocks=True,
        lstrip_blocks=True,
    )
