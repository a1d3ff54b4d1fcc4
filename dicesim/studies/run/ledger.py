"""Plays many variants of a table, and never the same cell twice."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.backend.bot_calls import Mind
from dicesim.engine.kernel.records import Portable, bytes_of
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.pairs import Address, PairedTally, gaps_between, measures_of
from dicesim.engine.play.runner import Crew, Job, Played, play_all
from dicesim.studies.plan.cells import AnyCell, Labels
from dicesim.studies.plan.request import Request
from dicesim.studies.plan.study import exact_tally

_AT_ONCE = 16  # variants, so that the threads stay busy and few are in memory
_VALUES_IN_A_BLOCK = 4_000_000
_LARGEST_HASHED_WHOLE = 1_000_000  # bytes
_PAIRED = ("share", "seat", "edge", "length", "score")  # the figures whose twins are kept


class Variant(NamedTuple):
    request: Request
    cells: Sequence[AnyCell]
    labels: Sequence[Labels]


class Ledger:
    def __init__(self, crew: Crew, advance: Callable[[int], object]) -> None:
        self._crew, self._advance = crew, advance
        self._known: dict[Any, dict[int, Any]] = {}  # tallies, by cell and by their games
        self.games = self.digest = 0

    def play(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, range, Played]]:
        for job, chunk, played in play_all(jobs, self._crew):
            self.games += len(chunk)
            self.digest = (self.digest + played.tally.digest) % 2**64
            self._advance(len(chunk))
            yield job, chunk, played

    def tallies(
        self, variants: Iterable[Variant], games: int
    ) -> Iterator[tuple[Variant, list[Any]]]:
        """Of each cell's first games."""
        waiting = iter(variants)
        while batch := list(itertools.islice(waiting, _AT_ONCE)):
            if batch[0].request.exact:
                yield from ((v, [exact_tally(c, v.request.game) for c in v.cells]) for v in batch)
                continue
            keys, jobs = [[_key_of(cell) for cell in variant.cells] for variant in batch], []
            cells = (cell for variant in batch for cell in variant.cells)
            for key, cell in zip(itertools.chain(*keys), cells, strict=True):
                known = self._known.setdefault(key, {0: cell.empty_tally()})
                begun = max(count for count in known if count <= games)
                known[games] = known[begun]
                jobs.append(Job(cell, range(begun, games), tag=known))
            for job, _, played in self.play(jobs):
                job.tag[games] = job.tag[games].plus(played.tally)
            for variant, own in zip(batch, keys, strict=True):
                yield variant, [self._known[key][games] for key in own]

    def twins(
        self, base: Variant, makers: Sequence[Callable[[], Sequence[AnyCell]]], span: range
    ) -> list[list[PairedTally]]:
        """For each maker, its cells against those of the base, which are played once for all."""
        if base.request.exact:
            exact = [[exact_tally(c, base.request.game) for c in make()] for make in makers]
            olds = [exact_tally(cell, base.request.game) for cell in base.cells]
            return [
                [PairedTally(*p, Counter()) for p in zip(olds, news, strict=True)] for news in exact
            ]
        size = max(1_000, _VALUES_IN_A_BLOCK // sum(len(labels.entrants) for labels in base.labels))
        totals: list[list[PairedTally]] = []
        for start in range(0, len(span), size):
            totals = added(totals, self._block(base.cells, makers, span[start : start + size]))
        return totals

    def _block(
        self,
        cells: Sequence[AnyCell],
        makers: Sequence[Callable[[], Sequence[AnyCell]]],
        span: range,
    ) -> list[list[PairedTally]]:
        olds, keys = [cell.empty_tally() for cell in cells], [_key_of(cell) for cell in cells]
        numbers: list[dict[Address, Any]] = [{} for _ in cells]
        for job, chunk, played in self.play(Job(c, span, True, k) for k, c in enumerate(cells)):
            olds[job.tag] = olds[job.tag].plus(played.tally)
            for name, values in _numbers(cells[job.tag], chunk, played).items():
                shape = (len(span), *values.shape[1:])
                if name not in numbers[job.tag]:
                    numbers[job.tag][name] = np.zeros(shape, values.dtype)
                numbers[job.tag][name][chunk.start - span.start :][: len(chunk)] = values
        found = [[PairedTally(old, old, Counter()) for old in olds] for _ in makers]

        def jobs() -> Iterator[Job]:
            for row, make in zip(found, makers, strict=True):
                for k, cell in enumerate(make()):
                    if cell is not cells[k] and _key_of(cell) != keys[k]:
                        row[k] = PairedTally(olds[k], cell.empty_tally(), Counter())
                        yield Job(cell, span, True, (row, k, cell))

        for job, chunk, played in self.play(jobs()):
            (row, k, cell), start = job.tag, chunk.start - span.start
            before = {
                name: values[start : start + len(chunk)] for name, values in numbers[k].items()
            }
            gaps = gaps_between((before, {}), (_numbers(cell, chunk, played), {}))
            row[k] = PairedTally(olds[k], row[k].after.plus(played.tally), row[k].gaps + gaps)
        return found


def added(first: list[list[PairedTally]], more: list[list[PairedTally]]) -> list[list[PairedTally]]:
    rows = zip(first, more, strict=False)
    return [[a.plus(b) for a, b in zip(*row, strict=True)] for row in rows] if first else more


def _numbers(cell: AnyCell, chunk: range, played: Played) -> dict[Address, Any]:
    numbers, kinds = measures_of(cell, chunk, played.kept)
    if isinstance(cell, Cell):
        return {name: values for name, values in numbers.items() if name[0] in _PAIRED}
    return {("endings",): kinds["endings",][:, None] == np.arange(len(cell.outcomes))}


def _key_of(cell: AnyCell) -> tuple[Any, ...]:
    """Equal for two cells of one game that play alike, such as those that a change passes by."""
    if not isinstance(cell, Cell):
        return cell.bout.attacker, cell.bout.defender, cell.seed, _hash(cell.packed)
    bots = ((bot.choose, _hash(bot.table)) if isinstance(bot, Mind) else bot for bot in cell.bots)
    lineup, table = cell.lineup, (cell.seed, cell.rotate, cell.bans, _hash(cell.packed), *bots)
    shape = (lineup.lengths, lineup.scores, lineup.features, lineup.counters)
    return lineup.entrants, lineup.numbers, lineup.teams, *shape, *table


def _hash(record: Any) -> str:
    if record.itemsize > _LARGEST_HASHED_WHOLE:
        return Portable(record).digest()
    return hashlib.sha256(bytes_of(record).data).hexdigest()
