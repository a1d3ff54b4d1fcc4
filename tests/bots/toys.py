"""Tiny games whose best play is known. They are one `Game`, so that they are compiled once."""

from dicesim import kit

KEEP, GUESS, HANDS, RACE, BET, TOSS_UP, RELAY = range(7)
STOP, GO = range(2)
OPTIONS = 8


class Rules(kit.Rules):
    toy: int = kit.rule(KEEP, "Which game", 0, 6)
    safe: int = kit.rule(3, "Of the bet: the points for staying out", 0, 9)
    prize: int = kit.rule(2, "Of the bet: the points for winning it, at even odds", 0, 20)
    deadly: bool = kit.rule(False, "Of the bet: whether losing it loses the game")
    goal: int = kit.rule(12, "Of the race", 1, 30)
    unused: int = kit.rule(0, "Nothing reads it", 0, 9)


class State(kit.Record):
    seats: int
    active: int
    die: int
    rolls: int
    secret: int
    is_over: bool
    winner: int
    points: kit.Array[int] = kit.array(4)


def setup(state, rules, seating, chance):
    state.seats = len(seating)
    kit.next_turn(chance)
    if rules.toy == KEEP:
        state.die = kit.roll(chance, 6)
    elif rules.toy == GUESS:
        state.secret = kit.roll(chance, 6)
    elif rules.toy == RACE:
        state.active = kit.below(chance, state.seats)


def to_move(state, rules):
    return kit.NOBODY if state.is_over else state.active


def legal(state, rules, moves):
    for move in range(3 if rules.toy == HANDS else OPTIONS if rules.toy == TOSS_UP else 2):
        kit.offer(moves, move)


def apply(state, rules, move, chance):
    if rules.toy == KEEP:  # Score a die, which may be rolled again twice.
        if move == GO:
            state.rolls += 1
            state.die = 0
            state.die = kit.roll(chance, 6)
        state.is_over = move == STOP or state.rolls == 2
        state.points[0] = state.die if state.is_over else 0
    elif rules.toy == GUESS:  # Is the hidden die odd?
        state.is_over, state.winner = True, 0 if move == state.secret % 2 else kit.NOBODY
    elif rules.toy == HANDS:  # rock, paper, scissors
        if state.active == 0:
            state.secret, state.active = move, 1
        else:
            state.is_over = True
            state.points[0] = (state.secret - move) % 3 == 1
            state.points[1] = (move - state.secret) % 3 == 1
    elif rules.toy == BET:
        state.is_over = True
        state.points[0] = rules.prize * kit.below(chance, 2) if move == GO else rules.safe
    elif rules.toy == TOSS_UP:  # Every option is as good as any other.
        state.is_over = True
        state.points[0] = kit.roll(chance, 6)
    else:  # Creep on by 1, or by a die. In the relay all the seats move one piece.
        piece = state.active if rules.toy == RACE else 0
        state.points[piece] += kit.roll(chance, 6) if move == GO else 1
        state.is_over, state.winner = state.points[piece] >= rules.goal, state.active
        state.active = (state.active + 1) % state.seats
        if not state.is_over:
            kit.next_turn(chance)


def result(state, rules, outcome):
    if rules.toy == RELAY:
        for seat in range(state.seats):
            outcome.side[seat], outcome.standing[seat] = 0, kit.WON
    elif rules.toy == GUESS or rules.toy == RACE:
        if state.winner != kit.NOBODY:
            outcome.standing[state.winner] = kit.WON
    else:
        for seat in range(state.seats):
            outcome.score[seat] = state.points[seat]
        if not (rules.deadly and state.points[0] == 0):
            kit.highest_score_wins(outcome)


def redeal(state, rules, seat, chance):
    if rules.toy == GUESS:
        state.secret = kit.roll(chance, 6)
    elif rules.toy == HANDS and seat == 1:
        state.secret = kit.below(chance, 3)


def feature_of(state, rules, move):
    return move


def picky(state, rules, moves, luck, first=2, second=2.0):
    """For the kept die: the least that it keeps of each roll."""
    return STOP if state.die >= (second if state.rolls else first) else GO


GAME = kit.Game(
    name="toys", rules=Rules, state=State, seats=range(1, 5), scores=range(21), lengths=range(200),
    setup=setup, to_move=to_move, legal=legal, apply=apply, result=result, redeal=redeal,
    features=[f"option {number}" for number in range(OPTIONS)], feature_of=feature_of,
    bots=[picky],
)  # fmt: skip
