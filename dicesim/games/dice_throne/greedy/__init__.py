"""The `greedy` bot of Dice Throne.

It reads every effect from the hero's own tables, and prices it in points of damage. It keeps dice
by exact expectation over the attempts left. It sees no hand but its own.
"""

from dicesim.games.dice_throne.greedy.choice import choose
from dicesim.games.dice_throne.greedy.tastes import NUMBERS, tastes_of
from dicesim.kit import Bot

GREEDY = Bot("greedy", choose, tastes_of, NUMBERS)
