"""`verify` passes sound games, and fails a broken one on the check that it breaks."""

import dataclasses
import json
import os
from pathlib import Path

import pytest

import dicesim
from dicesim import kit
from dicesim.studies.verify.checks import CLAIMS
from tests.kit import faulty_race as faulty
from tests.kit.race import race

EXAMPLES = Path(__file__).parents[2] / "examples"
FIGHT = """
from dicesim import kit
from dicesim.kit.custom import Bout, Combat
class Sides(kit.Record):
    sides: int
def prepare(rules, attacker, defender):
    return Bout(attacker, defender, kit.new(Sides))
def fight(bout, chance):
    return 0 if kit.roll(chance, 6) > 2 else 1
COMBAT = Combat(("hit", "miss"), prepare, fight, lambda _: [0.5, 0.5], examples=lambda _: ["a"])
GAME = kit.Game(name="swing", fight=COMBAT)
"""


class Packed(kit.Record):
    goal: int
    gift: int
    fault: int


def line_up(rules, names):
    return kit.custom.Lineup(tuple(names), kit.custom.pack(Packed, rules), range(501))


def verified(fault, cases, **fields):
    game = dataclasses.replace(faulty.GAME, **fields)
    return dicesim.verify(game, rules={"fault": fault}, cases=cases)


BROKEN = {
    "runs": lambda _: verified(faulty.OVERFULL, 3),
    "ends": lambda _: verified(faulty.NO_STEP, 3),
    "legal": lambda _: verified(faulty.OFFERED_TWICE, 3),
    "outcomes": lambda _: verified(faulty.TWO_WINNERS, 3),
    "conserved": lambda _: verified(faulty.CARD_CHANGED, 3),
    "mirror": lambda _: verified(faulty.FIRST_LISTED, 3, entrants=["ann", "bob"], line_up=line_up),
    "entrants": lambda _: verified(0, 3, entrants=["hare", "tortoise"]),
    "redeal": lambda _: verified(faulty.UNSORTED, 3),
    "bots": lambda _: verified(faulty.PEEKS, 3),
    "dice": lambda _: verified(faulty.SAME_DICE, 3),
    "same": lambda _: verified(faulty.LEFT_OVER, 3),
    "fight": lambda write: dicesim.verify(write("swing.py", FIGHT), cases=3),
}


def failed(verification):
    table = verification.table
    return dict(table[table["status"] == "fail"][["check", "detail"]].values.tolist())


@pytest.mark.parametrize("check", CLAIMS)
def test_each_check_fails_a_game_that_is_broken_for_it(write, check):
    verification = BROKEN[check](write)
    assert list(failed(verification)) == [check]
    assert not verification.passed


@pytest.mark.parametrize(
    ("check", "cause", "fault"),
    [
        ("redeal", "changes who is to move", faulty.HANDS_OVER),
        ("redeal", "changes what is conserved", faulty.FORGES),
        ("redeal", "hides nothing", faulty.HIDES_NOTHING),
        ("outcomes", "has every side LOST", faulty.NO_WINNER),
        ("same", "otherwise in plain Python", faulty.NARROW),
        ("runs", "passes the limit of 2^63", faulty.TOO_LARGE),
        ("ends", "a while loop never ends", faulty.ENDLESS_LOOP),
        ("legal", "no legal move", faulty.NO_MOVE),
        ("legal", "must return a seat", faulty.NO_SEAT),
        ("bots", "one of the legal moves", faulty.ILLEGAL_MOVE),
    ],
)
def test_other_ways_to_fail_a_check(check, cause, fault):
    assert cause in failed(verified(fault, 1))[check]


def test_the_words_of_a_games_own_error_do_not_choose_the_check():
    assert list(failed(verified(faulty.MISLEADING, 1))) == ["runs"]


def test_the_case_is_the_smallest_and_its_command_replays_it(cli, write):
    """Under a goal of 10 or more, a card is drawn from an empty deck. The gift plays no part."""
    text = Path(faulty.__file__).read_text("utf-8")
    write("race.py", text.replace("gift: int = 0", 'gift: int = kit.rule(0, "", 0, 99)'))
    ran = cli(f"verify race.py --cases 20 --set fault={faulty.SHORT_DECK}")
    assert ran.status == 1
    assert "Smallest case: goal=10; 2 players; random bots." in ran.out
    assert (
        "the pile is empty" in cli(ran.out.partition("To see it: dicesim ")[2].splitlines()[0]).err
    )
    assert os.listdir() == ["race.py"]


def test_a_sound_game_passes(cli, write):
    ran = cli("verify --cases 10 --format json", write("race.py", race()))
    statuses = {row["check"]: row["status"] for row in json.loads(ran.out)["table"]}
    assert ran.status == 0
    assert [check for check in statuses if statuses[check] != "pass"] == [
        "mirror",
        "entrants",
        "dice",
        "fight",
    ]


@pytest.mark.parametrize("game", ["pig.py", "ambush.py", "siege.py", "dice-wars"])
def test_the_games_that_are_shipped_pass(game):
    verification = dicesim.verify(EXAMPLES / game if game.endswith(".py") else game, cases=5)
    assert verification.passed, verification


def test_entrants_that_only_counter_each_other_differ():
    assert verified(faulty.COUNTER_PICKS, 1, entrants=["spear", "horse", "bow"]).passed
