"""The mix of picks that no other pick beats, and how sure a table of matchups makes it."""

from statistics import NormalDist
from typing import Any

import numpy as np

Matrix = np.ndarray[Any, np.dtype[np.float64]]

_CELLS_AT_ONCE = 2_000  # A call of the solver costs more than a small table does.


def mixes_of(tables: Matrix) -> Matrix:
    """Each table has each row's win rate against each column, less a half."""
    step = max(1, _CELLS_AT_ONCE // tables[0].size)
    return np.concatenate([_solved(tables[k : k + step]) for k in range(0, len(tables), step)])


def _solved(tables: Matrix) -> Matrix:
    """As one linear programme, in which no two tables share a variable."""
    from scipy.optimize import linprog  # slow to import
    from scipy.sparse import block_diag

    # Scaled, small edges are above the solver's noise.
    losses = block_diag([-edges.T / (np.abs(edges).max() or 1) for edges in tables])
    totals = block_diag([np.ones((1, len(edges))) for edges in tables])
    zeros = np.zeros(losses.shape[0])
    solved = linprog(zeros, losses, zeros, totals, np.ones(len(tables)))
    shares: Matrix = np.clip(solved.x, 0, 1).reshape(len(tables), -1)
    return shares


def resampled(wins: Matrix, losses: Matrix, games: int, draws: int, seed: int) -> Matrix:
    """Tables of edges that the same games might have given. Only the upper triangles are read.

    A win and a loss are added to each pair, so that one that has gone one way is not certain.
    """
    upper = np.triu_indices(len(wins), 1)
    counts = np.stack([wins[upper] + 1, losses[upper] + 1, games - wins[upper] - losses[upper]], 1)
    drawn = np.random.default_rng(seed).multinomial(
        games, counts / (games + 2), (draws, len(counts))
    )
    edges = np.zeros((draws, *wins.shape))
    edges[:, upper[0], upper[1]] = (drawn[..., 0] - drawn[..., 1]) / (2 * games)
    return np.asarray(edges - edges.transpose(0, 2, 1))


def bounds_of(wins: Matrix, games: int, confidence: float) -> tuple[Matrix, Matrix]:
    """Each entrant's least and greatest share, among the mixes that no pick clearly beats.

    The true mix is one of those, so the bounds hold for all entrants at once. Percentiles of
    resampled mixes would not do: they are too short for an entrant at the edge of the mix.
    """
    from scipy.optimize import linprog  # slow to import

    count = len(wins)
    leads, decided = (wins - wins.T) / games, (wins + wins.T + 2) / games
    errors = np.sqrt((decided - leads**2) / games) * (1 - np.eye(count))
    hopes = leads + NormalDist().inv_cdf(1 - (1 - confidence) / count) * errors
    losses = -hopes.T / (np.abs(hopes).max() or 1)
    low, most = (
        np.array(
            [linprog(aim, losses, np.zeros(count), np.ones((1, count)), 1).fun for aim in aims]
        )
        for aims in (np.eye(count), -np.eye(count))
    )
    return np.clip(low, 0, 1), np.clip(-most, 0, 1)
