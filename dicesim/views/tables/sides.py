"""Pools a sweep over line-ups into one row for each entrant or team."""

import numpy as np
import pandas as pd

from dicesim.views.tables.table import RATE, Measure, Table


def has_many_line_ups(table: Table) -> bool:
    """Whether it is of a sweep in which those who play change from point to point."""
    if list(table.keys) != ["entrants", "entrant"]:
        return False
    return bool(table.frame.groupby("entrants")["entrant"].agg(frozenset).nunique() > 1)


def pooled_sides(table: Table) -> Table:
    """Each one's mean win rate over the line-ups that it played in, the best first."""
    frame = table.frame
    if "team" in frame:
        sides = frame.groupby(["entrants", "team"], sort=False)
        names = sides["entrant"].agg(lambda partners: " and ".join(sorted(partners)))
        frame = sides[["win_rate", "low", "high"]].first().assign(entrant=names)
    arms = frame.assign(
        down=(frame["win_rate"] - frame["low"]) ** 2, up=(frame["high"] - frame["win_rate"]) ** 2
    ).groupby("entrant")
    rates, count = arms["win_rate"].mean(), arms.size()
    low, high = (
        rates + way * np.sqrt(arms[arm].sum()) / count for way, arm in ((-1, "down"), (1, "up"))
    )
    pooled = pd.DataFrame({"win_rate": rates, "low": low, "high": high, "line_ups": count})
    pooled = pooled.sort_values("win_rate", ascending=False).reset_index()
    return Table("overall", pooled, ["entrant"], {"win_rate": Measure(RATE, "")})
