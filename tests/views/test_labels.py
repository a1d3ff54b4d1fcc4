"""No two labels of a plot overlap, on a desk or on a phone."""

import contextlib
import itertools
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from matplotlib.text import Text

import dicesim
from dicesim.batch.store import stored
from dicesim.reports import leads
from dicesim.studies.results.result import result_of
from dicesim.views.plots import canvas
from tests.studies.balance import shop

RESULTS = stored.results_under(Path(__file__).parent.parent.parent / "results")


def overlaps_in(ax, monkeypatch):
    """Among the texts that are really drawn."""
    drawn, draw = {}, Text.draw

    def noting(text, renderer):
        if text.get_visible() and text.get_text().strip():
            drawn[text] = text.get_window_extent(renderer).padded(-0.5)
        draw(text, renderer)

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", noting)
        ax.figure.canvas.draw()
    plt.close(ax.figure)
    assert len(drawn) > 3
    pairs = itertools.combinations(drawn, 2)
    return [(a.get_text(), b.get_text()) for a, b in pairs if drawn[a].overlaps(drawn[b])]


def assert_legible(result, show, monkeypatch):
    for width in (contextlib.nullcontext, canvas.for_a_phone):
        with width():
            assert overlaps_in(result.plot(show=show), monkeypatch) == []


@pytest.mark.parametrize("name", sorted(RESULTS))
def test_of_a_stored_result(name, monkeypatch):
    found = stored.read_whole(RESULTS[name])
    assert_legible(result_of(found.answer), leads.lead_of(found.answer, found.show), monkeypatch)


OTHERS = {
    "map": (lambda: dicesim.simulate("dice-world-war", games=2000), "table"),
    "scores": (lambda: dicesim.simulate(shop.GAME, players=4, games=200), "scores"),
    "lengths": (lambda: dicesim.simulate("dice-wars", games=240), "lengths"),
    "amounts": (lambda: dicesim.combat("empire-of-dice", "infantry", "armor", exact=True), "table"),
    "compare": (lambda: dicesim.compare("dice-wars", change="max_units=2", games=20), "table"),
    "price": (lambda: dicesim.price(shop.GAME, games=400), "table"),
    "runaway": (lambda: dicesim.runaway(shop.GAME, games=100), "table"),
    "exploit": (lambda: dicesim.exploit(shop.GAME, games=100, challengers="idle"), "table"),
    "playtests": (lambda: dicesim.playtests(shop.GAME, "log.csv", games=100), "table"),
}


@pytest.mark.parametrize("name", OTHERS)
def test_of_the_other_kinds_of_plot(name, write, monkeypatch):
    write("log.csv", "winner_seat,scores\n1,50;44\n2,41;47")
    play, show = OTHERS[name]
    assert_legible(play(), show, monkeypatch)


def test_overprinted_labels_would_be_seen(monkeypatch):
    ax = plt.subplots()[1]
    ax.set_xticks(range(45), [f"a long name {k}" for k in range(45)])
    assert overlaps_in(ax, monkeypatch)


def test_two_plots_share_one_colour_scale():
    options = {"entrants": "sustain,none", "games": 200}
    changes = ({}, {"summoning_sickness": True})
    plots = [dicesim.matchups("dice-wars", rules=rules, **options).plot() for rules in changes]
    limits = [ax.images[0].get_clim() for ax in plots]
    canvas.share_scales(plots)
    assert limits[0] != limits[1]
    assert {ax.images[0].get_clim() for ax in plots} == {min(limits)}
