"""Every number and open point of Dice World War."""

from typing import Literal

from dicesim.kit import Rules, rule
from dicesim.kit.custom import DataFile

MAX_COUNTRIES = 2_048
MAX_BORDERS = 50_000
MAX_POPULATION = 10**12  # of one country, so that the whole world's is exact as a float
MAX_DICE = 20


class WorldWarRules(Rules):
    mode: Literal["balanced", "classic", "dice-only", "custom"] = rule(
        "balanced",
        "How power grows with population: as its square root, in proportion, not at all, or by "
        "power_exponent",
    )
    power_scale: float = rule(0.1, "Power gained by a nation of power_unit people", 0, 1_000)
    power_unit: int = rule(10_000_000, "People in one unit of population", 1, MAX_POPULATION)
    power_exponent: float = rule(
        0.5, "In custom mode alone: 0.5 is balanced, 1 is classic and 0 is dice-only", 0, 4
    )
    dice: int = rule(3, "Dice that each side rolls in a clash", 1, MAX_DICE)
    die_sides: int = rule(6, "Sides of each die", 2, 100)
    whole_units: bool = rule(
        False, "whether classic mode rounds a population down to whole units", assumed=True
    )
    sea_rivals: int = rule(
        3,
        "how many of the nearest nations one with no land border may attack",
        1,
        MAX_COUNTRIES,
        assumed=True,
    )
    defender: Literal["by-nation", "by-borders"] = rule(
        "by-nation",
        "whether rivals on land have equal chances, or one for each shared border",
        assumed=True,
    )
    world: DataFile = rule(
        None,
        "Your own world, or a saved war: a .csv or .xlsx file with the columns name, population, "
        "lat, lon and neighbours. Unset, it is the real world",
        example=' = "map.csv"',
    )
