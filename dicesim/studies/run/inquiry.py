"""What the studies of balance share: a table as it stands, its variants, and the means to play."""

import contextlib
import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from dicesim.bots.choosing import Player, default_bot
from dicesim.engine.play.runner import Crew, Job, play_all
from dicesim.engine.play.tally import MAX_GAMES
from dicesim.engine.rules.resolve import Changes
from dicesim.errors import InputError
from dicesim.files.guard import guarding
from dicesim.stats.stopping import in_whole_rotations, most_games_for
from dicesim.studies.plan import options
from dicesim.studies.plan.cells import cells_of, labels_of, rotation_of
from dicesim.studies.plan.request import make_request
from dicesim.studies.plan.study import Study
from dicesim.studies.results.claims import subjects_of
from dicesim.studies.results.findings import Findings, Found, Rows, stable
from dicesim.studies.results.tallied import unfinished_notes
from dicesim.studies.run import budget
from dicesim.studies.run.driver import warn_of
from dicesim.studies.run.ledger import Ledger, Variant
from dicesim.studies.run.playing import Means, progress_bar

# A default call plays this many times the game's usual games, or so many for each pair.
_ALLOWANCE, _ALLOWANCE_FOR_A_PAIR = 20, 6
_GAMES_TO_COUNT_MOVES = 32


class Inapplicable(InputError):  # noqa: N818
    """The game has nothing for this study to look at."""


class Inquiry:
    """It is checked when it is made, and played by `run`. `given` has a function's arguments."""

    name: ClassVar[str]
    own_options: ClassVar[tuple[str, ...]] = ()
    tables: ClassVar[tuple[str, ...]] = ("table",)

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._given = given = dict(given)
        self.own = {key: given.pop(key, None) for key in self.own_options}
        time = given.pop("budget", None)
        self._budget = None if time is None else budget.seconds_from(time)
        self._is_fixed = given.get("games") is not None or given.get("precision") is not None
        if self._is_fixed and time is not None:
            raise InputError("give either a budget or a number of games, not both.")
        changes = options.changes_from(given.pop("rules", None), given.pop("set", None))
        given["layers"] = [*given.get("layers", ()), *changes]
        self.study = Study(given.pop("kind", None), given.pop("game"), given)
        self.study.refuse_many_fights(self.name)
        self.game, self.kind = self.study.game, self.study.kind
        self.request = self.study.requests[0]
        self.base = Variant(self.request, self.study.cells(0), self.study.tallied.points[0].labels)
        self.confidence, self.games = self.request.confidence, 0
        self.asked: dict[str, Any] = {}  # the study's own part of the request
        self.share = 1.0  # of the games that it plays when left alone
        self.notes = self.study.tallied.notes

    @classmethod
    def table_named(cls, name: str) -> str:
        return options.one_of("table", name, cls.tables)

    def claim_outputs(self) -> None:
        """The files of its own. Without this call it writes none."""

    def find(self) -> tuple[dict[str, Rows], list[str]]:
        """The tables, and the findings."""
        raise NotImplementedError

    def run(self, means: Means) -> Found:
        with means.crew() as crew, contextlib.ExitStack() as self._stack:
            self._crew: Crew = crew
            self._progress = means.progress
            tables, findings = self.find()
        request = self.study.tallied.request | {"games": self.games or None, "precision": None}
        last = {key: request.pop(key) for key in ("version", "rules")}  # as they are stored
        return Found(
            {"study": self.name, **request, **self.asked, **last},
            self.study.tallied.about,
            {name: stable(rows) for name, rows in tables.items()},
            findings,
            list(dict.fromkeys(self.notes)),
            f"{self.ledger.digest:016x}",
        )

    def refusal(self, why: str) -> InputError:
        return Inapplicable(f"{self.name} does not apply to {self.game.name}: {why}.")

    def variant(
        self, changes: Mapping[str, Any] | None = None, kind: str = "", **more: Any
    ) -> Variant:
        layers = [*self._given["layers"], Changes(changes or {})]
        given: dict[str, Any] = self._given | more | {"layers": layers}
        with self.study.files.in_use():
            request = make_request(kind or self.kind, self.game, **given)
            cells = cells_of(request)
        return Variant(request, cells, [labels_of(cell, self.game) for cell in cells])

    def twin(self, changes: Mapping[str, Any]) -> Variant:
        """A variant with the same entrants."""
        variant = self.variant(changes)
        before, after = ([cell.entrants for cell in each.labels] for each in (self.base, variant))
        if before != after:
            raise InputError("it changes who plays.")
        return variant

    @property
    def allowance(self) -> float:
        """What it plays when left alone, in games between plain bots."""
        combat = self.game.combat if self.kind == "combat" else None
        pairs = len(self.base.cells) * _ALLOWANCE_FOR_A_PAIR
        return self.share * (combat or self.game).default_games * max(_ALLOWANCE, pairs)

    def settle(self, work: Sequence[budget.Work], fewest: int) -> int:
        """The number of games, after which the ledger is open. A long wait is announced."""
        request, rotation = self.request, rotation_of(self.base.cells)
        if request.exact:
            games = 0
        elif request.precision is not None:
            enough = most_games_for(request.precision, request.confidence)
            games = in_whole_rotations(enough, rotation)
        elif self._is_fixed:
            games = request.games or 0
        else:
            each = budget.seconds_for_each(work, self._crew)
            fitting = self.allowance / sum(part.times * part.cost for part in work)
            fitting = self._budget / each if self._budget else fitting
            games = budget.rounded(min(max(fitting, fewest), MAX_GAMES // 10), rotation)
            budget.announce(self.name, games * each, self._budget)
        total = round(games * sum(part.times for part in work))
        self.ledger = Ledger(
            self._crew, self._stack.enter_context(progress_bar(total, self._progress))
        )
        self.games = games
        return games

    def cost_of(self, bots: Sequence[Player]) -> float:
        """Of a game with these bots in its seats. A playout is half a game, on average."""
        playouts = sum(bot.playouts for bot in bots) / max(1, len(bots))
        return 1 + playouts * self._moves / 2 if playouts else 1

    @functools.cached_property
    def _moves(self) -> float:
        names = self.request.entrants[: len(self.base.labels[0].entrants)]
        table = (
            {"players": len(names), "entrants": None}
            if self.game.all_alike
            else {"entrants": names}
        )
        (cell,) = self.variant(kind="simulate", bots=default_bot(self.game).name, **table).cells
        chunks = play_all([Job(cell, range(_GAMES_TO_COUNT_MOVES), keep=True)], self._crew)
        return sum(int(played.kept.moves.sum()) for *_, played in chunks) / _GAMES_TO_COUNT_MOVES

    @property
    def subjects(self) -> str:
        """The table of those who should win alike: the entrants or, among copies, the seats."""
        return subjects_of(self.kind, self.base.labels[0])

    @property
    def more_games(self) -> str:
        """What the reader can do about an open question."""
        return "raise --games" if self._is_fixed else "raise --budget"

    def note_unfinished(self, tallies: Sequence[Any]) -> None:
        self.notes += unfinished_notes(tallies)


def inquire(study: type[Inquiry], given: Mapping[str, Any]) -> Findings:
    given = dict(given)
    means = Means(given.pop("threads"), given.pop("scheduler"), given.pop("progress"))
    with guarding():
        inquiry = study(given)
        inquiry.claim_outputs()
        told = warn_of(inquiry.notes)
        found = inquiry.run(means)
    warn_of(note for note in found.notes if note not in told)
    return Findings(found)


@contextlib.contextmanager
def skipping(skipped: Rows, **keys: Any) -> Iterator[None]:
    """A variant that the game refuses is listed, with the reason."""
    try:
        yield
    except InputError as error:
        skipped.append({**keys, "reason": str(error)})
