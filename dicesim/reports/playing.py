"""Plays a game's main table for its report, and then the studies beside it."""

import dataclasses
from collections.abc import Mapping
from typing import Any, TypeVar

from dicesim.engine.play.runner import Crew
from dicesim.studies.plan.command_line import command_for, options_given
from dicesim.studies.run.balance_study import BalanceStudy
from dicesim.studies.run.ledger import Ledger
from dicesim.studies.sweep import Sweep
from dicesim.verbs.balancing import ReportOptions
from dicesim.verbs.declaring import options_of
from dicesim.verbs.shared import Running

Options = TypeVar("Options")

# Beside the options that say how games are played, these are no part of what is played.
_APART = ("game", "after", "out", *(option.name for option in options_of(Running)))
_OF_A_REPORT_ALONE = {"rivals", "challengers", "precision"}


def asked_in(options: ReportOptions) -> dict[str, Any]:
    return options_given(options, _APART)


class Session:
    crew: Crew  # once there is something to play

    def __init__(self, options: ReportOptions) -> None:
        self.main = Sweep(options)
        self.main.layout.refuse_many_fights("a report")
        self._options = options

    def ledger(self) -> Ledger:
        return Ledger(self.crew, self._options.progress)

    def options_for(self, model: type[Options], **own: Any) -> Options:
        """A study chooses its own games, in step with those of the main table."""
        layout = self.main.layout
        given = vars(self._options) | {"game": layout.game, "kind": layout.kind.name}
        given |= {"games": None, "precision": None, "out": None} | own
        fields: Any = model
        return model(
            **{f.name: given[f.name] for f in dataclasses.fields(fields) if f.name in given}
        )

    def play(self, study: BalanceStudy[Any], share: float) -> None:
        """It plays that share of its usual games, if the main table has all of its own."""
        study.share = share * self.main.answer.request["games"] / (study.request.games or 1)
        study.play(self.ledger())

    def command(self, verb: str, own: Mapping[str, Any], **last: str | list[str]) -> str:
        """With the report's options, as far as the verb takes them."""
        apart = {"rules", "set"} | (set() if verb == "report" else _OF_A_REPORT_ALONE)
        given = {key: value for key, value in asked_in(self._options).items() if key not in apart}
        game, layers = self.main.layout.game.given_as, self.main.setup.layers
        return command_for(verb, game, given | dict(own), layers, **last)
