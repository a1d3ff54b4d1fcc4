"""`random` against the C yardstick, and the sense of `greedy`."""

import numpy as np
import pytest

import dicesim
from benchmarks import yardstick
from dicesim.games.dice_wars import play
from dicesim.games.dice_wars.state import ATTACK, DECK_POWER, PLAY, REROLL
from tests.games.dice_wars.position import Position, stream
from tests.margins import STANDARD_ERRORS, assert_rates_agree


def random_games(entrants, games, **rules):
    options = {"bots": "random", "seating": "fixed", "games": games, "rules": rules}
    return dicesim.simulate("dice-wars", entrants=entrants, **options)


def test_control_against_aggro_has_the_known_rates_and_length():
    table = random_games("control,aggro", 1_000_000).table
    # Half a unit of the last digit given, and the noise of a million games.
    assert (table["wins"] / 1e6).tolist() == pytest.approx([0.483, 0.513], abs=0.0005 + 0.0023)
    assert table["draws"][0] / 1e6 == pytest.approx(0.004, abs=0.0005 + 0.0003)
    assert table["mean_length"][0] == pytest.approx(29.6, abs=0.05 + 0.04)


@pytest.mark.parametrize(
    ("entrants", "max_units", "survives"),
    [
        ("control,aggro", 3, False),
        ("tempo,sustain", 3, False),
        ("none,control", 1, False),
        ("sustain,aggro", 5, True),
        ("aggro,tempo,control", 3, False),
        ("control,tempo,sustain,aggro,none,aggro,control,sustain", 2, False),
    ],
)
def test_random_play_matches_the_c_yardstick(c_program, entrants, max_units, survives):
    games = 600_000 // len(entrants.split(","))
    theirs = yardstick.run(c_program("dice_wars"), games, entrants, max_units, int(survives))
    weaker = "survives" if survives else "destroyed"
    ours = random_games(entrants, games, max_units=max_units, weaker_attacker=weaker)
    summary = ours.summary.iloc[0]
    assert_rates_agree(ours.table["wins"] / games, theirs["wins"], games, games)
    assert_rates_agree(summary["draw_rate"], theirs["draws"], games, games)
    assert_rates_agree(summary["unfinished_rate"], theirs["unfinished"], games, games)
    error = np.sqrt(2) * (summary["mean_length_high"] - summary["mean_length"]) / 1.96
    assert summary["mean_length"] == pytest.approx(theirs["turns"], abs=STANDARD_ERRORS * error)


def test_idle_takes_the_most_passive_move():
    events = dicesim.replay("dice-wars", bots="idle", rules={"max_turns": 40}).table
    assert not events["event"].isin(["attack", "power"]).any()
    assert events.query("event == 'reroll'")["text"].str.contains("keeps").all()
    assert events.query("event in ('field', 'attach')").groupby("turn").size().max() == 1


@pytest.mark.parametrize("deck", ["control", "tempo", "sustain", "aggro", "none"])
def test_greedy_beats_random_with_the_same_deck(deck):
    table = dicesim.simulate(
        "dice-wars", entrants=[deck] * 2, bots="greedy,random", games=2e4
    ).table
    assert table["low"][0] >= 0.98


@pytest.mark.parametrize("seats", [2, 3, 5])
def test_mirrored_entrants_score_alike(seats):
    table = dicesim.simulate("dice-wars", entrants="aggro", players=seats, games=60_000).table
    assert_rates_agree(table["win_rate"], 1 / seats, 60_000)


def test_greedy_takes_the_best_safe_kill_and_never_throws_a_unit_away():
    game = Position().put(0, "hero3").put(1, "hero2 hero5 follower6").at(ATTACK)
    assert game.greedy() == "hero3 attacks follower6 of 1"
    assert Position().put(0, "hero3").put(1, "hero5").at(ATTACK).greedy() == "pass"


def test_greedy_plays_the_unit_that_can_kill_and_spends_the_lower_die():
    game = Position().put(1, "hero2").hold(0, unit_hand="follower1 hero3", gear_hand="")
    assert game.at(PLAY, (6, 4)).greedy() == "field hero3 with 4"


def test_greedy_rerolls_for_the_card_that_wins_and_then_keeps_it():
    game = Position().put(1, "hero5").hold(1, unit_hand="", unit_pile="")
    game.hold(0, unit_hand="hero6", gear_hand="")
    assert game.at(REROLL, (2, 1)).greedy() == "reroll both"
    assert game.at(REROLL, (6, 1)).greedy() in ("pass", "reroll second")


def test_greedy_uses_its_power_on_the_best_target():
    game = Position("aggro,none").put(1, "follower1 hero4+shield5").at(DECK_POWER, (4, 4))
    assert game.greedy() == "destroy hero4+shield5 of 1"


def test_greedy_does_not_peek_at_other_hands():
    for index in range(4):
        game = Position("control,tempo,sustain", index)
        while not game.is_over:
            move = game.greedy()
            play.redeal(game.state, game.rules, game.state.active, stream(game.state.turn, "deal"))
            assert game.greedy() == move
            game.do(move)


def test_greedy_rerolls_rather_than_starve():
    game = Position().hold(0, unit_hand="follower5", unit_pile="", gear_hand="power1 shield2")
    assert game.at(REROLL, (4, 4)).greedy() == "reroll both"
    game = Position(match="exact").hold(0, unit_hand="follower2", unit_pile="")
    assert game.at(REROLL, (6, 5)).greedy() == "reroll both"
    assert game.at(REROLL, (2, 1)).greedy() in ("pass", "reroll second")


def test_greedy_gives_up_a_better_unit_to_win_at_once():
    game = Position().put(0, "hero6+shield6").put(1, "hero6")
    game.hold(1, unit_hand="", unit_pile="").at(ATTACK)
    assert game.greedy() == "hero6+shield6 attacks hero6 of 1"


def test_greedy_gives_up_its_last_unit_only_after_a_long_standoff():
    game = Position("none,none,none")
    for seat in range(3):
        game.put(seat, "hero6").hold(seat, unit_hand="", unit_pile="")
    assert {game.at(ATTACK).greedy(luck) for luck in range(100)} == {"pass"}
    game.state.turn += 3 * 20
    assert any("attacks" in game.greedy(luck) for luck in range(100))


@pytest.mark.parametrize("players", [3, 4, 6])
def test_crowded_games_are_finished(players):
    found = dicesim.simulate("dice-wars", entrants="none", players=players, games=2_400)
    assert found.summary["unfinished_rate_high"][0] < 0.01


@pytest.mark.parametrize(
    ("entrants", "teams", "choice"),
    [
        ("none,none", [], "field hero4 with 4"),
        ("none,none,none", [[2, 3]], "field hero4 with 4"),
        ("none,none,none", [], "field follower1 with 4"),
    ],
)
def test_greedy_keeps_its_best_units_back_while_two_rival_sides_are_left(entrants, teams, choice):
    game = Position(entrants, teams=teams).hold(0, unit_hand="follower1 hero4", gear_hand="")
    assert game.at(PLAY, (4, 5)).greedy() == choice


@pytest.mark.parametrize("bot", ["idle", "random"])
def test_sitting_back_does_not_beat_greedy_in_a_crowd(bot):
    bots = [bot, *["greedy"] * 3]
    table = dicesim.simulate("dice-wars", entrants="none", players=4, bots=bots, games=2_400).table
    assert table["high"][0] < 0.1
