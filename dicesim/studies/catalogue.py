"""Which games are there, and what are their rules?"""

import textwrap
import warnings
from typing import Any

import pandas as pd

from dicesim.bots.roster import bot_names
from dicesim.engine.game.contract import Machine
from dicesim.engine.rules.to_toml import rules_file
from dicesim.errors import InputError, ResultWarning
from dicesim.games import find_game, game_names
from dicesim.studies.plan.option_values import changes_from
from dicesim.studies.plan.request import rules_of
from dicesim.studies.results.result import Tables
from dicesim.verbs.shared import OfAGame
from dicesim.views.formats import export


def list_games() -> pd.DataFrame:
    """The games, with their entrants and bots.

    >>> "dice-wars" in list_games()["game"].tolist()
    True
    """
    rows = []
    for name in game_names():
        try:
            rows.append({"game": name, **_facts(find_game(name))})
        except InputError as error:  # One broken plug-in does not hide the other games.
            warnings.warn(str(error), ResultWarning, stacklevel=2)
    return pd.DataFrame(rows)


class Catalogue(Tables):
    """The same as the command gives it."""

    def __init__(self) -> None:
        super().__init__({}, {"table": list_games})

    def to_text(self, show: str = "table") -> str:
        entries = []
        for row in export.rows_of(self._table(show)):
            facts = (
                textwrap.fill(
                    row[key] or "none", 88, initial_indent=f"  {key:10}", subsequent_indent=" " * 12
                )
                for key in ("players", "entrants", "bots")
            )
            entries.append("\n".join([f"{row['game']}: {row['title']}", *facts]))
        return "\n\n".join(entries)

    def _about(self) -> dict[str, Any]:
        return {}


def _facts(game: Machine) -> dict[str, str]:
    fewest, most = game.seats[0], game.seats[-1]
    entrants = game.entrants_help or ("all start alike" if game.all_alike else "")
    return {
        "title": game.title,
        "players": f"{fewest}" if fewest == most else f"{fewest} to {most:,}",
        "entrants": entrants or ", ".join(game.default_entrants(rules_of(game))),
        "bots": ", ".join(bot_names(game)),
    }


def rules_text(options: OfAGame) -> str:
    found = find_game(options.game)
    heading = (
        f"Rules of {found.title}. Edit this file and pass it with --rules, or change one rule "
        "with --set KEY=VALUE. A rule that is left out keeps its default."
    )
    return rules_file(rules_of(found, changes_from(options.rules, options.set)), heading)
