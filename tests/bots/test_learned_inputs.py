"""A position lights the rows that stand for it, and a change those that differ."""

import itertools
from collections import Counter
from typing import Literal

import numpy as np
import pytest

from dicesim import kit
from dicesim.bots.learned import encoding, inputs
from dicesim.bots.learned.afterstates import BLANK, NO_FACE
from dicesim.bots.learned.pilot import Pilot
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import allocate, dtype_of

VIEWS = ("before", "dealt", "afterstate", "following")


class Numbers(kit.Record):
    dice: kit.Pile[int] = kit.pile(8, of=np.int8)


class Words(kit.Record):
    dice: kit.Pile[Literal["coin", "thief", "guard"]] = kit.pile(8)


def holding(items):
    record = allocate(dtype_of(Numbers))
    for item in items:
        kit.put(plain(record).dice, item)
    return plain(record)


@pytest.mark.parametrize("kinds", [12, 30], ids=["few kinds", "too many for one word"])
def test_a_bag_has_a_row_for_each_copy_of_an_item(kinds):
    record = allocate(encoding.INPUT)
    record["offset"], record["width"], record["slot"], record["slope"] = 8, 1, 8, 1.0
    record["row_count"] = kinds * inputs.COPIES
    hands = [(), (3,), (11, 0), (3, 3, 3, 3, 3), (3, 11, 3, 0, 11), (0, 1, 2, 3, 4, 5, 5)]

    def rows_of(hand):
        return {item * inputs.COPIES + k for item, n in Counter(hand).items() for k in range(n)}

    for old, new in itertools.product(hands, repeat=2):
        lit = plain(allocate(dtype_of(inputs.Lit)))
        inputs._light_bag(lit, plain(record), 0, holding(old), holding(new), True)
        lit_rows = [(lit.rows[k], lit.amounts[k]) for k in range(lit.count)]
        changed = sorted(rows_of(old) ^ rows_of(new))
        assert lit_rows == [(row, 1 if row in rows_of(new) else -1) for row in changed]


@pytest.mark.parametrize(("state", "first", "blank"), [(Numbers, 1, BLANK), (Words, 0, NO_FACE)])
def test_dice_that_are_rolled_again_are_a_bag_whatever_their_faces(state, first, blank):
    layout, generator = dtype_of(state), np.random.default_rng(0)
    samples = np.zeros(200, [("mover", int), ("opener", int), *((view, layout) for view in VIEWS)])
    for view in VIEWS:
        faces = generator.integers(first, first + 3, (200, 8), np.int8)
        faces[:, :2] = blank if view == "afterstate" else faces[:, :2]
        samples[view]["dice"]["_length"] = 5
        samples[view]["dice"]["_items"] = faces.view(layout["dice"]["_items"].base)
    samples["dealt"] = samples["before"]
    listed, _ = encoding.inputs_for(layout, Pilot(samples, 1), 0)
    assert listed["kind"][listed["offset"] >= 8].tolist() == [inputs.BAG]
