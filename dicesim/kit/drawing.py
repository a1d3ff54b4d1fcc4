"""For a game that draws its own plot. It imports matplotlib, so import it when you draw."""

from dicesim.views.plots.canvas import DIVERGING, axes_or_new, finish, label
from dicesim.views.text.caption import Caption
from dicesim.views.text.number_format import figure, places_for, span

__all__ = ["DIVERGING", "Caption", "axes_or_new", "figure", "finish", "label", "places_for", "span"]
