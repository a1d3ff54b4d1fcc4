"""The first lines of a report: is the game balanced, and how sure is that?"""

from collections.abc import Sequence

from dicesim.reports import concerns
from dicesim.reports.concerns import Concern
from dicesim.studies.figures.rows import Level
from dicesim.studies.results.answer import Answer
from dicesim.studies.results.claims import fair_margin
from dicesim.views.text.words import counted, in_words, listed

_SHARES = (concerns.ENTRANT, concerns.SEAT, concerns.EDGE)
_SERIOUS = 0.05  # a weight


def of_the_findings(worst: Concern, headline: str, count: int) -> str:
    opening = "It needs work" if worst.weight >= _SERIOUS else "It has no large fault"
    more = f" There {'is' if count == 2 else 'are'} {counted(count - 1, 'more finding')}."
    return f"{opening}. The worst problem: {headline}.{more if count > 1 else ''}"


def of_the_rest(found: Answer, measures: Sequence[Concern], *, has_findings: bool) -> list[str]:
    """What one table of games shows beside its findings, or could still hide."""
    point, level = found.points[0], Level(found.request["confidence"])
    rows = found.rows("table", point, level)
    if found.kind.is_a_fight and not point.labels[0].endings:
        means = (f"{row.keys['measure']} {row.main[1].estimate.value:,.2f}" for row in rows)
        return [f"A fight has no fair share to judge by. Its means: {', '.join(means)}."]
    if found.kind.is_a_fight:
        chances = (f"{row.keys['outcome']} {in_words(row.main[1].estimate)}" for row in rows)
        return [f"A fight has no fair share to judge by. Its outcomes: {', '.join(chances)}."]
    balance = concerns.balance_of(found, point)
    if balance.fair == 1:
        return [f"All win or lose together, and they win {in_words(rows[0].main[1].estimate)}."]
    lines = []
    if concerns.ranks_bots(balance):
        bots = listed(bot for labels in balance.labels for bot in labels.bots)
        lines.append(f"The entrants are the bots {bots}. How they rank is no fault of the game.")
    return lines + of_the_doubt(measures, has_findings=has_findings)


def of_the_doubt(measures: Sequence[Concern], *, has_findings: bool) -> list[str]:
    """An all-clear needs every share to be shown near fair."""
    shares = [each for each in measures if each.kind in _SHARES]
    if not shares or any(each.sign for each in shares):
        return []
    reach = max(shares, key=lambda each: max(each.gap.high, -each.gap.low))
    bound = max(reach.gap.high, -reach.gap.low)
    if not all(each.is_right for each in shares) and bound > fair_margin(reach.fair or 0.5):
        return [
            f"Too few games to tell if it is fair: {reach.key[0]} could still be "
            f"{100 * bound:.2g} points from a fair share."
        ]
    near = f"every entrant and seat is within {100 * bound:.2g} points of a fair share"
    return [f"The win rates are fair: {near}." if has_findings else f"It is balanced: {near}."]
