"""The numbers with which `greedy` judges. Unless a comment says otherwise, they are in damage."""

from dicesim.games.dice_throne import tokens
from dicesim.games.dice_throne.rules import DiceThroneRules
from dicesim.kit import Array, Record, array, new
from dicesim.kit.bits import has

# What a card can do to dice. The first four are in the order of TO_ANY and its like.
AIDS = ("set", "six", "copy", "step", "reroll", "spoil", "attempt", "defence_attempt")
SET, SIX, COPY, STEP, REROLL, SPOIL, ATTEMPT, DEFENCE_ATTEMPT = range(len(AIDS))


class Tastes(Record):
    tokens: Array[float] = array(tokens.COUNT)  # to its holder
    aids: Array[float] = array(len(AIDS))  # what such a card is expected to bring, if it is kept
    second_die: float  # the share that it adds to change one more
    # Time
    pace: float  # of health, in a round
    comeback: float  # the share of the gap in health by which the game is expected to go on longer
    short_run: float  # the turns in which a CP, a card or a token pays off
    long_run: float  # and a token that stays
    # CP and cards
    cp: float
    cp_glut: float  # the share by which it loses worth, for each that is held
    cp_in_reserve: float  # times as much, while a card in hand cannot be paid for
    cp_that_hits: float  # a factor on the damage that it adds in a turn
    spent_that_hits: float  # the same, for one that is spent
    card_that_hits: float  # for a card that is drawn, and can be sold
    aids_that_hit: float  # and for a card that changes dice
    cp_growth: float  # in a turn, of a hero whose damage grows with it
    rivals_cp: float
    card: float
    rivals_card: float
    offence_upgrade: float  # a factor on what it adds in each turn
    defence_upgrade: float
    passive_upgrade: float  # in each turn
    patience: float  # the share of its gain that a card keeps by being held
    blow: float  # that a card is held to guard against
    usual_blow: float
    shadows_kept: float  # what a card that gives them is held for
    kept_run: float  # the turns in which a card that is kept finds its use
    removal: float  # that a card is held to take
    transfer: float  # times a removal
    spending: float  # the share of its worth for which a token is spent
    adding_chi: float  # a factor
    limit: float
    # Damage
    heal: float
    heal_in_peril: float  # more, as the own health runs out
    peril: float  # the health from which it does
    lethal: float
    lethal_in_peril: float
    defended_doubt: float  # the range of damage over which an attack turns lethal
    sure_doubt: float
    counter: float  # a factor on all that a defence does but block
    rescue: float  # times a guard's gain, where the blow would be fatal
    spoiling: float  # a factor on the harm to a rival's roll


# Fitted to the heroes in the box, by self-play.
TOKENS = {
    "blind": 1.78,
    "burn": 3.69,
    "concussion": 3.67,
    "entangle": 1.25,
    "knockdown": 3.36,
    "poison": 3.42,
    "stun": 8.18,
    "targeted": 3.41,
    "accuracy": 1.4,
    "blessing": 10.5,
    "chi": 0.971,
    "cleanse": 1.3,
    "crit": 1.76,
    "evasive": 2.13,
    "fire_mastery": 0.931,
    "protect": 3.84,
    "retribution": 2.91,
    "shadows": 3.8,
    "sneak_attack": 1.94,
}
KEPT_AIDS = {
    "kept_set": 10.3,
    "kept_six": 5.57,
    "kept_copy": 6.46,
    "kept_step": 8.19,
    "kept_reroll": 2.61,
    "kept_spoil": 5.81,
    "kept_attempt": 2.64,
    "kept_defence_attempt": 1.28,
}
WEIGHTS = {
    "second_die": 0.369,
    "pace": 4.52,
    "comeback": 0.56,
    "short_run": 2.66,
    "long_run": 4.64,
    "cp": 1.45,
    "cp_glut": 0.192,
    "cp_in_reserve": 0.479,
    "cp_that_hits": 0.436,
    "spent_that_hits": 1.27,
    "card_that_hits": 0.819,
    "aids_that_hit": 0.312,
    "cp_growth": 5.51,
    "rivals_cp": 1.07,
    "card": 1.97,
    "rivals_card": 3.56,
    "offence_upgrade": 0.584,
    "defence_upgrade": 0.431,
    "passive_upgrade": 0.235,
    "patience": 0.85,
    "blow": 7.14,
    "usual_blow": 5.42,
    "shadows_kept": 11.2,
    "kept_run": 4.52,
    "removal": 2.65,
    "transfer": 2.95,
    "spending": 0.614,
    "adding_chi": 0.617,
    "limit": 1.04,
    "heal": 0.823,
    "heal_in_peril": 0.321,
    "peril": 31.0,
    "lethal": 3.51,
    "lethal_in_peril": 5.1,
    "defended_doubt": 4.78,
    "sure_doubt": 2.33,
    "counter": 0.79,
    "rescue": 3.98,
    "spoiling": 1.02,
}
NUMBERS = TOKENS | KEPT_AIDS | WEIGHTS

_DIVISORS = (
    "pace",
    "short_run",
    "kept_run",
    "long_run",
    "cp_growth",
    "peril",
    "defended_doubt",
    "sure_doubt",
)


def tastes_of(rules: DiceThroneRules, **numbers: float) -> Tastes:
    tastes = new(Tastes)
    for token, name in enumerate(TOKENS):
        tastes.tokens[token] = -numbers[name] if has(tokens.NEGATIVE, token) else numbers[name]
    for aid, name in enumerate(KEPT_AIDS):
        tastes.aids[aid] = numbers[name]
    for name in WEIGHTS:
        setattr(tastes, name, max(numbers[name], 0.01) if name in _DIVISORS else numbers[name])
    return tastes
