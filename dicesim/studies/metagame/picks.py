"""The Nash mix, the tiers and the cycles of the matchups."""

import dataclasses
import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dicesim.stats import intervals, nash
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures import game_tables
from dicesim.studies.figures.rows import Level
from dicesim.studies.kinds import MATCHUPS
from dicesim.studies.metagame import mixes
from dicesim.studies.plan.request import Setup
from dicesim.studies.results.findings import Finding, Rows, columns, estimate_in
from dicesim.studies.results.view import Shape, View
from dicesim.studies.run.balance_study import BalanceStudy, Found
from dicesim.studies.run.budget import Work
from dicesim.verbs.balancing import MetagameOptions
from dicesim.views.tables.table import RATE, Measure

_FEWEST_GAMES = 400
_SHARE_OF_THE_ALLOWANCE = 1 / 3
_PICKED = 0.005  # a smaller share of the mix counts as none
_MOST_CYCLES = 1_000


_CYCLE = (
    "A cycle: {subject[0]} beats {subject[1]}, which beats {subject[2]}, which beats {subject[0]}."
)
_VIEW = View(
    question="what will people pick?",
    tables={
        "table": Shape(
            ["entrant"],
            {
                "share": Measure(RATE, ""),
                "in_the_mix": Measure(RATE),
                "win_rate": Measure(RATE, "win_rate_"),
                "against_the_mix": Measure(RATE),
            },
        ),
        "dominated": Shape(
            ("entrant", "by"),
            {"least_gap": Measure(RATE)},
            title="Entrants that another always outdoes",
        ),
        "cycles": Shape(("first", "second", "third"), {"least_edge": Measure(RATE)}),
        "matchups": Shape(("entrant", "opponent"), {"win_rate": Measure(RATE, "")}),
    },
    sentences={
        "mix.one": "Everyone should pick {subject[0]}: no other choice does as well against it.",
        "mix.unsure": "These games do not settle the mix: it may lie anywhere among "
        "{subject:listed}.",
        "mix": "Players who counter each other settle on "
        "{subject:listed.{{0}} {{1:.0%}} ({{2:.0%}} to {{3:.0%}})}.",
        "tiers.one": "All are in one tier: no split of the overall rates is sure.",
        "tiers": "The tiers, best first: {subject:groups}.",
        "dominated": "Dominated, so that another does better against every opponent: "
        "{subject:listed.{{0}} (by {{1}})}.",
        "alone": "As the only one of its kind, {subject[0]} does best among {copies} copies of "
        "{subject[1]}: it wins {size:%}, where {fair:.0%} would be fair.",
        "cycle.one": _CYCLE,
        "cycle": _CYCLE + " There are {cycles:,} such cycles.",
    },
    plot="study_plots:metagame",
    remark="Share: of the mix that no pick beats. "
    "In the mix: how often it is in that of a resampled table.",
)


class Metagame(BalanceStudy[MetagameOptions]):
    name, view = "metagame", _VIEW
    takes_crowds = True

    def adjusted(self, setup: Setup) -> Setup:
        if self.game.play is None or not MATCHUPS.applies_to(self.game, MATCHUPS.players_in(setup)):
            raise self.refusal("it has no games between two seats that could pick differently")
        return dataclasses.replace(setup, kind=MATCHUPS.name)

    def prepare(self) -> None:
        self._names = list(
            dict.fromkeys(name for each in self.base.labels for name in each.entrants)
        )
        self._tables = len(self.base.cells) + len(mixes.mixed_tables(self.request))

    def find(self) -> Found:
        cost = self.cost_of(self.request.bots) / _SHARE_OF_THE_ALLOWANCE
        games = self.settle([Work(self.base.cells, self._tables, cost)], _FEWEST_GAMES)
        ((_, tallies),) = self.variants.tallies([self.base], games)
        self.warn_of(self.base, tallies)
        if game_tables.fair_share(tallies) == 1:
            raise self.refusal("all win or lose together")
        names, level = self._names, Level(self.confidence)
        pairs = self.base.rows("table", tallies, level)
        # Where a panel disagrees, its games tell only as much as fewer would.
        worth = max(1, round(games / max(row.main[1].widening for row in pairs) ** 2))
        mix = (mixes.of_crowds if self.request.players > 2 else mixes.of_pairs)(
            self, tallies, worth
        )
        edges, samples, shares, (low, high), *_ = mix
        low, high = np.minimum(low, shares), np.maximum(high, shares)  # but for the solver's noise
        overall = self.base.rows("overall", tallies, level)
        tiers = self._tiers(edges.sum(axis=1), samples.sum(axis=2))
        rows: Rows = [
            {"entrant": name, "tier": tiers[k]}
            | columns("share", Estimate(shares[k], low[k], high[k]))
            | {"in_the_mix": (mix.resampled[:, k] > _PICKED).mean()}
            | columns("win_rate", overall[k].main[1].estimate, "win_rate_")
            | {"against_the_mix": mix.against[k]}
            for k, name in enumerate(names)
        ]
        errors = samples.std(axis=0)
        found: dict[str, Rows] = {
            "table": sorted(rows, key=lambda row: -row["win_rate"]),
            "dominated": self._dominated(edges, errors),
            "cycles": self._cycles(edges, errors),
            "matchups": [row.keys | columns("win_rate", row.main[1].estimate) for row in pairs],
        }
        return found, [*_findings(found), *self._of_the_loner(tallies, mix.edges)]

    def _of_the_loner(self, tallies: Sequence[Any], edges: nash.Matrix) -> list[Finding]:
        """Its interval allows for its being picked as the largest."""
        level = Level(intervals.jointly(self.confidence, edges.size - len(edges)))
        best, fair = (
            self.base.rows("table", tallies, level)[edges.argmax()],
            1 / self.request.players,
        )
        rate, facts = best.main[1].estimate, {"copies": self.request.players - 1, "fair": fair}
        is_told = self.request.players > 2 and rate.low > fair
        return [Finding("alone", list(best.keys.values()), rate, facts=facts)] if is_told else []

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
        beats &= ~beats.T  # In a crowd, each of two may do well among the other.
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


def _findings(found: Mapping[str, Rows]) -> list[Finding]:
    rows, cycles = found["table"], found["cycles"]
    picks = sorted((row for row in rows if row["share"] > _PICKED), key=lambda row: -row["share"])
    if picks[0]["low"] > 1 - _PICKED:
        mix = Finding("mix", [picks[0]["entrant"]], verdict="one")
    elif all(row["low"] < _PICKED for row in rows):
        mix = Finding("mix", [r["entrant"] for r in rows if r["high"] > _PICKED], verdict="unsure")
    else:
        mix = Finding("mix", [(row["entrant"], *estimate_in(row, "share")) for row in picks])
    by_tier = itertools.groupby(rows, lambda row: row["tier"])
    tiers = [[row["entrant"] for row in own] for _, own in by_tier]
    findings = [mix, Finding("tiers", tiers, verdict="" if tiers[1:] else "one")]
    if clearest_last := sorted(found["dominated"], key=lambda row: row["least_gap"]):
        betters = {row["entrant"]: row["by"] for row in clearest_last}
        findings.append(Finding("dominated", list(betters.items())))
    if cycles:
        circle = [cycles[0][place] for place in ("first", "second", "third")]
        verdict, facts = "" if cycles[1:] else "one", {"cycles": len(cycles)}
        findings.append(Finding("cycle", circle, None, verdict, facts))
    return findings
