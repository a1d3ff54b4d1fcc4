import pytest

import dicesim


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("dice-wars", {"bots": "greedy,random,idle,greedy", "seed": 3}),
        ("dice-wars", {"entrants": "aggro", "players": 3, "seating": "fixed", "bots": "random"}),
        ("dice-wars", {"rules": {"teams": [[1, 3], [2, 4]]}}),
        ("dice-world-war", {"seed": 2, "rules": {"mode": "classic"}}),
    ],
)
def test_a_replay_is_that_game_of_the_same_simulate_call(game, options):
    games = dicesim.simulate(game, games=1_000, keep_games=True, **options).games
    for index in (0, 1, 2, 17, 999):
        told, row = dicesim.replay(game, index=index, **options), games.iloc[index]
        assert (" + ".join(told.winners), told.length, told.ending) == (
            row["winner"],
            row["length"],
            row["ending"],
        )


def test_any_game_of_a_trillion_is_replayed_by_its_index():
    told = dicesim.replay("dice-wars", index=10**12 - 1)
    assert str(told).endswith(f"{told.winners[0]} wins after {told.length} turns.")


def test_an_index_beyond_the_run_is_refused():
    with pytest.raises(dicesim.InputError, match="index must be from 0 to 99,"):
        dicesim.replay("dice-wars", games=100, index=100)
