"""What the learned bot reaches with its usual training, and what that costs."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import dicesim
from benchmarks.commands import measure
from benchmarks.report import Figure
from benchmarks.speed import MIRROR
from benchmarks.strength import rate

EXAMPLES = Path(__file__).parent.parent / "examples"
PIG, YAHTZEE, BAZAAR = (EXAMPLES / f"{name}.py" for name in ("pig", "yahtzee", "bazaar"))


def first_use() -> Iterator[Figure]:
    """In an empty cache."""
    games = {"Yahtzee": YAHTZEE, "Bazaar": BAZAAR, "Dice Wars": f"dice-wars --entrants {MIRROR}"}
    for name, game in games.items():
        with tempfile.TemporaryDirectory() as empty:
            seconds, _, peak = measure(f"simulate {game} --bots learned --games 100", cache=empty)
        yield Figure(f"{name}: compile and train learned", seconds, " s", at_most=35)
        yield Figure(f"{name}: its peak memory", peak, " MB", at_most=500)


def figures() -> Iterator[Figure]:
    for bot, goal in (("learned", 225), ("learned:16", 245)):
        score = dicesim.simulate(YAHTZEE, bots=bot, games=40_000).table["mean_score"][0]
        yield Figure(f"Yahtzee, the mean score of {bot}", score, "", goal, theirs="40,000 games")
    yield rate("Pig, learned against optimal", PIG, "learned,optimal", 1_000_000, 49.5)
    against_search = "learned,search:1000:playouts=random"
    yield rate("Bazaar, learned against search:1000", BAZAAR, against_search, 600, 75)
    work = "Dice Wars, learned against greedy"
    yield rate(work, "dice-wars", "learned,greedy", 40_000, 80, entrants=MIRROR)


def in_search() -> Iterator[Figure]:
    """Whether search is better for its learned playouts."""
    for name, game, games in (("Pig", PIG, 4_000), ("Bazaar", BAZAAR, 600)):
        for rival in ("search:100:playouts=random", "learned"):
            yield rate(
                f"{name}, search:100 against {rival}", game, f"search:100,{rival}", games, 50
            )
    for bot in ("search:100:playouts=random", "search:100"):
        score = dicesim.simulate(YAHTZEE, bots=bot, games=1_000).table["mean_score"][0]
        yield Figure(f"Yahtzee, {bot}", score, "", 0, theirs="1,000 games")
