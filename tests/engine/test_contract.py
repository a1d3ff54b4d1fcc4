"""The engine plays any game that meets the contract."""

import dataclasses

import icepool
import pytest

import dicesim
from dicesim.games import find_game
from tests.engine.auction import AUCTION
from tests.margins import assert_rates_agree

GAMES = 120_000
RANDOM_SCORE = icepool.Die([0, 1, 2]) + icepool.d6


def test_a_draw_splits_the_win():
    table = dicesim.simulate(AUCTION, bots=["random", "idle"], games=GAMES).table
    lead = RANDOM_SCORE - icepool.d6
    wins, draws = float(lead.probability(">", 0)), float(lead.probability(0))
    assert_rates_agree(table["wins"] / GAMES, [wins, 1 - wins - draws], GAMES)
    assert_rates_agree(table["draws"] / GAMES, draws, GAMES)
    assert table["win_rate"].tolist() == ((table["wins"] + table["draws"] / 2) / GAMES).tolist()


def test_three_way_draws_still_sum_to_one():
    table = dicesim.simulate(AUCTION, entrants="a,b,c", games=6_000).table
    assert table["win_rate"].sum() == pytest.approx(1, abs=1e-12)


def test_scores_are_tallied_by_entrant_whatever_the_seat():
    result = dicesim.simulate(AUCTION, bots=["random", "idle"], games=GAMES, keep_games=True)
    for entrant, die in (("ann", RANDOM_SCORE), ("bob", icepool.d6)):
        rows = result.scores[result.scores["entrant"] == entrant]
        assert rows["score"].tolist() == list(die.outcomes())
        assert_rates_agree(rows["share"], [float(p) for p in die.probabilities()], GAMES)
    kept = result.games[["score_ann", "score_bob"]].mean()
    assert result.table["mean_score"].tolist() == pytest.approx(kept.tolist())


@pytest.mark.parametrize("seats", [1, 3])
def test_a_solo_or_cooperative_game_is_won_by_all_or_by_none(seats):
    result = dicesim.simulate(
        AUCTION, entrants="a", players=seats, rules={"together": True}, games=GAMES
    )
    assert result.table["wins"].nunique() == 1
    assert_rates_agree(result.table["win_rate"], 1 - (17 / 18) ** seats, GAMES)


def test_a_seat_with_no_legal_move_is_an_error():
    with pytest.raises(ValueError, match="no legal move"):
        dicesim.simulate(AUCTION, rules={"bids": 0})


def test_a_game_without_fights_says_so():
    with pytest.raises(dicesim.InputError, match="combat does not apply to auction"):
        dicesim.combat(AUCTION, "a", "b")


def test_a_field_that_is_replaced_reaches_the_loop_and_the_studies():
    game = dataclasses.replace(AUCTION, max_moves=1, default_games=7)
    assert find_game(game).default_games == 7
    with pytest.raises(dicesim.InputError, match="has not ended after 1 moves"):
        dicesim.simulate(game)
