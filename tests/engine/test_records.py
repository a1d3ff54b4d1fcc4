"""Plain Python and the checked build refuse what the fast build would get wrong in silence."""

import numba
import numpy as np
import pytest

from dicesim.engine.backend.compiling.compiler import compile_kernel, entry_point
from dicesim.engine.backend.native import type_of
from dicesim.engine.game.moves import MAX_OFFERS, Moves, move_at, offer, offer_each, offer_if
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import Array, Record, array, new


class Purse(Record):
    total: int
    coins: Array[int] = array(2, of=np.int8)


def pay_in(purse, index, amount):
    purse.coins[index] = amount
    purse.total = purse.coins[index] + purse.coins[index]


@pytest.fixture(params=["plain", "checked"])
def pay(request, monkeypatch):
    if request.param == "plain":
        return lambda purse, *rest: pay_in(plain(purse), *rest)
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", 1)
    signature = numba.void(type_of(new(Purse)), numba.int64, numba.int64)
    return entry_point(compile_kernel(pay_in, signature))


def test_narrow_fields_are_added_as_wide_numbers(pay):
    purse = new(Purse)
    pay(purse, 1, 100)
    assert purse.total == 200


@pytest.mark.parametrize("index", [-1, 2])
def test_an_index_out_of_range_is_refused(pay, index):
    with pytest.raises(IndexError, match="outside 0 to 1"):
        pay(new(Purse), index, 1)


def test_a_store_that_does_not_fit_is_refused(pay):
    with pytest.raises(OverflowError):
        pay(new(Purse), 0, 128)


def test_moves_come_in_the_order_offered_and_empty_offers_add_none():
    moves = plain(new(Moves))
    offer_each(moves, 500, 0)
    offer(moves, 7)
    offer_each(moves, 300, 0)
    offer_each(moves, 100, 0b1010 | -(1 << 63))
    offer_each(moves, 200, 0)
    assert [move_at(moves, k) for k in range(moves.count)] == [7, 101, 103, 163]


def offer_by_mask(moves, mask):
    for move in range(4):
        offer_if(moves, mask & (1 << move), move)


@pytest.mark.parametrize("build", ["plain", "compiled"])
def test_a_condition_counts_as_it_does_under_an_if(build):
    moves = new(Moves)
    if build == "plain":
        offer_by_mask(plain(moves), 0b1010)
    else:
        signature = numba.void(type_of(moves), numba.int64)
        entry_point(compile_kernel(offer_by_mask, signature))(moves, 0b1010)
    assert [move_at(plain(moves), k) for k in range(plain(moves).count)] == [1, 3]


def test_a_full_buffer_refuses_only_a_move_that_is_legal():
    moves = plain(new(Moves))
    for move in range(MAX_OFFERS):
        offer_if(moves, True, move)
    offer_if(moves, False, -1)
    assert [move_at(moves, k) for k in range(moves.count)] == list(range(MAX_OFFERS))
    with pytest.raises(IndexError, match="limit of 512 offers"):
        offer_if(moves, True, -1)
    with pytest.raises(IndexError, match="limit of 512 offers"):
        offer(moves, -1)
