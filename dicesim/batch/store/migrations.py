"""Brings what an earlier release stored to the form that is read today.

Version 0.1.0 kept of a study's findings only their sentences, and of its rows only what a table
shows. All else is read back from those words, here and nowhere else.
"""

import re
from collections.abc import Callable
from typing import Any

from dicesim.stats.intervals import Estimate
from dicesim.studies.results.claims import Claim, gap_row
from dicesim.studies.results.findings import VERBATIM, Finding, Rows, estimate_in
from dicesim.studies.results.view import IS_RATE

Tables = dict[str, Rows]

_CLAIMS = {  # each with its sign, and whether it is slight
    r"(.+) and (.+) are within \S+ points of even": (0, False),
    r"the players win within .+": (0, False),
    r"the players win more often than not": (1, True),
    r"the players win less often than not": (-1, True),
    r"(.+) is within \S+ points of fair": (0, False),
    r"(.+) is too strong": (1, False),
    r"(.+) is too weak": (-1, False),
    r"(.+) is above fair": (1, True),
    r"(.+) is below fair": (-1, True),
    r"(.+) beats (.+)": (1, True),
}


def migrated(document: dict[str, Any]) -> dict[str, Any]:
    study = document["request"].get("study")
    if study is not None and "facts" not in document:
        document["facts"] = [Finding(VERBATIM, [text]).as_data() for text in document["findings"]]
        _BY_STUDY.get(study, lambda _: None)(document["tables"])
    if study in _CHALLENGED and "gains" not in document["tables"]:
        document["tables"]["gains"] = []
        _CHALLENGED[study](document["tables"])
    return document


def _name_the_claims(tables: Tables) -> None:
    for row in tables["table"]:
        row["claim"] = _claim_in(row["finding"]).code


def _claim_in(sentence: str) -> Claim:
    for pattern, (sign, is_slight) in _CLAIMS.items():
        if found := re.fullmatch(pattern, sentence):
            key = tuple(sorted(found.groups()))  # A pair's claim is that of the first by name.
            return Claim(key, sign if key == found.groups() else -sign, 0, is_slight)
    raise ValueError(f"its finding is unknown: {sentence}")


def _robustness(tables: Tables) -> None:
    def gap_of(row: dict[str, Any]) -> tuple[tuple[str, ...], Estimate]:
        claim = _claim_in(row["finding"])
        return claim.key, claim.oriented(estimate_in(row, "gap"))

    tables.setdefault("gaps", [gap_row(*gap_of(row)) for row in tables["table"]])
    for row in tables["trials"]:
        bot = row["trial"].removeprefix("bots=")
        row |= {"claim": _claim_in(row["finding"]).code, "bot": "" if bot == row["trial"] else bot}


def _tune(tables: Tables) -> None:
    for row in (*tables["table"], *tables["targets"]):
        column, _, subject = row["figure"].partition(" of ")
        row |= {"column": column, "subject": subject, IS_RATE: not column.startswith("mean")}


def _sensitivity(tables: Tables) -> None:
    for row in tables["effects"]:
        row[IS_RATE] = row["figure"] in ("win", "seat")


def _skill(tables: Tables) -> None:
    for row in tables["drama"]:
        row[IS_RATE] = row["figure"] != "lead_changes"


_BY_STUDY: dict[str, Callable[[Tables], None]] = {
    "robustness": _robustness,
    "tune": _tune,
    "sensitivity": _sensitivity,
    "skill": _skill,
}
# Those that look for better play, with what else they lack if they were stored before they did
_CHALLENGED: dict[str, Callable[[Tables], None]] = {
    "robustness": _name_the_claims,
    "tune": lambda _: None,
}
