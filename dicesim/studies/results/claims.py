"""What a table surely shows of its balance, and whether another table shows it too."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from dicesim.engine.game.names import numbered
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures import game_tables
from dicesim.studies.figures.rows import Level, Row
from dicesim.studies.kinds import Kind
from dicesim.studies.plan.cells import Labels
from dicesim.studies.results.findings import columns

HOLDS, FLIPS, UNSURE = "holds", "flips", "unsure"
FIRST_SEAT = "the first seat"

Key = tuple[str, ...]  # an entrant or a seat; a pair; or none, for players who win together


def fair_margin(fair: float) -> float:
    """Two points; less among so many entrants that two points would pass anything."""
    return min(0.02, fair / 5)


def names_of(rows: Sequence[Row]) -> list[str]:
    """Of the rows of such a table."""
    return numbered(
        [
            f"seat {r.keys['seat']}" if "seat" in r.keys else next(iter(r.keys.values()))
            for r in rows
        ]
    )


class Claim(NamedTuple):
    key: Key
    sign: int  # of the gap; 0 for one that is near fair
    margin: float
    is_slight: bool = False  # whether it says only on which side of fair the gap lies
    is_echo: bool = False  # whether it only says of one side what another says of the other

    def verdict(self, gap: Estimate) -> str:
        is_near = gap.low >= -self.margin and gap.high <= self.margin
        if not self.sign:
            return HOLDS if is_near else FLIPS if max(gap.low, -gap.high) > self.margin else UNSURE
        least, most = sorted((self.sign * gap.low, self.sign * gap.high))
        bar = 0 if self.is_slight else self.margin
        return HOLDS if least > bar else FLIPS if most < bar else UNSURE

    def oriented(self, gap: Estimate) -> Estimate:
        """Of a pair, as seen by the one that is said to win."""
        is_turned = len(self.key) == 2 and self.sign < 0
        return gap.times(-1) if is_turned else gap

    @property
    def code(self) -> str:
        """Tells it from every other claim, in any result."""
        return json.dumps([*self.key, self.sign, self.is_slight and bool(self.sign)])

    @property
    def text(self) -> str:
        key, sign, near = self.key, self.sign, f"within {100 * self.margin:.2g} points of"
        if len(key) == 2:
            if sign:
                return f"{key[sign < 0]} beats {key[sign > 0]}"
            return f"{key[0]} and {key[1]} are {near} even"
        if not key:
            words = (f"{near} half", "more often than not", "less often than not")
            return f"the players win {words[sign]}"
        far = ("above fair", "below fair") if self.is_slight else ("too strong", "too weak")
        return f"{key[0]} is {(f'{near} fair', *far)[sign]}"


class Balance(NamedTuple):
    """One table that has been played."""

    kind: Kind
    subjects: str
    labels: Sequence[Labels]
    tallies: Sequence[Any]
    has_fixed_seats: bool = False  # The first seat's edge is then that of whoever sits there.

    @property
    def fair(self) -> float:
        return game_tables.fair_share(self.tallies, self.subjects)

    @property
    def is_crowded(self) -> bool:
        """Whether each entrant has played alone among copies of another."""
        return self.kind.is_paired and len(self.labels[0].entrants) > 2

    def rows(self, name: str, level: Level) -> list[Row]:
        return self.kind.rows(name, self.labels, self.tallies, level)

    def gaps(self, level: Level) -> dict[Key, Estimate]:
        """How far each side, each pair and the first seat is from fair."""
        fair, subjects = self.fair, self.rows(self.subjects, level)
        if fair == 1:
            return {(): subjects[0].main[1].estimate.shifted(-0.5)}
        gaps: dict[Key, Estimate] = {
            (name,): row.main[1].estimate.shifted(-fair) for name, row in _sides(subjects).items()
        }
        edge = self.rows("summary", level)[0].figures.get("first_seat_edge")
        if edge and self.subjects != "seats" and not self.has_fixed_seats:
            gaps[FIRST_SEAT,] = edge.estimate
        has_pairs = self.kind.is_paired and subjects[2:] and not self.is_crowded
        for row in self.rows("table", level) if has_pairs else ():
            first, second = row.keys.values()
            if first < second:
                gaps[first, second] = row.main[1].estimate.shifted(-0.5)
        return gaps

    def claims(self, confidence: float) -> list[Claim]:
        """They hold all at once. Those of entrants come first, and the largest first."""
        keys = self.gaps(Level(confidence))
        sides = [key for key in keys if len(key) == 1 and key != (FIRST_SEAT,)]
        level = Level(intervals.jointly(confidence, len(keys) - (len(sides) == 2)), strict=True)
        gaps, margin, claims = self.gaps(level), fair_margin(self.fair), []
        # Of two sides one tells it all: the first seat, or else the one that is ahead.
        ranked = sides if self.subjects == "seats" else sorted(sides, key=lambda k: -gaps[k].value)
        for key in sorted(gaps, key=lambda key: (len(key), -abs(gaps[key].value))):
            is_past_the_margin = len(key) == 1 and max(gaps[key].low, -gaps[key].high) > margin
            flags = not is_past_the_margin, len(sides) == 2 and key == ranked[1]
            tried = (Claim(key, sign, margin, *flags) for sign in (0, 1, -1))
            claims += [claim for claim in tried if claim.verdict(gaps[key]) == HOLDS][:1]
        return claims


def gap_row(key: Key, gap: Estimate) -> dict[str, Any]:
    """Unlike the findings, these rows are the same whatever the dice show."""
    entrant, opponent = (*(key or ["the players"]), "")[:2]
    return {"entrant": entrant, "opponent": opponent, **columns("gap", gap)}


def _sides(rows: Sequence[Row]) -> dict[str, Row]:
    """Partners who always share their result are one."""
    teams: dict[Any, list[tuple[str, Row]]] = {}
    for name, row in zip(names_of(rows), rows, strict=True):
        teams.setdefault((row.values.get("team") or name, row.main[1].estimate), []).append(
            (name, row)
        )
    return {side_named([name for name, _ in team]): team[0][1] for team in teams.values()}


def side_named(partners: Sequence[str]) -> str:
    return f"the team of {' and '.join(partners)}" if partners[1:] else partners[0]
