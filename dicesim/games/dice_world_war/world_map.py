"""Draws who wins the world: real countries by their outlines, and others as points."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LogNorm
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from dicesim.games.dice_world_war import atlas
from dicesim.games.dice_world_war.projection import projected
from dicesim.games.dice_world_war.world import Country, World
from dicesim.kit.drawing import (
    DIVERGING,
    Caption,
    axes_or_new,
    colour_bar,
    figure,
    finish,
    label,
    name_point,
    places_for,
    span,
)

# Times the fair share at which colours end. It is one of these, so that maps can be compared.
_SCALES = (2, 8)
_SMALL_KM2 = 25_000  # a country below this gets a marker
_MOST_NAMED = 30
_LEADERS = 5
_WIDTH_OVER_HEIGHT = 2.1
_EDGE = "#777777"


def draw_map(ax: Axes | None, table: pd.DataFrame, caption: Caption, world: World) -> Axes:
    ax = axes_or_new(ax, 12, 6)
    rates = dict(zip(table["entrant"], table["win_rate"], strict=True))
    times_fair = np.array([rates[world[c.ruler].name] for c in world]) * len(table)
    is_even = 1 / _SCALES[0] <= times_fair.min() and times_fair.max() <= _SCALES[0]
    reach = _SCALES[0] if is_even else _SCALES[1]
    scale = ScalarMappable(LogNorm(1 / reach, reach), colormaps[DIVERGING])
    colours = scale.to_rgba(np.clip(times_fair, 1 / reach, reach))
    points = projected(np.array([(country.lon, country.lat) for country in world]))
    _draw_outlines(ax, world, colours)
    _draw_points(ax, world, points, colours)
    if len(world) <= _MOST_NAMED:
        _frame(ax, np.vstack([points, *map(_mainland, world)]), margin=0.12)
    else:
        _frame(ax, ax.dataLim.get_points(), margin=0.01)
    named = table if len(table) <= _MOST_NAMED else table.nlargest(_LEADERS, "win_rate")
    _name_nations(ax, world, points, {name: rates[name] for name in named["entrant"]})

    ticks = [1 / 8, 1 / 4, 1 / 2, 1 / 1.5, 1, 1.5, 2, 4, 8]
    words = ["1/8", "1/4", "1/2", "2/3", "fair", "1.5", "2", "4", "8"]
    shown = [2, 3, 4, 5, 6] if is_even else [0, 1, 2, 4, 6, 7, 8]
    name = f"Times the fair win rate of {100 / len(table):.3g}%"
    bar = colour_bar(ax, scale, name, 1, shrink=0.7, pad=0.01, extend="both")
    bar.set_ticks([ticks[k] for k in shown], labels=[words[k] for k in shown])
    bar.minorticks_off()
    return finish(ax, caption, _leaders(table, caption), "who wins the world?")


def _mainland(country: Country) -> np.ndarray[Any, Any]:
    """The outline of its largest part, so that far islands do not set the frame."""
    rings = atlas.outlines().get(country.outline, ())
    return projected(rings[0]) if rings else np.empty((0, 2))


def _name_nations(ax: Axes, world: World, points: Any, rates: Mapping[str, float]) -> None:
    places = 2 if len(world) > _MOST_NAMED else 1
    where = {country.name: point for country, point in zip(world, points, strict=True)}
    halo = [withStroke(linewidth=2, foreground="white")]
    for name in sorted(rates, key=lambda name: -rates[name]):
        name_point(ax, f"{label(name)} {rates[name]:.{places}%}", where[name], path_effects=halo)


def _frame(ax: Axes, points: np.ndarray[Any, Any], margin: float) -> None:
    """Fit the points, undistorted, into a frame of the same shape whatever their extent."""
    box = Bbox([points.min(axis=0), points.max(axis=0)])
    width = max(box.width, box.height * _WIDTH_OVER_HEIGHT, 1e-6) * (1 + 2 * margin)
    arms = np.array([-width, width]) / 2
    ax.set_xlim(*(box.intervalx.mean() + arms))
    ax.set_ylim(*(box.intervaly.mean() + arms / _WIDTH_OVER_HEIGHT))
    ax.set_aspect("equal")
    ax.set_axis_off()


def _draw_outlines(ax: Axes, world: World, colours: Any) -> None:
    shapes = [
        (projected(ring), colour)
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


def _leaders(table: pd.DataFrame, caption: Caption) -> str:
    best = table.nlargest(_LEADERS, "win_rate")
    places = places_for(best["high"] - best["low"], percent=True)
    entries = (
        f"{name} {figure(rate, places, percent=True)} ({span(low, high, places, percent=True)})"
        for name, rate, low, high in best[["entrant", "win_rate", "low", "high"]].to_numpy()
    )
    return f"Leaders, with {caption.interval}s: {', '.join(entries)}."
