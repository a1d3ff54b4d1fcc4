"""The numbers with which `greedy` judges. To destroy a plain unit is worth 1."""

from dicesim.games.dice_wars.decks import IN_THE_BOX
from dicesim.games.dice_wars.rules import DiceWarsRules
from dicesim.kit import Array, Record, array, new


class Tastes(Record):
    """A value counts as its share of a die's highest face.

    A card's *exposure* is the share of the rival's unplayed units that would beat it.
    """

    # An enemy unit that falls, beside the 1
    prey_value: float
    prey_hero: float
    prey_power: float
    prey_menace: float  # for its strength against the own units that stand
    prey_leader: float  # in a crowd, for each unit that its owner has more than the bot
    prey_crowd: float
    breaking: float  # a Shield
    breaking_value: float
    # An own unit that falls in an attack
    loss: float
    loss_value: float
    loss_hero: float
    loss_gear: float
    loss_exposure: float
    loss_lead: float  # for each unit that the bot has more than the rival
    loss_crowd: float
    # To field a unit, apart from its attack
    fielding: float
    field_value: float
    field_hero: float
    field_exposure: float
    field_unbeatable: float
    field_outmatched: float  # by an enemy that is left standing
    field_company: float  # for each that is already there
    field_last_place: float
    field_lead: float
    field_late: float  # once its pile is empty
    field_late_value: float
    field_few_rivals: float  # over the units that the rival has yet to play
    field_rivals_gear: float  # times its exposure, and the Powers that the rival has yet to play
    field_crowd: float
    field_crowd_value: float
    field_crowd_hero: float
    field_crowd_lead: float
    field_both: float  # for the second of two
    hunger: float  # for the chance to starve with the units that are left
    hunger_crowd: float
    last_unit: float
    last_unit_crowd: float
    # To attach gear, apart from the attack that it allows
    power: float
    power_value: float
    power_exposure: float  # of its host
    power_shielded: float
    power_crowd: float
    shield: float
    shield_value: float
    shield_holds: float  # for the share of the rival's unplayed units that cannot break it
    shield_exposure: float
    shield_host: float  # for the host's strength
    shield_outmatched: float
    shield_alone: float  # if no enemy is left standing
    shield_crowd: float
    gear_on_new: float
    gear_alike: float  # for two of a kind, which cannot both go on the best host
    gear_left: float  # for the share of its gear that is unplayed
    # Deck powers
    slay: float  # a factor on an enemy that its attacks would have left standing
    slay_spare: float  # and on one that they would have destroyed
    strip_power: float
    strip_shield: float
    from_pile: float  # gear or a unit that costs no card from hand
    tempo: float
    revive: float
    revive_value: float
    revive_crowd: float
    double: float  # a factor on the blow that a double would allow
    starving: float
    # To field a unit, by deck power: the own, and the rival's
    field_as: Array[float] = array(1 + len(IN_THE_BOX))
    field_against: Array[float] = array(1 + len(IN_THE_BOX))
    # The card that a double would bring out, by deck power
    hope: Array[float] = array(1 + len(IN_THE_BOX))
    hope_value: Array[float] = array(1 + len(IN_THE_BOX))
    hope_enemy: Array[float] = array(1 + len(IN_THE_BOX))  # if one is left to attack


# Fitted to the decks in the box, by self-play.
WEIGHTS = {
    "prey_value": 1.29,
    "prey_hero": 0.337,
    "prey_power": 0.559,
    "prey_menace": 0.159,
    "prey_leader": 0.138,
    "prey_crowd": -1.49,
    "breaking": 1.92,
    "breaking_value": 0.622,
    "loss": 0.795,
    "loss_value": 0.162,
    "loss_hero": 0.465,
    "loss_gear": 0.0319,
    "loss_exposure": -0.612,
    "loss_lead": 0.0372,
    "loss_crowd": 3.45,
    "fielding": 0.123,
    "field_value": -0.0163,
    "field_hero": -0.121,
    "field_exposure": -0.447,
    "field_unbeatable": 0.144,
    "field_outmatched": -0.461,
    "field_company": 0.0669,
    "field_last_place": -0.0506,
    "field_lead": 0.298,
    "field_late": -0.00481,
    "field_late_value": 0.0526,
    "field_few_rivals": -0.144,
    "field_rivals_gear": 0.198,
    "field_crowd": -2.22,
    "field_crowd_value": -6.29,
    "field_crowd_hero": 0.422,
    "field_crowd_lead": -0.0835,
    "field_both": -0.154,
    "hunger": -0.955,
    "hunger_crowd": -2.92,
    "last_unit_crowd": -0.294,
    "last_unit": -0.451,
    "power": 0.041,
    "power_value": 0.121,
    "power_exposure": 0.48,
    "power_shielded": 0.442,
    "power_crowd": -1.35,
    "shield": 0.257,
    "shield_value": 0.561,
    "shield_holds": 0.219,
    "shield_exposure": -0.232,
    "shield_host": 0.198,
    "shield_outmatched": -0.192,
    "shield_alone": 0.448,
    "shield_crowd": -1.8,
    "gear_on_new": 0.0464,
    "gear_alike": -0.407,
    "gear_left": 0.0989,
    "slay": 0.977,
    "slay_spare": 0.65,
    "strip_power": 0.434,
    "strip_shield": 0.0583,
    "from_pile": 0.277,
    "tempo": 0.00406,
    "revive": 1.26,
    "revive_value": 0.177,
    "revive_crowd": 4.5,
    "double": 1.28,
    "starving": -5.94,
}
BY_POWER = {
    "field_as_control": 0.109,
    "field_as_tempo": 0.416,
    "field_as_sustain": -0.121,
    "field_as_aggro": -0.39,
    "field_against_control": 0.153,
    "field_against_tempo": -0.133,
    "field_against_sustain": 0.152,
    "field_against_aggro": -0.127,
    "hope_control": 0.539,
    "hope_value_control": 0.648,
    "hope_enemy_control": 0.137,
    "hope_tempo": 0.0826,
    "hope_value_tempo": 0.721,
    "hope_enemy_tempo": 0.773,
    "hope_sustain": 1.39,
    "hope_value_sustain": 1.11,
    "hope_enemy_sustain": 0.682,
}
NUMBERS = WEIGHTS | BY_POWER


def tastes_of(rules: DiceWarsRules | None, **numbers: float) -> Tastes:
    tastes = new(Tastes)
    for name in WEIGHTS:
        setattr(tastes, name, numbers[name])
    for power, name in enumerate(IN_THE_BOX, start=1):
        for row in ("field_as", "field_against", "hope", "hope_value", "hope_enemy"):
            getattr(tastes, row)[power] = numbers.get(f"{row}_{name}", 0.0)
    return tastes
