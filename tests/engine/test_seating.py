import itertools
import math
from collections import Counter

import pytest

from dicesim.engine.play import seating


def orders_of(seatings, games):
    return [seatings.of_game(index) for index in range(games)]


@pytest.mark.parametrize("size", range(2, 9))
def test_one_rotation_gives_every_seat_and_every_neighbour_equally_often(size):
    seatings = seating.rotating(list("abcdefgh"[:size]), ())
    for block in range(2):
        orders = orders_of(seatings, (block + 1) * seatings.rotation)[block * seatings.rotation :]
        seats = Counter(pair for order in orders for pair in enumerate(order))
        follows = Counter((order[k - 1], order[k]) for order in orders for k in range(size))
        assert (len(seats), len(set(seats.values()))) == (size * size, 1)
        assert (len(follows), len(set(follows.values()))) == (size * (size - 1), 1)


@pytest.mark.parametrize("size", range(2, 7))
def test_a_long_run_goes_through_every_order(size):
    orders = orders_of(seating.rotating(list("abcdef"[:size]), ()), math.factorial(size))
    assert set(map(tuple, orders)) == set(itertools.permutations(range(size)))


def test_the_order_of_the_list_plays_no_part():
    def seated(names):
        return [[names[k] for k in order] for order in orders_of(seating.rotating(names, ()), 6)]

    assert seated("cab") == seated("abc")


@pytest.mark.parametrize(
    ("size", "teams"),
    [(4, [(0, 2), (1, 3)]), (4, [(0, 1), (2, 3)]), (5, [(0, 2)]), (6, [(0, 2, 4)])],
)
def test_partners_keep_their_spacing_and_still_take_every_seat(size, teams):
    seatings = seating.rotating(list("abcdef"[:size]), teams)
    orders = orders_of(seatings, seatings.rotation)
    for order, team in itertools.product(orders, teams):
        for a, b in itertools.combinations(team, 2):
            assert (order.index(a) - order.index(b)) % size in {(a - b) % size, (b - a) % size}
    seats = Counter(pair for order in orders for pair in enumerate(order))
    assert (len(seats), len(set(seats.values()))) == (size * size, 1)
    assert all(order[::-1] in orders for order in orders)


def test_fixed_seats_are_as_listed():
    assert orders_of(seating.fixed(3), 2) == [[0, 1, 2], [0, 1, 2]]
