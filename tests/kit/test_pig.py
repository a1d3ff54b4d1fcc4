"""The tutorial's Pig has the chances that are known for it."""

from pathlib import Path

import numba
import numpy as np
import pytest

import dicesim
from dicesim.engine.game.loading import run_file
from tests.margins import assert_rates_agree

PIG = Path(__file__).parents[2] / "examples" / "pig.py"
GAMES = 2_000_000
FIRST_SEAT = {
    ("hold:20", "hold:20"): 0.534698,
    ("optimal", "optimal"): 0.530593,
    # The best reply to hold:20. Play that expects a perfect opponent gets less.
    ("optimal:20", "hold:20"): 0.587368,
    ("hold:20", "optimal:20"): 0.477618,
    ("optimal", "hold:20"): 0.571498,
}


@numba.njit
def chance_of_the_first(rolls):
    """Of two fixed policies. Scores never fall, so the highest totals are settled first."""
    start, now = np.zeros((2, 100, 100)), np.ones(107)  # as a turn begins, and within it
    for total in range(198, -1, -1):
        for first in range(max(0, total - 99), min(total, 99) + 1):
            change = 1.0
            while change > 1e-12:
                change = 0.0
                for seat in range(2):
                    mine, theirs = (total - first, first) if seat else (first, total - first)
                    now[100 - mine :] = 1
                    for points in range(99 - mine, -1, -1):
                        if rolls[seat, mine, theirs, points]:
                            now[points] = (1 - start[1 - seat, theirs, mine]) / 6
                            for die in range(2, 7):
                                now[points] += now[points + die] / 6
                        else:
                            now[points] = 1 - start[1 - seat, theirs, mine + points]
                    change = max(change, abs(now[0] - start[seat, mine, theirs]))
                    start[seat, mine, theirs] = now[0]
    return start[0, 0, 0]


@pytest.fixture(scope="module")
def pig():
    """Run once, since each run of the file compiles its solver again."""
    return vars(run_file(str(PIG)))


@pytest.fixture(scope="module")
def policies(pig):
    return {
        "hold:20": np.broadcast_to(np.arange(100) < 20, (100, 100, 100)),
        "optimal": pig["solve"](pig["Rules"](), 0),
        "optimal:20": pig["solve"](pig["Rules"](), 20),
    }


@pytest.mark.parametrize(("bots", "chance"), FIRST_SEAT.items())
def test_the_first_seat_has_its_exact_chance(pig, policies, bots, chance):
    exact = chance_of_the_first(np.array([policies[bot] for bot in bots], np.int8))
    assert exact == pytest.approx(chance, abs=5e-7)
    table = dicesim.simulate(pig["GAME"], bots=bots, seating="fixed", games=GAMES).table
    assert table["entrant"].tolist() == list(bots)
    assert_rates_agree(table["win_rate"], [chance, 1 - chance], GAMES)


def test_the_table_has_as_many_seats_as_there_are_bots_or_players():
    assert len(dicesim.simulate(PIG, games=10).table) == 2
    assert len(dicesim.simulate(PIG, games=10, bots="hold,random,idle").table) == 3
    assert dicesim.simulate(PIG, games=10, players=5).table["entrant"].tolist() == ["greedy"] * 5


def test_a_bots_name_does_not_decide_the_dice():
    named = (
        dicesim.simulate(PIG, games=1000, bots=bot) for bot in ("greedy", "hold:20", "sloppy:0")
    )
    assert len({result.digest for result in named}) == 1


def test_pairs_of_bots_share_no_dice():
    table = dicesim.matchups(PIG, games=10_000, bots="greedy,hold:20,hold").table
    assert table["mean_length"].nunique() == 6


def test_a_change_of_bots_is_compared_in_pairs():
    table = dicesim.compare(PIG, bots="hold:20", change={"bots": "hold:25,hold:20"}).table
    assert table["entrant"].tolist() == ["hold:20 -> hold:25", "hold:20"]
    assert table["low"][0] > 0
    assert table["high"][0] - table["low"][0] < 2 * 1.96 * (0.5 / 1_000_000) ** 0.5  # if unpaired


def test_players_who_never_roll_are_counted_as_unfinished():
    table = dicesim.simulate(PIG, games=10, bots="idle").table
    assert table[["unfinished", "win_rate", "mean_length"]].values.tolist() == [[10, 0.5, 1000]] * 2
