"""A slow, obvious twin of exact odds: every way for the dice to fall, with lists and Fractions."""

import types
from collections import Counter
from fractions import Fraction

AGAIN = object()


class Chance:
    def __init__(self, choices):
        self.choices, self.limits, self.weight = choices, [], Fraction(1)

    def roll(self, sides):
        if len(self.limits) == len(self.choices):
            self.choices.append(1)
        self.limits.append(sides)
        self.weight /= sides
        return self.choices[len(self.limits) - 1]


def _fill(pile, items):
    pile[:] = list(items)


KIT = types.SimpleNamespace(
    AGAIN=AGAIN,
    roll=Chance.roll,
    roll_many=lambda chance, pile, n, sides: _fill(pile, [chance.roll(sides) for _ in range(n)]),
    reroll_low=lambda chance, pile, up_to, sides: _fill(
        pile, [chance.roll(sides) if die <= up_to else die for die in pile]
    ),
    sort=lambda pile, reverse=False: pile.sort(reverse=reverse),
    keep_highest=lambda pile, n: _fill(pile, sorted(pile, reverse=True)[:n]),
    keep_lowest=lambda pile, n: _fill(pile, sorted(pile)[:n]),
    count_successes=lambda pile, least: sum(die >= least for die in pile),
    count=list.count,
    put=list.append,
    draw=list.pop,
    clear=list.clear,
    copy=_fill,
)


def distribution(fight, scratch, most_ways):
    """Of what `fight(chance, scratch())` returns. None if it has too many ways, or never ends."""
    found, choices = Counter(), []
    for _ in range(most_ways):
        chance = Chance(choices)
        found[fight(chance, scratch())] += chance.weight
        while choices and choices[-1] == chance.limits[len(choices) - 1]:
            choices.pop()
        if not choices:
            ended = 1 - found.pop(AGAIN, 0)
            return {value: weight / ended for value, weight in found.items()} or None
        choices[-1] += 1
    return None
