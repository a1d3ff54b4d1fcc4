"""A game of Dice Wars as plain Python, set up by hand and read in the rule book's words."""

import re

from dicesim.engine.game.moves import Moves, move_at
from dicesim.engine.kernel import bitsets
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import new
from dicesim.engine.kernel.streams import Stream, key_for, open_stream
from dicesim.engine.rules.resolve import Changes
from dicesim.games import find_game
from dicesim.games.dice_wars import field, greedy, moves, play, tell
from dicesim.games.dice_wars import state as dw
from dicesim.games.dice_wars.decks import find_decks
from dicesim.games.dice_wars.rules import MAX_UNITS
from dicesim.studies.plan.request import rules_of

GAME = find_game("dice-wars")

_REROLLS = {1: "reroll first", 2: "reroll second", 3: "reroll both"}
_AT_ENEMIES = {moves.SLAY: "destroy", moves.STRIP_POWER: "unpower", moves.STRIP_SHIELD: "unshield"}


def stream(index, purpose="chance"):
    opened = plain(new(Stream))
    open_stream(opened, key_for(0, [], purpose), index)
    return opened


class Position:
    """Starts at the first decision of a dealt game. Seats are as listed, counted from 0."""

    def __init__(self, entrants="none,none", index=0, **changes):
        rules, names = rules_of(GAME, [Changes(changes)]), entrants.split(",")
        self.decks = find_decks(rules, names)
        self.rules = plain(GAME.line_up(rules, names).packed)
        self.record = new(dw.State)
        self.state = plain(self.record)
        self.chance = stream(index)
        play.setup(self.state, self.rules, list(range(len(names))), self.chance)

    def _card(self, seat, name):
        kind, value = re.fullmatch(r"([a-z]+)(\d+)", name).groups()
        deck = self.decks[seat]
        return (deck.units if kind in ("hero", "follower") else deck.gear).index((int(value), kind))

    def hold(self, seat, **piles):
        """Replace some of a player's piles, such as unit_hand="hero2 follower5"."""
        player = self.state.players[seat]
        for pile, names in piles.items():
            cards = bitsets.set_of(self._card(seat, name) for name in names.split())
            family = ("gear_hand", "gear_pile")
            for other in family if pile in family else ("unit_hand", "unit_pile", "discards"):
                setattr(player, other, getattr(player, other) & ~cards)
            setattr(player, pile, cards)
        return self

    def put(self, seat, units):
        """Units that have stood on a player's field since an earlier turn."""
        player, deck, state = self.state.players[seat], self.rules.decks[seat], self.state
        for unit, *gear in (text.split("+") for text in units.split()):
            place, ready = bitsets.lowest(player.places & ~state.fielded), state.ready
            field.field_unit(state, self.rules, player, deck, self._card(seat, unit))
            state.ready = ready | (bitsets.only(place) if seat == state.active else 0)
            for card in gear:
                field.attach(state, player, deck, self._card(seat, card), place)
        return self

    def at(self, step, dice=(1, 2)):
        """Run on from a step of the turn, with these dice."""
        self.state.step = step
        self.state.dice[0], self.state.dice[1] = dice
        play._run_on(self.state, self.rules, self.chance)
        return self

    def cards(self, seat, pile):
        deck = self.decks[seat].gear if pile.startswith("gear") else self.decks[seat].units
        held = bitsets.members_of(getattr(self.state.players[seat], pile))
        return [f"{deck[card][1]}{deck[card][0]}" for card in held]

    def units(self, seat):
        places = bitsets.members_of(self.state.fielded & self.state.players[seat].places)
        return [tell.unit_name(self.state.units[place]) for place in places]

    @property
    def still_in(self):
        return bitsets.members_of(self.state.still_in)

    @property
    def is_over(self):
        return self.state.step == dw.OVER

    def offered(self):
        offered = plain(new(Moves))
        moves.legal(self.state, self.rules, offered)
        return offered

    def moves(self):
        offered = self.offered()
        return [move_at(offered, position) for position in range(offered.count)]

    def legal(self):
        return [self.words_for(move) for move in self.moves()]

    def apply(self, move):
        play.apply(self.state, self.rules, move, self.chance)
        return self

    def do(self, *choices):
        for words in choices:
            self.apply(self.moves()[self.legal().index(words)])
        return self

    def greedy(self, index=0):
        luck = stream(index, "bots")
        return self.words_for(greedy.greedy_move(self.state, self.rules, self.offered(), luck))

    def words_for(self, move):
        state, deck = self.state, self.decks[self.state.active]
        action, subject = moves.action_of(move), moves.subject_of(move)
        own = tell.unit_name(state.units[moves.place_of(move)])
        enemy = f"{tell.unit_name(state.units[subject])} of {subject // MAX_UNITS}"
        die = f" with {state.dice[moves.die_of(move)]}" if state.step == dw.PLAY else ""
        if action == moves.ROLL_AGAIN:
            return _REROLLS[subject]
        if action == moves.FIELD:
            return f"field {deck.units[subject][1]}{deck.units[subject][0]}{die}"
        if action == moves.ATTACH:
            return f"attach {deck.gear[subject][1]}{deck.gear[subject][0]} to {own}{die}"
        if action == moves.STRIKE:
            return f"{own} attacks {enemy}"
        return f"{_AT_ENEMIES[action]} {enemy}" if action else "pass"
