"""The bots of Empire of Dice: one judge of moves, with a goal that is fixed or that it picks."""

import functools

from dicesim.games.empire_of_dice.bots.choice import choose
from dicesim.games.empire_of_dice.bots.tastes import NUMBERS, STRATEGIES, tastes_of
from dicesim.kit import Bot

BOTS = [Bot(name, choose, functools.partial(tastes_of, name), NUMBERS) for name in STRATEGIES]
