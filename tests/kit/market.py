"""A game in ordinary Python: methods, words, kinds of moves, and secret piles."""

from typing import Literal

from dicesim import kit

FACES = ("coin", "coin", "skull")
Pass, Buy = kit.move("pass"), kit.move("buy", "place", card="cards")
Reroll = kit.move("reroll", dice=kit.some_of(lambda state: state.me.dice))


class Card(kit.Rules):
    kind: Literal["keep", "spend"] = "keep"
    cost: int = 1

    def worth(self, *, doubled=False):
        return self.cost * (2 if doubled else 1)


class Rules(kit.Rules):
    slip: int = 0
    cards: dict[str, Card] = kit.table("market.csv")


class Player(kit.Record):
    points: int
    hand: kit.Pile[int] = kit.pile(4, seen_by="owner", dealt_from="deck")
    dice: kit.Pile[Literal["coin", "skull"]] = kit.pile(3, seen_by="owner", rolled=FACES)

    @property
    def coins(self):
        return self.dice.count("coin")


class State(kit.Record):
    turn: int
    step: Literal["roll", "buy"]
    players: kit.Array[Player] = kit.array(2)
    deck: kit.Pile[int] = kit.pile(12, seen_by="nobody")

    @property
    def me(self):
        return self.players[self.turn % 2]


def setup(state, rules, seating, chance):
    for card in range(12):
        state.deck.append(card % len(rules.cards))
    kit.shuffle(chance, state.deck)
    for player in state.players:
        kit.roll_many(chance, player.dice, 3, FACES)
        for _ in range(3):
            player.hand.append(state.deck.pop())


def to_move(state, rules):
    return state.turn % 2 if state.turn < 4 else kit.NOBODY


def legal(state, rules, moves):
    if state.step == "roll":
        kit.offer_rerolls(moves, Reroll, state.me.dice)
        return
    kit.offer(moves, Pass())
    for place, card in enumerate(state.me.hand):
        if rules.cards[card].cost <= state.me.coins:
            kit.offer(moves, Buy(place + 9 * (rules.slip == 1), card))


def apply(state, rules, move, chance):
    match move:
        case Reroll(which):
            kit.reroll(chance, state.me.dice, which, FACES)
            state.step = "buy"
            return
        case Buy(place):
            card = rules.cards[state.me.hand.pop(place)]
            state.me.points += card.worth(doubled=card.kind == "keep")
    state.turn, state.step = state.turn + 1, "roll"


def result(state, rules, outcome):
    for seat, player in enumerate(state.players):
        outcome.score[seat] = player.points
    kit.highest_score_wins(outcome)


def feature_of(state, rules, move):
    return move.card if isinstance(move, Buy) else kit.NO_FEATURE


def eager(state, rules, moves, luck, *, least=1):
    if rules.slip == 2:
        return Buy(7, 0)
    return moves[-1] if state.step == "buy" and state.me.coins >= least else moves[0]


GAME = kit.Game(
    name="market", rules=Rules, state=State, scores=range(20), bots=[eager],
    setup=setup, to_move=to_move, legal=legal, apply=apply, result=result,
    features="cards", feature_of=feature_of,
    view=lambda state, rules, seat: (state.players[seat], len(state.deck)),
)  # fmt: skip
