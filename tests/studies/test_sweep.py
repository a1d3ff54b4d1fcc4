"""`sweep`: its grid, its tables and its warnings."""

import warnings

import numpy as np
import pandas as pd
import pytest

import dicesim
from dicesim.engine.backend.compiling import compiler
from dicesim.engine.play.cell import Cell
from dicesim.studies.plan.grid import grid_from

DUEL = {"entrants": "sustain,aggro", "games": 300}
TABLES = ("table", "overall", "summary", "seats", "lengths", "endings", "counters")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,2,5", [1, 2, 5]),
        ("0:1:0.1", [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]),
        ("-2:1", [-2, -1, 0, 1]),
        ("6:1:-2", [6, 4, 2]),
        ("true, false", [True, False]),
        ("[], [[1,3],[2,4]]", [[], [[1, 3], [2, 4]]]),
        ('idle,"greedy,random"', ["idle", "greedy,random"]),
    ],
)
def test_values_are_listed_or_stepped(text, values):
    assert grid_from(f"key={text}") == {"key": values}


def test_each_point_is_the_study_with_those_rules_in_every_table():
    vary = {"max_units": np.array([2, 4]), "powers": {"aggro": {"bonus": range(-1, 1)}}}
    result = dicesim.sweep("dice-wars", vary=vary, set="hand_size=4", seed=3, **DUEL)
    keys = ["max_units", "powers.aggro.bonus"]
    for name in TABLES:
        table = getattr(result, name)
        assert list(table.columns[:2]) == keys
        points = table.groupby(keys, sort=False)
        assert [point for point, _ in points] == [(2, -1), (2, 0), (4, -1), (4, 0)]
        for point, rows in points:
            rules = {"hand_size": 4, **dict(zip(keys, point, strict=True))}
            alone = getattr(dicesim.matchups("dice-wars", rules=rules, seed=3, **DUEL), name)
            pd.testing.assert_frame_equal(rows.drop(columns=keys).reset_index(drop=True), alone)


def test_with_a_precision_each_point_stops_where_it_would_alone():
    options = {"entrants": "Peru,China", "precision": 0.01}
    result = dicesim.sweep("dice-world-war", vary="power_scale=0,100", **options)
    alone = [
        dicesim.simulate("dice-world-war", set=f"power_scale={s}", **options) for s in (0, 100)
    ]
    assert result.summary["games"].tolist() == [each.request["games"] for each in alone]
    assert result.summary["games"].nunique() == 2


def test_a_fight_is_swept_exactly():
    result = dicesim.sweep(
        "dice-world-war", vary="mode=Balanced,classic", entrants=[10_000, "China"], exact=True
    )
    odds = result.table.query("outcome == 'attacker'").set_index("mode")["probability"]
    assert odds.to_dict() == pytest.approx({"balanced": 0.324225, "classic": 0.194767}, abs=5e-7)


@pytest.mark.parametrize(
    ("game", "options", "kind"),
    [
        ("dice-wars", {}, "matchups"),
        ("dice-wars", {"entrants": "aggro,Aggro"}, "simulate"),
        ("dice-wars", {"entrants": "aggro", "players": 3}, "simulate"),
        ("dice-wars", {"set": "teams=[[1,2]]"}, "simulate"),
        ("dice-wars", {"kind": "simulate"}, "simulate"),
        ("dice-world-war", {}, "simulate"),
    ],
)
def test_entrants_that_differ_and_can_be_paired_play_matchups(game, options, kind):
    result = dicesim.sweep(game, vary="die_sides=6,8", games=1, **options)
    assert result.request["kind"] == kind


def test_players_and_bots_can_be_varied():
    vary = {"players": [2, 3], "bots": ["idle", "greedy"]}
    table = dicesim.sweep("dice-wars", vary=vary, entrants="aggro", games=6).table
    assert table["players"].tolist() == [2] * 4 + [3] * 6
    assert table["bot"].equals(table["bots"])


def test_a_hundred_points_compile_nothing_new():
    dicesim.matchups("dice-wars", **DUEL)
    compiled = set(compiler._compiled)
    dicesim.sweep("dice-wars", vary=["hand_size=1:10", "rerolls=0:9"], **{**DUEL, "games": 2})
    assert set(compiler._compiled) == compiled


@pytest.mark.parametrize(
    ("game", "vary", "warning"),
    [
        ("dice-world-war", ["power_exponent=0,1"], "power_exponent has no effect in balanced"),
        ("dice-wars", ["powers.tempo.bonus=0,2", "max_units=2,3"], "powers.tempo.bonus altered no"),
    ],
)
def test_a_key_that_alters_no_game_is_warned_of_once(game, vary, warning):
    entrants = "Peru,China" if game == "dice-world-war" else DUEL["entrants"]
    with pytest.warns(dicesim.ResultWarning, match=warning) as caught:
        dicesim.sweep(game, vary=vary, entrants=entrants, games=50)
    assert len(caught) == 1


def test_a_key_that_matters_is_not_warned_of():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert dicesim.sweep("dice-wars", vary="max_units=2,3", **DUEL).notes == ()


def test_kept_games_have_their_point(tmp_path):
    options = {"vary": "alliance_turns=none,5", "set": "teams=[[1,2]]", "games": 8}
    games = dicesim.sweep("dice-wars", keep_games=tmp_path / "games.parquet", **options).games
    assert games["alliance_turns"].tolist() == ["none"] * 8 + ["5"] * 8
    assert games["index"].tolist() == list(range(8)) * 2


def test_a_file_that_is_edited_during_a_sweep_changes_nothing(write, four_countries, monkeypatch):
    options = {"vary": "dice=2,3", "set": f"world={four_countries}", "games": 100}
    expected = dicesim.sweep("dice-world-war", **options).digest
    monkeypatch.setattr(
        "dicesim.studies.run.question.warn_of", lambda _: [write(four_countries, "gone")]
    )
    assert dicesim.sweep("dice-world-war", **options).digest == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--vary max_unit=1,2", 'Did you mean "max_units"'),
        ("--vary max_units=1:9", 'max_units must be from 1 to 8, not "9"'),
        ("--vary max_units=2,2.0", "the same value twice"),
        ("--vary max_units=2,,3", "an empty value"),
        ("--vary max_units=3:1:1", "never gets from 3 to 1"),
        ("--vary max_units=1:3:0", "never gets from 1 to 3"),
        ("--vary max_units=1.5:3", "needs a step"),
        ("--vary max_units", "--vary takes KEY=VALUE"),
        ("--vary teams=[[1,2]", "a bracket that is not closed"),
        ("--vary rerolls=1 --vary rerolls=2", "varied twice"),
        ("--vary max_turns=1:1e15", "more values than the limit of 2,500"),
        ("--vary max_turns=1:1000 --vary rerolls=0:9", "10,000 points, but the limit is 2,500"),
        ("--vary max_turns=1:2500 --entrants none,aggro,tempo,control,sustain", "37,500 cells"),
        ("--vary rerolls=0,1 --kind duel", 'unknown kind "duel"'),
        ("--vary rerolls=0,1 --kind combat", "combat needs two entrants"),
        ("--vary rerolls=0,1 --kind simulate --exact", "only combat has exact odds"),
        (
            "--vary rerolls=0,1 --players 3 --entrants none --show overall",
            'unknown table "overall"',
        ),
    ],
)
def test_a_bad_grid_is_refused_before_any_game(cli, options, cause):
    ran = cli(f"sweep dice-wars --games 1e12 {options}")
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err


def test_a_pair_that_a_sweep_passes_by_is_played_once_and_still_counts(monkeypatch):
    options, key = {"entrants": "sustain,aggro", "games": 40}, "powers.sustain.bonus"
    alone = [dicesim.matchups("dice-wars", rules={key: bonus}, **options) for bonus in (-2, 0)]
    played, play = [], Cell.play
    monkeypatch.setattr(Cell, "play", lambda *a, **k: played.extend(a[1]) or play(*a, **k))
    swept = dicesim.sweep("dice-wars", kind="matchups", vary={key: [-2, 0]}, **options)
    assert swept.table["wins"].tolist() == [wins for each in alone for wins in each.table["wins"]]
    assert len(played) == 40 * (2 * 3 - 1)  # Aggro meets its copy at both points.
