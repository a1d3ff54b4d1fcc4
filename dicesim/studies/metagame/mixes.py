"""Turns the games of every matchup into the mix of picks: for two players, or for a crowd."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.game.outcome import WON
from dicesim.engine.play.tally import WHOLE_WIN, Tally
from dicesim.errors import InputError
from dicesim.stats import nash
from dicesim.stats.crowds import Crowd, Table
from dicesim.stats.nash import Matrix
from dicesim.studies.plan.cells import table_of
from dicesim.studies.plan.request import Request
from dicesim.studies.run.balance_study import BalanceStudy
from dicesim.studies.run.variants import Variant

MAX_LINE_UPS = 500
_RESAMPLES, _RESAMPLED_CROWDS = 1_000, 200


class Mix(NamedTuple):
    edges: Matrix  # each entrant's win rate against each opponent, less the fair share
    samples: Matrix  # the same, as the same games might have given them
    shares: Matrix
    bounds: tuple[Matrix, Matrix]
    resampled: Matrix  # shares
    against: Matrix  # each entrant's win rate against the mix


def of_pairs(study: BalanceStudy[Any], tallies: Sequence[Tally], worth: int) -> Mix:
    """The games of each cell tell as much as `worth` games of one bot would."""
    count, games = len(study.request.entrants), tallies[0].games
    wins = np.zeros((count, count))
    pairs = itertools.combinations_with_replacement(range(count), 2)
    for (first, second), tally in zip(pairs, tallies, strict=True):
        if first != second:
            wins[first, second], wins[second, first] = tally.standings[WON]
    edges, wins = (wins - wins.T) / (2 * games), wins * (worth / games)
    samples = nash.resampled(wins, wins.T, worth, _RESAMPLES, study.request.seed)
    (shares,), bounds = nash.mixes_of(edges[None]), nash.bounds_of(wins, worth, study.confidence)
    return Mix(edges, samples, shares, bounds, nash.mixes_of(samples), 0.5 + edges @ shares)


def mixed_tables(request: Request) -> list[Table]:
    """The line-ups of a crowd that are no matchups: a mix seats those too."""
    count, players = len(request.entrants), request.players
    if (line_ups := math.comb(count + players - 1, players)) > MAX_LINE_UPS and players > 2:
        raise InputError(
            f"{count} entrants make {line_ups:,} line-ups of {players}, but the limit is "
            f"{MAX_LINE_UPS}. List fewer in --entrants."
        )
    every = itertools.combinations_with_replacement(range(count), players)
    return [table for table in every if max(map(table.count, table)) < players - 1]


def of_crowds(study: BalanceStudy[Any], tallies: Sequence[Tally], worth: int) -> Mix:
    request, games = study.request, tallies[0].games
    count, mixed = len(request.entrants), mixed_tables(request)
    with study.layout.files.in_use():
        seated = dict[int, Any]()
        cells = [table_of(request, table, seated) for table in mixed]
    ((_, more),) = study.variants.tallies([Variant(request, cells, ())], games)
    pairs = itertools.product(range(count), range(count))
    tables = [*((first, *[second] * (request.players - 1)) for first, second in pairs), *mixed]
    shares = {
        tuple(sorted(table)): tally.shares[np.argsort(table)] / (games * WHOLE_WIN)
        for table, tally in zip(tables, [*tallies, *more], strict=True)
    }
    crowd = Crowd(shares, worth)
    alone = np.array([t.shares[0] / (games * WHOLE_WIN) for t in tallies]).reshape(count, count)
    fair, apart = shares[tables[0]].mean(), 1 - np.eye(count)
    chances = (alone * worth + 1) / (worth + 2)
    drawn = np.random.default_rng(request.seed).binomial(worth, chances, (_RESAMPLES, count, count))
    return Mix(
        (alone - fair) * apart,
        (drawn / worth - fair) * apart,
        crowd.mix,
        crowd.bounds(study.confidence),
        crowd.resampled(_RESAMPLED_CROWDS, request.seed),
        crowd.against(crowd.mix),
    )
