"""Exact odds see through methods, comprehensions and `sorted`."""

import pytest
from icepool import d2, d6

from dicesim import kit
from tests.fights.solving import plain_odds


class Side(kit.Record):
    pool: kit.Pile[int] = kit.pile(30)

    def volley(self, chance, dice):
        kit.roll_many(chance, self.pool, dice, 2)
        return sum(die > 1 for die in self.pool)


class Dice(kit.Record):
    side: Side


def by_a_method(attacker, defender, chance, scratch: Dice):
    return scratch.side.volley(chance, 30)


def by_sorted(attacker, defender, chance, scratch: Dice):
    kit.roll_many(chance, scratch.side.pool, 30, 2)
    return sum(place * die for place, die in enumerate(sorted(scratch.side.pool)) if place == 15)


def rolled_over_a_copy(attacker, defender, chance, scratch: Dice):
    kit.roll_many(chance, scratch.side.pool, 2, 6)
    total = 0
    for die in sorted(scratch.side.pool):
        total += die * kit.below(chance, 2)
    return total


@pytest.mark.parametrize(
    ("fight", "known"),
    [
        (by_a_method, 30 @ (d2 - 1)),
        (by_sorted, 15 * d2.pool(30)[15]),
        (rolled_over_a_copy, 2 @ (d6 * (d2 - 1))),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_a_fight_has_the_odds_that_icepool_gives(fight, known):
    assert plain_odds(fight) == pytest.approx({k: float(known.probability(k)) for k in known})
