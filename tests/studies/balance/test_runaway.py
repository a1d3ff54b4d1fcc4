"""`runaway`, against exact odds."""

import icepool
import pytest

import dicesim
from tests.studies.balance.shop import GAME

IDLE = {"bots": "idle", "games": 3000, "confidence": 0.9999}


@pytest.mark.parametrize("golf", [False, True], ids=["highest wins", "lowest wins"])
def test_the_leader_wins_as_often_as_the_dice_to_come_allow(golf):
    """In four rounds, each quarter of the game is a die for each player."""
    table = dicesim.runaway(GAME, rules={"rounds": 4, "golf": golf}, **IDLE).table
    a_round = icepool.d6 - icepool.d6
    for played, row in enumerate(table.itertuples(), start=1):
        lead = abs(played @ a_round)
        end = lead.reroll([0], depth="inf") + (4 - played) @ a_round
        assert row.low < end.probability(">", 0) + end.probability(0) / 2 < row.high
        assert row.tied == pytest.approx(float(lead.probability(0)), abs=0.03)  # 4 deviations


@pytest.mark.parametrize(("head_start", "is_told"), [(0, False), (30, True)])
def test_only_a_lead_that_decides_early_is_called_a_runaway(head_start, is_told):
    found = dicesim.runaway(GAME, rules={"rounds": 4, "head_start": head_start}, games=400)
    assert ("runaway leader" in found.findings[-1]) == is_told


def test_a_game_with_no_rival_or_no_moves_is_refused():
    with pytest.raises(dicesim.InputError, match="together"):
        dicesim.runaway(GAME, players=1, games=20)
    with pytest.raises(dicesim.InputError, match="no moves"):
        dicesim.runaway("dice-world-war")
