"""The frame of a round: the bids, the turn order, and the ways to win."""

from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice import tell
from dicesim.games.empire_of_dice.economy import produce
from dicesim.games.empire_of_dice.rules import MAX_ROUNDS, MAX_SEATS
from dicesim.games.empire_of_dice.state import NONE, Packed, State, has_capital, wealth
from dicesim.games.empire_of_dice.supply import resupply
from dicesim.kit import DREW, STILL_IN, WON, Outcome, Stream, clear, kernel, next_turn, put, shuffle
from dicesim.kit.bits import has, only, rekey, size
from dicesim.kit.custom import subroutine

_RESOURCES_FOR_A_POINT = 6
_COUNTERS = len(ed.COUNTERS)


@subroutine
def begin_round(state: State, chance: Stream) -> None:
    next_turn(chance)
    state.this_round, state.turns_taken = state.this_round + 1, 0
    clear(state.order)
    for seat in range(state.seats):
        put(state.order, seat)
        state.players[seat].bid = 0
    state.phase, state.asked = ed.BIDDING, 0


@subroutine
def open_bids(state: State, chance: Stream) -> None:
    """A sole highest bidder is then asked for a place."""
    highest, bidder = -1, NONE
    for seat in range(state.seats):
        me = state.players[seat]
        me.goods[ed.GOLD] -= me.bid
        me.counters[ed.GOLD_BID] += me.bid
        if me.bid >= highest:
            highest, bidder = me.bid, seat if me.bid > highest else NONE
    tell.bids(state)
    shuffle(chance, state.order)
    state.phase, state.asked = ed.PLACING, bidder


@kernel
def take_place(state: State, place: int) -> None:
    order = state.order
    for k in range(state.seats - 1):  # to the end, and from there to the place
        if order[k] == state.asked:
            order[k], order[k + 1] = order[k + 1], order[k]
    for k in range(state.seats - 1, place, -1):
        order[k], order[k - 1] = order[k - 1], order[k]


@subroutine
def next_player(state: State, rules: Packed, chance: Stream) -> None:
    if state.turns_taken == state.seats:
        _end_round(state, rules, chance)
        return
    seat = state.active = state.asked = state.order[state.turns_taken]
    rekey(chance, MAX_ROUNDS + MAX_SEATS * state.this_round + seat)
    state.turns_taken, state.has_offered, state.has_levelled = state.turns_taken + 1, False, False
    resupply(state, rules)
    produce(state, rules)
    pays = has_capital(state, seat) and not state.tiles[state.players[seat].capital].is_shelled
    state.phase = ed.SPLITTING if pays else ed.MARCHING


@kernel
def _end_round(state: State, rules: Packed, chance: Stream) -> None:
    tell.round_over(state)
    contenders = 0
    for seat in range(state.seats):
        if victory_of(state, rules, seat) != NONE:
            contenders |= only(seat)
    if contenders:
        finish(state, ed.SCORE, _leaders(state, contenders))
        for seat in range(state.seats):
            if has(state.winners, seat):
                state.ending = min(state.ending, victory_of(state, rules, seat))
    elif rules.peace and state.seats > 1:
        state.phase, state.asked = ed.VOTING, 0
    else:
        fight_on(state, rules, chance)


@subroutine
def fight_on(state: State, rules: Packed, chance: Stream) -> None:
    """After a round that has brought neither a victory nor peace."""
    if state.this_round < rules.last_round:
        begin_round(state, chance)
    elif rules.has_limit:
        standing = 0
        for seat in range(state.seats):
            if _may_win(state, rules, seat):
                standing |= only(seat)
        finish(state, ed.SCORE, _leaders(state, standing if standing else everyone(state)))
    else:
        finish(state, ed.UNFINISHED, everyone(state))


@kernel
def _may_win(state: State, rules: Packed, seat: int) -> bool:
    return has_capital(state, seat) or not rules.fallen_cannot_win


@subroutine
def victory_of(state: State, rules: Packed, seat: int) -> int:
    """The first condition that a player meets, or NONE."""
    if not _may_win(state, rules, seat):
        return NONE
    if state.players[seat].flag_count >= rules.territory_goal:
        return ed.TERRITORY
    for rival in range(state.seats):
        if rival != seat and state.tiles[state.players[rival].capital].flag == seat:
            return ed.CONQUEST
    return ed.TREASURY if wealth(state.players[seat]) >= rules.treasury_goal else NONE


@kernel
def score_of(me: ed.Player) -> int:
    return me.flag_count + sum(me.owned) + wealth(me) // _RESOURCES_FOR_A_POINT


@subroutine
def _leaders(state: State, seats: int) -> int:
    best, leaders = -1, 0
    for seat in range(state.seats):
        score = score_of(state.players[seat])
        if has(seats, seat) and score >= best:
            best, leaders = score, only(seat) | (leaders if score == best else 0)
    return leaders


@kernel
def everyone(state: State) -> int:
    return only(state.seats) - 1


@kernel
def finish(state: State, ending: int, winners: int) -> None:
    state.phase, state.ending, state.winners = ed.OVER, ending, winners


@subroutine
def result(state: State, rules: Packed, outcome: Outcome) -> None:
    shared = STILL_IN if state.ending == ed.UNFINISHED else DREW
    is_sole = size(state.winners) == 1 and state.ending != ed.UNFINISHED
    outcome.ending = state.ending
    for seat in range(state.seats):
        me = state.players[seat]
        outcome.score[seat] = score_of(me)
        for counter in range(_COUNTERS):
            outcome.counters[counter][seat] = me.counters[counter]
        outcome.counters[ed.FLAGS][seat] = me.flag_count
        outcome.counters[ed.FOUNDINGS_FAILED][seat] = state.failed_foundings
        if has(state.winners, seat):
            outcome.standing[seat] = WON if is_sole else shared
            if state.ending < ed.PEACE:
                own = victory_of(state, rules, seat)
                outcome.counters[ed.SCORE if own == NONE else own][seat] = 1
    tell.ending(state, rules, outcome)
