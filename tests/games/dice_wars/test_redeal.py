"""`redeal` redraws what a seat has not seen, and nothing else."""

from collections import Counter

from dicesim.games.dice_wars import play
from tests.games.dice_wars.position import Position, stream
from tests.margins import assert_rates_agree

HIDDEN = ("unit_hand", "unit_pile", "gear_hand", "gear_pile")


def under_way():
    game = Position("tempo,control,sustain")
    while game.state.turn < 7:
        game.do(game.greedy())
    return game


def test_only_the_other_hands_change_and_they_keep_their_size():
    game = under_way()
    before = game.record.copy()
    play.redeal(game.state, game.rules, 1, stream(1))
    assert game.record != before
    for seat in (0, 2):
        was, now = before["players"][seat], game.record["players"][seat]
        for hand, pile in (HIDDEN[:2], HIDDEN[2:]):
            assert now[hand] & now[pile] == 0
            assert now[hand] | now[pile] == was[hand] | was[pile]
            assert int(now[hand]).bit_count() == int(was[hand]).bit_count()
            now[hand], now[pile] = was[hand], was[pile]
    assert game.record == before


def test_the_new_deal_does_not_depend_on_the_hidden_one():
    first, second = under_way(), under_way()
    play.redeal(second.state, second.rules, 0, stream(1))
    assert first.record != second.record
    for game in (first, second):
        play.redeal(game.state, game.rules, 0, stream(2))
    assert first.record == second.record


def test_every_unseen_card_is_as_likely_to_be_held():
    game, held = Position(), Counter()
    for index in range(2_000):
        play.redeal(game.state, game.rules, 0, stream(index))
        held.update(game.cards(1, "unit_hand"))
    assert len(held) == 12
    assert_rates_agree([times / 2_000 for times in held.values()], 3 / 12, 2_000)
