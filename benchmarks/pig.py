"""The tutorial's Pig, with its checks on, beside OpenSpiel's C++ `pig` on one thread.

OpenSpiel's Python only starts each batch: its rollout evaluator and `MCTSBot` do the playing.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import dicesim
from benchmarks.report import Figure, ratio
from benchmarks.speed import best_of, timed
from dicesim.games import find_game
from dicesim.studies.kinds import SIMULATE
from dicesim.studies.plan.cells import table_of
from dicesim.studies.plan.request import Setup
from dicesim.studies.verify.positions import positions_in

PIG = Path(__file__).parent.parent / "examples" / "pig.py"
PLAYOUTS = 1_000  # for each decision

Work = Callable[[int], object]


def our_games(games: int) -> object:
    return dicesim.simulate(PIG, bots="random", games=games, threads=1).table


def our_search() -> Work:
    """Decisions in the opening position, as OpenSpiel's below."""
    cell = table_of(
        SIMULATE.request(Setup(game=find_game(PIG), bots=f"search:{PLAYOUTS}:playouts=random")),
        [0, 1],
    )
    choose, at = cell.plain_bot(cell.bots[0]), positions_in(cell, 0)[0]
    return lambda playouts: [
        choose(at.state, at.rules, at.moves, at.luck) for _ in range(max(1, playouts // PLAYOUTS))
    ]


def theirs() -> tuple[Work, Work]:
    import pyspiel

    game = pyspiel.load_game("pig")
    start = game.new_initial_state()

    def search(rollouts: int, simulations: int) -> None:
        evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
        bot = pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1_000, False, 1, False)
        assert bot.mcts_search(start).explore_count == simulations

    def playouts(count: int) -> None:
        for _ in range(max(1, count // PLAYOUTS)):
            search(1, PLAYOUTS)

    # A search of one simulation evaluates the opening once, with that many whole games.
    return lambda games: search(games, 1), playouts


def figures() -> Iterator[Figure]:
    try:
        their_games, their_search = theirs()
    except ImportError:
        raise SystemExit('The pig part needs OpenSpiel: pip install ".[bench]"') from None
    speeds = best_of(timed(our_games, 1_000_000), timed(their_games, 100_000))
    yield ratio("Pig, random games, against OpenSpiel", *speeds, 10)
    speeds = best_of(timed(our_search(), 500_000), timed(their_search, 100_000))
    yield ratio("Pig, search playouts, against OpenSpiel", *speeds, 10)
