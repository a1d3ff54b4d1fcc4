"""Brings what an earlier release stored to the form that is read today."""

import re

from dicesim.stats.intervals import Estimate
from dicesim.studies.results.findings import Rows
from dicesim.studies.robustness import gap_row

_SUBJECTS = (
    r"(.+) and (.+) are within \S+ points of even",
    r"(the players) win .+",
    r"(.+) is (?:too strong|too weak|above fair|below fair|within \S+ points of fair)",
    r"(.+) beats (.+)",
)


def gaps_from(findings: Rows) -> Rows:
    """Version 0.1.0 stored the gaps of `robustness` only under the sentences of its findings."""
    gaps = []
    for row in findings:
        matches = (re.fullmatch(pattern, row["finding"]) for pattern in _SUBJECTS)
        for subject in [match.groups() for match in matches if match][:1]:
            key, gap = tuple(sorted(subject)), Estimate(row["gap"], row["low"], row["high"])
            is_turned = key != subject  # A pair's gap is that of the first by name.
            gaps.append(
                gap_row(key, Estimate(-gap.value, -gap.high, -gap.low) if is_turned else gap)
            )
    return gaps
