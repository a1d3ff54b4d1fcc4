"""What a report leads with and advises, on games in which the fault is planted."""

import re
import shlex

import pytest

import dicesim
from dicesim.reports import concerns
from dicesim.reports.concerns import Concern
from dicesim.reports.of_a_change import state_of
from dicesim.stats.intervals import Estimate
from dicesim.views.text.for_readers import figure_in_words, without_flags
from tests.studies.balance import shop
from tests.studies.balance.duel import GAME, share

ALONE = {"rivals": "none", "challengers": "none"}
FAIR_PRICES = {"cards.Gem.cost": 5, "cards.Vase.cost": 2, "cards.Urn.dice": 0, "cards.Urn.cost": 0}


def test_the_advice_undoes_a_planted_bonus_and_its_command_gives_its_figures(cli, duel):
    advice = dicesim.report(duel, set="rock=4", **ALONE).advice.iloc[0]
    assert advice["change"] == "Change rock from 4 to 0"
    before, after, _, low, high = map(float, re.findall(r"-?\d+\.\d+", advice["effect"])[:5])
    assert low - 0.5 < 100 * (0.5 - share(4)) < high + 0.5
    assert "paper" in advice["side_effects"]
    ran = cli("", *shlex.split(advice["command"])[1:], "--show", "overall")
    assert re.search(rf"rock +{before}% +{after}%", ran.out), ran.out


def test_a_card_that_wins_at_once_comes_before_the_seats_that_it_upsets(write):
    page = dicesim.report(shop.GAME, players=4, rules={"cards.Gem.wins": True}, **ALONE)
    findings = page.table["finding"].tolist()
    assert findings[0] == "Gem all but wins the game"
    assert [each for each in findings if "Seat" in each] == ["Seat 1 has an advantage"]
    assert page.advice["change"][0] == "Change cards.Gem.wins from true to false"


def test_a_wrong_price_is_advised_on_and_a_fair_one_is_not(write):
    page = dicesim.report(shop.GAME, rules=FAIR_PRICES | {"cards.Gem.cost": 2}, **ALONE)
    assert page.advice["change"].tolist() == ["Change cards.Gem.cost from 2 to 5"]


def test_ranking_bots_is_no_finding(write):
    page = dicesim.report(shop.GAME, bots="greedy,idle", games=2000, **ALONE)
    assert [each for each in page.table["finding"] if "greedy" in each or "idle" in each] == []
    assert "How they rank is no fault" in str(page)


def test_the_world_war_leads_with_the_islands():
    found = dicesim.simulate("dice-world-war", games=5000)._answer
    measures = concerns.of_a_table(concerns.balance_of(found, found.points[0]), 0.95)
    assert "islands" in concerns.worst_of(measures)[0][0].headline


def test_basic_moves_are_no_cards():
    found = dicesim.impact("dice-wars", only="attack,deck-power", entrants="tempo,aggro", games=400)
    assert found.findings[0].startswith("Without deck-power")
    assert found.findings[-1].endswith("do without: attack.")


def rate(value, margin, sign):
    gap = Estimate(value, value - margin, value + margin).shifted(-0.5)
    return Concern(("a",), concerns.ENTRANT, "", "", "", 0, gap, sign)


@pytest.mark.parametrize(
    ("before", "after", "badge"),
    [
        (rate(0.53, 0.004, 1), rate(0.61, 0.004, 1), "worse"),
        (rate(0.66, 0.015, 1), rate(0.577, 0.015, 0), "better"),
        (rate(0.602, 0.015, 1), rate(0.595, 0.015, 0), "unchanged"),
        (rate(0.58, 0.2, 0), rate(0.58, 0.01, 1), "unchanged"),
        (rate(0.5, 0.01, 0), rate(0.4, 0.01, -1), "new"),
        (rate(0.6, 0.01, 1), rate(0.4, 0.01, -1), "new"),
        (rate(0.3, 0.01, -1), rate(0.4, 0.01, -1), "better"),
        (None, rate(0.6, 0.01, 1), "new"),
    ],
)
def test_a_badge_follows_from_its_figures(before, after, badge):
    assert state_of(before, after) == badge


def test_a_sweep_is_judged_before_and_after_at_each_point(write, duel):
    for folder, rock in (("old", 2), ("new", 6)):
        head = f'game = "{duel}"\ngames = 8000\nentrants = "rock,paper"\nrules.rock = {rock}\n'
        dicesim.run(write("s.toml", head + "vary.first = [0, 1]"), out=folder)
    page = dicesim.report("old", "new")
    badges = dict(page.table[["finding", "verdict"]].values)
    assert [badges[f"rock is too strong with first={k}"] for k in (0, 1)] == ["worse", "worse"]
    assert str(page).splitlines()[1] == "- The rule rock went from 2 to 6."


@pytest.mark.parametrize(
    ("study", "options", "clear"),
    [
        (dicesim.impact, {"games": 300}, {"helps", "hurts"}),
        (dicesim.skill, {"games": 60, "bots": "idle,random,swordsman,greedy"}, {"better", "worse"}),
    ],
)
def test_a_verdict_is_clear_just_where_its_interval_is(study, options, clear):
    for seed in range(5):
        table = study(GAME, seed=seed, entrants="rock,paper", **options).table
        assert table["verdict"].isin(clear).equals((table["low"] > 0) | (table["high"] < 0))


def test_copies_have_distinct_names_and_their_plot_is_of_the_seats():
    found = dicesim.simulate(GAME, entrants="rock,rock", set="first=5", games=400)
    assert ("rock (1)" in str(found), found.table["entrant"].tolist()) == (True, ["rock"] * 2)
    assert [bar.get_width() for bar in found.plot().patches] == found.seats["win_rate"].tolist()


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("More games can decide it: raise --games.", "More games can decide it."),
        ("It is a guess. Give your own with --set units=FILE.", "It is a guess."),
        ("More training may help, as with --bots learned:4.", "More training may help."),
        ("It is unsafe. See: dicesim exploit", "It is unsafe."),
        ("win_rate of Odd--One is -3.", "win rate of Odd--One is -3."),
    ],
)
def test_a_reader_is_told_nothing_of_the_command_line(text, kept):
    assert without_flags(text) == kept


def test_a_figure_is_named_by_its_rows_labels():
    named = figure_in_words({"players": 3, "entrant": "sustain", "counter": "starved"}, "mean")
    assert named == "sustain: starved, on average in a game, with 3 players"
