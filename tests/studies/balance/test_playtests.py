"""`playtests`, on logs that are simulated or made up."""

import numpy as np
import pandas as pd
import pytest

import dicesim
from dicesim.games import find_game
from dicesim.stats import shuffling
from dicesim.studies.playtests.log import read_log
from tests.studies.balance import duel
from tests.studies.balance.shop import GAME

QUICK = {"games": 2000, "rivals": "none"}
SUDDEN = {"cards.Gem.wins": True}


def log_of(game, games, **options):
    dicesim.simulate(game, games=games, seed=99, keep_games=True, **options).games.to_csv("log.csv")
    return "log.csv"


def test_kept_games_name_the_winners_seat():
    games = dicesim.simulate(duel.GAME, entrants="rock,paper", games=400, keep_games=True).games
    won = games.dropna(subset="winner")
    assert [row.seating.split(",")[row.winner_seat - 1] for row in won.itertuples()] == list(
        won["winner"]
    )
    assert games["winner_seat"].isna().equals(games["winner"].isna())


def test_a_large_log_of_the_simulation_agrees_in_every_figure(write):
    log = log_of(GAME, 3000, rules=SUDDEN, players=3)
    table = dicesim.playtests(GAME, log, rules=SUDDEN, confidence=0.999, **QUICK).table
    assert set(table["verdict"]) == {"agrees"}
    assert {"mean_length", "first_seat_edge", "endings.at once", "mean_score"} < {*table["figure"]}


def test_a_small_log_of_the_simulation_seldom_differs(write):
    kept = dicesim.simulate(GAME, games=15 * 60, seed=5, rules=SUDDEN, keep_games=True).games
    alarms = 0
    for start in range(0, len(kept), 15):
        kept[start : start + 15].to_csv("log.csv")
        found = dicesim.playtests(
            GAME, "log.csv", rules=SUDDEN, games=400, rivals="none", seed=start
        )
        alarms += "differs" in set(found.table["verdict"])
    assert alarms <= 9  # At 5%, more would come once in 1,300 such tests.


def test_a_skewed_mean_seldom_differs_even_in_five_games():
    dice = np.random.default_rng(0)
    draws = (dice.geometric(0.3, 405) ** 2 for _ in range(400))
    fits = (shuffling.fit_of([(d[:5], d[5:])], 0.95, 0, is_rate=False) for d in draws)
    assert sum(fit.differs for fit in fits) <= 34  # At 5%, once in 1,000 such tests.


def test_what_was_planted_differs_and_a_verdict_agrees_with_its_interval(write):
    log = log_of(duel.GAME, 600, entrants="rock,paper", rules={"rock": 5})
    table = dicesim.playtests(duel.GAME, log, confidence=0.9999, **QUICK).table.set_index("figure")
    rock, edge = table.loc["rock.win_rate"], table.loc["first_seat_edge"]
    assert (rock["verdict"], edge["verdict"] != "differs") == ("differs", True)
    assert rock["low"] < duel.share(5) < rock["high"]
    is_outside = (table["simulated"] < table["low"]) | (table["simulated"] > table["high"])
    assert is_outside.equals(table["verdict"] == "differs")


def test_the_bot_that_played_the_log_fits_it_best(write):
    found = dicesim.playtests(GAME, log_of(GAME, 400, bots="random"), games=2000)
    assert (found.bots["bot"][0], "mean_score" in found.bots["differs_in"].iloc[-1]) == (
        "random",
        True,
    )


def test_too_few_is_never_worded_as_agreement_and_says_how_many_more(write):
    found = dicesim.playtests(GAME, write("log.csv", "winner_seat\n1\n2\n1\n2\n"), **QUICK)
    edge = found.table.iloc[0]
    assert (set(found.table["verdict"]), "agree" in " ".join(found.findings)) == (
        {"too few"},
        False,
    )
    room = 0.1 - abs(edge["simulated"])  # The z of two figures, and the deviation of 1, 0, 1, 0:
    assert edge["more"] == pytest.approx((2.24 * 0.577 / room) ** 2, abs=10)
    more = write("more.csv", "winner_seat\n" + "1\n2\n" * int(edge["more"]))
    assert dicesim.playtests(GAME, more, **QUICK).table["verdict"][0] == "agrees"


CLEAN = """\
players,entrants,winner_seat,length,scores
2,"rock,paper",1,4,12;7
2,"paper,rock",draw,4,9;9
2,"rock,scissors",2,3,-2;15
"""
AS_KEPT = {
    "names": "Date;Heroes;Won by;Moves;Final score;Notes\n1 May;Rock vs Paper;ROCK;4;12-7;fun\n"
    "2 May;paper v. rock;Tie;4;9 - 9;\n\n3 May;rock / scissors;Scissors;3;-2, 15;\n",
    "a column a seat": "Our playtests\nPlayer 1,Player 2,Winner,Length,P1 score,P2 score\n"
    "rock,paper,P1,4,12,7\npaper,rock,draw,4,9,9\nrock,scissors,seat 2,3,-2,15\n",
}


@pytest.mark.parametrize("name", [*AS_KEPT, "workbook"])
def test_a_log_as_people_keep_it_gives_the_same_as_a_clean_one(write, name):
    clean = dicesim.playtests(duel.GAME, write("clean.csv", CLEAN), **QUICK)
    if name == "workbook":
        pd.read_csv("clean.csv").to_excel(file := "log.xlsx", index=False)
    else:
        file = write("log.csv", AS_KEPT[name])
    assert dicesim.playtests(duel.GAME, file, **QUICK).to_csv() == clean.to_csv()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('entrants,winner\n"rock,paper",scissors', 'row 2: unknown winner "scissors"'),
        ('entrants,winner,winner_seat\n"rock,paper",rock,2', "is not in seat 2"),
        ('entrants\n"rock,papr"', 'row 2: unknown entrant "papr"'),
        ("winner_seat\n1\n3", "row 3: seat 3 has won, but 2 played"),
        ("players,scores\n2,1;2;3", "2 players but 3 scores"),
        ("players\n5", "is for 2 players"),
        ("length\nlong", 'length "long" is not a number'),
        ("ending\nbored", 'unknown ending "bored"'),
        ("date,mood\n1 May,good", "no header row"),
        ("players\n2", "nothing in it can be compared"),
    ],
)
def test_a_fault_in_the_log_is_named_with_its_row(write, text, cause):
    with pytest.raises(dicesim.InputError, match=cause):
        dicesim.playtests(duel.GAME, write("log.csv", text), **QUICK)


def test_a_row_of_dashes_is_no_playtest_and_a_count_may_be_written_as_a_spreadsheet_does(write):
    log = read_log(write("log.csv", "players,length\n-,-\n2E+00,26\n"), find_game("dice-wars"))
    assert [(each.players, each.length) for each in log.playtests] == [(2, 26)]


def test_a_cooperative_log_has_wins_and_losses(write):
    log = write("log.csv", "result\n" + "won\n" * 10 + "lost\n" * 30)
    found = dicesim.playtests(duel.GAME, log, entrants="rock,paper", set="together=true", **QUICK)
    assert found.table[["figure", "observed", "verdict"]].values.tolist() == [
        ["win_rate", 0.25, "differs"]
    ]
