"""Plays one case in every way, and says which checks it fails."""

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.backend.bot_calls import Mind
from dicesim.engine.backend.compiling.reach import reached_from
from dicesim.engine.fights.fight_loop import FightCell
from dicesim.engine.game.breaches import FaultCode
from dicesim.engine.game.contract import Machine
from dicesim.engine.kernel.streams import next_turn, rekey
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.faults import Fault, hushed
from dicesim.engine.play.tally import WHOLE_WIN
from dicesim.engine.replay.narration import listening
from dicesim.engine.rules.resolve import Changes
from dicesim.errors import InputError
from dicesim.stats import intervals
from dicesim.studies.kinds import COMBAT, SIMULATE
from dicesim.studies.plan.cells import AnyCell
from dicesim.studies.plan.request import Request, Setup
from dicesim.studies.verify.cases import Case
from dicesim.studies.verify.inspection import Enough, Inspector

CLAIMS = {
    "runs": "no index, store or division goes wrong",
    "ends": "every game ends",
    "legal": "the seat to move has legal moves, each offered once",
    "outcomes": "every result is consistent",
    "conserved": "the components are conserved",
    "mirror": "copies of one entrant score alike",
    "entrants": "different entrants play differently",
    "redeal": "redeal keeps what the seat knows, and forgets the old deal",
    "bots": "bots make legal moves, and read nothing that redeal hides",
    "dice": "no turn's dice come twice",
    "same": "compiled and plain Python agree, in any order of games",
    "fight": "rolled fights agree with their exact odds",
}
_CHECK_OF = {
    FaultCode.CRASH: "runs",
    FaultCode.ENDLESS: "ends",
    FaultCode.BAD_DECISION: "legal",
    FaultCode.BAD_OUTCOME: "outcomes",
    FaultCode.ILLEGAL_MOVE: "bots",
}

# The games of a case: compiled, and watched in plain Python for at most so many moves.
_GAMES, _FIGHTS, _MIRRORED = 240, 20_000, 10_080
_WATCHED_GAMES, _WATCHED_MOVES = 6, 200
_MIRRORED_ENTRANTS = 6
_REDEALS_TO_JUDGE = 30
_USUAL_CASE = 5  # times as much for the rules as they stand
_SURE = 1 - 1e-9  # so that a sound game is not failed by chance
_DIFFERS = "the game goes otherwise in plain Python. Is a constant a NumPy array of small integers?"


class Failure(NamedTuple):
    cause: str
    cell: AnyCell
    fault: Fault | None = None  # whose line is found only once it is reported
    game: int | None = None  # its index

    def told(self) -> str:
        fault = self.fault if self.game is None else Fault(self.game, self.cause, is_traced=True)
        return str(self.cell.explain(fault)) if fault else self.cause


Failures = dict[str, Failure]


def reasons_to_skip(game: Machine) -> dict[str, str]:
    """The checks that cannot apply to a game, and why."""
    play, decisions = game.play, game.decisions
    reached = reached_from(game.setup, game.apply, short_of=[next_turn])
    has_odds = game.combat and game.combat.exact and game.combat.examples
    own_line_up = play is not None and game.packs_itself and game.is_seated and not game.all_alike
    reasons = {
        "legal": not decisions and "nobody makes a decision",
        "outcomes": not play and "it is only a fight",
        "conserved": not game.conserved and "the game has no conserved",
        "mirror": not own_line_up and "they cannot differ in this game",
        "entrants": (game.all_alike or game.packs_itself) and "there is no table or list of them",
        "redeal": not game.redeal and "the game has no redeal",
        "bots": not game.bots and "the game has none of its own",
        "dice": rekey not in reached and "the game does not call rekey",
        "fight": not has_odds and "the game has no exact odds of its own",
    }
    return {check: reason for check, reason in reasons.items() if reason}


class Examiner:
    """Remembers each case, since every check looks through the same ones."""

    def __init__(self, game: Machine, layers: Sequence[Changes], seed: int) -> None:
        self._game, self._layers, self._seed = game, layers, seed
        self._checked = dataclasses.replace(game, checked=True)
        self._seen: dict[Case, Failures | None] = {}
        self.games = 0

    @property
    def cases(self) -> int:
        return sum(found is not None for found in self._seen.values())

    def failures(self, case: Case, *, is_usual: bool = False) -> Failures:
        if case not in self._seen:
            self._seen[case] = None
            try:
                request = self._request(self._checked, case)
                (cell,) = request.kind.cells(request)
            except InputError:
                if is_usual:
                    raise
                return {}  # The game itself refuses these rules or entrants.
            cell.prepare()
            with hushed():
                effort = _USUAL_CASE if is_usual else 1
                self._seen[case] = dict(reversed(list(self._examine(case, request, cell, effort))))
        return self._seen[case] or {}

    def accepts(self, case: Case) -> bool:
        """Whether the game takes these rules and entrants."""
        self.failures(case)
        return self._seen[case] is not None

    def _cells(self, game: Machine, case: Case) -> list[AnyCell]:
        request = self._request(game, case)
        return request.kind.cells(request)

    def _request(self, game: Machine, case: Case) -> Request:
        setup = Setup(
            game=game,
            entrants=case.entrants or None,
            players=case.players,
            bots=case.bot,
            seed=self._seed,
            layers=(*self._layers, Changes(dict(case.changes))),
        )
        return (COMBAT if case.is_a_fight else SIMULATE).request(setup)

    def _examine(
        self, case: Case, request: Request, cell: AnyCell, effort: int
    ) -> Iterator[tuple[str, Failure]]:
        cost = max((bot.cost for bot in request.bots), default=1)
        games = range(_FIGHTS if case.is_a_fight else max(2, _GAMES * effort // cost))
        try:
            whole = cell.play(games).tally
            self.games += len(games)
            if isinstance(cell, FightCell):
                yield from _fight(request, cell, whole)
                return
            yield from _watch(request.game, cell, effort)
            yield from self._other_ways(case, cell, games, whole)
            if effort > 1 and cost == 1:
                yield from self._entrants(case, request, cell)
        except Fault as fault:
            yield _CHECK_OF[fault.code], Failure(fault.cause, cell, fault)

    def _other_ways(
        self, case: Case, cell: Cell, games: range, whole: Any
    ) -> Iterator[tuple[str, Failure]]:
        parts = [cell.play(games[k : k + 2]).tally for k in range(0, len(games), 2)]
        if not _equal(whole, map(sum, zip(*parts, strict=True))):
            cause = "a game depends on the one before it. With zeroed=False, setup must set it all."
            yield "same", Failure(cause, cell)
        # A second build of search would double the compile, and show nothing new of the game.
        is_slow = any(isinstance(bot, Mind) and bot.is_slow for bot in cell.bots)
        if not self._game.checked and not is_slow:
            (fast,) = self._cells(self._game, case)
            if not _equal(whole, fast.play(games).tally):
                yield "same", Failure("the games differ with the checks off.", cell)

    def _entrants(self, case: Case, request: Request, cell: Cell) -> Iterator[tuple[str, Failure]]:
        game, skipped = request.game, reasons_to_skip(request.game)
        names = list(game.default_entrants(request.rules))
        if "entrants" not in skipped and len(names) > 1 and case.bot in ("random", None):
            seats = len(cell.names)
            tables = [(k, *[rest] * (seats - 1)) for k in range(len(names)) for rest in (0, k)]
            lineups = (dataclasses.replace(cell.lineup, numbers=numbers) for numbers in tables)
            cells = [dataclasses.replace(cell, lineup=lineup) for lineup in lineups]
            first, *others = (each.play(range(_GAMES)).tally for each in cells)
            if all(_equal(first, other) for other in others):
                cause = "every entrant plays the same games. A seat's entrant is seating[seat]."
                yield "entrants", Failure(cause, cell)
        if "mirror" in skipped or case.bot == "idle":
            return
        for name in names[:_MIRRORED_ENTRANTS]:
            with contextlib.suppress(InputError):  # The game may refuse copies.
                copies = case._replace(entrants=(name,) * max(2, game.seats[0]))
                (mirror,) = self._cells(game, copies)
                yield from _mirror(mirror, name)


def _equal(first: Any, second: Any) -> bool:
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))


def _watch(game: Machine, cell: Cell, effort: int) -> Iterator[tuple[str, Failure]]:
    own = cell.bots[0] if cell.bots else None
    bot = cell.plain_bot(own) if isinstance(own, Mind) and not own.is_slow else None
    inspector = Inspector(game, cell, bot, _WATCHED_MOVES * effort)
    for index in range(_WATCHED_GAMES * (effort if cell.bots else 1)):
        one = range(index, index + 1)
        with contextlib.suppress(Enough), listening(inspector):
            if not _equal(cell.play_plainly(one).tally, cell.play(one).tally):
                inspector.found["same"] = _DIFFERS
        for check, cause in inspector.found.items():
            yield check, Failure(cause, cell, game=index)
        if inspector.moves_left < 0:
            break
    if effort > 1:
        if index == 0 and not _equal(cell.play_plainly(one).tally, cell.play(one).tally):
            yield "same", Failure(_DIFFERS, cell, game=0)  # It was too long to watch to its end.
        if inspector.redeals >= _REDEALS_TO_JUDGE and not inspector.has_hidden:
            yield "redeal", Failure("redeal never changes anything, so it hides nothing.", cell)


def _mirror(cell: AnyCell, name: str) -> Iterator[tuple[str, Failure]]:
    rates = (cell.play(range(_MIRRORED)).tally.shares / (_MIRRORED * WHOLE_WIN)).tolist()
    bounds = [intervals.strict_rate(rate, _MIRRORED, _SURE) for rate in rates]
    if max(bound.low for bound in bounds) > min(bound.high for bound in bounds):
        shown = " and ".join(f"{rate:.1%}" for rate in rates)
        cause = f"copies of {name} win {shown} with seats rotated: their place in the list counts."
        yield "mirror", Failure(cause, cell)


def _fight(request: Request, cell: FightCell, rolled: Any) -> Iterator[tuple[str, Failure]]:
    few = range(100)
    if not _equal(cell.play(few).tally, cell.play_plainly(few).tally):
        yield "same", Failure(_DIFFERS, cell)
    combat = request.game.combat
    if combat is None or combat.exact is None:
        return
    sizes = zip(cell.measures, cell.fight.facets[1:], strict=True)
    names = [*cell.outcomes, *(f"{name} {k}" for name, size in sizes for k in range(size))]
    chances = cell.fight.by_outcome(combat.exact(cell.packed))
    for name, count, chance in zip(names, rolled.counts, chances, strict=True):
        bounds = intervals.strict_rate(count / rolled.games, rolled.games, _SURE)
        if not bounds.low - 1e-3 <= chance <= bounds.high + 1e-3:
            cause = f"{name} comes up {bounds.value:.1%} of the time, but exact gives {chance:.1%}."
            yield "fight", Failure(cause, cell)
