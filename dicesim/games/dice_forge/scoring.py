"""Who has won a game of Dice Forge. It is written in the plain kit, as your own game would be."""

from dicesim.games.dice_forge import tell
from dicesim.games.dice_forge.state import (
    FORGINGS,
    FROM_CARDS,
    FROM_EFFECTS,
    GOLD,
    INCOME,
    MOON,
    POINTS,
    SUN,
    Packed,
    Player,
    State,
)
from dicesim.kit import LOST, WON, Outcome, highest_score_wins


def result(state: State, rules: Packed, outcome: Outcome) -> None:
    for seat, me in enumerate(state.players[: state.seats]):
        for counter in range(INCOME + 4 * (state.this_round + 1)):
            outcome.counters[counter][seat] = me.counters[counter]
        late = me.typhon_points * me.counters[FORGINGS]
        outcome.counters[FROM_EFFECTS][seat] += late
        outcome.score[seat] = me.goods[POINTS] + me.counters[FROM_CARDS] + late
    highest_score_wins(outcome)
    if rules.tiebreak:
        best = max(
            (seat for seat in range(state.seats) if outcome.standing[seat] != LOST),
            key=lambda seat: _rank(state.players[seat]),
        )
        for seat in range(state.seats):
            outcome.standing[seat] = LOST
        outcome.standing[best] = WON
    tell.final_scores(outcome)


def _rank(me: Player) -> tuple[int, int, int]:
    return me.counters[FORGINGS], me.card_count, me.goods[GOLD] + me.goods[SUN] + me.goods[MOON]
