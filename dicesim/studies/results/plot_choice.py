"""Picks the plot for one of a result's tables."""

import pkgutil
from collections.abc import Mapping
from typing import Any, cast

from matplotlib.axes import Axes

from dicesim.engine.game.contract import Machine
from dicesim.errors import InputError
from dicesim.games import find_game, game_names
from dicesim.studies.figures.game_tables import fair_share
from dicesim.studies.kinds import SIMULATE
from dicesim.studies.results.answer import Answer
from dicesim.views.plots import distribution_plots, rate_plots, sweep_plots
from dicesim.views.tables.table import TableNamed

_DRAWN = ("overall", "seats", "lengths", "scores")  # of one point, beside the main table


def installed_game(request: Mapping[str, Any]) -> Machine | None:
    """None for a game in a file, which a stored result must never cause to be run."""
    return find_game(request["game"]) if request["game"] in game_names() else None


def has_a_plot(answer: Answer, show: str) -> bool:
    if not answer.is_tallied or len(answer.varied) == 1 or show == "table":
        return True
    if show == "distribution":
        return not answer.table(show).frame.empty
    return show in _DRAWN and not answer.varied and not answer.table(show).frame.empty


def draw(
    ax: Axes | None, show: str, answer: Answer, tables: TableNamed, game: Machine | None
) -> Axes:
    caption, kind = answer.caption, answer.kind
    if not answer.is_tallied:
        plot = pkgutil.resolve_name(f"dicesim.views.plots.{answer.view.plot}")
        return cast(Axes, plot(ax, show, tables, caption))
    if answer.varied:
        show = "seats" if show == "table" and answer.is_about_seats else show
        return sweep_plots.sweep(ax, show, tables, caption, kind.by_entrant)
    game = game or installed_game(answer.request)
    own = game.plot if game and kind is SIMULATE and show == "table" else None
    if "scores" in (show, own):
        return distribution_plots.scores(ax, tables("scores").frame, caption)
    if show == "lengths":
        return distribution_plots.lengths(ax, tables(show).frame, caption)
    if callable(own) and answer.sketch is not None:
        return cast(Axes, own(ax, tables(show).frame, caption, answer.sketch))
    if show == "table" and answer.is_about_seats:
        show = "seats"
    if show == "table" or (kind.is_a_fight and not tables("distribution").frame.empty):
        return kind.draw(ax, tables, caption)
    if not has_a_plot(answer, show):
        raise InputError(f"the table {show} of {kind.name} has no plot.")
    fair = fair_share(answer.tallies, show)
    return rate_plots.rates_by(ax, show, tables(show).frame, fair, caption)
