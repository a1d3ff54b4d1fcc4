"""A position of Dice Throne that a test sets up and plays in plain Python, with loaded dice."""

from unittest import mock

from dicesim.engine.game.moves import Moves
from dicesim.engine.kernel.python_proxies import plain
from dicesim.engine.kernel.records import new
from dicesim.engine.rules.resolve import Changes
from dicesim.games import find_game
from dicesim.games.dice_throne import dice, move_codes, moves, play, supplies, tasks, tokens, turn
from dicesim.games.dice_throne import state as dt
from dicesim.games.dice_throne.greedy.choice import choose
from dicesim.games.dice_throne.greedy.prospects import Prospects
from dicesim.games.dice_throne.greedy.tastes import NUMBERS, tastes_of
from dicesim.kit.bits import members_of
from dicesim.kit.custom import push, top
from dicesim.studies.plan.request import rules_of
from dicesim.studies.verify.positions import stream

GAME = find_game("dice-throne")
KINDS = {
    number: name
    for name, number in vars(tasks).items()
    if name.isupper() and number >= tasks.MAIN_PHASE
}


class Position:
    """Nobody has a card in hand. `rolls` are the digits that the dice will show, in order."""

    def __init__(self, heroes="barbarian,barbarian", rolls="", **changes):
        lineup = GAME.line_up(rules_of(GAME, [Changes(changes)]), heroes.split(","))
        self.heroes, self.rules = lineup.details, plain(lineup.packed)
        self.state, self.chance, self.rolls = (
            plain(new(dt.State)),
            stream(0),
            list(rolls.replace(" ", "")),
        )
        turn.seat_heroes(self.state, self.rules, len(self.heroes), range(len(self.heroes)))
        self.state.active = 0

    def player(self, seat):
        return self.state.players[seat]

    def hold(self, seat, *cards, cp=None):
        for card in cards:
            self.player(seat).hand |= 1 << self.heroes[seat].cards.index(card)
        self.player(seat).deck &= ~self.player(seat).hand
        self.player(seat).cp = self.player(seat).cp if cp is None else cp
        return self

    def give(self, seat, **amounts):
        for name, amount in amounts.items():
            supplies.give(
                self.state, self.rules, seat, tokens.NAMES.index(name.replace("_", "-")), amount
            )
        self.player(seat).fresh_chi = 0
        return self

    def upgrade(self, seat, *cards):
        cp, self.state.active = self.player(seat).cp, seat
        self.hold(seat, *cards, cp=15).main().do(*cards, "pass").hold(seat, cp=cp)
        self.state.active = 0
        return self

    def tokens(self, seat):
        me = self.player(seat)
        return {tokens.NAMES[k].replace("-", "_"): me.tokens[k] for k in members_of(me.held)}

    def hand(self, seat):
        return [self.heroes[seat].cards[card] for card in members_of(self.player(seat).hand)]

    @property
    def health(self):
        return [self.state.health[self.player(seat).side] for seat in range(self.state.seats)]

    @property
    def dice(self):
        return "".join(str(face + 1) for face in self.state.dice[dt.OFFENCE].faces)

    def main(self):
        self.state.stage = dt.MAIN
        return self._start(tasks.MAIN_PHASE, 0)

    def roll(self):
        """One roll phase of the active seat."""
        return self._start(tasks.BEGIN_PHASE, dt.NONE)

    def turn(self, number=2):
        """A whole turn of seat 0, which is the game's last."""
        self.state.active, self.state.turn, self.rules.max_turns = (
            self.state.seats - 1,
            number - 1,
            number,
        )
        return self._start(tasks.NEXT_TURN, 0)

    @property
    def asked(self):
        """The seat to move and its kind of decision, or None once nothing is left to do."""
        return (top(self.state).seat, KINDS[top(self.state).kind]) if self.state.depth else None

    def choices(self):
        return {self._words(move): move for move in self._offered()}

    def do(self, *words):
        """Windows are passed until each move can be made."""
        for word in words:
            while word not in self.choices() and self.asked[1] == "WINDOW":
                self._apply(move_codes.PASS)
            self._apply(self.choices()[word])
        return self

    def finish(self):
        """Pass all that is left: windows, a defence, main phases."""
        while self.asked:
            self._apply(self._offered()[0])
        assert not self.rolls
        return self

    def greedy(self):
        own = plain(tastes_of(None, **NUMBERS)), plain(new(Prospects))
        return self._words(choose(self.state, self.rules, self._offered(), None, *own))

    def _offered(self):
        offered = plain(new(Moves))
        moves.legal(self.state, self.rules, offered)
        return offered

    def _loaded(self):
        return mock.patch.object(dice, "below", side_effect=lambda *_: int(self.rolls.pop(0)) - 1)

    def _start(self, kind, subject):
        push(self.state, kind, self.state.active, subject, 0)
        with self._loaded():
            play.run_on(self.state, self.rules, self.chance)
        return self

    def _apply(self, move):
        with self._loaded():
            play.apply(self.state, self.rules, move, self.chance)

    def _words(self, move):
        action, subject, task = (
            move_codes.action_of(move),
            move_codes.subject_of(move),
            top(self.state),
        )
        hero = self.heroes[task.seat]
        if action in (move_codes.PLAY, move_codes.SELL):
            return (
                f"sell {hero.cards[subject]}" if action == move_codes.SELL else hero.cards[subject]
            )
        if action == move_codes.DECLARE:
            return hero.variants[subject].split()[0]
        if action == move_codes.ROLL_AGAIN:
            return "reroll " + "".join(self.dice[die] for die in members_of(subject))
        if move == move_codes.PASS:
            return "pass"
        if task.kind == tasks.PICK_TOKEN:
            holder, token = divmod(subject, move_codes.TOKENS_OF_A_SEAT)
            return f"{holder}:{tokens.NAMES[token]}"
        if task.kind in (tasks.SET_DIE, tasks.REROLL_DIE):
            faces = self.state.dice[
                self.state.open if self.state.open != dt.NONE else dt.SIDE_ROLL
            ].faces
            if task.kind == tasks.SET_DIE:
                return f"{faces[subject // 6] + 1} to {subject % 6 + 1}"
            return f"the {faces[subject] + 1}"
        return subject
