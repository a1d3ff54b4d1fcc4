"""The rules of Dice World War again, slowly and obviously, with exact dice from icepool."""

import functools
import math
from decimal import Decimal

import icepool

EXPONENTS = {"balanced": "0.5", "classic": "1"}


@functools.cache
def points(dice, sides):
    pair = (icepool.d(sides) - icepool.d(sides)).map(
        lambda d: icepool.Vector((max(d, 0), max(-d, 0)))
    )
    return list((dice @ pair).items())


def power(people, mode="balanced", power_scale=0.1, power_unit=10**7, **rules):
    if mode == "dice-only":
        return Decimal(1)
    units = Decimal(people) / power_unit
    if mode == "classic" and rules.get("whole_units"):
        units = Decimal(people // power_unit)
    exponent = Decimal(EXPONENTS.get(mode) or str(rules["power_exponent"]))
    return 1 + Decimal(str(power_scale)) * (units**exponent if exponent else 1)


def clash(attackers, defenders, dice=3, die_sides=6, **rules):
    """The attacker's chance."""
    attack, defence = power(attackers, **rules), power(defenders, **rules)
    rolls = points(dice, die_sides)
    wins = sum(ways for (mine, theirs), ways in rolls if mine * attack > theirs * defence)
    losses = sum(ways for (mine, theirs), ways in rolls if mine * attack < theirs * defence)
    return wins / (wins + losses)


def great_circles(world):
    def between(a, b):
        lat, other, gap = map(math.radians, (a.lat, b.lat, a.lon - b.lon))
        rise = math.sin((lat - other) / 2) ** 2
        return round(rise + math.cos(lat) * math.cos(other) * math.sin(gap / 2) ** 2, 12)

    return [[between(a, b) for b in world] for a in world]


def rivals(world, distances, rulers, attacker, sea_rivals=3, defender="by-nation"):
    """The possible defenders, each as many times as it has chances."""
    own = [country for country, ruler in enumerate(rulers) if ruler == attacker]
    by_land = [rulers[n] for c in own for n in world[c].neighbours if rulers[n] != attacker]
    if by_land:
        return by_land if defender == "by-borders" else list(set(by_land))
    order = sorted(range(len(world)), key=lambda c: (min(distances[o][c] for o in own), c))
    return list(dict.fromkeys(rulers[c] for c in order if rulers[c] != attacker))[:sea_rivals]


def solve(world, sea_rivals=3, defender="by-nation", **rules):
    """Each nation's chance to win the war, in the order listed."""
    distances = great_circles(world)
    odds = functools.cache(functools.partial(clash, **rules))

    @functools.cache
    def chances(rulers):
        nations = set(rulers)
        if len(nations) == 1:
            return [float(country in nations) for country in range(len(world))]
        people = dict.fromkeys(nations, 0)
        for country, ruler in zip(world, rulers, strict=True):
            people[ruler] += country.population
        total = [0.0] * len(world)
        for a in nations:
            others = rivals(world, distances, rulers, a, sea_rivals, defender)
            for d in others:
                wins = odds(people[a], people[d])
                for winner, loser, chance in ((a, d, wins), (d, a, 1 - wins)):
                    after = chances(tuple(winner if r == loser else r for r in rulers))
                    weight = chance / len(nations) / len(others)
                    total = [so_far + weight * p for so_far, p in zip(total, after, strict=True)]
        return total

    rulers = tuple(country.ruler for country in world)
    return [chance for number, chance in enumerate(chances(rulers)) if rulers[number] == number]
