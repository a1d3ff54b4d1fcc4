"""Small sound games as text, for the tests to break one line at a time.

In a turn of the race, a seat walks one step, or draws from a shuffled deck and runs that far.
"""

RACE = """\
from dicesim import kit
from dicesim.kit import bits

WALK, RUN = range(2)


class Rules(kit.Rules):
    goal: int = kit.rule(8, "Steps that win", 1, 12)


class State(kit.Record):
    active: int
    place: kit.Array[int] = kit.array(2)
    deck: kit.Pile[int] = kit.pile(30)
    used: kit.Pile[int] = kit.pile(30)


def setup(state, rules, seating, chance):
    for card in range(30):
        kit.put(state.deck, 1 + card % 3)
    kit.shuffle(chance, state.deck)


def to_move(state, rules):
    return kit.NOBODY if max(state.place) >= rules.goal else state.active


def legal(state, rules, moves):
    kit.offer(moves, WALK)
    kit.offer(moves, RUN)


def apply(state, rules, move, chance):
    steps = 1
    if move == RUN:
        steps = kit.draw(state.deck)
        kit.put(state.used, steps)
    state.place[state.active] += steps
    state.active = 1 - state.active


def result(state, rules, outcome):
    outcome.standing[1 - state.active] = kit.WON


def redeal(state, rules, seat, chance):
    kit.sort(state.deck)
    kit.shuffle(chance, state.deck)


def runner(state, rules, moves, luck):
    return RUN


GAME = kit.Game(
    name="race", rules=Rules, state=State, setup=setup, to_move=to_move, legal=legal,
    apply=apply, result=result, redeal=redeal, bots=[runner], default_games=1000, max_moves=500,
    playouts="random",
    conserved=lambda state, rules: sorted([*state.deck, *state.used]),
)
"""

# With no decision it compiles sooner. Its one length is what the expression gives.
STROLL = """\
from dicesim import kit

class State(kit.Record):
    steps: int

def setup(state, rules, seating, chance):
    state.steps = {}

def result(state, rules, outcome):
    outcome.length = state.steps

GAME = kit.Game(name="stroll", state=State, seats=1, setup=setup, result=result, default_games=9)
"""


def race(*changes):
    """The text, with each pair of arguments an old piece and its replacement."""
    text = RACE
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new, 1)
    return text


def line_of(text, piece):
    return text[: text.index(piece)].count("\n") + 1
