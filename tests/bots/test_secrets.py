"""A bot that looks ahead plays only a game that says what is secret."""

import pytest

import dicesim
from dicesim import kit
from tests.kit.race import race
from tests.margins import assert_rates_agree


class State(kit.Record):
    hidden: int
    guess: int


def setup(state, rules, seating, chance):
    state.hidden = kit.roll(chance, 4)


def to_move(state, rules):
    return kit.NOBODY if state.guess else 0


def legal(state, rules, moves):
    for guess in range(1, 5):
        kit.offer(moves, guess)


def apply(state, rules, move, chance):
    state.guess = move


def result(state, rules, outcome):
    outcome.standing[0] = kit.WON if state.guess == state.hidden else kit.LOST


def redeal(state, rules, seat, chance):
    state.hidden = kit.roll(chance, 4)


def greedy(state, rules, moves, luck):
    return 1


def guessing(**more):
    parts = {part.__name__: part for part in (setup, to_move, legal, apply, result)}
    return kit.Game(name="guess", rules=kit.Rules, state=State, seats=1, **parts, **more)


def test_a_game_that_does_not_say_is_refused_with_both_ways_out():
    with pytest.raises(dicesim.InputError, match=r"redeal.*secrets=False"):
        dicesim.simulate(guessing(), bots="search:60")
    with pytest.raises(dicesim.InputError, match=r"redeal.*secrets=False"):
        dicesim.skill(guessing())


@pytest.mark.parametrize(("said", "rate"), [({"redeal": redeal}, 0.25), ({"secrets": False}, 1)])
def test_search_sees_what_the_game_says_that_it_may(said, rate):
    found = dicesim.simulate(guessing(**said), bots="search:60:playouts=random", games=2_000)
    assert_rates_agree(found.table["win_rate"], rate, 2_000)


def test_skill_leaves_search_out_and_says_why():
    with pytest.warns(dicesim.ResultWarning, match="secrets=False"):
        found = dicesim.skill(guessing(bots=[greedy]), games=400, confidence=0.9999)
    assert found.table["verdict"].tolist() == ["no clear edge"]


@pytest.mark.parametrize("said", ["", "secrets=False, "])
def test_a_game_that_shuffles_needs_a_redeal(cli, write, said):
    ran = cli("simulate --bots search:60", write("race.py", race("redeal=redeal, ", said)))
    assert (ran.status, "shuffled pile is a secret" in ran.err) == (2, True)
