"""Sweeps and comparisons, on screen and in plots."""

import numpy as np
import pytest

import dicesim
from dicesim.views.plots.canvas import MARKERS
from tests.studies.balance.duel import GAME

FEW = {"entrants": "rock,paper", "games": 20}
STUDIES = {
    "numbers": lambda: dicesim.sweep(GAME, vary="sides=2:4", **FEW),
    "switches": lambda: dicesim.sweep(GAME, vary="upside_down=false,true", **FEW),
    "one value": lambda: dicesim.sweep(GAME, vary="sides=3", **FEW),
    "one game": lambda: dicesim.compare(GAME, change="sides=2", **FEW | {"games": 1}),
    "a change": lambda: dicesim.compare(GAME, change="sword=0", **FEW),
}


@pytest.mark.parametrize("show", ["overall", "summary", "seats", "lengths", "endings", "features"])
@pytest.mark.parametrize("study", STUDIES)
def test_every_table_is_shown_and_its_figures_are_drawn(study, show):
    result = STUDIES[study]()
    table, ax = getattr(result, show), result.plot(show=show)
    assert "nan" not in result.to_text(show).lower().split()
    marked = [line for line in ax.lines if line.get_marker() in MARKERS]
    if "difference" in table:
        is_a_mean = table.get("figure", table.iloc[:, 0]) == "mean_length"
        expected = table["difference"][~is_a_mean] * (1 if show == "features" else 100)
        assert marked[0].get_xdata().tolist() == expected.tolist()
    else:
        rates = ["spread", "first_seat_edge", "draw_rate"] if show == "summary" else []
        columns = rates or [name for name in ("win_rate", "share", "mean") if name in table]
        drawn = {value for line in marked for value in line.get_ydata()}
        assert drawn | {0} == {*table[columns].to_numpy().ravel(), 0}


def test_a_table_that_the_game_lacks_is_said_to_be_missing(cli):
    ran = cli("compare dice-world-war --games 1 --change mode=classic --show seats --plot p.svg")
    assert (ran.status, "has no seats" in ran.out) == (2, True)


def test_a_sweep_of_the_players_draws_the_fair_share_of_each_table():
    result = dicesim.sweep("dice-wars", entrants="none", games=6, vary="players=2:3")
    assert result.plot(show="seats").lines[-1].get_ydata().tolist() == [1 / 2, 1 / 3]


def test_curves_follow_the_overall_rates_with_a_band_each():
    result = dicesim.sweep("dice-wars", vary="max_units=4,2,3", entrants="sustain,aggro", games=200)
    ax, rates = result.plot(), result.overall.sort_values("max_units")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["sustain", "aggro"]
    for line, band, name in zip(ax.lines, ax.collections, ("sustain", "aggro"), strict=False):
        rows = rates[rates["entrant"] == name]
        assert np.array_equal(line.get_xydata(), rows[["max_units", "win_rate"]])
        assert set(band.get_paths()[0].vertices[:, 1]) == {*rows["low"], *rows["high"]}


def test_a_grid_is_a_heat_map_with_the_last_key_across():
    vary = {"rerolls": [0, 1], "max_units": [2, 3, 4]}
    result = dicesim.sweep("dice-wars", vary=vary, entrants="sustain,aggro", games=100)
    ax = result.plot()
    assert np.array_equal(ax.images[0].get_array(), result.summary["spread"].values.reshape(2, 3))
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("rerolls", "max_units")


def test_differences_are_dots_in_points():
    result = dicesim.compare("dice-wars", change="max_units=1", kind="simulate", games=120)
    assert (
        result.plot().lines[0].get_xdata().tolist() == (100 * result.table["difference"]).tolist()
    )
