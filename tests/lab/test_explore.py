"""The live controls, driven from Python."""

import re
import sys
import threading
from pathlib import Path

import pytest

import dicesim
from dicesim.games import find_game, game_names
from dicesim.lab.worker import Worker
from dicesim.studies.plan.request import Setup
from dicesim.studies.run.layout import Layout
from tests.browser import MARKUP
from tests.conftest import FOUR_COUNTRIES
from tests.studies.balance.duel import GAME, share

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:traitlets")


def test_controls_are_made_from_the_rules_of_a_designers_game():
    lab = dicesim.explore(GAME, games=100)
    controls = lab._controls
    assert list(controls) == list(GAME.rules.model_fields)
    assert (controls["rock"].min, controls["rock"].max, controls["glossy"].value) == (-9, 9, False)
    lab.result()


def test_the_table_ends_at_the_games_of_a_plain_call_with_the_defaults_beside_it():
    lab = dicesim.explore(GAME, entrants="rock,paper", games=30_000, confidence=0.9999)
    lab._controls["rock"].value = 4
    found = lab.result()
    plain = dicesim.matchups(GAME, entrants="rock,paper", games=30_000, rules={"rock": 4})
    rock = found.overall.iloc[0]
    assert (found.digest, rock["low"] < share(4) < rock["high"]) == (plain.digest, True)
    usual = dicesim.matchups(GAME, entrants="rock,paper", games=30_000).overall["win_rate"][0]
    board = lab._board.value
    assert 0 < board.index(f"{usual:.1%}") < board.index(f"{rock['win_rate']:.1%}")
    lab.reset()
    assert (lab.changes, lab.result().overall["win_rate"][0]) == ({}, usual)


def test_stale_work_is_dropped_and_estimates_narrow():
    def study_of(changes):
        games = 10**12 if changes.get("rock") == 1 else 5000
        return Layout(Setup(game=find_game(GAME), games=games).changed(changes))

    shown, begun = [], threading.Event()
    worker = Worker(study_of({}), study_of, 1)

    def show(update):
        shown.append((update.study.requests[0].rules.rock, update.study.answer.tallies[0].games))
        begun.set()

    worker.show = show
    worker.want({"rock": 1})
    assert begun.wait(300)
    worker.want({"rock": 2})
    stale = sum(rock == 1 for rock, _ in shown)
    worker.wait()
    assert shown[stale:] == [(2, games) for games in (50, 150, 450, 1350, 4050, 5000)]


def test_refused_rules_are_explained_and_the_next_are_played():
    lab = dicesim.explore("dice-wars", entrants="tempo,aggro", games=200)
    lab._controls["teams"].value = MARKUP
    with pytest.raises(dicesim.InputError, match="teams"):
        lab.result()
    assert ("Not played" in lab._board.value, "<script" in lab._board.value) == (True, False)
    lab.reset()
    assert len(lab.result().table) == 4
    with pytest.raises(dicesim.InputError, match="max_units"):
        lab.set("max_units", 99)


def test_the_saved_file_plays_the_same_games_and_no_other_file_is_lost(write):
    lab = dicesim.explore(GAME, games=500, set="first=2", out="house.toml")
    lab.set("sword", "7")
    lab.set("early", True)
    assert dicesim.matchups(GAME, games=500, rules=lab.save()).digest == lab.result().digest
    lab.save()
    with pytest.raises(dicesim.InputError, match="exists already"):
        lab.save(write("mine.toml", "# notes"))
    assert Path("mine.toml").read_text() == "# notes"


def test_a_cell_of_a_table_or_a_number_of_a_hero_gets_a_control_on_demand():
    lab = dicesim.explore("dice-throne", entrants="barbarian,monk", games=12)
    key = "heroes.barbarian.abilities.mighty-blow.damage"
    assert key not in lab._controls
    before = lab.result().digest
    lab.set(key, 40)
    assert (lab.changes, lab.result().digest != before) == ({key: 40}, True)


def test_exact_odds_follow_the_controls_too():
    lab = dicesim.explore("dice-wars", kind="combat", entrants="hero2,hero5")
    assert lab.result().table.set_index("outcome")["probability"]["defender"] == 1
    lab.set("weaker_attacker", "survives")
    assert lab.result().table.set_index("outcome")["probability"]["neither"] == 1


def test_without_the_extra_one_line_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    monkeypatch.delitem(sys.modules, "dicesim.lab.controls", raising=False)
    monkeypatch.delattr("dicesim.lab.controls", raising=False)
    with pytest.raises(dicesim.InputError, match="pip install ipywidgets"):
        dicesim.explore(GAME)


@pytest.mark.parametrize("game", game_names())
def test_every_game_in_the_box_has_controls_and_a_board(game):
    lab = dicesim.explore(game, games=12)
    found = lab.result()
    assert found.digest == getattr(dicesim, found.request["kind"])(game, games=12).digest
    assert ("Done." in lab._board.value, len(lab._controls) > 3) == (True, True)


def test_a_decimal_rule_has_a_slider():
    lab = dicesim.explore("dice-world-war", entrants="Peru,China", games=12, set="mode=custom")
    lab._controls["power_exponent"].value = 0.25
    assert lab.result().request["rules"]["power_exponent"] == 0.25


def test_both_columns_play_a_file_as_it_was_and_an_edit_is_told(write, four_countries):
    options = {"games": 200, "set": [f"world={four_countries}"]}
    lab = dicesim.explore("dice-world-war", **options)
    lab.result()
    expected = dicesim.simulate("dice-world-war", **options, rules={"mode": "classic"}).digest
    write(four_countries, FOUR_COUNTRIES.replace("Isle,0", "Isle,900000000"))
    lab.set("mode", "classic")
    assert (lab.result().digest, "four.csv has changed" in lab._board.value) == (expected, True)


def test_saved_leaves_the_screen_when_a_control_moves(write):
    lab = dicesim.explore(GAME, games=12)
    lab._save_clicked(None)
    assert "Saved" in lab._status.value
    lab.set("sword", 7)
    lab.result()
    assert lab._status.value == ""


def test_the_difference_has_the_paired_interval_of_compare():
    options = {"entrants": "rock,paper", "games": 3000}
    lab = dicesim.explore(GAME, **options)
    lab.set("rock", 1)
    lab.result()
    rock = dicesim.compare(GAME, change="rock=1", **options).overall.iloc[0]
    margin = max(rock["high"] - rock["difference"], rock["difference"] - rock["low"])
    assert f"{rock['difference']:+.1%} ±{100 * margin:.1f}" in lab._board.value


def test_a_control_that_is_asked_for_comes_first_and_a_slip_gets_a_message():
    lab = dicesim.explore(GAME, only="rock,paper", games=12)
    lab._more.value = "Colour"
    assert lab._left.children[-1].children[0].children[1] is lab._controls["colour"]
    lab._more.value = "swrod"
    assert "Did you mean &quot;sword&quot;" in lab._slip.value
    lab.result()


def test_save_prints_a_command_that_plays_the_same_games(cli):
    lab = dicesim.explore(
        "dice-wars", entrants=["tempo", "aggro"], games=50, seed=3, set="rerolls=2"
    )
    lab.set("max_units", 2)
    lab._save_clicked(None)
    command = re.search("dicesim (.*?)<", lab._status.value)[1]
    assert cli(f"{command} --format csv").out == lab.result().to_csv()
