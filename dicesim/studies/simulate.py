"""Who wins how often at one table?"""

from dicesim.games import GameOption
from dicesim.studies.plan.options import Bots, Count, FilePath, Names, RulesOption, SetOption
from dicesim.studies.results.result import Result
from dicesim.studies.run.driver import run_study


def simulate(
    game: GameOption,
    *,
    entrants: Names | None = None,
    players: Count | None = None,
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
    """Play one table of entrants many times.

    Args:
        game: A name from `list_games`, the path of a Python file, or a `Game`.
        entrants: Who plays. Default: all that are in the box.
        players: How many play, where all start alike or one entrant fills every seat.
        bots: One for all, or one for each entrant: a name such as `"search:500"`, a function,
            or `"file.py:function"`. Default: `greedy`, or else `random`.
        games: How many to play: `1e6`, `1_000_000` or `"1M"`.
        precision: Instead of `games`, play until every win rate is known to within this.
        confidence: Of the intervals.
        seed: The same seed gives the same games, on any number of threads.
        rules: Changes to the default rules: a dict, whose keys may be dotted, or a TOML file.
        set: More changes, which win over `rules`: a dict, or a list of `"KEY=VALUE"`.
        seating: `rotate` gives every entrant every seat; `fixed` seats them as listed.
        keep_games: `True` for a row for each game in `result.games`, or a Parquet file for them.
        threads: Default: every core that this process may use.
        scheduler: The address of a Dask scheduler, whose workers then play the games.
        progress: Whether to show a progress bar. Default: in a terminal or a notebook.
        debug: Play the same games as plain Python, where `print` and a debugger work.

    Raises:
        InputError: If an option, or a file that it names, cannot be used.

    >>> result = simulate("dice-wars", entrants=["control", "aggro"], games=1000)
    >>> result.table[["entrant", "games"]].values.tolist()
    [['control', 1000], ['aggro', 1000]]
    """
    return run_study("simulate", locals())
