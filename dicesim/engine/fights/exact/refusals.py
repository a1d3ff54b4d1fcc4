"""Says why a fight has no exact odds, and what would give it some."""

from typing import Any

import numpy as np

from dicesim.engine.fights.exact.graph import ENDLESS
from dicesim.engine.fights.exact.plan import Plan
from dicesim.errors import InputError

_ROLL_IT = "Roll it instead, without --exact."
_UNMERGED = (
    "equal states cannot be merged here. They can in plain functions in a file or a notebook, "
    "whose variables are set before they roll, and whose loops are while, or for over a range "
    "or a row."
)
_ORDERED = (
    "these dice are read in order, so every order counts. If it does not matter, sort them first, "
    "or use sum, max, count_successes or keep_highest."
)
_UNSAVED = "Its states cannot be merged, since it holds something other than numbers and records."
_WAYS_OF_A_STATE = 2_000  # With more, the dice are to blame, and not the number of states.
_AT_ONCE = (
    "chance has too many ways here before any of it is used up. Roll or draw fewer at once, and "
    "keep only a total, or the few that keep_highest leaves."
)


def raw_bits(title: str) -> InputError:
    return InputError(f"{title} draws raw bits, which cannot be walked through. {_ROLL_IT}")


def endless(title: str) -> InputError:
    return InputError(f"{title} may never end, or goes on too long for exact odds. {_ROLL_IT}")


def too_large(title: str, graph: Any, plan: Plan) -> InputError:
    has_stalled = not graph["is_open"] and 1_000 * graph["ways"] + 10**7 < graph["work"]
    if graph["status"] == ENDLESS or has_stalled:
        return endless(title)
    return InputError(f"{title} is too large for exact odds. {_ROLL_IT}\n{_advice(graph, plan)}")


def _advice(graph: Any, plan: Plan) -> str:
    """For the place where most of the work went."""
    sites = np.asarray(graph["states"])["site"][: graph["state_count"]]
    states = np.bincount(sites[sites >= 0], minlength=len(graph["ways_from"]))
    busiest = int(graph["ways_from"].argmax())
    if busiest in plan.ordered:
        return plan.ordered[busiest][0].saying(_ORDERED)
    if busiest in plan.unmerged:
        return plan.unmerged[busiest].saying(_UNMERGED)
    if not busiest:
        return _UNSAVED
    if graph["ways_from"][busiest] > _WAYS_OF_A_STATE * states[busiest]:
        return plan.sites[busiest - 1].line.saying(_AT_ONCE)
    site = plan.sites[int(states.argmax()) - 1]
    for line, pool in plan.ordered.values():
        if pool in site.fields:
            return line.saying(_ORDERED)
    names = [name for name in site.variables if not name.startswith("_")]
    names += [field.name for field in site.fields]
    return site.line.saying(
        f"it reaches at least {states.max():,} states here, which differ in "
        f"{', '.join(dict.fromkeys(names)) or 'their dice'}. Try smaller sides, or keep less "
        "from one roll to the next."
    )
