"""The options that several verbs take, in groups."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from dicesim.verbs.declaring import Form, option, option_model

if TYPE_CHECKING:
    from dicesim.bots.choosing import BotOption
    from dicesim.games import GameOption

    Bots = os.PathLike[str] | BotOption | Iterable[os.PathLike[str] | BotOption]

FilePath = str | os.PathLike[str]
Count = int | float | str
Names = FilePath | Iterable[FilePath]
RulesOption = Mapping[str, Any] | FilePath
SetOption = Mapping[str, Any] | Iterable[str] | str


@option_model
class OfAGame:
    game: GameOption = option(
        "A game's name, or its .py file. In Python also a Game.", "GAME", Form.TEXT, kw_only=False
    )
    rules: RulesOption | None = option(
        "A TOML file of changed rules. In Python also a dict.", "FILE", Form.TEXT, default=None
    )
    set: SetOption | None = option(
        "Change a rule, on top of those. May be repeated.", "KEY=VALUE", Form.REPEATED, default=None
    )


@option_model
class Entrants:
    entrants: Names | None = option(
        "Who plays. Default: all that the game has.", "A,B", Form.NAMES, default=None
    )
    bots: Bots | None = option(
        "One for all, or one each: learned, search:500, FILE.py:FUNCTION or a saved bot.",
        "X[,Y]",
        Form.NAMES,
        default=None,
    )


@option_model
class Players:
    players: Count | None = option(
        "How many play, if all start alike or are one entrant.", "N", default=None
    )


@option_model
class Crowd:
    players: Count | None = option(
        "Each entrant plays alone among N - 1 copies of its opponent. Default: 2.",
        "N",
        default=None,
    )


@option_model
class Seating:
    seating: str = option("Every seat in turn, or as listed.", "rotate|fixed", default="rotate")


@option_model
class AnyKind:
    kind: str | None = option(
        "simulate, matchups or combat. Default: matchups if the entrants can be paired.",
        "KIND",
        Form.TEXT,
        default=None,
    )


@option_model
class Fighting:
    exact: bool = option("Work out the odds of a fight.", form=Form.SWITCH, default=False)
    repeat: Count | None = option("A fight of up to N exchanges. Default: 1.", "N", default=None)


@option_model
class Seed:
    seed: Count = option("The same seed gives the same games.", "S", default=0)


@option_model
class Games(Seed):
    games: Count | None = option("Games for each cell: 1e6, 1_000_000 or 1M.", "N", default=None)
    confidence: float | str = option("Of the intervals.", "C", default=0.95)


@option_model
class Effort(Games):
    precision: float | str | None = option(
        "In place of games: play until every rate is known to within this.", "P", default=None
    )


@option_model
class Threads:
    threads: Count | None = option("Default: every core.", "T", default=None)


@option_model
class Running(Threads):
    """How games are played, which is no part of their result."""

    scheduler: str | None = option(
        "Play on a Dask cluster, such as tcp://host:8786.", "ADDRESS", Form.TEXT, default=None
    )
    progress: bool | None = option(
        "Whether to show a progress bar. Default: in a terminal or a notebook.",
        default=None,
        is_python_only=True,
    )


@option_model
class Debugging:
    debug: bool = option(
        "Play as plain Python, where print and a debugger work.", form=Form.SWITCH, default=False
    )


@option_model
class Keeping:
    keep_games: bool | FilePath = option(
        "A Parquet file for a row for each game. In Python, True gives result.games.",
        "FILE",
        Form.FILE,
        default=False,
    )


@option_model
class Asking(OfAGame, Effort, Running):
    """What every question takes."""


@option_model
class AnyTable(AnyKind, Entrants, Players, Seating):
    """Who plays, and in which kind of study."""


@option_model
class Budgeted(Asking):
    """What every study of balance takes."""

    budget: float | str | None = option(
        "In place of games: as many as fit this time, such as 30s or 10m.", "TIME", default=None
    )
