"""Large fights, solved as they are written. All are one function, so that they compile once."""

import math
from fractions import Fraction

import icepool
import pytest
from icepool import d6, d10, d20

import dicesim
from dicesim import kit
from tests.margins import assert_rates_agree

GAMES = 100_000
ARMIES, SIXES, KEPT, LOWEST, EXTRA, REROLLED, TIED, ORDERED, WIDE, ENDLESS, DIVIDED = range(11)


class Dice(kit.Record):
    red: kit.Pile[int] = kit.pile(90)
    white: kit.Pile[int] = kit.pile(2)


def defenders_lost(chance, scratch, red, white):
    kit.roll_many(chance, scratch.red, red, 6)
    kit.roll_many(chance, scratch.white, white, 6)
    kit.sort(scratch.red, reverse=True)
    kit.sort(scratch.white, reverse=True)
    lost = 0
    for pair in range(min(red, white)):
        lost += scratch.red[pair] > scratch.white[pair]
    return lost


def battle(chance, scratch, reds, whites):
    while reds and whites:
        pairs = min(reds, whites, 2)
        lost = defenders_lost(chance, scratch, min(reds, 3), min(whites, 2))
        reds, whites = reds - (pairs - lost), whites - lost
    return reds


def sixes(chance, dice):
    hits = 0
    while dice > 0:
        face = kit.roll(chance, 6)
        hits += face > 4
        dice -= face < 6
    return hits


def pooled(chance, pool, case, dice):
    if case == KEPT:
        kit.roll_many(chance, pool, dice, 6)
        kit.explode(chance, pool, 6)
        kit.keep_highest(pool, 3)
        return sum(pool)
    if case == LOWEST:
        kit.roll_many(chance, pool, dice, 20)
        kit.reroll_low(chance, pool, 3, 20)
        kit.keep_lowest(pool, 2)
        return pool[1]
    if case == EXTRA:
        kit.roll_many(chance, pool, dice, 6)
        kit.explode(chance, pool, 6, extra=True)
        return kit.count_successes(pool, 5)
    kit.roll_many(chance, pool, dice, 10)
    kit.reroll_low(chance, pool, 1, 10)
    return sum(pool)


def fight(attacker, defender, chance, scratch: Dice):
    """The attacker is the case, and the defender its size."""
    if attacker == ARMIES:
        return battle(chance, scratch, defender, defender)
    if attacker == SIXES:
        return sixes(chance, defender)
    if attacker <= REROLLED:
        return pooled(chance, scratch.red, attacker, defender)
    if attacker == ORDERED:
        kit.roll_many(chance, scratch.red, defender, 6)
        return scratch.red[0] - scratch.red[1]
    lead = 0
    while lead == 0 or attacker == ENDLESS:
        lead = kit.roll(chance, 6) - kit.roll(chance, 4)
    if attacker == TIED:
        return lead
    low = high = 0
    for _ in range(defender):
        low += kit.roll(chance, 20)
        high += kit.roll(chance, 20)
    return low // (high - 3) if attacker == DIVIDED else high - low * lead


def odds(case, size, **options):
    table = dicesim.combat(fight, case, size, **options).distribution
    return table.set_index("amount")["probability"]


HITS_OF_A_DIE = icepool.Die([0, 0, 0, 0, 1, 1 + icepool.Again], again_depth=18)
KNOWN = {
    (SIXES, 20): 20 @ HITS_OF_A_DIE,
    (EXTRA, 20): 20 @ HITS_OF_A_DIE,
    (KEPT, 6): d6.explode(depth=18).highest(6, 3),
    (KEPT, 30): d6.explode(depth=18).highest(30, 3),
    (KEPT, 2): 2 @ d6.explode(depth=18),
    (LOWEST, 12): d20.reroll([1, 2, 3], depth=1).pool(12)[1],
    (REROLLED, 30): 30 @ d10.reroll([1], depth=1),
    (TIED, 0): (d6 - icepool.d4).reroll([0], depth="inf"),
    (ORDERED, 4): d6 - d6,
}


@pytest.mark.parametrize("case", KNOWN)
def test_a_fight_has_the_distribution_that_icepool_gives(case):
    known = {amount: float(KNOWN[case].probability(amount)) for amount in KNOWN[case]}
    exact, rolled = odds(*case, exact=True), odds(*case, games=GAMES)
    amounts = sorted({*known, *exact.index, *rolled.index})
    expected = [known.get(amount, 0) for amount in amounts]
    assert exact.reindex(amounts, fill_value=0).tolist() == pytest.approx(expected, abs=1e-12)
    below = rolled.reindex(amounts, fill_value=0).cumsum()
    assert_rates_agree(below, exact.reindex(amounts, fill_value=0).cumsum().clip(0, 1), GAMES)


@pytest.mark.parametrize(("armies", "chance"), [(3, 0.470251), (10, 0.567593), (30, 0.676114)])
def test_a_battle_of_many_rounds_is_solved(armies, chance):
    assert 1 - odds(ARMIES, armies, exact=True)[0] == pytest.approx(chance, abs=5e-7)


@pytest.mark.parametrize(("dice", "needed", "chance"), [(5, 3, 0.319616), (20, 10, 0.281730)])
def test_exploding_dice_are_solved(dice, needed, chance):
    assert odds(SIXES, dice, exact=True).loc[needed:].sum() == pytest.approx(chance, abs=5e-7)


def test_the_far_end_of_an_exploding_die_keeps_its_digits():
    chance = Fraction(1, 6) ** 14 * (Fraction(1, 6) + Fraction(1, 6) * Fraction(4, 6))
    assert math.isclose(odds(SIXES, 1, exact=True)[15], chance, rel_tol=1e-11)


@pytest.mark.parametrize(
    ("case", "size", "advice"),
    [
        (ORDERED, 14, r"line \d+: these dice are read in order.*\n.*scratch.red, defender"),
        (WIDE, 60, r"states here, which differ in (?=.*high)(?=.*low)"),
        (ENDLESS, 1, "may never end"),
    ],
)
def test_what_is_too_large_is_refused_with_advice(case, size, advice):
    with pytest.raises(dicesim.InputError, match=advice) as refusal:
        odds(case, size, exact=True)
    assert "without --exact" in str(refusal.value)


def test_a_fault_behind_merged_states_gives_its_line():
    with pytest.raises(dicesim.InputError, match=r"divided by 0.\n.*return low // \(high - 3\)"):
        odds(DIVIDED, 3, exact=True)
