"""`tune` finds the smallest edit, and says so if there is none."""

import sys
from pathlib import Path

import numpy as np
import pytest

import dicesim
from tests.kit.test_pig import PIG
from tests.studies.balance.duel import GAME, share


def test_it_undoes_a_planted_bonus_and_writes_a_rules_file(cli):
    table = "dice-wars --entrants aggro,tempo --set max_units=2"
    usual = dicesim.simulate("dice-wars", entrants="aggro,tempo", set="max_units=2").table[
        "win_rate"
    ][0]
    aim = f"--target aggro.win_rate={usual - 0.02}:{usual + 0.02}"
    ran = cli(
        f"tune {table} --set powers.aggro.bonus=3 --vary powers.aggro.bonus=-3:3 "
        f"{aim} --games 40k --challengers none --out fix.toml"
    )
    assert "meet the target is powers.aggro.bonus=0" in ran.out
    assert dicesim.rules("dice-wars", rules="fix.toml") == dicesim.rules(
        "dice-wars", set="max_units=2"
    )


def first_seats_chances():
    """Of two who hold at 20, by the second's head start."""
    wins = np.full((2, 100, 100), 0.5)  # by who begins a turn, their score and the other's
    for _ in range(200):
        now = np.ones((100, 100, 27))
        for points in range(25, -1, -1):
            banked = 1 - np.pad(wins[0].T, ((0, 26), (0, 0)))[points : points + 100]
            rolled = (1 - wins[0].T + now[:, :, points + 2 : points + 7].sum(axis=2)) / 6
            now[: 100 - points, :, points] = (banked if points >= 20 else rolled)[: 100 - points]
        wins[0] = now[:, :, 0]
    return wins[0, 0]


def test_it_finds_the_head_start_that_levels_pigs_seats():
    gaps = np.abs(first_seats_chances()[:21] - 0.5)
    assert gaps[0] == pytest.approx(0.034698, abs=1e-6)
    found = dicesim.tune(PIG, vary="head_start=0:20", target="first_seat_edge=-0.006:0.006")
    best = found.table.iloc[0]
    assert (best["verdict"], best["head_start"]) == ("meets", np.flatnonzero(gaps < 0.006)[0])
    assert found.tried["games"].sum() < 21 * found.request["games"] / 2


def test_among_copies_the_usual_target_is_level_seats():
    found = dicesim.tune(GAME, entrants="rock,rock", set="first=5", vary="first=-9:9")
    assert share(1) > 0.52
    assert found.table[["edit", "verdict"]].iloc[0].tolist() == ["first=0", "meets"]


def test_of_two_edits_that_meet_the_target_the_smaller_comes_first():
    found = dicesim.tune(
        GAME, entrants="rock,paper", set="rock=4", vary=["rock=-8:8:4", "paper=0:4"]
    )
    assert found.table[["edit", "size"]].iloc[0].tolist() == ["rock=0", 1]
    assert found.request["confirmed_on_seed"] != found.request["seed"]


def test_an_impossible_target_is_reported_as_such_and_writes_nothing(write):
    found = dicesim.tune(GAME, set="rock=6", vary="rock=3:9", out="fix.toml")
    assert found.findings[0].startswith(
        "No edit that was tried meets the target. The nearest is rock=3"
    )
    assert (set(found.table["verdict"]), Path("fix.toml").exists()) == ({"misses"}, False)


def test_rules_that_meet_the_target_are_left_alone():
    assert "as they stand" in dicesim.tune(GAME, vary="rock=-3:3").findings[0]


LARGE = {"set": ["rock=5", "paper=-3"], "vary": ["rock=-9:9", "paper=-9:9", "colour=0:9"]}


def test_a_large_grid_is_searched_with_optuna():
    found = dicesim.tune(GAME, games=10_000, **LARGE)
    assert found.table[["edit", "verdict"]].iloc[0].tolist() == ["rock=0, paper=0", "meets"]
    assert len(found.tried) < 19 * 19 * 10 / 8


def test_without_optuna_one_line_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    with pytest.raises(dicesim.InputError, match="pip install optuna"):
        dicesim.tune(GAME, **LARGE)


@pytest.mark.parametrize(
    ("target", "edit"),
    [
        ("draw_rate=11%:", "sides=9"),
        ("mean_score=:7.2", "sides=9"),
        ("features.axe=0.5:", "axe=3"),
        ({"show": "features", "feature": "axe", "mean": [0.5, 1]}, "axe=3"),
    ],
)
def test_any_figure_can_be_a_target(target, edit):
    options = {"entrants": "rock,rock", "set": "sides=12", "games": 1_000_000}
    found = dicesim.tune(GAME, vary=["sides=9:12", "axe=1:3"], target=target, **options)
    assert found.table["edit"][0] == edit


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--vary max_unit=1:3", 'Did you mean "max_units"'),
        ("--vary max_units=1:30", "from 1 to 8"),
        ("--vary max_units=1:3 --target length", "COLUMN=LOW:HIGH"),
        ("--vary max_units=1:3 --target mean_lenght=1:2", 'Did you mean "mean_length"'),
        ("--vary max_units=1:3 --target win_rate=45:55", "45% is 0.45"),
        ("--vary max_units=1:3 --rules own.toml --out own.toml", "this run reads that file"),
    ],
)
def test_bad_input_is_refused_before_any_game(cli, write, words, cause):
    write("own.toml", "rerolls = 2")
    ran = cli(f"tune dice-wars {words}")
    assert (ran.status, cause in ran.err) == (2, True), ran.err


@pytest.mark.parametrize(("game", "games"), [("dice-wars", 40_000), ("dice-throne", 3_000)])
def test_a_shipped_patch_levels_its_game_on_a_seed_that_tune_never_saw(game, games):
    patch = Path(__file__).parents[3] / "examples" / "patches" / f"{game}.toml"
    options = {"games": games, "seed": 99, "confidence": 0.999}
    assert dicesim.matchups(game, rules=patch, **options).summary["spread_low"][0] < 0.02
    assert dicesim.matchups(game, **options | {"games": 600}).summary["spread_low"][0] > 0.05
