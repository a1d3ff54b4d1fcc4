"""Dice Forge: 2 to 4 players rebuild their dice, face by face, in a race for glory.

The names in `__all__` are public.
"""

from dicesim.games.dice_forge import claims, lineup, moves, play, scoring, table, tell
from dicesim.games.dice_forge.blessing_odds import Income, income
from dicesim.games.dice_forge.bots import BOTS
from dicesim.games.dice_forge.rules import FEWEST_SEATS, MAX_SEATS, DiceForgeRules
from dicesim.games.dice_forge.state import COUNTERS, State
from dicesim.kit import Game
from dicesim.kit.custom import seat_on_top

__all__ = ["GAME", "Income", "income"]

GAME = Game(
    name="dice-forge",
    title="Dice Forge",
    version=3,
    rules=DiceForgeRules,
    state=State,
    seats=range(FEWEST_SEATS, MAX_SEATS + 1),
    line_up=lineup.line_up,
    setup=table.setup,
    to_move=seat_on_top,
    legal=moves.legal,
    apply=play.apply,
    result=scoring.result,
    feature_of=moves.feature_of,
    basic_moves=(),
    prices=lineup.prices,
    secrets=False,
    bots=BOTS,
    playouts="greedy",
    endings=("last round",),
    counters=COUNTERS,
    length_unit=("turn", "turns"),
    narrator=tell.Chronicle,
    plot="scores",
    conserved=claims.components,
    max_moves=1_000_000,
    default_games=50_000,
    checked=False,
)
