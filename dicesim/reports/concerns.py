"""What a result shows to be wrong with a game, in plain words and with its size."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dicesim.stats.intervals import Estimate
from dicesim.studies.figures.game_tables import unfinished_rate
from dicesim.studies.figures.rows import Level
from dicesim.studies.impact import DEAD, SELDOM, Impact
from dicesim.studies.results.answer import Answer
from dicesim.studies.results.claims import FIRST_SEAT, Balance, Claim
from dicesim.studies.results.findings import Rows
from dicesim.views.text.words import capitalised, in_words

UNFINISHED = ("", "unfinished")
FEW_UNFINISHED = 0.01  # the share of games that may be cut off without concern

_LOPSIDED = 0.1  # A pair that is nearer to even is part of a game's flavour.
_MOST_OF_A_KIND = 3  # too strong, too weak, lopsided or dead
_WEIGHT_OF_A_DEAD_CARD = 0.02


class Concern(NamedTuple):
    key: tuple[str, ...]  # the same for the same thing in another result
    kind: str
    headline: str
    figure: str  # such as "it wins 59.9% (59.6 to 60.2)"
    context: str  # what would be right
    weight: float  # as points of win rate in a game of two
    is_wrong: bool  # Else it is kept to compare with.
    is_right: bool = False  # shown to be so
    claim: Claim | None = None
    is_of_a_bot: bool = False
    is_forced: bool = False  # Of a dead card: its uses then say nothing of whether it is chosen.
    dead: Sequence[tuple[str, str]] = ()  # each entrant that leaves it, and the feature

    @property
    def size(self) -> str:
        return begun(f"{self.figure}{self.context}.")


def begun(text: str) -> str:
    """With a capital, unless it begins with a name."""
    is_ours = text.split()[0] in ("the", "it", "its", "seat", "games")
    return capitalised(text) if is_ours else text


def balance_of(found: Answer) -> Balance | None:
    """Of one table of whole games. A fight has no fair share, and a sweep has many tables."""
    if found.kind.is_a_fight or found.varied or not found.is_tallied:
        return None
    point, is_fixed = found.points[0], found.request["seating"] == "fixed"
    subjects = found.kind.subjects(point.labels[0])
    return Balance(found.kind, subjects, point.labels, point.tallies, is_fixed)


def measures_of(found: Answer) -> list[Concern]:
    """All that was looked at, the worst first."""
    measures = list(_features(found)) if found.view is Impact.view else []
    if balance := balance_of(found):
        confidence = found.request["confidence"]
        measures = [*_win_rates(balance, confidence), unfinished(balance, confidence)]
    return sorted(measures, key=lambda concern: -concern.weight)


def is_judged(found: Answer) -> bool:
    balance = balance_of(found)
    return found.view is Impact.view or (balance is not None and balance.fair < 1)


def worst_of(measures: Sequence[Concern]) -> tuple[list[Concern], int]:
    """A few of each kind, and how many are left out."""
    wrong = [concern for concern in measures if concern.is_wrong]
    kept = [
        concern
        for k, concern in enumerate(wrong)
        if sum(other.kind == concern.kind for other in wrong[:k]) < _MOST_OF_A_KIND
    ]
    return kept, len(wrong) - len(kept)


def _win_rates(balance: Balance, confidence: float) -> Iterator[Concern]:
    fair, claims = balance.fair, {claim.key: claim for claim in balance.claims(confidence)}
    for key, gap in balance.gaps(Level(confidence)).items() if fair < 1 else ():
        claim = claims.get(key)
        sign = claim.sign if claim else 0
        headline, weight = claim.text if claim else "", abs(gap.value) / (2 * fair)
        context = f", where {100 * fair:.3g}% would be fair"
        kind, figure = f"entrant {sign}", f"{key[0]} wins {in_words(gap.shifted(fair))}"
        if len(key) == 2:
            first, second = key[::-1] if sign < 0 else key
            rate = (claim.oriented(gap) if claim else gap).shifted(0.5)
            kind, figure = "pair", f"{first} wins {in_words(rate)} of its games against {second}"
            context, weight, sign = (
                "",
                abs(gap.value) / 4,
                sign if abs(gap.value) >= _LOPSIDED else 0,
            )
        elif key == (FIRST_SEAT,):
            kind, figure = "seat", f"its edge is {in_words(gap, 'points', signed=True)}"
            context = " of win rate over the mean seat"
        if key == (FIRST_SEAT,) or (len(key) == 1 and balance.subjects == "seats"):
            headline = f"{key[0]} {'has an advantage' if sign > 0 else 'is at a disadvantage'}"
        is_right = bool(claim and not claim.sign)
        is_wrong = bool(sign and claim and not claim.is_echo)
        concern = Concern(key, kind, headline, figure, context, weight, is_wrong, is_right, claim)
        yield (
            concern if kind == "seat" or balance.subjects == "seats" else _fairly(concern, balance)
        )


def _fairly(concern: Concern, balance: Balance) -> Concern:
    """An entrant's win rate may be owed to its bot or its seat."""
    players = {
        pair for each in balance.labels for pair in zip(each.entrants, each.bots, strict=False)
    }
    context = concern.context
    if balance.has_fixed_seats and any(bot for _, bot in players):
        context += ". Seats are fixed, so this includes the worth of its seat"
    if len({bot for _, bot in players}) < 2:
        return concern._replace(context=context)
    if any(entrant != bot for entrant, bot in players):
        return concern._replace(context=f"{context}. The bots differ, so this includes theirs")
    headline, claim = concern.headline, concern.claim
    if claim and claim.sign and len(claim.key) == 1:
        headline = f"{claim.key[0]} is {'ahead' if claim.sign > 0 else 'behind'}"
    context += ". This compares ways of playing, not parts of the game"
    return concern._replace(
        headline=f"the bot {headline}", context=context, weight=concern.weight / 4, is_of_a_bot=True
    )


def unfinished(balance: Balance, confidence: float) -> Concern:
    rate = unfinished_rate(balance.labels, balance.tallies, Level(confidence))
    figure, context = f"{in_words(rate)} of the games are cut off", ", and their wins are split"
    verdicts = rate.low > FEW_UNFINISHED, rate.high < FEW_UNFINISHED
    return Concern(UNFINISHED, "", "games do not finish", figure, context, rate.value, *verdicts)


def _features(found: Answer) -> Iterator[Concern]:
    """One that only some entrants leave is named with them."""
    offered: dict[str, Rows] = {}
    for row in (row for row in found.tables["table"] if row["loss"] is not None):
        offered.setdefault(row["feature"], []).append(row)
    for feature, rows in offered.items():
        dead = [row for row in rows if row["verdict"] == DEAD]
        row = max(dead or rows, key=lambda each: each["uses"])
        uses = Estimate(
            100 * row["uses"], 100 * row["uses_low"], 100 * (row["uses_high"] or math.inf)
        )
        is_forced = bool(dead) and row["uses"] >= SELDOM
        whose = f" for {', '.join(r['entrant'] for r in dead)}" if len(dead) < len(rows) else ""
        yield Concern(
            key=("", "feature", feature),
            kind="dead",
            headline=f"{feature} is dead{whose}",
            figure=f"it is used {in_words(uses, 'times')} in 100 games",
            context=", but only when there is no other move"
            if is_forced
            else ", though it is on offer",
            is_forced=is_forced,
            weight=_WEIGHT_OF_A_DEAD_CARD * len(dead) / len(rows),
            is_wrong=bool(dead),
            is_right=not dead,
            dead=[(each["entrant"], feature) for each in dead],
        )
