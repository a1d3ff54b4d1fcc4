"""The weights with which the bots judge, and the resources with which each opens."""

from typing import NamedTuple

from dicesim.games.empire_of_dice.rules import RESOURCES, EmpireRules
from dicesim.games.empire_of_dice.state import CONQUEST, GOLD, GOODS, NONE, TERRITORY, TREASURY
from dicesim.kit import Array, Record, array, new


class Aim(Record):
    """What things are worth on the way to one victory. The unit is about one resource."""

    thrift: float  # a resource in hand
    income: float  # one more in each round to come
    flag: float
    troop: float  # a melee unit, for each round to come
    punch: float  # and for each hit that it deals in an attack
    gun: float  # a hit that a ranged unit will deal in each round
    advance: float  # a step towards the weakest rival's Capital
    siege: float  # a division of its guard
    safety: float  # the own Capital
    doubt: float  # greedy's factor on the rounds that this victory seems to need


class Tastes(Record):
    goal: int  # NONE for whichever is nearest
    opening: Array[int] = array(GOODS)
    aims: Array[Aim] = array(3)  # by goal
    lurking: float  # the danger from units that are not yet built
    looming: float  # the share of its danger that a unit has when two moves away
    growth: float  # income that is still to be gained
    recruits: float  # melee units that are still to be built
    killing: float  # a rival's loss, against its price
    losing: float  # an own loss
    denial: float  # a flag taken from a rival
    cutting: float  # a rival's flag or unit that is cut off
    stranding: float  # ending a move out of supply
    room: float  # each free tile beside a unit
    relief: float  # the share of a new guard's price that counts against leaving the Capital
    food: float  # in store
    gold: float


# Fitted to the placeholders, by self-play.
WEIGHTS = {
    "lurking": 0.305,
    "looming": 0.224,
    "growth": 2.081,
    "recruits": 1.438,
    "killing": 1.221,
    "losing": 1.421,
    "denial": 2.585,
    "cutting": 4.017,
    "stranding": 2.775,
    "room": 0.194,
    "relief": 0.336,
    "food": 1.305,
    "gold": 0.569,
}
_VICTORIES = ("territory", "conquest", "treasury")
AIMS = {  # by victory
    "thrift": (0.201, 0.333, 0.549),
    "income": (0.512, 0.452, 1.059),
    "flag": (4.243, 0.947, 0.266),
    "troop": (4.324, 0.383, 0.302),
    "punch": (0.164, 1.376, 0.082),
    "gun": (1.08, 0.711, 0.24),
    "advance": (0.034, 2.408, 0.024),
    "siege": (0.311, 3.311, 0.111),
    "safety": (76.671, 37.243, 68.268),
    "doubt": (0.447, 1.708, 1.751),
}
NUMBERS = WEIGHTS | {
    f"{victory}_{key}": AIMS[key][goal] for goal, victory in enumerate(_VICTORIES) for key in AIMS
}


class Strategy(NamedTuple):
    goal: int
    # What its opening resources are for, in order: w a worker, l a level, m the cheapest melee
    # unit, s the strongest, r the cheapest ranged unit, f the strongest's
    # fuel for a step. It takes what it can afford of them.
    opening: str


STRATEGIES = {
    "greedy": Strategy(NONE, "wlmsff"),
    "expander": Strategy(TERRITORY, "mmwl"),
    "hoarder": Strategy(TREASURY, "wlwrm"),
    "raider": Strategy(CONQUEST, "sffsffff"),
}


def tastes_of(name: str, rules: EmpireRules, **numbers: float) -> Tastes:
    tastes = new(Tastes)
    tastes.goal = STRATEGIES[name].goal
    for key in WEIGHTS:
        setattr(tastes, key, numbers[key])
    for key in AIMS:
        for goal, victory in enumerate(_VICTORIES):
            setattr(tastes.aims[goal], key, numbers[f"{victory}_{key}"])
    for good, amount in enumerate(_opening(rules, STRATEGIES[name].opening)):
        tastes.opening[good] = amount
    return tastes


def _opening(rules: EmpireRules, wishes: str) -> list[int]:
    by_price = sorted(rules.units.values(), key=lambda row: sum(row.amounts))
    melee, ranged, workers = (
        [r for r in by_price if r.role == role] for role in ("melee", "ranged", "worker")
    )
    strongest = sorted(melee, key=lambda row: -row.attack * row.divisions * row.steps)
    rows = {"w": workers, "m": melee, "s": strongest, "r": ranged}
    prices = {letter: rows[letter][0].amounts for letter in rows if rows[letter]}
    prices["l"] = [rules.level_gold if good == GOLD else 0 for good in range(GOODS)]
    if strongest:
        best = strongest[0]
        prices["f"] = [best.step_cost if name == best.step_resource else 0 for name in RESOURCES]
    taken = [0] * GOODS
    for price in (prices[wish] for wish in wishes * rules.max_each if wish in prices):
        if sum(taken) + sum(price) <= rules.starting_resources:
            taken = [held + more for held, more in zip(taken, price, strict=True)]
    return taken
