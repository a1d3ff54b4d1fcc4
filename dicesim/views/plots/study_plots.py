"""The plots of the studies of balance."""

import dataclasses

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import PercentFormatter

from dicesim.views.plots import canvas, rate_plots
from dicesim.views.plots.dot_plots import MOST_ROWS, dots, named_rows, nothing
from dicesim.views.tables.study_blocks import edit_names
from dicesim.views.tables.table import TableNamed, label_of
from dicesim.views.text.caption import Caption
from dicesim.views.text.words import joined

_ASPECTS = {
    "win": "Win rate (points)",
    "seat": "First seat (points)",
    "length": "Length (%)",
    "score": "Score (%)",
}
_VERDICTS = {"holds": ("", "#CFE5F2"), "unsure": ("?", "#F2F2F2"), "flips": ("no", "#F2B48C")}


def main_figures(ax: Axes | None, show: str, tables: TableNamed, caption: Caption) -> Axes:
    """Of any study: a dot for each row of its main table."""
    table = tables("table")
    frame = table.frame.head(MOST_ROWS)
    ax = named_rows(ax, [", ".join(map(str, row)) for row in frame[list(table.keys)].to_numpy()])
    dots(ax, frame[table.main], frame["low"], frame["high"], range(len(frame)))
    if table.unit_of(table.main).is_rate:
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel=label_of(table.main).capitalize(), ylabel=", ".join(table.keys).capitalize())
    return canvas.finish(ax, caption, caption.whiskers())


def sensitivity(ax: Axes | None, show: str, tables: TableNamed, caption: Caption) -> Axes:
    whole, effects = tables("table").frame, tables("effects").frame
    table = whole.head(MOST_ROWS * 2 // 3)
    names = [f"{row.rule}: {row.value} → {row.changed_to}" for row in table.itertuples()]
    ax, handles = named_rows(ax, names, 0.4), []
    aspects = [
        aspect
        for aspect in _ASPECTS
        if f"{aspect}_effect" in table and table[f"{aspect}_effect"].any()
    ] or ["win"]
    for k, aspect in enumerate(aspects):
        mean = effects["before"][effects["figure"] == aspect].abs().mean()
        measure = tables("table").measures[f"{aspect}_effect"]
        scale = 100 if measure.unit.is_rate else 100 / (mean or 1)
        numbers = [scale * table[c] for c in (f"{aspect}_effect", measure.low, measure.high)]
        rows = np.arange(len(table)) + 0.2 * (k - (len(aspects) - 1) / 2)
        handles.append(dots(ax, numbers[0], numbers[1], numbers[2], rows, k))
    canvas.legend_beside(ax, handles, [_ASPECTS[aspect] for aspect in aspects])
    ax.axvline(0, **canvas.FAIR_LINE)
    ax.set(xlabel="Effect of the change", ylabel="Change")
    cut = f"The first {len(table)} of {len(whole):,}." if len(table) < len(whole) else ""
    remark = joined(cut, "Win rate: of the entrant that moves most.", caption.whiskers("paired"))
    return canvas.finish(ax, caption, remark)


def impact(ax: Axes | None, show: str, tables: TableNamed, caption: Caption) -> Axes:
    whole = tables("table").frame.dropna(subset="loss")
    if whole.empty:
        return nothing(ax, caption)
    last = MOST_ROWS // 4
    table, remark = whole, ""
    if len(whole) > MOST_ROWS:
        table = pd.concat([whole.head(MOST_ROWS - last), whole.tail(last)])
        remark = f"The top {MOST_ROWS - last} and the last {last} of {len(whole):,}."
    several = whole["entrant"].nunique() > 1
    names = [
        joined(f"{row.entrant}:" if several else "", f"{row.feature} ({row.uses:.2f})")
        for row in table.itertuples()
    ]
    ax = named_rows(ax, names)
    dots(ax, 100 * table["loss"], 100 * table["low"], 100 * table["high"], range(len(table)))
    ax.axvline(0, **canvas.FAIR_LINE)
    ax.set(xlabel="Win rate lost without it, in points", ylabel="Feature (uses in a game)")
    return canvas.finish(ax, caption, joined(remark, caption.whiskers("paired")))


def exploit(ax: Axes | None, show: str, tables: TableNamed, caption: Caption) -> Axes:
    whole = tables("challengers" if show == "challengers" else "table")
    table = whole.frame.dropna(subset="gain").head(MOST_ROWS)
    if table.empty:
        return nothing(ax, caption)
    scale = 100 if all(whole.rates) else 1
    ax = named_rows(ax, [f"{row.entrant}: {row.challenger}" for row in table.itertuples()], 0.55)
    dots(ax, scale * table["gain"], scale * table["low"], scale * table["high"], range(len(table)))
    ax.axvline(0, **canvas.FAIR_LINE)
    unit = "points of win rate" if scale > 1 else f"score, or in {caption.length_unit} saved"
    ax.set(xlabel=f"Gain over the usual bot, in {unit}", ylabel="Entrant, and its challenger")
    return canvas.finish(ax, caption, joined(caption.whiskers("paired"), "Dashed: no gain."))


def tune(ax: Axes | None, show: str, tables: TableNamed, caption: Caption) -> Axes:
    table, edits = tables("targets").frame.copy(), tables("table").frame
    numbers = ["value", "low", "high", "allowed_low", "allowed_high"]
    table[numbers] = table[numbers].astype(float)
    named = zip(edit_names(edits), edits["verdict"], strict=True)
    ax = named_rows(ax, [f"{name} ({verdict})" for name, verdict in named], 0.75)
    is_one_range = len(table.drop_duplicates(numbers[3:])) == 1
    if not is_one_range:
        # Each range becomes 0 to 1. One with an open end is given a fifth of its bound.
        low, high = table["allowed_low"], table["allowed_high"]
        width = (high - low).fillna(low.fillna(high).abs() / 5).replace(0, 1)
        table[numbers] = table[numbers].sub(low.fillna(high - width), axis=0).div(width, axis=0)
    worst = (
        (table["value"] - table[numbers[3:]].mean(axis=1))
        .abs()
        .groupby(table["figure"], sort=False)
        .max()
    )
    figures = [name for name in worst.index if name in worst.nlargest(len(canvas.PALETTE)).index]
    row_of, handles = {edit: row for row, edit in enumerate(edits["edit"])}, []
    for k, name in enumerate(figures):
        own = table[table["figure"] == name]
        rows = own["edit"].map(row_of) + 0.7 * ((k + 0.5) / len(figures) - 0.5)
        handles.append(dots(ax, own["value"], own["low"], own["high"], rows, k))
    left, right = ax.get_xlim()
    start, end = (table["allowed_low"].min(), table["allowed_high"].max())
    ax.axvspan(
        left if pd.isna(start) else start, right if pd.isna(end) else end, color="#E3F1EA", zorder=0
    )
    ax.set_xlim(min(left, ax.get_xlim()[0]) if pd.notna(start) else left, None)
    ax.set_xlim(None, max(right, ax.get_xlim()[1]) if pd.notna(end) else right)
    canvas.legend_beside(ax, handles, [name.removeprefix("win_rate of ") for name in figures])
    column = figures[0].split()[0]
    if is_one_range and all(tables("targets").rates):
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set(
        xlabel=label_of(column).capitalize() if is_one_range else "Place in its range, from 0 to 1",
        ylabel="Edit",
    )
    remark = "Band: the target."
    if caption.confidence:
        remark += " Whiskers: intervals that hold all at once, on a fresh seed."
    return canvas.finish(ax, caption, remark)


def metagame(ax: Axes | None, show: str, tables: TableNamed, caption: Caption) -> Axes:
    if show == "matchups":
        return rate_plots.heat_map(ax, tables(show).frame.assign(bot=""), caption)
    table = tables("table").frame.head(MOST_ROWS)
    ax = named_rows(ax, [f"{row.entrant} (tier {row.tier})" for row in table.itertuples()], 0.45)
    rows = np.arange(len(table))
    mix = dots(ax, table["share"], table["low"], table["high"], rows - 0.12)
    overall = dots(
        ax, table["win_rate"], table["win_rate_low"], table["win_rate_high"], rows + 0.12, 1
    )
    canvas.legend_beside(ax, [mix, overall], ["Share of the Nash mix", "Win rate overall"])
    ax.axvline(1 / caption.players, **canvas.FAIR_LINE)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlim=(-0.02, 1.02), xlabel="Share of picks, and win rate", ylabel="Entrant")
    return canvas.finish(ax, caption, f"Whiskers: {caption.interval}s. Dashed: a fair win rate.")


def skill(ax: Axes | None, show: str, tables: TableNamed, caption: Caption) -> Axes:
    if show != "table":
        return _chances(ax, tables("chances").frame, caption)
    table = tables("table").frame
    scale = np.where(tables("table").rates, 100, 1)
    names = [f"{row.bot} against {row.against}" for row in table.itertuples()]
    xlabel = "Win rate above the fair share, in points"
    if "measure" in table:
        names = [
            f"{name} ({measure})" for name, measure in zip(names, table["measure"], strict=True)
        ]
        xlabel = f"Gain: in points of win rate, in score, or in {caption.length_unit} saved"
    ax = named_rows(ax, names, 0.5)
    dots(ax, scale * table["edge"], scale * table["low"], scale * table["high"], range(len(table)))
    ax.axvline(0, **canvas.FAIR_LINE)
    ax.set(xlabel=xlabel, ylabel="Rung")
    return canvas.finish(ax, caption, f"Whiskers: {caption.interval}s. Dashed: no skill.")


def _chances(ax: Axes | None, table: pd.DataFrame, caption: Caption) -> Axes:
    if table.empty:
        return nothing(ax, caption)
    ax = canvas.axes_or_new(ax, 8, 5)
    ax.plot(table["progress"], table["winners_chance"], color=canvas.BLUE, marker="o", markersize=4)
    ax.fill_between(
        table["progress"], table["low"], table["high"], color=canvas.BLUE, alpha=0.2, lw=0
    )
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    ax.set(
        xlim=(0, 1),
        ylim=(0, 1.02),
        xlabel="Share of the game's moves made",
        ylabel="Mean chance of the one who goes on to win",
    )
    canvas.open_frame(ax)
    caption = dataclasses.replace(caption, method="Games between the default bots.")
    return canvas.finish(ax, caption, f"Band: the {caption.interval}.", "when is a game decided?")


def runaway(ax: Axes | None, show: str, tables: TableNamed, caption: Caption) -> Axes:
    table = tables("table").frame.dropna(subset="leader_wins")
    if table.empty:
        return nothing(ax, caption)
    ax = named_rows(ax, table["after"].tolist(), 0.3)
    dots(ax, table["leader_wins"], table["low"], table["high"], range(len(table)))
    ax.axvline(table["fair_share"].iloc[0], **canvas.FAIR_LINE)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlim=(0, 1.02), xlabel="How often the leader goes on to win", ylabel="After")
    return canvas.finish(ax, caption, joined(caption.whiskers(), "Dashed: a fair share."))


def robustness(ax: Axes | None, show: str, tables: TableNamed, caption: Caption) -> Axes:
    trials, findings = tables("trials").frame, tables("table").frame["finding"].tolist()
    if trials.empty:
        return nothing(ax, caption)
    names = trials["trial"].unique().tolist()
    verdicts = (
        trials.pivot(index="finding", columns="trial", values="verdict")
        .reindex(index=findings, columns=names)
        .fillna("unsure")
    )
    shifts = tables("table").frame.get("better_play", [None] * len(findings))
    labels = [n if pd.isna(s) else f"{n} (unsafe)" for n, s in zip(findings, shifts, strict=True)]
    ax = named_rows(
        canvas.axes_or_new(ax, 5.5 + 0.42 * len(names), 4.2 + 0.28 * len(findings)), labels
    )
    colours = ListedColormap([colour for _, colour in _VERDICTS.values()])
    ax.imshow(verdicts.map(list(_VERDICTS).index), cmap=colours, vmin=0, vmax=2, aspect="auto")
    for (row, column), verdict in np.ndenumerate(verdicts.to_numpy()):
        canvas.write_in_cell(ax, row, column, _VERDICTS[verdict][0])
    ax.set_xticks(range(len(names)), [canvas.label(name) for name in names])
    ax.set_xticks(np.arange(len(names) - 1) + 0.5, minor=True)
    ax.tick_params(which="minor", length=0)
    ax.grid(which="minor", color="white", linewidth=1.5)
    ax.set(xlabel="Other bot or reading", ylabel="Finding")
    return canvas.finish(
        ax, caption, "Blue: it holds. No: it flips. ?: unsure. The marks allow for their number."
    )
