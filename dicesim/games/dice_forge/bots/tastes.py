"""The weights with which the bots judge, and how each named strategy bends them."""

from dicesim.games.dice_forge.rules import DiceForgeRules
from dicesim.kit import Record, new


class Tastes(Record):
    """In points, or as factors. One that ends in `early` counts less as the rolls run out."""

    # A unit that a face will yield in rolls to come
    gold: float
    gold_early: float
    gold_with_hammer: float
    sun: float
    moon: float
    points: float
    glut: float  # the share by which a shard loses worth, for each that a blessing already brings
    # A unit in hand
    held_gold: float
    held_gold_early: float
    held_sun: float
    held_moon: float
    spill: float  # the share of a round's income for which room is left under the caps
    # Faces
    mirror: float
    ship_early: float
    triple: float
    focus: float  # for forging on the better die
    # Feats
    hammer_share: float  # of the gold to come, that would go to a hammer
    hammer: float
    hammering: float  # a unit on the track
    chest_early: float
    blessing: float
    ousting: float
    each_turn_minor: float
    each_turn_gain: float
    each_turn_paid: float
    bear: float
    satyrs: float
    minotaur: float
    boar: float
    token: float
    small_feat: float  # against one that costs under four shards


# Fitted to the default rules, by self-play.
GREEDY = {
    "gold": 0.237,
    "gold_early": 0.728,
    "gold_with_hammer": 0.511,
    "sun": 3.803,
    "moon": 1.553,
    "points": 1.0,
    "glut": 0.303,
    "held_gold": 0.165,
    "held_gold_early": 0.698,
    "held_sun": 2.038,
    "held_moon": 1.316,
    "spill": 1.327,
    "mirror": 1.978,
    "ship_early": 1.551,
    "triple": 0.359,
    "focus": 0.156,
    "hammer_share": 1.13,
    "hammer": 0.651,
    "hammering": 0.512,
    "chest_early": 3.017,
    "blessing": 0.702,
    "ousting": 0.515,
    "each_turn_minor": 0.563,
    "each_turn_gain": 1.29,
    "each_turn_paid": 1.904,
    "bear": 0.334,
    "satyrs": 0.571,
    "minotaur": 0.273,
    "boar": 1.256,
    "token": 0.225,
    "small_feat": 0.043,
}

# By name: the factors on greedy's weights.
STRATEGIES: dict[str, dict[str, float]] = {
    "greedy": {},
    "hammers": {"gold": 2.5, "gold_with_hammer": 1.6, "hammer": 2.5, "hammer_share": 1.4},
    "shards": {"sun": 1.4, "moon": 1.4, "glut": 0.5, "hammer": 0.3, "small_feat": 10},
    "points": {"points": 3.0},
    "reinforcements": {"each_turn_minor": 2.5, "each_turn_gain": 2.5, "each_turn_paid": 2.5},
}


def weights_of(strategy: str) -> dict[str, float]:
    return {name: weight * STRATEGIES[strategy].get(name, 1) for name, weight in GREEDY.items()}


def tastes_of(rules: DiceForgeRules, **weights: float) -> Tastes:
    tastes = new(Tastes)
    for name, weight in weights.items():
        setattr(tastes, name, weight)
    return tastes
