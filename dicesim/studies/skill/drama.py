"""Follows each side's chance through whole games, by playing on from many points of each."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.game.outcome import WON
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.runner import Played
from dicesim.engine.play.tally import WHOLE_WIN
from dicesim.stats import intervals
from dicesim.studies.figures.game_tables import fair_share
from dicesim.studies.results.findings import Rows, columns
from dicesim.studies.results.view import IS_RATE
from dicesim.studies.run.ledger import Ledger, Sums, Task

LOOKS, BRANCHES = 20, 64  # in a game; and the playouts from each
_CLEAR = 1 / 3  # a lead in chance that the playouts' noise gives once in 250 looks
_DECIDED = 0.9

Chances = np.ndarray[Any, Any]  # by look, then by entrant


class _Branches(NamedTuple):
    tally: Any
    shares: np.ndarray[Any, Any]  # of the wins, by fork and then by entrant

    @property
    def games(self) -> int:
        return int(self.tally.games)

    def plus(self, other: "_Branches") -> "_Branches":
        return _Branches(self.tally.plus(other.tally), self.shares + other.shares)


def drama_of(
    cells: Sequence[Cell], games: int, ledger: Ledger, confidence: float
) -> dict[str, Rows]:
    """From so many games of each cell. Those that nobody won are left out."""
    stories = [story for cell in cells for story in _stories(cell, games, ledger)]
    count = len(stories)
    if not count:
        return {"drama": [], "chances": []}
    changes = np.array([_lead_changes(*story) for story in stories])
    winners = np.array([chances[:, winner] for chances, winner, _ in stories])
    comebacks = sum(own.min() <= story[2] / 2 for own, story in zip(winners, stories, strict=True))
    open_looks = np.array([max(np.flatnonzero(own < _DECIDED), default=-1) + 1 for own in winners])

    def mean(values: Any, most: float, unit: int = 1) -> intervals.Estimate:
        found = intervals.mean(
            int(values.sum()), int((values**2).sum()), count, confidence, (0, most)
        )
        return intervals.Estimate(*(number / unit for number in found))

    figures = {
        "lead_changes": mean(changes, LOOKS),
        "comeback_rate": intervals.rate(comebacks / count, count, confidence),
        "decided_at": mean(open_looks, LOOKS, LOOKS),
    }
    by_look = np.rint(winners.T * 1_000).astype(np.int64)
    return {
        "drama": [
            {
                "figure": n,
                **columns("value", figures[n]),
                "games": count,
                IS_RATE: n != "lead_changes",
            }
            for n in figures
        ],
        "chances": [
            {
                "progress": look / LOOKS,
                **columns("winners_chance", mean(own, 1_000, 1_000)),
            }
            for look, own in enumerate(by_look)
        ],
    }


def _stories(cell: Cell, games: int, ledger: Ledger) -> list[tuple[Chances, int, float]]:
    """Of each game: the chances, who won, and a side's fair share."""
    wholes = list(ledger.play([Task(cell, range(games), keep=True)]))
    moves, standings = (
        np.concatenate([getattr(p.kept, n) for p in wholes]) for n in ("moves", "standing")
    )
    forks = [
        (game, int(moves[game]) * look // LOOKS) for game in range(games) for look in range(LOOKS)
    ]
    forked = dataclasses.replace(cell, forks=tuple(forks), branches=BRANCHES, replay_command=None)
    blank = _Branches(cell.empty_tally(), np.zeros((len(forks), len(cell.names)), np.int64))

    def by_fork(chunk: range, played: Played) -> _Branches:
        shares = np.zeros_like(blank.shares)
        np.add.at(shares, np.arange(chunk.start, chunk.stop) // BRANCHES, played.kept.share)
        return _Branches(played.tally, shares)

    task = Task(forked, range(len(forks) * BRANCHES), sums=Sums(lambda: "forks", blank, by_fork))
    shares = sum((chunk.tally.shares for chunk in ledger.play([task])), blank.shares)
    chances, won = shares.reshape(games, LOOKS, -1) / (BRANCHES * WHOLE_WIN), standings == WON
    fair = fair_share([played.tally for played in wholes])
    if fair == 1:  # The players' rival is the game itself.
        chances, won = (
            np.dstack([chances[..., 0], 1 - chances[..., 0]]),
            np.c_[won[:, 0], ~won[:, 0]],
        )
    return [
        (chances[k], int(won[k].argmax()), min(fair, 0.5)) for k in range(games) if won[k].any()
    ]


def _lead_changes(chances: Chances, winner: int, fair: float) -> int:
    leader, changes = None, 0
    for now in chances:
        best = int(now.argmax())
        if leader is None and now[best] - fair >= _CLEAR / 2:
            leader = best
        elif leader is not None and now[best] - now[leader] >= _CLEAR:
            leader, changes = best, changes + 1
    is_partner = leader is None or np.array_equal(chances[:, leader], chances[:, winner])
    return changes + (not is_partner)
