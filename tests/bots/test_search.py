"""`search` plays well, in any kind of game, and cannot peek."""

import dataclasses
from pathlib import Path

import pytest

import dicesim
from dicesim import kit
from dicesim.engine.kernel.python_proxies import as_data
from dicesim.games import find_game
from dicesim.stats import intervals
from dicesim.studies.plan.cells import table_of
from dicesim.studies.verify.positions import copy_of, positions_in, stream
from tests.kit.race import race
from tests.requests import request_for

EXAMPLES = Path(__file__).parents[2] / "examples"


def first_rate(game, games, **options):
    rate = dicesim.simulate(game, games=games, **options).table["win_rate"][0]
    return intervals.strict_rate(rate, games, 0.999)


def test_it_beats_greedy_in_dice_wars():
    assert first_rate("dice-wars", 50, entrants="tempo,tempo", bots="search:1000,greedy").low > 0.5


def test_in_pig_a_thousand_playouts_win_43_in_a_hundred():
    assert (
        first_rate(EXAMPLES / "pig.py", 1_200, bots="search:1000:playouts=random,hold:20").low
        > 0.43
    )


def test_in_pig_five_thousand_playouts_are_not_shown_to_win_under_51():
    """To show that they win more takes thousands of games, which the benchmarks play."""
    assert (
        first_rate(EXAMPLES / "pig.py", 120, bots="search:5000:playouts=random,hold:20").high > 0.51
    )


def moves_before_and_after_a_redeal(game, hide):
    request = request_for("simulate", game, bots=f"search:60:playouts={game.playouts or 'random'}")
    cell = table_of(request, [0, 1])
    choose = cell.plain_bot(cell.bots[0])
    for number, at in enumerate(p for index in range(2) for p in positions_in(cell, index)):
        other = copy_of(at.state)
        hide(other, at.rules, at.seat, stream(number))
        if len(at.moves) > 1 and as_data(other) != as_data(at.state):
            yield [choose(state, at.rules, at.moves, stream(7)) for state in (at.state, other)]


@pytest.mark.parametrize("game", ["dice-wars", EXAMPLES / "ambush.py"], ids=["dice-wars", "ambush"])
def test_changing_what_its_seat_cannot_see_never_changes_its_move(game):
    game = find_game(game)
    pairs = list(moves_before_and_after_a_redeal(game, game.decisions.redeal))
    assert len(pairs) > 15
    assert all(before == after for before, after in pairs)


@kit.kernel
def hide_nothing(state, rules, seat, chance):
    pass


def test_with_a_redeal_that_hides_nothing_it_would_peek():
    game = find_game(EXAMPLES / "ambush.py")
    peeking = dataclasses.replace(game, redeal=hide_nothing)
    assert any(a != b for a, b in moves_before_and_after_a_redeal(peeking, game.decisions.redeal))


def test_its_games_are_the_same_on_any_threads_and_in_a_replay(write):
    options = {"game": write("race.py", race()), "bots": "search:30,random", "games": 60}
    one, two = (dicesim.simulate(threads=t, keep_games=True, **options) for t in (1, 2))
    assert one.digest == two.digest
    assert dicesim.simulate(debug=True, **options).digest == one.digest
    assert dicesim.replay(index=59, **options).length == one.games["length"][59]


class Rules(kit.Rules):
    teams: int = 2
    for_points: bool = False


class State(kit.Record):
    seats: int
    last: int
    left: int


def setup(state, rules, seating, chance):
    state.seats, state.left, state.last = len(seating), 7, len(seating) - 1


def to_move(state, rules):
    return (state.last + 1) % state.seats if state.left else kit.NOBODY


def legal(state, rules, moves):
    for taken in range(1, min(state.left, 2) + 1):
        kit.offer(moves, taken)


def apply(state, rules, move, chance):
    state.last, state.left = to_move(state, rules), state.left - move


def result(state, rules, outcome):
    """The side that takes the last match wins. A single side must leave it to the first seat."""
    for seat in range(state.seats):
        outcome.side[seat] = seat % rules.teams
        is_won = (
            seat % rules.teams == state.last % rules.teams if rules.teams > 1 else not state.last
        )
        outcome.standing[seat] = kit.WON if is_won and not rules.for_points else kit.LOST
        outcome.score[seat] = outcome.length


NIM = kit.Game(
    name="nim",
    secrets=False,
    playouts="random",
    rules=Rules,
    state=State,
    seats=range(1, 5),
    scores=range(8),
    setup=setup,
    to_move=to_move,
    legal=legal,
    apply=apply,
    result=result,
)


@pytest.mark.parametrize(
    ("players", "teams", "rates"), [(2, 2, [1, 0]), (4, 2, [1, 0, 1, 0]), (3, 1, [1, 1, 1])]
)
def test_it_finds_the_sure_win_alone_with_a_partner_or_all_together(players, teams, rates):
    options = {"players": players, "rules": {"teams": teams}, "seating": "fixed", "games": 50}
    assert dicesim.simulate(NIM, bots="search:2000", **options).table["win_rate"].tolist() == rates
    assert dicesim.simulate(NIM, bots="random", **options).table["win_rate"][0] < 1


def test_where_nobody_can_win_it_plays_for_points():
    rules = {"teams": 1, "for_points": True}
    table = dicesim.simulate(NIM, players=1, rules=rules, bots="search:500", games=50).table
    assert table["mean_score"][0] == 7


@pytest.mark.parametrize("bot", ["search:0", "search:2M", "search:many", "sloppy:1.5", "idle:3"])
def test_a_bad_number_is_refused(cli, bot):
    assert cli(f"simulate dice-wars --bots {bot}").status == 2


def by_length(state, rules, outcome):
    """Only a game of five moves is won, while a longer one scores far more."""
    outcome.standing[0] = kit.WON if outcome.length == 5 else kit.LOST
    outcome.score[0] = 0 if outcome.length == 5 else 10_000 * outcome.length


def test_its_playouts_have_the_whole_games_length_and_no_score_outweighs_a_win():
    game = dataclasses.replace(NIM, seats=1, result=by_length, scores=range(70_001))
    assert dicesim.simulate(game, bots="search:500", games=50).table["win_rate"][0] == 1
