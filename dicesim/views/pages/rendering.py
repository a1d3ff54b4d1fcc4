"""Fills the templates, with every text escaped and every style, script and picture inside."""

import base64
import functools
import hashlib
import io
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import jinja2

from dicesim.views.formats.screen import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TEMPLATES = Path(__file__).parent / "templates"
_DOTS_PER_INCH = 130


class Picture(NamedTuple):
    source: str  # a data URL
    title: str
    width: int  # in CSS pixels


def picture_of(draw: Callable[[], "Axes"]) -> Picture:
    from dicesim.views.plots import canvas  # matplotlib is slow to import

    image = io.BytesIO()
    title = canvas.write(image, "png", draw, _DOTS_PER_INCH)
    width = int.from_bytes(image.getvalue()[16:20]) * 96 // _DOTS_PER_INCH
    source = f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"
    return Picture(source, " ".join(title.split()), width)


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
