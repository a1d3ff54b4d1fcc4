"""One roll phase on its own: two fresh heroes without cards, each played by `greedy`."""

from typing import Any

from dicesim.games.dice_throne import moves, play, tasks, turn
from dicesim.games.dice_throne.greedy.choice import choose
from dicesim.games.dice_throne.greedy.prospects import BriefProspects
from dicesim.games.dice_throne.greedy.tastes import NUMBERS, Tastes, tastes_of
from dicesim.games.dice_throne.lineup import default_entrants, line_up
from dicesim.games.dice_throne.rules import DiceThroneRules
from dicesim.games.dice_throne.state import MAX_PHASES_IN_A_TURN, NONE, Packed, State
from dicesim.kit import Array, Moves, Record, Stream, array, new
from dicesim.kit.custom import (
    FIGHT_OUTCOMES,
    Bout,
    Combat,
    InputError,
    push,
    subroutine,
    who_stands,
)

_MOST_TO_DEFENDER, _MOST_TO_ATTACKER = 127, 63


class _Terms(Record):
    rules: Packed
    tastes: Tastes


class _Room(Record):
    state: State
    seating: Array[int] = array(2)
    moves: Moves
    prospects: BriefProspects


def _prepare(rules: DiceThroneRules, attacker: str, defender: str) -> Bout:
    lineup = line_up(rules.model_copy(update={"teams": False}), [attacker, defender])
    sums, (first, second) = {"net_damage": (0, -1, 1)}, lineup.entrants
    terms = new(_Terms)
    terms.rules, terms.tastes = lineup.packed, tastes_of(rules, **NUMBERS)
    return Bout(first, second, terms, lineup.notes, sums=sums, unused=lineup.unused)


@subroutine
def _fight(terms: _Terms, chance: Stream, room: _Room) -> int:
    state, rules = room.state, terms.rules
    room.seating[1] = 1
    turn.seat_heroes(state, rules, 2, room.seating)
    # It is the last turn, and its last roll phase: a Stun brings no other.
    state.active, state.turn, state.phases = 0, rules.max_turns, MAX_PHASES_IN_A_TURN
    push(state, tasks.BEGIN_PHASE, 0, NONE, 0)
    play.run_on(state, rules, chance)
    while state.depth:
        room.moves.count = room.moves.offered = 0
        moves.legal(state, rules, room.moves)
        move = choose(state, rules, room.moves, chance, terms.tastes, room.prospects)
        play.apply(state, rules, move, chance)
    to_attacker, to_defender = state.players[0].taken, state.players[1].taken
    if to_defender > _MOST_TO_DEFENDER or to_attacker > _MOST_TO_ATTACKER:
        raise ValueError("fight counts at most 127 damage to the defender, and 63 to the attacker.")
    outcome = who_stands(state.health[0] > 0, state.health[1] > 0)
    return outcome + 4 * (to_attacker + (_MOST_TO_ATTACKER + 1) * to_defender)


def _exact(rules: Any) -> list[float]:
    raise InputError(
        "a roll phase has too many dice to be exact. For an ability's chance, use odds."
    )


COMBAT = Combat(
    outcomes=FIGHT_OUTCOMES,
    measures={"damage_to_attacker": _MOST_TO_ATTACKER, "damage_to_defender": _MOST_TO_DEFENDER},
    sides=default_entrants,
    prepare=_prepare,
    fight=_fight,
    exact=_exact,
    scratch=_Room,
    default_games=300_000,
)
