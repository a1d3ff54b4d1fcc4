"""Dice Wars: a card battler for 2 to 8 players, in which the last with units left wins."""

from dicesim.engine.contract import Decisions, Game
from dicesim.games.dice_wars import decks, lineup, moves, play
from dicesim.games.dice_wars.combat import COMBAT
from dicesim.games.dice_wars.greedy import GREEDY
from dicesim.games.dice_wars.rules import MAX_SEATS, DiceWarsRules
from dicesim.games.dice_wars.state import COUNTERS, ENDINGS, State

GAME = Game(
    name="dice-wars",
    title="Dice Wars",
    version=1,
    rules=DiceWarsRules,
    state=State,
    seats=range(2, MAX_SEATS + 1),
    default_entrants=lineup.default_entrants,
    line_up=lineup.line_up,
    setup=play.setup,
    decisions=Decisions(play.to_move, moves.legal, play.apply, play.redeal, (GREEDY,)),
    result=play.result,
    endings=ENDINGS,
    counters=COUNTERS,
    combat=COMBAT,
    length_unit=("turn", "turns"),
    entrants_help=", ".join([*decks.IN_THE_BOX, "none", *decks.THEMES, "or your own deck"]),
    default_games=100_000,
)
