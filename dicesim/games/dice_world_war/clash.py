"""One clash of Dice World War: power, dice and who wins."""

import math

from dicesim.engine.contract import UNDECIDED
from dicesim.engine.kernels import kernel
from dicesim.engine.rules import pack
from dicesim.engine.streams import Stream, bits, fraction_of, roll_from
from dicesim.games.dice_world_war import tell
from dicesim.games.dice_world_war.rules import WorldWarRules
from dicesim.games.dice_world_war.state import ClashRules, Odds

ATTACKER, DEFENDER = 0, 1
PAIRS_PER_DRAW = 3

# Totals this close are equal on paper: a power is off by a few parts in 10^16.
_ROUNDING = 1e-14
_EXPONENTS = {"balanced": 0.5, "classic": 1.0, "dice-only": 0.0}


def pack_clash(rules: WorldWarRules) -> ClashRules:
    packed = pack(ClashRules, rules)
    packed.exponent = _EXPONENTS.get(rules.mode, rules.power_exponent)
    packed.power_scale = 0 if rules.mode == "dice-only" else rules.power_scale
    packed.whole_units = rules.whole_units and rules.mode == "classic"
    return packed


@kernel
def _counted(rules: ClashRules, population: int) -> int:
    return population - population % rules.power_unit if rules.whole_units else population


@kernel
def power_of(rules: ClashRules, population: int) -> float:
    units = _counted(rules, population) / rules.power_unit
    if rules.exponent == 0.5:
        return 1 + rules.power_scale * math.sqrt(units)
    if rules.exponent == 1:
        return 1 + rules.power_scale * units
    return 1 + rules.power_scale * (math.pow(units, rules.exponent) if rules.exponent else 1.0)


@kernel
def weigh(odds: Odds, rules: ClashRules, attackers: int, defenders: int) -> None:
    """Work out, from the two populations, what a roll has to show."""
    odds.attack, odds.defence = power_of(rules, attackers), power_of(rules, defenders)
    ratio = odds.defence / odds.attack
    odds.loses_under, odds.wins_over = ratio * (1 - _ROUNDING), ratio * (1 + _ROUNDING)
    if odds.loses_under <= 1 <= odds.wins_over and rules.power_scale and rules.exponent:
        # More people break a tie on points, also by an edge too small for floating point.
        edge = _counted(rules, attackers) - _counted(rules, defenders)
        if edge:
            odds.loses_under = odds.wins_over = 1 - _ROUNDING if edge > 0 else 1 + _ROUNDING


@kernel
def leads(odds: Odds, attacker: int, defender: int) -> tuple[bool, bool]:
    """From their points: whether the attacker's total is higher, and whether the defender's is."""
    return attacker > defender * odds.wins_over, attacker < defender * odds.loses_under


@kernel
def verdict_of(odds: Odds, attacker: int, defender: int) -> int:
    wins, loses = leads(odds, attacker, defender)
    return ATTACKER if wins else DEFENDER if loses else UNDECIDED


@kernel
def points_from(word: int, pairs: int, sides: int) -> tuple[int, int]:
    """Each side's points from up to PAIRS_PER_DRAW pairs of dice."""
    attacker = lead = 0
    fraction = fraction_of(word)
    for pair in range(PAIRS_PER_DRAW):
        faces = sides if pair < pairs else 1  # A pair too many is level, and costs no branch.
        mine, fraction = roll_from(fraction, faces)
        theirs, fraction = roll_from(fraction, faces)
        tell.dice(pair < pairs, mine, theirs)
        attacker += max(mine - theirs, 0)
        lead += mine - theirs
    return attacker, attacker - lead


@kernel
def fight(rules: ClashRules, odds: Odds, chance: Stream) -> int:
    """Roll until the totals differ, and return ATTACKER or DEFENDER."""
    while True:
        mine, theirs = points_from(bits(chance), rules.dice, rules.die_sides)
        for rolled in range(PAIRS_PER_DRAW, rules.dice, PAIRS_PER_DRAW):
            more = points_from(bits(chance), rules.dice - rolled, rules.die_sides)
            mine, theirs = mine + more[0], theirs + more[1]
        verdict = verdict_of(odds, mine, theirs)
        tell.roll(odds, mine, theirs, verdict)
        if verdict != UNDECIDED:
            return verdict
