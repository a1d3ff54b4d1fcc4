"""What the studies of balance share: a table as it stands, its variants, and how much to play."""

import contextlib
import dataclasses
import functools
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from dicesim.bots.players import Player
from dicesim.bots.roster import plain_bot
from dicesim.engine.play.runner import Job, play_all
from dicesim.engine.play.tally import MAX_GAMES
from dicesim.errors import InputError
from dicesim.stats.stopping import in_whole_rotations, most_games_for
from dicesim.studies.kinds import SIMULATE, Kind
from dicesim.studies.plan.cells import labels_of, rotation_of
from dicesim.studies.plan.knobs import Knob, knobs_of
from dicesim.studies.plan.request import Request, Setup
from dicesim.studies.results.findings import Finding, Rows, stable
from dicesim.studies.results.notes import disputed_tables, panel_notes, unfinished_notes
from dicesim.studies.run import budget
from dicesim.studies.run.layout import Layout
from dicesim.studies.run.ledger import Ledger
from dicesim.studies.run.question import Question
from dicesim.studies.run.variants import Variant, Variants
from dicesim.verbs.shared import Budgeted

# A default call plays this many times the game's usual games, or so many for each pair.
_ALLOWANCE, _ALLOWANCE_FOR_A_PAIR = 20, 6
_GAMES_TO_COUNT_MOVES = 32

Options = TypeVar("Options", bound=Budgeted)
Found = tuple[dict[str, Rows], list[Finding]]


class Inapplicable(InputError):  # noqa: N818
    """The game has nothing for this study to look at."""


class BalanceStudy(Question[Options]):
    """A study gives its `view` and `find`. To check more, it gives `prepare`."""

    takes_crowds: ClassVar[bool] = False  # matchups with more than two players

    def __init__(self, options: Options, file: str | None = None) -> None:
        super().__init__(options, file)
        self.game = self.setup.game
        self._budget = None if options.budget is None else budget.seconds_from(options.budget)
        if self._budget and self.setup.names_its_games:
            raise InputError("give either a budget or a number of games, not both.")
        self.setup = self.adjusted(self.setup)
        self.layout = Layout(self.setup)
        self.layout.refuse_many_fights(self.name)
        self.answer = self._own_answer(*self.view.tables)
        self.kind, self.request, self.notes = (
            self.layout.kind,
            self.layout.requests[0],
            self.answer.notes,
        )
        if self.request.players > 2 and not self.takes_crowds:
            raise self.refusal("its matchups are of two players. For more, use --kind simulate")
        self.base = Variant(self.request, self.layout.cells(0), self.layout.answer.points[0].labels)
        self.subjects = self.kind.subjects(self.base.labels[0])
        self.confidence, self.games = self.request.confidence, 0
        self.asked: dict[str, Any] = {}  # the study's own part of the request
        self.disputed: set[str] = set()  # the tables on which a panel has disagreed
        self.share = 1.0  # of the games that it plays when left alone
        self.prepare()

    def adjusted(self, setup: Setup) -> Setup:
        """Of the table as it stands."""
        return setup

    def prepare(self) -> None:
        """Check the study's own options, before anything is played."""

    @abstractmethod
    def find(self) -> Found:
        """Call `settle`, play through `variants`, and give the tables and the findings."""

    def play(self, ledger: Ledger) -> None:
        self.ledger, self.variants = ledger, Variants(ledger)
        with contextlib.ExitStack() as self._progress:
            tables, findings = self.find()
        self.notes += panel_notes(self.disputed)
        answer = self.answer
        last = {key: answer.request.pop(key) for key in ("version", "rules")}  # as they are stored
        answer.request |= {"games": self.games or None, "precision": None} | self.asked | last
        answer.tables = {name: stable(rows) for name, rows in tables.items()}
        answer.findings = [Finding.from_data(finding.as_data()) for finding in findings]
        answer.notes, answer.own_digest = list(dict.fromkeys(self.notes)), ledger.digest

    def refusal(self, why: str) -> InputError:
        return Inapplicable(f"{self.name} does not apply to {self.game.name}: {why}.")

    def needs_features(self) -> None:
        if self.kind.is_a_fight:
            raise self.refusal("nobody makes a decision in a fight")
        if not self.game.decisions:
            raise self.refusal("nobody makes a decision")
        if not self.base.labels[0].features:
            raise self.refusal("it names no features. Give the Game features and feature_of")

    def variant(
        self, changes: Mapping[str, Any] | None = None, kind: Kind | None = None, **options: Any
    ) -> Variant:
        request = self.request_with(changes or {}, kind, **options)
        with self.layout.files.in_use():
            cells = request.kind.cells(request)
        return Variant(request, cells, [labels_of(cell, self.game) for cell in cells])

    def request_with(
        self, changes: Mapping[str, Any], kind: Kind | None = None, **options: Any
    ) -> Request:
        setup = dataclasses.replace(self.setup.changed(changes), **options)
        with self.layout.files.in_use():
            return (kind or self.kind).request(setup)

    def twin(self, changes: Mapping[str, Any]) -> Variant:
        """A variant with the same entrants."""
        variant = self.variant(changes)
        before, after = ([cell.entrants for cell in each.labels] for each in (self.base, variant))
        if before != after:
            raise InputError("it changes who plays.")
        return variant

    def seated(self, entrants: Sequence[str]) -> dict[str, Any]:
        """The options of a variant at whose table these sit."""
        if self.game.all_alike:
            return {"players": len(entrants), "entrants": None}
        return {"entrants": entrants}

    def knobs(self) -> list[Knob]:
        with self.layout.files.in_use():
            return knobs_of(self.request)

    @property
    def allowance(self) -> float:
        """What it plays when left alone, in games between plain bots."""
        combat = self.game.combat if self.kind.is_a_fight else None
        pairs = len(self.base.cells) * _ALLOWANCE_FOR_A_PAIR
        return self.share * (combat or self.game).default_games * max(_ALLOWANCE, pairs)

    def settle(self, work: Sequence[budget.Work], fewest: int) -> int:
        """The number of games. It starts the progress bar, and announces a long wait."""
        request, rotation = self.request, rotation_of(self.base.cells)
        fitting = self.allowance / sum(part.times * part.cost for part in work)
        self.usual_games = max(fitting / self.share, fewest)  # as a study on its own
        if request.precision is not None:
            enough = most_games_for(request.precision, request.confidence)
            self.games = in_whole_rotations(enough, rotation)
        elif request.exact or self.setup.names_its_games:
            self.games = request.games or 0
        else:
            each = budget.seconds_for_each(work, self.ledger.crew)
            fitting = self._budget / each if self._budget else fitting
            self.games = budget.rounded(min(max(fitting, fewest), MAX_GAMES // 10), rotation)
            budget.announce(self.name, self.games * each, self._budget)
        self.go_on_with(work, self.games)
        return self.games

    def go_on_with(self, work: Sequence[budget.Work], games: int) -> None:
        """Start the progress bar of a new part."""
        self._progress.close()
        total = round(games * sum(part.times for part in work))
        self._progress.enter_context(self.ledger.progress_bar(total))

    def cost_of(self, bots: Sequence[Player]) -> float:
        """Of a game with these bots in its seats. A playout is half a game, on average."""
        costs = [1 + bot.playouts * self._moves / 2 if bot.playouts else bot.cost for bot in bots]
        return sum(costs) / len(costs) if costs else 1

    @functools.cached_property
    def _moves(self) -> float:
        table = self.seated(self.request.entrants[: len(self.base.labels[0].entrants)])
        (cell,) = self.variant(kind=SIMULATE, bots=plain_bot(self.game), **table).cells
        chunks = play_all([Job(cell, range(_GAMES_TO_COUNT_MOVES), keep=True)], self.ledger.crew)
        return sum(int(played.kept.moves.sum()) for *_, played in chunks) / _GAMES_TO_COUNT_MOVES

    @property
    def more_games(self) -> dict[str, str]:
        """The fact of a finding that names the option with which to settle an open question."""
        return {"option": "--games" if self.setup.names_its_games else "--budget"}

    def warn_of(self, variant: Variant, tallies: Sequence[Any]) -> None:
        """Note what its games give cause to warn of."""
        self.notes += unfinished_notes(tallies)
        self.disputed |= disputed_tables(variant.request.kind, variant.labels, tallies)


@contextlib.contextmanager
def skipping(skipped: Rows, **keys: Any) -> Iterator[None]:
    """A variant that the game refuses is listed, with the reason."""
    try:
        yield
    except InputError as error:
        skipped.append({**keys, "reason": str(error)})
