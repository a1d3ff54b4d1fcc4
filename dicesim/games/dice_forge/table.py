"""Lays out the table for Dice Forge. It is written in the plain kit, as your own game would be."""

from dicesim import kit
from dicesim.games.dice_forge import goods, play, tasks, tell
from dicesim.games.dice_forge.rules import FEWEST_SEATS
from dicesim.games.dice_forge.state import GOLD, Packed, State
from dicesim.kit.bits import any_of, lowest, only, without_lowest
from dicesim.kit.custom import push


def setup(state: State, rules: Packed, seating: kit.Array[int], chance: kit.Stream) -> None:
    lay_out(state, rules, len(seating), chance)
    push(state, tasks.NEXT_TURN, 0, 0, 0)
    play.run_on(state, rules, chance)


def lay_out(state: State, rules: Packed, seats: int, chance: kit.Stream) -> None:
    state.seats = seats
    for seat, me in enumerate(state.players[:seats]):
        kit.copy(me.caps, rules.caps)
        me.goods[GOLD] = min(rules.opening_gold[seat], me.caps[GOLD])
        for die, sides in enumerate(rules.dice):
            for side, face in enumerate(sides):
                me.sides[die][side] = face
    for stack in rules.stacks[: rules.stack_count]:
        feat = any_of(chance, stack)
        state.cards_left[feat] = rules.stack_size
        state.on_islands |= only(feat)
    for number, kind in enumerate(rules.faces[: rules.face_count]):
        state.faces_left[number] = kind.count
        state.in_temple |= only(number) if kind.count else 0
    if seats == FEWEST_SEATS:
        kit.tell(f"With two players, up to {rules.dropped_faces} faces leave each pool")
        for pool in rules.pools[: rules.pool_count]:
            for _ in range(rules.dropped_faces):
                on_sale = pool & state.in_temple
                _drop_one(state, rules, on_sale & rules.always_dropped or on_sale, chance)
    tell.lay_out(state, rules)


def _drop_one(state: State, rules: Packed, faces: int, chance: kit.Stream) -> None:
    """Each copy of these faces is as likely as any other."""
    copies, rest = 0, faces
    while rest:
        copies, rest = copies + state.faces_left[lowest(rest)], without_lowest(rest)
    if copies:
        left = kit.roll(chance, copies)
        while left > state.faces_left[lowest(faces)]:
            left, faces = left - state.faces_left[lowest(faces)], without_lowest(faces)
        goods.take_face(state, lowest(faces))
