"""One small game written twice: in ordinary Python, and with plain loops and numbers."""

from collections.abc import Iterator
from typing import Any, Literal

import dicesim
from benchmarks.report import Figure, ratio
from benchmarks.speed import best_of, timed
from dicesim import kit

FACES = ("claw", "heart", "star", "star")
CLAW, HEART, STAR = range(3)
NUMBERS = (CLAW, HEART, STAR, STAR)
Rest, Attack = kit.move("rest"), kit.move("attack", "seat")
REST, ATTACK = 0, 1


class Monster(kit.Record):
    wounds: int
    stars: int

    @property
    def is_alive(self) -> bool:
        return self.wounds < 20

    def heal(self, *, by: int = 1) -> None:
        self.wounds = max(0, self.wounds - by)


class State(kit.Record):
    seats: int
    turn: int
    monsters: kit.Array[Monster] = kit.array(6)
    faces: kit.Pile[Literal["claw", "heart", "star"]] = kit.pile(6)
    numbers: kit.Pile[int] = kit.pile(6)


def setup(state: State, rules: Any, seating: kit.Array[int], chance: kit.Stream) -> None:
    state.seats = len(seating)


def result(state: State, rules: Any, outcome: kit.Outcome) -> None:
    for seat in range(state.seats):
        outcome.score[seat] = state.monsters[seat].stars
    kit.highest_score_wins(outcome)


def to_move(state: State, rules: Any) -> int:
    monsters = state.monsters
    is_over = any(each.stars >= 60 for each in monsters[: state.seats])
    return kit.NOBODY if is_over else state.turn % state.seats


def legal(state: State, rules: Any, moves: kit.Moves) -> None:
    kit.offer(moves, Rest())
    for seat, monster in enumerate(state.monsters[: state.seats]):
        if monster.is_alive:
            kit.offer(moves, Attack(seat))


def apply(state: State, rules: Any, move: int, chance: kit.Stream) -> None:
    me = state.monsters[state.turn % state.seats]
    kit.roll_many(chance, state.faces, 6, FACES)
    me.stars += sum(face == "star" for face in state.faces) + (state.faces[-1] == "heart")
    match move:
        case Attack(seat):  # type: ignore[misc]
            state.monsters[seat].wounds += sum(face == "claw" for face in state.faces)
        case Rest():  # type: ignore[misc]
            me.heal(by=len([face for face in state.faces if face == "heart"]))
    state.turn += 1


def to_move_by_hand(state: State, rules: Any) -> int:
    for seat in range(state.seats):
        if state.monsters[seat].stars >= 60:
            return kit.NOBODY
    return state.turn % state.seats


def legal_by_hand(state: State, rules: Any, moves: kit.Moves) -> None:
    kit.offer(moves, REST)
    for seat in range(state.seats):
        if state.monsters[seat].wounds < 20:
            kit.offer(moves, ATTACK + seat)


def apply_by_hand(state: State, rules: Any, move: int, chance: kit.Stream) -> None:
    me, dice = state.monsters[state.turn % state.seats], state.numbers
    kit.roll_many(chance, dice, 6, NUMBERS)
    me.stars += kit.count(dice, STAR) + (dice[len(dice) - 1] == HEART)
    if move == REST:
        me.wounds = max(0, me.wounds - kit.count(dice, HEART))
    else:
        state.monsters[move - ATTACK].wounds += kit.count(dice, CLAW)
    state.turn += 1


def figures() -> Iterator[Figure]:
    shared: Any = {"name": "brawl", "state": State, "seats": 4, "scores": range(99)}
    games = [
        kit.Game(setup=setup, to_move=a, legal=b, apply=c, result=result, **shared)
        for a, b, c in ((to_move, legal, apply), (to_move_by_hand, legal_by_hand, apply_by_hand))
    ]
    works = [
        lambda count, game=game: dicesim.simulate(game, bots="random", games=count, threads=1)
        for game in games
    ]
    assert works[0](1_000).digest == works[1](1_000).digest
    speeds = best_of(*(timed(work, 200_000) for work in works))
    yield ratio("Ordinary Python, against plain loops", *speeds, 0.95)
