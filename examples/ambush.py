"""Ambush: unequal heroes, hidden hands and a card laid face down.

The attacker lays a card face down, and the defender answers with one. Each adds a die, and the
attacker the hero's bonus. The loser takes the difference as wounds. Both draw, and change roles.
The game ends when a hero falls, or with the cards, when the healthier one wins.
"""

import dicesim
from dicesim import kit

HIGHEST, COPIES = 6, 4
CARDS = HIGHEST * COPIES
FELLED, OUT_OF_CARDS = range(2)
Lay = kit.move("lay", "card")


class Hero(kit.Rules):
    health: int = kit.rule(12, "Wounds that fell the hero", 1, 40)
    hand: int = kit.rule(3, "Cards in hand", 1, 6)
    bonus: int = kit.rule(0, "Added to every attack", 0, 5)


class Rules(kit.Rules):
    sides: int = kit.rule(4, "Sides of the die", 1, 12)
    heroes: dict[str, Hero] = kit.table("heroes.csv", "The heroes")


class Player(kit.Record):
    hero: int
    health: int
    dealt: int  # wounds
    hand: kit.Pile[int] = kit.pile(6, seen_by="owner", dealt_from="deck")
    laid: kit.Pile[int] = kit.pile(1, seen_by="owner", dealt_from="deck")

    def fill_hand(self, deck, rules):
        while deck and len(self.hand) < rules.heroes[self.hero].hand:
            self.hand.append(deck.pop())


class State(kit.Record):
    attacker: int
    players: kit.Array[Player] = kit.array(2)
    deck: kit.Pile[int] = kit.pile(CARDS, seen_by="nobody")
    discards: kit.Pile[int] = kit.pile(CARDS)


def setup(state, rules, seating, chance):
    for card in range(CARDS):
        state.deck.append(1 + card % HIGHEST)
    kit.shuffle(chance, state.deck)
    for seat, player in enumerate(state.players):
        player.hero = seating[seat]
        player.health = rules.heroes[player.hero].health
        player.fill_hand(state.deck, rules)
    kit.next_turn(chance)


def to_move(state, rules):
    if state.players[state.attacker].laid:
        return 1 - state.attacker
    is_over = any(player.health == 0 or not player.hand for player in state.players)
    return kit.NOBODY if is_over else state.attacker


def legal(state, rules, moves):
    for card in range(1, HIGHEST + 1):
        if card in state.players[to_move(state, rules)].hand:
            kit.offer(moves, Lay(card))


def apply(state, rules, move, chance):
    me = state.players[to_move(state, rules)]
    me.hand.remove(move.card)
    me.laid.append(move.card)
    if all(len(player.laid) for player in state.players):
        clash(state, rules, chance)


def clash(state, rules, chance):
    attacker, defender = state.players[state.attacker], state.players[1 - state.attacker]
    attack = attacker.laid[0] + kit.roll(chance, rules.sides) + rules.heroes[attacker.hero].bonus
    defence = defender.laid[0] + kit.roll(chance, rules.sides)
    winner, loser = (attacker, defender) if attack > defence else (defender, attacker)
    wounds = min(abs(attack - defence), loser.health)
    loser.health -= wounds
    winner.dealt += wounds
    kit.tell(f"{attack} against {defence}: {rules.heroes[loser.hero].name} has {loser.health} left")
    for player in state.players:
        state.discards.append(player.laid.pop())
        player.fill_hand(state.deck, rules)
    state.attacker = 1 - state.attacker
    if to_move(state, rules) != kit.NOBODY:
        kit.next_turn(chance)


def result(state, rules, outcome):
    outcome.ending = OUT_OF_CARDS
    for seat, player in enumerate(state.players):
        outcome.score[seat] = player.health
        outcome.counters[0][seat] = player.dealt
        if player.health == 0:
            outcome.ending = FELLED
    kit.highest_score_wins(outcome)


def greedy(state, rules, moves, luck):
    return moves[-1]  # the highest card


# These two are for `verify` alone. They are never compiled, so any Python will do.
def conserved(state, rules):
    hands = [card for player in state.players for card in (*player.hand, *player.laid)]
    return sorted([*hands, *state.deck, *state.discards])


def view(state, rules, seat):
    players = [(player.health, len(player.hand)) for player in state.players]
    return players, state.players[seat].hand, state.discards, len(state.deck)


GAME = kit.Game(
    name="ambush",
    rules=Rules,
    state=State,
    entrants="heroes",
    setup=setup,
    to_move=to_move,
    legal=legal,
    apply=apply,
    result=result,
    bots=[greedy],
    scores=range(41),
    endings=["felled", "out of cards"],
    counters=["wounds_dealt"],
    conserved=conserved,
    view=view,
)

if __name__ == "__main__":
    print(dicesim.matchups(GAME))
