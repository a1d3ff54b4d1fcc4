"""The bots of Dice Forge: one judge of what things are worth, under several sets of tastes."""

from dicesim.games.dice_forge.bots.choice import choose
from dicesim.games.dice_forge.bots.tastes import STRATEGIES, tastes_of, weights_of
from dicesim.kit import Bot

BOTS = [Bot(name, choose, table=tastes_of, numbers=weights_of(name)) for name in STRATEGIES]
