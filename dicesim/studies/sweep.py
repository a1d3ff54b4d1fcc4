"""How do the results move as rules are varied?"""

from dicesim.games import GameOption
from dicesim.studies.plan.grid import VaryOption
from dicesim.studies.plan.options import Bots, Count, FilePath, Names, RulesOption, SetOption
from dicesim.studies.results.result import Result
from dicesim.studies.run.driver import run_study


def sweep(
    game: GameOption,
    *,
    vary: VaryOption,
    kind: str | None = None,
    entrants: Names | None = None,
    players: Count | None = None,
    bots: Bots | None = None,
    exact: bool = False,
    repeat: Count | None = None,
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
    """Play every point of a grid of rules, all on the same dice.

    Every table has a leading column for each varied key. The other options are those of
    `simulate`.

    Args:
        game: A name from `list_games`, the path of a Python file, or a `Game`.
        vary: A dict from keys to lists, or texts such as `"KEY=A,B,C"` and `"KEY=LOW:HIGH:STEP"`.
            A key is a rule, `players` or `bots`.
        kind: `simulate`, `matchups` or `combat`. Default: `matchups` where the entrants differ
            and can be paired, else `simulate`. For `combat`, the entrants are its two sides.
        exact: For `combat`, work the odds out.
        repeat: For `combat`, the most exchanges, in a game that has them.

    >>> result = sweep("dice-wars", vary={"max_units": [2, 3]}, entrants="tempo,aggro", games=100)
    >>> result.overall[["max_units", "entrant"]].values.tolist()
    [[2, 'tempo'], [2, 'aggro'], [3, 'tempo'], [3, 'aggro']]
    """
    given = dict(locals())
    return run_study(given.pop("kind"), given)
