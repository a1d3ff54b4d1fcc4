"""The shared dice parts, each tried as a fight: walked through exactly, rolled, and in Python."""

from fractions import Fraction
from pathlib import Path

import icepool
import pytest
from icepool import d6

import dicesim
from dicesim import kit
from tests.margins import assert_rates_agree

SIEGE = Path(__file__).parents[2] / "examples" / "siege.py"
GAMES = 400_000
FACES = [0, 0, 1, 1, 2, 5]


class Room(kit.Record):
    dice: kit.Pile[int] = kit.pile(12)
    spare: kit.Pile[int] = kit.pile(12)


def hit(is_hit):
    return kit.ATTACKER if is_hit else kit.DEFENDER


def counted(attacker, defender, chance, scratch: Room):
    kit.roll_many(chance, scratch.dice, 5, 6)
    return hit(kit.count(scratch.dice, 6) >= 2)


def best_three_of_four(attacker, defender, chance, scratch: Room):
    kit.roll_many(chance, scratch.dice, 4, 6)
    kit.sort(scratch.dice, reverse=True)
    kit.draw(scratch.dice)
    return hit(sum(scratch.dice) >= 13)


def lowest_rerolled(attacker, defender, chance, scratch: Room):
    kit.roll_many(chance, scratch.dice, 3, 6)
    kit.sort(scratch.dice)
    kit.reroll(chance, scratch.dice, 0b001, 6)
    return hit(sum(scratch.dice) >= 12)


def own_faces(attacker, defender, chance):
    return hit(kit.roll_face(chance, FACES) + kit.roll_face(chance, FACES) >= 3)


def dealt(attacker, defender, chance, scratch: Room):
    """Six cards: the top one is the 0, and the third from the bottom is the 5 or the 4."""
    for card in range(6):
        kit.put(scratch.dice, card)
    kit.shuffle(chance, scratch.dice)
    kit.copy(scratch.spare, scratch.dice)
    top, third = kit.draw(scratch.spare), kit.take(scratch.spare, 2)
    is_whole = len(scratch.spare) == 4 and third not in scratch.spare and third in scratch.dice
    return hit(top == 0 and third >= 4 and is_whole and any(scratch.dice) and not all(scratch.dice))


def weighted(attacker, defender, chance):
    return hit(kit.pick(chance, (1, 0, 3, 4)) == 2 or kit.happens(chance, 0.1))


def exploding(attacker, defender, chance):
    total = die = kit.roll(chance, 6)
    while die == 6:
        die = kit.roll(chance, 6)
        total += die
    return hit(total >= 15)


CHANCES = {
    counted: (5 @ (d6 == 6)).probability(">=", 2),
    best_three_of_four: d6.highest(4, 3).probability(">=", 13),
    lowest_rerolled: (d6.highest(3, 2) + d6).probability(">=", 12),
    own_faces: (2 @ icepool.Die(FACES)).probability(">=", 3),
    dealt: Fraction(1, 6) * Fraction(2, 5),
    weighted: Fraction(3, 8) + Fraction(5, 8) / 10,
    exploding: d6.explode(depth=5).probability(">=", 15),
}


@pytest.mark.parametrize("fight", CHANCES, ids=lambda fight: fight.__name__)
def test_a_fight_has_its_known_chance(fight):
    expected = [float(CHANCES[fight]), 1 - float(CHANCES[fight]), 0, 0]
    exact = dicesim.combat(fight, 1, 1, exact=True).table["probability"]
    assert exact.tolist() == pytest.approx(expected, abs=1e-12)
    assert_rates_agree(
        dicesim.combat(fight, 1, 1, games=GAMES).table["probability"], expected, GAMES
    )
    few = (dicesim.combat(fight, 1, 1, games=200, debug=debug).digest for debug in (False, True))
    assert len(set(few)) == 1


def test_one_function_is_swept_over_its_sides_and_its_own_rules():
    vary = {"attacker": [1, 4], "walls": [0, 2]}
    table = dicesim.sweep(SIEGE, entrants=[2], vary=vary, set="sides=8", exact=True).table
    for row in table[table["outcome"] == "attacker"].itertuples():
        lead = icepool.d8.highest(row.attacker, 1) - icepool.d8.highest(2, 1) - row.walls
        assert row.probability == pytest.approx(
            float(lead.reroll([0], depth="inf").probability(">", 0))
        )
    assert len(table) == 16


@pytest.mark.parametrize("exact", [False, True])
def test_a_fight_that_breaks_down_gives_its_line(exact):
    with pytest.raises(dicesim.InputError, match=r"siege.py, line \d+: the pile is full"):
        dicesim.combat(SIEGE, 11, 1, exact=exact)


def test_a_fight_is_not_yet_a_game():
    with pytest.raises(dicesim.InputError, match="siege is only a fight so far"):
        dicesim.simulate(SIEGE)
    with pytest.raises(dicesim.InputError, match='must be a whole number, not "ogre"'):
        dicesim.combat(SIEGE, "ogre", 1)
