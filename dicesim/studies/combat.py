"""How does one fight end?"""

from dicesim.games import GameOption
from dicesim.studies.plan.options import Count, FilePath, RulesOption, SetOption
from dicesim.studies.results.result import Result
from dicesim.studies.run.driver import run_study


def combat(
    game: GameOption,
    attacker: str | int | float,
    defender: str | int | float,
    *,
    exact: bool = False,
    repeat: Count | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    confidence: float | str = 0.95,
    seed: Count = 0,
    rules: RulesOption | None = None,
    set: SetOption | None = None,
    keep_games: bool | FilePath = False,
    threads: Count | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
    debug: bool = False,
) -> Result:
    """Roll one fight many times or, with `exact`, work out its odds.

    Each game's page says how a side is written, whether it may be "all", and whether a fight has
    exchanges to `repeat`. The other options are those of `simulate`.

    >>> odds = combat("dice-world-war", 10_000, 1_406_585_000, exact=True)
    >>> odds.table["probability"].round(3).tolist()
    [0.324, 0.676]
    """
    given = dict(locals())
    given["entrants"] = [str(given.pop("attacker")), str(given.pop("defender"))]
    return run_study("combat", given)
