"""The verbs with which a game is begun, looked up and tested."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from dicesim.verbs import shared
from dicesim.verbs.declaring import option, option_model, verb
from dicesim.verbs.shared import Count, FilePath

if TYPE_CHECKING:
    from dicesim.studies.verify.verification import Verification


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
class VerifyOptions(shared.OfAGame, shared.Seed):
    cases: Count = option("How many tables and rules to draw.", "N", default=40)


@verb(VerifyOptions, "dicesim.studies.verify.verification:verification_of")
def verify(options: VerifyOptions) -> Verification:
    """Try a game under all its rules, and show the smallest case that fails.

    >>> verify("dice-world-war", cases=2).passed
    True
    """
