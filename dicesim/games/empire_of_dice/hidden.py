"""What a seat cannot see: the sealed bids, the order to come, and the tiles that lie face down."""

from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice.founding import find_easy
from dicesim.games.empire_of_dice.state import NONE, Packed, State, holds
from dicesim.games.empire_of_dice.supply import resupply
from dicesim.kit import Stream, below, clear, kernel, put, shuffle, sort, take
from dicesim.kit.custom import subroutine


@subroutine
def redeal(state: State, rules: Packed, seat: int, chance: Stream) -> None:
    if state.phase == ed.BIDDING:
        for other in range(state.asked):
            rival = state.players[other]
            if other != seat:
                rival.bid = 0
                while rival.bid < rival.goods[ed.GOLD] and below(chance, 3) == 0:
                    rival.bid += 1
    if state.phase == ed.PLACING:  # The others' places are not yet known.
        sort(state.order)
        shuffle(chance, state.order)
    if rules.pioneer:
        _lay_out_again(state, rules, state.players[seat].seen, chance)
        find_easy(state, rules)
        if state.this_round:
            resupply(state, rules)


@kernel
def _lay_out_again(state: State, rules: Packed, seen: ed.Tiles, chance: Stream) -> None:
    """Every piece is in view, and a road shows that its tile is rough."""
    pack = state.face_down
    for tile in range(len(rules.places)):
        if _is_face_down(state, rules, seen, tile):
            put(pack, state.tiles[tile].terrain)
    sort(pack)
    for has_road in (True, False):
        shuffle(chance, pack)
        for tile in range(len(rules.places)):
            if state.tiles[tile].has_road == has_road and _is_face_down(state, rules, seen, tile):
                found = len(pack) - 1
                while has_road and rules.terrains[pack[found]].is_open:
                    found -= 1
                state.tiles[tile].terrain = take(pack, found)
    clear(pack)


@kernel
def _is_face_down(state: State, rules: Packed, seen: ed.Tiles, tile: int) -> bool:
    return not holds(seen, rules, tile) and state.tiles[tile].terrain != NONE
