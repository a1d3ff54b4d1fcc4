"""Draws who wins the world: real countries by their outlines, and others as points."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LogNorm

from dicesim.games.dice_world_war import atlas
from dicesim.games.dice_world_war.world import World
from dicesim.views import canvas
from dicesim.views.caption import Caption
from dicesim.views.figures import figure, places_for, span

_SCALE = 8  # the same for every map, so that two can be compared
_SMALL_KM2 = 25_000  # a country below this gets a marker
_MOST_NAMED = 30
_LEADERS = 5
_WIDTH_OVER_HEIGHT = 2.1
_EDGE = "#777777"


def draw_map(ax: Axes | None, table: pd.DataFrame, caption: Caption, world: World) -> Axes:
    ax = canvas.axes_or_new(ax, 12, 6)
    rates = dict(zip(table["entrant"], table["win_rate"], strict=True))
    times_fair = np.array([rates[world[c.ruler].name] for c in world]) * len(table)
    scale = ScalarMappable(LogNorm(1 / _SCALE, _SCALE), colormaps[canvas.DIVERGING])
    colours = scale.to_rgba(np.clip(times_fair, 1 / _SCALE, _SCALE))
    points = _projected(np.array([(country.lon, country.lat) for country in world]))
    _draw_outlines(ax, world, colours)
    _draw_points(ax, world, points, colours)
    _frame(ax, margin=0.01 if len(world) > _MOST_NAMED else 0.12)

    ticks = [2.0**power for power in range(-3, 4)]
    bar = ax.figure.colorbar(scale, ax=ax, ticks=ticks, shrink=0.7, pad=0.01, extend="both")
    bar.set_ticklabels(["1/8", "1/4", "1/2", "fair", "2 times", "4 times", "8 times"])
    bar.minorticks_off()
    bar.ax.axhline(1, color="black", linewidth=1)
    bar.set_label(f"Win rate, against the fair {100 / len(table):.3g}%")
    return canvas.finish(ax, caption, _leaders(table, caption), "who wins the world?")


def _frame(ax: Axes, margin: float) -> None:
    """Fit the world, undistorted, into a frame of the same shape whatever its extent."""
    box = ax.dataLim
    width = max(box.width, box.height * _WIDTH_OVER_HEIGHT, 1e-6) * (1 + 2 * margin)
    arms = np.array([-width, width]) / 2
    ax.set_xlim(*(box.intervalx.mean() + arms))
    ax.set_ylim(*(box.intervaly.mean() + arms / _WIDTH_OVER_HEIGHT))
    ax.set_aspect("equal")
    ax.set_axis_off()


def _projected(lon_lat: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """The Equal Earth projection (Šavrič, Patterson and Jenny, 2018), which keeps areas."""
    lon, lat = np.radians(lon_lat).T
    lon = np.where(lon > np.pi + 1e-9, lon - 2 * np.pi, lon)
    height = np.polynomial.Polynomial([0, 1.340264, 0, -0.081106, 0, 0, 0, 0.000893, 0, 0.003796])
    angle = np.arcsin(np.sqrt(3) / 2 * np.sin(lat))
    x = 2 / np.sqrt(3) * lon * np.cos(angle) / height.deriv()(angle)
    return np.column_stack([x, height(angle)])


def _draw_outlines(ax: Axes, world: World, colours: Any) -> None:
    shapes = [
        (_projected(ring), colour)
        for country, colour in zip(world, colours, strict=True)
        for ring in atlas.outlines().get(country.outline, ())
    ]
    shapes.sort(key=lambda shape: -np.ptp(shape[0], axis=0).prod())  # An enclave goes on top.
    if shapes:
        rings, fills = zip(*shapes, strict=True)
        ax.add_collection(PolyCollection(rings, facecolors=fills, edgecolors=_EDGE, linewidths=0.3))


def _draw_points(ax: Axes, world: World, points: Any, colours: Any) -> None:
    bare = np.array([not country.outline for country in world])
    borders = [
        points[[number, other]]
        for number, country in enumerate(world)
        for other in country.neighbours
        if number < other and (bare[number] or bare[other])
    ]
    ax.add_collection(LineCollection(borders, colors=_EDGE, linewidths=0.6, zorder=1))
    marked = bare | np.array([(country.area or 0) < _SMALL_KM2 for country in world])
    sizes = np.where(bare, np.clip(6_000 / len(world), 12, 350), 16)[marked]
    x, y = points[marked].T
    ax.scatter(x, y, sizes, colours[marked], edgecolors="#333333", linewidths=0.4, zorder=2)
    for country, point in zip(world, points, strict=True) if len(world) <= _MOST_NAMED else ():
        ax.annotate(
            canvas.label(country.name),
            point,
            (0, 13 if not country.outline else 5),
            textcoords="offset points",
            ha="center",
            fontsize=9,
        )


def _leaders(table: pd.DataFrame, caption: Caption) -> str:
    best = table.nlargest(_LEADERS, "win_rate")
    places = places_for(best["high"] - best["low"], percent=True)
    entries = (
        f"{name} {figure(rate, places, percent=True)} ({span(low, high, places, percent=True)})"
        for name, rate, low, high in best[["entrant", "win_rate", "low", "high"]].to_numpy()
    )
    return f"Leaders, with {caption.interval}s: {', '.join(entries)}."
