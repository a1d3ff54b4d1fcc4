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
    sun_early: float
    moon: float
    moon_early: float
    points: float
    glut: float  # the share by which a shard loses worth, for each that a blessing already brings
    moon_glut: float
    # A unit in hand
    held_gold: float
    held_gold_early: float
    held_sun: float
    held_sun_early: float
    held_moon: float
    held_moon_early: float
    last_gold: float  # a factor, where one turn is left
    last_sun: float
    last_moon: float
    spill: float  # the share of a round's income for which room is left under the cap of sun
    spill_gold: float
    spill_moon: float
    spilled: float  # the share of its worth that a unit has above that room
    # Faces
    mirror: float  # a factor on what it can expect to copy
    mirror_early: float
    ship_early: float
    triple: float
    focus: float  # for forging on the better die
    offering: float  # a factor, against a feat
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
    last_card: float  # for each point that it takes out of the rivals' reach


# Fitted to the default rules, by self-play.
GREEDY = {
    "gold": 0.187,
    "gold_early": 0.854,
    "gold_with_hammer": 0.451,
    "sun": 3.76,
    "sun_early": 0.398,
    "moon": 1.73,
    "moon_early": 0.279,
    "points": 1.18,
    "glut": 0.797,
    "moon_glut": 0.776,
    "held_gold": 0.158,
    "held_gold_early": 0.734,
    "held_sun": 1.97,
    "held_sun_early": 0.266,
    "held_moon": 1.42,
    "held_moon_early": 0.189,
    "last_gold": 1.21,
    "last_sun": 1.01,
    "last_moon": 1.15,
    "spill": 1.44,
    "spill_gold": 1.17,
    "spill_moon": 1.38,
    "spilled": 0.234,
    "mirror": 0.565,
    "mirror_early": 0.49,
    "ship_early": 1.94,
    "triple": 0.36,
    "focus": 0.195,
    "offering": 0.978,
    "hammer_share": 1.14,
    "hammer": 0.876,
    "hammering": 0.521,
    "chest_early": 2.72,
    "blessing": 0.778,
    "ousting": 0.944,
    "each_turn_minor": 0.684,
    "each_turn_gain": 1.53,
    "each_turn_paid": 1.18,
    "bear": 0.282,
    "satyrs": 0.757,
    "minotaur": 0.488,
    "boar": 1.04,
    "token": 0.184,
    "small_feat": 0.0248,
    "last_card": 0.0346,
}

# By name: the factors on greedy's weights.
STRATEGIES: dict[str, dict[str, float]] = {
    "greedy": {},
    "hammers": {"gold": 5.5, "gold_with_hammer": 1.6, "hammer": 2.5, "hammer_share": 1.4},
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
