"""A game in which every truth can be planted, and worked out exactly.

Each seat plays one card and rolls a die. The higher total wins.
"""

import icepool

from dicesim import kit

PASS = 0
CARDS = ("sword", "axe", "trinket", "junk")
SWORD, AXE, TRINKET, JUNK, APPLAUSE = range(5)


class Rules(kit.Rules):
    sides: int = kit.rule(20, "Of the die", 2, 20)
    sword: int = kit.rule(2, "Added by that card", 0, 12)
    axe: int = kit.rule(1, "The same", 0, 12)
    rock: int = kit.rule(0, "Added for that entrant", -9, 9)
    paper: int = kit.rule(0, "The same", -9, 9)
    first: int = kit.rule(0, "Added for the first seat", -9, 9)
    counter: int = kit.rule(0, "Added against the entrant before", 0, 9)
    colour: int = kit.rule(3, "Of the box", 0, 9)
    upside_down: bool = kit.rule(False, "whether the lower total wins", assumed=True)
    glossy: bool = kit.rule(False, "whether the cards shine", assumed=True)
    early: bool = kit.rule(False, "Whether both dice are rolled before any card")
    only_swords: bool = kit.rule(False, "Whether there is no other move")
    together: bool = kit.rule(False, "Whether both win with a total over sides, and else lose")


class State(kit.Record):
    active: int
    is_dressed: bool
    total: kit.Array[int] = kit.array(2)


def setup(state, rules, seating, chance):
    for seat in range(2):
        own = seating[seat]
        state.total[seat] = (rules.rock, rules.paper, 0)[own] + rules.first * (seat == 0)
        state.total[seat] += rules.counter * ((own + 2) % 3 == seating[1 - seat])
        state.total[seat] += kit.roll(chance, rules.sides) if rules.early else 0


def to_move(state, rules):
    return state.active if state.active < 2 else kit.NOBODY


def legal(state, rules, moves):
    for move in range(1 + len(CARDS)):
        if move == 1 + SWORD or not rules.only_swords:
            kit.offer(moves, move)


def worth(rules, move):
    return (0, rules.sword, rules.axe, 0, 0)[move]


def apply(state, rules, move, chance):
    if move == 1 + TRINKET and not state.is_dressed:  # It costs no turn, and does nothing.
        state.is_dressed = True
        return
    state.total[state.active] += worth(rules, move)
    state.total[state.active] += 0 if rules.early else kit.roll(chance, rules.sides)
    state.active, state.is_dressed = state.active + 1, False


def result(state, rules, outcome):
    for seat in range(2):
        outcome.score[seat] = -state.total[seat] if rules.upside_down else state.total[seat]
        outcome.uses[APPLAUSE][seat] = 1
    kit.highest_score_wins(outcome)
    for seat in range(2 if rules.together else 0):
        outcome.side[seat] = 0
        outcome.standing[seat] = kit.WON if sum(state.total) > rules.sides else kit.LOST


def feature_of(state, rules, move):
    return move - 1


def greedy(state, rules, moves, luck):
    best = moves[0]
    for move in moves:
        if move == 1 + TRINKET and not state.is_dressed:
            return move
        best = move if worth(rules, move) > worth(rules, best) else best
    return best


def swordsman(state, rules, moves, luck):
    return 1 + SWORD


GAME = kit.Game(
    name="duel",
    rules=Rules,
    state=State,
    entrants=["rock", "paper", "scissors"],
    setup=setup,
    to_move=to_move,
    legal=legal,
    apply=apply,
    result=result,
    secrets=False,
    playouts="random",
    bots=[greedy, swordsman],
    features=[*CARDS, "applause"],
    feature_of=feature_of,
    scores=range(-70, 70),
    default_games=20_000,
    max_moves=10,
)


def share(lead, sides=20):
    """Of the win, for a side that adds so much more than the other: a number or a die."""
    gap = icepool.d(sides) + lead - icepool.d(sides)
    return float(gap.probability(">", 0) + gap.probability(0) / 2)
