"""A question: what it plays, and how that becomes its answer. One driver asks them all."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Generic, TypeVar

import pandas as pd

from dicesim.engine.backend.compiling.fingerprint import without_edits
from dicesim.errors import InputError
from dicesim.studies.plan.option_values import one_of, threads_from
from dicesim.studies.plan.request import Setup
from dicesim.studies.results.answer import Answer
from dicesim.studies.results.notes import warn_of
from dicesim.studies.results.result import Result, result_of
from dicesim.studies.results.view import OF_TALLIES, View
from dicesim.studies.run import game_log
from dicesim.studies.run.layout import Layout
from dicesim.studies.run.ledger import Ledger, open_ledger
from dicesim.studies.run.stages import Goals
from dicesim.verbs.shared import Asking, FilePath

DEBUG_GAMES = 20

Options = TypeVar("Options", bound=Asking)


class Question(ABC, Generic[Options]):
    """Making one checks its options, and lays out its `answer`. `play` then fills that in."""

    name: ClassVar[str]
    view: ClassVar[View] = OF_TALLIES
    can_add_games: ClassVar[bool] = False
    layout: Layout
    answer: Answer

    def __init__(self, options: Options, file: str | None = None) -> None:
        """`file` is the experiment in which the options were written."""
        threads_from(options.threads)
        self.options, self.file, self.setup = options, file, Setup.of(options)
        self.keep_games: bool | FilePath = getattr(options, "keep_games", False)
        self._games: Callable[[], pd.DataFrame] | None = None  # the kept ones
        self._is_debugged = bool(getattr(options, "debug", False))
        if self._is_debugged and self.setup.exact:
            raise InputError("debug plays games, and exact plays none. Leave one of them out.")
        if self._is_debugged and not self.setup.names_its_games:
            self.setup = dataclasses.replace(self.setup, games=DEBUG_GAMES)

    @abstractmethod
    def play(self, ledger: Ledger) -> None: ...

    def add_games(self, ledger: Ledger, goals: Goals) -> None:
        """After `play`, if it `can_add_games`."""
        raise NotImplementedError

    @property
    def can_keep_games(self) -> bool:
        return hasattr(self.options, "keep_games") and not self.layout.requests[0].exact

    def claim_outputs(self) -> None:
        """The files that it will write. Without this call it writes none."""
        if self.keep_games and not hasattr(self.options, "keep_games"):
            raise InputError(f"{self.name} keeps no games.")
        if self.keep_games and not self.can_keep_games:
            raise InputError("exact odds are worked out, so there are no games to keep.")
        game_log.claim(self.keep_games)

    def table_named(self, name: str) -> str:
        """So that a slip in a table's name is found before anything is played."""
        return one_of("table", name, self.answer.table_names)

    def ask(self) -> Result:
        self.claim_outputs()
        told = warn_of(self.answer.notes)
        with open_ledger(self.options, debug=self._is_debugged) as ledger, without_edits():
            self.play(ledger)
        warn_of(note for note in self.answer.notes if note not in told)
        return self.result()

    def result(self) -> Result:
        return result_of(self.answer, self.layout.game, self._games)

    def _own_answer(self, *tables: str) -> Answer:
        """For a question that makes its tables itself. They are empty until it is played."""
        plain = self.layout.answer
        answer = Answer({"study": self.name, **plain.request}, plain.about, plain.notes)
        return dataclasses.replace(answer, view=self.view, tables={name: [] for name in tables})
