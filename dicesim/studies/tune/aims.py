"""The targets of `tune`: how they are typed, and how far a variant is from them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from dicesim.engine.game.names import look_up
from dicesim.errors import InputError, quoted
from dicesim.files.numbers import parse_fraction
from dicesim.stats import verdicts
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures import game_tables
from dicesim.studies.figures.rows import Level, by_name, described
from dicesim.studies.results.answer import Answer
from dicesim.studies.results.claims import fair_margin
from dicesim.studies.results.targets import Target, target_from
from dicesim.studies.run.variants import Variant
from dicesim.verbs.balancing import TargetOption


class Aimed(NamedTuple):
    column: str
    subject: str  # its row, in words
    is_rate: bool
    estimate: Estimate
    allowed: verdicts.Range

    @property
    def figure(self) -> str:
        return f"{self.column} of {self.subject}" if self.subject else self.column

    @property
    def verdict(self) -> str:
        return verdicts.judge_target(self.estimate, 1, self.allowed).verdict

    @property
    def excess(self) -> float:
        (low, high), value = self.allowed, self.estimate.value
        width = high - low if math.isfinite(high - low) else abs(min(low, high, key=abs)) / 5
        return max(low - value, value - high) / (width / 2 or 1)


def aims_from(given: TargetOption | None, planned: Answer, subjects: str) -> list[Target]:
    if not given:
        margin = fair_margin(1 / len(planned.points[0].labels[0].entrants))
        return [Target(subjects, {}, {"win_rate": (-margin, margin)}, from_fair=True)]
    entries = [given] if isinstance(given, str | Mapping) else list(given)
    columns = _columns(planned, subjects)
    targets = []
    for entry in entries:
        try:
            expected = _typed(entry, columns) if isinstance(entry, str) else entry
            targets.append(target_from(expected, planned))
        except InputError as error:
            raise InputError(f"target: {error}") from None
    return targets


def _columns(planned: Answer, subjects: str) -> dict[str, dict[str, Any]]:
    """What may stand before the = of a target, each as the keys of an `[[expect]]`."""
    known: dict[str, dict[str, Any]] = {}
    for table in dict.fromkeys(["summary", subjects, *planned.table_names]):
        if table in ("lengths", "scores"):
            continue
        for row in planned.outline(table, planned.points[0]):
            for column in row.figures:
                whole = {"show": table, "column": column}
                own = ".".join(map(str, row.keys.values()))
                names = {column: whole, f"{table}.{column}": whole}
                if row.keys:
                    names[f"{own}.{column}"] = names[f"{table}.{own}.{column}"] = whole | row.keys
                if row.keys and column == row.main[0]:
                    names[f"{table}.{own}"] = whole | row.keys
                    key, value = list(row.keys.items())[-1]
                    names.setdefault(f"{table}.{value}", whole | {key: value})
                for name, entry in names.items():
                    known.setdefault(name, entry)
    return known


def _typed(text: str, columns: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    name, _, span = text.rpartition("=")
    ends = [end.strip() for end in span.split(":")]
    try:
        low, high = (
            parse_fraction(end) if end else open_end
            for end, open_end in zip(ends, (-math.inf, math.inf), strict=True)
        )
    except ValueError:
        name = ""
    if not name or not any(ends):
        raise InputError(f"write it as COLUMN=LOW:HIGH, not {quoted(text)}.")
    entry = dict(look_up("column", [name], columns)[0])
    return {entry.pop("column"): [low, high], **entry}


def aimed(
    targets: Sequence[Target], variant: Variant, tallies: Sequence[Any], level: Level
) -> Iterator[Aimed]:
    for target in targets:
        rows = variant.rows(target.table, tallies, level)
        start = game_tables.fair_share(tallies, target.table) if target.from_fair else 0
        if start == 1:
            raise InputError(
                "all win or lose together, so nothing is fair. Give --target win_rate=LOW:HIGH."
            )
        for name, row in by_name(rows).items():
            for column, (low, high) in target.ranges.items() if target.binds(row) else ():
                figure, subject = row.figures[column], described(name).replace("=", " ")
                allowed = (start + low, start + high)
                yield Aimed(column, subject, figure.unit.is_rate, figure.estimate, allowed)
