"""The mix of picks that no other pick beats, at a table of more than two."""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from statistics import NormalDist

import numpy as np

from dicesim.stats.nash import Matrix

Table = tuple[int, ...]  # the picks that sit at it, in rising order

_SOLVED = 1e-7
_LEANING = 0.9  # of a start that favours one pick


class Crowd:
    """`shares` has, for every table, the win rate of each of its seats over so many `games`."""

    def __init__(self, shares: Mapping[Table, Matrix], games: int) -> None:
        self._picks, seats = max(map(max, shares)) + 1, len(next(iter(shares)))
        others = list(itertools.combinations_with_replacement(range(self._picks), seats - 1))
        self._counts = np.array([np.bincount(own, minlength=self._picks) for own in others])
        orders = [math.prod(map(math.factorial, own)) for own in self._counts.tolist()]
        self._orders = math.factorial(seats - 1) / np.array(orders)
        # By the others at the table, and then by one's own pick:
        self._rates, self._variances = np.zeros((2, len(others), self._picks))
        for (row, own), pick in itertools.product(enumerate(others), range(self._picks)):
            table = tuple(sorted((*own, pick)))
            copies = shares[table][np.array(table) == pick]
            together = min((copies.sum() * games + 1) / (games + 2), 1)
            self._rates[row, pick] = copies.mean()
            if len(copies) < seats:
                self._variances[row, pick] = together * (1 - together) / games / len(copies) ** 2
        self._equilibria = list(self._solutions(self._rates, np.ones(self._picks) / self._picks))
        self.mix = self._equilibria[0]

    def against(self, mix: Matrix, rates: Matrix | None = None) -> Matrix:
        """Each pick's win rate, if every other seat draws its pick from the mix."""
        return np.asarray(self._chances(mix) @ (self._rates if rates is None else rates))

    def resampled(self, draws: int, seed: int) -> Matrix:
        """The mixes that the same games might have given."""
        noise = np.random.default_rng(seed).normal(size=(draws, *self._rates.shape))
        tables = self._rates + noise * np.sqrt(self._variances)
        return np.array([next(self._solutions(rates, self.mix)) for rates in tables])

    def bounds(self, confidence: float) -> tuple[Matrix, Matrix]:
        """Each pick's least and greatest share, among the mixes that no pick clearly beats."""
        z = NormalDist().inv_cdf(1 - (1 - confidence) / self._picks)

        def room(mix: Matrix) -> Matrix:
            errors = np.sqrt(self._chances(mix) ** 2 @ self._variances + _SOLVED**2)
            return np.asarray(z * errors - self._regrets(mix, self._rates))

        starts = list({tuple(mix.round(2)): mix for mix in self._equilibria}.values())
        aims = [*np.eye(self._picks), *-np.eye(self._picks)]
        found = [_lowest(aim, start, room, self._picks) for start in starts for aim in aims]
        mixes = np.array([*starts, *(mix for mix in found if room(mix).min() > -10 * _SOLVED)])
        return mixes.min(axis=0), mixes.max(axis=0)

    def _chances(self, mix: Matrix) -> Matrix:
        return np.asarray(self._orders * (mix.clip(0, 1) ** self._counts).prod(axis=1))

    def _regrets(self, mix: Matrix, rates: Matrix) -> Matrix:
        against = self.against(mix, rates)
        return np.asarray(against - against @ mix)

    def _solutions(self, rates: Matrix, first: Matrix) -> Iterator[Matrix]:
        """From that start, and then from one near each pick. There may be several, which differ.

        The last number of what is solved for is the most that any pick would gain.
        """
        starts = [first, *(_LEANING * np.eye(self._picks) + (1 - _LEANING) / self._picks)]
        aim, missed = np.eye(self._picks + 1)[-1], []

        def room(point: Matrix) -> Matrix:
            return np.asarray(point[-1] - self._regrets(point[:-1], rates))

        for start in starts:
            point = np.append(start, self._regrets(start, rates).max())
            mix = _lowest(aim, point, room, self._picks)[:-1]
            if (regret := self._regrets(mix, rates).max()) < 10 * _SOLVED:
                yield mix
            else:
                missed.append((regret, mix))
        if len(missed) == len(starts):
            yield min(missed, key=lambda pair: pair[0])[1]


def _lowest(aim: Matrix, start: Matrix, room: Callable[[Matrix], Matrix], picks: int) -> Matrix:
    """The point that is lowest along `aim` and has no room below 0. It begins with a mix."""
    from scipy.optimize import minimize  # slow to import

    solved = minimize(
        lambda point: aim @ point,
        start,
        method="SLSQP",
        bounds=[(0, 1)] * len(start),
        constraints=[
            {"type": "ineq", "fun": room},
            {"type": "eq", "fun": lambda point: point[:picks].sum() - 1},
        ],
        tol=_SOLVED / 100,
    )
    point: Matrix = solved.x.clip(0, 1)
    point[:picks] /= point[:picks].sum()
    return point
