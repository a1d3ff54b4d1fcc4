"""`matchups` and `metagame` at a table of more than two."""

import math
from pathlib import Path

import pytest
from scipy.optimize import brentq

import dicesim
from dicesim import kit

THIEF = 0


class State(kit.Record):
    seats: int
    winner: int


def setup(state, rules, seating, chance):
    """Thieves win 7 games in 10 if one is alone in a crowd, and else 1 in 10."""
    state.seats, thieves = len(seating), 0
    for seat in range(state.seats):
        thieves += seating[seat] == THIEF
    by_theft = kit.below(chance, 10) < (7 if thieves == 1 and state.seats > 2 else 1)
    while True:
        state.winner = kit.below(chance, state.seats)
        if thieves in (0, state.seats) or (seating[state.winner] == THIEF) == by_theft:
            break


def result(state, rules, outcome):
    outcome.standing[state.winner] = kit.WON


GAME = kit.Game(
    name="fair",
    state=State,
    seats=range(2, 6),
    entrants=["thief", "trader"],
    setup=setup,
    result=result,
)
SURE = {"games": 24_000, "confidence": 0.9999}


def test_a_loser_of_duels_wins_as_the_only_one_of_its_kind():
    for players, truths in ((2, [0.5, 0.1, 0.9, 0.5]), (4, [0.25, 0.7, 0.9, 0.25])):
        table = dicesim.matchups(GAME, players=players, **SURE).table
        assert table["opponent"].tolist() == ["thief", "trader"] * 2
        assert ((table["low"] < truths) & (table["high"] > truths)).all()


def test_the_mix_of_a_crowd_counts_the_mixed_tables_too():
    def edge_of_a_thief(share):
        chances = [math.comb(3, k) * share**k * (1 - share) ** (3 - k) for k in range(4)]
        return sum(map(math.prod, zip(chances, (0.7, 0.1 / 2, 0.1 / 3, 0.25), strict=True))) - 0.25

    found = dicesim.metagame(GAME, players=4, **SURE)
    thief = found.table.set_index("entrant").loc["thief"]
    assert thief["low"] < brentq(edge_of_a_thief, 0.01, 0.9) < thief["high"] < thief["low"] + 0.05
    assert dicesim.metagame(GAME, **SURE).findings[0].startswith("Everyone should pick trader")


def test_a_crowd_is_stored_swept_kept_and_checked(write):
    write("g.py", Path(__file__).read_text("utf-8"))
    write("c.toml", 'game = "g.py"\nkind = "matchups"\ngames = 20000\n[vary]\nplayers = [2, 4]')
    ran = dicesim.run("c.toml", keep_games=True)["c"]
    assert dicesim.load("results/c").to_csv() == ran.to_csv()
    assert (ran.summary["fair_share"].tolist(), ran.games["winner_seat"].max()) == ([0.5, 0.25], 4)
    assert dicesim.check("c.toml").status == "pass"


@pytest.mark.parametrize(
    ("verb", "options", "cause"),
    [
        (dicesim.matchups, {"players": 6}, "from 2 to 5"),
        (dicesim.sensitivity, {"players": 3, "kind": "matchups"}, "two players"),
    ],
)
def test_a_crowd_that_cannot_be_played_is_refused(verb, options, cause):
    with pytest.raises(dicesim.InputError, match=cause):
        verb(GAME, **options)
