"""For a game that draws its own plot. It imports matplotlib, so import it when you draw."""

from dicesim.views.plots.canvas import DIVERGING, axes_or_new, colour_bar, finish, label, name_point
from dicesim.views.text.caption import Caption
from dicesim.views.text.number_format import figure, places_for, span

__all__ = [
    "DIVERGING",
    "Caption",
    "axes_or_new",
    "colour_bar",
    "figure",
    "finish",
    "label",
    "name_point",
    "places_for",
    "span",
]
