"""How the table of `impact` is read: what is too strong, and what is dead."""

from collections.abc import Mapping
from typing import Any

from dicesim.stats import intervals
from dicesim.studies.results.findings import Finding, Rows, estimate_in
from dicesim.studies.results.view import Shape, View
from dicesim.views.tables.table import AMOUNT, EDGE, Measure

SELDOM = 0.005  # free uses in a game, under which a feature that is on offer is dead
OFTEN = 3  # uses in a game, from which a feature is taken for a basic move
HELPS, HURTS, DEAD, UNCLEAR = "helps", "hurts", "dead", "no clear effect"
NO_MOVE, NEVER_OFFERED = "not a move", "never on offer"
IS_BASIC, WIN_RATE = "is_basic", "win_rate"

# Of the way from a side's usual chance to a sure win: what one use gains, and what it surely does.
_DECISIVE, _SURELY = 0.75, 0.5
_DOMINANT, _OVER_THE_NEXT = 0.4, 2  # the loss: of the side's win rate, and times the next card's

Row = Mapping[str, Any]

_LOSS = "Without {subject[1]}, {subject[0]} loses {size:points}"
VIEW = View(
    question="what is too strong, and what is dead?",
    tables={
        "table": Shape(
            ("entrant", "feature"),
            {
                "loss": Measure(EDGE, ""),
                "uses": Measure(AMOUNT, "uses_"),
                "yields": Measure(AMOUNT),
            },
            internal=(IS_BASIC, WIN_RATE),
            hidden=["games"],
        )
    },
    sentences={
        "loss": _LOSS + ". It is used {uses:.2f} times a game.",
        "loss.most": _LOSS + ", the most of all. It is used {uses:.2f} times a game.",
        "decisive": "{subject[1]} all but wins the game: {subject[0]} uses it {uses:.2f} times a "
        "game, and loses {size:points} without it.",
        "no loss": "No ban clearly costs its side anything.",
        "no loss.cards": "No ban of a card clearly costs its side anything.",
        "basic": "Basic moves, which are no cards, and cost much to do without: {subject:listed}.",
        f"features.{HURTS}": "These bots do better without {subject:listed}: "
        "a trap, or they misplay it.",
        f"features.{DEAD}": "Dead, on offer but hardly ever chosen: {subject:listed}.",
        f"features.{NEVER_OFFERED}": "Never on offer: {subject:listed}.",
        f"features.{NO_MOVE}": "Counted but not banned, since no seat is free to choose them: "
        "{subject:listed}.",
    },
    plot="study_plots:impact",
    each="ban",
    remark="Loss: the win rate that the entrant loses when it alone may not use the feature. "
    "Uses and yields are for each game.",
)


def is_basic(row: Row) -> bool:
    return bool(row.get(IS_BASIC, row["uses"] >= OFTEN))


def is_decisive(row: Row) -> bool:
    """Whether a card all but wins the game when it is used."""
    if row["verdict"] != HELPS or is_basic(row) or row.get(WIN_RATE, 1) >= 1:
        return False
    # A side that wins anyway has no way to go.
    sure_win = row["uses"] * max(1 - row[WIN_RATE], 1 / 2)
    return bool(row["loss"] >= _DECISIVE * sure_win and row["low"] >= _SURELY * sure_win > 0)


def is_dominant(row: Row, table: Rows) -> bool:
    """Whether a side can hardly win without a card, as it can without any other.

    An entrant's own card is part of its strength, which its win rate tells of.
    """
    owners = {other["entrant"] for other in table if other["feature"] == row["feature"]}
    if len(owners) < len({other["entrant"] for other in table}):
        return False
    own = (r for r in table if r["entrant"] == row["entrant"] and r is not row and not is_basic(r))
    others = [r["loss"] for r in own if r["loss"] is not None]
    if row["verdict"] != HELPS or is_basic(row) or len(others) < 2:
        return False
    return bool(row["low"] >= max(_DOMINANT * row.get(WIN_RATE, 1), _OVER_THE_NEXT * max(others)))


def is_dead(uses: int, games: int, rows: int, confidence: float) -> bool:
    """Whether it is surely chosen that seldom, allowing for the other rows of its table."""
    level = intervals.jointly(confidence, rows)
    return intervals.strict_rate(min(1, uses / games), games, level).high < SELDOM


def findings_of(table: Rows, best: Rows) -> list[Finding]:
    """The `best` rows have been measured again."""
    cards = [row for row in table if not is_basic(row)] or table

    def of_the_loss(row: Row) -> Finding:
        others = (other for other in cards if other is not row and other["loss"] is not None)
        loss, rivals = estimate_in(row, "loss"), [estimate_in(other, "loss") for other in others]
        verdict = "most" if intervals.exceeds_all(loss, rivals) else ""
        kind, subject = "decisive" if is_decisive(row) else "loss", (row["entrant"], row["feature"])
        return Finding(kind, subject, loss, verdict, {"uses": row["uses"]})

    helping = [row for row in cards if row["verdict"] == HELPS]
    told = [row for row in helping if row in best] or helping[:1]
    basic = [row["feature"] for row in table if row not in cards and row["verdict"] == HELPS]
    findings = list(map(of_the_loss, told)) or [
        Finding("no loss", verdict="cards" if basic else "")
    ]
    name = "{entrant}'s {feature}" if len({row["entrant"] for row in table}) > 1 else "{feature}"
    for verdict in (HURTS, DEAD, NEVER_OFFERED, NO_MOVE):
        if names := [name.format(**row) for row in table if row["verdict"] == verdict]:
            findings.append(Finding("features", names, verdict=verdict))
    return [*findings, Finding("basic", list(dict.fromkeys(basic)))] if basic else findings
