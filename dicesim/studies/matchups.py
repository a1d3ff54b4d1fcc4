"""Which entrant beats which?"""

from dicesim.games import GameOption
from dicesim.studies.plan.options import Bots, Count, FilePath, Names, RulesOption, SetOption
from dicesim.studies.results.result import Result
from dicesim.studies.run.driver import run_study


def matchups(
    game: GameOption,
    *,
    entrants: Names | None = None,
    bots: Bots | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    confidence: float | str = 0.95,
    seed: Count = 0,
    rules: RulesOption | None = None,
    set: SetOption | None = None,
    seating: str = "rotate",
    keep_games: bool | FilePath = False,
    threads: Count | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
    debug: bool = False,
) -> Result:
    """Play every pair of entrants, mirror matches included, and list each pair both ways.

    The options are those of `simulate`, and `games` is for each pair.

    >>> result = matchups("dice-wars", entrants=["tempo", "aggro"], games=1000)
    >>> result.table["opponent"].tolist()
    ['tempo', 'aggro', 'tempo', 'aggro']
    """
    return run_study("matchups", locals())
