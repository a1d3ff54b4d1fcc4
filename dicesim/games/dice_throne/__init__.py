"""Dice Throne, Season One: unequal heroes roll five dice at each other until one side is left.

The names in `__all__` are public.
"""

from dicesim.games.dice_throne import claims, lineup, moves, odds, play, tell, turn
from dicesim.games.dice_throne.combat import COMBAT
from dicesim.games.dice_throne.greedy import GREEDY
from dicesim.games.dice_throne.heroes.files import IN_THE_BOX, numbers_of
from dicesim.games.dice_throne.rules import FEWEST_SEATS, MAX_SEATS, DiceThroneRules
from dicesim.games.dice_throne.state import COUNTERS, ENDINGS, State
from dicesim.kit import Game
from dicesim.kit.custom import seat_on_top

__all__ = ["GAME"]

GAME = Game(
    name="dice-throne",
    title="Dice Throne",
    version=2,
    rules=DiceThroneRules,
    state=State,
    seats=range(FEWEST_SEATS, MAX_SEATS + 1),
    entrants=lineup.default_entrants,
    entrants_help=", ".join([*IN_THE_BOX, "or your own hero's file"]),
    line_up=lineup.line_up,
    setup=play.setup,
    to_move=seat_on_top,
    legal=moves.legal,
    apply=play.apply,
    result=play.result,
    redeal=turn.redeal,
    feature_of=moves.feature_of,
    basic_moves=(),
    prices=lineup.prices,
    bots=[GREEDY],
    playouts="greedy",
    fight=COMBAT,
    odds=odds.odds,
    endings=ENDINGS,
    counters=COUNTERS,
    own_numbers=numbers_of,
    narrator=tell.Chronicle,
    length_unit=("turn", "turns"),
    conserved=claims.components,
    view=claims.view,
    running_score=tell.health,
    max_moves=10_000_000,
    default_games=5_000,
    checked=False,
)
