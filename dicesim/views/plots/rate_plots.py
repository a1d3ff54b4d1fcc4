"""The plots that suit any game: win rates, matchups, a fight's outcomes, and differences."""

import dataclasses

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.ticker import PercentFormatter

from dicesim.engine.game.names import numbered
from dicesim.errors import InputError
from dicesim.views.plots import amount_plots, canvas
from dicesim.views.tables.table import TableNamed
from dicesim.views.text.caption import Caption
from dicesim.views.text.number_format import figure, places_for
from dicesim.views.text.words import joined

_MOST_ANNOTATED = 12
_MOST_DOTS = 24
_NARROWEST_SCALE = 0.1  # so that noise in a fair game does not get strong colours


def win_rates(ax: Axes | None, table: pd.DataFrame, fair: float | None, caption: Caption) -> Axes:
    table, cut = table.assign(entrant=numbered(table["entrant"].tolist())), ""
    if len(table) > _MOST_DOTS:
        ranked, half = table.sort_values("win_rate", ascending=False), _MOST_DOTS // 2
        cut = f"The best {half} and the worst {half} of {len(table):,}."
        table = pd.concat([ranked.head(half), ranked.tail(half)])
    ax = canvas.axes_or_new(ax, 7.5, 1.9 + 0.4 * len(table))
    names = [canvas.label(name, 40) for name in table["entrant"]]
    pairs = list(zip(names, table["bot"], strict=True))
    if table["bot"].nunique() > 1 and not all(name.startswith(bot) for name, bot in pairs):
        names = [f"{name}, {canvas.label(bot)}" for name, bot in pairs]
    _bars(ax, names, table, "win_rate")
    if fair is not None:
        ax.axvline(fair, **canvas.FAIR_LINE)
    ax.set_xlabel("Win rate")
    ax.set_ylabel("Entrant")
    dashed = "" if fair is None else "Dashed: the fair share."
    return canvas.finish(ax, caption, joined(cut, caption.whiskers(), dashed))


def rates_by(
    ax: Axes | None, name: str, table: pd.DataFrame, fair: float, caption: Caption
) -> Axes:
    """Of the table `overall` or `seats`. Where all are on one side, `fair` is 1."""
    question = "who wins most, over all opponents?"
    if name == "seats":
        table = table.assign(entrant=[f"seat {seat}" for seat in table["seat"]], bot="")
        question = "does the seat matter?"
    share = float(table["win_rate"].mean()) if name == "seats" else fair
    ax = win_rates(
        ax, table, None if fair == 1 else share, dataclasses.replace(caption, question=question)
    )
    ax.set_ylabel("Seat" if name == "seats" else "Entrant")
    return ax


def outcome_bars(ax: Axes | None, table: pd.DataFrame, caption: Caption) -> Axes:
    ax = canvas.axes_or_new(ax, 7.5, 1.9 + 0.45 * len(table))
    _bars(ax, table["outcome"].tolist(), table, "probability")
    ax.set_xlabel("Probability")
    ax.set_ylabel("Outcome")
    return canvas.finish(ax, caption, caption.whiskers())


def _bars(ax: Axes, names: list[str], table: pd.DataFrame, column: str) -> None:
    values, low, high = (table[name].to_numpy() for name in (column, "low", "high"))
    rows = np.arange(len(table))
    arms = [values - low, high - values] if (high > low).any() else None
    ax.barh(rows, values, 0.6, xerr=arms, color=canvas.BLUE, capsize=3)
    places = min(2, places_for(high - low, percent=True))
    numbers = ax.secondary_yaxis("right")
    numbers.set_yticks(rows, [figure(value, places, percent=True) for value in values])
    numbers.tick_params(length=0)
    numbers.spines["right"].set_visible(False)
    ax.set_yticks(rows, names)
    ax.set_ylim(len(table) - 0.4, -0.6)
    ax.set_xlim(0, min(1, 1.08 * high.max()))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    canvas.open_frame(ax)


def heat_map(ax: Axes | None, table: pd.DataFrame, caption: Caption) -> Axes:
    names = [canvas.label(name) for name in table["entrant"].unique()]
    size = len(names)
    if table["bot"].nunique() > 1 and not table["bot"].equals(table["entrant"]):
        names = [f"{name}, {bot}" for name, bot in zip(names, table["bot"][::size], strict=True)]
    side = min(3.2 + 0.65 * size, 14)
    ax = canvas.axes_or_new(ax, side + 1.4, side)
    rates, low, high = (
        table[c].to_numpy().reshape(size, size) for c in ("win_rate", "low", "high")
    )
    margins = np.maximum(rates - low, high - rates)
    fair = 1 / caption.players
    reach = max(_NARROWEST_SCALE, float(np.abs(rates - fair).max()))
    colours = TwoSlopeNorm(fair, max(0, fair - reach), fair + reach)
    image = ax.imshow(rates, cmap=canvas.DIVERGING, norm=colours, aspect="auto")
    remark = f"Every {caption.interval} is within ±{100 * margins.max():.2g} points."
    if size <= _MOST_ANNOTATED:
        remark = f"±: the {caption.interval}, in points."
        places = 1 if margins.min() >= 0.0005 else 2
        for (row, column), rate in np.ndenumerate(rates):
            text = f"{rate:.{places}%}\n±{100 * margins[row, column]:.{places}f}"
            canvas.write_in_cell(ax, row, column, text)
    ax.set_xticks(range(size), names)
    ax.set_yticks(range(size), names)
    ax.set_xlabel("Opponent" if caption.players == 2 else "Opponent, in every other seat")
    ax.set_ylabel("Entrant")
    name = "The entrant's win rate (the line is fair)"
    canvas.colour_bar(ax, image, name, fair, format=PercentFormatter(1, decimals=0))
    return canvas.finish(ax, caption, remark)


def differences(ax: Axes | None, show: str, tables: TableNamed, caption: Caption) -> Axes:
    whole = tables(show)
    if whole.frame.empty:
        raise InputError(f"{caption.title} has no {show} to draw.")
    if show == "distribution":
        return amount_plots.before_and_after(ax, whole.frame, caption)
    table, scale = (whole.frame[list(whole.rates)], 100) if any(whole.rates) else (whole.frame, 1)
    if "opponent" in table and caption.players == 2:  # Each pair once, and no mirrors.
        place = {entrant: k for k, entrant in enumerate(table["entrant"].unique())}
        table = table[table["entrant"].map(place) < table["opponent"].map(place)]
    remark = ""
    if len(table) > _MOST_DOTS:
        remark = f"The {_MOST_DOTS} largest of {len(table):,}."
        table = table.loc[table["difference"].abs().nlargest(_MOST_DOTS).index]
        table = table.sort_values("difference", ascending=False)
    keys = table[list(whole.keys)]
    joint = " against " if "opponent" in table else ", "
    names = [joint.join(canvas.label(str(key)) for key in row) for row in keys.to_numpy()]
    ax = canvas.axes_or_new(ax, 8, 2.2 + 0.32 * len(table))
    values, low, high = (scale * table[c].to_numpy() for c in ("difference", "low", "high"))
    rows = np.arange(len(table))
    ax.errorbar(values, rows, xerr=[values - low, high - values], fmt="o", color=canvas.BLUE)
    ax.axvline(0, **canvas.FAIR_LINE)
    ax.set_yticks(rows, numbered(names))
    ax.set_ylim(len(table) - 0.4, -0.6)
    ax.grid(axis="y", color="#eeeeee")
    ax.set_axisbelow(True)
    ax.set_xlabel("After less before" + (", in percentage points" if scale > 1 else ""))
    ax.set_ylabel(joint.join(keys.columns).capitalize())
    canvas.open_frame(ax)
    remark = joined(remark, caption.whiskers("paired"), "Dashed: no change.")
    return canvas.finish(ax, caption, remark)
