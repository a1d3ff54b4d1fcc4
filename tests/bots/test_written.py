"""A designer's own bot, and `sloppy`."""

import numpy as np
import pytest

import dicesim
from dicesim import kit
from dicesim.games.dice_wars import greedy_move
from dicesim.studies.plan.cells import table_of
from tests.kit.race import race
from tests.margins import assert_rates_agree
from tests.requests import request_for

DUEL = {"game": "dice-wars", "entrants": "tempo,aggro", "games": 300}
BOTS = """\
from dicesim import kit

def nth(state, rules, moves, luck, place=0):
    return moves[min(place, len(moves) - 1)]

def past_the_end(state, rules, moves, luck):
    return state.dice[2]

def cheat(state, rules, moves, luck):
    state.dice[0] = 6
    return moves[0]
"""


def copycat(state, rules, moves, luck):
    return greedy_move(state, rules, moves, luck)


def test_a_function_plays_our_game():
    own = dicesim.simulate(bots=[copycat, "random"], **DUEL)
    assert own.table["bot"].tolist() == ["copycat", "random"]
    assert own.digest == dicesim.simulate(bots="greedy,random", **DUEL).digest


def test_a_function_in_a_file_takes_its_number(write):
    write("my bots/bots.py", BOTS)
    first, second = (dicesim.simulate(bots=f"my bots/bots.py:nth:{k}", **DUEL) for k in (0, 1))
    assert second.table["bot"].tolist() == ["nth:1"] * 2
    assert second.digest != first.digest == dicesim.simulate(bots="idle", **DUEL).digest


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("bots.py:past_the_end", "bots.py, line 7: index 2 is outside 0 to 1"),
        ("bots.py:cheat", "bots.py, line 10: this changes something that is read-only"),
        ("bots.py:nht", 'Did you mean "nth"'),
        ("bots.py", "as in bots.py:nth"),
        ("bots.py:nth:1.5", "takes a whole number"),
    ],
)
def test_a_bots_mistake_is_explained_in_our_games_too(write, bot, words):
    write("bots.py", BOTS)
    with pytest.raises(dicesim.InputError, match=words):
        dicesim.simulate(bots=bot, **DUEL)


class Notes(kit.Record):
    asked: int


def by_the_book(state, rules, moves, luck, scratch: Notes, table):
    scratch.asked += 1
    return table[state.place[state.active]] * scratch.asked


def test_a_bot_has_a_table_made_from_the_rules_and_a_clean_scratch(write):
    bot = kit.Bot("book", by_the_book, table=lambda rules: np.ones(rules.goal, np.uint8))
    options = {"game": write("race.py", race()), "set": "goal=11"}
    assert (
        dicesim.simulate(bots=bot, **options).digest
        == dicesim.simulate(bots="runner", **options).digest
    )


@pytest.mark.parametrize("slips", [0, 0.3, 1])
def test_sloppy_moves_at_random_with_its_chance(write, slips):
    """To a goal of 2, one move wins only if it is a run, on a card that is not a 1."""
    game = write("race.py", race("runner(", "greedy(", "[runner]", "[greedy]"))
    lengths = dicesim.simulate(game, bots=f"sloppy:{slips}", set="goal=2", games=200_000).lengths
    assert_rates_agree(lengths["share"][:1], (1 - slips / 2) * 2 / 3, 200_000)


def test_a_table_keeps_the_defaults_of_what_follows_the_bots_numbers():
    given = []

    def make(rules, at, size=3):
        given.append((at, size))
        return [0]

    def first(state, rules, moves, luck, table, at=20):
        return moves[0]

    request = request_for("simulate", "dice-wars", bots=dicesim.kit.Bot("first", first, make))
    table_of(request, [0, 1])
    assert given == [(20, 3)]


def test_a_bot_without_some_features_never_uses_them():
    bots = "greedy:without=reroll:without=deck-power,greedy"
    uses = dicesim.simulate(bots=bots, **DUEL).features.set_index(["entrant", "feature"])["mean"]
    assert uses["tempo"][["reroll", "deck-power"]].tolist() == [0, 0]
    assert min(uses["tempo", "attack"], uses["aggro", "reroll"], uses["aggro", "deck-power"]) > 0


def test_an_unknown_feature_to_do_without_is_named():
    with pytest.raises(dicesim.InputError, match=r"without, for tempo: .*rerol.*reroll"):
        dicesim.simulate(bots="greedy:without=rerol", **DUEL)
