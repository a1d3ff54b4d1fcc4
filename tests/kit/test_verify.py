"""`verify` passes sound games, and fails a broken one on the check that it breaks."""

import json
import os
from pathlib import Path

import pytest

import dicesim
from dicesim.studies.verify.checks import CLAIMS
from tests.kit.race import race

EXAMPLES = Path(__file__).parents[2] / "examples"
WIN = "    outcome.standing[1 - state.active] = kit.WON\n"
SHUFFLE = "    kit.shuffle(chance, state.deck)\n"
CLEAR = "    kit.clear(state.place); kit.clear(state.deck); kit.clear(state.used)\n"
SMALL = "import numpy as np\nSMALL = np.array([100], np.int8)\n"
OWN_LINE_UP = """
from dicesim.kit.custom import Lineup, pack
class Packed(kit.Record):
    goal: int
def line_up(rules, names):
    return Lineup(tuple(names), pack(Packed, rules), range(501))
GAME = kit.Game(entrants=["ann", "bob"], line_up=line_up,"""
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

BROKEN = {
    "runs": race("kit.pile(30)\n\n", "kit.pile(4)\n\n"),
    "ends": race("steps = 1", "steps = 0"),
    "legal": race("kit.offer(moves, RUN)", "kit.offer(moves, RUN); kit.offer(moves, WALK)"),
    "outcomes": race(WIN, f"{WIN}    outcome.standing[0] = kit.WON\n"),
    "conserved": race("kit.put(state.used, steps)", "kit.put(state.used, 1)"),
    "mirror": race(
        "\nGAME = kit.Game(", OWN_LINE_UP, SHUFFLE, f"{SHUFFLE}    state.active = seating[0]\n"
    ),
    "entrants": race("bots=[runner],", 'bots=[runner], entrants=["hare", "tortoise"],'),
    "redeal": race("    kit.sort(state.deck)\n", ""),
    "bots": race("return RUN", "return RUN if state.deck[len(state.deck) - 1] > 1 else WALK"),
    "dice": race("    steps = 1\n", "    steps = 1\n    bits.rekey(chance, state.active)\n"),
    "same": race(
        *("max_moves=500", "max_moves=500, zeroed=False"),
        *(
            "    for card",
            f"{CLEAR}    for card",
        ),
    ),
    "fight": FIGHT,
}


def failed(verification):
    table = verification.table
    return dict(table[table["status"] == "fail"][["check", "detail"]].values.tolist())


@pytest.mark.parametrize("check", CLAIMS)
def test_each_check_fails_a_game_that_is_broken_for_it(write, check):
    verification = dicesim.verify(write("race.py", BROKEN[check]), cases=3)
    assert list(failed(verification)) == [check]
    assert not verification.passed


@pytest.mark.parametrize(
    ("check", "cause", "changes"),
    [
        (
            "redeal",
            "changes who is to move",
            ("    kit.sort(", "    state.active = 0\n    kit.sort("),
        ),
        (
            "redeal",
            "changes what is conserved",
            ("    kit.sort(", "    state.deck[0] = 3\n    kit.sort("),
        ),
        ("redeal", "hides nothing", (f"    kit.sort(state.deck)\n{SHUFFLE}", "    pass\n")),
        ("outcomes", "has every side LOST", (WIN, "    pass\n")),
        (
            "same",
            "otherwise in plain Python",
            (
                "\nclass State",
                f"\n{SMALL}class State",
                "steps = 1",
                "steps = 1 + (SMALL[0] << 2 > 0)",
            ),
        ),
        ("runs", "passes the limit of 2^63", ("steps = 1", "steps = 1 + (rules.goal << 62) % 3")),
    ],
)
def test_other_ways_to_fail_a_check(write, check, cause, changes):
    assert cause in failed(dicesim.verify(write("race.py", race(*changes)), cases=1))[check]


def test_the_case_is_the_smallest_and_its_command_replays_it(cli, write):
    """Under a goal of 10 or more, a card is drawn from an empty deck."""
    short = "    while rules.goal >= 10 and len(state.deck) > 1:\n        kit.draw(state.deck)\n"
    text = race(
        SHUFFLE,
        SHUFFLE + short,
        "\n\n\nclass State",
        '\n    gift: int = kit.rule(0, "", 0, 99)\n\n\nclass State',
    )
    ran = cli("verify --cases 20", write("race.py", text))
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


def test_entrants_that_only_counter_each_other_differ(write):
    lead = "    state.place[0] = 3 * ((seating[0] - seating[1]) % 3 == 1)\n"
    text = race(SHUFFLE, SHUFFLE + lead, "bots=[runner],", 'entrants=["spear", "horse", "bow"],')
    assert dicesim.verify(write("race.py", text), cases=1).passed
