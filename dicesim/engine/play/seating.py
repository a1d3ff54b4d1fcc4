"""The seatings that a run goes through, one game after another."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dicesim.engine.game.lineup import Lineup
from dicesim.engine.kernel.streams import mix

Order = tuple[int, ...]

# For each size of table, permutations of the seats that generate a small group in which any two
# entrants take any two seats equally often: the affine maps of a finite field, and for six the
# projective maps of the field of five.
_PAIR_BALANCED: dict[int, tuple[Order, ...]] = {
    1: (),
    2: ((1, 0),),
    3: ((1, 2, 0), (0, 2, 1)),
    4: ((1, 0, 3, 2), (0, 2, 3, 1)),
    5: ((1, 2, 3, 4, 0), (0, 2, 4, 1, 3)),
    6: ((1, 2, 3, 4, 0, 5), (5, 4, 2, 3, 1, 0)),
    7: ((1, 2, 3, 4, 5, 6, 0), (0, 3, 6, 2, 5, 1, 4)),
    8: ((1, 0, 3, 2, 5, 4, 7, 6), (0, 2, 4, 6, 3, 1, 7, 5)),
}


class Seatings(NamedTuple):
    orders: np.ndarray[Any, Any]  # game k has row k, cyclically: the entrant in each seat
    rotation: int  # games after which seats and neighbours have evened out

    def of_game(self, index: int) -> list[int]:
        return [int(entrant) for entrant in self.orders[index % len(self.orders)]]

    def by_seat(self, indices: range, by_entrant: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
        """Of an array with a row for each of these games."""
        seated = self.orders[np.arange(indices.start, indices.stop) % len(self.orders)]
        return np.take_along_axis(by_entrant, seated, axis=1)


def seatings_of(lineup: Lineup, *, rotate: bool) -> Seatings:
    return rotating(lineup.entrants, lineup.teams) if rotate else fixed(len(lineup.entrants))


def fixed(entrants: int) -> Seatings:
    return Seatings(np.arange(entrants, dtype=np.int64).reshape(1, -1), 1)


def rotating(names: Sequence[str], teams: Sequence[Sequence[int]]) -> Seatings:
    """Every order in turn. Without teams, the order in which names were listed plays no part."""
    if teams:
        orders = _keeping_spacing(len(names), teams)
        return Seatings(orders, len(orders))
    orders, rotation = _every_order(len(names))
    by_name = np.array(sorted(range(len(names)), key=lambda entrant: names[entrant]), np.int64)
    return Seatings(np.ascontiguousarray(by_name[orders]), rotation)


@functools.cache
def _every_order(seats: int) -> Seatings:
    """All the orders, in blocks that each balance seats and neighbours on their own."""
    group = _generated_by(_PAIR_BALANCED[seats], seats)
    orders: dict[Order, None] = {}
    for start in _scattered(list(itertools.permutations(range(seats)))):
        if start not in orders:
            orders.update((tuple(start[seat] for seat in shuffle), None) for shuffle in group)
    return Seatings(np.array(list(orders), np.int64), len(group))


def _generated_by(generators: Sequence[Order], seats: int) -> list[Order]:
    group = [tuple(range(seats))]
    for member in group:  # grows as it is read
        for generator in generators:
            product = tuple(member[seat] for seat in generator)
            if product not in group:
                group.append(product)
    return group


def _keeping_spacing(seats: int, teams: Sequence[Sequence[int]]) -> np.ndarray[Any, Any]:
    """The orders in which all partners sit as far apart as they were listed."""
    partners = [pair for team in teams for pair in itertools.combinations(team, 2)]

    def apart(a: int, b: int) -> int:
        return min((a - b) % seats, (b - a) % seats)

    circles = [(0, *rest) for rest in itertools.permutations(range(1, seats))]
    kept = [
        circle
        for circle in circles
        if all(apart(circle.index(a), circle.index(b)) == apart(a, b) for a, b in partners)
    ]
    turned = [circle[k:] + circle[:k] for circle in _scattered(kept) for k in range(seats)]
    return np.array(turned, np.int64)


def _scattered(orders: list[Order]) -> list[Order]:
    """A fixed shuffle, so that a run which stops early has favoured no one."""
    return [orders[k] for k in sorted(range(len(orders)), key=lambda k: k and abs(mix(k)))]
