"""What a result shows to be wrong with a game, in plain words and with its size."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dicesim.stats import intervals
from dicesim.stats.intervals import Estimate
from dicesim.studies.figures.game_tables import unfinished_rate
from dicesim.studies.figures.rows import Level
from dicesim.studies.results.answer import Answer, Point
from dicesim.studies.results.claims import FIRST_SEAT, HOLDS, Balance, Claim, Key
from dicesim.views.text.words import capitalised, in_words

# Kinds
ENTRANT, SEAT, EDGE, PAIR, GROUP = "entrant", "seat", "edge", "pair", "group"
UNFINISHED, RUNAWAY, STRONG, DEAD, MISPRICED = "unfinished", "runaway", "strong", "dead", "price"

FEW_UNFINISHED = 0.01  # the share of games that may be cut off without concern
MARGIN = 0.02  # of a group's share

_LOPSIDED = 0.1  # A pair that is nearer to even is part of a game's flavour.
_MOST_OF_A_KIND = {SEAT: 1, GROUP: 2}
_USUALLY_AT_MOST = 3
_SMALLEST_SHARE = 1 / 8  # Among more entrants, a point of win rate weighs no more than among 8.


class Concern(NamedTuple):
    key: tuple[str, ...]  # the same for the same thing in another result
    kind: str
    headline: str
    figure: str  # such as "it wins 59.9% (59.6 to 60.2)"
    context: str  # what would be right
    weight: float  # as points of win rate in a game of two
    gap: Estimate  # from what would be right
    sign: int  # of that gap, if it is wrong. Else 0, and it is kept to compare with.
    fair: float = 0  # the figure that would be right
    is_right: bool = False  # shown to be so
    claim: Claim | None = None
    is_forced: bool = False  # Of a dead card: its uses then say nothing of whether it is chosen.
    cards: Sequence[tuple[str, str]] = ()  # each entrant that it is true of, and the feature

    @property
    def size(self) -> str:
        return begun(f"{self.figure}{self.context}.")


def begun(text: str) -> str:
    """With a capital, unless it begins with a name."""
    ours = ("the", "it", "its", "seat", "games", "without", "alone", "after", "how", "with")
    return capitalised(text) if text.split()[0].rstrip(",") in ours else text


def balance_of(found: Answer, point: Point) -> Balance:
    subjects = found.kind.subjects(point.labels[0])
    is_fixed = found.request["seating"] == "fixed"
    return Balance(found.kind, subjects, point.labels, point.tallies, is_fixed)


def worst_of(measures: Sequence[Concern]) -> tuple[list[Concern], int]:
    """A few of each kind, the worst first, and how many are left out."""
    wrong = sorted((c for c in measures if c.sign), key=lambda concern: -concern.weight)
    kept: list[Concern] = []
    for concern in wrong:
        alike = [k for k in kept if k.kind == concern.kind]
        alike = [k for k in alike if k.kind != ENTRANT or k.sign == concern.sign]
        if len(alike) < _MOST_OF_A_KIND.get(concern.kind, _USUALLY_AT_MOST):
            kept.append(concern)
    return kept, len(wrong) - len(kept)


def ranks_bots(balance: Balance) -> bool:
    """Whether its entrants are nothing but ways of playing."""
    players = _players(balance)
    return len({bot for _, bot in players}) > 1 and all(name == bot for name, bot in players)


def _players(balance: Balance) -> set[tuple[str, str]]:
    return {pair for own in balance.labels for pair in zip(own.entrants, own.bots, strict=False)}


def of_a_table(balance: Balance, confidence: float) -> list[Concern]:
    """All that was looked at in its games."""
    rates = [*_win_rates(balance, confidence), *_loners(balance, confidence)]
    rates = [each for each in rates if each.kind == EDGE or not ranks_bots(balance)]
    return [*rates, *_groups(balance, confidence), _unfinished(balance, confidence)]


def _weight(gap: Estimate, fair: float) -> float:
    return abs(gap.value) / (2 * max(fair, _SMALLEST_SHARE))


def _would_be_fair(fair: float) -> str:
    return f", where {100 * fair:.3g}% would be fair"


def _win_rates(balance: Balance, confidence: float) -> Iterator[Concern]:
    fair, claims = balance.fair, {claim.key: claim for claim in balance.claims(confidence)}
    gaps = balance.gaps(Level(confidence)) if fair < 1 else {}
    for key, gap in gaps.items():
        claim = claims.get(key)
        concern = Concern(
            key=key,
            kind=ENTRANT,
            headline=claim.text if claim else "",
            figure=f"{key[0]} wins {in_words(gap.shifted(fair))}",
            context=_would_be_fair(fair) + _owed_to(balance),
            weight=_weight(gap, fair),
            gap=gap,
            sign=claim.sign if claim and not claim.is_echo else 0,
            fair=fair,
            is_right=bool(claim and not claim.sign),
            claim=claim,
        )
        if len(key) == 2:
            yield _as_a_pair(concern, _owed_to(balance))
        elif key == (FIRST_SEAT,) or balance.subjects == "seats":
            yield _as_a_seat(concern, gaps)
        else:
            yield concern


def _as_a_pair(concern: Concern, context: str) -> Concern:
    (first, second), gap = concern.key, concern.gap
    if concern.sign < 0:
        first, second, gap = second, first, gap.times(-1)
    return concern._replace(
        kind=PAIR,
        figure=f"{first} wins {in_words(gap.shifted(0.5))} of its games against {second}",
        context=context,
        weight=abs(gap.value) / 4,
        sign=concern.sign if abs(gap.value) >= _LOPSIDED else 0,
        fair=0.5,
    )


def _as_a_seat(concern: Concern, gaps: dict[Key, Estimate]) -> Concern:
    (name,), gap, fair = concern.key, concern.gap, concern.fair
    headline = f"{name} {'has an advantage' if gap.value > 0 else 'is at a disadvantage'}"
    if name == FIRST_SEAT:
        figure = f"its edge is {in_words(gap, 'points', signed=True)}"
        context = " of win rate over the mean seat"
        return concern._replace(
            kind=EDGE, headline=headline, figure=figure, context=context, fair=0
        )
    rates = ", ".join(f"{own.value + fair:.1%}" for own in gaps.values())
    every = f". The seats win {rates}" if len(gaps) > 2 else ""
    return concern._replace(kind=SEAT, headline=headline, context=_would_be_fair(fair) + every)


def _owed_to(balance: Balance) -> str:
    """An entrant's win rate may be owed to its bot or its seat."""
    bots, words = {bot for _, bot in _players(balance)}, ""
    if balance.has_fixed_seats and any(bots):
        words += ". Seats are fixed, so this includes the worth of its seat"
    return f"{words}. The bots differ, so this includes theirs" if len(bots) > 1 else words


def _loners(balance: Balance, confidence: float) -> Iterator[Concern]:
    shown = balance.rows("table", Level(confidence)) if balance.is_crowded else []
    level, fair = Level(intervals.jointly(confidence, max(1, len(shown))), True), balance.fair
    for row, sure in zip(shown, balance.rows("table", level) if shown else (), strict=True):
        (first, second), rate = row.keys.values(), row.main[1].estimate
        is_wrong = sure.main[1].estimate.low > fair and rate.value - fair >= _LOPSIDED
        if first != second:
            yield Concern(
                key=(first, second, "alone"),
                kind=PAIR,
                headline=f"{first} preys on a table of {second}",
                figure=f"alone among copies of {second}, {first} wins {in_words(rate)}",
                context=_would_be_fair(fair),
                weight=_weight(rate.shifted(-fair), fair) / 4,
                gap=rate.shifted(-fair),
                sign=int(is_wrong),
                fair=fair,
            )


def _groups(balance: Balance, confidence: float) -> Iterator[Concern]:
    groups = {} if balance.kind.is_paired else balance.labels[0].groups
    level = Level(intervals.jointly(confidence, max(1, len(groups))), strict=True)
    for group, members in groups.items():
        column = f"{group}_share"
        shown, sure = (
            balance.rows("summary", k)[0].figures.get(column) for k in (Level(confidence), level)
        )
        if shown and sure and shown.fair and shown.fair < 1 and members[1:]:
            gap, name = shown.estimate.shifted(-shown.fair), group.replace("_", " ")
            claim = Claim((column,), 1 if gap.value > 0 else -1, MARGIN)
            is_wrong = claim.verdict(sure.estimate.shifted(-shown.fair)) == HOLDS
            yield Concern(
                key=("", GROUP, column),
                kind=GROUP,
                headline=f'the group "{name}" wins too {"often" if gap.value > 0 else "seldom"}',
                figure=f"its {len(members):,} members win {in_words(shown.estimate)} of the games",
                context=_would_be_fair(shown.fair),
                weight=2 * abs(gap.value),
                gap=gap,
                sign=claim.sign if is_wrong else 0,
                fair=shown.fair,
            )


def _unfinished(balance: Balance, confidence: float) -> Concern:
    rate = unfinished_rate(balance.labels, balance.tallies, Level(confidence))
    return Concern(
        key=("", UNFINISHED),
        kind=UNFINISHED,
        headline="games do not finish",
        figure=f"{in_words(rate)} of the games are cut off",
        context=", and their wins are split",
        weight=rate.value,
        gap=rate,
        sign=int(rate.low > FEW_UNFINISHED),
        is_right=rate.high < FEW_UNFINISHED,
    )
