"""Empire of Dice: a hex wargame for 1 to 6 players, in which every unit is a die.

The names in `__all__` are public.
"""

from dicesim.games.empire_of_dice import claims, hidden, lineup, moves, play, rounds
from dicesim.games.empire_of_dice.bots import BOTS
from dicesim.games.empire_of_dice.combat import COMBAT
from dicesim.games.empire_of_dice.rules import MAX_SEATS, EmpireRules
from dicesim.games.empire_of_dice.state import COUNTERS, ENDINGS, FEATURES, State
from dicesim.games.empire_of_dice.tell import Annals
from dicesim.kit import Game

__all__ = ["GAME"]

GAME = Game(
    name="empire-of-dice",
    title="Empire of Dice",
    version=2,
    rules=EmpireRules,
    state=State,
    seats=range(1, MAX_SEATS + 1),
    line_up=lineup.line_up,
    setup=play.setup,
    to_move=play.to_move,
    legal=moves.legal,
    apply=play.apply,
    result=rounds.result,
    redeal=hidden.redeal,
    feature_of=moves.feature_of,
    basic_moves=FEATURES,
    prices=lineup.prices,
    bots=BOTS,
    playouts="greedy",
    fight=COMBAT,
    endings=ENDINGS,
    counters=COUNTERS,
    readings={"capital_distance": [2], "terrain.Valleys.ground": ["rough"]},
    narrator=Annals,
    length_unit=("round", "rounds"),
    conserved=claims.components,
    view=claims.view,
    max_moves=10_000_000,
    default_games=10_000,
    checked=False,
)
