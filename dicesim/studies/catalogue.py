"""Which games are there, and what are their rules?"""

import pandas as pd

from dicesim.bots.choosing import bots_of
from dicesim.engine.rules_file import rules_file
from dicesim.games import find_game, game_names
from dicesim.studies.options import RulesOption, SetOption
from dicesim.studies.request import rules_of


def list_games() -> pd.DataFrame:
    """The games, with their entrants and bots.

    >>> "dice-wars" in list_games()["game"].tolist()
    True
    """
    return pd.DataFrame(
        {
            "game": game.name,
            "title": game.title,
            "players": f"{game.seats[0]} to {game.seats[-1]:,}",
            "entrants": game.entrants_help,
            "bots": ", ".join(bots_of(game)),
        }
        for game in map(find_game, game_names())
    )


def rules(game: str, *, rules: RulesOption | None = None, set: SetOption | None = None) -> str:
    """The text of a commented rules file with every rule, at its default unless changed.

    >>> "max_units = 4" in rules("dice-wars", set={"max_units": 4})
    True
    """
    found = find_game(game)
    heading = (
        f"Rules of {found.title}. Edit this file and pass it with --rules, or change one rule "
        "with --set KEY=VALUE. A rule that is left out keeps its default."
    )
    return rules_file(rules_of(found, rules, set), heading)
