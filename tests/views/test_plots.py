"""Plots show the table's own numbers, and users' text stays text."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.collections import PathCollection, PolyCollection

import dicesim

AWKWARD = ["=1+1", r"$\frac{a$ <b>"]


def words_on(ax):
    return " ".join([ax.get_title("left"), *(text.get_text() for text in ax.texts)]).replace(
        "\n", " "
    )


def test_the_heat_map_has_entrants_down_and_opponents_across():
    result = dicesim.matchups("dice-wars", entrants="sustain,none", games=1_000, seed=5)
    ax = result.plot()
    assert ax.images[0].get_array().ravel().tolist() == result.table["win_rate"].tolist()
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("Entrant", "Opponent")
    assert all(words in words_on(ax) for words in ("who beats whom?", "greedy", "1,000", "seed 5"))


def test_bars_are_drawn_on_the_axes_given_with_the_fair_line():
    result, given = dicesim.simulate("dice-wars", games=1_200), plt.subplots()[1]
    assert result.plot(ax=given) is given
    assert [bar.get_width() for bar in given.patches] == result.table["win_rate"].tolist()
    assert [0.25, 0.25] in [list(line.get_xdata()) for line in given.lines]


def test_the_world_map_has_outlines_and_markers_for_small_states():
    ax = dicesim.simulate("dice-world-war", games=1_000).plot()
    outlines = next(c for c in ax.collections if type(c) is PolyCollection)
    markers = next(c for c in ax.collections if isinstance(c, PathCollection))
    assert len(outlines.get_paths()) >= 240
    assert 50 < len(markers.get_offsets()) < 120


def test_each_country_has_the_colour_of_its_rate_whatever_the_order_of_the_rows(four_countries):
    names = ["Avalon", "Brill", "Corra", "Dune Isle"]
    result = dicesim.simulate(
        "dice-world-war", entrants=names[::-1], rules={"world": four_countries}, games=5_000
    )
    markers = next(c for c in result.plot().collections if isinstance(c, PathCollection))
    times_fair = 4 * result.table["win_rate"].to_numpy()[::-1]
    assert np.allclose(markers.get_facecolors(), colormaps["RdBu_r"]((np.log2(times_fair) + 1) / 2))


@pytest.mark.parametrize(
    ("ending", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_a_plot_is_saved_in_the_format_of_its_ending(cli, tmp_path, ending, start):
    assert cli(f"combat dice-world-war Peru China --exact --plot new/odds.{ending}").status == 0
    assert (tmp_path / "new" / f"odds.{ending}").read_bytes().startswith(start)


@pytest.mark.parametrize("study", [dicesim.simulate, dicesim.matchups])
def test_names_stay_text_in_a_plot_a_notebook_and_a_spreadsheet(study, tmp_path):
    decks = {name: {"power": "none"} for name in AWKWARD}
    result = study("dice-wars", entrants=AWKWARD, rules={"decks": decks}, games=10)
    result.save_plot(tmp_path / "plot.png")
    assert "<b>" not in result._repr_html_()
    assert "&lt;b&gt;" in result._repr_html_()
    assert result.to_csv().splitlines()[1].startswith("'=1+1,")
    assert result.table["entrant"][0] == "=1+1"
