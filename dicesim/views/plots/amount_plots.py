"""The distributions of the amounts in a fight: alone, across a sweep, and before and after."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from dicesim.views.plots import canvas
from dicesim.views.text.caption import Caption
from dicesim.views.text.settings import setting
from dicesim.views.text.words import joined

_SELDOM = 0.001
_MOST_BARS, _MOST_MARKED = 100, 40
_MOST_CURVES = 12
_STYLES = ("-", "--", ":", "-.", (0, (6, 1)), (0, (1, 3)), (0, (4, 1, 1, 1, 1, 1)), (0, (2, 4)))


def amounts(ax: Axes | None, table: pd.DataFrame, main: pd.DataFrame, caption: Caption) -> Axes:
    """Each measure's bars, side by side. Where those would be too many, a curve for each."""
    ends = zip(main.get("outcome", ()), main.get("probability", ()), strict=True)
    outcomes = ", ".join(f"{name} {chance:.1%}" for name, chance in ends)
    remark = f"Outcomes: {outcomes}." if outcomes else ""
    measures, (least, most) = table.groupby("measure", sort=False), _span(table)
    if len(measures) * (most - least) > _MOST_BARS:
        return _curves(ax, {"": table}, caption, remark)
    ax, width = canvas.axes_or_new(ax, 8, 5), 0.8 / len(measures)
    for k, (name, rows) in enumerate(measures):
        chances, places = rows["probability"], rows["amount"] - 0.4 + (k + 0.5) * width
        arms = [chances - rows["low"], rows["high"] - chances] if caption.confidence else None
        label = _with_mean(str(name), rows)
        ax.bar(places, chances, width, yerr=arms, color=canvas.PALETTE[k], label=label)
    ax.set_ylim(0, 1.25 * table["high"].max())  # room for the legend
    ax.legend(loc="upper right", frameon=False)
    _label_axes(ax, table)
    return canvas.finish(ax, caption, joined(remark, caption.whiskers()))


def across_a_sweep(ax: Axes | None, table: pd.DataFrame, caption: Caption) -> Axes:
    records = table[list(caption.keys)].to_dict("records")
    names = [", ".join(setting(key, own[key]) for key in caption.keys) for own in records]
    points = list(table.groupby(np.array(names), sort=False))
    room = min(len(canvas.PALETTE), max(2, _MOST_CURVES // table["measure"].nunique()))
    shown = np.unique(np.linspace(0, len(points) - 1, room).round().astype(int))
    remark = f"{len(shown)} of {len(points):,} points." if len(shown) < len(points) else ""
    return _curves(ax, {str(points[k][0]): points[k][1] for k in shown}, caption, remark)


def before_and_after(ax: Axes | None, table: pd.DataFrame, caption: Caption) -> Axes:
    sides = {side: table.assign(probability=table[side]) for side in ("before", "after")}
    sides["before"] = sides["before"].assign(low=table["before"], high=table["before"])
    ends = {end: (table["before"] + table[end]).clip(0, 1) for end in ("low", "high")}
    sides["after"] = sides["after"].assign(**ends)
    return _curves(ax, sides, caption, "", f"Bands: paired {caption.interval}s of the change.")


def _curves(
    ax: Axes | None,
    variants: Mapping[str, pd.DataFrame],
    caption: Caption,
    remark: str,
    bands: str = "",
) -> Axes:
    """Variants differ in colour, and their measures in dashes."""
    ax, whole = canvas.axes_or_new(ax, 9, 5.2), pd.concat(variants.values())
    step = max(1, int(np.gcd.reduce(np.diff(np.unique(whole["amount"])), initial=0)))
    least, most = _span(whole)
    for number, (variant, table) in enumerate(variants.items()):
        measures = table.groupby("measure", sort=False)
        for place, (measure, rows) in enumerate(measures):
            k = number if len(variants) > 1 else place
            every = range(rows["amount"].min(), rows["amount"].max() + 1, step)
            own = rows.set_index("amount")[["probability", "low", "high"]]
            own = own.reindex(every, fill_value=0).loc[least - step : most + step]
            look: dict[str, Any] = {"color": canvas.PALETTE[k], "linestyle": _STYLES[place]}
            if most - least <= step * _MOST_MARKED or len(own) == 1:
                look |= {"marker": canvas.MARKERS[k], "markersize": 4}
            name = ", ".join(filter(None, [str(measure) if len(measures) > 1 else "", variant]))
            ax.plot(own["probability"], label=_with_mean(name or str(measure), rows), **look)
            ax.fill_between(
                own.index, own["low"], own["high"], color=look["color"], alpha=0.2, lw=0
            )
    canvas.legend_beside(ax, ax.lines, [str(line.get_label()) for line in ax.lines])
    ax.set_ylim(bottom=0)
    _label_axes(ax, whole)
    bands = (bands or f"Bands: {caption.interval}s.") if caption.confidence else ""
    return canvas.finish(ax, caption, joined(remark, bands))


def _with_mean(name: str, rows: pd.DataFrame) -> str:
    words, _, point = name.partition("=")
    name = name if point else words.replace("_", " ")
    return f"{name} (mean {rows['amount'] @ rows['probability']:,.2f})"


def _span(table: pd.DataFrame) -> tuple[int, int]:
    """The amounts that are drawn: all but the far tails."""
    chances = table.groupby("amount")["probability"].sum()
    below = chances.cumsum()
    is_inside = (below >= _SELDOM) & (below - chances <= chances.sum() - _SELDOM)
    return int(chances.index[is_inside].min()), int(chances.index[is_inside].max())


def _label_axes(ax: Axes, table: pd.DataFrame) -> None:
    least, most = _span(table)
    margin = max(0.6, (most - least) / 50)
    ax.set_xlim(least - margin, most + margin)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set_yticks([tick for tick in ax.get_yticks() if tick <= min(1, ax.get_ylim()[1])])
    words = [str(name).split("_") for name in table["measure"].unique()]
    shared = (word for word in words[0] if all(word in own for own in words))
    ax.set_xlabel((next(shared, "amount") if words[1:] else " ".join(words[0])).capitalize())
    ax.set_ylabel("Probability")
    canvas.open_frame(ax)
