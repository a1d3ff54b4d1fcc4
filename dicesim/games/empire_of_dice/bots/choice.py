"""Picks the legal move that is worth the most."""

from dicesim.games.empire_of_dice import actions as do
from dicesim.games.empire_of_dice import state as ed
from dicesim.games.empire_of_dice.bots import diplomacy, orders, shopping
from dicesim.games.empire_of_dice.bots.outlook import Outlook, begin, look
from dicesim.games.empire_of_dice.bots.tastes import Tastes
from dicesim.games.empire_of_dice.state import Packed, State
from dicesim.kit import Moves, Stream, bits, kernel

_BYTE = 255
_WHIM = 1e-6  # settles ties, so that no direction on the map is favoured


@kernel
def choose(
    state: State, rules: Packed, moves: Moves, luck: Stream, table: Tastes, cache: Outlook
) -> int:
    view, wish = cache, 0.0
    begin(state, view)
    view.banned = bits.banned_set(moves, state.asked)
    only_picks = state.phase == ed.MARCHING and not shopping.lacks_fuel(state, rules, view)
    if state.phase > ed.FOUNDING and not only_picks:
        look(state, rules, table, view)
    if ed.MARCHING <= state.phase <= ed.DRAFTING and state.phase != ed.ORDERING and not only_picks:
        phase = state.phase if state.phase <= ed.BUILDING else state.resumes
        wish = shopping.find_wish(state, rules, table, view, phase)
    if state.phase == ed.ORDERING:
        view.staying = orders.staying(state, rules, table, view)
    wanted = _wanted(state, rules, table, view, luck)
    best, most = moves[0], -1e9
    for move in moves:
        if move == wanted:
            return move
        worth = _worth(state, rules, table, view, wish, move) if move != do.PASS else 0.0
        worth += _WHIM * (bits.bits(luck) & _BYTE if move != do.PASS else _BYTE + 1)
        if worth > most:
            best, most = move, worth
    return best


@kernel
def _wanted(state: State, rules: Packed, tastes: Tastes, view: Outlook, luck: Stream) -> int:
    """The move in a decision that needs no weighing, or NONE."""
    phase, me = state.phase, state.players[state.asked]
    if phase == ed.MIXING:
        return do.move_of(do.CHOOSE, tastes.opening[state.resource])
    if phase == ed.BIDDING:  # A bid that is left to chance cannot be topped by one for sure.
        most = abs(diplomacy.stake_in_the_order(state, rules, tastes, view))
        is_worth_more = most - me.bid > tastes.bid_doubt * (bits.bits(luck) & _BYTE) / _BYTE
        return do.move_of(do.RAISE) if is_worth_more else do.PASS
    if phase == ed.PLACING:
        goes_last = diplomacy.stake_in_the_order(state, rules, tastes, view) > 0
        return do.move_of(do.CHOOSE, state.seats - 1 if goes_last else 0)
    if phase == ed.SPLITTING:
        return do.move_of(do.CHOOSE, shopping.gold_to_take(state, rules, tastes, view))
    if phase == ed.BANKING and view.spare != ed.NONE:
        return do.move_of(do.SWAP, view.lacks, view.spare)
    if phase == ed.DRAFTING:
        return diplomacy.next_term(state, view)
    if phase == ed.ANSWERING:
        return do.move_of(do.AGREE) if diplomacy.accepts(state, rules, view) else do.PASS
    if phase == ed.VOTING:
        return do.move_of(do.AGREE) if diplomacy.wants_peace(state, view) else do.PASS
    return ed.NONE


@kernel
def _worth(
    state: State, rules: Packed, tastes: Tastes, view: Outlook, wish: float, move: int
) -> float:
    action, subject, detail = do.parts_of(move)
    if state.phase == ed.FOUNDING:
        return shopping.site_worth(state, rules, tastes, subject)
    if state.phase == ed.ORDERING:
        return orders.order_worth(state, rules, tastes, view, move)
    if action == do.PICK:
        return orders.urgency(state, rules, subject, detail)
    # Fuel is bought before any unit is picked, and a player is asked before the bank.
    first = 10.0 if state.phase == ed.MARCHING and wish > 0 else 0.0
    if action == do.BANK:
        return first + wish if wish > 0 else -1.0
    if action == do.OFFER:
        is_too_early = state.phase == ed.MARCHING and wish <= 0  # A truce waits for the attacks.
        worth = -1.0 if is_too_early else diplomacy.offer_worth(state, view, subject)
        return -1.0 if worth < 0 else first + wish + worth / 100
    return shopping.build_worth(state, rules, view, move) if state.phase == ed.BUILDING else -1.0
