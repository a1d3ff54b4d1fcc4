"""The verbs with which a game is begun, looked up, given a bot and tested."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from dicesim.verbs import shared
from dicesim.verbs.declaring import Form, option, option_model, verb
from dicesim.verbs.shared import Count, FilePath, Names

if TYPE_CHECKING:
    from dicesim.studies.results.result import Findings
    from dicesim.studies.verify.verification import Verification
    from dicesim.verbs.shared import Bots


@verb(shared.OfAGame, "dicesim.studies.catalogue:rules_text")
def rules(options: shared.OfAGame) -> str:
    """Give a commented rules file with every rule.

    >>> "max_units = 4" in rules("dice-wars", set={"max_units": 4})
    True
    """


@option_model
class NewOptions:
    name: FilePath = option("The game, and its folder, which is new or empty.", kw_only=False)


@verb(NewOptions, "dicesim.studies.new:new_game")
def new(options: NewOptions) -> Path:
    """Start a game of your own, with cards, an experiment and a test.

    >>> new("goblins").name
    'goblins.py'
    """


@option_model
class TrainOptions(shared.Players, shared.Seating, shared.Budgeted):
    entrants: Names | None = option(
        "Who plays. Default: all that the game has.", "A,B", Form.NAMES, default=None
    )
    bot: Bots = option(
        "learned, learned:4, or a written bot whose numbers to tune.",
        "NAME",
        Form.NAMES,
        default="learned",
    )
    against: Bots | None = option(
        "The bot to measure it by. Default: greedy or random; for a written bot, itself.",
        "NAME",
        Form.NAMES,
        default=None,
    )
    out: FilePath | None = option(
        "Save the bot: FILE.npz if it is learned, else FILE.toml.", "FILE", Form.FILE, default=None
    )


@verb(TrainOptions, "dicesim.studies.train.training:Train")
def train(options: TrainOptions) -> Findings:
    """Learn a bot by self-play, or tune a written bot's numbers.

    `games` measures each stage of the learning, or each set of numbers that is tried.

    >>> train("dice-forge", bot="points", games=2).table["parameter"][0]
    'gold'
    """


@option_model
class VerifyOptions(shared.OfAGame, shared.Seed):
    cases: Count = option("How many tables and rules to draw.", "N", default=40)


@verb(VerifyOptions, "dicesim.studies.verify.verification:verification_of")
def verify(options: VerifyOptions) -> Verification:
    """Try a game under all its rules, and show the smallest case that fails.

    >>> verify("dice-world-war", cases=2).passed
    True
    """
