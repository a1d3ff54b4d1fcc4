"""The weights with which the bots judge, and the resources with which each opens."""

from typing import NamedTuple

from dicesim.games.empire_of_dice.rules import (
    MAX_DIVISIONS,
    MAX_KINDS,
    MAX_REACH,
    RESOURCES,
    EmpireRules,
    UnitRow,
)
from dicesim.games.empire_of_dice.state import CONQUEST, GOLD, GOODS, NONE, TERRITORY, TREASURY
from dicesim.kit import Array, Record, array, new

OUT_OF_RANGE = 2 * MAX_REACH + 1  # steps


class Aim(Record):
    """What things are worth on the way to one victory. The unit is about one resource."""

    thrift: float  # a resource in hand
    income: float  # one more in each round to come
    flag: float
    troop: float  # a melee unit, for each round to come
    punch: float  # and for each hit that it deals in an attack
    gun: float  # a hit that a ranged unit will deal in each round
    escort: float  # against buying a ranged unit that cannot defend itself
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
    food_in_store: float  # that it keeps beyond the fares of a turn
    gold_in_store: float  # and before that
    food_needed: float  # in this turn
    gold_needed: float
    site_rough: float  # a tile beside a site, where open ground counts 1
    # The turn order, in Gold
    last_place: float
    last_word: float  # in a round in which somebody wins
    last_rounds: float  # that seem to be left, from which that counts
    first_defence: float  # times the chance that the own Capital falls
    first_assault: float  # where a rival's may
    bid_doubt: float  # the most by which it stops short
    # By kind: its hits by its divisions, and by its steps from a Capital how often they count there
    hits: Array[Array[float]] = array(MAX_KINDS, MAX_DIVISIONS + 1)
    reach: Array[Array[float]] = array(MAX_KINDS, OUT_OF_RANGE + 1)


# Fitted to the placeholders, by self-play.
WEIGHTS = {
    "lurking": 0.432,
    "looming": 0.378,
    "growth": 1.01,
    "recruits": 2.17,
    "killing": 3.02,
    "losing": 11.2,
    "denial": 2.81,
    "cutting": 31.4,
    "stranding": 4.36,
    "room": 0.106,
    "relief": 0.317,
    "food_in_store": 9.0,
    "gold_in_store": 2.0,
    "food_needed": 0.442,
    "gold_needed": 2.34,
    "site_rough": 0.23,
    "last_place": 0.0457,
    "last_word": 1.14,
    "last_rounds": 0.833,
    "first_defence": 1.61,
    "first_assault": 0.725,
    "bid_doubt": 2.17,
}
_VICTORIES = ("territory", "conquest", "treasury")
AIMS = {  # by victory
    "thrift": (0.125, 0.223, 1.01),
    "income": (0.306, 0.305, 1.3),
    "flag": (2.0, 0.993, 0.149),
    "troop": (8.95, 0.447, 0.338),
    "punch": (0.0523, 2.87, 0.116),
    "gun": (0.763, 1.26, 0.232),
    "escort": (5.0, 5.0, 5.0),
    "advance": (0.0139, 4.57, 0.0339),
    "siege": (0.188, 1.12, 0.0373),
    "safety": (24.0, 32.1, 27.6),
    "doubt": (1.05, 2.43, 0.964),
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
    for kind, row in enumerate(rules.units.values()):
        for divisions in range(MAX_DIVISIONS + 1):
            tastes.hits[kind][divisions] = divisions * row.attack / 6
        for steps in range(OUT_OF_RANGE + 1):
            tastes.reach[kind][steps] = _reach(row, steps, numbers["looming"])
    return tastes


def _reach(row: UnitRow, steps: int, looming: float) -> float:
    if row.role == "ranged":
        return 0.5 if steps <= row.range else 0.0  # It cannot take the tile.
    if steps <= row.steps:
        return 1 + 0.5 * (row.steps - steps) if row.moves_on else 1.0
    return looming if steps <= 2 * row.steps else 0.0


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
