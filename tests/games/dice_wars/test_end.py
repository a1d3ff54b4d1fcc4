"""How players go out and games end, with and without teams."""

import pytest

import dicesim
from dicesim.engine.game.outcome import DREW, LOST, STILL_IN, WON, outcome_dtype
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import allocate
from dicesim.games.dice_wars import GAME
from dicesim.games.dice_wars.state import ATTACK, COUNTERS, DECK_POWER, END
from tests.games.dice_wars.position import Position

THREE, FOUR = "none,none,none", "none,none,none,none"


def last_unit(game, seat, unit):
    return game.put(seat, unit).hold(seat, unit_hand="", unit_pile="")


def ending_of(game):
    assert game.is_over
    outcome = allocate(outcome_dtype(game.state.seats, len(COUNTERS)))
    GAME.result(game.state, game.rules, plain(outcome))
    return GAME.endings[outcome.ending], outcome.standing.tolist()


def test_a_player_with_no_unit_anywhere_is_out_and_the_last_one_wins():
    game = last_unit(Position().put(0, "hero6"), 1, "hero1").at(ATTACK)
    assert ending_of(game.do("hero6 attacks hero1 of 1")) == ("destroyed", [WON, LOST])


def test_aggro_ends_the_game_at_once_before_its_own_player_can_starve():
    game = last_unit(Position("aggro,none"), 1, "hero1").hold(0, unit_hand="hero6", unit_pile="")
    game.at(DECK_POWER, (1, 1)).do("destroy hero1 of 1")
    assert ending_of(game) == ("destroyed", [WON, LOST])


def test_the_last_two_going_out_together_draw_and_an_earlier_loser_does_not():
    game = last_unit(last_unit(Position(THREE), 0, "hero3"), 2, "hero3")
    game.state.still_in = 0b101
    game.at(ATTACK).do("hero3 attacks hero3 of 2")
    assert ending_of(game) == ("draw", [DREW, LOST, DREW])


def test_play_goes_up_the_seats_past_those_that_are_out():
    game = last_unit(Position(THREE).put(0, "hero6"), 1, "hero1").at(ATTACK)
    assert game.do("hero6 attacks hero1 of 1").state.active == 2
    assert game.at(END).state.active == 0


def test_a_game_is_unfinished_after_max_turns_of_all_players_together():
    game = Position(THREE, max_turns=2).at(END)
    assert not game.is_over
    assert ending_of(game.at(END)) == ("unfinished", [STILL_IN] * 3)


def test_games_cut_at_ten_turns_are_counted_and_the_rates_still_sum_to_one():
    result = dicesim.simulate("dice-wars", bots="random", games=2_400, rules={"max_turns": 10})
    assert result.table["unfinished"].tolist() == [2_400] * 4
    assert result.table["win_rate"].tolist() == [0.25] * 4
    assert result.summary[["unfinished_rate", "mean_length"]].values.tolist() == [[1, 10]]


def test_rates_sum_to_one_when_games_end_in_every_way():
    options = {"entrants": "tempo,none", "bots": "random", "rules": {"max_turns": 28}}
    result = dicesim.simulate("dice-wars", games=20_000, **options)
    assert (result.endings["games"] > 0).all()
    assert result.table["win_rate"].sum() == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("step", [DECK_POWER, ATTACK])
@pytest.mark.parametrize("power", ["aggro", "control"])
def test_partners_cannot_target_each_other(power, step):
    game = Position(f"{power},none,none", teams=[[1, 3]]).hold(0, gear_hand="", gear_pile="")
    game.put(0, "hero6").put(1, "hero1+power1").put(2, "hero2+power1").at(step, (6, 6))
    assert [words[-4:] for words in game.legal()] == ["pass", "of 1"]


def test_partners_win_together_even_if_one_is_out():
    game = last_unit(Position(FOUR, teams=[[1, 3], [2, 4]]).put(0, "hero6"), 1, "hero1")
    game.state.still_in = 0b0011
    game.at(ATTACK).do("hero6 attacks hero1 of 1")
    assert ending_of(game) == ("destroyed", [WON, LOST, WON, LOST])


def test_an_alliance_lasts_exactly_its_turns():
    game = Position(THREE, teams=[[1, 2]], alliance_turns=2)
    targets = []
    for seat in range(3):
        game.put(seat, "hero1")
    for _ in range(4):
        targets.append(len(game.at(ATTACK).legal()) - 1)
        game.do("pass")
    assert targets == [1, 1, 2, 2]


def test_partners_each_report_their_sides_rate_wherever_they_sit():
    entrants, teams = "sustain,none,sustain,none", [[1, 3], [2, 4]]
    result = dicesim.simulate("dice-wars", entrants=entrants, rules={"teams": teams}, games=4_000)
    rates = result.table["win_rate"].tolist()
    assert rates[:2] == rates[2:]
    assert result.table["team"].tolist() == ["1+3", "2+4"] * 2
    assert rates[0] + rates[1] == pytest.approx(1)
    assert rates[0] > 0.6
    assert result.summary["fair_share"].item() == 0.5


def test_an_alliance_of_no_turns_is_a_free_for_all():
    options = {"seating": "fixed", "games": 2_000}
    alone = dicesim.simulate("dice-wars", **options)
    allied = dicesim.simulate(
        "dice-wars", rules={"teams": [[1, 2]], "alliance_turns": 0}, **options
    )
    assert allied.digest == alone.digest


@pytest.mark.parametrize(("teams", "cause"), [([[1, 3]], "only 2 are"), ([[1, 2]], "no one to")])
def test_teams_must_fit_the_table(teams, cause):
    with pytest.raises(dicesim.InputError, match=cause):
        dicesim.simulate("dice-wars", entrants="tempo,aggro", rules={"teams": teams})
