"""The `greedy` bot of Dice Wars: the rules of thumb of a good player.

It plans the cards and the attacks of its turn, and looks no further. It reads the field, its own
hand, and which cards the others have yet to play, never another hand.
"""

from dicesim.games.dice_wars.greedy.choice import choose, greedy_move
from dicesim.games.dice_wars.greedy.tastes import NUMBERS, tastes_of
from dicesim.kit import Bot

__all__ = ["GREEDY", "greedy_move"]

GREEDY = Bot("greedy", choose, tastes_of, NUMBERS)
