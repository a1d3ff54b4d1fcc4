"""The plot of `playtests`: how far each figure of the log is from the simulation."""

import numpy as np
from matplotlib.axes import Axes

from dicesim.views.plots import canvas
from dicesim.views.plots.dot_plots import MOST_ROWS, dots, named_rows
from dicesim.views.tables.table import TableNamed, label_of
from dicesim.views.text.caption import Caption

_SERIES = {"differs": 3, "too few": 1, "agrees": 0}  # by verdict, in the palette
_WIDEST = 100


def agreement(ax: Axes | None, show: str, tables: TableNamed, caption: Caption) -> Axes:
    whole = tables("table")
    table = whole.frame.astype({"low": float, "high": float}).fillna(
        {"low": -np.inf, "high": np.inf}
    )
    table = table.assign(is_rate=whole.rates, rank=table["verdict"].map(list(_SERIES).index))
    table = table.sort_values("rank", kind="stable").head(MOST_ROWS).reset_index()
    unit = np.where(table["is_rate"], 1, table["simulated"].abs().clip(lower=1)) / 100
    gaps = table[["observed", "low", "high"]].sub(table["simulated"], axis=0).div(unit, axis=0)
    reach = max(_WIDEST, 1.2 * gaps["observed"].abs().max())
    ax = named_rows(ax, [label_of(name).replace(".", ": ") for name in table["figure"]], 0.35)
    verdicts, handles = table["verdict"].unique().tolist(), []
    for verdict in verdicts:
        own = gaps[table["verdict"] == verdict].clip(-reach, reach)
        handles.append(
            dots(ax, own["observed"], own["low"], own["high"], own.index, _SERIES[verdict])
        )
    canvas.legend_beside(ax, handles, verdicts)
    ax.axvline(0, **canvas.FAIR_LINE)
    ax.set(xlabel="Playtests less simulation: a rate in points, a mean in percent", ylabel="Figure")
    remark = f"Whiskers: {caption.interval}s that hold all at once. Dashed: the simulation."
    return canvas.finish(ax, caption, remark)
