"""Makes a `Result` of what a study has tallied: its tables, its caption and its plots."""

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from dicesim.engine.game.contract import Machine
from dicesim.errors import InputError
from dicesim.games import find_game, game_names
from dicesim.studies.results.game_tables import fair_share, table_names
from dicesim.studies.results.result import Makers, Result
from dicesim.studies.results.tallied import Tallied
from dicesim.views.text.caption import Caption

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def result_of(found: Tallied, more: Makers | None = None, game: Machine | None = None) -> Result:
    makers: Makers = {
        name: functools.partial(found.frame, name) for name in table_names(found.kind)
    }
    caption = caption_of(found)
    drawing = functools.partial(_draw, found, game, caption)
    return Result(found.request, makers | (more or {}), found.notes, caption, found.digest, drawing)


def caption_of(found: Tallied, request: Mapping[str, Any] | None = None) -> Caption:
    return found.about.caption(request or found.request, found.points[0].labels[0].entrants)


def installed_game(request: Mapping[str, Any]) -> Machine | None:
    """None for a game in a file, which a stored result must never cause to be run."""
    return find_game(request["game"]) if request["game"] in game_names() else None


def _draw(
    found: Tallied, game: Machine | None, caption: Caption, ax: "Axes | None", show: str
) -> "Axes":
    from dicesim.views.plots import (
        distribution_plots,
        rate_plots,
        sweep_plots,  # matplotlib is slow to import
    )

    if caption.keys:
        return sweep_plots.sweep(ax, show, found.kind, found.frame, caption)
    game = game or installed_game(found.request)
    own = game.plot if game and found.kind == "simulate" else None
    if show == "scores" or (show == "table" and own == "scores"):
        return distribution_plots.scores(ax, found.frame("scores"), caption)
    if found.kind == "combat" and not found.frame("distribution").empty:
        outcomes, amounts = found.frame("table"), found.frame("distribution")
        return distribution_plots.amounts(ax, amounts, outcomes, caption)
    if show == "lengths":
        return distribution_plots.lengths(ax, found.frame(show), caption)
    if show in ("overall", "seats") and not found.frame(show).empty:
        fair = fair_share(found.tallies, show)
        return rate_plots.rates_by(ax, show, found.frame(show), fair, caption)
    if show != "table":
        raise InputError(f"the table {show} of {found.kind} has no plot.")
    table = found.frame("table")
    if found.kind == "combat":
        return rate_plots.outcome_bars(ax, table, caption)
    if found.kind == "matchups":
        return rate_plots.heat_map(ax, table, caption)
    if callable(own) and found.sketch is not None:
        drawn: Axes = own(ax, table, caption, found.sketch)
        return drawn
    fair = fair_share(found.tallies)
    return rate_plots.win_rates(ax, table, None if fair == 1 else fair, caption)
