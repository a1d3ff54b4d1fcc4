"""Puts what an edit does into words, from a comparison on fresh seeds."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dicesim.reports import concerns
from dicesim.reports.advice.rule_edits import column_of
from dicesim.reports.concerns import Concern, begun
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.compare import Compare
from dicesim.studies.results.findings import estimate_in
from dicesim.studies.results.view import IS_RATE
from dicesim.views.text.for_readers import figure_in_words
from dicesim.views.text.words import capitalised, in_words

_SMALLEST_RATE, _SMALLEST_SHARE_OF_A_MEAN = 0.01, 0.03
_MOST_SIDE_EFFECTS = 4


class Moved(NamedTuple):
    table: str
    name: str
    row: Mapping[str, Any]

    @property
    def gap(self) -> Estimate:
        return estimate_in(self.row, "difference")

    def value(self, side: str) -> str:
        return f"{self.row[side]:z.1%}" if self.row[IS_RATE] else f"{self.row[side]:z,.1f}"

    def __str__(self) -> str:
        gap = in_words(self.gap, "points" if self.row[IS_RATE] else "", signed=True)
        return f"{self.name} goes from {self.value('before')} to {self.value('after')}, by {gap}"


def _moves(compared: Compare, table: str) -> list[Moved]:
    moves = []
    for row in compared.answer.tables.get(table, ()):
        keys = {key: row[key] for key in compared.view.tables[table].keys if key in row}
        column = keys.pop("figure", "win_rate")
        unit = f" in {compared.answer.about.length_unit}" if column == "mean_length" else ""
        moves.append(Moved(table, figure_in_words(keys, column) + unit, row))
    return moves


def _subjects(compared: Compare) -> str:
    layout = compared.layout
    return layout.kind.subjects(layout.answer.points[0].labels[0])


def on_the_concern(compared: Compare, concern: Concern) -> tuple[str, list[Moved]] | None:
    """The effect in words, and the figures that it tells of. None unless it is a clear gain."""
    if column := column_of(concern):
        moves = [each for each in _moves(compared, "summary") if each.row["figure"] == column]
    else:
        moves = _moves(compared, "table" if concern.kind == concerns.PAIR else _subjects(compared))

    def off(side: str) -> list[float]:
        return [abs(each.row[side] - concern.fair) for each in moves]

    def farthest(side: str) -> Moved:
        return max(moves, key=lambda m: (round(abs(m.row[side] - concern.fair), 9), m.row[side]))

    worst, then = farthest("before"), farthest("after")
    is_mended = worst.gap.sign * (worst.row["before"] - concern.fair) < 0
    if not is_mended or max(off("after")) >= max(off("before")):
        return None
    words = f"{capitalised(str(worst))}."
    if then is not worst and len(moves) > 2:
        who = then.name.removeprefix("the win rate of ")
        words += f" The farthest from fair is then {who}, at {then.value('after')}."
    return words, moves if len(moves) == 2 else [worst]


def side_effects(compared: Compare, told: Sequence[Moved] = ()) -> str:
    """The other figures that clearly move, by enough to notice."""
    tables = (_subjects(compared), "summary", "endings")
    moves = [each for table in tables for each in _moves(compared, table) if each not in told]
    # The seats' own win rates tell of these already.
    apart = {"spread", "win_rate", "first_seat_edge" if tables[0] == "seats" else ""}
    moves = [each for each in moves if each.row.get("figure") not in apart]
    confidence = compared.answer.request["confidence"]
    jointly = intervals.jointly(confidence, max(1, len(moves)))
    stretch = intervals.z_score(jointly) / intervals.z_score(confidence)

    def size(each: Moved) -> float:
        least = _SMALLEST_SHARE_OF_A_MEAN * abs(each.row["before"]) or 1
        is_clear = abs(each.gap.value) > stretch * each.gap.margin
        return is_clear * abs(each.gap.value) / (_SMALLEST_RATE if each.row[IS_RATE] else least)

    clear = sorted((each for each in moves if size(each) >= 1), key=size, reverse=True)
    shown = [each for each in clear if each.table == "summary"][:2]
    shown += [each for each in clear if each not in shown][: _MOST_SIDE_EFFECTS - len(shown)]
    words = (f"{m.name} goes from {m.value('before')} to {m.value('after')}" for m in shown)
    more = f"; and {len(clear) - len(shown):,} more" if len(clear) > len(shown) else ""
    return begun(f"{'; '.join(words)}{more}.") if clear else "None shows in these games."
