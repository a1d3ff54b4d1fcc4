"""Finds the concerns in a result of any study that can show some."""

import math
from collections.abc import Iterator

from dicesim.reports import concerns
from dicesim.reports.concerns import Concern
from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies import runaway
from dicesim.studies.impact import reading as impact
from dicesim.studies.price import pricing
from dicesim.studies.results.answer import Answer
from dicesim.studies.results.findings import Rows, estimate_in
from dicesim.views.text.for_readers import at_point
from dicesim.views.text.words import in_words

_WEIGHT_OF_A_DEAD_CARD, _WEIGHT_OF_A_WRONG_PRICE, _WEIGHT_OF_A_RUNAWAY = 0.02, 0.025, 0.1
_ABOVE_ALL = 10  # A card that wins the game is the likely cause of whatever else is wrong.
_TABLES_THAT_PEOPLE_CHOOSE = {"players", "entrants"}


def is_judged(found: Answer) -> bool:
    if not found.is_tallied:
        return found.request["study"] in _BY_STUDY
    tables = () if found.kind.is_a_fight else found.points
    return any(concerns.balance_of(found, point).fair < 1 for point in tables)


def measures_of(found: Answer) -> list[Concern]:
    """All that was looked at. Of a sweep, at each of its points."""
    if not found.is_tallied:
        study = found.request["study"]
        return list(_BY_STUDY[study](found.tables["table"])) if study in _BY_STUDY else []
    confidence, measures = intervals.jointly(found.request["confidence"], len(found.points)), []
    for point in () if found.kind.is_a_fight else found.points:
        where = at_point(point.keys)
        for own in concerns.of_a_table(concerns.balance_of(found, point), confidence):
            moved = own._replace(key=(*own.key, where), headline=f"{own.headline} {where}")
            measures.append(moved if where else own)
    return measures


def of_the_game(found: Answer) -> list[Concern]:
    """Without those of a sweep that are true only of some of the rules that it tries."""
    measures = measures_of(found)
    if not found.varied:
        return measures
    by_thing: dict[tuple[str, ...], list[Concern]] = {}
    for concern in measures:
        by_thing.setdefault(concern.key[:-1], []).append(concern)
    if set(found.varied) <= _TABLES_THAT_PEOPLE_CHOOSE:
        return [max(own, key=lambda c: (bool(c.sign), c.weight)) for own in by_thing.values()]
    everywhere = (own for own in by_thing.values() if len({each.sign for each in own}) == 1)
    mildest = (min(own, key=lambda concern: concern.weight) for own in everywhere)
    return [
        c._replace(headline=f"{c.headline.removesuffix(f' {c.key[-1]}')}, even {c.key[-1]}")
        for c in mildest
    ]


def _of_the_features(table: Rows) -> Iterator[Concern]:
    offered: dict[str, Rows] = {}
    for row in (row for row in table if row["loss"] is not None):
        offered.setdefault(row["feature"], []).append(row)
    for feature, rows in offered.items():
        yield _as_dead(feature, rows)
        if not all(map(impact.is_basic, rows)):
            yield _as_strong(feature, rows, table)


def _whose(some: Rows, every: Rows) -> str:
    return f" for {', '.join(row['entrant'] for row in some)}" if len(some) < len(every) else ""


def _as_dead(feature: str, rows: Rows) -> Concern:
    dead = [row for row in rows if row["verdict"] == impact.DEAD]
    row = max(dead or rows, key=lambda each: each["uses"])
    uses = Estimate(row["uses"], row["uses_low"], row["uses_high"] or math.inf)
    is_forced = bool(dead) and row["uses"] >= impact.SELDOM
    return Concern(
        key=("", concerns.DEAD, feature),
        kind=concerns.DEAD,
        headline=f"{feature} is dead{_whose(dead, rows)}",
        figure=f"it is used {in_words(uses.times(100), 'times')} in 100 games",
        context=", but only when there is no other move"
        if is_forced
        else ", though it is on offer",
        weight=_WEIGHT_OF_A_DEAD_CARD * len(dead) / len(rows),
        gap=uses,
        sign=-bool(dead),
        is_right=not dead,
        is_forced=is_forced,
        cards=[(each["entrant"], feature) for each in dead],
    )


def _as_strong(feature: str, rows: Rows, table: Rows) -> Concern:
    decisive = list(filter(impact.is_decisive, rows))
    strong = decisive or [row for row in rows if impact.is_dominant(row, table)]
    row = max(strong or rows, key=lambda each: each["loss"])
    loss, who = estimate_in(row, "loss"), row["entrant"] if rows[1:] else "a player"
    fault = "all but wins the game" if decisive else "is too strong"
    return Concern(
        key=("", concerns.STRONG, feature),
        kind=concerns.STRONG,
        headline=f"{feature} {fault}{_whose(strong, rows)}",
        figure=f"without it, {who} loses {in_words(loss, 'points')} of win rate",
        context=f", though it is used only {row['uses']:.2g} times a game" if decisive else "",
        weight=_ABOVE_ALL * bool(decisive) + loss.value / (2 * row.get(impact.WIN_RATE, 0) or 1)
        if strong
        else 0,
        gap=loss,
        sign=int(bool(strong)),
        cards=[(each["entrant"], feature) for each in strong],
    )


def _of_the_prices(table: Rows) -> Iterator[Concern]:
    for row in (row for row in table if row["fair_price"] is not None):
        fair, price = estimate_in(row, "fair_price"), row["price"]
        gap = fair.shifted(-price)
        yield Concern(
            key=("", concerns.MISPRICED, row["item"]),
            kind=concerns.MISPRICED,
            headline=f"{row['item']} is {row['verdict']}",
            figure=f"it costs {price:g}, and its fair price is {in_words(fair, '')}",
            context="",
            weight=_WEIGHT_OF_A_WRONG_PRICE * (1 + abs(gap.value) / (1 + price + abs(fair.value))),
            gap=gap,
            sign={pricing.TOO_CHEAP: 1, pricing.TOO_DEAR: -1}.get(row["verdict"], 0),
            is_right=row["verdict"] == pricing.FAIR,
        )


def _of_the_leader(table: Rows) -> Iterator[Concern]:
    led = [row for row in table if row["games"]]
    for row in [*filter(runaway.runs_away, led), *led][:1]:
        rate = estimate_in(row, "leader_wins")
        yield Concern(
            key=("", concerns.RUNAWAY, row["after"]),
            kind=concerns.RUNAWAY,
            headline="the leader runs away",
            figure=f"after {row['after']} of the game, the leader goes on to win {in_words(rate)}",
            context=f", against a fair share of {row['fair_share']:.0%}",
            weight=_WEIGHT_OF_A_RUNAWAY,
            gap=rate.shifted(-row["fair_share"]),
            sign=int(runaway.runs_away(row)),
        )


_BY_STUDY = {"impact": _of_the_features, "price": _of_the_prices, "runaway": _of_the_leader}
