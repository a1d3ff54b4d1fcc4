"""Follows each side's chance through whole games, by playing on from many points of each."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from dicesim.engine.game.outcome import WON
from dicesim.engine.play.cell import Cell
from dicesim.engine.play.runner import Job
from dicesim.engine.play.tally import WHOLE_WIN
from dicesim.stats import intervals
from dicesim.studies.results.findings import Rows, columns
from dicesim.studies.results.game_tables import fair_share
from dicesim.studies.run.ledger import Ledger

LOOKS, BRANCHES = 20, 64  # in a game; and the playouts from each
_CLEAR = 1 / 3  # a lead in chance that the playouts' noise gives once in 250 looks
_DECIDED = 0.9

Chances = np.ndarray[Any, Any]  # by look, then by entrant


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
            {"figure": n, **columns("value", figures[n], main=True), "games": count}
            for n in figures
        ],
        "chances": [
            {
                "progress": look / LOOKS,
                **columns("winners_chance", mean(own, 1_000, 1_000), main=True),
            }
            for look, own in enumerate(by_look)
        ],
    }


def _stories(cell: Cell, games: int, ledger: Ledger) -> list[tuple[Chances, int, float]]:
    """Of each game: the chances, who won, and a side's fair share."""
    wholes = [played for *_, played in ledger.play([Job(cell, range(games), keep=True)])]
    moves, standings = (
        np.concatenate([getattr(p.kept, n) for p in wholes]) for n in ("moves", "standing")
    )
    forks = [
        (game, int(moves[game]) * look // LOOKS) for game in range(games) for look in range(LOOKS)
    ]
    forked = dataclasses.replace(cell, forks=tuple(forks), branches=BRANCHES, replay_command=None)
    shares = np.zeros((len(forks), len(cell.names)))
    for _, chunk, played in ledger.play([Job(forked, range(len(forks) * BRANCHES), keep=True)]):
        np.add.at(shares, np.arange(chunk.start, chunk.stop) // BRANCHES, played.kept.share)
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
