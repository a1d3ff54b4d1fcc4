"""A mistake is told with the designer's file, line and likely cause."""

import re
import shlex
from pathlib import Path

import pytest

import dicesim
from dicesim import kit
from tests.kit import faulty_race as faulty
from tests.kit.race import STROLL, line_of, race

STEP = "    steps = 1\n"

SEEN_IN_THE_SOURCE = {
    "dice = [1, 2]": "cannot make a list",
    "dice = [kit.roll(chance, 6) for _ in range(3)]": "cannot make a list",
    "dice = {1: 2}": "cannot make a dict",
    "dice = np.zeros(3)": "cannot make an array",
    "dice = sorted(state.deck)": "or use sort(pile)",
    "dice = State()": "cannot make a record",
    "dice = (card for card in state.deck)": "a generator compiles only",
    "steps = len(card for card in state.deck)": "len takes no generator",
    "steps = random.randint(1, 6)": "all its chance from `chance`",
    "steps = np.random.randint(1, 6)": "all its chance from `chance`",
    "steps = len(str(move))": "text can be made only inside tell",
    "dice = {1, move}": "cannot make a set",
    "while True: steps += 1": "never ends",
    "import math": "cannot import",
    "global COSTS; COSTS = 2": "cannot change a global",
    "state.place[:1] = 0": "a slice cannot be kept or changed",
    "dice = [1, 2]; kit.tell(dice); steps = dice[0]": "cannot make a list",
    "steps = state.activ": 'unknown field "activ". Did you mean "active"?',
    "state.plaec = 1": 'unknown field "plaec". Did you mean "place"?',
    "steps = rules.gaol": 'Did you mean "goal"?',
    "steps = RUNN": 'unknown name "RUNN". Did you mean "RUN"?',
    "steps = len(COSTS)": "COSTS is a dict",
    "state.active = state.active / 2": "a fraction is stored in an int",
    "state.place[0] = 0.5": "a fraction is stored in an int",
    "steps = state.place[move / 2]": "an index must be a whole number",
    "dice = state.deck[:2]": "a slice cannot be kept",
    "state.deck.push(3)": 'a pile has no "push"',
    "state.place.append(3)": 'a row has no "append"',
    "steps = kit.rol(chance, 6)": 'Did you mean "roll"?',
    "steps = state.active == 'one'": "a word is mixed up with a number",
    "state.used = state.deck": "Use copy(target, source)",
    "rules.goal = 3": "read-only",
    "steps = state.place == 3": "cannot be compared",
    "steps = state.place + 1": "a whole row or record",
    "steps = kit.roll(6)": "roll takes (chance, sides): missing",
    "state.deck = kit.shuffle(chance, state.deck)": "work in place",
}
WILL_NOT_COMPILE = SEEN_IN_THE_SOURCE | {
    "dice = np.linspace(0, 1, 3)": "cannot make a list or an array",
    "steps = (state if move else state).activ": 'unknown field "activ"',
    "steps = kit.roll(chance, move / 2)": "is given (chance, a fraction). Divide with //",
    "steps = kit.pick(chance, (1, 0.5))": "write 1 as 1.0",
    "steps = 2 if to_move else 1": "named here, but not called",
}


def broken(line):
    head = "import random\nimport numpy as np\nCOSTS = {0: 1}\n"
    return head + race(STEP, f"{STEP}    {line}\n")


@pytest.mark.parametrize(("line", "cause"), WILL_NOT_COMPILE.items(), ids=list(WILL_NOT_COMPILE))
def test_a_compile_error_has_the_line_and_the_cause(cli, write, line, cause):
    ran = cli("simulate", write("race.py", broken(line)))
    message = ran.err[ran.err.index("Error: ") :].splitlines()
    assert ran.status == 2
    assert message[0].startswith(f"Error: race.py, line {line_of(broken(line), line)}: ")
    assert cause in message[0]
    assert message[1:] == [f"    {line}"]
    assert ("Compiling" in ran.err) == (line not in SEEN_IN_THE_SOURCE)


def test_all_that_the_source_shows_is_told_at_once(cli, write):
    lines = [line for line in SEEN_IN_THE_SOURCE if "dice" not in line and "global" not in line]
    bot = "def late(state, rules, moves, luck):\n    return state.plaice\n"
    text = bot + broken("\n    ".join(lines)).replace("bots=[runner]", "bots=[late]")
    ran = cli("simulate --bots late", write("race.py", text))
    told = [int(number) for number in re.findall(r"race.py, line (\d+): ", ran.err)]
    assert sorted(set(told)) == [2, *(line_of(text, line) for line in lines)]
    assert "Compiling" not in ran.err


@pytest.mark.parametrize("line", ["dice = [1, 2]", "dice = {1: 2}", "steps = random.randint(1, 6)"])
def test_code_that_has_no_source_is_refused_in_the_same_words(line):
    scope = {"__name__": "__main__"}
    exec(broken(line), scope)
    with pytest.raises(dicesim.InputError, match=f"line {line_of(broken(line), line)}: ") as raised:
        dicesim.simulate(scope["GAME"])
    assert WILL_NOT_COMPILE[line] in str(raised.value)


def test_a_helpers_mistake_is_told_at_its_own_line(write):
    text = "def stride():\n    import math\n    return 1\n" + STROLL.format("stride()")
    with pytest.raises(dicesim.InputError, match="line 2: a kernel cannot import"):
        dicesim.simulate(write("stroll.py", text))


LOOKS_FORBIDDEN = """\
import random
import numpy as np
from dicesim import kit

VERBOSE, STEPS = False, (1, 2, 4)
COLUMNS = np.array([(1, 2)], [("least", int), ("most", int)])

def listed(number):
    return ", ".join(sorted([str(number)]))

@kit.custom.event
def noted(narrator, number):
    narrator.say("noted", str({number: random.random()}))

def stride():
    global STEPS
    [first, second] = STEPS[:2]
    total: "list[int]" = 0
    for step in [first, second]:
        total += step if step in [1, 2] else 0
    names = [first, second]
    words = str(names)
    kit.tell(words + listed(total))
    print({n: n for n in range(3)}, random.random())
    noted([total])
    say = kit.tell
    say([total])
    if VERBOSE:
        listed(total)
    if VERBOSE and total:
        listed(total)
    if False:
        total = [0]
    assert total < float("inf"), f"{total} is too far"
    if total < COLUMNS[0]["least"]:
        raise ValueError(f"{total} is too near")
    return total
"""


def test_what_is_never_compiled_or_becomes_a_tuple_is_not_refused(write):
    game = write("stroll.py", LOOKS_FORBIDDEN + STROLL.format("stride()"))
    assert dicesim.simulate(game).table["mean_length"][0] == 1 + 2


def test_a_function_that_calls_itself_is_named(write):
    with pytest.raises(dicesim.InputError, match=r"race.py, line \d+: apply calls itself"):
        dicesim.simulate(write("race.py", broken("if move: apply(state, rules, WALK, chance)")))


WILL_NOT_LOAD = [
    (
        "    active: int\n",
        "    active: int\n    hand: list[int]\n",
        "hand: list",
        "hand: Pile[int]",
    ),
    ("    active: int\n", "    active: int = 1\n", "active: int", "Set it in setup"),
    ("kit.Array[int] = kit.array(2)", "kit.Array[int]", "place:", "a row with its size"),
    (
        "def legal(state, rules, moves)",
        "def legal(state, moves)",
        "def legal",
        "must take (state, rules, moves)",
    ),
    ("rules, move, chance)", "rules, chance, move)", "def apply", "must take"),
    ("    steps = 1", "    steps = = 1", "steps = =", "invalid syntax"),
    ("range(2)", "rnage(2)", "rnage", "NameError"),
    (" result=result,", "", "GAME =", "the Game needs result"),
    ("bots=[runner]", "seats=9", "GAME =", "the limit is 8"),
]


@pytest.mark.parametrize(("old", "new", "at", "cause"), WILL_NOT_LOAD)
def test_a_file_that_will_not_load_has_the_line_and_the_cause(write, old, new, at, cause):
    text = race(old, new)
    with pytest.raises(dicesim.InputError) as raised:
        dicesim.rules(write("race.py", text))
    assert str(raised.value).startswith(f"race.py, line {line_of(text, at)}: ")
    assert cause in str(raised.value)


class NumpysRules(kit.Rules):
    round: int = 1
    size: int = 20
    data: int = 300
    dtype: int = 4_000


class NumpysState(kit.Record):
    round: int
    size: int
    data: int
    dtype: int


def copy_the_rules(state, rules, seating, chance):
    state.round, state.size, state.data, state.dtype = (
        rules.round,
        rules.size,
        rules.data,
        rules.dtype,
    )


def add_up(state, rules, outcome):
    outcome.length = state.round + state.size + state.data + state.dtype


def test_a_field_may_have_a_name_that_numpy_uses():
    parts = {"rules": NumpysRules, "state": NumpysState, "setup": copy_the_rules, "result": add_up}
    game = kit.Game(name="names", seats=1, **parts)
    assert dicesim.simulate(game, games=9).table["mean_length"][0] == 4_321
    assert "round = 1, size = 20, data = 300, dtype = 4000" in str(dicesim.replay(game))


@pytest.mark.parametrize("name", ["round", "size"])
def test_new_refuses_a_field_that_numpy_would_hide(write, name):
    text = race("    active: int\n", f"    active: int\n    {name}: int\n") + "kit.new(State)\n"
    line = line_of(text, f"{name}: int")
    with pytest.raises(dicesim.InputError, match=f'race.py, line {line}: NumPy has a "{name}"'):
        dicesim.rules(write("race.py", text))


BREAKS_DOWN = [
    (faulty.UNSET, "+= bonus", "local variable 'bonus'"),
    (faulty.PAST_THE_END, "state.place[2]", "index 2 is outside 0 to 1"),
    (faulty.NEGATIVE_INDEX, "state.place[kit.NOBODY]", "index -1 is outside"),
    (faulty.PAST_THE_TOP, "state.used[3]", "index 3 is outside 0 to 2"),
    (faulty.BY_ZERO, "steps //=", "divided by 0"),
    (faulty.ENDLESS_LOOP, "while steps", "a while loop never ends"),
    (faulty.EMPTY_DECK, "steps = kit.draw", "the pile is empty"),
    (faulty.NO_MOVE, "def legal", "no legal move"),
    (faulty.NO_SEAT, "def to_move", "must return a seat"),
    (faulty.STUCK, "def to_move", "has not ended after 500 moves"),
    (faulty.ILLEGAL_MOVE, "def runner", "one of the legal moves"),
    (faulty.NO_ANSWER, "def runner", "on every path"),
]


@pytest.mark.parametrize(("fault", "at", "cause"), BREAKS_DOWN, ids=[b[2] for b in BREAKS_DOWN])
def test_a_game_that_breaks_down_is_told_with_the_command_that_replays_it(
    cli, write, fault, at, cause
):
    text = Path(faulty.__file__).read_text("utf-8")
    options = f"--bots runner --seed 5 --set goal=9 --set fault={fault}"
    ran = cli(f"simulate {write('race.py', text)} {options}")
    first_line = ran.err[ran.err.index("Error: ") :].splitlines()[0]
    assert ran.status == 2
    assert first_line.startswith(f"Error: race.py, line {line_of(text, at)}: ")
    assert cause in first_line
    words = shlex.split(ran.err.rpartition("To see it: dicesim ")[2])
    index = words[words.index("--index") + 1]
    assert cli(f"simulate race.py {options} --games {index}").status == 0  # It is the first.
    again = cli("", *words)
    assert (again.status, again.err.splitlines()[0]) == (2, first_line)
    assert again.out.count(": move 1") >= 3


OVERRUN = """\
from dicesim import kit

class State(kit.Record):
    row: kit.Array[int] = kit.array(2)
    after: int

def setup(state, rules, seating, chance):
    state.row[2] = state.after

def result(state, rules, outcome):
    outcome.standing[0] = kit.WON

GAME = kit.Game(name="overrun", state=State, setup=setup, result=result, checked={})
"""


def test_a_game_may_opt_out_of_the_checks(write):
    """The store runs into the next field, and gives it the value that it has."""
    with pytest.raises(dicesim.InputError, match="index 2 is outside"):
        dicesim.simulate(write("checked.py", OVERRUN.format(True)))
    fast = dicesim.simulate(write("fast.py", OVERRUN.format(False)), games=1000)
    assert fast.table["wins"].sum() == 1000


def test_debug_plays_the_same_games_and_only_there_do_print_and_breakpoint_work(
    cli, write, monkeypatch
):
    stops = []
    monkeypatch.setattr("sys.breakpointhook", lambda: stops.append(1))
    remarks = "    print(f'deck {state.deck}', [c for c in state.used], kit.roll(chance, 6))\n"
    remarks += "    breakpoint()\n"
    write(
        "race.py",
        race(
            "    kit.shuffle(chance, state.deck)\n",
            f"{remarks}    kit.shuffle(chance, state.deck)\n",
        ),
    )
    compiled = cli("simulate race.py --bots random --games 20 --format csv --show lengths")
    assert "deck [" not in compiled.out + cli("replay race.py --bots random").out
    assert not stops
    plain = cli("simulate race.py --bots random --debug --format csv --show lengths")
    assert plain.out == f"{''.join(plain.out.splitlines(True)[:20])}{compiled.out}"
    assert plain.out.count("deck [1, 2, 3, 1,") == len(stops) == 20
    assert "Compiling" not in plain.err


def test_a_game_that_breaks_is_told_of_before_a_bot_is_trained_and_can_be_debugged(cli, write):
    write("race.py", broken("print('here'); state.place[2 + move] = 1"))
    ran = cli("simulate race.py --debug")
    assert (ran.status, ran.out) == (2, "here\n")
    assert "replay race.py --index 0 --bots random" in ran.err
    assert "Training" not in ran.err


def test_debug_plays_what_will_not_compile(write):
    text = write("race.py", broken("dice = [1, 2]"))
    assert (
        dicesim.simulate(text, bots="random", debug=True).digest
        == dicesim.simulate(write("ok.py", race()), bots="random", games=20).digest
    )


def logistic(attacker, defender, chance):
    return kit.ATTACKER if kit.happens(chance, 1 / (1 + 2 ** (defender - attacker))) else kit.BOTH


def counts_as_outcome(attacker, defender, chance):
    return kit.ATTACKER if kit.roll(chance, 6) > 3 else 0


class Wounds(kit.Record):
    taken: int


def told_of_an_effect(attacker, defender, chance, scratch: Wounds):
    def strike():
        scratch.taken += 3
        return 3

    damage = strike()
    kit.tell(f"{damage if damage else 'no'} wounds, " + ", ".join([str(n) for n in range(3)]))
    return kit.ATTACKER if kit.roll(chance, 6) <= scratch.taken else kit.DEFENDER


def test_a_negative_power_of_a_whole_number_is_not_taken_for_0():
    assert dicesim.combat(logistic, 1, 2, exact=True).table["probability"][0] == pytest.approx(
        1 / 3
    )
    with pytest.raises(dicesim.InputError, match="negative power"):
        dicesim.combat(logistic, 2, 1)


def test_a_count_is_not_taken_for_an_outcome():
    with pytest.raises(dicesim.InputError, match=r"line \d+: fight must return .* on every path"):
        dicesim.combat(counts_as_outcome, 1, 1)


def test_what_changes_the_game_stays_when_tell_is_left_out():
    assert dicesim.combat(told_of_an_effect, 1, 1, exact=True).table["probability"][0] == 0.5
