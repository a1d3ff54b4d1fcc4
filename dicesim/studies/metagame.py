"""What will people pick?"""

import itertools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from dicesim.engine.game.outcome import WON
from dicesim.errors import InputError
from dicesim.games import GameOption, find_game
from dicesim.stats import intervals, nash
from dicesim.stats.intervals import Estimate
from dicesim.studies.plan.options import Bots, Count, Names, RulesOption, SetOption
from dicesim.studies.plan.request import can_pair
from dicesim.studies.results import game_tables
from dicesim.studies.results.findings import Findings, Rows, columns
from dicesim.studies.results.rows import Level, frame_of
from dicesim.studies.run.budget import Work
from dicesim.studies.run.inquiry import Inquiry, inquire
from dicesim.views.text.words import listed

_FEWEST_GAMES, _RESAMPLES = 400, 1_000
_SHARE_OF_THE_ALLOWANCE = 1 / 3
_PICKED = 0.005  # a smaller share of the mix counts as none
_MOST_CYCLES = 1_000


def metagame(
    game: GameOption,
    *,
    entrants: Names | None = None,
    bots: Bots | None = None,
    games: Count | None = None,
    precision: float | str | None = None,
    budget: float | str | None = None,
    confidence: float | str = 0.95,
    seed: Count = 0,
    rules: RulesOption | None = None,
    set: SetOption | None = None,
    threads: Count | None = None,
    scheduler: str | None = None,
    progress: bool | None = None,
) -> Findings:
    """From the matchups: the Nash mix, dominated entrants, cycles and a tier list.

    The options are those of `matchups`, and `budget` as in `sensitivity`.

    >>> metagame("dice-wars", games=2000).table["share"].sum().round(6).item()
    1.0
    """
    return inquire(Metagame, locals())


class Metagame(Inquiry):
    name, tables = "metagame", ("table", "dominated", "cycles", "matchups")

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.game = find_game(given["game"])
        if self.game.play is None or not can_pair(self.game):
            raise self.refusal("it has no games between two seats that could pick differently")
        if (
            given.get("kind") not in (None, "matchups")
            or given.get("seating", "rotate") != "rotate"
        ):
            raise InputError("metagame always plays matchups, with seats rotated.")
        super().__init__({**given, "game": self.game, "kind": "matchups"})
        self._names = list(
            dict.fromkeys(name for each in self.base.labels for name in each.entrants)
        )

    def find(self) -> tuple[dict[str, Rows], list[str]]:
        cost = self.cost_of(self.request.bots) / _SHARE_OF_THE_ALLOWANCE
        games = self.settle([Work(self.base.cells, len(self.base.cells), cost)], _FEWEST_GAMES)
        ((_, tallies),) = self.ledger.tallies([self.base], games)
        self.note_unfinished(tallies)
        if game_tables.fair_share(tallies) == 1:
            raise self.refusal("all win or lose together")
        names, level = self._names, Level(self.confidence)
        wins = np.zeros((len(names), len(names)))
        for labels, tally in zip(self.base.labels, tallies, strict=True):
            first, second = map(names.index, labels.entrants)
            wins[first, second], wins[second, first] = tally.standings[WON] * (first != second)
        edges = (wins - wins.T) / (2 * games)
        samples = nash.resampled(wins, wins.T, games, _RESAMPLES, self.request.seed)
        (shares,), mixes = nash.mixes_of(edges[None]), nash.mixes_of(samples)
        low, high = nash.bounds_of(wins, games, self.confidence)
        low, high = np.minimum(low, shares), np.maximum(high, shares)  # but for the solver's noise
        overall = game_tables.rows_of("overall", "matchups", self.base.labels, tallies, level)
        tiers = self._tiers(edges.sum(axis=1), samples.sum(axis=2))
        rows = [
            {"entrant": name, "tier": tiers[k]}
            | columns("share", Estimate(shares[k], low[k], high[k]), main=True)
            | {"in_the_mix": (mixes[:, k] > _PICKED).mean()}
            | columns("win_rate", overall[k].figures["win_rate"].estimate)
            | {"against_the_mix": 0.5 + edges[k] @ shares}
            for k, name in enumerate(names)
        ]
        errors = samples.std(axis=0)
        pairs = frame_of(game_tables.rows_of("table", "matchups", self.base.labels, tallies, level))
        pairs = pairs[["entrant", "opponent", "win_rate", "low", "high"]]
        found: dict[str, Any] = {
            "table": sorted(rows, key=lambda row: -row["win_rate"]),
            "dominated": self._dominated(edges, errors),
            "cycles": self._cycles(edges, errors),
            "matchups": pairs.to_dict("records"),
        }
        return found, _findings(found)

    def _z(self, claims: int) -> float:
        return intervals.z_score(intervals.jointly(self.confidence, max(1, claims)))

    def _tiers(self, totals: nash.Matrix, samples: nash.Matrix) -> list[int]:
        """A tier ends where all above are surely better overall than all below."""
        order, z = np.argsort(-totals, kind="stable"), self._z(math.comb(len(totals), 2))
        errors = (samples[:, :, None] - samples[:, None, :]).std(axis=0)
        is_better = totals[:, None] - totals[None, :] > z * errors
        splits = [is_better[np.ix_(order[:k], order[k:])].all() for k in range(len(order))]
        return [int(tier) for tier in np.cumsum(splits)[np.argsort(order)]]

    def _dominated(self, edges: nash.Matrix, errors: nash.Matrix) -> Rows:
        """An entrant than which another surely does better against every opponent."""
        names, rows = self._names, Rows()
        z = self._z(math.comb(len(names), 2))  # One claim for each pair: its weakest link.
        for worse, better in itertools.permutations(range(len(names)), 2):
            gaps = edges[better] - edges[worse]
            if (gaps > z * np.hypot(errors[better], errors[worse])).all():
                rows.append({"entrant": names[worse], "by": names[better], "least_gap": gaps.min()})
        return rows

    def _cycles(self, edges: nash.Matrix, errors: nash.Matrix) -> Rows:
        names, beats = self._names, edges > self._z(math.comb(len(edges), 2)) * errors
        cycles = [
            {
                "first": names[a],
                "second": names[b],
                "third": names[c],
                "least_edge": min(edges[a, b], edges[b, c], edges[c, a]),
            }
            for a, b, c in itertools.permutations(range(len(names)), 3)
            if a < min(b, c) and beats[a, b] and beats[b, c] and beats[c, a]
        ]
        return sorted(cycles, key=lambda cycle: -cycle["least_edge"])[:_MOST_CYCLES]


def _findings(found: Mapping[str, Rows]) -> list[str]:
    rows = found["table"]
    picks = sorted((row for row in rows if row["share"] > _PICKED), key=lambda row: -row["share"])
    if picks[0]["low"] > 1 - _PICKED:
        findings = [
            f"Everyone should pick {picks[0]['entrant']}: no other choice does as well against it."
        ]
    elif all(row["low"] < _PICKED for row in rows):
        possible = listed(row["entrant"] for row in rows if row["high"] > _PICKED)
        findings = [f"These games do not settle the mix: it may lie anywhere among {possible}."]
    else:
        shares = (
            f"{r['entrant']} {r['share']:.0%} ({r['low']:.0%} to {r['high']:.0%})" for r in picks
        )
        findings = [f"Players who counter each other settle on {listed(shares)}."]
    tiers = [
        listed(row["entrant"] for row in own)
        for _, own in itertools.groupby(rows, lambda row: row["tier"])
    ]
    if len(tiers) == 1:
        findings.append("All are in one tier: no split of the overall rates is sure.")
    else:
        findings.append(f"The tiers, best first: {'; '.join(tiers)}.")
    if found["dominated"]:
        firsts = {
            row["entrant"]: row["by"]
            for row in sorted(found["dominated"], key=lambda row: row["least_gap"])
        }
        pairs = listed(f"{worse} (by {better})" for worse, better in firsts.items())
        findings.append(f"Dominated, so that another does better against every opponent: {pairs}.")
    for cycle in found["cycles"][:1]:
        more = f" There are {len(found['cycles']):,} such cycles." * (len(found["cycles"]) > 1)
        circle = "{first} beats {second}, which beats {third}, which beats {first}".format(**cycle)
        findings.append(f"A cycle: {circle}.{more}")
    return findings
