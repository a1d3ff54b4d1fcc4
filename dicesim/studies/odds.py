"""What can an entrant roll, and how likely is it?"""

import contextlib
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from dicesim.engine.game import loading
from dicesim.errors import InputError
from dicesim.files.numbers import parse_count
from dicesim.games import find_game
from dicesim.studies.plan.cells import unused_notes
from dicesim.studies.plan.option_values import changes_from
from dicesim.studies.plan.request import rules_of
from dicesim.studies.results.notes import warn_of
from dicesim.studies.results.result import Tables
from dicesim.verbs.playing import OddsOptions
from dicesim.views.formats import screen
from dicesim.views.tables import blocks

_HIGHEST_FACE = 1_000


class Odds(Tables):
    """Exact chances. `table` has them as fractions, and `str` as percentages."""

    __module__ = "dicesim"

    def __init__(
        self, request: Mapping[str, Any], heading: str, rows: list[dict[str, Any]], notes: list[str]
    ) -> None:
        super().__init__(request, {"table": lambda: pd.DataFrame(rows)}, notes)
        self._heading = heading

    def to_text(self, show: str = "table") -> str:
        """As the command prints it."""
        table = self._table(show)
        chances = {
            str(name): table[name].map("{:7.2%}".format) for name in table.select_dtypes("float")
        }
        body = screen.aligned(blocks.plain(table.assign(**chances))) if len(table) else "Nothing."
        heading = "\n".join(map(screen.printable, self._heading.splitlines()))
        return f"{heading}\n\n{body}"


def odds_of(options: OddsOptions) -> Odds:
    found, entrant, dice = find_game(options.game), options.entrant, options.dice
    if found.odds is None:
        advice = " For a fight, try: combat --exact" if found.combat else ""
        raise InputError(f"odds does not apply to {found.name}.{advice}")
    listed = dice.split(",") if isinstance(dice, str) else dice
    if listed is not None and not isinstance(listed, Iterable):
        raise InputError("dice must be a list of numbers, as in 1,2,3,6,6.")
    shown = (
        None if listed is None else [parse_count(die, "a die", 1, _HIGHEST_FACE) for die in listed]
    )
    resolved = rules_of(found, changes_from(options.rules, options.set))
    with loading.explained():
        rows = found.odds(resolved, str(entrant), shown)
    notes = []
    with contextlib.suppress(InputError), loading.explained():  # It may not be seated like this.
        notes = unused_notes([found.line_up(resolved, [str(entrant)] * found.seats[0]).unused])
    warn_of(notes)
    start = f", from {' '.join(map(str, shown))}" if shown else ""
    request = {"kind": "odds", "game": found.name, "entrant": str(entrant), "dice": shown}
    heading = f"{found.title}: what can {entrant} roll{start}?\n"
    heading += "Exact odds, each with the best play for it."
    return Odds(request | {"rules": resolved.model_dump(mode="json")}, heading, rows, notes)
