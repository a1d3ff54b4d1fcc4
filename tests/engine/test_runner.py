"""A result depends on the games alone, never on how they were shared out."""

from contextlib import closing

import numpy as np
import pytest

import dicesim
from dicesim.engine.play.runner import Job, Threads, play_all
from tests.requests import cells_of, request_for

STUDIES = {
    "duel": lambda **o: dicesim.simulate("dice-wars", entrants="control,aggro", **o),
    "war": lambda **o: dicesim.simulate("dice-world-war", **o),
    "pairs": lambda **o: dicesim.matchups("dice-wars", entrants="tempo,none", bots="random", **o),
    "clash": lambda **o: dicesim.combat("dice-world-war", "Peru", "Chile", **o),
}
CELLS = {
    "duel": ("simulate", "dice-wars", None),
    "war": ("simulate", "dice-world-war", None),
    "clash": ("combat", "dice-world-war", ["5", "5"]),
}


@pytest.mark.parametrize("games", [1, 7, 10_007])
@pytest.mark.parametrize("study", STUDIES)
def test_exactly_the_games_asked_for_give_one_table_on_any_threads(study, games):
    first, *others = (STUDIES[study](games=games, threads=n, keep_games=True) for n in (1, 2, 5))
    cells = 3 if study == "pairs" else 1
    assert first.games["index"].tolist() == list(range(games)) * cells
    if study != "clash":
        assert set(first.table["games"]) == {games}
        assert first.lengths["games"].sum() == games  # Mirror matches are left out.
    for other in (*others, STUDIES[study](games=games, threads=5)):
        assert (other.to_csv(), other.digest) == (first.to_csv(), first.digest)
    assert all(other.games.equals(first.games) for other in others)


@pytest.mark.parametrize("name", CELLS)
def test_some_games_and_then_more_equal_all_at_once(name):
    kind, game, entrants = CELLS[name]
    (cell,) = cells_of(request_for(kind, game, entrants=entrants))
    parts = cell.play(range(1_033, 2_500)).tally.plus(cell.play(range(1_033)).tally)
    whole = cell.play(range(2_500)).tally
    assert whole.games == 2_500
    assert all(np.array_equal(a, b) for a, b in zip(parts, whole, strict=True))


class Counting:
    def __init__(self, play=len):
        self.play = lambda chunk, keep: play(chunk)

    def prepare(self):
        pass

    def largest_chunk(self, keep):
        return 64


def test_chunks_come_in_order_and_within_their_limit():
    jobs = [Job(Counting(), range(5, 1_005), tag=0), Job(Counting(), range(3), tag=1)]
    with closing(Threads(3)) as crew:
        chunks = list(play_all(jobs, crew))
    played = [(job.tag, index) for job, chunk, _ in chunks for index in chunk]
    assert played == [(0, k) for k in range(5, 1_005)] + [(1, k) for k in range(3)]
    assert max(size for *_, size in chunks) <= 64


def test_an_error_in_a_thread_reaches_the_caller():
    with closing(Threads(2)) as crew, pytest.raises(ZeroDivisionError):
        list(play_all([Job(Counting(lambda chunk: 1 / 0), range(10))], crew))
