"""`replay --where` finds the games that a filter picks."""

from pathlib import Path

import pytest

import dicesim

TABLE = {"entrants": "aggro,tempo", "seed": 3, "games": 3_000}


@pytest.fixture(scope="module")
def games():
    return dicesim.simulate("dice-wars", keep_games=True, **TABLE).games.fillna({"winner": ""})


@pytest.mark.parametrize(
    ("where", "query"),
    [
        ("winner == 'aggro' and length < 18", "winner == 'aggro' and length < 18"),
        ("not 'AGGRO' == winner or 2 * length - 1 >= 60", "winner != 'aggro' or length > 30"),
        (
            "20 < length <= 22 and first != 'tempo'",
            "20 < length <= 22 and seating == 'aggro,tempo'",
        ),
        ("draw or unfinished", "winner == ''"),
        (
            "winner not in ['tempo'] and length in (19, 20)",
            "winner != 'tempo' and 19 <= length <= 20",
        ),
        (
            "winner_seat == 2 and winner == 'tempo'",
            "winner == 'tempo' and seating == 'aggro,tempo'",
        ),
    ],
)
def test_it_finds_the_first_games_that_match(games, where, query):
    wanted = games.query(query)["index"].tolist()
    found = dicesim.replay("dice-wars", where=where, **TABLE)
    assert (found.indices, found.request["index"]) == (wanted[:10], wanted[0])
    assert (
        dicesim.replay("dice-wars", where=where, index=wanted[0] + 1, **TABLE).indices[0]
        == wanted[1]
    )


def test_a_count_is_of_a_counter_or_a_feature():
    found = dicesim.replay("dice-wars", where="count['aggro', 'reroll'] == 8", **TABLE)
    assert str(found).count("aggro rerolls") == 8


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("winner == 'agro'", 'Did you mean "aggro"'),
        ("winner == aggro", "goes in quotes"),
        ("lenght < 3", 'Did you mean "length"'),
        ("winner = 'aggro'", "cannot be read"),
        ("length", "not true or false"),
        ("length < 'x'", "cannot be compared"),
        ("score > 3", "has no scores"),
        ("length < 0", "no game from 0 to 99 matches"),
        ("open('made.txt', 'w')", "not part of a filter"),
        ("length.real > 2 ** 3", "not part of a filter"),
        ("(" * 400 + "draw" + ")" * 400, "cannot be read"),
    ],
)
def test_a_bad_filter_is_refused_and_never_run(cli, where, cause):
    ran = cli("replay dice-wars --games 100 --where", where)
    assert (ran.status, cause in ran.err, Path("made.txt").exists()) == (2, True, False), ran.err
