"""The answer of `greedy` to each kind of decision."""

from dicesim.games.dice_wars.greedy import attacks, front, plans, powers
from dicesim.games.dice_wars.greedy.plans import Plans
from dicesim.games.dice_wars.greedy.rerolls import best_reroll
from dicesim.games.dice_wars.greedy.tastes import NUMBERS, Tastes, tastes_of
from dicesim.games.dice_wars.state import ATTACK, DECK_POWER, PLAY, REROLL, Packed, State
from dicesim.kit import Moves, Record, Stream, kernel, new
from dicesim.kit.bits import banned_set
from dicesim.kit.custom import Template, fresh


@kernel
def choose(
    state: State, rules: Packed, moves: Moves, luck: Stream, table: Tastes, cache: Plans
) -> int:
    me, banned, step = state.players[state.active], banned_set(moves, state.active), state.step
    is_for_two_dice = step == REROLL or (step == PLAY and not state.has_played)
    position = plans.position_of(state, me, banned) if is_for_two_dice else 0
    if step != PLAY or not is_for_two_dice or position != cache.position:
        front.survey(state, rules, table, me, cache.front)
        if step == ATTACK:
            return attacks.best_attack(state, rules, table, luck, cache.front)
        front.let_the_ready_attack(state, rules, table, cache.front)
        if step == DECK_POWER:
            return powers.best_use(state, rules, table, cache)
        if is_for_two_dice:
            plans.make(state, rules, table, banned, cache)
        cache.position = position
    if step == REROLL:
        powers.hope_for_doubles(state, rules, table, cache)
        return best_reroll(state, rules, table, cache)
    plan = cache.best[max(state.dice)][min(state.dice)]
    if not is_for_two_dice:
        plan = plans.best_card(state, rules, table, max(state.dice), banned, cache)
    may_pass = moves.offers[0].members != 0
    if plan <= plans.NO_PLAN or (may_pass and plan <= 0):
        return moves[0]
    return plans.move_of(state, plan)


class _Room(Record):
    tastes: Tastes
    plans: Plans


def _usual_room() -> Template:
    room = new(_Room)
    room.tastes = tastes_of(None, **NUMBERS)
    return Template.of(room)


_USUAL_ROOM = _usual_room()


@kernel
def greedy_move(state: State, rules: Packed, moves: Moves, luck: Stream) -> int:
    """The move of `greedy`, for a bot of your own to fall back on.

    >>> dicesim.simulate("dice-wars", bots=greedy_move, games=10).table["games"][0]
    np.int64(10)
    """
    room = fresh(_USUAL_ROOM)
    return choose(state, rules, moves, luck, room.tastes, room.plans)
