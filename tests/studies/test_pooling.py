"""Which games and which entrants a figure counts."""

from pathlib import Path

import pandas as pd
import pytest
from icepool import d

import dicesim
from dicesim import kit
from dicesim.testing import assert_balanced
from tests.margins import assert_rates_agree

GAMES = 24_000


class Rules(kit.Rules):
    sides: int = kit.rule(2, "Of the die", 1, 20)
    lead: int = kit.rule(1, "Added for each step down the list of entrants", 0, 9)
    has_a_traitor: bool = kit.rule(False, "Whether one seat plays against the others")


class State(kit.Record):
    totals: kit.Pile[int] = kit.pile(4)
    traitor: int
    is_foiled: bool


def setup(state, rules, seating, chance):
    for entrant in seating:
        kit.put(state.totals, kit.roll(chance, rules.sides) + rules.lead * entrant)
    state.traitor, state.is_foiled = kit.below(chance, len(seating)), kit.happens(chance, 0.7)


def result(state, rules, outcome):
    for seat, total in enumerate(state.totals):
        outcome.score[seat] = total
    kit.highest_score_wins(outcome)
    for seat in range(outcome.seats if rules.has_a_traitor else 0):
        is_loyal = seat != state.traitor
        outcome.side[seat] = int(state.traitor == 0) if is_loyal else seat
        outcome.standing[seat] = kit.WON if is_loyal == state.is_foiled else kit.LOST


def game_of(**more):
    parts = {"rules": Rules, "state": State, "setup": setup, "result": result}
    return kit.Game(name="rolls", scores=range(700), default_games=GAMES, **parts, **more)


PAIR, ALIKE = game_of(entrants=["slow", "fast"]), game_of(seats=range(2, 5))
CROWD = game_of(entrants=[f"number {k}" for k in range(65)])


def draws(sides):
    """Of the two that differ. A mirror match is drawn once in `sides` games."""
    return float((d(sides) + 1 - d(sides)).probability(0))


def test_mirror_matches_count_towards_the_seats_and_nothing_else():
    found = dicesim.matchups(PAIR)
    assert_rates_agree(found.summary["draw_rate"], draws(2), GAMES)
    counted = [
        found.summary["games"][0],
        found.endings["games"].sum(),
        found.lengths["games"].sum(),
    ]
    assert (counted, set(found.seats["games"])) == ([GAMES] * 3, {3 * GAMES})


def test_compare_and_tune_leave_them_out_too():
    moved = dicesim.compare(PAIR, change="sides=3").summary.set_index("figure").loc["draw_rate"]
    assert_rates_agree([moved["before"], moved["after"]], [draws(2), draws(3)], GAMES)
    best = dicesim.tune(PAIR, vary="lead=1:2", target="draw_rate=:5%").table.iloc[0]
    assert (best["edit"], best["verdict"]) == ("lead=2", "meets")


def test_equal_players_are_level_though_one_is_a_traitor(write):
    options = {"players": 4, "set": "has_a_traitor=true", "confidence": 0.99999}
    summary = dicesim.simulate(ALIKE, **options).summary
    assert_rates_agree(summary["fair_share"], 3 / 4 * 0.7 + 1 / 4 * 0.3, GAMES)
    assert summary["spread_low"][0] == 0
    assert "too strong" not in str(dicesim.report(ALIKE, out="report.html", **options))
    assert "Of 4 findings, under 1 other bot or reading: holds 4" in Path("report.html").read_text()
    assert assert_balanced(ALIKE, players=4, set="has_a_traitor=true")


@pytest.mark.parametrize("study", [dicesim.matchups, dicesim.metagame, assert_balanced])
def test_entrants_past_the_limit_are_never_dropped(study):
    with pytest.raises(dicesim.InputError, match="65 entrants, but matchups pairs at most 64"):
        study(CROWD, games=2)


def test_entrants_without_a_seat_are_named_and_pass_no_gate():
    with pytest.warns(dicesim.ResultWarning, match="only the first 2 of 65"):
        dicesim.simulate(CROWD, games=2)
    with pytest.raises(dicesim.InputError, match="more entrants than seats"):
        assert_balanced(CROWD, kind="simulate", games=2)


def test_the_kept_games_of_a_sweep_have_the_columns_of_every_point(write):
    dicesim.sweep(ALIKE, vary="players=2,3", games=6, keep_games="games.parquet")
    scores = pd.read_parquet("games.parquet").filter(like="score_")
    assert scores.notna().sum(axis=1).tolist() == [2] * 6 + [3] * 6
