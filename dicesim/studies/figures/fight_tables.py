"""Turns the tally of a fight, or its exact odds, into the rows of a result's tables."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.fights.fight_loop import FightTally
from dicesim.engine.play.pairs import Address
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures.rows import Figure, Level, Row, mean_figure
from dicesim.studies.plan.cells import Labels
from dicesim.views.tables.table import AMOUNT, CHANGE

# Begins the address of a figure for which twin games keep no differences.
UNPAIRED = "unpaired"


class ExactOdds(NamedTuple):
    """Stands in for the tally of a fight that was worked out."""

    chances: Sequence[float]
    amounts: Mapping[tuple[int, int], float]  # as in a `FightTally`
    games: int = 0
    digest: int = 0


def rows_of(
    name: str, labels: Labels, tally: FightTally | ExactOdds, level: Level, *, whole: bool
) -> list[Row]:
    weights = tally.chances if isinstance(tally, ExactOdds) else tally.counts
    parts = np.split(np.asarray(weights), np.cumsum(labels.facets[:-1]))
    outcomes, *amounts = (part.tolist() for part in parts)
    measures = {
        name: dict(enumerate(own)) for name, own in zip(labels.measures, amounts, strict=True)
    }
    for place, number in enumerate(labels.numbers):
        own = {k: weight for (at, k), weight in sorted(tally.amounts.items()) if at == place}
        measures[number] = own or {0: 0}  # before any fight is rolled

    def chance(weight: float, address: Address) -> dict[str, Figure]:
        found = level.rate(weight / tally.games, tally.games) if tally.games else _exactly(weight)
        return {"probability": Figure(found, tally.games, ((0, address),))}

    if name == "summary":
        return [Row({}, _means(labels, measures, tally.games, level))] if measures else []
    if name == "distribution":
        return [
            Row({"measure": measure, "amount": k}, chance(weight, ("amounts", measure, k)))
            for measure in measures
            for k, weight in measures[measure].items()
            if weight or whole
        ]
    if not labels.endings:
        means = zip(measures, _means(labels, measures, tally.games, level).values(), strict=True)
        return [Row({"measure": measure}, {"mean": mean}) for measure, mean in means]
    return [
        Row({"outcome": outcome}, chance(outcomes[k], ("endings", k)))
        for k, outcome in enumerate(labels.endings)
    ]


def _exactly(value: float) -> Estimate:
    return Estimate(value, value, value)


def _beyond(seen: Mapping[int, float]) -> tuple[int, int]:
    """Bounds for a number that has none: as far again, each way, as the amounts that were seen."""
    least, most = min(seen), max(seen)
    return least - max(1, most - least), most + max(1, most - least)


def _means(
    labels: Labels, measures: dict[str, dict[int, Any]], games: int, level: Level
) -> dict[str, Figure]:
    figures = {}
    for name, weights in measures.items():
        total, squares = (sum(w * k**power for k, w in weights.items()) for power in (1, 2))
        parts = ((0, ("mean", name)),)
        if name in labels.numbers and not games:  # The chances have 13 digits.
            total = float(f"{total:.12g}")
        bounds = _beyond(weights) if name in labels.numbers else (0, len(weights) - 1)
        figures[f"mean_{name}"] = (
            mean_figure((total, squares), games, parts, bounds, level)
            if games
            else Figure(_exactly(total), 0, parts, unit=AMOUNT)
        )
    means = [figure.estimate for figure in figures.values()]
    for name, (constant, *factors) in labels.sums.items():
        value = constant + sum(f * mean.value for f, mean in zip(factors, means, strict=True))
        # Margins add up whatever the measures have to do with each other.
        arm = sum(abs(f) * mean.margin for f, mean in zip(factors, means, strict=True))
        estimate = Estimate(value, value - arm, value + arm)
        unit = CHANGE if min(factors, default=0) < 0 < max(factors) else AMOUNT
        figures[f"mean_{name}"] = Figure(estimate, games, ((0, (UNPAIRED, name)),), unit=unit)
    return figures
