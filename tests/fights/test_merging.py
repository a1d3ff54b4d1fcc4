"""Merging states and pools never changes a number: small fights, against brute force."""

import random

import icepool
import pytest

import dicesim
from dicesim import kit
from dicesim.engine.fights.exact import solver
from tests.fights import random_fights
from tests.fights.solving import cell_of, plain_odds


class Dice(kit.Record):
    pool: kit.Pile[int] = kit.pile(40)


def assert_same(found, right, body):
    right = {value: float(chance) for value, chance in right.items()}
    assert found == pytest.approx(right, abs=1e-12), "\n".join(body)


def test_random_fights_have_the_odds_of_brute_force(tmp_path):
    for k, (body, right) in enumerate(random_fights.fights_with_odds(random.Random(0), 40, 300)):
        file = tmp_path / f"fight_{k}.py"
        file.write_text(random_fights.file_of([body]))
        assert_same(plain_odds(file), right, body)


def test_compiled_checkpoints_bring_back_every_kind_of_variable(tmp_path):
    body = [
        "share, flag, pair, other = 0.5, False, (0, 1), scratch.red",
        "for lap in range(3):",
        "    share, pair = share / 2 + kit.roll(chance, 2), (pair[1], lap + flag)",
        "    flag = kit.roll(chance, 2) > 1",
        "    kit.put(other, lap)",
        "    kit.put(scratch.side.dice, flag)",
        "    other = either(scratch, flag + lap)",
        "    scratch.n += kit.roll(chance, 2)",
        "total = int(8 * share) + 40 * pair[0] + 200 * sum(other)",
        "return total + scratch.n * first(scratch.side.dice)",
    ]
    (file := tmp_path / "kinds.py").write_text(random_fights.file_of([body]))
    cell = cell_of(file)
    merging = solver.solver_of(cell.fight, solver.WHOLLY, "")
    solver.compiled(merging.walk, cell.packed.dtype, cell.fight.scratch, "")  # with no way back
    assert len(merging.plan.sites) >= 2
    table = dicesim.combat(file, 0, 0, exact=True).distribution
    found = dict(zip(table["amount"], table["probability"], strict=True))
    assert_same(found, random_fights.right_odds(body, 1_000), body)


def tenths(attacker, defender, chance, scratch: Dice):
    kit.roll_many(chance, scratch.pool, 3, 3)
    total = 0
    for die in scratch.pool:
        total += die / 10
    return int(total == 0.6)


def test_fractions_are_added_in_the_order_in_which_they_were_rolled():
    faces = (0.1, 0.2, 0.3)
    equal = sum(a + b + c == 0.6 for a in faces for b in faces for c in faces)
    assert 0 < equal < 6
    assert plain_odds(tenths)[1] == pytest.approx(equal / 27)


def counted_in_a_loop(attacker, defender, chance, scratch: Dice):
    kit.roll_many(chance, scratch.pool, 30, 2)
    hits = 0
    for die in scratch.pool:
        if die > 1:
            hits += 1
    return hits


def test_a_loop_that_only_counts_does_not_read_the_order():
    assert plain_odds(counted_in_a_loop)[1] == pytest.approx(30 / 2**30)


ROOM = kit.custom.Template.of(kit.new(Dice))


def on_the_stack(attacker, defender, chance):
    own = kit.custom.fresh(ROOM)
    for _ in range(3):
        kit.put(own.pool, kit.roll(chance, 2))
    return sum(own.pool)


def test_states_are_not_merged_while_a_record_outside_the_scratch_is_live():
    assert plain_odds(on_the_stack) == pytest.approx({3: 1 / 8, 4: 3 / 8, 5: 3 / 8, 6: 1 / 8})


def turns(attacker, defender, chance):
    while kit.roll(chance, 2) == 1 and chance.turn < 3:
        kit.next_turn(chance)
    return chance.turn


def test_the_turn_is_part_of_the_state_if_it_is_read():
    assert plain_odds(turns) == pytest.approx({0: 1 / 2, 1: 1 / 4, 2: 1 / 8, 3: 1 / 8})


def test_a_fight_with_no_source_is_walked_way_by_way():
    scope = {"kit": kit, "__name__": "typed"}
    exec(
        "def fight(attacker, defender, chance): return kit.roll(chance, 2) + kit.roll(chance, 2)",
        scope,
    )
    assert plain_odds(scope["fight"]) == pytest.approx({2: 1 / 4, 3: 1 / 2, 4: 1 / 4})


def best_die(attacker, defender, chance, scratch: Dice):
    kit.roll_many(chance, scratch.pool, 3, 20)
    kit.explode(chance, scratch.pool, 20)
    kit.keep_highest(scratch.pool, 1)
    return scratch.pool[0]


def test_the_kept_dice_that_explode_can_be_read_one_by_one():
    found, best = plain_odds(best_die), icepool.d20.explode(depth=12).highest(3, 1)
    assert found == pytest.approx({k: float(best.probability(k)) for k in found}, abs=1e-12)


def best_of_extra_dice(attacker, defender, chance, scratch: Dice):
    kit.roll_many(chance, scratch.pool, 2, 4)
    kit.reroll_low(chance, scratch.pool, 1, 4)
    kit.explode(chance, scratch.pool, 4, extra=True)
    kit.keep_lowest(scratch.pool, 1)
    return scratch.pool[0]


def test_an_extra_die_is_not_rerolled():
    """A first roll is 1, 2, 3 or 4 in 1, 5, 5 and 5 of 16; an extra die ends on 1, 2 or 3 alike."""
    at_least = [1, (10 + 5 * 2 / 3) / 16, (5 + 5 / 3) / 16, 0]
    expected = {face: at_least[face - 1] ** 2 - at_least[face] ** 2 for face in (1, 2, 3)}
    assert plain_odds(best_of_extra_dice) == pytest.approx(expected, abs=1e-12)
