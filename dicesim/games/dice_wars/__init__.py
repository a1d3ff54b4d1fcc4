"""Dice Wars: a card battler for 2 to 8 players, in which the last with units left wins.

The names in `__all__` are public, for those who write a bot.
"""

from dicesim.games.dice_wars import claims, decks, lineup, moves, observation, play, tell
from dicesim.games.dice_wars.combat import COMBAT
from dicesim.games.dice_wars.greedy import GREEDY, greedy_move
from dicesim.games.dice_wars.move_names import name_of
from dicesim.games.dice_wars.moves import (
    ATTACH,
    FIELD,
    PASS,
    ROLL_AGAIN,
    SLAY,
    STRIKE,
    STRIP_POWER,
    STRIP_SHIELD,
    action_of,
    die_of,
    place_of,
    subject_of,
)
from dicesim.games.dice_wars.rules import MAX_SEATS, DiceWarsRules
from dicesim.games.dice_wars.state import COUNTERS, ENDINGS, State
from dicesim.kit import Game
from dicesim.kit.custom import Narrator

__all__ = [
    "ATTACH",
    "FIELD",
    "GAME",
    "PASS",
    "ROLL_AGAIN",
    "SLAY",
    "STRIKE",
    "STRIP_POWER",
    "STRIP_SHIELD",
    "action_of",
    "die_of",
    "greedy_move",
    "place_of",
    "subject_of",
]

GAME = Game(
    name="dice-wars",
    title="Dice Wars",
    version=2,
    rules=DiceWarsRules,
    state=State,
    seats=range(2, MAX_SEATS + 1),
    entrants=lineup.default_entrants,
    line_up=lineup.line_up,
    setup=play.setup,
    to_move=play.to_move,
    legal=moves.legal,
    apply=play.apply,
    redeal=play.redeal,
    observe=observation.observe,
    feature_of=moves.feature_of,
    basic_moves=moves.FEATURES[:-1],
    bots=[GREEDY],
    playouts="greedy",
    result=play.result,
    endings=ENDINGS,
    counters=COUNTERS,
    fight=COMBAT,
    length_unit=("turn", "turns"),
    entrants_help=", ".join([*decks.IN_THE_BOX, "none", *decks.THEMES, "or your own deck"]),
    default_games=100_000,
    narrator=Narrator,
    move_names=name_of,
    conserved=claims.units,
    view=claims.view,
    running_score=tell.units_left,
    max_moves=1_000_000,
    checked=False,
    zeroed=False,
)
