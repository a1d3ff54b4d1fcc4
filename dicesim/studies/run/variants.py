"""Plays many variants of a table, and never the same cell twice."""

import functools
import hashlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.backend.bot_calls import Mind
from dicesim.engine.kernel.records import Portable, bytes_of
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.pairs import Address, PairedTally, gaps_between, measures_of
from dicesim.engine.play.runner import Played
from dicesim.engine.play.tally import WHOLE_WIN
from dicesim.stats import intervals, panels
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures.panel_rows import by_member
from dicesim.studies.figures.rows import Level, Row
from dicesim.studies.plan.cells import AnyCell, Labels
from dicesim.studies.plan.request import Request
from dicesim.studies.run.layout import exact_tally
from dicesim.studies.run.ledger import Ledger, Sums, Task

_AT_ONCE = 16  # variants, so that the threads stay busy and few are in memory
_VALUES_IN_A_BLOCK = 4_000_000
_LARGEST_HASHED_WHOLE = 1_000_000  # bytes
_PAIRED = ("share", "seat", "edge", "length", "score")  # the figures whose twins are kept

Maker = Callable[[], Sequence[AnyCell]]


class Variant(NamedTuple):
    request: Request
    cells: Sequence[AnyCell]
    labels: Sequence[Labels]

    def rows(self, table: str, tallies: Sequence[Any], level: Level) -> list[Row]:
        return self.request.kind.rows(table, self.labels, tallies, level, whole=True)


class _Twins(NamedTuple):
    """A variant's tally, and how its games differ from those of the base."""

    tally: Any
    gaps: Counter[Address]

    @property
    def games(self) -> int:
        return int(self.tally.games)

    def plus(self, other: "_Twins") -> "_Twins":
        return _Twins(self.tally.plus(other.tally), self.gaps + other.gaps)


class Variants:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._known: dict[Any, dict[int, Any]] = {}  # tallies, by cell and by their games

    def tallies(
        self, variants: Iterable[Variant], games: int
    ) -> Iterator[tuple[Variant, list[Any]]]:
        """Of each cell's first games."""
        waiting = iter(variants)
        while batch := list(itertools.islice(waiting, _AT_ONCE)):
            if batch[0].request.exact:
                yield from ((v, [exact_tally(c, v.request.game) for c in v.cells]) for v in batch)
                continue
            keys, tasks = [[_key_of(cell) for cell in variant.cells] for variant in batch], []
            cells = (cell for variant in batch for cell in variant.cells)
            for key, cell in zip(itertools.chain(*keys), cells, strict=True):
                known = self._known.setdefault(key, {0: cell.empty_tally()})
                begun = max(count for count in known if count <= games)
                known[games] = known[begun]
                tasks.append(Task(cell, range(begun, games), known))
            for task, _, tally, _ in self._ledger.play(task for task in tasks if task.indices):
                task.tag[games] = task.tag[games].plus(tally)
            for variant, own in zip(batch, keys, strict=True):
                yield variant, [self._known[key][games] for key in own]

    def twins(self, base: Variant, makers: Sequence[Maker], span: range) -> list[list[PairedTally]]:
        """For each maker, its cells against those of the base, which are played once for all."""
        if base.request.exact:
            exact = [[exact_tally(c, base.request.game) for c in make()] for make in makers]
            olds = [exact_tally(cell, base.request.game) for cell in base.cells]
            return [
                [PairedTally(*p, Counter()) for p in zip(olds, news, strict=True)] for news in exact
            ]
        size = max(1_000, _VALUES_IN_A_BLOCK // sum(len(labels.entrants) for labels in base.labels))
        totals: list[list[PairedTally]] = []
        for start in range(0, len(span) if makers else 0, size):
            totals = added(totals, self._block(base.cells, makers, span[start : start + size]))
        return totals

    def _block(
        self, cells: Sequence[AnyCell], makers: Sequence[Maker], span: range
    ) -> list[list[PairedTally]]:
        olds, keys = [cell.empty_tally() for cell in cells], [_key_of(cell) for cell in cells]
        numbers: list[dict[Address, Any]] = [{} for _ in cells]
        of_the_base = (Task(cell, span, k, keep=True) for k, cell in enumerate(cells))
        for task, chunk, tally, kept in self._ledger.play(of_the_base):
            olds[task.tag], own = olds[task.tag].plus(tally), numbers[task.tag]
            for name, values in _numbers(task.cell, chunk, kept).items():
                if name not in own:
                    own[name] = np.zeros((len(span), *values.shape[1:]), values.dtype)
                own[name][chunk.start - span.start :][: len(chunk)] = values
        found = [[PairedTally(old, old, Counter()) for old in olds] for _ in makers]

        def against_the_base(k: int, cell: AnyCell, chunk: range, played: Played) -> _Twins:
            rows = slice(chunk.start - span.start, chunk.stop - span.start)
            before = {name: values[rows] for name, values in numbers[k].items()}
            after = _numbers(cell, chunk, played.kept)
            return _Twins(played.tally, gaps_between((before, {}), (after, {})))

        def tasks() -> Iterator[Task]:
            for row, make in zip(found, makers, strict=True):
                for k, cell in enumerate(make()):
                    if cell is not cells[k] and _key_of(cell) != keys[k]:
                        blank = _Twins(cell.empty_tally(), Counter())
                        row[k] = PairedTally(olds[k], *blank)
                        of = functools.partial(against_the_base, k, cell)
                        yield Task(cell, span, (row, k), sums=Sums(cells[k].identity, blank, of))

        for task, _, twins, _ in self._ledger.play(tasks()):
            row, k = task.tag
            row[k] = PairedTally(olds[k], *_Twins(*row[k][1:]).plus(twins))
        return found


def gain_in_wins(
    twins: Sequence[PairedTally], places: Mapping[int, int], confidence: float
) -> Estimate:
    """After less before, for an entrant who has these places by cell."""
    sides = [twin.before for twin in twins], [twin.after for twin in twins]
    games = sum(twins[cell].games for cell in places)
    before, after = (sum(int(own[k].shares[p]) for k, p in places.items()) for own in sides)
    squares = sum(twins[cell].gaps["share", place] for cell, place in places.items())
    difference = (after - before) / WHOLE_WIN / games
    gain = intervals.paired(difference, squares / WHOLE_WIN**2, games, confidence)
    votes = (by_member(own, places, lambda t, k: int(t.shares[k]) / WHOLE_WIN) for own in sides)
    return panels.widened(gain, panels.gaps(*votes), confidence)


def added(first: list[list[PairedTally]], more: list[list[PairedTally]]) -> list[list[PairedTally]]:
    rows = zip(first, more, strict=False)
    return [[a.plus(b) for a, b in zip(*row, strict=True)] for row in rows] if first else more


def _numbers(cell: AnyCell, chunk: range, kept: Any) -> dict[Address, Any]:
    numbers, kinds = measures_of(cell, chunk, kept)
    if isinstance(cell, Cell):
        return {name: values for name, values in numbers.items() if name[0] in _PAIRED}
    if not cell.outcomes:
        return numbers
    return {("endings",): kinds["endings",][:, None] == np.arange(len(cell.outcomes))}


def _key_of(cell: AnyCell) -> tuple[Any, ...]:
    """Equal for two cells of one game that play alike, such as those that a change passes by."""
    if not isinstance(cell, Cell):
        return cell.bout.attacker, cell.bout.defender, cell.seed, _hash(cell.packed)
    bots = ((bot.choose, bot.digest()) if isinstance(bot, Mind) else bot for bot in cell.bots)
    lineup, table = cell.lineup, (cell.seed, cell.rotate, cell.bans, _hash(cell.packed), *bots)
    shape = (lineup.lengths, lineup.scores, lineup.features, lineup.counters)
    return lineup.entrants, lineup.numbers, lineup.teams, *shape, *table


def _hash(record: Any) -> str:
    if record.itemsize > _LARGEST_HASHED_WHOLE:
        return Portable(record).digest()
    return hashlib.sha256(bytes_of(record).data).hexdigest()
