"""A game in which each coin that is kept is a point, so that a card's fair price is its worth.

In each turn one card is on offer. Then the player rolls a die for points.
"""

from dicesim import kit

PASS, BUY = range(2)


class Card(kit.Rules):
    cost: int = kit.rule(0, "In coins", 0, 12)
    points: int = kit.rule(0, "", 0, 12)
    dice: int = kit.rule(0, "Rolled for more points", 0, 2)
    wins: bool = kit.rule(False, "Whether it wins at once")


class Rules(kit.Rules):
    rounds: int = kit.rule(2, "", 1, 8)
    coins: int = kit.rule(40, "At the start", 0, 99)
    sides: int = kit.rule(6, "Of the die of each turn", 1, 20)
    head_start: int = kit.rule(0, "Points for the first seat", 0, 60)
    golf: bool = kit.rule(False, "Whether the lowest score wins")
    cards: dict[str, Card] = kit.table("shop.csv", "The cards")


class State(kit.Record):
    seats: int
    turn: int
    shown: int
    winner: int  # one more than the seat that has won at once
    coins: kit.Array[int] = kit.array(4)
    points: kit.Array[int] = kit.array(4)


def setup(state, rules, seating, chance):
    state.seats, state.points[0] = len(seating), rules.head_start
    for seat in range(state.seats):
        state.coins[seat] = rules.coins
    show(state, rules, chance)


def show(state, rules, chance):
    if to_move(state, rules) != kit.NOBODY:
        kit.next_turn(chance)
        state.shown = kit.below(chance, len(rules.cards))


def to_move(state, rules):
    is_over = state.winner or state.turn == rules.rounds * state.seats
    return kit.NOBODY if is_over else state.turn % state.seats


def legal(state, rules, moves):
    kit.offer(moves, PASS)
    if rules.cards[state.shown].cost <= state.coins[to_move(state, rules)]:
        kit.offer(moves, BUY)


def apply(state, rules, move, chance):
    seat, card = to_move(state, rules), rules.cards[state.shown]
    state.points[seat] += kit.roll(chance, rules.sides)
    if move == BUY:
        state.coins[seat] -= card.cost
        state.points[seat] += card.points
        for _ in range(card.dice):
            state.points[seat] += kit.roll(chance, 6)
        state.winner = (seat + 1) * card.wins
    state.turn += 1
    show(state, rules, chance)


def result(state, rules, outcome):
    for seat in range(state.seats):
        total = state.coins[seat] + state.points[seat] + 200 * (state.winner == seat + 1)
        outcome.score[seat] = -total if rules.golf else total
    kit.highest_score_wins(outcome)
    for seat in range(state.seats):
        outcome.score[seat] = abs(outcome.score[seat])
    outcome.ending = state.winner > 0


def feature_of(state, rules, move):
    return state.shown if move == BUY else kit.NO_FEATURE


def greedy(state, rules, moves, luck):
    card = rules.cards[state.shown]
    is_a_bargain = card.wins or card.points + 3.5 * card.dice >= card.cost
    return moves[len(moves) - 1] if is_a_bargain else PASS


GAME = kit.Game(
    name="shop",
    rules=Rules,
    state=State,
    seats=range(1, 5),
    setup=setup,
    to_move=to_move,
    legal=legal,
    apply=apply,
    result=result,
    secrets=False,
    playouts="random",
    bots=[greedy],
    features="cards",
    feature_of=feature_of,
    endings=["points", "at once"],
    scores=range(800),
    default_games=20_000,
    max_moves=40,
)
