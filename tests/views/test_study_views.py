"""Sweeps and comparisons, on screen and in plots."""

import numpy as np
import pytest

import dicesim

DUEL = "dice-wars --entrants sustain,aggro --games 20"
STUDIES = [
    f"sweep {DUEL} --vary max_units=2:4",
    f"sweep {DUEL} --vary match=exact,at-or-under",
    f"sweep {DUEL} --vary rerolls=0,1 --vary summoning_sickness=true,false --vary hand_size=3",
    "sweep dice-wars --entrants none --games 6 --vary players=2:3",
    "sweep dice-world-war --games 5 --vary dice=3",
    f"compare {DUEL} --change max_units=1",
    "compare dice-world-war --games 1 --change mode=classic",
]


@pytest.mark.parametrize("show", ["table", "summary", "seats", "lengths", "endings", "counters"])
@pytest.mark.parametrize("study", STUDIES)
def test_every_table_is_shown_and_drawn(cli, tmp_path, study, show):
    ran = cli(f"{study} --show {show} --plot plot.svg")
    assert "nan" not in ran.out.lower().split()
    if show == "seats" and "world" in study:
        assert (ran.status, "has no seats" in ran.out) == (2, True)
    else:
        assert (ran.status, (tmp_path / "plot.svg").exists()) == (0, True)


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
